"""The entry point. It loads the command or window that was asked for, and nothing else."""

from runtwice.cli.main import runtwice


def main() -> None:
    runtwice(prog_name="runtwice")


if __name__ == "__main__":
    main()

"""The entry point. It loads the command or window that was asked for, and nothing else."""

import sys

from runtwice.cli.main import runtwice


def main() -> None:
    if getattr(sys, "frozen", False):  # an installed bundle is also the program that `in_own_process` starts
        from multiprocessing import freeze_support

        freeze_support()
    runtwice(prog_name="runtwice", windows_expand_args=False)  # or a $ or a * in a password would be expanded


if __name__ == "__main__":
    main()

"""Running other programs, and saying what went wrong."""

import shlex
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]

Word = str | Path


class SetupError(Exception):
    """A step could not be done. The message says which, and what to do."""


def say(words: str) -> None:
    """Prints on standard error, which leaves standard output to the command that was asked for."""
    print(words, file=sys.stderr, flush=True)


def run(*command: Word, cwd: Path | None = None, quiet: bool = False) -> None:
    """Runs a program, and raises if it fails. A quiet one's output is shown only then."""
    out = subprocess.PIPE if quiet else sys.__stderr__
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        if quiet:
            say(done.stdout.decode(errors="replace"))
        raise SetupError(f"This failed with status {done.returncode}: {shlex.join(map(str, command))}")


def succeeds(*command: Word) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False

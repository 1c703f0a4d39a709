"""Running other programs, and saying what went wrong."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]

Word = str | Path


class SetupError(Exception):
    """A step could not be done. The message says which, and what to do."""


def say(words: str) -> None:
    """On standard error, which leaves standard output to the command that was asked for."""
    print(words, file=sys.stderr, flush=True)


def run(*command: Word, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> None:
    status = subprocess.call(command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, stdout=sys.__stderr__)
    if status != 0:
        raise SetupError(f"This failed with status {status}: {shlex.join(map(str, command))}")


def succeeds(*command: Word) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False

"""Exit codes, JSON lines and error messages."""

import json

import click

from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.result import write_problems
from runtwice.wording.plain_text import one_line

DONE = 0
STOPPED = 1
BAD_INPUT = 2
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # and SIGPIPE


def print_json(document: object) -> None:
    """One line, flushed at once: a program may be waiting on it."""
    click.echo(json.dumps(document))


def report_problems(error: RunTwiceError, *, as_json: bool, line: int | None = None, file: str = "") -> None:
    if as_json:
        print_json(write_problems(error.problems) | ({"line": line} if line else {}) | ({"file": file} if file else {}))
        return
    place = (f" in {file}" if file else "") + (f" on line {line}" if line else "")
    for problem in error.problems:
        click.echo(one_line(f"Error{place}: {problem} [{problem.code}]"), err=True)


def warn(words: str) -> None:
    """On stderr, where it disturbs no program that reads the answer."""
    click.echo(one_line(f"Warning: {words}"), err=True)

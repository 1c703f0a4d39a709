"""What a command prints: lines and tables for a person, JSON for a program, errors and exit codes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.progress import Progress as Bar
from rich.table import Table
from rich.text import Text

from runtwice.background import Progress, unwatched
from runtwice.core.language import sentence
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.result import write_problems
from runtwice.output.terms import sample_warning
from runtwice.output.text import one_line

_MOST_LAID_OUT = 2_000  # rows. rich would take minutes over a year's
_GUTTER = 2
_LONGEST_WORD = 12  # a longer one may be broken over two lines
DONE = 0
STOPPED = 1
BAD_INPUT = 2
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # and SIGPIPE


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1


def say(words: str = "", style: str = "") -> None:
    """Prints text as it is: a name such as `[bold]` is no markup. It is one line, after any empty ones."""
    line = words.lstrip("\n")
    _Console().print(Text(words.removesuffix(line) + one_line(line), style), soft_wrap=True)


def say_lines(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def report(as_json: bool, document: object, *lines: str) -> None:
    """Prints the document as JSON, or else those of the lines that are not empty."""
    if as_json:
        print_json(document)
    else:
        say_lines(filter(None, lines))


def warn_if_sample(sample: bool) -> None:
    if sample:
        say(sample_warning(), "yellow")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints rows under headings. One that starts with `>` heads figures, which are never cut or wrapped."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    lines = [[one_line(str(cell)) for cell in row] for row in rows]
    if len(lines) > _MOST_LAID_OUT:
        _print_unwrapped(headings, lines)
        return
    for heading, *cells in zip(headings, *lines, strict=True):
        # Without a least width, a narrow terminal would lose digits and whole columns. Its lines run over instead.
        if heading.startswith(">"):
            table.add_column(heading[1:], justify="right", no_wrap=True, min_width=_widest([heading[1:], *cells]))
        else:
            words = " ".join([heading, *cells]).split()
            table.add_column(heading, overflow="fold", min_width=min(_widest(words), _LONGEST_WORD))
    console = _Console()
    least = sum((column.min_width or 0) + _GUTTER for column in table.columns) - _GUTTER
    console.width = max(console.width if console.is_terminal else 200, least)
    if lines and _fits(headings, lines, console.width):
        # As one tall row, which looks the same. rich is slow to lay out each cell, and a report may have thousands.
        lines = [["\n".join(cells) for cells in zip(*lines, strict=True)]]
    for line in lines:
        table.add_row(*map(Text, line))
    console.print()
    console.print(table, crop=False)


def _print_unwrapped(headings: Sequence[str], lines: list[list[str]]) -> None:
    columns = []
    for heading, *cells in zip(headings, *lines, strict=True):
        cells.insert(0, heading.removeprefix(">"))
        pad, width = str.rjust if heading.startswith(">") else str.ljust, _widest(cells)
        columns.append([pad(cell, width if cell.isascii() else width + len(cell) - cell_len(cell)) for cell in cells])
    click.echo("".join("\n" + (" " * _GUTTER).join(row).rstrip() for row in zip(*columns, strict=True)))


def _fits(headings: Sequence[str], lines: list[list[str]], width: int) -> bool:
    """Whether every row takes one line."""
    needed = sum(_widest(cells) + _GUTTER for cells in zip(headings, *lines, strict=True))
    return needed <= width and all(cell.isprintable() for line in lines for cell in line)


def _widest(texts: Iterable[str]) -> int:
    return max((len(each) if each.isascii() else cell_len(each) for each in texts), default=0)


def report_rows(keys: Sequence[str], rows: Iterable[Sequence[object]], as_json: bool) -> None:
    """Prints the rows as a table, or each as a line of JSON."""
    if as_json:
        for row in rows:
            print_json(dict(zip(keys, row, strict=True)))
    else:
        print_table([sentence(key) for key in keys], rows)


def print_json(document: object) -> None:
    """Prints one line and flushes it, since a program may be waiting on it."""
    click.echo(json.dumps(document))


def report_problems(error: RunTwiceError, *, as_json: bool, line: int | None = None, file: str = "") -> None:
    if as_json:
        print_json(write_problems(error.problems) | ({"line": line} if line else {}) | ({"file": file} if file else {}))
        return
    place = (f" in {file}" if file else "") + (f" on line {line}" if line else "")
    for problem in error.problems:
        click.echo(one_line(f"Error{place}: {problem} [{problem.code}]"), err=True)


def warn(words: str) -> None:
    """Prints to standard error, where it disturbs no program that reads the answer."""
    click.echo(one_line(f"Warning: {words}"), err=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield unwatched
        return
    with Bar(console=console, transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

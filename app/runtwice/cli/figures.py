"""The journal's figures and lines, for a person at a terminal."""

from collections.abc import Iterable, Sequence

from runtwice.books.close import EntryLine, Figures
from runtwice.books.settings import Settings
from runtwice.output.terminal import print_table, say
from runtwice.output.terms import dotted
from runtwice.wording.journal import figure_facts, figure_rows, line_cells, line_headings


def print_rows(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the headings, and every column but the first is of figures."""
    (name, *figures), *body = rows
    print_table([name, *(f">{each}" for each in figures)], body)


def print_figures(figures: Figures) -> None:
    print_rows(figure_rows(figures))
    say("\n" + dotted(*(f"{name}: {fact}" for name, fact in figure_facts(figures).items())))


def print_lines(settings: Settings, lines: Iterable[EntryLine]) -> None:
    print_table(line_headings(), (line_cells(settings, line) for line in lines))

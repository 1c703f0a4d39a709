"""Any report, on paper."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from reportlab.platypus import Flowable

from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import BODY, SMALL, STRONG, fingerprint_parts, grid, heading, masthead, table, text
from runtwice.output.report import Column, Drawn, HandLink, Look, Shown, Table, in_words
from runtwice.output.signing.tokens import code_for_report
from runtwice.output.terms import dotted
from runtwice.output.text import Tone

MOST_ROWS = 10_000
_ROWS_AT_ONCE = 200  # reportlab lays a table out again for each of its pages
_MOST_COLUMNS = 12  # past this, the counts that are nearly always 0 go into one column
_ACROSS = 145  # about so many narrow characters fit across a wide table
_NEVER_WRAPPED = 12
_WIDEST = 36  # characters. A longer cell wraps, unless it is one word such as a digest


def report_sheet(drawn: Drawn) -> Sheet:
    rows = {each: list(islice(drawn.rows(each), MOST_ROWS + 1)) for each in drawn.tables(Shown.PRINT)}
    signing = drawn.layout.signing and drawn.layout.signing(drawn.found)
    if not signing and any(len(each) > MOST_ROWS for each in rows.values()):
        message = _("It has over {most:,} rows. Print a shorter period, or save it as a workbook.")
        raise RunTwiceError("too-long", message.format(most=MOST_ROWS))
    settings = drawn.room.settings
    largest = 80 if any(len(each.for_people) > 5 and rows[each] for each in rows) else 100  # for a wide table
    if not signing:
        return Sheet(drawn.title, partial(_parts, drawn, rows, ""), settings, largest_print=largest)
    rows = {each: list(drawn.rows(each)) for each in rows}  # a sheet to sign is never refused for its length
    claims = code_for_report(signing)
    parts = partial(_parts, drawn, rows, signing.number)
    return Sheet(dotted(drawn.title, signing.number), parts, settings, 75, claims, signing.roles, largest)


def _parts(drawn: Drawn, rows: Mapping[Table[Any], Sequence[Any]], number: str) -> Iterator[Flowable]:
    settings = drawn.room.settings
    yield from masthead(drawn.title, number, drawn.room)
    yield text(drawn.period)
    yield from (text(words, BODY if tone is Tone.PLAIN else STRONG) for words, tone in drawn.summary)
    figures = [each for each in rows if each.look is Look.FIGURES]
    for each, own in rows.items():
        if each in figures[1:] or not (own or each.if_empty):
            continue
        if len(rows) > 1 or _(each.title) != drawn.title:
            yield heading(_(each.title))
        if not own:
            yield text(_(each.if_empty))
        elif each in figures:
            yield from _side_by_side({table: rows[table] for table in figures}, settings)
        else:
            yield from _tables(each, own, each.totals(drawn.found), settings)
        yield from map(text, each.under(drawn.found))
    yield grid([[[text(note, SMALL) for note in drawn.layout.notes(drawn.found)]]], [1])
    if number:
        yield from fingerprint_parts(drawn.room)


def _side_by_side(figures: Mapping[Table[Any], Sequence[Any]], settings: Settings) -> Iterator[Flowable]:
    for currency in zip_longest(*(each.by_currency(rows, settings) for each, rows in figures.items())):
        cells: list[Any] = ["", "", ""]
        for place, ((name, *headings), *body, total) in enumerate(filter(None, currency)):
            cells[2 * place] = table({name: 4} | {f">{each}": 3 for each in headings}, body, [total])
        yield grid([cells], [14, 1, 10])


def _tables(declared: Table[Any], rows: Sequence[Any], totals: Sequence[Any], settings: Settings) -> Iterator[Flowable]:
    columns = declared.for_people if len(declared.for_people) <= _MOST_COLUMNS else declared.for_a_screen
    cells = [in_words(columns, row, settings) for row in rows]
    sums = [[_("All"), *in_words(columns[1:], row, settings)] for row in totals]
    shares = _shares(columns, [*cells, *sums])
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        is_last = start + _ROWS_AT_ONCE >= len(cells)
        yield table(shares, cells[start : start + _ROWS_AT_ONCE], sums if is_last else ())


def _shares(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> dict[str, float]:
    """Each column has room for its longest word, so that none is broken. What is left goes to the longer cells."""
    needs, wants = [], []
    for column, own in zip(columns, zip(*rows, strict=True), strict=True):
        words = [*_(column.heading).split(), *(word for cell in own for word in cell.split())]
        unbroken, longest = min(max(map(len, words)), 2 * _WIDEST), min(max(map(len, own)), _WIDEST)
        needs.append((1.5 if isinstance(column, HandLink) else 1.2) * unbroken + 2)  # a hand's number is in capitals
        short = max(0, min(longest, _NEVER_WRAPPED) - unbroken)
        wants.append(1.2 * short + max(0, longest - max(unbroken, _NEVER_WRAPPED)) / 2)
    granted = min(1, max(0, _ACROSS - sum(needs)) / max(1, sum(wants)))
    headings = ((">" if each.is_figure else "") + _(each.heading) for each in columns)
    return {name: need + granted * want for name, need, want in zip(headings, needs, wants, strict=True)}

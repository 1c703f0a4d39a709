"""CSV for accounting: a row for each award, share, return and deduction. A correction only reverses rows."""

import codecs
import csv
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any, BinaryIO, TypeAlias

from runtwice.books.record import HandRecord, Statement
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.formats.stored.values import moment_of
from runtwice.output import spreadsheets
from runtwice.output.report import Cell, Grid

COLUMNS = (
    *("number", "id", "gaming_day", "played_at", "table", "dealer", "entry", "entered_at", "entered_by"),
    *("kind", "detail", "pot", "run", "seat", "name", "currency", "amount", "dropped"),
)
_NOTHING = "0.00"
_AsText: TypeAlias = Callable[[str], str]
_READERS: dict[str, Callable[[str], Cell]] = {
    "gaming_day": date.fromisoformat,
    **dict.fromkeys(["played_at", "entered_at"], datetime.fromisoformat),
    **dict.fromkeys(["amount", "dropped"], Decimal),
}


def write_csv(out: BinaryIO, records: Iterable[HandRecord], settings: Settings) -> None:
    """Writes the rows as the text that they are stored in, with no amount or date parsed."""
    rows = csv.writer(codecs.getwriter("utf-8-sig")(out))  # Excel needs the byte-order mark
    rows.writerow(COLUMNS)
    for record in records:
        rows.writerows(_every_row(record, settings, spreadsheets.as_text))


def awards_grid(records: Iterable[HandRecord], settings: Settings) -> Grid:
    """The CSV's rows for a workbook, with dates and amounts in place of their text."""
    readers = [_READERS.get(column) for column in COLUMNS]
    rows = (row for record in records for row in _every_row(record, settings, str))
    typed = ([read(cell) if read and cell else cell for read, cell in zip(readers, row, strict=True)] for row in rows)
    return Grid(_("Awards"), COLUMNS, typed)


def _every_row(record: HandRecord, settings: Settings, as_text: _AsText) -> Iterator[tuple[Any, ...]]:
    before = None
    for statement in record.lineage(record.current):
        if before:
            yield from _rows(record, before, statement, settings, as_text)
        yield from _rows(record, statement, statement, settings, as_text)
        before = statement


def _rows(
    record: HandRecord, paid: Statement, by: Statement, settings: Settings, as_text: _AsText
) -> Iterator[tuple[Any, ...]]:
    """The figures of `paid`, reversed if they are entered `by` a later statement."""
    hand, result = paid.payload.hand, paid.payload.result
    if result is None:
        return
    played_at, currency = moment_of(hand.played_at), as_text(hand.currency)
    names = {seat.seat: as_text(seat.name) for seat in hand.seats}
    played, entered = (settings.local(moment).isoformat("T", "seconds") for moment in (played_at, by.entry.time))
    start = (
        *(as_text(record.number), as_text(record.id), settings.day_of(played_at).isoformat(), played),
        *(as_text(hand.table), as_text(hand.dealer), paid.entry.kind if by is paid else "reversal"),
        *(entered, as_text(by.entry.by)),
    )

    def signed(amount: str) -> str:
        return amount if by is paid or amount == _NOTHING else f"-{amount}"

    why = "fouled deck" if hand.called_off else ""
    for each in result.seats:
        if each.returned != _NOTHING:
            yield *start, "return", why, "", "", each.seat, names.get(each.seat), currency, signed(each.returned), ""
    for pot in result.pots:
        for won in pot.awards:
            where = why or won.half, pot.pot, won.run, won.seat, names.get(won.seat)
            yield *start, "award", *where, currency, signed(won.amount), ""
    for uncounted in result.shares:
        for part in uncounted.awards:
            # In words, since a spreadsheet takes a bare 1/2 for a date.
            detail = f"{part.share} of the pot" if part.share != "1" else "all of the pot"
            detail += f", {part.half}" if part.half else ""
            yield *start, "share", detail, uncounted.pot, part.run, part.seat, names.get(part.seat), currency, "", ""
    for drop in hand.drop:
        in_no_pot = (drop.taken or not hand.counted) and drop.amount != _NOTHING
        amount = signed(drop.amount)
        yield *start, "deduction", drop.kind, drop.pot, "", "", "", currency, amount, amount if in_no_pot else ""

"""CSV for accounting: a row for each award, share, return and deduction. A correction only reverses rows."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from typing import Any, BinaryIO, TypeAlias

from runtwice.books.record import HandRecord, Statement
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.language import _
from runtwice.core.problems import Problem
from runtwice.formats.stored.values import moment_of
from runtwice.output.report import Table, Value
from runtwice.output.text import visible

COLUMNS = (
    *("number", "id", "gaming_day", "played_at", "table", "dealer", "entry", "entered_at", "entered_by"),
    *("kind", "detail", "pot", "run", "seat", "name", "currency", "amount", "dropped"),
)
# Where a spreadsheet would find a formula: as a cell begins, also if it splits the lines at semicolons or tabs.
_BEFORE_A_FORMULA = re.compile(r'\A(?=[\t\n])|(?:\A|(?<=[;\t\n]))(?=[ "]*[-=+@＝＋－＠])')
_NOTHING = "0.00"
_AsText: TypeAlias = Callable[[str], str]
_READERS: dict[str, Callable[[str], Value]] = {
    "gaming_day": date.fromisoformat,
    **dict.fromkeys(["played_at", "entered_at"], datetime.fromisoformat),
    **dict.fromkeys(["amount", "dropped"], Decimal),
}


def write_csv(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    """With a byte-order mark, without which Excel garbles names."""
    left_out = []
    rows = csv.writer(codecs.getwriter("utf-8-sig")(out))
    rows.writerow(COLUMNS)
    for record in records:
        if record.original is None:
            left_out.append(Problem("left-out", "It was not paid.", record.number))
        rows.writerows(_every_row(record, room.settings, _as_text))
    return left_out


def awards_table(records: Iterable[HandRecord], settings: Settings) -> Table:
    """The same rows, with dates and amounts in place of their text."""
    readers = [_READERS.get(column) for column in COLUMNS]
    rows = (row for record in records for row in _every_row(record, settings, str))
    typed = ([read(cell) if read and cell else cell for read, cell in zip(readers, row, strict=True)] for row in rows)
    return Table(_("Awards"), COLUMNS, typed)


def write_table_csv(out: BinaryIO, table: Table) -> None:
    def cell(value: Value) -> object:
        return _as_text(value) if isinstance(value, str) else value.isoformat() if isinstance(value, date) else value

    csv.writer(codecs.getwriter("utf-8-sig")(out)).writerows(
        chain([table.headings], (map(cell, row) for row in table.rows))
    )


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
    for drop in hand.deductions:
        if hand.called_off and not drop.taken:
            continue
        # What had left the middle before the count is in no pot, and so in no sum.
        dropped = (drop.taken or not hand.counted) and drop.amount != _NOTHING
        amounts = (_NOTHING, signed(drop.amount)) if dropped else (signed(drop.amount), "")
        yield *start, "deduction", drop.kind, drop.pot, "", "", "", currency, *amounts


def _as_text(cell: str) -> str:
    return _BEFORE_A_FORMULA.sub("'", visible(cell))

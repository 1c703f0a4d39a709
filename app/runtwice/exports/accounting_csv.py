"""CSV for accounting: a row for each award, share, return and deduction. A correction only reverses rows."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.books.statement import Statement
from runtwice.core.problems import Problem
from runtwice.formats.stored.values import moment_of
from runtwice.wording.plain_text import visible

COLUMNS = (
    *("number", "id", "gaming_day", "played_at", "table", "dealer", "entry", "entered_at", "entered_by"),
    *("kind", "detail", "pot", "run", "seat", "name", "currency", "amount", "dropped"),
)
# Where a spreadsheet would find a formula: as a cell begins, also if it splits the lines at semicolons or tabs.
_BEFORE_A_FORMULA = re.compile(r'\A(?=[\t\n])|(?:\A|(?<=[;\t\n]))(?=[ "]*[-=+@＝＋－＠])')
_NOTHING = "0.00"


def write_csv(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    """With a byte-order mark, without which Excel garbles names."""
    left_out = []
    rows = csv.writer(codecs.getwriter("utf-8-sig")(out))
    rows.writerow(COLUMNS)
    for record in records:
        if record.original is None:
            left_out.append(Problem("left-out", "It was not paid.", record.number))
        before = None
        for statement in record.lineage(record.current):
            if before:
                rows.writerows(_rows(record, before, statement, room.settings))
            rows.writerows(_rows(record, statement, statement, room.settings))
            before = statement
    return left_out


def _rows(record: HandRecord, paid: Statement, by: Statement, settings: Settings) -> Iterator[tuple[object, ...]]:
    """The figures of `paid`, reversed if they are entered `by` a later statement."""
    hand, result = paid.payload.hand, paid.payload.result
    if result is None:
        return
    played_at, currency = moment_of(hand.played_at), _as_text(hand.currency)
    names = {seat.seat: _as_text(seat.name) for seat in hand.seats}
    played, entered = (settings.local(moment).isoformat("T", "seconds") for moment in (played_at, by.entry.time))
    start = (
        *(_as_text(record.number), _as_text(record.id), settings.day_of(played_at).isoformat(), played),
        *(_as_text(hand.table), _as_text(hand.dealer), paid.entry.kind if by is paid else "reversal"),
        *(entered, _as_text(by.entry.actor)),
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

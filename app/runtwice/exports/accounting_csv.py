"""CSV for accounting: a row for each award, return and deduction. A correction reverses rows, and edits none."""

import codecs
import csv
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from runtwice.books.record import MONEY_KINDS, HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.books.statement import Statement
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import Problem

COLUMNS = (
    *("number", "id", "gaming_day", "played_at", "table", "dealer", "entry", "entered_at", "entered_by"),
    *("kind", "detail", "pot", "run", "seat", "name", "currency", "amount", "dropped"),
)

# What makes a spreadsheet take a cell for a formula.
_FORMULA = tuple("=+-@\t\r\n＝＋－＠")


class _Movement(NamedTuple):
    kind: str
    amount: Cents
    seat: int | None = None
    pot: int | None = None
    run: int | None = None
    detail: str = ""
    dropped: Cents = 0  # it had left the middle before the count, so it is in no pot and no sum


def write_csv(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    """With a byte-order mark, without which Excel garbles names."""
    left_out = []
    out.write(codecs.BOM_UTF8)
    rows = csv.writer(codecs.getwriter("utf-8")(out))
    rows.writerow(COLUMNS)
    for record in records:
        if record.original is None:
            left_out.append(Problem("left-out", "It was not paid.", record.number))
        rows.writerows(_rows(record, room))
    return left_out


def _rows(record: HandRecord, room: LedgerInfo) -> Iterator[list[object]]:
    before = None
    for statement in _lineage(record):
        if before:
            yield from _posting(record, before, statement, "reversal", -1, room)
        yield from _posting(record, statement, statement, statement.entry.kind, 1, room)
        before = statement


def _lineage(record: HandRecord) -> list[Statement]:
    """From the first payment to the entry that stands. The losing side of a conflict never counted."""
    unseen = {each.entry.id: each for each in record.statements if each.entry.kind in MONEY_KINDS}
    lineage, wanted = [], record.current.entry.id
    while statement := unseen.pop(wanted, None):
        lineage.append(statement)
        wanted = statement.entry.supersedes or ""
    return lineage[::-1]


def _posting(
    record: HandRecord, paid: Statement, by: Statement, entry: str, sign: int, room: LedgerInfo
) -> Iterator[list[object]]:
    hand, local = paid.hand, room.settings.local
    played_at = hand.played_at or paid.entry.time
    names = {seat.seat: seat.name for seat in hand.seats}
    start = [record.number, record.id, room.settings.day_of(played_at), local(played_at).isoformat("T", "seconds")]
    start += [hand.table, hand.dealer, entry, local(by.entry.time).isoformat("T", "seconds"), by.entry.actor]
    for each in _movements(paid):
        cells = [
            *start,
            each.kind,
            each.detail,
            each.pot,
            each.run,
            each.seat,
            names.get(each.seat or 0),
            hand.currency,
        ]
        amounts = [decimal(sign * each.amount), decimal(sign * each.dropped) if each.dropped else ""]
        yield [*map(_as_text, cells), *amounts]


def _movements(statement: Statement) -> Iterator[_Movement]:
    if not (result := statement.result):
        return
    yield from (_Movement("return", amount, seat) for seat, amount in result.returned.items())
    for pot in result.pots:
        for award in pot.awards:
            yield _Movement("award", award.amount, award.seat, pot.number, award.run, award.half or "")
    for each in statement.hand.deductions:
        amount, dropped = (0, each.amount) if each.taken else (each.amount, 0)
        yield _Movement("deduction", amount, pot=each.pot, detail=each.kind, dropped=dropped)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell

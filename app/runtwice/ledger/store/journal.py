"""Keeping the journal in step with the entries, and reading it."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, func, or_, select, update

from runtwice.books.close import Close
from runtwice.books.entry import Entry, Placed
from runtwice.books.journal import JournalEntry, Period, Posted, journal_entry
from runtwice.books.payloads import Arrival
from runtwice.books.postings import TWICE_WITHIN, likeness
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.values import moment_of
from runtwice.ledger.store.calendars import MOST_DAYS_APART, Calendar, PastCalendars
from runtwice.ledger.store.heads import as_filed
from runtwice.ledger.store.index import microseconds, moment_at
from runtwice.ledger.store.schema import entries, is_sqlite, journal

_ENTRIES = msgspec.json.Decoder(JournalEntry)
_POSTED = select(*journal.c["position", "day", "posted_at", "late", "body"])


class JournalRow(NamedTuple):
    """A row of the journal, less its position."""

    day: int
    posted_at: int
    late: bool
    exceptional: bool
    likeness: int | None
    played_at: int | None
    body: bytes


def journal_row(
    entry: Entry, before: HandRecord | None, after: HandRecord | None, calendar: Calendar
) -> JournalRow | None:
    if after is None or (said := journal_entry(entry, before, after)) is None:
        return None
    hand = after.current.payload.hand
    when = calendar.day_of(entry.time).toordinal(), microseconds(entry.time), calendar.is_closed(entry.time)
    row = JournalRow(*when, bool(said.exceptions), None, None, msgspec.json.encode(said))
    if said.hands > 0:
        return row._replace(likeness=likeness(hand), played_at=microseconds(moment_of(hand.played_at)))
    return row


def replayed(
    hand_id: str, arrived: Sequence[Placed], past: PastCalendars
) -> tuple[dict[int, JournalRow], HandRecord | None]:
    """A hand's rows by their positions, as they were posted when its entries came, and the hand as it is now."""
    rows = {}
    record: HandRecord | None = None
    for so_far, (position, entry) in enumerate(arrived, 1):
        before, record = record, record_of(as_filed(each.entry, hand_id) for each in arrived[:so_far])
        if row := journal_row(entry, before, record, past.at(position)):
            arrival = past.arrivals.get(entry.id)
            rows[position] = row._replace(**_on_arrival(arrival)) if arrival else row
    return rows, record


def _on_arrival(entry: Entry) -> dict[str, Any]:
    assert isinstance(entry.payload, Arrival)
    return {"day": entry.payload.day.toordinal(), "posted_at": microseconds(entry.time), "late": True}


def post(tx: Connection, rows: Sequence[tuple[str, JournalRow]]) -> None:
    """Adds rows to the journal, each under the position of the entry whose id it comes with."""
    if rows:
        # SQLite gives out again the position of an entry that damage took, and its row must not stop a hand.
        insert, place = ("INSERT OR REPLACE", "?") if is_sqlite(tx) else ("INSERT", "%s")
        values = ", ".join([f"(SELECT position FROM entries WHERE id = {place})", *[place] * len(JournalRow._fields)])
        into = f"journal (position, {', '.join(JournalRow._fields)})"
        tx.exec_driver_sql(f"{insert} INTO {into} VALUES ({values})", [(entry_id, *row) for entry_id, row in rows])


def post_on_arrival(tx: Connection, entry: Entry, late: Sequence[str]) -> None:
    theirs = select(entries.c.position).where(entries.c.id.in_(late))
    tx.execute(update(journal).where(journal.c.position.in_(theirs)).values(_on_arrival(entry)))


def within(tx: Connection, period: Period) -> Iterator[Posted]:
    """All that was posted in the period, in the order written."""
    return _read(tx, *_bounds(period))


def exceptional(tx: Connection, period: Period) -> Iterator[Posted]:
    return _read(tx, *_bounds(period), journal.c.exceptional)


def adjustments(tx: Connection, period: Period) -> Iterator[Posted]:
    not_a_plain_hand = or_(journal.c.likeness.is_(None), journal.c.exceptional)  # which the index can tell
    return (each for each in _read(tx, *_bounds(period), not_a_plain_hand) if each.entry.is_adjustment)


def not_closed(tx: Connection, last: tuple[int, Close] | None, start: tuple[date, datetime]) -> Iterator[Posted]:
    """All that is in no close, given the last one and its position. The first close begins at its shift's `start`."""
    day, since = (last[1].open_day, last[1].ends) if last else start
    later = [journal.c.posted_at >= microseconds(since), *([journal.c.position + 0 > last[0]] if last else [])]
    return _read(tx, journal.c.day >= day.toordinal() - MOST_DAYS_APART, or_(*later))


def entered_twice(tx: Connection, period: Period) -> Iterator[Posted]:
    """The hands first paid in this period that are like one played just before them."""
    first, last = _first_day(period), period.last
    around = Period(first and first - timedelta(days=first > date.min), last)
    in_turn = journal.c.played_at, journal.c.position
    gap = journal.c.played_at - func.lag(journal.c.played_at).over(partition_by=journal.c.likeness, order_by=in_turn)
    paid = journal.c.likeness.is_not(None), *_bounds(around)
    # Counting is far cheaper than the window, and nearly every hand is like no other.
    repeated = select(journal.c.likeness).where(*paid).group_by(journal.c.likeness).having(func.count() > 1)
    gaps = select(journal.c.position, gap.label("gap")).where(*paid, journal.c.likeness.in_(repeated)).subquery()
    close_behind = select(gaps.c.position).where(gaps.c.gap <= TWICE_WITHIN.total_seconds() * 1_000_000)
    return _read(tx, journal.c.position.in_(close_behind), *_bounds(period))


def _first_day(period: Period) -> date | None:
    """The earliest day that the period can reach. The index has only days, so a time is turned into one."""
    by_time = period.since and period.since.astimezone(UTC).date() - timedelta(days=MOST_DAYS_APART)
    return max(filter(None, (period.first, by_time)), default=None)


def _bounds(period: Period) -> Iterator[ColumnElement[bool]]:
    if first := _first_day(period):
        yield journal.c.day >= first.toordinal()
    if period.last:
        yield journal.c.day <= period.last.toordinal()
    if period.since:
        yield journal.c.posted_at >= microseconds(period.since)
    if period.until:
        yield journal.c.posted_at < microseconds(period.until)


def _read(tx: Connection, *wanted: ColumnElement[bool]) -> Iterator[Posted]:
    # The index finds the positions, which are then read in order. Without that the whole table is read.
    positions = select(journal.c.position).where(*wanted)
    query = _POSTED.where(journal.c.position.in_(positions)).order_by(journal.c.position)
    for position, day, posted_at, late, body in tx.execute(query.execution_options(yield_per=500)):
        try:
            yield Posted(position, date.fromordinal(day), moment_at(posted_at), late, _ENTRIES.decode(body))
        except (ValueError, OverflowError, TypeError):
            raise RunTwiceError("ledger-damaged", "The journal is damaged. Run: runtwice verify") from None

"""Reading the journal, and the exceptions in it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from itertools import takewhile

from runtwice.books.entry import Entry, Placed
from runtwice.books.journal import Period, Posted, as_posted, count_posted, reason_and_second
from runtwice.books.payloads import Restored, ShiftClosed
from runtwice.features.backups.words import left_behind
from runtwice.features.close.figures import ExceptionReport, occurrences
from runtwice.features.staff.settings import ledger_info
from runtwice.ledger.store import calendars, chain, journal
from runtwice.ledger.store.calendars import PastCalendars, calendar_now
from runtwice.ledger.store.database import Ledger, Transaction

USUAL_DAYS = 7  # of the exceptions report


@contextmanager
def each_posted(ledger: Ledger, period: Period | None = None) -> Iterator[Iterator[Posted]]:
    """The period's entries in the order written, read as they are taken."""
    with ledger.reading() as tx:
        yield with_reasons(tx, journal.within(tx, period or Period()))


def is_closed(ledger: Ledger, day: date) -> bool:
    """Whether nothing more can be posted on this gaming day."""
    with ledger.reading() as tx:
        close = calendar_now(tx).close
    return close is not None and day < close.open_day


def exception_report(ledger: Ledger, period: Period | None = None) -> ExceptionReport:
    """The exceptions of a period, or else of the last seven gaming days and any later one."""
    room = ledger_info(ledger)
    period = period or Period(room.settings.day_of(datetime.now(UTC)) - timedelta(days=USUAL_DAYS - 1))
    with ledger.reading() as tx:
        found = occurrences(exceptional(tx, period), journal.entered_twice(tx, period))
    return ExceptionReport(period, room, found)


def exceptional(tx: Transaction, period: Period) -> list[Posted]:
    """All in the period that has an exception: on a hand, in a restore, or in the count at a close."""
    first = period.first or (period.since.date() - timedelta(days=2) if period.since else date.min)
    closes = takewhile(lambda each: _day_closed(each.entry) >= first, calendars.latest(tx, ShiftClosed, at_once=10))
    differing = [each for each in closes if any(count_posted(each))]
    shown = map(Placed, (each.position for each in differing), chain.as_shown(tx, [each.entry for each in differing]))
    counts = (posted for close in shown for posted in count_posted(close) if period.covers(posted))
    return [*with_reasons(tx, journal.exceptional(tx, period)), *restores_posted(tx, period.covers), *counts]


def _day_closed(entry: Entry) -> date:
    assert isinstance(entry.payload, ShiftClosed)
    return entry.payload.close.day


def with_reasons(tx: Transaction, posted: Iterable[Posted]) -> Iterator[Posted]:
    """Adds its reason and its second signer to each adjustment and exception."""
    for each in posted:
        has_reason = each.entry.is_adjustment or each.entry.exceptions
        record = chain.hand_record(tx, each.entry.hand_id) if has_reason else None
        if record and (entry := next((own for own in record.entries if own.id == each.entry.entry), None)):
            note, second = reason_and_second(entry)
            yield each._replace(note=note, second=second)
        else:
            yield each


def restores_posted(tx: Transaction, wanted: Callable[[Posted], bool]) -> Iterator[Posted]:
    """Each restore that is `wanted`, with what it dropped and has not come back."""
    for placed in sorted(calendars.latest(tx, Restored, from_tables_too=True)):
        restored = chain.as_shown(tx, [placed.entry])[0].payload
        assert isinstance(restored, Restored)
        day = PastCalendars(tx).at(placed.position).day_of(placed.entry.time)
        back = chain.ids_among(tx, [each.id for each in restored.dropped])
        gone = [each for each in restored.dropped if each.id not in back]
        hands = {each for each in {each.line.hand_id for each in gone} if chain.entries_of(tx, each)}
        yield from filter(wanted, as_posted(placed, day, left_behind(restored), gone, hands))

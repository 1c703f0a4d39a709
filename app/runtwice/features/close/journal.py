"""Reading the journal, and the exceptions in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta

from runtwice.books.journal import Period, Posted, as_posted
from runtwice.books.payloads import Restored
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
        yield journal.within(tx, period or Period())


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
        exceptional = [*journal.exceptional(tx, period), *restores_posted(tx, period.covers)]
        found = occurrences(exceptional, journal.entered_twice(tx, period))
    return ExceptionReport(period, room, found)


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

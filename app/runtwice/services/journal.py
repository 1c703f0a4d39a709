"""Reading the journal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime

from runtwice.books.journal import Posted, Totals, totals_of
from runtwice.ledger.store import journal
from runtwice.ledger.store.calendars import calendar_now
from runtwice.ledger.store.database import Ledger


@dataclass(frozen=True, slots=True)
class JournalDay:
    """All that was posted on one gaming day."""

    day: date
    closed: bool  # so nothing more can be
    posted: list[Posted]
    totals: dict[str, Totals]


@contextmanager
def each_posted(ledger: Ledger, first: date | None = None, last: date | None = None) -> Iterator[Iterator[Posted]]:
    """In the order written, and in flat memory. The last day is included."""
    with ledger.reading() as tx:
        yield journal.on_days(tx, first, last)


def journal_day(ledger: Ledger, day: date | None = None) -> JournalDay:
    """By default, the day on which an entry would now be posted."""
    with ledger.reading() as tx:
        calendar = calendar_now(tx)
        day = day or calendar.day_of(datetime.now(UTC))
        posted = list(journal.on_days(tx, day, day))
    closed = calendar.close is not None and day < calendar.close.open_day
    return JournalDay(day, closed, posted, totals_of(each.entry for each in posted))

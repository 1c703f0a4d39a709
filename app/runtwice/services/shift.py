"""The shift report."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from runtwice.books.journal import Period, figures_of, line_of
from runtwice.books.listing import OVER_THE_CAP, Search
from runtwice.books.settings import Settings
from runtwice.books.shift import ShiftReport, tally
from runtwice.ledger.store import journal, search
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import head_digests
from runtwice.services.settings import is_sample, settings_in_force


def shift_report(
    ledger: Ledger, day: date | None = None, *, since: datetime | None = None, until: datetime | None = None
) -> ShiftReport:
    """For a gaming day. `since` and `until` replace its start and its end.

    The day is today's by default, unless the period ends before it or starts after it.
    """
    now = datetime.now(UTC)
    within = min(now, until - timedelta(microseconds=1)) if until else max(now, since or now)
    with ledger.reading() as tx:
        settings = settings_in_force(tx)
        start, end = settings.gaming_day(day or settings.day_of(within))
        period = Search(since=since or start, until=until or end)
        lines, totals = tally(search.every(tx, period))
        over = tuple(search.every(tx, replace(period, statuses=(OVER_THE_CAP,))))
        heads = head_digests(tx)
        adjustments = list(journal.adjustments(tx, _in_the_journal(settings, since or start, until or end)))
    posted = tuple(map(line_of, adjustments)), figures_of(each.entry for each in adjustments)
    sample = is_sample(ledger)
    return ShiftReport(since or start, until or end, now, lines, totals, heads, settings, sample, over, *posted)


def _in_the_journal(settings: Settings, since: datetime, until: datetime) -> Period:
    """Whole gaming days go by the day of posting, so that they agree with the journal's."""
    first, after = settings.day_of(since), settings.day_of(until)
    if (since, until) == (settings.gaming_day(first)[0], settings.gaming_day(after)[0]):
        return Period(first, after - timedelta(days=1))
    return Period(since=since, until=until)

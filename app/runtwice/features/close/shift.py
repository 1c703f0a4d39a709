"""The shift report's figures: what each table and dealer settled in a period, as last corrected."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from runtwice.books.close import EntryLine, Figures
from runtwice.books.journal import Period, figures_of, line_of
from runtwice.books.listing import OVER_THE_CAP, Listing, Search
from runtwice.books.record import PAID, Status
from runtwice.books.settings import Settings
from runtwice.core.money import Cents
from runtwice.features.close.journal import with_reasons
from runtwice.features.staff.settings import settings_in_force
from runtwice.ledger.store import journal, search
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import head_digests


@dataclass(frozen=True, slots=True)
class ShiftLine:
    """The figures of one dealer at one table, or their total."""

    table: str
    dealer: str
    currency: str
    hands: int = 0  # paid, and not void
    money: Cents = 0  # their pots, before deductions
    deducted: Cents = 0
    overrides: int = 0
    disputes: int = 0
    corrections: int = 0
    voids: int = 0
    unpaid: int = 0  # hands that are agreed, called to the floor, parked or abandoned
    uncounted: int = 0  # of the `hands`, those that add nothing to the money


@dataclass(frozen=True, slots=True)
class ShiftReport:
    """A period's figures, with the heads of the chains when it was made."""

    since: datetime
    until: datetime
    lines: tuple[ShiftLine, ...]
    totals: tuple[ShiftLine, ...]  # one for each currency
    heads: Mapping[str, str]  # each station's last digest when the report was made
    settings: Settings
    over_the_cap: tuple[Listing, ...] = ()  # paid hands with more rake than their rule set takes
    # From the journal, so by when they were entered. They may be about any day's hands.
    adjustments: tuple[EntryLine, ...] = ()
    adjusted: tuple[Figures, ...] = ()

    @property
    def shift(self) -> str:
        """The name of the shift that the period is, if it is one."""
        shift = self.settings.shift_at(self.since)
        return shift.name if (shift.starts, shift.ends) == (self.since, self.until) else ""


def tally(listings: Iterable[Listing]) -> tuple[tuple[ShiftLine, ...], tuple[ShiftLine, ...]]:
    """Adds the hands up into lines by table and dealer, and a total for each currency."""
    lines: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    totals: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for each in listings:
        figures = {"overrides": int(each.overridden), "disputes": each.disputes, "corrections": each.corrections}
        if each.status in PAID:
            figures.update(hands=1, money=each.total or 0, deducted=each.deducted, uncounted=int(each.total is None))
        elif each.status is not Status.NO_HAND:
            figures["voids" if each.status is Status.VOID else "unpaid"] = 1
        lines[each.table, each.dealer, each.currency].update(figures)
        totals["", "", each.currency].update(figures)
    return _as_lines(lines), _as_lines(totals)


def _as_lines(counted: Mapping[tuple[str, str, str], Counter[str]]) -> tuple[ShiftLine, ...]:
    # By length first, so that table 2 comes before table 10.
    keys = sorted(counted, key=lambda key: (len(key[0]), key))
    return tuple(
        ShiftLine(table, dealer, currency, **counted[table, dealer, currency]) for table, dealer, currency in keys
    )


def shift_report(
    ledger: Ledger, day: date | None = None, *, since: datetime | None = None, until: datetime | None = None
) -> ShiftReport:
    """The figures of a gaming day. `since` and `until` replace its start and its end.

    The day is today's by default, unless the period ends before it or starts after it.
    """
    now = datetime.now(UTC)
    within = min(now, until - timedelta(microseconds=1)) if until else max(now, since or now)
    with ledger.reading() as tx:
        settings = settings_in_force(tx)
        start, end = settings.gaming_day(day or settings.day_of(within))
        since, until = since or start, until or end
        lines, totals = tally(search.every(tx, Search(since=since, until=until)))
        over = tuple(search.every(tx, Search(since=since, until=until, statuses=(OVER_THE_CAP,))))
        posted = list(with_reasons(tx, journal.adjustments(tx, _in_the_journal(settings, since, until))))
        heads = head_digests(tx)
    adjustments, adjusted = tuple(map(line_of, posted)), figures_of(each.entry for each in posted)
    return ShiftReport(since, until, lines, totals, heads, settings, over, adjustments, adjusted)


def _in_the_journal(settings: Settings, since: datetime, until: datetime) -> Period:
    """Whole gaming days go by the day of posting, so that they agree with the journal's."""
    first, after = settings.day_of(since), settings.day_of(until)
    if (since, until) == (settings.gaming_day(first)[0], settings.gaming_day(after)[0]):
        return Period(first, after - timedelta(days=1))
    return Period(since=since, until=until)

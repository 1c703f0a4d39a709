"""The period that a report covers, in gaming days. No Qt."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from runtwice.books.journal import Period
from runtwice.books.listing import Search
from runtwice.books.settings import Settings
from runtwice.core.language import _


@dataclass(frozen=True, slots=True)
class LastDays:
    """This period ends with today."""

    days: int | None  # today among them; None for the whole ledger

    def search(self, settings: Settings, now: datetime) -> Search:
        if self.days is None:
            return Search()
        today = settings.day_of(now)
        return BetweenDays(today - timedelta(days=self.days - 1), today).search(settings, now)

    def posted(self, settings: Settings, now: datetime) -> Period:
        """With no end, since what follows an early close is already on tomorrow."""
        return Period() if self.days is None else Period(settings.day_of(now) - timedelta(days=self.days - 1))


@dataclass(frozen=True, slots=True)
class BetweenDays:
    """This period runs from one gaming day to another."""

    first: date
    last: date  # included

    def search(self, settings: Settings, now: datetime) -> Search:
        return Search(since=settings.gaming_day(self.first)[0], until=settings.gaming_day(self.last)[1])

    def posted(self, settings: Settings, now: datetime) -> Period:
        return Period(self.first, self.last)


def usual_periods() -> dict[str, LastDays]:
    return {
        _("Today"): LastDays(1),
        _("Last 7 days"): LastDays(7),
        _("Last 30 days"): LastDays(30),
        _("The whole ledger"): LastDays(None),
    }

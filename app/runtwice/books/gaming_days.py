"""The gaming day on which an entry is posted. No later change of the settings moves it."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfoNotFoundError

from runtwice.books.close import Close
from runtwice.books.entry import Entry
from runtwice.books.payloads import SettingsChange, ShiftClosed
from runtwice.books.settings import Settings, stored_settings


class _Hours(NamedTuple):
    """The settings from one change on."""

    since: datetime | None
    settings: Settings
    first_day: date  # on which they were changed. A later start of the day must not open yesterday again


@dataclass(frozen=True, slots=True)
class Calendar:
    """The room's hours and its last close, as they stood at one point in the ledger."""

    hours: tuple[_Hours, ...]
    close: Close | None = None

    @classmethod
    def at_first(cls, own_zone: str) -> "Calendar":
        return cls((_Hours(None, Settings(time_zone=own_zone), date.min),))

    def after(self, entry: Entry) -> "Calendar":
        match entry.payload:
            case SettingsChange():
                settings = stored_settings([entry.payload], self.hours[0].settings.time_zone)
                hours = _Hours(entry.time, settings, self._day_by_the_hours(entry.time))
                return replace(self, hours=(*self.hours, hours))
            case ShiftClosed():
                return replace(self, close=entry.payload.close)
        return self

    def is_closed(self, moment: datetime) -> bool:
        return self.close is not None and moment < self.close.open_from

    def day_of(self, moment: datetime) -> date:
        """Never one that is closed."""
        return max(self._day_by_the_hours(moment), self.close.open_day if self.close else date.min)

    def _until(self, moment: datetime) -> list[_Hours]:
        return [each for each in self.hours if each.since is None or each.since <= moment]

    def _day_by_the_hours(self, moment: datetime) -> date:
        _since, settings, first_day = self._until(moment)[-1]
        try:
            return max(settings.day_of(moment), first_day)
        except (OverflowError, OSError, ValueError, ZoneInfoNotFoundError):
            return moment.date()  # a wrong clock, or a zone that is unknown here, must not keep an entry out

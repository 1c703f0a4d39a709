"""The room's settings, and the gaming day that follows from them."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from runtwice.books.payloads import SettingsChange
from runtwice.core.money import Cents, decimal
from runtwice.formats.stored.values import cents


@dataclass(frozen=True, slots=True)
class Settings:
    """What a manager sets for the whole room."""

    room: str = ""
    time_zone: str = ""  # an IANA name; empty for this computer's
    day_starts: time = time(6)
    dispute_threshold: Cents = 500_00
    lock_after: int = 120  # idle seconds before the floor view locks

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self._zone)

    def on_the_clock(self, wall_time: datetime) -> datetime:
        """The moment at which the room's clocks show this. Of an hour that comes twice, the first."""
        return (wall_time if wall_time.tzinfo else wall_time.replace(tzinfo=self._zone)).astimezone(UTC)

    def gaming_day(self, day: date) -> tuple[datetime, datetime]:
        """Its start, and the next day's: 23 or 25 hours apart across a clock change."""
        return self._start_of(day), self._start_of(day + timedelta(days=1))

    def day_of(self, moment: datetime) -> date:
        day = self.local(moment).date()
        return day if moment >= self._start_of(day) else day - timedelta(days=1)

    def _start_of(self, day: date) -> datetime:
        return self.on_the_clock(datetime.combine(day, self.day_starts))

    @property
    def _zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None


@dataclass(frozen=True, slots=True)
class LedgerInfo:
    """What every sheet and export says of the ledger that it comes from."""

    settings: Settings
    sample: bool = False  # `runtwice demo` made it


def write_settings(settings: Settings) -> SettingsChange:
    day_starts, threshold = settings.day_starts.isoformat("minutes"), decimal(settings.dispute_threshold)
    return SettingsChange(settings.room, settings.time_zone, day_starts, threshold, settings.lock_after)


def stored_settings(saved: SettingsChange) -> Settings:
    day_starts, threshold = time.fromisoformat(saved.day_starts), cents(saved.dispute_threshold)
    return Settings(saved.room, saved.time_zone, day_starts, threshold, saved.lock_after)

"""The room's settings, and the gaming day that follows from them."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from runtwice.books.clock import FIRST_BUILT
from runtwice.books.payloads import SettingsChange, StoredShift
from runtwice.core.money import Cents, decimal
from runtwice.formats.stored.values import cents, optional_cents, optional_decimal


class Shift(NamedTuple):
    """One of the room's shifts. It lasts until the next starts, or the gaming day ends."""

    name: str
    starts: time


class WorkedShift(NamedTuple):
    """A shift on one gaming day."""

    day: date
    name: str  # empty where the whole day is one shift
    starts: datetime
    ends: datetime


@dataclass(frozen=True, slots=True)
class Settings:
    """What a manager sets for the whole room."""

    room: str = ""
    time_zone: str = ""  # an IANA name; empty for this computer's
    day_starts: time = time(6)
    dispute_threshold: Cents = 500_00
    lock_after: int = 120  # idle seconds before the floor view locks
    shifts: tuple[Shift, ...] = ()
    second_over: Cents | None = None  # a correction, a house payment or a write-off over this needs a second person
    independent_review: bool = False  # nobody reviews their own ruling, or hears a dispute over it
    video_days: int = 7  # for which the cameras keep their video

    def needs_second(self, amount: Cents) -> bool:
        return self.second_over is not None and amount > self.second_over

    def local(self, moment: datetime) -> datetime:
        try:
            return moment.astimezone(self._zone)
        except OSError:
            return moment.astimezone(_usual_offset())

    def on_the_clock(self, wall_time: datetime) -> datetime:
        """The moment at which the room's clocks show this. Of an hour that comes twice, the first."""
        try:
            return (wall_time if wall_time.tzinfo else wall_time.replace(tzinfo=self._zone)).astimezone(UTC)
        except OSError:
            return wall_time.replace(tzinfo=_usual_offset()).astimezone(UTC)

    def gaming_day(self, day: date) -> tuple[datetime, datetime]:
        """Its start, and the next day's: 23 or 25 hours apart across a clock change."""
        return self._start_of(day), self._start_of(day + timedelta(days=1))

    def day_of(self, moment: datetime) -> date:
        day = self.local(moment).date()
        return day if moment >= self._start_of(day) else day - timedelta(days=1)

    def shifts_on(self, day: date) -> list[WorkedShift]:
        """One that is under way as the gaming day starts is cut in two, so that no shift is in two days."""
        first, last = self.gaming_day(day)
        ordered = sorted(self.shifts, key=lambda shift: (shift.starts < self.day_starts, shift.starts))
        names = {first: ordered[-1].name if ordered else ""}
        for name, starts in ordered:
            start = self.on_the_clock(datetime.combine(day + timedelta(days=starts < self.day_starts), starts))
            names[max(first, start)] = name  # an hour that the clocks skip may put it out of order
        starts_and_ends = pairwise([*sorted(start for start in names if start < last), last])
        return [WorkedShift(day, names[start], start, end) for start, end in starts_and_ends]

    def shift_at(self, moment: datetime) -> WorkedShift:
        return next(shift for shift in self.shifts_on(self.day_of(moment)) if moment < shift.ends)

    def _start_of(self, day: date) -> datetime:
        return self.on_the_clock(datetime.combine(day, self.day_starts))

    @property
    def _zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None


def _usual_offset() -> tzinfo | None:
    """Windows knows no local time around 1970, where a clock with a dead battery starts."""
    return FIRST_BUILT.astimezone().tzinfo


@dataclass(frozen=True, slots=True)
class LedgerInfo:
    """What every sheet and export says of the ledger that it comes from."""

    settings: Settings
    sample: bool = False  # `runtwice demo` made it
    logo: bytes = b""  # as PNG. These two are read only for printing
    fingerprint: str = ""


def write_settings(settings: Settings) -> SettingsChange:
    return SettingsChange(
        room=settings.room,
        time_zone=settings.time_zone,
        day_starts=settings.day_starts.isoformat("minutes"),
        dispute_threshold=decimal(settings.dispute_threshold),
        lock_after=settings.lock_after,
        shifts=tuple(StoredShift(name, starts.isoformat("minutes")) for name, starts in settings.shifts),
        second_over=optional_decimal(settings.second_over),
        independent_review=settings.independent_review,
        video_days=settings.video_days,
    )


def stored_settings(saved: SettingsChange) -> Settings:
    return Settings(
        room=saved.room,
        time_zone=saved.time_zone,
        day_starts=time.fromisoformat(saved.day_starts),
        dispute_threshold=cents(saved.dispute_threshold),
        lock_after=saved.lock_after,
        shifts=tuple(Shift(each.name, time.fromisoformat(each.starts)) for each in saved.shifts),
        second_over=optional_cents(saved.second_over),
        independent_review=saved.independent_review,
        video_days=saved.video_days,
    )

"""The room's hours and closes as the ledger has them: now, or at any point in its past."""

import warnings
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from sqlalchemy import Connection, bindparam, select

from runtwice.books.clock import FIRST_BUILT
from runtwice.books.close import Close
from runtwice.books.entry import Entry, Placed, unseal
from runtwice.books.payloads import Arrival, Payload, SettingsChange, ShiftClosed
from runtwice.books.settings import Settings, is_zone, stored_settings
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.store.schema import entries

_PAGE = (
    select(entries.c.position, entries.c.body)
    .where(entries.c.hand_id.is_(None), entries.c.kind == bindparam("kind"), entries.c.position < bindparam("before"))
    .order_by(entries.c.position.desc())
    .limit(bindparam("most"))
)
MOST_DAYS_APART = 2  # by which two zones, or two starts of the day, can differ on a moment's gaming day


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
        """The gaming day on which an entry of that moment is posted. It is never a day that is closed."""
        return max(self._day_by_the_hours(moment), self.close.open_day if self.close else date.min)

    def _until(self, moment: datetime) -> list[_Hours]:
        return [each for each in self.hours if each.since is None or each.since <= moment]

    def _day_by_the_hours(self, moment: datetime) -> date:
        _since, settings, first_day = self._until(moment)[-1]
        try:
            return max(settings.day_of(moment), first_day)
        except (OverflowError, OSError, ValueError, ZoneInfoNotFoundError):
            return moment.date()  # a wrong clock, or a zone that is unknown here, must not keep an entry out


def latest(
    tx: Connection, kind: type[Payload], at_once: int = 100, *, from_tables_too: bool = False
) -> Iterator[Placed]:
    """The entries of a kind that count here, the last to arrive first. A damaged one is left to `verify`."""
    before, counts = 2**62, None
    while rows := tx.execute(_PAGE, {"kind": kind.kind, "before": before, "most": at_once}).all():
        counts = counts or stations.speaks_for_the_room(tx)
        for before, body in rows:
            with suppress(RunTwiceError):
                if isinstance((entry := unseal(body)).payload, kind) and (from_tables_too or counts(entry.station)):
                    yield Placed(before, entry)
        if len(rows) < at_once:
            return


def last_close(tx: Connection) -> Placed | None:
    return next(latest(tx, ShiftClosed, 1), None)


def calendar_now(tx: Connection) -> Calendar:
    calendar = Calendar.at_first(own_zone(tx))
    for placed in filter(None, [*sorted(latest(tx, SettingsChange)), last_close(tx)]):
        calendar = calendar.after(placed.entry)
    return calendar


class PastCalendars:
    """The calendar at each point in the ledger, and the arrivals that it records, for deriving the journal again."""

    def __init__(self, tx: Connection) -> None:
        self._positions, self._calendars = list[int](), [Calendar.at_first(own_zone(tx))]
        since = stations.local_value(tx, "time zone since") or ""
        self._zone_taken_at = int(since) if since.isdecimal() else 0
        for position, entry in sorted([*latest(tx, SettingsChange), *latest(tx, ShiftClosed)]):
            self._positions.append(position)
            self._calendars.append(self._calendars[-1].after(entry))
        self.arrivals = {
            late: entry
            for _position, entry in sorted(latest(tx, Arrival))
            if isinstance(entry.payload, Arrival)
            for late in entry.payload.entries
        }

    def at(self, position: int) -> Calendar:
        return self._calendars[bisect_left(self._positions, position)]

    def may_differ(self, position: int) -> bool:
        """Whether the entry there was posted under another time zone. Only the journal then knows its day."""
        return position <= self._zone_taken_at

    def allows(self, position: int, posted: object, due: int) -> bool:
        """Whether it could have been posted on that day, though the ledger's zone would give another."""
        return self.may_differ(position) and isinstance(posted, int) and abs(posted - due) <= MOST_DAYS_APART


def own_zone(tx: Connection) -> str:
    return stations.local_value(tx, "time zone") or ""


def take_zone(tx: Connection, zone: str) -> None:
    """Gives the ledger this time zone from its next entry on, unless this computer does not know the zone."""
    if zone != own_zone(tx) and is_zone(zone):
        stations.set_local_value(tx, "time zone", zone)
        stations.set_local_value(tx, "time zone since", str(last_position(tx)))


def computers_zone() -> str:
    """The name of this computer's zone. A TZ such as JST-9 gets that of a zone that agrees with it for a year."""
    import tzlocal  # only a new ledger needs it

    start = max(datetime.now(UTC), FIRST_BUILT)
    moments = [start + timedelta(days=day) for day in range(0, 366, 3)]

    def agrees(zone: str) -> bool:
        return all(each.astimezone(ZoneInfo(zone)).utcoffset() == each.astimezone().utcoffset() for each in moments)

    with suppress(LookupError, ValueError, OSError), warnings.catch_warnings(action="ignore"):
        if (named := tzlocal.get_localzone_name()) and agrees(named):
            return named
    by_offset_first = sorted(
        available_timezones() - {"localtime"}, key=lambda zone: (not zone.startswith("Etc/"), zone)
    )
    return next(filter(agrees, ["UTC", *by_offset_first]), "UTC")

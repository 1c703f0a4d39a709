"""A ledger's own time zone, which holds wherever its settings name none."""

import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from sqlalchemy import Connection

from runtwice.books.clock import FIRST_BUILT
from runtwice.books.settings import is_zone
from runtwice.ledger.store import stations
from runtwice.ledger.store.heads import last_position

MOST_DAYS_APART = 2  # by which two zones, or two starts of the day, can differ on a moment's gaming day


def own_zone(tx: Connection) -> str:
    return stations.local_value(tx, "time zone") or ""


def taken_at(tx: Connection) -> int:
    """The entries up to this position were posted under another zone, or under each computer's own."""
    position = stations.local_value(tx, "time zone since") or ""
    return int(position) if position.isdecimal() else 0


def take_zone(tx: Connection, zone: str) -> None:
    """From the next entry on. One that this computer does not know is passed over."""
    if zone != own_zone(tx) and is_zone(zone):
        stations.set_local_value(tx, "time zone", zone)
        stations.set_local_value(tx, "time zone since", str(last_position(tx)))


def computers_zone() -> str:
    """A TZ such as JST-9 has no name, so it gets that of a zone whose clocks agree with it for a year to come."""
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

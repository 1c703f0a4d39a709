"""The room's hours and closes as the ledger has them: now, or at any point in its past."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection, bindparam, select

from runtwice.books.entry import Placed, unseal
from runtwice.books.gaming_days import Calendar
from runtwice.books.payloads import Arrival, Payload, SettingsChange, ShiftClosed
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations, time_zone
from runtwice.ledger.store.schema import entries

_OF_A_KIND = select(entries.c.position, entries.c.body).where(
    entries.c.hand_id.is_(None), entries.c.kind == bindparam("kind")
)
_PAGE = (
    _OF_A_KIND.where(entries.c.position < bindparam("before"))
    .order_by(entries.c.position.desc())
    .limit(bindparam("most"))
)


def latest(
    tx: Connection, kind: type[Payload], at_once: int = 100, *, from_tables_too: bool = False
) -> Iterator[Placed]:
    """Those of a kind that count here, the last to arrive first. One that is damaged is left to `verify`."""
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
    calendar = Calendar.at_first(time_zone.own_zone(tx))
    for placed in filter(None, [*sorted(latest(tx, SettingsChange)), last_close(tx)]):
        calendar = calendar.after(placed.entry)
    return calendar


class PastCalendars:
    """The calendar at each point in the ledger, and the arrivals that it records, for deriving the journal again."""

    def __init__(self, tx: Connection) -> None:
        self._positions, self._calendars = list[int](), [Calendar.at_first(time_zone.own_zone(tx))]
        self._zone_taken_at = time_zone.taken_at(tx)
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
        """Whether the entry there was posted before the ledger had its zone. Only the journal then knows its day."""
        return position <= self._zone_taken_at

    def allows(self, position: int, posted: object, due: int) -> bool:
        """Whether it could have been posted on that day, though the ledger's zone would give another."""
        return self.may_differ(position) and isinstance(posted, int) and abs(posted - due) <= time_zone.MOST_DAYS_APART

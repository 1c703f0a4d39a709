"""What a ledger knows of the time: its room's clock, and that of its own last entries."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select

from runtwice.books.clock import FIRST_BUILT, ClockReading, WrongClock, wrong_clock
from runtwice.books.entry import envelope_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import entries

_LAST_COMPARISON = "clock"
_NOTED_EVERY = timedelta(hours=1)
_LATEST = select(*entries.c["position", "station", "body"]).order_by(entries.c.position.desc()).limit(30)


class _Noted(NamedTuple):
    compared: ClockReading
    position: int  # of the last entry then. The room's word on the clock outweighs those up to it


def clock_fault(tx: Connection) -> WrongClock | None:
    now = datetime.now(UTC)
    if tx.dialect.name == "postgresql":
        server = tx.execute(select(func.clock_timestamp())).scalar_one()
        return wrong_clock(now, ClockReading(server, now) if server >= FIRST_BUILT else None, ())
    compared, position = _noted(tx) or (None, 0)
    station, written = stations.local_value(tx, "station"), []
    for row in tx.execute(_LATEST.where(entries.c.position > position)):
        if stations.base_of(row.station) == station:
            with suppress(RunTwiceError):  # a damaged entry must not stop a hand
                written.append(envelope_of(row.body).time)
    return wrong_clock(now, compared, written[::-1])


def note_of(tx: Connection, compared: ClockReading, position: int) -> dict[str, str]:
    """The local value that keeps a comparison with the room's clock, if it tells anything new."""
    if compared.room < FIRST_BUILT:
        return {}
    last = _noted(tx)
    still_agrees = last and last.position == position and last.compared.agrees and compared.agrees
    if last and still_agrees and timedelta() <= compared.room - last.compared.room < _NOTED_EVERY:
        return {}
    return {_LAST_COMPARISON: msgspec.json.encode(_Noted(compared, position)).decode()}


def _noted(tx: Connection) -> _Noted | None:
    kept = stations.local_value(tx, _LAST_COMPARISON)
    return msgspec.json.decode(kept, type=_Noted) if kept else None

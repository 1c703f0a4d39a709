"""What a ledger knows of the time: its room's clock, and that of its own last entries."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, or_, select

from runtwice.books.clock import FIRST_BUILT, ClockReading, WrongClock, wrong_clock
from runtwice.books.entry import Envelope, base_of, envelope_of
from runtwice.books.payloads import Settled
from runtwice.books.record import Concern
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.calendars import calendar_now
from runtwice.ledger.store.receiving import flag
from runtwice.ledger.store.schema import entries, is_sqlite, journal

_LAST_COMPARISON = "clock"
_NOTED_EVERY = timedelta(hours=1)
_LATEST = select(*entries.c["position", "station", "body"]).order_by(entries.c.position.desc()).limit(30)
_MOST_AHEAD = timedelta(days=2)


class _Noted(NamedTuple):
    compared: ClockReading
    position: int  # of the last entry then. The room's word on the clock outweighs those up to it


def clock_fault(tx: Connection) -> WrongClock | None:
    now = datetime.now(UTC)
    if not is_sqlite(tx):
        server = tx.execute(select(func.clock_timestamp())).scalar_one()
        return wrong_clock(now, ClockReading(server, now) if server >= FIRST_BUILT else None, ())
    compared, position = _noted(tx) or (None, 0)
    station, written = stations.local_value(tx, "station"), []
    for row in tx.execute(_LATEST.where(entries.c.position > position)):
        if base_of(row.station) == station:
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


def post_today(tx: Connection) -> None:
    """Posts today the entries whose own day cannot be right, if this computer's clock can be believed."""
    # A close that was made under a clock far ahead has put the open day there too.
    first, last = FIRST_BUILT.toordinal(), calendar_now(tx).day_of(datetime.now(UTC) + _MOST_AHEAD).toordinal()
    misdated = select(journal.c.position).where(or_(journal.c.day < first, journal.c.day > last))
    ids = list(tx.scalars(select(entries.c.id).where(entries.c.position.in_(misdated))))
    if ids and not clock_fault(tx):
        chain.record_arrival(tx, ids)


def flag_hands(tx: Connection, arrived: Iterable[Envelope]) -> None:
    """Flags the hands that a table recorded under a clock that was far out, unless it flagged them itself."""
    now = datetime.now(UTC)
    for entry in arrived:
        if entry.kind != Settled.kind or FIRST_BUILT <= entry.time <= now + _MOST_AHEAD or clock_fault(tx):
            continue
        record = chain.hand_record(tx, chain.hand_of_entry(tx, entry.id) or "")
        if record and Concern.FLAGGED not in record.concerns:
            flag(tx, record.id, f"The table's clock was wrong. It read {entry.time:%Y-%m-%d} on {now:%Y-%m-%d}.")

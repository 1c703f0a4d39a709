"""Taking what the tables have sent out of the inbox and into the room's ledger.

A table cannot write the ledger or its derived tables. Whichever program next opens the room does it, by these checks.
"""

import logging
from enum import StrEnum

import msgspec
from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.exc import DBAPIError

from runtwice.books import payloads
from runtwice.books.balance import imbalances
from runtwice.books.entry import RUNTWICE, Entry, Envelope, envelope_of, unseal
from runtwice.books.record import HandRecord
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, private, stations
from runtwice.ledger.store.filing import Filing, alias_of
from runtwice.ledger.store.schema import StoredRow, claims, inbox

_BATCH = 100
# The SQLSTATE classes that blame the data, and not the server.
_BAD_DATA = ("22", "23", "54")
_NONSENSE = "Its contents make no sense."

log = logging.getLogger(__name__)


class WaitReason(StrEnum):
    """Why an entry stays in the inbox. Those after it in its chain stay with it."""

    FORK = "fork"
    LEFT_OUT = "left-out"  # a fork that a supervisor has chosen not to count
    UNREADABLE = "unreadable"  # it is tried again whenever the room is opened


class _Objection(Exception):
    """Why an entry is given no effect."""


def last_waiting(tx: Connection) -> int:
    return tx.scalar(select(func.max(inbox.c.arrival)).where(inbox.c.held.is_(None))) or 0


def take_in(tx: Connection, through: int) -> bool:
    """One batch, so that the room's other writers get their turns. Whether there may be more."""
    waiting = select(inbox).where(inbox.c.held.is_(None), inbox.c.arrival <= through)
    rows = tx.execute(waiting.order_by(inbox.c.arrival).limit(_BATCH)).all()
    for row in rows:
        this_row = inbox.c.arrival == row.arrival
        if why := _take(tx, row):
            tx.execute(update(inbox).where(this_row), {"held": str(why)})
        else:
            tx.execute(delete(inbox).where(this_row))
    return len(rows) == _BATCH


def try_unreadable_again(tx: Connection) -> None:
    tx.execute(update(inbox).where(inbox.c.held == str(WaitReason.UNREADABLE)), {"held": None})


def has_unreadable(tx: Connection) -> bool:
    return tx.scalar(select(inbox.c.arrival).where(inbox.c.held == str(WaitReason.UNREADABLE)).limit(1)) is not None


def _take(tx: Connection, row: StoredRow) -> WaitReason | None:
    before = (inbox.c.station == row.station, inbox.c.sequence == row.sequence - 1, inbox.c.digest == row.previous)
    if why := tx.scalar(select(inbox.c.held).where(*before)):
        return WaitReason(why)
    try:
        envelope = envelope_of(row.body)
    except RunTwiceError:
        return WaitReason.UNREADABLE
    if (envelope.station, envelope.sequence, envelope.previous) != (row.station, row.sequence, row.previous):
        return WaitReason.UNREADABLE
    filing = chain.filing_in_force(tx)
    try:
        if chain.chain_for(tx, envelope, row.digest, filing) is None:
            return None
    except RunTwiceError:
        return WaitReason.FORK
    try:
        objection = _objection(tx, row, filing)
    except DBAPIError:
        raise
    except Exception:
        # The fault is ours and not the entry's, so a mended version can still take it in.
        log.exception("RunTwice failed on %s, which waits in the inbox", envelope.place)
        return WaitReason.UNREADABLE
    if objection:
        chain.append(tx, payloads.SetAside(row.digest, row.station, row.sequence, objection), RUNTWICE)
        chain.receive(tx, [row.body])
    return None


def _objection(tx: Connection, row: StoredRow, filing: Filing) -> str | None:
    """Takes the entry in, or says why not. Whatever it holds, it must not stop those behind it."""
    try:
        with tx.begin_nested():
            entry = unseal(row.body)
            if entry.hand_id is None:
                _admit_office_entry(tx, entry, row.body)
            else:
                _admit_hand_entry(tx, entry, row, filing)
        return None
    except _Objection as objection:
        return str(objection)
    except DBAPIError as error:
        if error.connection_invalidated or (getattr(error.orig, "sqlstate", None) or "22")[:2] not in _BAD_DATA:
            raise
        return _NONSENSE
    except RunTwiceError:
        return _NONSENSE


def _admit_office_entry(tx: Connection, entry: Entry, body: bytes) -> None:
    """A table's own staff, rules and settings are kept for the record. They take effect nowhere."""
    if entry.kind in payloads.ROOM_ONLY_KINDS:
        raise _Objection(f"A table may not write a {entry.kind} entry.")
    chain.receive(tx, [body])


def _admit_hand_entry(tx: Connection, entry: Entry, row: StoredRow, filing: Filing) -> None:
    role = stations.owner_of(tx, entry.station)
    earlier = chain.entries_of(tx, chain.filed_under(tx, entry, filing) or "")
    other = earlier[0] if earlier and stations.owner_of(tx, earlier[0].station) != role else None
    begins_a_hand = entry.revision == 1 and isinstance(entry.payload, payloads.StatesHand | payloads.Newer)
    if other and (not begins_a_hand or entry.number == other.number):
        raise _Objection(f"It is about hand {other.number}, which is not this table's.")
    if (other or not earlier) and not _numbered_by(tx, entry, role):
        raise _Objection("Its hand's number is not one of this table's.")

    def check(record: HandRecord) -> None:
        if any(imbalances(record)):
            raise _Objection(f"The payouts of hand {record.number} do not add up.")
        if row.patron:
            _keep_patron(tx, record, entry.id, row.patron)

    alias = alias_of(entry.hand_id, entry.number)
    if other:
        chain.append(tx, payloads.HandAlias(alias), RUNTWICE)
    chain.receive(tx, [row.body], check)
    if other:
        note = f"It has the same id as hand {other.number}. Both count: void one if they are the same hand."
        chain.append(tx, payloads.Flag(note), RUNTWICE, alias)


def _numbered_by(tx: Connection, entry: Envelope, role: str | None) -> bool:
    its_stations = tx.scalars(select(claims.c.station).where(claims.c.role == role, ~claims.c.is_desk))
    return stations.code_of(entry.number or "") in map(stations.code_of, its_stations)


def _keep_patron(tx: Connection, record: HandRecord, entry_id: str, sent: str) -> None:
    try:
        patron = msgspec.json.decode(sent, type=private.SaltedPatron)
    except msgspec.DecodeError:
        raise _Objection(_NONSENSE) from None
    for dispute in record.disputes:
        if dispute.id == entry_id and dispute.patron_digest == patron.digest and not dispute.erased:
            private.keep_patron(tx, record.id, dispute.id, patron)

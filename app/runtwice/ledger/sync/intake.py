"""Taking what the tables have sent out of the inbox and into the room's ledger.

A table cannot write the ledger or its derived tables. Whichever program next opens the room does it, by these checks.
"""

import logging
from enum import StrEnum

import msgspec
from sqlalchemy import Connection, delete, select, update
from sqlalchemy.exc import DBAPIError

from runtwice.books import payloads
from runtwice.books.entry import Entry, Envelope, envelope_of, unseal
from runtwice.books.record import HandRecord, record_of
from runtwice.books.succession import lacks_an_entry
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, misdated, private, receiving, stations
from runtwice.ledger.store.filing import Placements
from runtwice.ledger.store.schema import StoredRow, claims, inbox

_BATCH = 100
# The SQLSTATE classes that blame the data, and not the server.
_BAD_DATA = ("22", "23", "54")
_NONSENSE = "Its contents make no sense."

log = logging.getLogger(__name__)


class WaitReason(StrEnum):
    """Why an entry stays in the inbox. Those after it in its chain stay with it."""

    FORK = "fork"  # or it builds on an entry of a fork that waits
    LEFT_OUT = "left-out"  # a fork that a supervisor has chosen not to count
    UNREADABLE = "unreadable"  # it is tried again whenever the room is opened


def take_in(tx: Connection, through: int) -> bool:
    """One batch, so that the room's other writers get their turns. Whether there may be more."""
    waiting = select(inbox).where(inbox.c.held.is_(None), inbox.c.arrival <= through)
    rows = tx.execute(waiting.order_by(inbox.c.arrival).limit(_BATCH)).all()
    taken = []
    for row in rows:
        this_row = inbox.c.arrival == row.arrival
        if why := _take(tx, row):
            tx.execute(update(inbox).where(this_row), {"held": str(why)})
        else:
            tx.execute(delete(inbox).where(this_row))
            taken.append(envelope_of(row.body))
    misdated.flag_hands(tx, taken)
    misdated.post_today(tx)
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
        if receiving.chain_for(tx, envelope, row.digest, filing) is None:
            return None
    except RunTwiceError:
        return WaitReason.FORK
    try:
        if _builds_on_a_fork(tx, row.body):
            return WaitReason.FORK
        objection = _objection(tx, row, filing)
    except DBAPIError:
        raise
    except Exception:
        # The fault is ours and not the entry's, so a mended version can still take it in.
        log.exception("RunTwice failed on %s, which waits in the inbox", envelope.place)
        return WaitReason.UNREADABLE
    if objection:
        receiving.receive(tx, [row.body], receiving.Source(refused={row.digest: objection}))
    return None


def _builds_on_a_fork(tx: Connection, body: bytes) -> bool:
    """It may be on another of its table's chains than what it needs, and can be judged once the fork is resolved."""
    forked = tx.scalars(select(inbox.c.body).where(inbox.c.held == str(WaitReason.FORK))).all()
    if not (hand_id := forked and envelope_of(body).hand_id) or all(envelope_of(e).hand_id != hand_id for e in forked):
        return False
    try:
        return bool(lacks_an_entry(unseal(body), {each.id: each for each in chain.entries_of(tx, hand_id)}))
    except RunTwiceError:
        return False


def _objection(tx: Connection, row: StoredRow, filing: Placements) -> str | None:
    """Takes the entry in, or says why not. Whatever it holds, it must not stop those behind it."""
    try:
        with tx.begin_nested():
            entry = unseal(row.body)
            patron = msgspec.json.decode(row.patron, type=private.SaltedPatron) if row.patron else None
            if why := _not_for_a_table(tx, entry, filing):
                return why
            if receiving.receive(tx, [row.body]).set_aside:
                return None
            if patron:
                _keep_patron(tx, entry.id, patron)
            if isinstance(entry.payload, payloads.KeyCertified):
                from runtwice.ledger.store import keys  # few programs need its library

                keys.vouch(tx, entry)
        return None
    except DBAPIError as error:
        if error.connection_invalidated or (getattr(error.orig, "sqlstate", None) or "22")[:2] not in _BAD_DATA:
            raise
        return _NONSENSE
    except msgspec.DecodeError:
        return _NONSENSE
    except RunTwiceError as error:
        return error.problems[0].message


def _not_for_a_table(tx: Connection, entry: Entry, filing: Placements) -> str | None:
    """What a room asks besides. A table's own staff, rules and settings are kept, and take effect nowhere."""
    if isinstance(said := entry.payload, payloads.SetAside):
        return f"The table says that it could not take in entry {said.sequence} of {said.station[:60]}. {said.why}"
    if entry.hand_id is None:
        return f"A table may not write a {entry.kind} entry." if entry.kind in payloads.ROOM_ONLY_KINDS else None
    role = stations.owner_of(tx, entry.station)
    earlier = chain.entries_of(tx, receiving.filed_under(tx, entry, filing) or "")
    other = earlier[0] if earlier and stations.owner_of(tx, earlier[0].station) != role else None
    if other and (not receiving.begins_a_hand(entry) or entry.number == other.number):
        return f"It is about hand {other.number}, which is not this table's."
    if all(each.number != entry.number for each in earlier) and not _numbered_by(tx, entry, role):
        return "Its hand's number is not one of this table's."
    if not other and _would_pay_it_again(entry, earlier):
        return "The table had paid this hand already, and nobody signed for other figures."
    return None


def _would_pay_it_again(entry: Entry, earlier: list[Entry]) -> bool:
    """Only the floor and the table may each have paid a hand while they were apart. That is a conflict."""
    record = record_of(earlier)
    if not (isinstance(entry.payload, payloads.Settled) and not entry.payload.signed and record and record.original):
        return False
    if isinstance(first := record.original.payload, payloads.Settled) and first.signed:
        return False
    return HandRecord([*earlier, entry]).current.payload.result != record.current.payload.result


def _numbered_by(tx: Connection, entry: Envelope, role: str | None) -> bool:
    its_stations = tx.scalars(select(claims.c.station).where(claims.c.role == role, ~claims.c.is_desk))
    return stations.code_of(entry.number or "") in map(stations.code_of, its_stations)


def _keep_patron(tx: Connection, entry_id: str, patron: private.SaltedPatron) -> None:
    record = chain.hand_record(tx, chain.hand_of_entry(tx, entry_id) or "")
    for dispute in record.disputes if record else ():
        if record and dispute.id == entry_id and dispute.patron_digest == patron.digest and not dispute.erased:
            private.keep_patron(tx, record.id, dispute.id, patron)

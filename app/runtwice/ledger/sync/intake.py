"""What a room takes in whenever it is used: the entries that its tables have sent, and the fact of a reload.

A table cannot write the ledger or its derived tables. Whichever program next opens the room does it, by these checks.
"""

import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

import msgspec
from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.exc import DBAPIError

from runtwice.books import payloads
from runtwice.books.admission import lacks_an_entry
from runtwice.books.entry import RUNTWICE, Entry, Envelope, code_of, envelope_of, unseal
from runtwice.books.payloads import Excused, Resolution, Restored, SetAside
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, clock, private, receiving, stations
from runtwice.ledger.store.heads import NO_EFFECT, Placements, chains_of, digest_at, has_entry, ids_when_set_aside
from runtwice.ledger.store.schema import StoredRow, claims, entries, inbox
from runtwice.ledger.sync import invitations, roster

_BATCH = 8  # the answer to a floor call may have to wait for one
# The SQLSTATE classes that blame the data, and not the server.
_BAD_DATA = ("22", "23", "54")
_NONSENSE = "Its contents make no sense."
log = logging.getLogger(__name__)
# The row holds the id of the transaction that wrote it. Loading a dump writes it anew, and pg_upgrade does not.
IS_AS_WRITTEN = "SELECT value = xmin::text FROM local WHERE name = 'written by'"


class WaitReason(StrEnum):
    """Why an entry stays in the inbox. Those after it in its chain stay with it."""

    FORK = "fork"  # or it builds on an entry of a fork that waits
    LEFT_OUT = "left-out"  # a fork that a supervisor has chosen not to count
    UNREADABLE = "unreadable"  # it is tried again whenever the room is opened


def take_in(tx: Connection, through: int, only: Collection[str] | None = None) -> bool:
    """Takes in one batch, so that the room's other writers get their turns. Returns whether there may be more."""
    waiting = select(inbox).where(inbox.c.held.is_(None), inbox.c.arrival <= through)
    if only is not None:  # the roles of some tables
        theirs = select(claims.c.station).where(claims.c.role.in_(only))
        waiting = waiting.where(func.base_of(inbox.c.station).in_(theirs))
    rows = tx.execute(waiting.order_by(inbox.c.arrival).limit(_BATCH)).all()
    taken = []
    for row in rows:
        this_row = inbox.c.arrival == row.arrival
        if why := _take(tx, row):
            tx.execute(update(inbox).where(this_row), {"held": str(why)})
        else:
            tx.execute(delete(inbox).where(this_row))
            taken.append(envelope_of(row.body))
    clock.flag_hands(tx, taken)
    clock.post_today(tx)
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
    """Whether an entry needs one that waits in a fork, perhaps on another chain. It is judged once that is resolved."""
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
    """Why a table may not write this entry, if so. Its own staff, rules and settings are kept, to no effect."""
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
    """Whether a table pays a hand twice. If the floor paid it while they were apart, that is a conflict instead."""
    record = record_of(earlier)
    if not (isinstance(entry.payload, payloads.Settled) and not entry.payload.signed and record and record.original):
        return False
    if isinstance(first := record.original.payload, payloads.Settled) and first.signed:
        return False
    return HandRecord([*earlier, entry]).current.payload.result != record.current.payload.result


def _numbered_by(tx: Connection, entry: Envelope, role: str | None) -> bool:
    its_stations = tx.scalars(select(claims.c.station).where(claims.c.role == role, ~claims.c.is_desk))
    return code_of(entry.number or "") in map(code_of, its_stations)


def _keep_patron(tx: Connection, entry_id: str, patron: private.SaltedPatron) -> None:
    record = chain.hand_record(tx, chain.hand_of_entry(tx, entry_id) or "")
    for dispute in record.disputes if record else ():
        if record and dispute.id == entry_id and dispute.patron_digest == patron.digest and not dispute.erased:
            private.keep_patron(tx, record.id, dispute.id, patron)


@dataclass(frozen=True, slots=True)
class WaitingEntries:
    """An entry that is kept in the inbox, and all that follow from it."""

    why: WaitReason
    role: str | None
    station: str
    sequence: int
    previous: str
    digests: tuple[str, ...]

    @property
    def digest(self) -> str:
        return self.digests[0]


def count_waiting(tx: Connection) -> int:
    return tx.scalar(select(func.count(inbox.c.held))) or 0


def count_undecided(tx: Connection) -> int:
    return tx.scalar(select(func.count()).where(inbox.c.held != str(WaitReason.LEFT_OUT))) or 0


def waiting_entries(tx: Connection) -> list[WaitingEntries]:
    query = select(*inbox.c["station", "sequence", "previous", "digest", "held"]).where(inbox.c.held.is_not(None))
    firsts, first_of, followers = [], dict[str, str](), defaultdict(list)
    for row in tx.execute(query.order_by(inbox.c.arrival)):
        if row.previous not in first_of:
            firsts.append(row)
        first_of[row.digest] = first_of.get(row.previous, row.digest)
        followers[first_of[row.digest]].append(row.digest)
    return [
        WaitingEntries(
            WaitReason(why), stations.owner_of(tx, station), station, sequence, previous, tuple(followers[digest])
        )
        for station, sequence, previous, digest, why in firsts
        if why != WaitReason.FORK or _has_no_place(tx, digest)
    ]


def _has_no_place(tx: Connection, digest: str) -> bool:
    """Whether a waiting entry follows from no chain here. If it does follow, it only waits for another's fork."""
    body = tx.scalars(select(inbox.c.body).where(inbox.c.digest == digest)).one()
    try:
        receiving.chain_for(tx, envelope_of(body), digest, chain.filing_in_force(tx))
    except RunTwiceError:
        return True
    return False


def waiting_bodies(tx: Connection, waiting: WaitingEntries, most: int) -> list[bytes]:
    query = select(inbox.c.body).where(inbox.c.station == waiting.station, inbox.c.digest.in_(waiting.digests[:most]))
    return list(tx.scalars(query.order_by(inbox.c.arrival)))


def other_side(tx: Connection, fork: WaitingEntries, most: int) -> list[bytes]:
    """The first entries that the room already had from where the chain forks."""
    query = select(entries.c.body).where(entries.c.station == fork.station, entries.c.sequence >= fork.sequence)
    return list(tx.scalars(query.order_by(entries.c.sequence).limit(most)))


def resolve_fork(tx: Connection, fork: WaitingEntries, actor: str, reason: str, *, count: bool) -> None:
    """With `count`, the fork's entries go through the inbox again and become a branch. Else they stay there."""
    branches: tuple[str, ...] = ()
    if count:
        if not has_entry(tx, fork.station, fork.sequence - 1, fork.previous):
            raise RunTwiceError("bad-entry", "The entry that this fork leaves from is not in the room's ledger.")
        # Both sides are named: to the table that wrote this one, the room's is the branch.
        rivals = (digest_at(tx, name, fork.sequence) for name in chains_of(tx, fork.station))
        branches = fork.digest, *filter(None, rivals)
    chain.append(tx, Resolution(fork.digest, reason, count, fork.station, branches), actor)
    mark = update(inbox).where(inbox.c.station == fork.station).values(held=None if count else str(WaitReason.LEFT_OUT))
    for start in range(0, len(fork.digests), chain.BATCH):
        tx.execute(mark.where(inbox.c.digest.in_(fork.digests[start : start + chain.BATCH])))
    tx.execute(update(inbox).where(inbox.c.held == str(WaitReason.FORK)), {"held": None})  # some waited for this


def set_aside_unseen(tx: Connection) -> list[SetAside | Excused]:
    """Each entry that failed the checks, where no supervisor has signed for it yet."""
    failed: dict[str, SetAside | Excused] = {each.digest: each for each in chain.room_payloads(tx, Excused)}
    failed |= {each.digest: each for each in chain.room_payloads(tx, SetAside)}
    seen = {each.about for each in chain.room_payloads(tx, Resolution)} if failed else set()
    return [each for digest, each in failed.items() if digest not in seen]


def bodies_set_aside(tx: Connection, digest: str) -> list[bytes]:
    its_own = entries.c.id.in_(ids_when_set_aside(digest)), entries.c.kind == NO_EFFECT
    return list(tx.scalars(select(entries.c.body).where(*its_own)))


def mark_as_written(tx: Connection) -> None:
    """Notes that this database is the room as it was written, and not one loaded from a dump."""
    stations.set_local_value(tx, "written by", "")
    tx.exec_driver_sql("UPDATE local SET value = xmin::text WHERE name = 'written by'")


def notice_a_reload(tx: Connection) -> None:
    """If the room was loaded from a dump, it goes on as a new station. To write on as the old one would fork it."""
    if as_written := tx.exec_driver_sql(IS_AS_WRITTEN).scalar():
        return
    if as_written is not None:
        invitations.withdraw_all(tx)
        stations.start_station(tx)
        chain.append(tx, Restored("a dump, with PostgreSQL's own tools"), RUNTWICE)
        with suppress(RunTwiceError):  # its tables then say that they are refused
            roster.remake_roles(tx, only_missing=True)
        roster.close_to_strangers(tx)
    mark_as_written(tx)

"""Taking in the entries that a room's tables have sent, and noticing that the room was loaded from a dump.

A table cannot write the ledger or its derived tables. Whichever program next opens the room does it, by these checks.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import get_args

import msgspec
from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.exc import DBAPIError

from runtwice.books import payloads
from runtwice.books.admission import builds_on, lacks_an_entry
from runtwice.books.entry import RUNTWICE, Entry, Envelope, base_of, code_of, envelope_of, unseal
from runtwice.books.payloads import Excused, Resolution, Restored, RestoreReviewed, SetAside
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, clock, private, receiving, stations
from runtwice.ledger.store.heads import (
    Placements,
    chains_of,
    digest_at,
    has_entry,
    last_position,
    with_no_effect,
)
from runtwice.ledger.store.index import moment_at
from runtwice.ledger.store.schema import StoredRow, claims, entries, inbox
from runtwice.ledger.sync import invitations, roster

# The answer to a floor call may have to wait for one batch, so it is kept to a few hundredths of a second.
_BATCH, _ONE_BY_ONE = 25, 4
# The SQLSTATE classes that blame the data, and not the server.
_BAD_DATA = ("22", "23", "54")
_STATING_KINDS = {each.kind for each in get_args(payloads.StatementPayload)}
CANNOT_COUNT = "not-allowed", "This entry cannot be counted. Enter it again at the podium."
_NONSENSE = "Its contents make no sense."
log = logging.getLogger(__name__)
# The row holds the id of the transaction that wrote it. Loading a dump writes it anew, and pg_upgrade does not.
IS_AS_WRITTEN = "SELECT value = xmin::text FROM local WHERE name = 'written by'"

# The last arrival, if the inbox has anything new, or the ledger has grown since what waits there was last tried.
TO_TAKE_IN = """
    SELECT max(arrival) FROM inbox HAVING bool_or(held IS NULL) OR (SELECT max(position)::text FROM entries)
    IS DISTINCT FROM (SELECT value FROM local WHERE name = 'looked again')"""


class WaitReason(StrEnum):
    """Why an entry stays in the inbox. Those after it in its chain stay with it."""

    FORK = "fork"
    INCOMPLETE = "incomplete"  # it builds on an entry that has not come, or that waits too
    RETURNED = "returned"  # a ruling that the room lost in a restore, which nobody has reviewed yet
    UNPROVEN = "unproven"  # it is sent as such a ruling, and does not bear the room's mark
    LEFT_OUT = "left-out"  # a supervisor has chosen not to count it
    UNREADABLE = "unreadable"  # it is tried again whenever the room is opened


def take_in(tx: Connection, through: int, only: Collection[str] | None = None) -> bool:
    """Takes in one batch, so that the room's other writers get their turns. Returns whether there may be more."""
    waiting = select(inbox).where(inbox.c.held.is_(None), inbox.c.arrival <= through)
    if only is not None:  # the roles of some tables
        theirs = select(claims.c.station).where(claims.c.role.in_(only))
        waiting = waiting.where(func.base_of(inbox.c.station).in_(theirs))
    rows = tx.execute(waiting.order_by(inbox.c.arrival).limit(_BATCH)).all()
    taken = _take_together(tx, rows) if rows else []
    rest = rows[len(taken) :]
    for row in rest[:_ONE_BY_ONE]:
        if why := _take(tx, row):
            tx.execute(update(inbox).where(inbox.c.arrival == row.arrival), {"held": str(why)})
        else:
            taken.append(row)
    if taken:
        tx.execute(delete(inbox).where(inbox.c.arrival.in_([row.arrival for row in taken])))
    clock.flag_hands(tx, [envelope_of(row.body) for row in taken])
    clock.post_today(tx)
    return len(rows) == _BATCH or len(rest) > _ONE_BY_ONE or _look_again(tx)


def _take_together(tx: Connection, rows: Sequence[StoredRow]) -> list[StoredRow]:
    """Takes in at once the ordinary entries at the front, and returns them. If any fails, it takes none."""
    try:
        with tx.begin_nested() as attempt:
            ordinary = list(_ordinary(tx, rows))
            if not receiving.receive(tx, [row.body for row in ordinary], receiving.Source(may_wait=True)).set_aside:
                return ordinary
            attempt.rollback()
    except Exception:  # `_take` meets the same fault, and knows which entry to blame
        if tx.invalidated:
            raise
    return []


def _ordinary(tx: Connection, rows: Sequence[StoredRow]) -> Iterator[StoredRow]:
    """The rows up to the first that is anything but a table's word on its own hand, with nothing waiting before it."""
    held_up = set(tx.scalars(select(inbox.c.station).where(inbox.c.held.is_not(None)).distinct()))
    claimed, keys, sent = _Claims(tx), stations.ruling_keys(tx), [unseal(row.body) for row in rows]
    hands = chain.as_written(tx, {entry.hand_id for entry in sent if entry.hand_id})
    for row, entry in zip(rows, sent, strict=True):
        if not entry.hand_id or row.patron or row.station in held_up or not _is_where_it_says(entry, row):
            return
        if claimed.is_ruling_chain(row.station) or chain.is_a_ruling_under(keys, row.body):
            return
        earlier = hands[entry.hand_id]
        if any(each.number != entry.number for each in earlier) or _not_for_a_table(tx, entry, earlier, claimed):
            return
        earlier.append(entry)
        yield row


class _Claims:
    """Whose each station is, read once."""

    def __init__(self, tx: Connection) -> None:
        self._rows = {row.station: row for row in tx.execute(select(claims))}

    def owner_of(self, station: str) -> str | None:
        return row.role if (row := self._rows.get(base_of(station))) else None

    def is_ruling_chain(self, station: str) -> bool:
        return bool((row := self._rows.get(base_of(station))) and row.is_desk)

    def codes_of(self, role: str | None) -> set[str]:
        return {code_of(station) for station, row in self._rows.items() if row.role == role and not row.is_desk}


def _is_where_it_says(entry: Envelope, row: StoredRow) -> bool:
    return (entry.station, entry.sequence, entry.previous) == (row.station, row.sequence, row.previous)


def _look_again(tx: Connection) -> bool:
    """Tries the first entry of each run that waits, since what it waits for may have come. Returns whether any had."""
    if not (runs := waiting_entries(tx)):
        return False
    stations.set_local_value(tx, "looked again", str(last_position(tx)))
    has_moved = False
    for run in (each for each in runs if each.why is not WaitReason.UNREADABLE):
        why = _take(tx, _first_of(tx, run))
        if why is None or run.why not in (why, WaitReason.LEFT_OUT):
            _mark(tx, run, None)
            has_moved = True
    return has_moved


def try_unreadable_again(tx: Connection) -> None:
    tx.execute(update(inbox).where(inbox.c.held == str(WaitReason.UNREADABLE)), {"held": None})


def has_unreadable(tx: Connection) -> bool:
    return tx.scalar(select(inbox.c.arrival).where(inbox.c.held == str(WaitReason.UNREADABLE)).limit(1)) is not None


def _take(tx: Connection, row: StoredRow) -> WaitReason | None:
    """Takes an entry in, with or without effect, or says why it must wait."""
    before = (inbox.c.station == row.station, inbox.c.sequence == row.sequence - 1, inbox.c.digest == row.previous)
    if why := tx.scalar(select(inbox.c.held).where(*before)):
        return WaitReason(why)
    try:
        envelope = envelope_of(row.body)
    except RunTwiceError:
        return WaitReason.UNREADABLE
    if not _is_where_it_says(envelope, row):
        return WaitReason.UNREADABLE
    filing, has_forked = chain.filing_in_force(tx), False
    try:
        if receiving.chain_for(tx, envelope, row.digest, filing) is None:
            return None
    except RunTwiceError:
        has_forked = True
    if is_ruling := chain.is_a_ruling_under(stations.ruling_keys(tx), row.body):
        _notice_a_lost_ruling(tx, row.station)
    elif _Claims(tx).is_ruling_chain(row.station):
        return WaitReason.UNPROVEN
    if has_forked:
        return WaitReason.FORK
    if is_ruling and any(stations.speaks_for_the_room(tx)(each.station) for each in unreviewed_restores(tx)):
        return WaitReason.RETURNED
    return _judge(tx, row, filing, is_ruling=is_ruling)


def _judge(tx: Connection, row: StoredRow, filing: Placements, *, is_ruling: bool) -> WaitReason | None:
    try:
        objection = _objection(tx, row, filing, is_ruling=is_ruling)
    except receiving.Incomplete as incomplete:
        if not _waits_in_vain(tx, unseal(row.body), filing):
            return WaitReason.INCOMPLETE
        objection = str(incomplete)
    except DBAPIError:
        raise
    except Exception:
        # The fault is ours and not the entry's, so a mended version can still take it in.
        log.exception("RunTwice failed on %s, which waits in the inbox", envelope_of(row.body).place)
        return WaitReason.UNREADABLE
    if objection:
        _set_aside(tx, row, objection)
    return None


def _set_aside(tx: Connection, row: StoredRow, why: str) -> None:
    receiving.receive(tx, [row.body], receiving.Source(refused={row.digest: why}))


def _waits_in_vain(tx: Connection, entry: Entry, filing: Placements) -> bool:
    """Whether what the entry lacks has come, and was set aside or left out."""
    dropped = map(envelope_of, [*with_no_effect(tx).values(), *bodies_held(tx, WaitReason.LEFT_OUT)])
    of_its_hand = [each for each in dropped if each.hand_id == entry.hand_id]
    known = {each.id for each in chain.entries_of(tx, receiving.filed_under(tx, entry, filing) or "")}
    if missing := set(builds_on(entry)) - known:
        return any(each.id in missing for each in of_its_hand)
    return any(each.revision < entry.revision and each.kind in _STATING_KINDS for each in of_its_hand)


def _objection(tx: Connection, row: StoredRow, filing: Placements, *, is_ruling: bool) -> str | None:
    """Takes the entry in, or says why not. Whatever it holds, it must not stop those behind it."""
    try:
        with tx.begin_nested():
            entry = unseal(row.body)
            patron = msgspec.json.decode(row.patron, type=private.SaltedPatron) if row.patron else None
            earlier = chain.entries_of(tx, hand_id) if (hand_id := receiving.filed_under(tx, entry, filing)) else []
            if not is_ruling and (why := _not_for_a_table(tx, entry, earlier, _Claims(tx))):
                return why
            # The room may also have lost the supervisor who gave a ruling.
            if receiving.receive(tx, [row.body], receiving.Source(may_wait=True, excuses_all=is_ruling)).set_aside:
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


def _not_for_a_table(tx: Connection, entry: Entry, earlier: list[Entry], claimed: _Claims) -> str | None:
    """Why a table may not write this entry, if so. Its own staff, rules and settings are kept, to no effect."""
    if isinstance(said := entry.payload, payloads.SetAside):
        return f"The table says that it could not take in entry {said.sequence} of {said.station[:60]}. {said.why}"
    if entry.hand_id is None:
        return f"A table may not write a {entry.kind} entry." if entry.kind in payloads.ROOM_ONLY_KINDS else None
    role = claimed.owner_of(entry.station)
    other = earlier[0] if earlier and claimed.owner_of(earlier[0].station) != role else None
    if other and (not receiving.begins_a_hand(entry) or entry.number == other.number):
        words = f"It is about hand {other.number}, which is not this table's."
        if claimed.owner_of(other.station) or stations.speaks_for_the_room(tx)(other.station):
            return words
        raise receiving.Incomplete(words)  # it came by import, and is nobody's until its table is enrolled again
    is_new_number = all(each.number != entry.number for each in earlier)
    is_complete = not lacks_an_entry(entry, {each.id: each for each in earlier})  # if not, its hand may be on its way
    if is_new_number and is_complete and code_of(entry.number or "") not in claimed.codes_of(role):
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


def unchecked(tx: Connection) -> tuple[int, datetime | None]:
    """How many entries no program has looked at yet, and when the oldest of them came."""
    count, oldest = tx.execute(select(func.count(), func.min(inbox.c.sent)).where(inbox.c.held.is_(None))).one()
    return count, moment_at(oldest) if count else None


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
    ]


def bodies_held(tx: Connection, why: WaitReason) -> list[bytes]:
    return list(tx.scalars(select(inbox.c.body).where(inbox.c.held == str(why)).order_by(inbox.c.arrival)))


def _first_of(tx: Connection, run: WaitingEntries) -> StoredRow:
    place = inbox.c.station == run.station, inbox.c.sequence == run.sequence, inbox.c.digest == run.digest
    return tx.execute(select(inbox).where(*place)).one()


def _mark(tx: Connection, run: WaitingEntries, why: WaitReason | None) -> None:
    """Notes why a run of entries waits. With None, they go through the inbox again."""
    mark = update(inbox).where(inbox.c.station == run.station).values(held=why and str(why))
    for start in range(0, len(run.digests), chain.BATCH):
        tx.execute(mark.where(inbox.c.digest.in_(run.digests[start : start + chain.BATCH])))


def waiting_bodies(tx: Connection, waiting: WaitingEntries, most: int) -> list[bytes]:
    query = select(inbox.c.body).where(inbox.c.station == waiting.station, inbox.c.digest.in_(waiting.digests[:most]))
    return list(tx.scalars(query.order_by(inbox.c.arrival)))


def other_side(tx: Connection, fork: WaitingEntries, most: int) -> list[bytes]:
    """The first entries that the room already had from where the chain forks."""
    query = select(entries.c.body).where(entries.c.station == fork.station, entries.c.sequence >= fork.sequence)
    return list(tx.scalars(query.order_by(entries.c.sequence).limit(most)))


def resolve_waiting(tx: Connection, run: WaitingEntries, actor: str, reason: str, *, count: bool) -> None:
    """With `count`, a fork's entries become a branch. Without it they stay in the inbox, and count nowhere.

    Of a run that waits for a missing entry, only the first is given up. It is set aside, and the rest are judged.
    """
    first = _first_of(tx, run)
    is_ruling = chain.is_a_ruling_under(stations.ruling_keys(tx), first.body)
    is_unproven = _Claims(tx).is_ruling_chain(run.station) and not is_ruling
    if count and (is_unproven or run.why is WaitReason.INCOMPLETE):
        raise RunTwiceError(*CANNOT_COUNT)
    if run.why is WaitReason.INCOMPLETE:
        _set_aside(tx, first, "What it builds on never came.")
        chain.append(tx, Resolution(run.digest, reason, counted=False), actor)
        return _mark(tx, run, None)
    if count and not has_entry(tx, run.station, run.sequence - 1, run.previous):
        raise RunTwiceError("bad-entry", "The entry that this fork leaves from is not in the room's ledger.")
    # To the table that wrote this side, the room's is the branch.
    rivals = filter(None, (digest_at(tx, name, run.sequence) for name in chains_of(tx, run.station)))
    branches = (run.digest, *rivals) if count else tuple(rivals)
    chain.append(tx, Resolution(run.digest, reason, count, run.station, branches), actor)
    stations.stop_ruling_on(tx, run.station)  # the table's copy of that chain now ends differently
    return _mark(tx, run, None if count else WaitReason.LEFT_OUT)


def set_aside_unseen(tx: Connection) -> list[SetAside | Excused]:
    """Each entry that failed the checks, where no supervisor has signed for it yet."""
    failed: dict[str, SetAside | Excused] = {each.digest: each for each in chain.room_payloads(tx, Excused)}
    if set_aside := chain.room_payloads(tx, SetAside):
        no_effect = with_no_effect(tx)  # an import may bring a decision on an entry that was since accepted
        failed |= {each.digest: each for each in set_aside if each.digest in no_effect}
    seen = decided_on(tx) if failed else set()
    return [each for digest, each in failed.items() if digest not in seen]


def decided_on(tx: Connection) -> set[str]:
    """The digests on which a supervisor has decided. What a restore has disowned must be decided again."""
    return {each.about for each in chain.in_force(tx, Resolution)}


def unreviewed_restores(tx: Connection) -> list[Entry]:
    """The restores that wait for review, oldest first. A review signed at a table does not count for the room's."""
    if not (restores := chain.latest_room_entries(tx, [Restored], None)):
        return []
    is_own, reviews = stations.speaks_for_the_room(tx), chain.room_entries(tx, RestoreReviewed)

    def is_reviewed(restore: Entry) -> bool:
        valid = (each.payload for each in reviews if is_own(each.station) or not is_own(restore.station))
        return any(isinstance(said, RestoreReviewed) and said.restore == restore.id for said in valid)

    return [each for each in reversed(restores) if not is_reviewed(each)]


def mark_as_written(tx: Connection) -> None:
    """Notes that this database is the room as it was written, and not one loaded from a dump."""
    stations.set_local_value(tx, "written by", "")
    tx.exec_driver_sql("UPDATE local SET value = xmin::text WHERE name = 'written by'")


def notice_a_reload(tx: Connection) -> None:
    """If the room was loaded from a dump, it goes on as a new station. To write on as the old one would fork it."""
    if as_written := tx.exec_driver_sql(IS_AS_WRITTEN).scalar():
        return
    if as_written is not None:
        _enter_a_restore(tx, "a dump, with PostgreSQL's own tools")
        with suppress(RunTwiceError):  # its tables then say that they are refused
            roster.remake_roles(tx, only_missing=True)
        roster.close_to_strangers(tx)
    mark_as_written(tx)


def _notice_a_lost_ruling(tx: Connection, station: str) -> None:
    """If the room wrote it as the station that it still is, then the room has gone back, and nothing told it so."""
    tx.execute(update(claims).where(claims.c.station == base_of(station), ~claims.c.is_desk), {"is_desk": True})
    if code_of(base_of(station)) == code_of(stations.this_station(tx)):
        _enter_a_restore(tx, "an older copy of the server's disk")


def _enter_a_restore(tx: Connection, backup: str) -> None:
    invitations.withdraw_all(tx)
    stations.start_station(tx)
    chain.append(tx, Restored(backup), RUNTWICE)

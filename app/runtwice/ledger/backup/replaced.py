"""What a restore learns from the ledger that it replaces: what the backup lacks, and who must stay shut out."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection, select, text, update

from runtwice.books.entry import RUNTWICE, Entry, digest_of, in_order, unseal
from runtwice.books.payloads import Enrolment, Erasure, KeyCertified, ReplacedLedger, ShiftClosed, StaffChange
from runtwice.books.staff import Role
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, private, stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.filing import as_filed
from runtwice.ledger.store.heads import station_of
from runtwice.ledger.store.receiving import FROM_THE_ROOM, receive
from runtwice.ledger.store.salvage import readable_rows, rows_or_none, without_indexes
from runtwice.ledger.store.schema import StoredRow, entries, hands, local, pins, room_tables
from runtwice.ledger.store.sqlite import read_only_engine

_KINDS_THAT_MATTER = {each.kind for each in (StaffChange, Enrolment, Erasure, ShiftClosed, KeyCertified)}
_ABOUT_ITS_ROOM = ("room", "authority", "reach", "not_to_send")


@dataclass(slots=True)
class Replaced:
    """All that the replaced ledger has and the backup lacks, as far as it can be read."""

    read: ReplacedLedger
    shares_entries: bool = False
    entries: int = 0
    hands: set[str] = field(default_factory=set)
    codes: set[str] = field(default_factory=set)
    later: list[Entry] = field(default_factory=list)  # of the kinds that matter here
    from_its_room: list[bytes] = field(default_factory=list)  # at a table, the later entries of the room's own chains
    local: dict[str, str] = field(default_factory=dict)
    pins: dict[str, str] = field(default_factory=dict)
    verifiers: dict[str, str | None] = field(default_factory=dict)  # of the tables' passwords, by role

    @property
    def closes(self) -> int:
        return sum(isinstance(entry.payload, ShiftClosed) for entry in self.later)


def read_replaced(path: Path | None, backup: Connection) -> Replaced:
    """The file may be damaged, or of any version."""
    if path is None or not path.exists():
        return Replaced(ReplacedLedger.NONE)
    found = Replaced(ReplacedLedger.READ)
    try:
        with Ledger(read_only_engine(path), str(path)) as ledger, without_indexes(ledger) as old:
            _read(old, backup, found)
    except RunTwiceError:
        found.read = ReplacedLedger.PARTLY_READ
    if found.read is ReplacedLedger.PARTLY_READ and not (found.entries or found.shares_entries):
        found.read = ReplacedLedger.UNREADABLE
    return found


def _read(old: Connection, backup: Connection, found: Replaced) -> None:
    small = select(local), select(pins.c.person, pins.c.hash), select(room_tables.c.role, room_tables.c.verifier)
    tables = [rows_or_none(old, query) for query in small]
    found.local, found.pins, found.verifiers = (dict(map(tuple, rows or ())) for rows in tables)
    is_whole = None not in tables
    for rows in readable_rows(old, entries, "station", "id", "kind", "hand_id", "digest"):
        is_whole &= rows is not None
        ids = [row.id for row in rows or ()]
        shared = set(backup.scalars(select(entries.c.digest).where(entries.c.id.in_(ids))))
        found.shares_entries |= bool(shared)
        for row in rows or ():
            if row.digest not in shared:
                is_whole &= _note(old, backup, row, found)
    if not is_whole or _has_lost_entries(old):
        found.read = ReplacedLedger.PARTLY_READ


def _has_lost_entries(old: Connection) -> bool:
    """An older page reads well, and lacks what came after it."""
    indexed = "SELECT count(*) FROM main.entries INDEXED BY entries_by_hand WHERE position + 0 > 0"
    surplus = rows_or_none(old, text(f"SELECT ({indexed}) - (SELECT count(position) FROM entries)"))
    return bool(surplus and surplus[0][0] > 0)


def _note(old: Connection, backup: Connection, row: StoredRow, found: Replaced) -> bool:
    """Whether as much as is needed of the entry could be read."""
    station = stations.base_of(station_of(str(row.station)))
    found.entries += 1
    found.codes.add(stations.code_of(station))
    if row.hand_id and not backup.scalar(select(hands.c.key).where(hands.c.id == row.hand_id)):
        found.hands.add(row.hand_id)
    is_the_rooms = "room" in found.local and station in str(found.local.get("authority")).split()
    if not (is_the_rooms or row.kind in _KINDS_THAT_MATTER):
        return True
    bodies = rows_or_none(old, select(entries.c.body).where(entries.c.position == row.position))
    if bodies and isinstance(body := bodies[0].body, bytes) and digest_of(body) == row.digest:
        with suppress(RunTwiceError):
            found.later.append(as_filed(unseal(body), row.hand_id))
            found.from_its_room += [body] if is_the_rooms else []
            return True
    return False


def keep_staff_changes(tx: Connection, replaced: Replaced) -> list[str]:
    """Nobody gets back a place, a role or a PIN that they have since lost. Returns whose changes were kept."""
    before, pins_before = _staff(tx), private.pin_hashes(tx)
    if replaced.from_its_room and replaced.shares_entries:
        _follow_its_room(tx, replaced)
    elif stations.is_room(tx) or not stations.authorities(tx):
        _enter_again(tx, replaced)
    after, pins_after = _staff(tx), private.pin_hashes(tx)
    changed = (
        each
        for person, each in (before | after).items()
        if (person in before and before[person].as_person(), pins_before.get(person))
        != (person in after and after[person].as_person(), pins_after.get(person))
    )
    return sorted(each.name for each in changed)


def _staff(tx: Connection) -> dict[str, StaffChange]:
    latest = {each.person: each for each in chain.in_force(tx, StaffChange)}
    return {person: each for person, each in latest.items() if each.active}


def _follow_its_room(tx: Connection, replaced: Replaced) -> None:
    """Only the room's entries count at a table, so they are taken over as they are, as the next sync would."""
    for name in _ABOUT_ITS_ROOM:
        if name in replaced.local:
            stations.set_local_value(tx, name, replaced.local[name])
    for person in private.pin_hashes(tx).keys() | replaced.pins.keys():
        private.set_pin(tx, person, replaced.pins.get(person))
    try:
        with tx.begin_nested():
            receive(tx, replaced.from_its_room, FROM_THE_ROOM)
    except RunTwiceError:
        replaced.read = ReplacedLedger.PARTLY_READ


def _enter_again(tx: Connection, replaced: Replaced) -> None:
    own = str(replaced.local.get("authority", "")).split() or stations.authorities(tx)
    counted = (each for each in in_order(replaced.later) if not own or stations.base_of(each.station) in own)
    latest = {each.payload.person: each.payload for each in counted if isinstance(each.payload, StaffChange)}

    def enter(person: StaffChange, change: str) -> None:
        chain.append(tx, replace(person, change=f"{change}, as before the restore"), RUNTWICE)
        private.set_pin(tx, person.person, replaced.pins.get(person.person) if person.active else None)

    for person, then in _staff(tx).items():
        if (now := latest.get(person)) is None:
            continue
        role = then.role if now.role.covers(then.role) else now.role
        kept = replace(now, role=role, podium_only=then.podium_only or now.podium_only)
        if not now.active:
            enter(now, "removed")
        elif role is not then.role:
            if role is Role.AUDITOR:  # a table of version 0.1.0 knows no auditors
                enter(replace(then, active=False), "no longer signs")
            enter(kept, "role changed")
        elif now.pin_expired and not then.pin_expired:
            enter(kept, "must choose a new PIN")
        elif replaced.pins.get(person) != private.pin_hashes(tx).get(person):
            enter(kept, "PIN changed")
        elif kept.podium_only != then.podium_only:
            enter(kept, "signs at the podium only")
    if not any(each.role is Role.MANAGER for each in _staff(tx).values()):  # or anyone could make themselves one
        for now in latest.values():
            if now.active and now.role is Role.MANAGER:
                enter(now, "manager")


def keep_tables_shut_out(tx: Connection, replaced: Replaced) -> list[str]:
    """A table that was retired stays so, and one that was enrolled again keeps its new password. Returns the first."""
    later = {
        each.payload.table: each.payload for each in in_order(replaced.later) if isinstance(each.payload, Enrolment)
    }
    retired = []
    for table in tx.execute(select(room_tables).where(room_tables.c.name.in_(later))).all():
        verifier = replaced.verifiers.get(table.role) if later[table.name].change == "enrolled" else None
        tx.execute(update(room_tables).where(room_tables.c.role == table.role), {"verifier": verifier})
        if bool(verifier) != bool(table.verifier):
            chain.append(tx, Enrolment(table.name, "enrolled" if verifier else "retired"), RUNTWICE)
            retired += [] if verifier else [table.name]
    return sorted(retired)


def keep_erasures(tx: Connection, replaced: Replaced) -> int:
    """Returns how many the backup lacked."""
    kept = 0
    for entry in replaced.later:
        if isinstance(erasure := entry.payload, Erasure) and entry.hand_id:
            private.obey_erasure(tx, entry.hand_id, erasure.dispute)
            record = chain.hand_record(tx, entry.hand_id)
            if record and any(each.id == erasure.dispute and not each.erased for each in record.disputes):
                chain.append(tx, erasure, RUNTWICE, entry.hand_id)
                kept += 1
    return kept


def keep_keys(tx: Connection, replaced: Replaced) -> None:
    """What was signed since the backup must still check, and a key that was given up or lost must stay so."""
    if not replaced.shares_entries and not stations.is_room(tx):
        return  # it was another ledger
    rooms = str(replaced.local.get("authority", "")).split()
    for entry in replaced.later:
        is_own = (stations.base_of(entry.station) in rooms) == stations.is_room(tx)
        said = entry.payload
        if is_own and (isinstance(said, KeyCertified) or (isinstance(said, Enrolment) and said.lost)):
            chain.append(tx, said, RUNTWICE)
    if isinstance(kept := replaced.local.get(stations.SIGNING_KEY), str):
        stations.set_local_value(tx, stations.SIGNING_KEY, kept)

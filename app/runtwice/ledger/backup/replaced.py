"""What a restore learns from the ledger that it replaces: what the backup lacks, and who must stay shut out."""

import dataclasses
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select, text, update

from runtwice.books.close import DroppedEntry
from runtwice.books.entry import RUNTWICE, Entry, base_of, code_of, digest_of, in_order, unseal
from runtwice.books.journal import MOST_LISTED, JournalEntry, dropped_entry, importance
from runtwice.books.payloads import (
    Enrolment,
    Erasure,
    KeyCertified,
    ReplacedLedger,
    Restored,
    SettingsChange,
    ShiftClosed,
    SignIn,
    StaffChange,
    TablePlanned,
)
from runtwice.books.settings import CONTROLS, stored_settings, write_settings
from runtwice.books.staff import Person
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import calendars, chain, private, stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import as_filed, writer_of
from runtwice.ledger.store.receiving import Source, receive
from runtwice.ledger.store.salvage import readable_rows, rows_or_none, without_indexes
from runtwice.ledger.store.schema import (
    StoredRow,
    claims,
    entries,
    hands,
    insert_rows,
    journal,
    local,
    patrons,
    pins,
    room_tables,
)
from runtwice.ledger.upgrade import secrets

_KINDS_THAT_MATTER = {
    each.kind
    for each in (StaffChange, Enrolment, TablePlanned, Erasure, ShiftClosed, KeyCertified, SettingsChange, Restored)
}
_AS_BEFORE = ", as before the restore"
_ABOUT_ITS_ROOM = ("room", "authority", "reach", "not_to_send")


@dataclass(slots=True)
class Replaced:
    """All that the replaced ledger has and the backup lacks, as far as it can be read."""

    read: ReplacedLedger
    shares_entries: bool = False
    entries: int = 0
    hands: set[str] = field(default_factory=set)
    about_hands: list[tuple[int, int]] = field(default_factory=list)  # the importance and position of each such entry
    dropped: list[DroppedEntry] = field(default_factory=list)
    codes: set[str] = field(default_factory=set)
    later: list[Entry] = field(default_factory=list)  # of the kinds that matter here
    from_its_room: list[bytes] = field(default_factory=list)  # at a table, the later entries of the room's own chains
    local: dict[str, str] = field(default_factory=dict)
    pins: dict[str, str] = field(default_factory=dict)
    verifiers: dict[str, str | None] = field(default_factory=dict)  # of the tables' passwords, by role
    table_names: dict[str, str] = field(default_factory=dict)  # by role
    claims: list[StoredRow] = field(default_factory=list)
    patrons: list[StoredRow] = field(default_factory=list)

    @property
    def closes(self) -> int:
        return sum(isinstance(entry.payload, ShiftClosed) for entry in self.later)


def read_replaced(path: Path | None, backup: Connection) -> Replaced:
    """Compares the ledger at `path` with the backup. The file may be damaged, or of any version."""
    if path is None or not path.exists():
        return Replaced(ReplacedLedger.NONE)
    found = Replaced(ReplacedLedger.READ)
    try:
        with Ledger.read_only(path) as ledger, without_indexes(ledger) as old:
            _read(old, backup, found)
    except RunTwiceError:
        found.read = ReplacedLedger.PARTLY_READ
    if found.read is ReplacedLedger.PARTLY_READ and not (found.entries or found.shares_entries):
        found.read = ReplacedLedger.UNREADABLE
    return found


def _read(old: Connection, backup: Connection, found: Replaced) -> None:
    of_tables = (select(room_tables.c.role, column) for column in room_tables.c["verifier", "name"])
    small = select(local), select(pins.c.person, pins.c.hash), *of_tables, select(claims), select(patrons)
    tables = [rows_or_none(old, query) for query in small]
    found.local, found.pins, found.verifiers, found.table_names = (dict(map(tuple, rows or ())) for rows in tables[:-2])
    found.claims, found.patrons = (rows or [] for rows in tables[-2:])
    is_whole = None not in tables
    for rows in readable_rows(old, entries, "station", "id", "kind", "hand_id", "digest"):
        is_whole &= rows is not None
        ids = [row.id for row in rows or ()]
        shared = set(backup.scalars(select(entries.c.digest).where(entries.c.id.in_(ids))))
        found.shares_entries |= bool(shared)
        for row in rows or ():
            if row.digest not in shared:
                is_whole &= _note(old, backup, row, found)
    earlier = [each for entry in found.later if isinstance(entry.payload, Restored) for each in entry.payload.dropped]
    listed = sorted(position for _importance, position in sorted(found.about_hands)[:MOST_LISTED])
    # A second restore must not hide what the first one dropped.
    found.dropped = [*earlier[:MOST_LISTED], *filter(None, (_dropped(old, position) for position in listed))]
    if not is_whole or _has_lost_entries(old):
        found.read = ReplacedLedger.PARTLY_READ


def _has_lost_entries(old: Connection) -> bool:
    """Whether the index has more entries than the table. An outdated page reads well, but lacks later entries."""
    indexed = "SELECT count(*) FROM main.entries INDEXED BY entries_by_hand WHERE position + 0 > 0"
    surplus = rows_or_none(old, text(f"SELECT ({indexed}) - (SELECT count(position) FROM entries)"))
    return bool(surplus and surplus[0][0] > 0)


def _note(old: Connection, backup: Connection, row: StoredRow, found: Replaced) -> bool:
    """Adds an entry that the backup lacks to `found`. Returns whether enough of it could be read."""
    station = writer_of(str(row.station))
    found.entries += row.kind != SignIn.kind  # the restore itself takes one
    if row.hand_id:
        found.about_hands.append((importance(row.kind), row.position))
    found.codes.add(code_of(station))
    if row.hand_id and not backup.scalar(select(hands.c.key).where(hands.c.id == row.hand_id)):
        found.hands.add(row.hand_id)
    is_the_rooms = "room" in found.local and station in _its_authorities(found)
    if not (is_the_rooms or row.kind in _KINDS_THAT_MATTER):
        return True
    if body := _body_at(old, row.position):
        with suppress(RunTwiceError):
            found.later.append(as_filed(unseal(body), row.hand_id))
            found.from_its_room += [body] if is_the_rooms else []
            return True
    return False


def _body_at(old: Connection, position: int) -> bytes | None:
    """An entry's stored bytes, or None if they cannot be read or were changed."""
    rows = rows_or_none(old, select(entries.c.body, entries.c.digest).where(entries.c.position == position))
    return next((body for body, digest in rows or () if isinstance(body, bytes) and digest_of(body) == digest), None)


def _dropped(old: Connection, position: int) -> DroppedEntry | None:
    posted = None
    with suppress(msgspec.DecodeError, TypeError):
        for (row,) in rows_or_none(old, select(journal.c.body).where(journal.c.position == position)) or ():
            posted = msgspec.json.decode(row, type=JournalEntry)
    with suppress(RunTwiceError):
        return dropped_entry(unseal(_body_at(old, position) or b""), posted)
    return None


def keep_controls(tx: Connection, replaced: Replaced) -> bool:
    """The second person and the independent review stay as they last were. Returns whether the backup's differed."""
    if replaced.shares_entries:
        calendars.take_zone(tx, str(replaced.local.get("time zone")))
    later = [each.payload for each in _in_force(tx, replaced) if isinstance(each.payload, SettingsChange)]
    if replaced.read is not ReplacedLedger.READ and not later:
        return False
    saved, zone = chain.in_force(tx, SettingsChange), calendars.own_zone(tx)
    then = stored_settings(saved, zone)
    now = stored_settings([*saved, *later] if replaced.shares_entries else later, zone)
    kept = dataclasses.replace(then, **{key: getattr(now, key) for key in CONTROLS}, chosen=now.chosen | then.chosen)
    if kept == then or not _is_its_own_authority(tx):
        return False
    chain.append(tx, write_settings(kept), RUNTWICE)
    return True


def _is_its_own_authority(tx: Connection) -> bool:
    return stations.is_room(tx) or not stations.authorities(tx)


def _in_force(tx: Connection, replaced: Replaced) -> list[Entry]:
    """Those of the later entries that had effect in the replaced ledger."""
    own = _its_authorities(replaced) or stations.authorities(tx)
    return [each for each in in_order(replaced.later) if not own or base_of(each.station) in own]


def keep_staff_changes(tx: Connection, replaced: Replaced) -> list[str]:
    """The staff stay as they last were, with their PINs. Returns whose changes were kept."""
    before = _staff(tx)
    if replaced.from_its_room and replaced.shares_entries:
        _follow_its_room(tx, replaced)
    elif _is_its_own_authority(tx):
        _enter_again(tx, replaced)
    after = _staff(tx)
    return sorted(each.person.name for key, each in (before | after).items() if before.get(key) != after.get(key))


class _OnTheStaff(NamedTuple):
    person: Person
    pin: str | None


def _staff(tx: Connection) -> dict[str, _OnTheStaff]:
    latest, hashes = {each.person: each for each in chain.in_force(tx, StaffChange)}, private.pin_hashes(tx)
    return {key: _OnTheStaff(each.as_person(), hashes.get(key)) for key, each in latest.items() if each.active}


def _follow_its_room(tx: Connection, replaced: Replaced) -> None:
    """Only the room's entries count at a table, so they are taken over as they are, as the next sync would."""
    for name in _ABOUT_ITS_ROOM:
        if name in replaced.local:
            stations.set_local_value(tx, name, replaced.local[name])
    for person in private.pin_hashes(tx).keys() | replaced.pins.keys():
        private.set_pin(tx, person, replaced.pins.get(person))
    secrets.take_out(tx)
    try:
        with tx.begin_nested():
            receive(tx, replaced.from_its_room, Source(is_own_room=True))
    except RunTwiceError:
        replaced.read = ReplacedLedger.PARTLY_READ


def _enter_again(tx: Connection, replaced: Replaced) -> None:
    """Enters the later changes to the staff. Newcomers stay too, or a restore could leave its maker unchecked."""
    latest = {e.payload.person: e.payload for e in _in_force(tx, replaced) if isinstance(e.payload, StaffChange)}
    staff = _staff(tx)
    for person, now in latest.items():
        then, pin = staff.get(person), replaced.pins.get(person) if now.active else None
        if then != (_OnTheStaff(now.as_person(), pin) if now.active else None):
            change = "PIN changed" if then and pin and pin != then.pin else now.change
            chain.append(tx, replace(now, change=f"{change.removesuffix(_AS_BEFORE)}{_AS_BEFORE}"), RUNTWICE)
            private.set_pin(tx, person, pin)


def keep_later_tables(tx: Connection, replaced: Replaced) -> list[str]:
    """Keeps the tables that joined after the backup, and each table's set-up and chains. Returns the later names."""
    if not stations.is_room(tx) or set(stations.authorities(tx)).isdisjoint(_its_authorities(replaced)):
        return []
    known = {row.role: row.name for row in tx.execute(select(room_tables))}
    later = {role: name for role, name in replaced.table_names.items() if not (role in known or name in known.values())}
    for role, name in later.items():
        tx.execute(insert(room_tables), {"role": role, "name": name, "verifier": replaced.verifiers.get(role)})
    for entry in _in_force(tx, replaced):
        if isinstance(said := entry.payload, Enrolment) and said.table in later.values():
            chain.append(tx, replace(said, lost=None), RUNTWICE)  # `keep_keys` enters a loss
    plans = {e.payload.table: e.payload for e in _in_force(tx, replaced) if isinstance(e.payload, TablePlanned)}
    for plan in plans.values():
        chain.append(tx, plan, RUNTWICE)
    claimed = set(tx.scalars(select(claims.c.station)))
    kept = [tuple(row) for row in replaced.claims if row.station not in claimed and row.role in known | later]
    insert_rows(tx, claims, claims.c.keys(), kept)
    return sorted(name for role, name in later.items() if replaced.verifiers.get(role))


def keep_later_patrons(tx: Connection, replaced: Replaced) -> None:
    """A later dispute may come back by a sync or an import, and neither brings its patron's details."""
    for row in replaced.patrons if replaced.shares_entries else ():
        if not chain.ids_among(tx, [row.dispute]):
            private.keep_patron(tx, row.hand_id, row.dispute, private.SaltedPatron(row.salt, row.details))


def _its_authorities(replaced: Replaced) -> list[str]:
    return str(replaced.local.get("authority", "")).split()


def keep_tables_shut_out(tx: Connection, replaced: Replaced) -> list[str]:
    """A retired table stays retired, and one that was enrolled again keeps its new password. Returns the retired."""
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


def keep_keys(tx: Connection, replaced: Replaced) -> None:
    """What was signed since the backup must still check, and a key that was given up or lost must stay so."""
    if not replaced.shares_entries and not stations.is_room(tx):
        return  # it was another ledger
    if stations.is_room(tx):  # the backup may be older than the key of the rulings that the tables will give back
        keys = [*stations.ruling_keys(tx), *str(replaced.local.get(stations.RULING_KEYS, "")).split()]
        stations.set_local_value(tx, stations.RULING_KEYS, " ".join(dict.fromkeys(keys)))
    rooms = _its_authorities(replaced)
    for entry in replaced.later:
        is_own = (base_of(entry.station) in rooms) == stations.is_room(tx)
        said = entry.payload
        if is_own and (isinstance(said, KeyCertified) or (isinstance(said, Enrolment) and said.lost)):
            chain.append(tx, said, RUNTWICE)

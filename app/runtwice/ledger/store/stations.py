"""Who this copy of the ledger is. Each station writes its own chain and numbers its own hands."""

import json
import secrets
from collections.abc import Callable, Collection, Container, Iterable
from typing import get_args

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, or_, select

from runtwice.books.entry import base_of, code_of, extension_of
from runtwice.books.payloads import KnownPayload
from runtwice.ledger.store.schema import claims, entries, local, room_tables

# No vowels, so that a code spells no word, and nothing that looks like something else.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ23456789"
_CODE_LENGTH = 4
_RULINGS = "desk "  # what the local name of a ruling chain starts with
RULING_KEYS = "ruling keys"  # no table can read them, and every backup of the room has them
_PODIUM_ONLY = [each.kind for each in get_args(KnownPayload) if each.is_podium_only]
_WHO = select(local).where(or_(local.c.name == "station", local.c.name == "authority"))
_LOCAL_VALUE = select(local.c.value).where(local.c.name == bindparam("name"))


def local_value(tx: Connection, name: str) -> str | None:
    value: str | None = tx.scalar(_LOCAL_VALUE, {"name": name})
    return value


def set_local_value(tx: Connection, name: str, value: str) -> None:
    tx.execute(delete(local).where(local.c.name == name))
    tx.execute(insert(local), {"name": name, "value": value})


def new_station(taken_codes: Container[str] = ()) -> str:
    while (code := "".join(secrets.choice(CODE_LETTERS) for _ in range(_CODE_LENGTH))) in taken_codes:
        pass
    return _station_with(code)


def _station_with(code: str) -> str:
    return f"{code}-{secrets.token_hex(6)}"


def start_station(tx: Connection, station: str | None = None) -> str:
    """From now on this ledger writes to a new chain. A room stays the room."""
    station = station or new_station(set(map(code_of, tx.scalars(select(claims.c.station)))))
    if is_room(tx):
        set_authorities(tx, [*authorities(tx), station])
        tx.execute(delete(local).where(local.c.name.startswith(_RULINGS)))
    set_local_value(tx, "station", station)
    set_local_value(tx, "hands", "0")
    return station


def this_station(tx: Connection) -> str:
    return local_value(tx, "station") or start_station(tx)


def next_hand_number(tx: Connection) -> str:
    counter = int(local_value(tx, "hands") or 0) + 1
    set_local_value(tx, "hands", str(counter))
    return f"{code_of(this_station(tx))}-{counter}"


def authorities(tx: Connection) -> list[str]:
    """The room's stations, whose staff, rules and settings alone count here. A restore adds one."""
    return (local_value(tx, "authority") or "").split()


def set_authorities(tx: Connection, stations: list[str]) -> None:
    set_local_value(tx, "authority", " ".join(stations))


def authority(tx: Connection) -> str | None:
    """The room's present station. None for a ledger that stands alone."""
    return next(reversed(authorities(tx)), None)


def is_room(tx: Connection) -> bool:
    station, rooms = _who(tx)
    return rooms[-1:] == [station]


def _who(tx: Connection) -> tuple[str | None, list[str]]:
    """This station and the room's, in one query, since every entry that is stored asks several times."""
    found = {row.name: row.value for row in tx.execute(_WHO)}
    return found.get("station"), (found.get("authority") or "").split()


def is_table(tx: Connection) -> bool:
    """Whether this is the ledger of a table that has joined a room."""
    station, rooms = _who(tx)
    return rooms[-1:] not in ([], [station])


def speaks_for_the_room(tx: Connection) -> Callable[[str], bool]:
    """Whether a station's hours and closes count here. In a room only its own do, on whichever of its chains."""
    own, rooms = _who(tx)
    if rooms[-1:] == [own]:
        codes = set(map(code_of, rooms))
        return lambda station: code_of(base_of(station)) in codes
    tables = imported_tables(tx)
    return lambda station: base_of(station) not in tables


def imported_tables(tx: Connection) -> set[str]:
    """The tables of a room whose export was imported here. Their own staff and settings count no more than there."""
    return set(json.loads(local_value(tx, "imported tables") or "[]"))


def add_imported_tables(tx: Connection, stations: Iterable[str]) -> None:
    if more := set(stations) - (known := imported_tables(tx)) - {this_station(tx)}:
        set_local_value(tx, "imported tables", json.dumps(sorted(known | more)))


def table_names(tx: Connection) -> dict[str, str]:
    """In a room, the name of the table that each station belongs to."""
    named = select(claims.c.station, room_tables.c.name).join(room_tables, room_tables.c.role == claims.c.role)
    return {row.station: row.name for row in tx.execute(named.where(~claims.c.is_desk))}


def owner_of(tx: Connection, station: str) -> str | None:
    """The role of the table that a station belongs to."""
    role: str | None = tx.scalar(select(claims.c.role).where(claims.c.station == base_of(station)))
    return role


def owners_of(tx: Connection, stations: Collection[str]) -> dict[str, str]:
    """As `owner_of`, with one query. It leaves out a station that is no table's."""
    found = tx.execute(select(claims.c.station, claims.c.role).where(claims.c.station.in_([*map(base_of, stations)])))
    roles = {row.station: row.role for row in found}
    return {station: roles[base_of(station)] for station in stations if base_of(station) in roles}


def ruling_chain(tx: Connection, home: str | None) -> str:
    """The chain on which the room writes about a hand that began at station `home`.

    Each table has one of its own. So what concerns a table comes down to it as whole chains, and nothing else does.
    So has each station that came by import, since its table may yet be enrolled.
    """
    role = home and owner_of(tx, home)
    imported = home and not role and not speaks_for_the_room(tx)(home) and base_of(home)
    name = f"{_RULINGS}{role or imported or 'of the room'}"
    if known := local_value(tx, name):
        return known
    chain = _station_with(code_of(this_station(tx)))
    set_local_value(tx, name, chain)
    if role:
        tx.execute(insert(claims), {"station": chain, "role": role, "is_desk": True})
    return chain


def stop_ruling_on(room: Connection, chain: str) -> None:
    """If the room writes a table's rulings on that chain, it starts another."""
    room.execute(delete(local).where(local.c.name.startswith(_RULINGS), local.c.value == chain))


def ruling_keys(room: Connection) -> list[str]:
    """The secrets by which a room knows its own rulings. It uses the first, which is made if there is none."""
    if not (keys := (local_value(room, RULING_KEYS) or "").split()):
        set_local_value(room, RULING_KEYS, key := secrets.token_hex(32))
        keys.append(key)
    return keys


def claim_ruling_chains(room: Connection, found: Iterable[str]) -> None:
    """Gives each ruling chain in `found` that is about one table's hands alone to that table, so that it goes down."""
    for chain in _unclaimed(room, found):
        for_the_podium = select(entries.c.id).where(_is_on(chain), entries.c.kind.in_(_PODIUM_ONLY))
        if room.scalar(for_the_podium.exists().select()):
            continue
        if len(roles := _owners_of_its_hands(room, chain)) == 1 and (role := roles.pop()):
            room.execute(insert(claims), {"station": chain, "role": role, "is_desk": True})


def claim_stations_of_copies(room: Connection, found: Iterable[str]) -> None:
    """An imported station that wrote on one table's hands is a copy of that table, which must get what it wrote."""
    for station in _unclaimed(room, found):
        if len(roles := _owners_of_its_hands(room, station) - {None}) == 1:
            room.execute(insert(claims), {"station": station, "role": roles.pop(), "is_desk": False})


def _unclaimed(room: Connection, found: Iterable[str]) -> set[str]:
    return set(found) - {*room.scalars(select(claims.c.station)), *authorities(room)}


def _is_on(chain: str) -> ColumnElement[bool]:
    return entries.c.station.in_([chain, extension_of(chain)])


def _owners_of_its_hands(room: Connection, chain: str) -> set[str | None]:
    """The roles of the tables at which the hands on this chain began. None stands for any other ledger."""
    its_hands = select(entries.c.hand_id).where(_is_on(chain))
    firsts = select(func.min(entries.c.position)).where(entries.c.hand_id.in_(its_hands)).group_by(entries.c.hand_id)
    homes = room.scalars(select(entries.c.station).distinct().where(entries.c.position.in_(firsts))).all()
    return {owner_of(room, home) for home in homes}


def writes_on(tx: Connection, station: str) -> bool:
    mine = (local.c.name == "station") | local.c.name.startswith(_RULINGS)
    return tx.scalar(select(local.c.name).where(mine, local.c.value == base_of(station))) is not None

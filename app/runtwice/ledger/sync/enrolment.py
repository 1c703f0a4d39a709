"""Joining a table's ledger to a room's, and what the table keeps of it."""

import json
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, insert, select

from runtwice.books.entry import code_of, digest_of, extension_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.chain import is_a_ruling_under
from runtwice.ledger.store.heads import head, heads, station_of, writer_of
from runtwice.ledger.store.private import safe_of
from runtwice.ledger.store.receiving import Source, receive
from runtwice.ledger.store.schema import claims, entries
from runtwice.ledger.sync import roster

# The rest of the owner's address says where the server is, or is the owner's secret.
_NOT_SHARED = {"host", "hostaddr", "port", "dbname", "user", "password", "passfile", "service"}
_NOT_SHARED |= {"sslcert", "sslkey", "sslpassword", "scram_client_key", "scram_server_key", "oauth_client_secret"}
_FROM_THE_ENVIRONMENT = "sslmode", "sslrootcert", "sslcrl"
JOINING = "joining"  # the name in the safe of an attempt to join that may be unfinished
_FILES = "sslrootcert", "sslcrl", "sslcrldir"


class JoiningDetails(msgspec.Struct, frozen=True):
    """What a room tells a ledger that holds one of its invitations."""

    name: str
    role: str
    options: dict[str, str]
    certificate: str
    authorities: list[str]
    has_staff: bool
    codes: list[str]  # that its tables number their hands with
    others: dict[str, str]  # those of this ledger's stations that are another table's, and whose
    own: list[str]  # the stations that this table has had


def room_address(table: Connection) -> Address | None:
    """The room's address with the table's own role, and no password. None if the table is not enrolled."""
    kept = stations.local_value(table, "room")
    return Address(json.loads(kept)) if kept else None


def password_name(role: str) -> str:
    """The name under which a table's safe keeps its password."""
    return f"password-{digest_of(role.encode())[:16]}"


def own_password(table: Connection) -> str:
    """The table's password. It is empty if the ledger was copied, moved or restored, and so left it behind."""
    return safe_of(table).get(password_name(signs_in_as(table) or ""))


def signs_in_as(table: Connection) -> str | None:
    return address.options.get("user") if (address := room_address(table)) else None


def enrolled_as(table: Connection) -> str:
    """The table's name on the roster, or an empty text until a room has given it one."""
    return stations.local_value(table, "table") or ""


def not_to_send(table: Connection) -> set[str]:
    """The office chains of its room and of any earlier one, and chains with no hands that are another table's."""
    return {*stations.authorities(table), *(stations.local_value(table, "not_to_send") or "").split()}


def brought(table: Connection) -> dict[str, int]:
    """How far each chain has come as the table joins. Up to there, its own staff signed for it."""
    reached: dict[str, int] = {}
    for name, (sequence, _digest) in heads(table).items():
        reached[station_of(name)] = max(sequence, reached.get(station_of(name), 0))
    return reached


def join(room: Connection, table: Connection, name: str, address: Address) -> str:
    """Enrols a table with the owner's rights. Returns the code that its hands will be numbered with."""
    role, password = roster.admit(room, name)
    kept_back = not_to_send(table)
    room_codes = set(map(code_of, kept_back))  # a ruling chain has its room's code
    for station in own_stations(table):
        owner = stations.owner_of(room, station)
        is_rulings = code_of(station) in room_codes
        if owner is None:
            room.execute(insert(claims), {"station": station, "role": role, "is_desk": is_rulings})
        elif owner != role:
            refuse_if_it_has_hands(table, station, next(t.name for t in roster.all_tables(room) if t.role == owner))
            kept_back.add(station)
            continue
        if is_rulings:
            _hand_back(room, table, station)
            _hand_back(room, table, extension_of(station))

    is_the_rooms = stations.speaks_for_the_room(room)
    stations.claim_ruling_chains(room, filter(is_the_rooms, map(writer_of, heads(room))))  # on hands that were imported
    taken = {*room.scalars(select(claims.c.station)), *heads(room), *stations.authorities(room)}
    station = stations.new_station(set(map(code_of, taken)))
    room.execute(insert(claims), {"station": station, "role": role, "is_desk": False})
    own = Address(options_for_tables(room, address) | server_of(room).options | {"user": role, "password": password})
    keep_room(table, name, station, stations.authorities(room), kept_back, own)
    return code_of(station)


def own_stations(table: Connection) -> list[str]:
    found = {*(writer_of(name) for name in heads(table)), stations.this_station(table)}
    return sorted(found - not_to_send(table))


def keep_room(
    table: Connection, name: str, station: str, authorities: list[str], kept_back: set[str], address: Address
) -> None:
    stations.start_station(table, station)
    stations.set_authorities(table, authorities)
    stations.set_local_value(table, "table", name)
    stations.set_local_value(table, "not_to_send", " ".join(sorted(kept_back)))
    options = dict(address.options)
    safe_of(table).put(password_name(options["user"]), options.pop("password"))
    stations.set_local_value(table, "room", json.dumps(options))


def refuse_if_it_has_hands(table: Connection, station: str, whose: str) -> None:
    about_hands = select(entries.c.id).where(
        entries.c.station.in_([station, extension_of(station)]), entries.c.hand_id.is_not(None)
    )
    if table.scalar(about_hands.limit(1)):
        message = f"This ledger holds the hands of {whose}. Enrol it under that name, or give this table a new ledger."
        raise RunTwiceError("another-table", message)


def _hand_back(room: Connection, table: Connection, rulings: str) -> None:
    """On its owner's word, gives a room the rulings that it cannot tell for its own. Those that it can go by sync."""
    query = select(entries.c.body).where(entries.c.station == rulings, entries.c.sequence > head(room, rulings)[0])
    lost = table.scalars(query.order_by(entries.c.sequence)).all()
    if lost and not is_a_ruling_under(stations.ruling_keys(room), lost[0]):
        receive(room, lost, Source(in_order=False))


def server_of(room: Connection) -> Address:
    """The host, port and database at which this connection found the room."""
    info = _driver(room).info
    return Address({"host": info.host, "port": str(info.port), "dbname": info.dbname})


def options_for_tables(room: Connection, owner: Address) -> dict[str, str]:
    used = _driver(room).info.get_parameters()
    options = {key: used[key] for key in _FROM_THE_ENVIRONMENT if key in used}
    options |= {key: value for key, value in owner.options.items() if key not in _NOT_SHARED}
    # A table syncs from whichever folder it was started in.
    options |= {key: str(Path(options[key]).absolute()) for key in _FILES if options.get(key, "system") != "system"}
    return options


def _driver(room: Connection) -> Any:
    return room.connection.driver_connection

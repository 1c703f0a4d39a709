"""Joining a table's ledger to a room's, and what the table keeps of it."""

import json

from sqlalchemy import Connection, insert, select

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.heads import head, heads, station_of
from runtwice.ledger.store.receiving import Source, receive
from runtwice.ledger.store.schema import claims, entries
from runtwice.ledger.sync import roster

# What a table keeps of the owner's address. The rest, such as a client certificate, may be the owner's secret.
_SHARED_OPTIONS = ("sslmode", "sslrootcert", "sslcrl", "channel_binding", "connect_timeout")


def room_address(table: Connection) -> Address | None:
    """With the table's own role and password. None if it is not enrolled."""
    kept = stations.local_value(table, "room")
    return Address(json.loads(kept)) if kept else None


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
    """Returns the code that the table's hands will be numbered with."""
    role, password = roster.admit(room, name)
    kept_back = not_to_send(table)
    room_codes = set(map(stations.code_of, kept_back))  # a ruling chain has its room's code
    for station in sorted(
        {*(stations.base_of(station_of(name)) for name in heads(table)), stations.this_station(table)} - kept_back
    ):
        owner = stations.owner_of(room, station)
        is_rulings = stations.code_of(station) in room_codes
        if owner is None:
            room.execute(insert(claims), {"station": station, "role": role, "is_desk": is_rulings})
        elif owner != role:
            _refuse_if_it_has_hands(room, table, station, owner)
            kept_back.add(station)
            continue
        if is_rulings:
            _hand_back(room, table, station)
            _hand_back(room, table, stations.extension_of(station))

    taken = {*room.scalars(select(claims.c.station)), *heads(room), *stations.authorities(room)}
    station = stations.start_station(table, stations.new_station(set(map(stations.code_of, taken))))
    room.execute(insert(claims), {"station": station, "role": role, "is_desk": False})
    stations.set_authorities(table, stations.authorities(room))
    stations.set_local_value(table, "not_to_send", " ".join(sorted(kept_back)))
    stations.set_local_value(table, "room", json.dumps(_for_table(room, address, role, password).options))
    return stations.code_of(station)


def _refuse_if_it_has_hands(room: Connection, table: Connection, station: str, owner: str) -> None:
    about_hands = select(entries.c.id).where(
        entries.c.station.in_([station, stations.extension_of(station)]), entries.c.hand_id.is_not(None)
    )
    if table.scalar(about_hands.limit(1)):
        name = next(each.name for each in roster.all_tables(room) if each.role == owner)
        message = f"This ledger holds the hands of {name}. Enrol it under that name, or give this table a new ledger."
        raise RunTwiceError("another-table", message)


def _hand_back(room: Connection, table: Connection, rulings: str) -> None:
    """Rulings that a room has lost. A table may not write them by itself, so they go back with the owner's rights."""
    lost = select(entries.c.body).where(entries.c.station == rulings, entries.c.sequence > head(room, rulings)[0])
    receive(room, table.scalars(lost.order_by(entries.c.sequence)).all(), Source(in_order=False))


def _for_table(room: Connection, address: Address, role: str, password: str) -> Address:
    driver = room.connection.driver_connection
    assert driver is not None
    options = {"host": driver.info.host, "port": str(driver.info.port), "dbname": driver.info.dbname}
    given = driver.info.get_parameters() | address.options
    options |= {key: given[key] for key in _SHARED_OPTIONS if key in given}
    if driver.pgconn.ssl_in_use and not options.get("sslmode", "").startswith("verify"):
        options["sslmode"] = "require"  # once it has had TLS, a table never falls back to plain text
    return Address(options | {"user": role, "password": password})

"""Who this copy of the ledger is. Each station writes its own chain and numbers its own hands."""

import secrets

from sqlalchemy import Connection, delete, insert, select

from runtwice.ledger.tables import local

# No vowels, so that a code spells no word, and nothing that looks like something else.
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ23456789"
_CODE_LENGTH = 4


def local_value(tx: Connection, name: str) -> str | None:
    value: str | None = tx.scalar(select(local.c.value).where(local.c.name == name))
    return value


def set_local_value(tx: Connection, name: str, value: str) -> None:
    tx.execute(delete(local).where(local.c.name == name))
    tx.execute(insert(local), {"name": name, "value": value})


def start_station(tx: Connection) -> str:
    """From now on this ledger writes to a new chain."""
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    station = f"{code}-{secrets.token_hex(6)}"
    set_local_value(tx, "station", station)
    set_local_value(tx, "hands", "0")
    return station


def this_station(tx: Connection) -> str:
    return local_value(tx, "station") or start_station(tx)


def code_of(station: str) -> str:
    return station.partition("-")[0]


def next_hand_number(tx: Connection) -> str:
    counter = int(local_value(tx, "hands") or 0) + 1
    set_local_value(tx, "hands", str(counter))
    return f"{code_of(this_station(tx))}-{counter}"


def authority(tx: Connection) -> str | None:
    """The room's station, whose staff, rules and settings alone count here. None for a ledger that stands alone."""
    return local_value(tx, "authority")

"""The room's tables, and the database role that each signs in with."""

import secrets
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, func, insert, select, text, update

from runtwice.books.staff import same_name
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import claims, room_tables


@dataclass(frozen=True, slots=True)
class RoomTable:
    """An enrolled table, as the room last heard from it."""

    role: str
    name: str
    codes: tuple[str, ...]  # that its hands' numbers start with
    retired: bool
    last_contact: datetime | None
    silent_for: timedelta | None  # both by the server's clock
    clock_ahead: timedelta
    version: str


def all_tables(tx: Connection) -> list[RoomTable]:
    now = tx.scalar(select(func.clock_timestamp())) if tx.dialect.name == "postgresql" else datetime.now(UTC)
    codes = defaultdict(list)
    for station, role in tx.execute(select(claims.c.station, claims.c.role).where(~claims.c.is_desk)):
        codes[role].append(stations.code_of(station))
    found = []
    for row in tx.execute(select(room_tables)):
        seen = datetime.fromtimestamp(row.last_contact / 1e6, UTC) if row.last_contact else None
        silence = now - seen if now and seen else None
        # Past a century it makes no difference, and a table's word for the time could be anything.
        ahead = timedelta(seconds=max(-(2**32), min(row.clock_ahead or 0, 2**32)))
        its_codes = tuple(sorted(codes[row.role]))
        found.append(
            RoomTable(row.role, row.name, its_codes, not row.verifier, seen, silence, ahead, row.version or "")
        )
    return sorted(found, key=lambda table: (len(table.name), table.name.casefold()))  # Table 9, then Table 10


def table_called(tx: Connection, name: str) -> RoomTable | None:
    return next((table for table in all_tables(tx) if same_name(table.name, name)), None)


def admit(tx: Connection, name: str) -> tuple[str, str]:
    """Returns the table's role and a new password. One that was enrolled before keeps its role, and so its hands."""
    known = table_called(tx, name)
    role, password = known.role if known else f"runtwice_{secrets.token_hex(6)}", secrets.token_urlsafe(32)
    # Hashed here, so that the password is in no statement that the server might log.
    driver: Any = tx.connection.driver_connection
    verifier = driver.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256").decode()
    if known:
        tx.execute(update(room_tables).where(room_tables.c.role == role), {"verifier": verifier})
    else:
        tx.execute(insert(room_tables), {"role": role, "name": name, "verifier": verifier})
    _set_role(tx, role, verifier)
    return role, password


def retire(tx: Connection, table: RoomTable) -> None:
    tx.execute(update(room_tables).where(room_tables.c.role == table.role), {"verifier": None})
    _set_role(tx, table.role, None)


def remake_roles(tx: Connection) -> None:
    """Roles belong to the server, so a room restored on a new one has none."""
    for role, verifier in tx.execute(select(room_tables.c.role, room_tables.c.verifier)).all():
        if role.startswith("runtwice_"):
            _set_role(tx, role, verifier)


def close_to_strangers(tx: Connection) -> None:
    """By default any role may make temporary tables, and before PostgreSQL 15 real ones."""
    tx.exec_driver_sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    _run(tx, "REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC", tx.scalar(select(func.current_database())))


def _set_role(tx: Connection, role: str, verifier: str | None) -> None:
    if not tx.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :role"), {"role": role}):
        _run(tx, "CREATE ROLE %I CONNECTION LIMIT 8", role)
    _run(tx, f"ALTER ROLE %I {'LOGIN' if verifier else 'NOLOGIN'} PASSWORD %L", role, verifier)


def _run(tx: Connection, template: str, *values: str | None) -> None:
    """Statements about roles take no parameters, so the server does the quoting."""
    quoting = text("SELECT format(:template, VARIADIC CAST(:values AS text[]))")
    statement = tx.scalar(quoting, {"template": template, "values": list(values)})
    tx.exec_driver_sql(statement, execution_options={"no_parameters": True})

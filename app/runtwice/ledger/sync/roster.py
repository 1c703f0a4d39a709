"""The room's tables as it last heard from each, and the database roles that they and invitations sign in with."""

import secrets
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, text, update
from sqlalchemy.exc import DBAPIError

from runtwice import __version__
from runtwice.books.entry import Entry, code_of, extension_of, unseal
from runtwice.books.payloads import Settled, TableRules
from runtwice.books.staff import same_name
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import StoredRow, claims, entries, is_sqlite, local, room_tables

ROLE_PREFIX = "runtwice_"
_HEARTBEAT = "heartbeat"  # the migration reads it too
_NOT_ALLOWED = "42501"
_BEYOND_REACH = text(f"""
    SELECT string_agg(quote_ident(rolname), ', ' ORDER BY rolname), quote_ident(current_user) FROM pg_roles
    WHERE starts_with(rolname, '{ROLE_PREFIX}') AND rolname <> current_user
    AND NOT pg_has_role(oid, 'MEMBER WITH ADMIN OPTION')""")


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
    unsent: int  # entries that it had yet to send, as it last said
    trouble: str  # and why it is not in step, where only it can tell
    is_copied: bool  # a copy of its ledger was noticed, and its password has not been changed since

    @property
    def runs_another_version(self) -> bool:
        """If so, it keeps its hands and gets nothing from the room."""
        return not self.retired and self.version not in ("", __version__)


def server_time(tx: Connection) -> datetime:
    return datetime.now(UTC) if is_sqlite(tx) else tx.execute(select(func.clock_timestamp())).scalar_one()


def try_the_disk(tx: Connection) -> None:
    """Raises if the server's disk is full. A small update may still fit a page, so this fills a temporary file."""
    tx.exec_driver_sql("SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 10000)")


def note_heartbeat(tx: Connection) -> None:
    stations.set_local_value(tx, _HEARTBEAT, server_time(tx).isoformat())


def forget_heartbeat(tx: Connection) -> None:
    tx.execute(delete(local).where(local.c.name == _HEARTBEAT))


def podium_is_on(tx: Connection) -> bool:
    return bool(tx.scalar(select(func.podium_is_on())))


def behind_the_room(tx: Connection) -> set[str]:
    """The roles of the tables that have not been in step since the room last wrote something for them."""
    return set(
        tx.scalars(select(room_tables.c.role).where(room_tables.c.heard != func.last_word_to(room_tables.c.role)))
    )


def all_tables(tx: Connection) -> list[RoomTable]:
    now = server_time(tx)
    codes = defaultdict(list)
    for station, role in tx.execute(select(claims.c.station, claims.c.role).where(~claims.c.is_desk)):
        codes[role].append(code_of(station))
    found = []
    for row in tx.execute(select(room_tables)):
        seen = datetime.fromtimestamp(row.last_contact / 1e6, UTC) if row.last_contact else None
        silence = now - seen if seen else None
        # Past a century it makes no difference, and a table's word for the time could be anything.
        ahead = timedelta(seconds=max(-(2**32), min(row.clock_ahead or 0, 2**32)))
        its_codes = tuple(sorted(codes[row.role]))
        said = row.version or "", row.unsent, row.trouble, bool(row.verifier) and row.copied == row.verifier
        found.append(RoomTable(row.role, row.name, its_codes, not row.verifier, seen, silence, ahead, *said))
    return sorted(found, key=lambda table: (len(table.name), table.name.casefold()))  # Table 9, then Table 10


def table_called(tx: Connection, name: str) -> RoomTable | None:
    return next((table for table in all_tables(tx) if same_name(table.name, name)), None)


def admit(tx: Connection, name: str) -> tuple[str, str]:
    """Returns the table's role and a new password. One that was enrolled before keeps its role, and so its hands."""
    known = table_called(tx, name)
    role, password = known.role if known else new_role(), new_password()
    verifier = verifier_of(tx.connection.driver_connection, password)
    _hang_up_on(tx, role)
    if known:
        tx.execute(update(room_tables).where(room_tables.c.role == role), {"verifier": verifier})
    else:
        tx.execute(insert(room_tables), {"role": role, "name": name, "verifier": verifier})
    set_password(tx, role, verifier)
    return role, password


def retire(tx: Connection, table: RoomTable) -> str:
    """Shuts a table out, whatever its role can do. If that role can still sign in to the server, returns why."""
    try:
        _hang_up_on(tx, table.role)
        set_password(tx, table.role, None)
        left_open = ""
    except RunTwiceError as error:
        left_open = error.problems[0].message
    tx.execute(update(room_tables).where(room_tables.c.role == table.role), {"verifier": None})
    return left_open


def remake_roles(tx: Connection, *, only_missing: bool = False) -> None:
    """Makes the tables' roles again. They belong to the server, so a room restored on a new one has none."""
    for role, verifier in tx.execute(select(room_tables.c.role, room_tables.c.verifier)).all():
        if role.startswith(ROLE_PREFIX) and not (only_missing and role_exists(tx, role)):
            set_password(tx, role, verifier)


def last_word_on_rules(tx: Connection, role: str) -> Entry | None:
    """A table's latest hand or change of rule set, whichever came last."""
    own = tx.scalars(select(claims.c.station).where(claims.c.role == role, ~claims.c.is_desk)).all()
    found: list[StoredRow] = []
    telling = select(entries.c.position, entries.c.body).where(entries.c.kind.in_([Settled.kind, TableRules.kind]))
    telling = telling.order_by(entries.c.sequence.desc()).limit(1)
    for chain in [*own, *map(extension_of, own)]:
        found += tx.execute(telling.where(entries.c.station == chain)).all()
    with suppress(RunTwiceError):
        return unseal(max(found, key=lambda row: row.position).body) if found else None
    return None


def new_role() -> str:
    return f"{ROLE_PREFIX}{secrets.token_hex(6)}"


def new_password() -> str:
    return secrets.token_urlsafe(32)


def verifier_of(driver: Any, password: str) -> str:
    """A password's hash. It is made here, so that the password is in no statement that the server might log."""
    return str(driver.pgconn.encrypt_password(password.encode(), b"", b"scram-sha-256").decode())


def role_exists(tx: Connection, role: str) -> bool:
    return bool(tx.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :role"), {"role": role}))


def prepare_role(tx: Connection, role: str) -> None:
    """Makes a role, or makes sure that it can be changed."""
    _change_role(tx, f"{'ALTER' if role_exists(tx, role) else 'CREATE'} ROLE %I CONNECTION LIMIT 8", role)


def set_password(tx: Connection, role: str, verifier: str | None) -> None:
    """Gives a role the password with this verifier. With none, the role cannot sign in."""
    prepare_role(tx, role)
    _change_role(tx, f"ALTER ROLE %I {'LOGIN' if verifier else 'NOLOGIN'} PASSWORD %L", role, verifier)


def drop_role(tx: Connection, role: str) -> None:
    _change_role(tx, "DROP ROLE IF EXISTS %I", role)


def _hang_up_on(tx: Connection, role: str) -> None:
    """Ends a role's sessions, since an open transaction would hold its rows. Only a member of the role may."""
    sessions = text("SELECT pid FROM pg_stat_activity WHERE usename = :role")
    if pids := tx.scalars(sessions, {"role": role}).all():
        _change_role(tx, "GRANT %I TO CURRENT_USER", role)
        for pid in pids:
            tx.execute(select(func.pg_terminate_backend(pid, 2000)))


def close_to_strangers(tx: Connection) -> None:
    """Takes away every role's default right to make temporary tables, and before PostgreSQL 15 real ones."""
    tx.exec_driver_sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    _run_quoted(tx, "REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC", tx.scalar(select(func.current_database())))


def _change_role(tx: Connection, template: str, *values: str | None) -> None:
    try:
        with tx.begin_nested():
            _run_quoted(tx, template, *values)
    except DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) != _NOT_ALLOWED:
            raise
        raise RunTwiceError("not-allowed", _line_to_run(tx)) from None


def _line_to_run(tx: Connection) -> str:
    """Says what a superuser must run. From PostgreSQL 16, a role may change only those that it administers."""
    roles, owner = tx.execute(_BEYOND_REACH).one()
    may_create = tx.scalar(text("SELECT rolcreaterole FROM pg_roles WHERE rolname = current_user"))
    line = f"GRANT {roles} TO {owner} WITH ADMIN OPTION;" if may_create and roles else f"ALTER ROLE {owner} CREATEROLE;"
    return f"The room's owner may not change the tables' roles. As PostgreSQL's superuser, run: {line}"


def _run_quoted(tx: Connection, template: str, *values: str | None) -> None:
    """Statements about roles take no parameters, so the server does the quoting."""
    quoting = text("SELECT format(:template, VARIADIC CAST(:values AS text[]))")
    statement = tx.scalar(quoting, {"template": template, "values": list(values)})
    tx.exec_driver_sql(statement, execution_options={"no_parameters": True})

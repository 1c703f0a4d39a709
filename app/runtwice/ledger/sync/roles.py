"""The database roles with which tables and invitations sign in."""

import secrets
from typing import Any

from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import DBAPIError

from runtwice.core.problems import RunTwiceError

PREFIX = "runtwice_"
_NOT_ALLOWED = "42501"
_BEYOND_REACH = text(f"""
    SELECT string_agg(quote_ident(rolname), ', ' ORDER BY rolname), quote_ident(current_user) FROM pg_roles
    WHERE starts_with(rolname, '{PREFIX}') AND rolname <> current_user
    AND NOT pg_has_role(oid, 'MEMBER WITH ADMIN OPTION')""")


def new_role() -> str:
    return f"{PREFIX}{secrets.token_hex(6)}"


def new_password() -> str:
    return secrets.token_urlsafe(32)


def verifier_of(driver: Any, password: str) -> str:
    """Hashed here, so that the password is in no statement that the server might log."""
    return str(driver.pgconn.encrypt_password(password.encode(), b"", b"scram-sha-256").decode())


def exists(tx: Connection, role: str) -> bool:
    return bool(tx.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :role"), {"role": role}))


def prepare(tx: Connection, role: str) -> None:
    """Makes it, or makes sure that it can be changed."""
    _change(tx, f"{'ALTER' if exists(tx, role) else 'CREATE'} ROLE %I CONNECTION LIMIT 8", role)


def set_password(tx: Connection, role: str, verifier: str | None) -> None:
    """With none, it cannot sign in."""
    prepare(tx, role)
    _change(tx, f"ALTER ROLE %I {'LOGIN' if verifier else 'NOLOGIN'} PASSWORD %L", role, verifier)


def drop(tx: Connection, role: str) -> None:
    _change(tx, "DROP ROLE IF EXISTS %I", role)


def hang_up_on(tx: Connection, role: str) -> None:
    """A transaction that it has left open would hold its rows. Only a member of a role may end its sessions."""
    sessions = text("SELECT pid FROM pg_stat_activity WHERE usename = :role")
    if pids := tx.scalars(sessions, {"role": role}).all():
        _change(tx, "GRANT %I TO CURRENT_USER", role)
        for pid in pids:
            tx.execute(select(func.pg_terminate_backend(pid, 2000)))


def close_to_strangers(tx: Connection) -> None:
    """By default any role may make temporary tables, and before PostgreSQL 15 real ones."""
    tx.exec_driver_sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    _run(tx, "REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC", tx.scalar(select(func.current_database())))


def _change(tx: Connection, template: str, *values: str | None) -> None:
    try:
        with tx.begin_nested():
            _run(tx, template, *values)
    except DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) != _NOT_ALLOWED:
            raise
        raise RunTwiceError("not-allowed", _line_to_run(tx)) from None


def _line_to_run(tx: Connection) -> str:
    """From PostgreSQL 16, a role may change only those that it administers. An upgrade gives it none."""
    roles, owner = tx.execute(_BEYOND_REACH).one()
    may_create = tx.scalar(text("SELECT rolcreaterole FROM pg_roles WHERE rolname = current_user"))
    line = f"GRANT {roles} TO {owner} WITH ADMIN OPTION;" if may_create and roles else f"ALTER ROLE {owner} CREATEROLE;"
    return f"The room's owner may not change the tables' roles. As PostgreSQL's superuser, run: {line}"


def _run(tx: Connection, template: str, *values: str | None) -> None:
    """Statements about roles take no parameters, so the server does the quoting."""
    quoting = text("SELECT format(:template, VARIADIC CAST(:values AS text[]))")
    statement = tx.scalar(quoting, {"template": template, "values": list(values)})
    tx.exec_driver_sql(statement, execution_options={"no_parameters": True})

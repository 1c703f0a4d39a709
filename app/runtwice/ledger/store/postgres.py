"""Reaching PostgreSQL, and putting its failures into plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Engine, create_engine

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.address import Address

try:
    import psycopg
    from psycopg import sql
except ImportError:
    raise RunTwiceError("no-driver", "A room needs PostgreSQL's driver: pip install 'psycopg[binary]'.") from None

# A Wi-Fi link that drops says nothing. These notice within about twenty seconds.
_DEFAULTS = {
    "application_name": "runtwice",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
_SETTINGS = {
    "search_path": "public",
    "synchronous_commit": "on",
    # A search should walk an index, and be planned for its own words: some are on every hand, and some on none.
    "random_page_cost": "1.1",
    "plan_cache_mode": "force_custom_plan",
    "jit": "off",
}
_UNREACHABLE = "room-unreachable", "The room's server cannot be reached ({reason})."
# By SQLSTATE, or by its first two characters. RT is ours: see the migration.
_TROUBLES = {
    "RT001": ("not-enrolled", "The room does not know this table, or has retired it. Enrol it again."),
    "RT002": ("not-yours", "That chain is not this table's."),
    "RT003": ("bad-entry", "{reason}."),
    "42883": ("no-room", "That database is not a room's, or is from another version of RunTwice."),
    "42501": ("not-allowed", "This database role may not do that ({reason}). Use the role that owns the room."),
    "25006": ("ledger-read-only", "The room's server is read-only."),
    "55P03": ("ledger-locked", "Another program has the ledger locked. Try again."),
    "40P01": ("ledger-locked", "Another program has the ledger locked. Try again."),
    "53100": ("disk-full", "The server's disk is full. Free some space and try again."),
    "XX": ("ledger-damaged", "The ledger is damaged. It was left as it is: restore a backup."),
    "08": _UNREACHABLE,
    "57": _UNREACHABLE,
}
# A failure to connect has no SQLSTATE, only words.
_REFUSALS = {
    "SSL": ("room-refused", "The secure connection failed ({reason})."),
    "certificate": ("room-refused", "The secure connection failed ({reason})."),
    "password": ("room-refused", "The room's server refused the name or the password."),
    "pg_hba.conf": ("room-refused", "The room's server does not let this computer in ({reason})."),
    "log in": ("not-enrolled", "The room has retired this table. Enrol it again."),
    "FATAL: role": ("room-refused", "The room's server refused the name or the password."),
    "FATAL: database": ("no-room", "The server has no such database. Make it with: runtwice room setup"),
    "invalid": ("bad-address", "The room's address is wrong ({reason})."),
}


def trouble(error: BaseException, location: str) -> RunTwiceError:
    state = getattr(error, "sqlstate", None)
    reason = " ".join(str(error).partition("\n")[0].rpartition("failed: ")[2].split()).rstrip(".")
    known = None
    if state:
        known = _TROUBLES.get(state) or _TROUBLES.get(state[:2])
    elif not isinstance(error, psycopg.DataError):
        refusals = (each for words, each in _REFUSALS.items() if words in reason and "SSL SYSCALL" not in reason)
        known = _UNREACHABLE if "closed unexpectedly" in reason else next(refusals, _UNREACHABLE)
    code, message = known or ("ledger-error", "The ledger failed: {reason}.")
    return RunTwiceError(code, message.format(reason=reason), location)


@contextmanager
def plain_errors(location: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise trouble(error, location) from None


def connect(address: Address, *, autocommit: bool = False) -> psycopg.Connection[Any]:
    try:
        options = psycopg.conninfo.make_conninfo("", **_DEFAULTS | address.options | {"client_encoding": "UTF8"})
        return psycopg.connect(options, autocommit=autocommit)
    except (psycopg.Error, UnicodeError) as error:
        raise trouble(error, str(address)) from None


@contextmanager
def session(address: Address) -> Iterator[psycopg.Connection[Any]]:
    """A connection on which each statement commits by itself."""
    with plain_errors(str(address)), connect(address, autocommit=True) as connection:
        yield connection


def postgres_engine(address: Address, patience: float) -> Engine:
    def connect_patiently() -> psycopg.Connection[Any]:
        connection = connect(address)
        if connection.info.parameter_status("server_encoding") != "UTF8":
            connection.close()
            raise RunTwiceError("ledger-unavailable", "A room's database must be encoded in UTF8.", str(address))
        settings = _SETTINGS | {"lock_timeout": str(max(1, round(patience * 1000)))}
        connection.execute("; ".join(f"SET {name} = {value}" for name, value in settings.items()))
        connection.commit()
        return connection

    return create_engine(
        "postgresql+psycopg://", creator=connect_patiently, pool_pre_ping=True, max_overflow=-1, hide_parameters=True
    )


def create_database(address: Address) -> None:
    """Unless it is there."""
    if "dbname" not in address.options:
        raise RunTwiceError("bad-address", "End the address with a name for the room's database.", str(address))
    try:
        connect(address).close()
    except RunTwiceError as error:
        if error.code != "no-room":
            raise
        create = sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
        with session(address.but(dbname="postgres")) as connection:
            connection.execute(create.format(sql.Identifier(address.options["dbname"])))

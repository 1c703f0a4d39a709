"""A ledger in a SQLite file: durable, safe for many writers, and careful of files that are not ours."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import Engine, QueuePool, create_engine

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.migration import not_a_ledger

APPLICATION_ID = int.from_bytes(b"RunT")

_ONE_PAGE = 4096
# A ledger that was dumped to SQL and loaded again has lost its application id.
_HAS_OUR_TABLES = "SELECT 1 FROM sqlite_master WHERE name = 'entries_by_hand'"
_TROUBLES = {
    sqlite3.SQLITE_BUSY: ("ledger-locked", "Another program has the ledger locked. Try again."),
    sqlite3.SQLITE_FULL: ("disk-full", "The disk is full. Free some space and try again."),
    sqlite3.SQLITE_IOERR: ("disk-error", "The disk is full, or could not be read or written. Check it and try again."),
    sqlite3.SQLITE_READONLY: ("ledger-read-only", "The ledger, or its folder, may not be written to."),
    sqlite3.SQLITE_CANTOPEN: ("ledger-unavailable", "The ledger cannot be opened. Check its path and permissions."),
    sqlite3.SQLITE_CORRUPT: ("ledger-damaged", "The ledger is damaged. It was left as it is: restore a backup."),
}


def trouble(error: sqlite3.Error, location: str) -> RunTwiceError:
    if _primary_code(error) == sqlite3.SQLITE_NOTADB:
        return not_a_ledger(location)
    code, message = _TROUBLES.get(_primary_code(error), ("ledger-error", f"The ledger failed: {error}."))
    return RunTwiceError(code, message, location)


def sqlite_engine(path: Path, patience: float) -> Engine:
    file = path.absolute()  # or SQLite would take `:memory:` at its word

    def connect() -> sqlite3.Connection:
        # With no isolation level, the driver begins no transaction of its own, and DDL is inside ours.
        connection = sqlite3.connect(file, timeout=patience, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # an erased patron leaves no bytes behind
        return connection

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if _is_blank(path, patience):
            with closing(connect()) as connection:
                _claim(connection, patience)
    except OSError as error:
        raise RunTwiceError(
            "ledger-unavailable", f"The ledger cannot be opened: {error.strerror}.", str(path)
        ) from None
    except sqlite3.Error as error:
        raise trouble(error, str(path)) from None
    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)


def _is_blank(path: Path, patience: float) -> bool:
    """Whether the file has still to be made a ledger. It looks read-only, so another program's file stays as it is."""
    if not path.exists():
        return True
    if not path.is_file():
        raise not_a_ledger(str(path))
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", timeout=patience, uri=True)) as connection:
            size = path.stat().st_size
            owner, tables = connection.execute(
                "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
            ).fetchone()
            is_ours = owner == APPLICATION_ID or connection.execute(_HAS_OUR_TABLES).fetchone()
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK and path.stat().st_size <= _ONE_PAGE:
            return True  # killed while it was being claimed
        raise
    if size and not is_ours and (owner or tables or size < _ONE_PAGE):
        raise not_a_ledger(str(path))
    return not tables


def _claim(connection: sqlite3.Connection, patience: float) -> None:
    give_up = time.monotonic() + patience
    while True:
        try:
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # The change to WAL does not wait for a lock by itself.
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.02)


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF

"""A ledger in a SQLite file: durable, safe for many writers, and careful of files that are not ours."""

import os
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path, PurePath

from sqlalchemy import Engine, QueuePool, create_engine

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import connections
from runtwice.ledger.store.connections import OLDEST_SQLITE, sqlite3
from runtwice.ledger.store.migration import not_a_ledger

APPLICATION_ID = int.from_bytes(b"RunT")
_ONE_PAGE = 4096
# A ledger that was dumped to SQL and loaded again has lost its application id.
_HAS_OUR_TABLES = "SELECT 1 FROM sqlite_master WHERE name = 'entries_by_hand'"
LOCKED = "ledger-locked", "Another program has the ledger locked. Try again."
_READONLY_ROLLBACK = 776  # an extended result code, which the driver does not name
SIDECARS = ("-wal", "-shm", "-journal")


_TROUBLES = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_FULL: ("disk-full", "The disk is full. Free some space and try again."),
    sqlite3.SQLITE_IOERR: ("disk-error", "The disk is full, or could not be read or written. Check it and try again."),
    sqlite3.SQLITE_READONLY: ("ledger-read-only", "The ledger, or its folder, may not be written to."),
    sqlite3.SQLITE_CANTOPEN: ("ledger-unavailable", "The ledger cannot be opened. Check its path and permissions."),
    sqlite3.SQLITE_CORRUPT: ("ledger-damaged", "The ledger is damaged. It was left as it is. Run: runtwice verify"),
}

# The driver gives an error in a backup no code, only SQLite's words for it.
_CODES_BY_WORDS = {
    "database disk image is malformed": sqlite3.SQLITE_CORRUPT,
    "file is not a database": sqlite3.SQLITE_NOTADB,
    "database or disk is full": sqlite3.SQLITE_FULL,
    "disk I/O error": sqlite3.SQLITE_IOERR,
}


def trouble(error: sqlite3.Error, location: str) -> RunTwiceError:
    if _primary_code(error) == sqlite3.SQLITE_NOTADB:
        return not_a_ledger(location)
    code, message = _TROUBLES.get(_primary_code(error), ("ledger-error", f"The ledger failed: {error}."))
    return RunTwiceError(code, message, location)


def sqlite_engine(path: Path, patience: float) -> Engine:
    connect = partial(connections.connect, path.absolute(), patience)  # or SQLite would take `:memory:` at its word
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        message = f"SQLite {sqlite3.sqlite_version} can lose a recorded hand. RunTwice needs {needed} or later."
        raise RunTwiceError("old-sqlite", message)
    try:
        refuse_if_lost(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if _is_blank(path, patience):
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)  # SQLite gives its other files the same mode
            with closing(connect()) as connection:
                _claim(connection, patience)
    except OSError as error:
        raise RunTwiceError(
            "ledger-unavailable", f"The ledger cannot be opened: {error.strerror}.", str(path)
        ) from None
    except sqlite3.Error as error:
        raise trouble(error, str(path)) from None
    return _engine(connect)


def filling_engine(draft: Path) -> Engine:
    """An engine for an empty file that nobody else knows of yet. It keeps no log, so its user must turn that on."""

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(draft.absolute(), isolation_level=None)
        connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION_ID}")
        return connection

    return _engine(connect)


def _engine(connect: Callable[[], sqlite3.Connection]) -> Engine:
    return create_engine("sqlite://", module=sqlite3, creator=connect, poolclass=QueuePool, max_overflow=-1)


def read_only_engine(path: Path) -> Engine:
    """An engine that takes no lock and makes no other file, so it works on a disk that is read-only or full."""

    def connect() -> sqlite3.Connection:
        log = Path(f"{path}-wal")
        has_log = log.is_file() and log.stat().st_size > 0
        how = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none" if has_log else "immutable=1"
        uri = f"{file_uri(path.resolve())}?{how}"
        connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # the log's index is then kept in memory
        return connection

    return _engine(connect)


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a Windows share goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def was_a_ledger(path: Path) -> bool:
    """Whether a file that cannot be opened is a damaged ledger, and not some other file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(100)
    return header == bytes(100) or header[68:72] == APPLICATION_ID.to_bytes(4) or bool(backups_of(path))


def backups_folder(path: Path | str) -> Path:
    return Path(f"{path}.backups")


def backups_of(path: Path) -> list[Path]:
    """The backups in a ledger's own folder that can be restored, as far as their names say. Oldest first."""
    found = [each for name in ("daily", "before-upgrade") for each in backups_folder(path).glob(f"{name}-*.db")]
    return sorted(found, key=lambda each: (each.name.startswith("daily"), each.name))


def refuse_if_lost(path: Path) -> None:
    """Refuses a ledger that is gone but has backups. A new, empty one in its place would pass for a quiet room's."""
    if (backups := backups_of(path)) and not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113
        message = (
            f"The ledger is {'empty' if path.exists() else 'gone'}, but it has backups in {backups[-1].parent}. "
            f'Put the newest back with: runtwice restore "{backups[-1]}" --db "{path}". '
            "To start a new ledger instead, move that folder away."
        )
        raise RunTwiceError("ledger-missing", message, str(path))


def _is_blank(path: Path, patience: float) -> bool:
    """Whether the file has still to be made a ledger. It looks read-only, so another program's file stays as it is."""
    if not path.exists():
        return True
    if not path.is_file():
        raise not_a_ledger(str(path))
    try:
        with closing(sqlite3.connect(f"{file_uri(path.resolve())}?mode=ro", timeout=patience, uri=True)) as connection:
            size = path.stat().st_size
            owner, tables = connection.execute(
                "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
            ).fetchone()
            is_ours = owner == APPLICATION_ID or connection.execute(_HAS_OUR_TABLES).fetchone()
    except sqlite3.Error as error:
        if error.sqlite_errorcode == _READONLY_ROLLBACK and path.stat().st_size <= _ONE_PAGE:
            return True  # killed while it was being claimed
        raise
    if size and not is_ours and (owner or tables or size < _ONE_PAGE):
        raise not_a_ledger(str(path))
    if is_ours and not tables and size > _ONE_PAGE:  # its first page, which lists the tables, is an old one
        raise RunTwiceError(*_TROUBLES[sqlite3.SQLITE_CORRUPT], str(path))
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
    return getattr(error, "sqlite_errorcode", _CODES_BY_WORDS.get(str(error), 0)) & 0xFF

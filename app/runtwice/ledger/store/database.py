"""A ledger in a file, and the transactions in which it is read and written."""

import time
from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Self, TypeAlias

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.connections import LockingConnection, sqlite3
from runtwice.ledger.store.private import Safe, safe_at
from runtwice.ledger.store.sqlite import LOCKED, backups_folder, read_only_engine, sqlite_engine, trouble

# What the features hand to the ledger's functions. They never run SQL on it themselves.
Transaction: TypeAlias = Connection

_TRIES, _PAUSE = 20, 0.1


class Ledger:
    """A ledger in a SQLite file. Safe to share between threads."""

    is_room = False
    address: Address | None = None
    cannot_take_in: RunTwiceError | None = None  # why a room last failed to take in what its tables have sent

    def __init__(self, engine: Engine, location: str, safe: Safe | None = None) -> None:
        self.engine, self.safe = engine, safe or safe_at(location)
        engine.update_execution_options(safe=self.safe)
        self.location = location  # with no password
        self.after_writing: Callable[[], object] = lambda: None

    @classmethod
    def read_only(cls, path: Path) -> "Ledger":
        """The file as it is, whatever its version. Nothing is locked, made or upgraded."""
        return Ledger(read_only_engine(path), str(path))

    @classmethod
    def not_upgraded(cls, path: Path) -> "Ledger":
        """The file under whatever schema it has, for a change to a backup."""
        return Ledger(sqlite_engine(path, patience=1), str(path))

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One unchanging view of the ledger, which holds up no writer."""
        with self.connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """All or nothing, one writer at a time, and on disk when the block ends."""
        with self.connection() as connection, self._turn_to_write(connection):
            # A plain BEGIN would fail at once, not wait, when another writer got in between.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.commit()
            finally:
                connection.rollback()  # before the next writer has its turn
        self.after_writing()

    def taking_in_only(self, *roles: str) -> Self:
        """The same ledger, for work that must not wait for a room's inbox. It takes in only these tables' entries."""
        return self

    @contextmanager
    def _turn_to_write(self, connection: Connection) -> Iterator[None]:
        with ExitStack() as stack:
            if isinstance(own := connection.connection.driver_connection, LockingConnection):
                try:
                    stack.enter_context(own.turn_to_write())
                except TimeoutError:
                    raise RunTwiceError(*LOCKED, self.location) from None
            yield

    def last_position(self) -> int:
        """The last entry's position. It is cheap enough to ask every second."""
        with self.connection() as connection:
            return connection.exec_driver_sql("SELECT max(position) FROM entries").scalar() or 0

    def scrub(self) -> bool:
        """Clears away copies of deleted rows, holding up no writer. Returns False if a reader still keeps them."""
        with self.connection() as connection:
            patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
            connection.exec_driver_sql("PRAGMA busy_timeout = 0")  # it would keep the write lock while it waited
            try:
                return soon(lambda: not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")

    @property
    def backups(self) -> Path:
        """The folder of its automatic backups."""
        return backups_folder(self.location)

    def retry_waiting(self) -> None:
        """A room tries again, as it is opened, the entries that it could not take in."""

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def migrating(self) -> AbstractContextManager[Transaction]:
        return self.writing()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self.trouble(error) from error

    def trouble(self, error: DBAPIError) -> Exception:
        return trouble(error.orig, self.location) if isinstance(error.orig, sqlite3.Error) else error


@contextmanager
def passing_over(codes: Container[str]) -> Iterator[None]:
    """Like `suppress`, for the errors that have one of these codes."""
    try:
        yield
    except RunTwiceError as error:
        if error.code not in codes:
            raise


def soon(attempt: Callable[[], bool]) -> bool:
    """Whether it succeeds within about two seconds, which is longer than a screen takes to read."""
    for _try in range(_TRIES):
        if attempt():
            return True
        time.sleep(_PAUSE)
    return False

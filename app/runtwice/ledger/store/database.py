"""Opening a ledger, and the transactions in which it is read and written."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, TypeAlias

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from runtwice.ledger.backup import copies
from runtwice.ledger.store import migration, stations
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.sqlite import trouble

# What the services hand to the ledger's functions. They never run SQL on it themselves.
Transaction: TypeAlias = Connection


class Ledger:
    """A ledger in a SQLite file. Safe to share between threads."""

    is_room = False
    address: Address | None = None

    def __init__(self, engine: Engine, location: str) -> None:
        self.engine = engine
        self.location = location  # with no password

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One unchanging view of the ledger, which holds up no writer."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """All or nothing, one writer at a time, and on disk when the block ends."""
        with self._connection() as connection:
            # A plain BEGIN would fail at once, not wait, when another writer got in between.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def last_position(self) -> int:
        """Goes up with every entry. It is cheap enough to ask several times a second."""
        with self._connection() as connection:
            return connection.exec_driver_sql("SELECT max(position) FROM entries").scalar() or 0

    def scrub(self) -> None:
        """Clears the write-ahead log, where deleted rows would linger."""
        with self._connection() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @property
    def backups(self) -> Path:
        """The folder of its automatic backups."""
        return Path(f"{self.location}.backups")

    def copy_to(self, draft: Path) -> None:
        try:
            copies.copy_ledger(self.engine, self.location, draft)
        except DBAPIError as error:
            if isinstance(error.orig, sqlite3.Error):
                raise trouble(error.orig, str(draft.parent)) from None
            raise self._trouble(error) from None

    def keep_copy(self, occasion: str) -> Path:
        """A backup that is never rotated away."""
        path = self.backups / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
        with copies.draft_beside(path) as draft:
            self.copy_to(draft)
            copies.put_in_place(draft, path)
        return path

    def bring_up_to_date(self, *, back_up: bool = True) -> None:
        with self._connection() as connection:
            if migration.is_current(migration.revision_of(connection, self.location)):
                return
        with self._migrating() as tx:
            # Asked again: another process may have done it while this one waited.
            revision = migration.revision_of(tx, self.location)
            if migration.is_current(revision):
                return
            if revision and back_up:
                self.keep_copy(f"before-upgrade-from-{revision}")
            migration.upgrade(tx)
            if revision is None:
                station = stations.start_station(tx)
                if self.is_room:
                    stations.set_authorities(tx, [station])

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @contextmanager
    def _migrating(self) -> Iterator[Transaction]:
        with self.writing() as tx:
            yield tx

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self._trouble(error) from error

    def _trouble(self, error: DBAPIError) -> Exception:
        return trouble(error.orig, self.location) if isinstance(error.orig, sqlite3.Error) else error

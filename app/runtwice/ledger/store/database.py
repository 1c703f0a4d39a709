"""Opening a ledger, and the transactions in which it is read and written."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeAlias

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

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
        with self.connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """All or nothing, one writer at a time, and on disk when the block ends."""
        with self.connection() as connection:
            # A plain BEGIN would fail at once, not wait, when another writer got in between.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def last_position(self) -> int:
        """Goes up with every entry. It is cheap enough to ask several times a second."""
        with self.connection() as connection:
            return connection.exec_driver_sql("SELECT max(position) FROM entries").scalar() or 0

    def scrub(self) -> None:
        """Clears the write-ahead log, where deleted rows would linger."""
        with self.connection() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @property
    def backups(self) -> Path:
        """The folder of its automatic backups."""
        return Path(f"{self.location}.backups")

    def retry_waiting(self) -> None:
        """A room tries again, as it is opened, the entries that it could not take in."""

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @contextmanager
    def migrating(self) -> Iterator[Transaction]:
        with self.writing() as tx:
            yield tx

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self.trouble(error) from error

    def trouble(self, error: DBAPIError) -> Exception:
        return trouble(error.orig, self.location) if isinstance(error.orig, sqlite3.Error) else error

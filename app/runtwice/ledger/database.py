"""Opening a ledger, and the transactions in which it is read and written."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeAlias

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from runtwice.ledger import schema, stations
from runtwice.ledger.sqlite import sqlite_engine, trouble
from runtwice.ledger.tables import REVISION

# What the services hand to the ledger's functions. They never run SQL on it themselves.
Transaction: TypeAlias = Connection


class Ledger:
    """Safe to share between threads."""

    def __init__(self, engine: Engine, location: str) -> None:
        self.engine = engine
        self.location = location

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

    def scrub(self) -> None:
        """Clears the write-ahead log, where deleted rows would linger."""
        with self._connection() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if isinstance(error.orig, sqlite3.Error):
                raise trouble(error.orig, self.location) from error
            raise


def open_ledger(location: str | Path, patience: float = 30) -> Ledger:
    """Creates it on first use. `patience` is how many seconds a writer waits for another."""
    path = Path(location).expanduser()
    ledger = Ledger(sqlite_engine(path, patience), str(path))
    try:
        _bring_up_to_date(ledger)
    except BaseException:
        ledger.close()
        raise
    return ledger


def _bring_up_to_date(ledger: Ledger) -> None:
    with ledger.reading() as tx:
        if schema.revision_of(tx, ledger.location) == REVISION:
            return
    with ledger.writing() as tx:
        # Asked again: another process may have done it while this one waited.
        revision = schema.revision_of(tx, ledger.location)
        if revision != REVISION:
            schema.upgrade(tx)
        if revision is None:
            stations.start_station(tx)

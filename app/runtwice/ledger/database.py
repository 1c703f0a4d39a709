"""Opening a ledger, and the transactions in which it is read and written."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, TypeAlias

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from runtwice.core.problems import RunTwiceError
from runtwice.ledger import copies, schema, stations
from runtwice.ledger.address import Address, is_url, read_address
from runtwice.ledger.sqlite import sqlite_engine, trouble
from runtwice.paths import expanded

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
            if schema.is_current(schema.revision_of(connection, self.location)):
                return
        with self._migrating() as tx:
            # Asked again: another process may have done it while this one waited.
            revision = schema.revision_of(tx, self.location)
            if schema.is_current(revision):
                return
            if revision and back_up:
                self.keep_copy(f"before-upgrade-from-{revision}")
            schema.upgrade(tx)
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


def open_ledger(location: str | Path, patience: float = 30) -> Ledger:
    """A file's path or a room's URL. Creates the ledger on first use. A writer waits `patience` seconds for another."""
    ledger: Ledger
    if is_url(location):
        from runtwice.ledger.room import RoomLedger  # a table that stands alone needs no driver

        ledger = RoomLedger(read_address(str(location)), patience)
    else:
        path = expanded(location)
        ledger = Ledger(sqlite_engine(path, patience), str(path))
    return _brought_up_to_date(ledger, back_up=True)


def open_draft(draft: Path, copy_of: str) -> Ledger:
    """A copy that is to be checked. It must be a ledger already, and errors name what it is a copy of."""
    try:
        ledger = Ledger(sqlite_engine(draft, patience=0), copy_of)
    except RunTwiceError as error:
        raise RunTwiceError(error.code, error.problems[0].message, copy_of) from None
    with closing(ledger), ledger.reading() as tx:
        if schema.revision_of(tx, copy_of) is None:
            raise schema.not_a_ledger(copy_of)
    return _brought_up_to_date(ledger, back_up=False)


def _brought_up_to_date(ledger: Ledger, *, back_up: bool) -> Ledger:
    try:
        ledger.bring_up_to_date(back_up=back_up)
    except BaseException:
        ledger.close()
        raise
    return ledger

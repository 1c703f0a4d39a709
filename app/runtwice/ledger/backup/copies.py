"""Copying a ledger while it is in use. A copy is always one SQLite file, also of a room."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection, MetaData, Table, inspect, select
from sqlalchemy.exc import DBAPIError

from runtwice.books.entry import RUNTWICE, Entry
from runtwice.books.payloads import Erasure
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, migration, private, stations
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.schema import REVISION, insert_rows, is_sqlite
from runtwice.ledger.store.sqlite import SIDECARS, filling_engine, trouble
from runtwice.saving import part_beside, put_in_place

_LOCK = "-lock"
_DRAFT = re.compile(r"(\..*\.[0-9a-f]{12}\.part)(-lock)?")
_A_DAY = 24 * 60 * 60


def name_to_keep(folder: Path, occasion: str) -> Path:
    """A name for a copy that is never rotated away."""
    return folder / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def keep_copy(ledger: Ledger, occasion: str) -> Path:
    path = name_to_keep(ledger.backups, occasion)
    with draft_beside(path) as draft:
        copy_ledger(ledger, draft)
        put_in_place(draft, path)
    return path


def copy_ledger(ledger: Ledger, draft: Path) -> None:
    """Copies a ledger as it stood at one moment, holding up no writer. The schema may be an old one."""
    if not ledger.is_room:
        _copy_pages(ledger, draft)
        return
    copy = filling_engine(draft)
    try:
        with ledger.engine.connect() as source, copy.connect() as target:
            source.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            target.exec_driver_sql("BEGIN")
            migration.upgrade(target, migration.revision_of(source, ledger.location))
            copy_rows(source, target)
            target.commit()
            target.exec_driver_sql("PRAGMA journal_mode = WAL")
    except DBAPIError as error:
        of_the_copy = error.orig if isinstance(error.orig, sqlite3.Error) else None
        raise (trouble(of_the_copy, str(draft.parent)) if of_the_copy else ledger.trouble(error)) from None
    finally:
        copy.dispose()


def _copy_pages(ledger: Ledger, draft: Path) -> None:
    try:
        with ledger.connection() as source, closing(sqlite3.connect(draft.absolute())) as copy:
            original = source.connection.driver_connection
            assert original is not None
            original.backup(copy)
            with suppress(sqlite3.DatabaseError):  # damage is for the check of the copy to report
                copy.execute("PRAGMA journal_mode = WAL")
    except sqlite3.Error as error:
        problem = trouble(error, ledger.location)
        raise (trouble(error, str(draft.parent)) if problem.code.startswith("disk") else problem) from None


def copy_file(source: Path, draft: Path) -> None:
    """Copies a ledger that nothing is writing to, such as a backup."""
    with Ledger.read_only(source) as ledger:
        _copy_pages(ledger, draft)


def copy_rows(source: Connection, target: Connection) -> None:
    """Copies every table between two databases with the same schema."""
    found, wanted = MetaData(), set(inspect(target).get_table_names()) - {"alembic_version"}
    found.reflect(source, only=lambda name, _metadata: name in wanted)
    for table in found.sorted_tables:
        copy_table(source, target, table)


def copy_table(source: Connection, target: Connection, table: Table) -> None:
    """Copies one table through the driver, since a large room has tens of millions of rows."""
    rows = source.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=2000))
    if is_sqlite(target):
        for some in rows.partitions():
            insert_rows(target, table, table.c.keys(), list(map(tuple, some)))
        return
    from runtwice.ledger.store.postgres import plain_errors

    statement = f"COPY {table.name} ({', '.join(table.c.keys())}) FROM STDIN"
    with plain_errors(""), closing(target.connection.cursor()) as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(tuple(row))


def erase_in_copy(path: Path, erasures: Sequence[Entry]) -> None:
    """Makes these erasures in a backup too. One that has them all is not written to.

    A copy under an earlier schema is kept for an earlier version to open, so it only loses the patrons' details.
    """
    disputes = {each.payload.dispute for each in erasures if isinstance(each.payload, Erasure)}
    with Ledger.read_only(path) as copy, copy.reading() as tx:
        disputes &= {dispute for _hand, dispute, _patron in private.every_patron(tx)}
    if disputes:  # by itself, since a copy may be too damaged to take an entry
        with Ledger.not_upgraded(path) as copy, copy.writing() as tx:
            for dispute in disputes:
                private.erase_patron(tx, dispute)
    with Ledger.read_only(path) as copy, copy.reading() as tx:
        if migration.revision_of(tx, str(path)) != REVISION or not _lacking(tx, erasures):
            return
    with Ledger.not_upgraded(path) as copy, copy.writing() as tx:
        stations.start_station(tx)  # the ledger's own chain has gone on, and an entry on it here would fork it
        erase_again(tx, erasures)


def erase_again(tx: Connection, erasures: Sequence[Entry]) -> int:
    """Repeats in a copy of the ledger those erasures that it lacks. Returns how many patrons that erases."""
    lacking = _lacking(tx, erasures)
    for hand_id, erasure in lacking:
        chain.append(tx, erasure, RUNTWICE, hand_id)
    return len({erasure.dispute for _hand_id, erasure in lacking} - {""})


def _lacking(tx: Connection, erasures: Sequence[Entry]) -> list[tuple[str, Erasure]]:
    found = []
    for entry in erasures:
        if isinstance(entry.payload, Erasure) and (record := chain.hand_record(tx, entry.hand_id or "")):
            again = replace(entry.payload, again=True)
            has = (replace(each.payload, again=True) for each in record.entries if isinstance(each.payload, Erasure))
            # Another ledger, which a restore replaced, may have a hand of the same id.
            if record.number == entry.number and again not in has:
                found.append((record.id, again))
    return list(dict.fromkeys(found))


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is gone afterwards, unless it was put in place."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _sweep(path.parent)
        with part_beside(path) as draft:
            try:
                with closing(_lock_on(draft)) as lock:
                    with suppress(sqlite3.Error):  # where it cannot be had, the draft is swept by its age
                        lock.executescript(
                            "PRAGMA journal_mode = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA user_version = 1"
                        )
                    yield draft
            finally:
                discard(draft)
    except OSError as error:
        raise RunTwiceError("cannot-write", f"It cannot be written: {error.strerror}.", str(path)) from None


def discard(path: Path) -> None:
    for suffix in ("", *SIDECARS, _LOCK):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def _lock_on(draft: Path) -> sqlite3.Connection:
    """A connection to a draft's lock file. SQLite's locks end with their process, on every system."""
    (lock := Path(f"{draft.absolute()}{_LOCK}")).touch(0o600)
    return sqlite3.connect(lock, timeout=0, isolation_level=None)


def _sweep(folder: Path) -> None:
    for name in {named[1] for each in folder.glob(".*.part*") if (named := _DRAFT.fullmatch(each.name))}:
        with suppress(OSError, sqlite3.Error):
            if _is_abandoned(folder / name):
                discard(folder / name)


def _is_abandoned(draft: Path) -> bool:
    lock = Path(f"{draft}{_LOCK}")
    if not (lock.exists() and lock.stat().st_size):  # it is written to only once it is held
        return draft.stat().st_mtime < time.time() - _A_DAY
    with closing(_lock_on(draft)) as connection:
        connection.execute("PRAGMA user_version")  # raises while its maker lives
    return True

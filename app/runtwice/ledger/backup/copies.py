"""Copying a ledger while it is in use. A copy is always one SQLite file, also of a room."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, select
from sqlalchemy.exc import DBAPIError

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import migration
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.sqlite import sqlite_engine, trouble
from runtwice.saving import part_beside
from runtwice.saving import put_in_place as put_in_place

SIDECARS = ("-wal", "-shm", "-journal")


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is gone afterwards, unless it was put in place."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with part_beside(path, private=True) as draft:
            try:
                yield draft
            finally:
                for suffix in SIDECARS:
                    with suppress(OSError):
                        Path(f"{draft}{suffix}").unlink()
    except OSError as error:
        raise RunTwiceError("cannot-write", f"It cannot be written: {error.strerror}.", str(path)) from None


def keep_copy(ledger: Ledger, occasion: str) -> Path:
    """A backup that is never rotated away."""
    path = ledger.backups / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
    with draft_beside(path) as draft:
        copy_ledger(ledger, draft)
        put_in_place(draft, path)
    return path


def copy_ledger(ledger: Ledger, draft: Path) -> None:
    """As it stood at one moment, holding up no writer. The schema may be an old one."""
    if not ledger.is_room:
        copy_file(Path(ledger.location), draft, in_use=True)
        return
    copy = sqlite_engine(draft, patience=0)
    try:
        with ledger.engine.connect() as source, copy.connect() as target:
            source.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            target.exec_driver_sql("PRAGMA journal_mode = OFF")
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


def copy_file(source: Path, draft: Path, *, in_use: bool = False) -> None:
    # Left to itself SQLite makes files beside even a file that it only reads, which a read-only disk refuses.
    mode = "mode=ro" if in_use or Path(f"{source}-wal").exists() else "immutable=1"
    try:
        with (
            closing(sqlite3.connect(f"{source.resolve().as_uri()}?{mode}", uri=True, timeout=30)) as original,
            closing(sqlite3.connect(draft.absolute())) as copy,
        ):
            original.backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise RunTwiceError("ledger-damaged", "The file is damaged. It was left as it is.", str(source))
    except sqlite3.Error as error:
        problem = trouble(error, str(source))
        raise (trouble(error, str(draft.parent)) if problem.code.startswith("disk") else problem) from None


def copy_rows(source: Connection, target: Connection) -> None:
    """Between two databases with the same schema."""
    found = MetaData()
    found.reflect(source, only=lambda name, _metadata: name != "alembic_version" and _has(target, name))
    for table in found.sorted_tables:
        copy_table(source, target, table)


def copy_table(source: Connection, target: Connection, table: Table) -> None:
    """Through the driver, since a large room has tens of millions of rows."""
    rows = source.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=2000))
    into = f"{table.name} ({', '.join(table.c.keys())})"
    if target.dialect.name == "sqlite":
        for some in rows.partitions():
            target.exec_driver_sql(
                f"INSERT INTO {into} VALUES ({', '.join('?' * len(table.c))})", list(map(tuple, some))
            )
        return
    from runtwice.ledger.store.postgres import plain_errors

    with (
        plain_errors(""),
        closing(target.connection.cursor()) as cursor,
        cursor.copy(f"COPY {into} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(tuple(row))


def _has(connection: Connection, table: str) -> bool:
    return connection.dialect.has_table(connection, table)

"""Copying a ledger while it is in use. A copy is always one SQLite file, also of a room."""

from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, select
from sqlalchemy.exc import DBAPIError

from runtwice.ledger.backup.drafts import draft_beside
from runtwice.ledger.store import migration
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.sqlite import filling_engine, read_only_engine, trouble
from runtwice.saving import put_in_place


def name_to_keep(folder: Path, occasion: str) -> Path:
    """For a copy that is never rotated away."""
    return folder / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def keep_copy(ledger: Ledger, occasion: str) -> Path:
    path = name_to_keep(ledger.backups, occasion)
    with draft_beside(path) as draft:
        copy_ledger(ledger, draft)
        put_in_place(draft, path)
    return path


def copy_ledger(ledger: Ledger, draft: Path) -> None:
    """As it stood at one moment, holding up no writer. The schema may be an old one."""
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
    """Of a ledger that nothing is writing to, such as a backup."""
    with Ledger(read_only_engine(source), str(source)) as ledger:
        _copy_pages(ledger, draft)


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

"""Putting a checked copy in a ledger's place, and keeping what was there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.ledger.backup import copies
from runtwice.ledger.backup.copies import draft_beside
from runtwice.ledger.store import migration, private, salvage, stations, whole
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.database import Ledger, passing_over
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.store.schema import metadata
from runtwice.ledger.store.sqlite import SIDECARS, sqlite_engine
from runtwice.ledger.sync import intake, invitations, roster
from runtwice.saving import put_in_place


@contextmanager
def replacing_file(path: Path, kept: Path) -> Iterator[Path]:
    """Gives a draft, which takes the ledger's place if the block ends well. Any old file is then at `kept`.

    At no moment is there no ledger at `path`, nor half of one at `kept`.
    """
    with draft_beside(path) as draft:
        before = _at_rest(path)
        yield draft
        if _at_rest(path) != before:
            raise _in_use(path)
        if before:
            with draft_beside(kept) as copy:
                shutil.copy2(path, copy)  # byte for byte, however damaged
                if _at_rest(path) != before:
                    raise _in_use(path)
                put_in_place(copy, kept)
            shutil.copymode(path, draft)
            _keep_owner(path, draft, kept.parent, kept)
        for suffix in SIDECARS:
            # A log left behind would be played into the new file.
            if (sidecar := Path(f"{path}{suffix}")).exists():
                sidecar.replace(f"{kept}{suffix}" if before else f"{sidecar}.orphan")
        put_in_place(draft, path)


def _keep_owner(old: Path, *new: Path) -> None:
    """Gives the files the old one's owner, so that the dealer can still write after an administrator restores."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        for each in new:
            shutil.chown(each, old.stat().st_uid, old.stat().st_gid)


def _at_rest(path: Path) -> tuple[int, int] | None:
    """The file's size and time, to notice a write. It refuses a file that a window has open."""
    if not path.exists():
        return None
    if not path.is_file():
        raise RunTwiceError("not-a-ledger", "This is not a ledger's file. It was left as it is.", str(path))
    try:
        if path.stat().st_size:  # SQLite would delete the log of an empty file
            with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            raise _in_use(path) from None
    return path.stat().st_size, path.stat().st_mtime_ns


def _in_use(path: Path) -> RunTwiceError:
    message = "The ledger is in use. Close RunTwice on this computer, and try again."
    return RunTwiceError("ledger-in-use", message, str(path))


@contextmanager
def replacing_room(room: Ledger, copy: Ledger) -> Iterator[Path | None]:
    """Gives a backup of what the room holds, if anything. If the block ends well, `copy` then takes its place."""
    everything = ", ".join(metadata.tables)
    with room.writing() as tx:
        tx.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")  # the copies may take minutes
        yield _kept(room) if last_position(tx) else None
        metadata.create_all(tx, salvage.DERIVED)
        tx.exec_driver_sql("DROP TRIGGER IF EXISTS entries_no_change ON entries")
        tx.exec_driver_sql(f"TRUNCATE {everything}")
        whole.mend_room(tx)
        with copy.reading() as source:
            copies.copy_rows(source, tx)
        for table, serial in (("entries", "position"), ("hands", "key"), ("inbox", "arrival")):
            sequence = f"pg_get_serial_sequence('{table}', '{serial}')"
            tx.exec_driver_sql(f"SELECT setval({sequence}, max({serial})) FROM {table}")
        roster.remake_roles(tx)
        invitations.withdraw_all(tx)
        intake.mark_as_written(tx)
        roster.close_to_strangers(tx)
        tx.exec_driver_sql(f"ANALYZE {everything}")


def _kept(room: Ledger) -> Path:
    with passing_over(whole.UNREADABLE):
        return _keep_room(room, "replaced")
    message = "The room is too damaged to keep a copy of, so it was left as it is. Restore into a new database."
    raise RunTwiceError("ledger-damaged", message, room.location)


def refuse_if_beyond_a_rebuild(ledger: Ledger) -> None:
    if faults := whole.faults_beyond_a_rebuild(ledger):
        message = (
            "The record itself is damaged, and a rebuild would only hide that. Nothing was changed. Restore a backup."
        )
        refuse([Problem("ledger-damaged", message, ledger.location), *faults[:20]])


def rebuilt_copy(ledger: Ledger, draft: Path) -> int:
    """Rebuilds a ledger into an empty file. Returns how many of the journal's entries had lost their day."""
    with (
        salvage.without_indexes(ledger) as source,
        Ledger(sqlite_engine(draft, patience=0), str(draft.parent)) as copy,
        copy.writing() as tx,
    ):
        migration.upgrade(tx)
        for table in salvage.ORIGINALS:
            copies.copy_table(source, tx, table)
        return _derive(tx, salvage.days_posted(source))


def rebuild_room(room: Ledger) -> tuple[Path, int]:
    """Rebuilds in place, all or nothing. Returns the copy that was kept, and how many entries had lost their day."""
    kept = _keep_room(room, "before-rebuild")
    with room.migrating() as tx:
        days = salvage.days_posted(tx)
        metadata.create_all(tx, salvage.DERIVED)
        tx.exec_driver_sql(f"TRUNCATE {', '.join(table.name for table in salvage.DERIVED)}")
        whole.mend_room(tx)
        days_lost = _derive(tx, days)
        tx.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in salvage.DERIVED)}")
    return kept, days_lost


def _keep_room(room: Ledger, occasion: str) -> Path:
    """Keeps a copy of the room as it is, or rebuilt if a derived table cannot be copied."""
    with passing_over(whole.UNREADABLE):
        return copies.keep_copy(room, occasion)
    with draft_beside(kept := copies.name_to_keep(room.backups, occasion)) as draft:
        rebuilt_copy(room, draft)
        put_in_place(draft, kept)
    return kept


def _derive(tx: Connection, days: dict[int, object]) -> int:
    salvage.derive_again(tx)
    for dispute in whole.erased_yet_kept(tx):
        private.erase_patron(tx, dispute)
    if not whole.numbers_rightly(tx):
        stations.start_station(tx)
    return salvage.keep_days(tx, days)

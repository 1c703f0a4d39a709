"""Putting a checked copy in a ledger's place, and keeping what was there."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.backup import copies
from runtwice.ledger.store import stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.store.schema import metadata
from runtwice.ledger.sync import roster


def replace_file(draft: Path, path: Path) -> Path | None:
    """Returns where the old file now is. At no moment is there no ledger at `path`."""
    kept = None
    if path.exists():
        _refuse_if_in_use(path)
        kept = Path(f"{path}.backups") / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
        kept.parent.mkdir(exist_ok=True)
        shutil.copymode(path, draft)
        shutil.copy2(path, kept)  # byte for byte, however damaged
        _keep_owner(path, draft, kept.parent, kept)
        with kept.open("r+b") as file:
            os.fsync(file.fileno())
    for suffix in copies.SIDECARS:
        # A log left behind would be played into the restored file.
        if (sidecar := Path(f"{path}{suffix}")).exists():
            sidecar.replace(f"{kept}{suffix}" if kept else f"{sidecar}.orphan")
    copies.put_in_place(draft, path)
    return kept


def _keep_owner(old: Path, *new: Path) -> None:
    """An administrator restores, and the dealer's account must still be able to write."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        for each in new:
            shutil.chown(each, old.stat().st_uid, old.stat().st_gid)


def _refuse_if_in_use(path: Path) -> None:
    """A window that has it open would go on writing to the file that was replaced."""
    if not path.is_file():
        raise RunTwiceError("not-a-ledger", "This is not a ledger's file. It was left as it is.", str(path))
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            message = "The ledger is in use. Close RunTwice on this computer, and try again."
            raise RunTwiceError("ledger-in-use", message, str(path)) from None


def replace_room(copy: Ledger, room: Ledger) -> Path | None:
    """All or nothing. Returns the backup of what the room held, if it held anything."""
    everything = ", ".join(metadata.tables)
    with room.writing() as tx, copy.reading() as source:
        tx.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")  # the copy may take minutes
        kept = copies.keep_copy(room, "replaced") if last_position(tx) else None
        tx.exec_driver_sql("ALTER TABLE entries DISABLE TRIGGER entries_no_change")
        tx.exec_driver_sql(f"TRUNCATE {everything}")
        tx.exec_driver_sql("ALTER TABLE entries ENABLE ALWAYS TRIGGER entries_no_change")
        copies.copy_rows(source, tx)
        for table, serial in (("entries", "position"), ("hands", "key"), ("inbox", "arrival")):
            sequence = f"pg_get_serial_sequence('{table}', '{serial}')"
            tx.exec_driver_sql(f"SELECT setval({sequence}, max({serial})) FROM {table}")
        stations.start_station(tx)
        roster.remake_roles(tx)
        roster.close_to_strangers(tx)
        tx.exec_driver_sql(f"ANALYZE {everything}")
    return kept

"""Making the derived tables, the indexes and the triggers again, from the tables that nothing can make again."""

from pathlib import Path

from sqlalchemy import Connection

from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.ledger.backup import copies
from runtwice.ledger.backup.drafts import draft_beside
from runtwice.ledger.store import deriving, migration, outside_chain, private, stations, structure, whole
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.salvage import DERIVED, ORIGINALS, without_indexes
from runtwice.ledger.store.schema import metadata
from runtwice.ledger.store.sqlite import sqlite_engine
from runtwice.saving import put_in_place


def refuse_if_beyond_it(ledger: Ledger) -> None:
    if faults := whole.faults_beyond_a_rebuild(ledger):
        message = (
            "The record itself is damaged, and a rebuild would only hide that. Nothing was changed. Restore a backup."
        )
        refuse([Problem("ledger-damaged", message, ledger.location), *faults[:20]])


def rebuilt_copy(ledger: Ledger, draft: Path) -> int:
    """Fills an empty file. Returns how many of the journal's entries had lost the day on which they were posted."""
    with (
        without_indexes(ledger) as source,
        Ledger(sqlite_engine(draft, patience=0), str(draft.parent)) as copy,
        copy.writing() as tx,
    ):
        migration.upgrade(tx)
        for table in ORIGINALS:
            copies.copy_table(source, tx, table)
        return _derive(tx, deriving.days_posted(source))


def rebuild_room(room: Ledger) -> tuple[Path, int]:
    """In place, and all or nothing. Returns the copy that was kept, and what `rebuilt_copy` does."""
    kept = keep_room(room, "before-rebuild")
    with room.migrating() as tx:
        days = deriving.days_posted(tx)
        metadata.create_all(tx, DERIVED)
        tx.exec_driver_sql(f"TRUNCATE {', '.join(table.name for table in DERIVED)}")
        structure.mend_room(tx)
        by_this_computer = _derive(tx, days)
        tx.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in DERIVED)}")
    return kept, by_this_computer


def keep_room(room: Ledger, occasion: str) -> Path:
    """As it is, or rebuilt if a derived table cannot be copied."""
    try:
        return copies.keep_copy(room, occasion)
    except RunTwiceError as error:
        if error.code not in whole.UNREADABLE:
            raise
    with draft_beside(kept := copies.name_to_keep(room.backups, occasion)) as draft:
        rebuilt_copy(room, draft)
        put_in_place(draft, kept)
    return kept


def _derive(tx: Connection, days: dict[int, object]) -> int:
    deriving.derive_again(tx)
    for dispute in outside_chain.erased_yet_kept(tx):
        private.erase_patron(tx, dispute)
    if not outside_chain.numbers_rightly(tx):
        stations.start_station(tx)
    return deriving.keep_days(tx, days)

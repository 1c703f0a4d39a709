"""Making the derived tables, the indexes and the triggers again, from the tables that nothing can make again."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, bindparam, insert, select, update

from runtwice.books.entry import envelope_of, is_newer
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.formats.input.fields import printable
from runtwice.ledger.backup import copies
from runtwice.ledger.backup.drafts import draft_beside
from runtwice.ledger.store import chain, deriving, migration, outside_chain, private, stations, structure, whole
from runtwice.ledger.store.calendars import PastCalendars
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.filing import NO_EFFECT
from runtwice.ledger.store.index import moment_at
from runtwice.ledger.store.salvage import DERIVED, ORIGINALS, readable_rows, without_indexes
from runtwice.ledger.store.schema import entries, journal, metadata, newer_entries
from runtwice.ledger.store.sqlite import sqlite_engine
from runtwice.saving import put_in_place


def refuse_if_beyond_it(ledger: Ledger) -> None:
    if faults := whole.faults_beyond_a_rebuild(ledger):
        message = (
            "The record itself is damaged, and a rebuild would only hide that. Nothing was changed. Restore a backup."
        )
        refuse([Problem("ledger-damaged", message, ledger.location), *faults[:20]])


def rebuilt_copy(ledger: Ledger, draft: Path) -> int:
    """Fills an empty file. Returns how many of the journal's entries went by this computer's time zone."""
    with (
        without_indexes(ledger) as source,
        Ledger(sqlite_engine(draft, patience=0), str(draft.parent)) as copy,
        copy.writing() as tx,
    ):
        migration.upgrade(tx)
        for table in ORIGINALS:
            copies.copy_table(source, tx, table)
        return _derive(tx, _days_posted(source))


def rebuild_room(room: Ledger) -> tuple[Path, int]:
    """In place, and all or nothing. Returns the copy that was kept, and what `rebuilt_copy` does."""
    kept = keep_room(room, "before-rebuild")
    with room.migrating() as tx:
        days = _days_posted(tx)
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


def _days_posted(tx: Connection) -> dict[int, object]:
    return {position: day for rows in readable_rows(tx, journal, "day") for position, day in rows or ()}


def _derive(tx: Connection, days: dict[int, object]) -> int:
    if newer := list(_newer_entries(tx)):
        tx.execute(insert(newer_entries), newer)
    deriving.derive_again(tx)
    for dispute in outside_chain.erased_yet_kept(tx):
        private.erase_patron(tx, dispute)
    if not outside_chain.numbers_rightly(tx):
        stations.start_station(tx)
    return _keep_days(tx, days)


def _newer_entries(tx: Connection) -> Iterator[dict[str, object]]:
    rows = select(entries.c.hand_id, entries.c.body).where(entries.c.kind != NO_EFFECT)
    for hand_id, body in tx.execute(rows.execution_options(yield_per=chain.BATCH)):
        with suppress(RunTwiceError):
            if is_newer((entry := envelope_of(body)).kind, entry.version):
                kind, version = printable(entry.kind)[:60], min(entry.version, 2**31 - 1)
                yield {"id": entry.id, "station": entry.station, "kind": kind, "version": version, "hand_id": hand_id}


def _keep_days(tx: Connection, days: dict[int, object]) -> int:
    """With no time zone set, only the old journal knows the day on which the computer of the time posted an entry."""
    past, moved, unknown = PastCalendars(tx), [], 0
    rows = select(*journal.c["position", "day", "posted_at"]).where(~journal.c.late)
    for position, day, posted_at in tx.execute(rows.execution_options(yield_per=chain.BATCH)):
        if days.get(position) != day and past.at(position).goes_by_this_computer(moment_at(posted_at)):
            if days.get(position) in (day - 1, day + 1):
                moved.append({"at": position, "day": days[position]})
            else:
                unknown += 1
    if moved:
        tx.execute(update(journal).where(journal.c.position == bindparam("at")), moved)
    return unknown

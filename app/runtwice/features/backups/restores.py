"""Putting a backup in a ledger's place, and a supervisor's review of that."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from runtwice.books.entry import RUNTWICE, Entry, base_of, code_of
from runtwice.books.payloads import Restored, RestoreReviewed
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.features.backups.actions import Backup, check_copy
from runtwice.features.room.joining import set_up_room
from runtwice.features.room.tables import names_by_role
from runtwice.features.room.words import entries_in_words
from runtwice.features.staff.access import allow, has_staff, signed_for
from runtwice.features.staff.controls import is_own_ruling
from runtwice.features.staff.settings import settings_in_force
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import printable
from runtwice.ledger.backup import copies, replaced, restoring
from runtwice.ledger.backup.copies import draft_beside
from runtwice.ledger.opening import open_draft, open_ledger
from runtwice.ledger.store import chain, stations, whole
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger, Transaction, passing_over
from runtwice.ledger.store.heads import heads
from runtwice.ledger.store.sqlite import backups_folder
from runtwice.ledger.sync import intake, roster
from runtwice.ledger.sync.intake import WaitReason
from runtwice.ledger.upgrade import secrets
from runtwice.paths import data_folder, expanded

_CANNOT_BE_READ = (*whole.UNREADABLE, "newer-ledger", "ledger-missing")


@dataclass(frozen=True, slots=True)
class Restore:
    """What a restore put in place."""

    hands: int
    kept: Path | None  # what it replaced
    rebuilt: bool  # the backup's derived tables were wrong, and were made again
    entered: Restored


@dataclass(frozen=True, slots=True)
class UnreviewedRestore:
    """A restore that no supervisor has signed for."""

    entry: Entry
    restored: Restored
    table: str  # in a room, where it was a table's own ledger
    returning: tuple[str, ...]  # a line for each ruling that a table has given back, and that counts once it is signed


def restore(backup: Path, location: str, sign: Callable[[Ledger], Signer | None] = lambda _ledger: None) -> Restore:
    """Checks a copy of the backup in full, and only then puts it in the ledger's place. The backup is not changed.

    `sign` is asked for a manager of the ledger that is to be replaced, if that has staff.
    """
    backup = expanded(backup)
    if not backup.is_file():
        raise RunTwiceError("not-found", "There is no such backup.", str(backup))
    if is_url(location):
        with draft_beside(data_folder() / "restore.db") as draft:
            checked = _checked(backup, draft, for_room=True)
            with open_draft(draft, str(backup)) as copy, set_up_room(location) as room:
                manager = _manager_of(room, sign)
                with restoring.replacing_room(room, copy) as kept:
                    entered = _enter(copy, backup, kept, kept, manager)
    else:
        path = expanded(location).resolve()
        if path.exists() and path.samefile(backup):
            raise RunTwiceError("bad-value", "That is the ledger itself. Give a backup of it.", str(backup))
        name, manager = copies.name_to_keep(backups_folder(path), "replaced"), _manager_at(path, sign)
        with restoring.replacing_file(path, name) as draft:
            checked, kept = _checked(backup, draft, for_room=False), name if path.exists() else None
            with open_draft(draft, str(path)) as copy:
                entered = _enter(copy, backup, path, kept, manager)
        secrets.move_out_after_restore(path, backup, kept)
    return Restore(checked.hands, kept, bool(checked.faults), entered)


def _manager_at(path: Path, sign: Callable[[Ledger], Signer | None]) -> str:
    """As `_manager_of`, for a file. It is opened for writing only if it has staff, so a damaged one stays as it is."""
    if not path.is_file():
        return ""
    with passing_over(_CANNOT_BE_READ):
        with Ledger.read_only(path) as unopened:
            if not has_staff(unopened):
                return ""
        with open_ledger(path) as ledger:
            return _manager_of(ledger, sign)
    return ""


def _manager_of(ledger: Ledger, sign: Callable[[Ledger], Signer | None]) -> str:
    """The name of the manager who signs. It is empty where there are no staff, or they cannot be read."""
    with passing_over(_CANNOT_BE_READ):
        if not has_staff(ledger):
            return ""
        if (by := sign(ledger)) is None:
            raise RunTwiceError("not-allowed", "This ledger has staff, so a manager must sign to replace it.", "--by")
        allow(ledger, by, Restored.signing.role, Restored.signing.action)
        return by.name
    return ""


def _checked(backup: Path, draft: Path, *, for_room: bool) -> Backup:
    copies.copy_file(backup, draft)
    if not (checked := check_copy(draft, str(backup))).restores:
        refuse([Problem("backup-faulty", "It does not verify. Nothing was restored.", str(backup)), *checked.faults])
    with open_draft(draft, str(backup)) as copy, copy.reading() as tx:
        if stations.is_room(tx) != for_room:
            whose = "This is not a room's backup" if for_room else "This is a room's backup: give the room as --db"
            raise RunTwiceError("wrong-backup", f"{whose}. Nothing was restored.", str(backup))
    return checked


def _enter(copy: Ledger, backup: Path, old: Path | None, kept: Path | None, manager: str) -> Restored:
    with copy.writing() as tx:
        found = replaced.read_replaced(old, tx)
        # The old chain went on after this backup was made. To write on it again would fork it.
        codes = {code_of(base_of(name)) for name in [*heads(tx), stations.this_station(tx)]}
        codes |= {code for table in roster.all_tables(tx) for code in table.codes}
        stations.start_station(tx, stations.new_station(codes | found.codes))
        staff = replaced.keep_staff_changes(tx, found)
        joined = replaced.keep_later_tables(tx, found)
        replaced.keep_keys(tx, found)
        replaced.keep_later_patrons(tx, found)
        controls = replaced.keep_controls(tx, found)
        retired, erased = replaced.keep_tables_shut_out(tx, found), copies.erase_again(tx, found.later)
        restored = Restored(
            printable(str(backup.absolute())),
            printable(str(kept or "")),
            found.read,
            hands_left=len(found.hands),
            entries_left=found.entries,
            closes_left=found.closes,
            staff_kept=tuple(map(printable, staff)),
            retirements_kept=tuple(map(printable, retired)),
            tables_kept=tuple(map(printable, joined)),
            erasures_kept=erased,
            dropped=tuple(found.dropped),
            controls_kept=controls,
        )
        chain.append(tx, restored, manager or RUNTWICE)
    return restored


def restores_to_review(ledger: Ledger) -> list[UnreviewedRestore]:
    """The restores that nobody has signed for, oldest first. A room also has those of its tables."""
    with ledger.reading() as tx:
        return _unreviewed(tx)


def _unreviewed(tx: Transaction) -> list[UnreviewedRestore]:
    if not (restores := intake.unreviewed_restores(tx)):
        return []
    names = names_by_role(tx)
    tables = [names.get(stations.owner_of(tx, entry.station), "") for entry in restores]
    returning = entries_in_words(intake.bodies_held(tx, WaitReason.RETURNED), settings_in_force(tx))
    return [
        UnreviewedRestore(entry, entry.payload, table, () if table else returning)
        for entry, table in zip(restores, tables, strict=True)
        if isinstance(entry.payload, Restored)
    ]


def review_restore(ledger: Ledger, by: Signer, restore_id: str, note: str = "") -> None:
    note = typed(note, "note")
    with signed_for(ledger, by, RestoreReviewed.signing) as tx:
        if (found := next((each for each in _unreviewed(tx) if each.entry.id == restore_id), None)) is None:
            raise RunTwiceError("not-found", "That restore has been reviewed already.")
        if is_own_ruling(tx, by, [found.entry.actor], Role.SUPERVISOR):
            raise RunTwiceError("own-ruling", f"{by.name} made this restore, so another supervisor must review it.")
        chain.append(tx, RestoreReviewed(restore_id, note), by.name)

"""Backups, on demand and daily with rotation. A copy is only called one if it would restore."""

import os
import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path

from runtwice.background import in_own_process
from runtwice.books.listing import Search
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.backup import copies, restoring
from runtwice.ledger.backup.copies import discard, draft_beside
from runtwice.ledger.opening import open_draft
from runtwice.ledger.store import search, stations, whole
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.sync import roster
from runtwice.paths import expanded
from runtwice.saving import put_in_place

DAILY_KEPT = 14
_MOST_FAULTS = 20
_SECOND_PLACE = "second-place"  # it is kept in the safe, so that no copy of the ledger writes its backups there too
# They are rotated by their serial number, so that a wrong clock cannot make the newest look the oldest.
_DAILY = re.compile(r"daily-(?P<serial>\d+)-(?P<day>[\d-]{10})\.db")


@dataclass(frozen=True, slots=True)
class Backup:
    """A copy that was made and checked."""

    path: Path
    hands: int
    faults: tuple[Problem, ...]  # of what it was copied from
    restores: bool  # with faults too, if a rebuild of the copy mended them all


def back_up(ledger: Ledger, path: Path) -> Backup:
    """Copies the ledger to a new file, which appears only once it is checked. A faulty copy gets another name."""
    path = expanded(path)
    if path.is_dir():
        path /= f"runtwice-{_now():%Y%m%d-%H%M%S}.db"
    if path.exists():
        raise RunTwiceError("file-exists", "There is a file of that name. It was left as it is.", str(path))
    return _back_up(ledger, path, copies.name_to_keep(path.parent, f"faulty-{path.stem[:40]}"))


def _back_up(ledger: Ledger, path: Path, if_faulty: Path, *, apart: bool = False) -> Backup:
    # Reading a room also takes in what its tables have sent.
    of_the_server = whole.database_faults(ledger) if ledger.is_room else []
    with draft_beside(path) as draft:
        try:
            copies.copy_ledger(ledger, draft)
        except RunTwiceError:
            if not whole.a_rebuild_mends(ledger, of_the_server):
                raise
            draft.write_bytes(b"")
            restoring.rebuilt_copy(ledger, draft)
        copy = in_own_process(check_copy, draft, ledger.location) if apart else check_copy(draft, ledger.location)
        put_in_place(draft, path := path if copy.restores else if_faulty)
    if copy.restores and ledger.is_room:
        with suppress(RunTwiceError), ledger.writing() as tx:  # the backup is good, also if this cannot be noted
            stations.set_local_value(tx, "backed up", roster.server_time(tx).isoformat())
    return replace(copy, path=path, faults=(*of_the_server, *copy.faults)[:_MOST_FAULTS])


def check_copy(draft: Path, copy_of: str) -> Backup:
    """Checks a copy, for both `backup` and `restore`. If only its derived tables are wrong, it is rebuilt."""
    with draft_beside(draft) as mended:
        with open_draft(draft, copy_of) as copy:
            faults = tuple(whole.faults(copy)[:_MOST_FAULTS])
            if not whole.a_rebuild_mends(copy, faults):
                return Backup(draft, hands_in(copy), faults, restores=not faults)
            restoring.rebuilt_copy(copy, mended)
        with open_draft(mended, copy_of) as copy:
            hands, restores = hands_in(copy), not whole.faults(copy)
        if restores:
            mended.replace(draft)
    return Backup(draft, hands, faults, restores)


def last_good_backup(room: Transaction) -> datetime | None:
    """When the room was last backed up well, on any computer."""
    noted = stations.local_value(room, "backed up")
    return datetime.fromisoformat(noted) if noted else None


def hands_in(ledger: Ledger) -> int:
    """How many hands the ledger has, or 0 if damage keeps them from being counted."""
    try:
        with ledger.reading() as tx:
            return search.count(tx, Search())
    except RunTwiceError as error:
        if error.code not in whole.UNREADABLE:
            raise
        return 0


def daily_backups(folder: Path) -> list[Path]:
    """The daily backups in this folder, oldest first."""
    found = [(int(named["serial"]), path) for path in folder.glob("*") if (named := _DAILY.fullmatch(path.name))]
    return [path for _serial, path in sorted(found)]


def second_place(ledger: Ledger) -> Path | None:
    """The other folder that this computer puts the ledger's daily backups in."""
    return Path(kept) if (kept := ledger.safe.get(_SECOND_PLACE)) else None


def fit_for_backups(ledger: Ledger, folder: Path) -> Path:
    folder = expanded(folder).absolute()
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):  # noqa: PTH112 (too long a name raises)
        message = f"{printable(str(folder))} is not a folder that can be written to."
        raise RunTwiceError("bad-value", message, "second_place")
    if folder.resolve() in (ledger.backups.resolve(), ledger.backups.resolve().parent):
        message = "The backups are there already. Choose a folder on another disk."
        raise RunTwiceError("bad-value", message, "second_place")
    return folder


def set_second_place(ledger: Ledger, folder: Path | None) -> None:
    """Chooses where daily backups are also copied. Each ledger gets its own folder there, so several can share."""
    if folder is None:
        return ledger.safe.forget(_SECOND_PLACE)
    folder, before = fit_for_backups(ledger, folder), second_place(ledger)
    own = before if before and before.parent == folder else folder / f"runtwice-backups-{secrets.token_hex(4)}"
    try:
        own.mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise RunTwiceError("cannot-write", f"It cannot be written: {error.strerror}.", "second_place") from None
    return ledger.safe.put(_SECOND_PLACE, str(own))


def copy_to_second_place(ledger: Ledger, *, rotate: bool, again: bool = False) -> Path | None:
    """Copies the newest daily backup to the second place, if there is one, and returns the copy.

    A copy of the same day that is already there is kept, unless it is to be copied `again`.
    """
    if not (folder := second_place(ledger)) or not (newest := next(reversed(daily_backups(ledger.backups)), None)):
        return None
    if not folder.is_dir():  # to make it again would put it on the wrong disk
        message = "The second place for backups is not there. Connect its disk, or choose another."
        raise RunTwiceError("cannot-write", message, str(folder))
    day, earlier = newest.name[-len("2026-06-01.db") :], daily_backups(folder)
    if earlier and earlier[-1].name.endswith(day) and not again:
        return earlier[-1]
    with draft_beside(path := _next_daily(folder, earlier, day)) as draft:
        shutil.copyfile(newest, draft)
        put_in_place(draft, path)
    if rotate:
        _rotate(earlier, day)
    return path


def _next_daily(folder: Path, earlier: list[Path], ending: str) -> Path:
    serial = int(earlier[-1].name.split("-")[1]) + 1 if earlier else 1
    return folder / f"daily-{serial:05}-{ending}"


def _rotate(earlier: list[Path], todays_ending: str) -> None:
    other_days = [path for path in earlier if not path.name.endswith(todays_ending)]
    for path in set(earlier) - set(other_days[-(DAILY_KEPT - 1) :]):
        discard(path)


def daily_backup_is_due(ledger: Ledger, today: date | None = None) -> bool:
    with ledger.reading() as tx:
        if not last_position(tx):
            return False
    return not any(path.name.endswith(f"{today or _now().date()}.db") for path in daily_backups(ledger.backups)[-1:])


def make_daily_backup(ledger: Ledger, today: date | None = None, *, apart: bool = False) -> Backup:
    """Makes today's backup, in place of any earlier one of today. While the ledger has faults, none is deleted.

    A window asks for the check to be made `apart`, in a process of its own.
    """
    today = today or _now().date()
    earlier, ending = daily_backups(ledger.backups), f"{today}.db"
    backup = _back_up(
        ledger, _next_daily(ledger.backups, earlier, ending), ledger.backups / f"faulty-{ending}", apart=apart
    )
    if not backup.faults:
        _rotate(earlier, ending)
    return backup


def _now() -> datetime:
    return datetime.now().astimezone()

"""Backups: on demand, daily with rotation, and the restore that checks one."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path

from runtwice.books.listing import Search
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.ledger.backup import copies, restoring
from runtwice.ledger.opening import open_draft
from runtwice.ledger.store import search, stations, verify
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.chain_check import chain_faults
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import last_position
from runtwice.paths import data_folder, expanded
from runtwice.services.room_setup import set_up_room

DAILY_KEPT = 14

_MOST_FAULTS = 20
_A_DAY = 24 * 60 * 60
# They are rotated by their serial number, so that a wrong clock cannot make the newest look the oldest.
_DAILY = re.compile(r"daily-(?P<serial>\d+)-(?P<day>[\d-]{10})\.db")


@dataclass(frozen=True, slots=True)
class Backup:
    """A backup that was made."""

    path: Path
    hands: int
    faults: tuple[Problem, ...]  # in its chains, and so in the ledger's


@dataclass(frozen=True, slots=True)
class Restored:
    """What a restore put in place."""

    hands: int
    kept: Path | None  # what it replaced


def back_up(ledger: Ledger, path: Path) -> Backup:
    """The file appears only once it is whole, and never over another."""
    path = expanded(path)
    if path.is_dir():
        path /= f"runtwice-{datetime.now().astimezone():%Y%m%d-%H%M%S}.db"
    if path.exists():
        raise RunTwiceError("file-exists", "There is a file of that name. It was left as it is.", str(path))
    return _back_up(ledger, path)


def _back_up(ledger: Ledger, path: Path) -> Backup:
    with copies.draft_beside(path) as draft:
        copies.copy_ledger(ledger, draft)
        with open_draft(draft, ledger.location) as copy, copy.reading() as tx:
            backup = Backup(path, search.count(tx, Search()), tuple(islice(chain_faults(tx), _MOST_FAULTS)))
        copies.put_in_place(draft, path)
    return backup


def daily_backups(ledger: Ledger) -> list[Path]:
    """Oldest first."""
    found = [
        (int(named["serial"]), path) for path in ledger.backups.glob("*") if (named := _DAILY.fullmatch(path.name))
    ]
    return [path for _serial, path in sorted(found)]


def daily_backup_is_due(ledger: Ledger, today: date | None = None) -> bool:
    with ledger.reading() as tx:
        if not last_position(tx):
            return False
    return not any(path.name.endswith(f"{today or _today()}.db") for path in daily_backups(ledger)[-1:])


def make_daily_backup(ledger: Ledger, today: date | None = None) -> Backup:
    """A second on one day replaces the first. While the ledger has faults, no older backup is given up."""
    today = today or _today()
    earlier = daily_backups(ledger)
    serial = int(earlier[-1].name.split("-")[1]) + 1 if earlier else 1
    backup = _back_up(ledger, ledger.backups / f"daily-{serial:05}-{today}.db")
    if not backup.faults:
        other_days = [path for path in earlier if not path.name.endswith(f"{today}.db")]
        for path in set(earlier) - set(other_days[-(DAILY_KEPT - 1) :]):
            _discard(path)
    for draft in ledger.backups.glob(".*.part"):  # left by a backup that was cut short
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _A_DAY:
                _discard(draft)
    return backup


def _discard(path: Path) -> None:
    for suffix in ("", *copies.SIDECARS):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def _today() -> date:
    return datetime.now().astimezone().date()


def restore(backup: Path, location: str) -> Restored:
    """Checks a copy of the backup in full, and only then puts it in the ledger's place. The backup is not changed."""
    backup = expanded(backup)
    if not backup.is_file():
        raise RunTwiceError("not-found", "There is no such backup.", str(backup))
    path = data_folder() / "restore.db" if is_url(location) else expanded(location).resolve()
    if path.exists() and path.samefile(backup):
        raise RunTwiceError("bad-value", "That is the ledger itself. Give a backup of it.", str(backup))
    with copies.draft_beside(path) as draft:
        copies.copy_file(backup, draft)
        with open_draft(draft, str(backup)) as copy:
            hands = _checked(copy, for_room=is_url(location))
            if is_url(location):
                with set_up_room(location) as room:
                    return Restored(hands, restoring.replace_room(copy, room))
            with copy.writing() as tx:
                # The old chain went on after this backup was made. To write on it again would fork it.
                stations.start_station(tx)
        return Restored(hands, restoring.replace_file(draft, path))


def _checked(copy: Ledger, *, for_room: bool) -> int:
    with copy.reading() as tx:
        if stations.is_room(tx) != for_room:
            whose = "This is not a room's backup" if for_room else "This is a room's backup: give the room as --db"
            raise RunTwiceError("wrong-backup", f"{whose}. Nothing was restored.", copy.location)
        if faults := list(islice(verify.faults(tx), _MOST_FAULTS)):
            refuse([Problem("backup-faulty", "It does not verify. Nothing was restored.", copy.location), *faults])
        return search.count(tx, Search())

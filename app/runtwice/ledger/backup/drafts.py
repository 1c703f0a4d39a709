"""The file in which a copy is made before it takes its name, and sweeping up those that a kill left."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.connections import sqlite3
from runtwice.saving import part_beside

SIDECARS = ("-wal", "-shm", "-journal")

_LOCK = "-lock"
_DRAFT = re.compile(r"(\..*\.[0-9a-f]{12}\.part)(-lock)?")
_A_DAY = 24 * 60 * 60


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
    """SQLite's locks end with their process, on every system."""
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

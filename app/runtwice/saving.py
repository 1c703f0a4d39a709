"""Writing a file under a temporary name and then renaming it, so that nobody ever finds half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.paths import expanded, is_ledger_in_use


@contextmanager
def part_beside(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is gone afterwards, unless it was put in place."""
    part = path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.part")
    part.touch(0o600, exist_ok=False)
    try:
        yield part
    finally:
        with suppress(OSError):
            part.unlink()


def put_in_place(part: Path, path: Path) -> None:
    with part.open("r+b") as file:
        os.fsync(file.fileno())
    part.replace(path)
    with suppress(OSError):  # Windows and some network file systems cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place if the block ends well. If not, what was there stays, and nothing is left."""
    with part_beside(path) as part:
        with part.open("wb") as out:
            yield out
        put_in_place(part, path)


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """Like `replacing`, for a name that a person gave. It refuses to replace a ledger, and explains any failure."""
    try:
        final = Path(os.path.realpath(expanded(path)))
        _refuse_to_replace(final)
        with replacing(final) as out:
            yield out
    except OSError as error:
        raise RunTwiceError("bad-file", f"It cannot be written: {error.strerror}.", printable(str(path))) from error


def _refuse_to_replace(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise RunTwiceError("bad-file", "This is not a file. Give the name of the file to write.", printable(str(path)))
    if _is_ledger(path):
        raise RunTwiceError("bad-file", "This is a ledger, and is never written over.", printable(str(path)))


def _is_ledger(path: Path) -> bool:
    if path.name.endswith(("-wal", "-shm")) or is_ledger_in_use(path):
        return True
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\x00"

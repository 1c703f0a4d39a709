"""Writing a file so that its name never stands on half of it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.paths import expanded


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """If the block does not end well, whatever was at `path` is still there, and nothing else is left."""
    try:
        final = Path(os.path.realpath(expanded(path)))
        _refuse_to_replace(final)
        part = final.with_name(f".runtwice-{secrets.token_hex(6)}.part")
        try:
            with part.open("xb") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            part.replace(final)
        finally:
            with suppress(OSError):
                part.unlink()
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
    # One that is in use is told by its log: to open and close it here would drop SQLite's locks on it.
    if path.name.endswith(("-wal", "-shm")) or Path(f"{path}-wal").exists():
        return True
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\x00"

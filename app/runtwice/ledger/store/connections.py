"""Connections to a ledger's file that keep their locks, whatever else the process does with that file.

SQLite's locks are POSIX locks, and a process loses all of those on a file when it closes any descriptor of it. The next
program to close the ledger would then delete the live log. So the locks that matter are taken a second time, as Linux's
open-file-description locks, which only their own descriptor can drop. Windows' locks are of that kind already.
"""

import os
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

if sys.platform == "linux":
    import fcntl

if TYPE_CHECKING:
    import sqlite3  # noqa: TID251
else:
    from pysqlite3 import dbapi2 as sqlite3  # Python's own is the system's, which may be years old

__all__ = ["OLDEST_SQLITE", "LockingConnection", "connect", "sqlite3"]

OLDEST_SQLITE = (3, 51, 3)  # before it, two connections that write and checkpoint at once can lose a commit

# Each is a start and a length. SQLite's file format fixes the first two, and leaves the third unused.
_Bytes = tuple[int, int]
_IN_USE: _Bytes = (0x4000_0002, 510)  # of the database. While it is locked, nobody deletes the log
_INDEX_IN_USE: _Bytes = (128, 1)  # of the -shm file. While it is locked, nobody starts the log's index afresh
_WRITING: _Bytes = (0x4000_0200, 1)  # of the database
_PAUSE = 0.005  # seconds between tries for a turn


def _set_lock(descriptor: int, kind: str, where: _Bytes) -> None:
    """Raises BlockingIOError if another process is in the way."""
    if sys.platform == "linux":
        types = {"read": fcntl.F_RDLCK, "write": fcntl.F_WRLCK, "none": fcntl.F_UNLCK}
        fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", types[kind], os.SEEK_SET, *where, 0))


class _FileLocks:
    """One process's locks on one ledger. Its connections share them, since closing a descriptor drops SQLite's own."""

    by_file: ClassVar[dict[tuple[int, int], "_FileLocks"]] = {}
    changing: ClassVar = threading.RLock()  # the collector may close a connection at any moment

    def __init__(self, path: Path, file: tuple[int, int]) -> None:
        self.file, self.connections = file, 0
        self.may_write = os.access(path, os.W_OK)
        self.database = os.open(path, os.O_RDWR if self.may_write else os.O_RDONLY)
        self.index: int | None = None
        self.writer = threading.Lock()  # threads share the descriptor, and so its locks

    def keep_log(self, path: Path) -> None:
        """Stops other programs from deleting the log. Call it once SQLite holds the same locks on it."""
        if self.index is None:
            _set_lock(self.database, "read", _IN_USE)
            self.index = os.open(f"{path}-shm", os.O_RDONLY)
            _set_lock(self.index, "read", _INDEX_IN_USE)

    def let_go_of_log(self) -> None:
        """Lets SQLite fold the log into the database as it closes, if nobody else has it open."""
        if self.index is not None:
            _set_lock(self.index, "none", _INDEX_IN_USE)
            _set_lock(self.database, "none", _IN_USE)

    @contextmanager
    def turn(self, patience: float) -> Iterator[None]:
        give_up = time.monotonic() + patience
        if not self.writer.acquire(timeout=patience):
            raise TimeoutError
        try:
            while not self._begin_writing():
                if time.monotonic() > give_up:
                    raise TimeoutError
                time.sleep(_PAUSE)
            yield
        finally:
            with self.changing:
                if self.connections:  # Ctrl+C closes the connection first, and the last one takes the descriptor along
                    _set_lock(self.database, "none", _WRITING)
            self.writer.release()

    def _begin_writing(self) -> bool:
        with suppress(BlockingIOError):
            _set_lock(self.database, "write", _WRITING)
            return True
        return False


class LockingConnection(sqlite3.Connection):
    """A connection that holds its file's locks until it is closed."""

    locks: _FileLocks | None = None
    patience = 0.0

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """Keeps other writers out, even if SQLite's own lock is dropped meanwhile. Raises TimeoutError."""
        with self.locks.turn(self.patience) if self.locks and self.locks.may_write else nullcontext():
            yield

    def close(self) -> None:
        with _FileLocks.changing:
            locks, self.locks = self.locks, None
            if locks:
                locks.connections -= 1
            if locks is None or locks.connections:
                return super().close()
            del _FileLocks.by_file[locks.file]
            locks.let_go_of_log()
            try:
                return super().close()
            finally:
                for descriptor in filter(None, (locks.index, locks.database)):
                    os.close(descriptor)

    def __del__(self) -> None:
        if self.locks:
            self.close()


def connect(path: Path, patience: float) -> LockingConnection:
    """Opens a connection on which the driver begins no transaction, so that a change of schema is inside ours."""
    connection = sqlite3.connect(
        path, timeout=patience, isolation_level=None, check_same_thread=False, factory=LockingConnection
    )
    connection.patience = patience
    try:
        if sys.platform == "linux":
            _share_locks(connection, path.resolve())
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # an erased patron leaves no bytes behind
        connection.execute("PRAGMA cache_spill = 8000")  # pages. A long import would write its indexes again and again
        if connection.locks and connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            with _FileLocks.changing:
                connection.locks.keep_log(path.resolve())
    except BaseException:
        connection.close()
        raise
    return connection


def _share_locks(connection: LockingConnection, path: Path) -> None:
    found = path.stat()
    file = found.st_dev, found.st_ino
    with _FileLocks.changing:
        connection.locks = _FileLocks.by_file[file] = _FileLocks.by_file.get(file) or _FileLocks(path, file)
        connection.locks.connections += 1

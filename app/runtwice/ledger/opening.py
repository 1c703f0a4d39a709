"""Opening a ledger, and bringing it up to date."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.backup.copies import copy_ledger, keep_copy
from runtwice.ledger.store import deriving, migration, stations
from runtwice.ledger.store.address import is_url, read_address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.sqlite import read_only_engine, refuse_if_lost, sqlite_engine
from runtwice.paths import expanded

CANNOT_WRITE = ("ledger-read-only", "ledger-unavailable", "disk-full", "disk-error")

_ASKED_LESS = ("0001", "0002")  # the schemas under which an entry had fewer checks to pass


def open_ledger(location: str | Path, patience: float = 30) -> Ledger:
    """A file's path or a room's URL. Creates the ledger on first use. A writer waits `patience` seconds for another."""
    ledger: Ledger
    if is_url(location):
        from runtwice.ledger.room_ledger import RoomLedger  # a table that stands alone needs no driver

        ledger = RoomLedger(read_address(str(location)), patience)
    else:
        path = expanded(location)
        ledger = Ledger(sqlite_engine(path, patience), str(path))
    return _brought_up_to_date(ledger, back_up=True)


@contextmanager
def open_to_read(location: str) -> Iterator[Ledger]:
    """Makes no file: a ledger that is not there reads as empty. It also reads a disk that is read-only or full."""
    with ExitStack() as stack:
        if is_url(location):
            yield stack.enter_context(open_ledger(location))
            return

        def in_passing() -> Path:
            return Path(stack.enter_context(TemporaryDirectory(prefix="runtwice-"))) / "ledger.db"

        if not os.path.lexists(path := expanded(location)):
            refuse_if_lost(path)
            ledger = _brought_up_to_date(Ledger(sqlite_engine(in_passing(), 0), str(path)), back_up=False)
        else:
            try:
                ledger = open_ledger(path)
            except RunTwiceError as error:
                if error.code not in CANNOT_WRITE:
                    raise
                if _is_behind(ledger := stack.enter_context(Ledger(read_only_engine(path), str(path)))):
                    copy_ledger(ledger, copy := in_passing())
                    ledger = open_draft(copy, str(path))
        yield stack.enter_context(ledger)


def open_to_sign(location: str) -> AbstractContextManager[Ledger]:
    """A key must outlive the command, so a ledger that is not there is made."""
    return open_to_read(location) if is_url(location) or os.path.lexists(expanded(location)) else open_ledger(location)


def open_draft(draft: Path, copy_of: str) -> Ledger:
    """A copy that is to be checked. It must be a ledger already, and errors name what it is a copy of."""
    try:
        ledger = Ledger(sqlite_engine(draft, patience=0), copy_of)
    except RunTwiceError as error:
        raise RunTwiceError(error.code, error.problems[0].message, copy_of) from None
    with closing(ledger), ledger.reading() as tx:
        if migration.revision_of(tx, copy_of) is None:
            raise migration.not_a_ledger(copy_of)
    return _brought_up_to_date(ledger, back_up=False)


def _brought_up_to_date(ledger: Ledger, *, back_up: bool) -> Ledger:
    try:
        if _is_behind(ledger):
            _upgrade(ledger, back_up=back_up)
        ledger.retry_waiting()
    except BaseException:
        ledger.close()
        raise
    return ledger


def _is_behind(ledger: Ledger) -> bool:
    with ledger.connection() as tx:
        if not migration.is_current(migration.revision_of(tx, ledger.location)):
            return True
        with suppress(DBAPIError):  # damage to a derived table must not keep `rebuild` from opening the ledger
            return bool(deriving.kinds_now_known(tx))
    return False


def _upgrade(ledger: Ledger, *, back_up: bool) -> None:
    with ledger.migrating() as tx:
        # Asked again: another process may have done it while this one waited.
        if not migration.is_current(revision := migration.revision_of(tx, ledger.location)):
            if revision and back_up:
                keep_copy(ledger, f"before-upgrade-from-{revision}")
            migration.upgrade(tx)
            if revision in _ASKED_LESS:
                deriving.take_up_release(tx)
            else:
                deriving.derive_again(tx)
        if revision is None:
            station = stations.start_station(tx)
            if ledger.is_room:
                stations.set_authorities(tx, [station])
        deriving.take_up_kinds_now_known(tx)

"""Opening a ledger, and bringing it up to date."""

from contextlib import closing
from pathlib import Path

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.backup.copies import keep_copy
from runtwice.ledger.store import deriving, migration, stations
from runtwice.ledger.store.address import is_url, read_address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.sqlite import sqlite_engine
from runtwice.paths import expanded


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
        with ledger.connection() as tx:
            behind = not migration.is_current(migration.revision_of(tx, ledger.location)) or deriving.kinds_now_known(
                tx
            )
        if behind:
            _upgrade(ledger, back_up=back_up)
        ledger.retry_waiting()
    except BaseException:
        ledger.close()
        raise
    return ledger


def _upgrade(ledger: Ledger, *, back_up: bool) -> None:
    with ledger.migrating() as tx:
        # Asked again: another process may have done it while this one waited.
        if not migration.is_current(revision := migration.revision_of(tx, ledger.location)):
            if revision and back_up:
                keep_copy(ledger, f"before-upgrade-from-{revision}")
            migration.upgrade(tx)
            deriving.derive_again(tx)
        if revision is None:
            station = stations.start_station(tx)
            if ledger.is_room:
                stations.set_authorities(tx, [station])
        deriving.take_up_kinds_now_known(tx)

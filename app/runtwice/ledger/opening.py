"""Opening a ledger, and bringing it up to date."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from runtwice import __version__
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.backup.copies import copy_ledger, keep_copy
from runtwice.ledger.store import calendars, migration, stations
from runtwice.ledger.store.address import is_url, read_address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.schema import REVISION
from runtwice.ledger.store.sqlite import refuse_if_lost, sqlite_engine
from runtwice.ledger.upgrade import entries, secrets
from runtwice.paths import expanded

CANNOT_WRITE = ("ledger-read-only", "ledger-unavailable", "disk-full", "disk-error")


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
    """Opens a ledger even on a read-only or full disk. One that is not there reads as empty, and no file is made."""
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
                if _is_behind(ledger := stack.enter_context(Ledger.read_only(path))):
                    copy_ledger(ledger, copy := in_passing())
                    with suppress(RunTwiceError), ledger.reading() as tx:  # it is read even if the disk is full
                        secrets.keep(ledger.safe, secrets.secrets_in(tx))
                    ledger = open_draft(copy, str(path))
        yield stack.enter_context(ledger)


def open_to_watch(url: str) -> Ledger:
    """Opens a room as it is: nothing is made, upgraded or taken in."""
    from runtwice.ledger.room_ledger import RoomLedger

    with ExitStack() as unless_fit:
        room = unless_fit.enter_context(RoomLedger(read_address(url), patience=5).taking_in_only())
        if _is_behind(room):
            message = (
                f"This room is not set up for RunTwice {__version__}. Open the podium, or run: runtwice room setup"
            )
            raise RunTwiceError("no-room", message, room.location)
        unless_fit.pop_all()
    return room


def open_to_sign(location: str) -> AbstractContextManager[Ledger]:
    """As `open_to_read`, but a ledger that is not there is made, since its key must outlive the command."""
    return open_to_read(location) if is_url(location) or os.path.lexists(expanded(location)) else open_ledger(location)


def open_draft(draft: Path, copy_of: str) -> Ledger:
    """Opens a copy that is to be checked. It must be a ledger already, and errors name what it is a copy of."""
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
        is_current = migration.revision_of(tx, ledger.location) == REVISION
        return not (is_current and migration.was_last_opened_by_this_version(tx, ledger.location))


def _upgrade(ledger: Ledger, *, back_up: bool) -> None:
    """Migrates the ledger. Without `back_up` it is a temporary copy, and any secrets in it are thrown away."""
    with ledger.migrating() as tx:
        # Asked again: another process may have done it while this one waited.
        if (revision := migration.revision_of(tx, ledger.location)) != REVISION:
            if revision and back_up:
                secrets.copy_to_safe(ledger, tx)
                keep_copy(ledger, f"before-upgrade-from-{revision}")
                secrets.make_private(ledger)
            migration.upgrade(tx)
            secrets.take_out(tx)
            calendars.take_zone(tx, calendars.own_zone(tx) or calendars.computers_zone())
            if revision:
                entries.take_over(tx, revision)
        if revision is None:
            station = stations.start_station(tx)
            if ledger.is_room:
                stations.set_authorities(tx, [station])
        if stations.is_room(tx):
            stations.ruling_keys(tx)  # now, so that its first backup has one
        if not migration.was_last_opened_by_this_version(tx, ledger.location):
            stations.set_local_value(tx, "version", __version__)
    if revision and back_up and not ledger.is_room:
        ledger.scrub()  # until the log is folded in, the file still has the pages that held the secrets

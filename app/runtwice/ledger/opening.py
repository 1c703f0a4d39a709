"""Opening a ledger, and bringing it up to date."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.backup.copies import copy_ledger, keep_copy
from runtwice.ledger.store import calendars, migration, stations
from runtwice.ledger.store.address import is_url, read_address
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.sqlite import read_only_engine, refuse_if_lost, sqlite_engine
from runtwice.ledger.upgrade import entries
from runtwice.ledger.upgrade.secrets import close_to_others, keep, secrets_in, take_out, take_out_of_copy
from runtwice.paths import expanded

CANNOT_WRITE = ("ledger-read-only", "ledger-unavailable", "disk-full", "disk-error")

_ASKED_LESS = ("0001", "0002", "0003", "0004")  # the schemas under which an entry had fewer checks to pass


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
                    with suppress(RunTwiceError), ledger.reading() as tx:  # it is read even if the disk is full
                        keep(ledger.safe, secrets_in(tx))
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
        is_current = migration.is_current(migration.revision_of(tx, ledger.location))
        return not (is_current and migration.was_last_opened_by_this_version(tx, ledger.location))


def _upgrade(ledger: Ledger, *, back_up: bool) -> None:
    """With no `back_up` it is a copy in passing, which keeps none of the secrets that it may hold."""
    with ledger.migrating() as tx:
        # Asked again: another process may have done it while this one waited.
        if not migration.is_current(revision := migration.revision_of(tx, ledger.location)):
            if revision and back_up:
                _make_safe(ledger, tx, revision)
            migration.upgrade(tx)
            take_out(tx)
            calendars.take_zone(tx, calendars.own_zone(tx) or calendars.computers_zone())
            if revision:
                days = entries.days_posted(tx)
                entries.take_up_release(tx, asked_less=revision in _ASKED_LESS)
                entries.keep_days(tx, days)
        if revision is None:
            station = stations.start_station(tx)
            if ledger.is_room:
                stations.set_authorities(tx, [station])
        if not migration.was_last_opened_by_this_version(tx, ledger.location):
            migration.note_this_release(tx)
    if revision and back_up and not ledger.is_room:
        ledger.scrub()  # until the log is folded in, the file still has the pages that held the secrets


def _make_safe(ledger: Ledger, tx: Transaction, revision: str) -> None:
    """Before a migration: the secrets go into the safe, and a backup is made that lacks them."""
    if secrets := secrets_in(tx):
        _refuse_as_administrator(ledger)
        keep(ledger.safe, secrets)
    keep_copy(ledger, f"before-upgrade-from-{revision}")
    for backup in ledger.backups.glob("*.db"):
        take_out_of_copy(backup)
    close_to_others(ledger)


def _refuse_as_administrator(ledger: Ledger) -> None:
    """The secrets would go into root's safe, where the ledger's owner could not reach them."""
    if not ledger.is_room and hasattr(os, "geteuid") and os.geteuid() == 0 != Path(ledger.location).stat().st_uid:
        message = "This ledger is another user's, and is yet to be upgraded. Open it once as that user."
        raise RunTwiceError("ledger-read-only", message, ledger.location)

"""What a window has done for it in the background: syncing with the room, and the daily backup."""

import logging
import threading
import time
from dataclasses import dataclass, replace
from enum import StrEnum
from random import uniform
from typing import Any

from runtwice.background import Worker
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync.exchange import waiting_to_go
from runtwice.services.backups import daily_backup_is_due, make_daily_backup
from runtwice.services.sync import room_of, sync_table

log = logging.getLogger(__name__)


class SyncState(StrEnum):
    """A table stands in one of these ways towards its room."""

    ALONE = "alone"
    IN_STEP = "in-step"
    SENDING = "sending"
    APART = "apart"
    TROUBLE = "trouble"


@dataclass(frozen=True, slots=True)
class MaintenanceStatus:
    """This status says how the sync and the backup last went."""

    step: SyncState = SyncState.ALONE
    words: str = ""
    backup_trouble: str = ""
    arrivals: int = 0  # how many entries have come down since the start
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Pace:
    """The pace says how often maintenance does each thing, in seconds."""

    poll: float = 0.2  # at the table's own ledger, for something to send
    sync: float = 15  # with nothing to send
    retry: float = 3
    first_backup: float = 30  # after the start, which it must not slow
    backup: float = 600


class Maintenance:
    """Maintenance syncs and backs up a ledger, and never makes the dealer wait: read `status` at any time."""

    def __init__(self, ledger: Ledger, pace: Pace | None = None) -> None:
        self.status = MaintenanceStatus()
        self._ledger = ledger
        self._pace = pace or Pace()
        self._changing = threading.Lock()
        # Apart, so that a floor call never queues behind a backup.
        self._syncing, self._backing_up = Worker("sync"), Worker("backup")
        self._position = -1
        self._due = 0.0

    def start(self) -> None:
        self._backing_up.repeat(self._back_up, self._backup_failed, self._pace.first_backup, self._pace.backup)
        if not self._ledger.is_room:
            self._syncing.repeat(self._sync_if_due, self._sync_failed, 0, self._pace.poll)

    def stop(self) -> None:
        """A sync or a backup that is cut short loses nothing."""
        for worker in (self._syncing, self._backing_up):
            worker.stop(0.5)

    def _sync_if_due(self) -> None:
        position = self._ledger.last_position()
        if position != self._position or time.monotonic() >= self._due:
            self._position = position
            # Tables that all lost the room at once should not all call back at once.
            self._due = time.monotonic() + self._pace.sync * uniform(0.8, 1.2)
            if room_of(self._ledger):
                self._sync()
            else:
                self._report(SyncState.ALONE, "", "")

    def _sync_failed(self, error: RunTwiceError) -> None:
        self._report(SyncState.TROUBLE, _("Not in step"), str(error))

    def _sync(self) -> None:
        if self.status.step in (SyncState.ALONE, SyncState.IN_STEP) and (waiting := self._waiting()):
            self._report(SyncState.SENDING, _("{count} to send").format(count=waiting), _("Sending to the room."))
        try:
            synced = sync_table(self._ledger)
        except RunTwiceError as error:
            if error.code != "room-unreachable":
                raise
            self._due = time.monotonic() + self._pace.retry * uniform(0.8, 1.2)
            waiting = self._waiting()
            words = _("No contact with the room: {count} to send") if waiting else _("No contact with the room")
            detail = _("Carry on: hands are kept here, and sent when the room answers.")
            self._report(SyncState.APART, words.format(count=waiting), f"{detail} {error}")
            return
        self._change(arrivals=self.status.arrivals + synced.received)
        if synced.in_step:
            self._report(SyncState.IN_STEP, _("In step"), _("The room has every hand of this table's."))
        else:
            self._report(SyncState.TROUBLE, _("Not in step"), synced.problems[0].message)

    def _waiting(self) -> int:
        with self._ledger.reading() as tx:
            return waiting_to_go(tx)

    def _back_up(self) -> None:
        if daily_backup_is_due(self._ledger):
            faults = make_daily_backup(self._ledger, apart=True).faults
            self._change(backup_trouble=_("The ledger is not whole. Run: runtwice verify") if faults else "")

    def _backup_failed(self, error: RunTwiceError) -> None:
        self._change(backup_trouble=_("Today's backup failed. {why}").format(why=error))

    def _report(self, step: SyncState, words: str, detail: str) -> None:
        if step is not self.status.step and {step, self.status.step} & {SyncState.APART, SyncState.TROUBLE}:
            log.warning("%s. %s", words, detail)
        self._change(step=step, words=words, detail=detail)

    def _change(self, **fields: Any) -> None:
        with self._changing:
            self.status = replace(self.status, **fields)

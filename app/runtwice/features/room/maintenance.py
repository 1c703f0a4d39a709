"""What a window has done for it in the background: the sync, the daily backup, the clock, and the watch for calls."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from random import uniform
from typing import Any

from runtwice.background import Worker, ignore
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import copy_to_second_place, daily_backup_is_due, make_daily_backup
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.disputes.erasing import erase_in_backups
from runtwice.features.hands.recording import clock_trouble
from runtwice.features.room.podium import Podium, look, look_at_calls
from runtwice.features.room.sync import Line, Synced, room_of
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.sync import roster
from runtwice.ledger.sync.calls import PODIUM
from runtwice.ledger.sync.exchange import waiting_to_go

_TICK = 1  # seconds between the podium's full looks, so a lost notification delays a call no longer than that
_BREATH = 0.08  # seconds after a look at the calls. In a rush, a look and a repaint for each would slow the answers
_BEAT = 3  # seconds between heartbeats. After five missed ones, the room takes its podium to be off
log = logging.getLogger(__name__)


class SyncState(StrEnum):
    """How a table stands towards its room."""

    ALONE = "alone"
    IN_STEP = "in-step"
    SENDING = "sending"
    DELIVERED = "delivered"  # to the room's inbox, where nothing has checked it yet
    APART = "apart"
    TROUBLE = "trouble"


@dataclass(frozen=True, slots=True)
class MaintenanceStatus:
    """How the sync, the backup and the clock stand."""

    step: SyncState = SyncState.ALONE
    words: str = ""
    backup_trouble: str = ""
    arrivals: int = 0  # how many entries have come down since the start
    detail: str = ""
    clock_trouble: str = ""
    call_trouble: str = ""  # why a floor call is not at the podium


@dataclass(frozen=True, slots=True)
class Pace:
    """How often each thing is done, in seconds."""

    poll: float = 1  # at the table's own ledger, for what another program has written there
    sync: float = 15  # with nothing to send
    retry: float = 3
    first_backup: float = 30  # after the start, which it must not slow
    backup: float = 600
    first_key: float = 60


class Maintenance:
    """Syncs and backs up a ledger, and never makes the dealer wait: read `status` at any time."""

    def __init__(self, ledger: Ledger, pace: Pace | None = None, arrived: Callable[[], object] = lambda: None) -> None:
        """`arrived` is called, on another thread, as soon as entries have come down."""
        self._ledger, self._arrived = ledger, arrived
        self._line: Line | None = None
        self._pace = pace or Pace()
        self._last = MaintenanceStatus()
        self._changing = threading.Lock()
        # Apart, so that a floor call never queues behind a backup, nor the status behind a room that does not answer.
        self._workers = {name: Worker(name) for name in ("sync", "backup", "unsent", "clock", "key")}
        self._position = self._counted_at = -1
        self._due = self._backup_due = 0.0
        self._not_whole = False
        self._unsent, self._unsent_since = 0, 0.0

    @property
    def status(self) -> MaintenanceStatus:
        """The status as the last sync left it, brought up to date with what has been written since."""
        last, unsent = self._last, self._unsent
        if not unsent:
            return last
        if last.step is SyncState.APART or time.monotonic() - self._unsent_since > self._pace.retry:
            last = replace(last, call_trouble=_("Not sent: call out"))
        if last.step is SyncState.APART:
            return replace(last, words=_("No contact with the room: {count} to send").format(count=unsent))
        if last.step is SyncState.TROUBLE:
            return last
        words = _("{count} to send").format(count=unsent)
        return replace(last, step=SyncState.SENDING, words=words, detail=_("Sending to the room."))

    def start(self) -> None:
        pace, workers = self._pace, self._workers
        workers["backup"].repeat(self._back_up_if_due, self._backup_failed, pace.first_backup, pace.retry)
        workers["key"].repeat(self._have_a_key, ignore, pace.first_key, pace.backup)
        workers["clock"].repeat(self._check_clock, ignore, 0, pace.retry)
        if not self._ledger.is_room:
            self._line = line = Line(self._ledger)
            self._ledger.after_writing = self._wake
            line.wake()
            workers["sync"].repeat(partial(self._sync_if_due, line), self._sync_failed, 0, 0)
            workers["unsent"].repeat(self._count_unsent, ignore, 0, pace.retry)

    def stop(self) -> None:
        """Stops without waiting long. A sync or a backup that is cut short loses nothing."""
        for worker in self._workers.values():
            worker.stop(0)
        if self._line:
            self._workers["sync"].submit(self._line.close, ignore, ignore)
            self._line.wake()
        for worker in self._workers.values():
            worker.wait(0.5)

    def _wake(self) -> None:
        self._workers["unsent"].wake()
        if self._line:
            self._line.wake()

    def _check_clock(self) -> None:
        trouble = clock_trouble(self._ledger)
        if trouble:  # the room may know that it has been set
            self._due = min(self._due, time.monotonic() + self._pace.retry)
        self._change(clock_trouble=trouble)

    def _count_unsent(self) -> None:
        position = self._ledger.last_position()
        if position == self._counted_at and not self._unsent:
            return
        with self._ledger.reading() as tx:
            unsent = waiting_to_go(tx)
        if not self._unsent or unsent < self._unsent:
            self._unsent_since = time.monotonic()
        self._counted_at, self._unsent = position, unsent

    def _sync_if_due(self, line: Line) -> None:
        has_news = line.wait(self._pace.poll)
        if self._workers["sync"].is_stopping:
            return
        position = self._ledger.last_position()
        if has_news or position != self._position or time.monotonic() >= self._due:
            self._position = position
            self._sync_again_in(self._pace.sync)
            if room_of(self._ledger):
                self._sync(line)
            else:
                self._report(SyncState.ALONE, "", "")

    def _sync_again_in(self, seconds: float) -> None:
        # Tables that all lost the room at once should not all call back at once.
        self._due = time.monotonic() + seconds * uniform(0.8, 1.2)

    def _sync_failed(self, error: RunTwiceError) -> None:
        if error.code == "room-unreachable":
            self._sync_again_in(self._pace.retry)
            detail = _("Carry on: hands are kept here, and sent when the room answers.")
            self._report(SyncState.APART, _("No contact with the room"), f"{detail} {error}")
        else:
            self._sync_again_in(self._pace.sync)
            cut_off = error.code in ("room-refused", "not-enrolled", "other-version")
            words = _("Cut off from the room") if cut_off else _("Not in step")
            self._report(SyncState.TROUBLE, words, str(error))

    def _sync(self, line: Line) -> None:
        synced = line.sync()
        if synced.received:
            with self._ledger.reading() as tx:
                if not waiting_to_go(tx):  # then what came down is no reason to sync again
                    self._position = last_position(tx)
            self._change(arrivals=self._last.arrivals + synced.received)
            self._arrived()
        if line.must_ask:
            self._sync_again_in(self._pace.retry)
        if (synced.sent or synced.received) and (synced.lags or synced.unchecked):
            self._due = min(self._due, time.monotonic() + self._pace.retry)
        self._report_sync(synced)

    def _report_sync(self, synced: Synced) -> None:
        call = "" if synced.podium_is_on else _("Podium off: call out")
        if synced.lags and (synced.sent or synced.received):
            self._report(SyncState.SENDING, _("Catching up"), synced.problems[0].message, call)
        elif synced.problems:
            self._report(SyncState.TROUBLE, _("Not in step"), synced.problems[0].message, call)
        elif synced.unchecked:
            words = _("Sent") if synced.podium_is_on else _("Sent: the podium is off")
            self._report(SyncState.DELIVERED, words, synced.verdict, call)
        else:
            self._report(SyncState.IN_STEP, _("In step"), _("The room has every hand of this table's."), call)

    def _have_a_key(self) -> None:
        """In a room, makes this computer's signing key before it first prints, so that the page for phones has it."""
        if self._ledger.is_room or room_of(self._ledger):
            from runtwice.features.exports.certificates import signing_key  # its library is slow to load

            signing_key(self._ledger)

    def _back_up_if_due(self) -> None:
        """Makes the daily backup. A ledger that was not whole is checked again, so that the alarm can go."""
        if time.monotonic() < self._backup_due:
            return
        erase_in_backups(self._ledger)  # an erasure may have come from another computer
        if daily_backup_is_due(self._ledger):
            self._not_whole = bool(make_daily_backup(self._ledger, apart=True).faults)
        elif self._not_whole:
            self._not_whole = not verify_ledger(self._ledger).ok
        copy_to_second_place(self._ledger, rotate=not self._not_whole)
        self._backup_due = time.monotonic() + self._pace.backup
        self._change(backup_trouble=_("The ledger is not whole. Run: runtwice verify") if self._not_whole else "")

    def _backup_failed(self, error: RunTwiceError) -> None:
        if error.code == "room-unreachable":
            return  # the window says so itself, and the next turn tries again
        self._backup_due = time.monotonic() + self._pace.backup / 10
        self._change(backup_trouble=_("Today's backup failed. {why}").format(why=error))

    def _report(self, step: SyncState, words: str, detail: str, call_trouble: str = "") -> None:
        if step is not self._last.step and {step, self._last.step} & {SyncState.APART, SyncState.TROUBLE}:
            log.warning("%s. %s", words, detail)
        self._change(step=step, words=words, detail=detail, call_trouble=call_trouble)

    def _change(self, **fields: Any) -> None:
        with self._changing:
            self._last = replace(self._last, **fields)


def beat(room: Ledger) -> None:
    """Tells the tables and any monitor that the podium is on. It raises if the room cannot store what they send."""
    if room.cannot_take_in:
        raise room.cannot_take_in
    with room.taking_in_only().writing() as tx:
        roster.try_the_disk(tx)
        roster.note_heartbeat(tx)


class PodiumWatch:
    """Looks at the room whenever a call is made or answered, and hands on what it sees, or why it cannot see."""

    def __init__(self, room: Ledger, seen: Callable[[Podium | RunTwiceError], object]) -> None:
        assert room.address
        self._room, self._seen, self._worker = room.taking_in_only(), seen, Worker("podium")
        address = room.address
        self._worker.repeat(lambda: self._watch(address), seen, 0, _TICK)
        # Apart, since a write waits for its turn and a look must not.
        self._heart, self._alarm, self._has_looked = Worker("heartbeat"), "", threading.Event()
        self._heart.repeat(partial(self._beat, room), self._beat_failed, 0, _BEAT)

    def stop(self) -> None:
        self._worker.stop(0)
        self._heart.stop(0)
        self._heart.submit(self._sign_off, ignore, ignore)
        self._heart.wait(0.5)  # the program may be about to end

    def _beat(self, room: Ledger) -> None:
        if self._has_looked.wait(_TICK):
            self._has_looked.clear()
            beat(room)
            self._alarm = ""

    def _beat_failed(self, error: RunTwiceError) -> None:
        if error.code not in ("ledger-locked", "room-unreachable"):  # the one passes, and a look reports the other
            words = _("The room cannot store hands or floor calls. Tell the dealers to call out. {why}")
            self._alarm = words.format(why=error.problems[0].message)

    def _sign_off(self) -> None:
        with self._room.writing() as tx:
            roster.forget_heartbeat(tx)

    def _watch(self, address: Address) -> None:
        from runtwice.ledger.store import postgres  # only a room needs the driver

        with postgres.session(address) as line:
            last = None
            while not self._worker.is_stopping:
                line.listen(PODIUM)  # first, so that no call falls between a look and the listening
                self._seen(last := replace(look(self._room, last), alarm=self._alarm))
                self._has_looked.set()
                next_tick = time.monotonic() + _TICK
                while (
                    (left := next_tick - time.monotonic()) > 0 and line.notices(left) and not self._worker.is_stopping
                ):
                    self._seen(last := look_at_calls(self._room, last))
                    time.sleep(_BREATH)

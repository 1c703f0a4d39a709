"""Starting the table: which set-up it has, where its draft is kept, and what it does once it is up."""

import gc
import hashlib
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from runtwice.background import ignore
from runtwice.core.cards import DECK
from runtwice.core.games import Game
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.core.ranking import best_high
from runtwice.formats.input.table_file import TableSetup, read_table_file
from runtwice.output.terms import dotted
from runtwice.paths import data_folder
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.tasks import AfterPaint
from runtwice.ui.table.forms import rule_change_form
from runtwice.ui.table.ledger_client import LedgerClient
from runtwice.ui.table.settings import before_any_setup, with_rules
from runtwice.ui.table.storage import DraftStorage, from_file
from runtwice.ui.table.window import MakeFloor, TableWindow

if TYPE_CHECKING:
    from runtwice.features.room.maintenance import Maintenance

_POLL, _CATCH_UP = 200, 30_000  # milliseconds
_AFTER_FIRST_PAINT = 50  # milliseconds: loading the ledger's code competes with the window


def table_window(ledger: str, table_file: Path | None, make_floor: MakeFloor) -> TableWindow:
    folder, lock = _own_folder(ledger)
    storage, client = DraftStorage(folder, AfterPaint()), LedgerClient(ledger)
    wanted = remembered = storage.load_setup()
    if table_file:
        wanted, habits = from_file(read_table_file(table_file, client.saved_rules), remembered, storage.load_habits())
        storage.save_habits(habits)
    setup = wanted or before_any_setup()
    if remembered and not _change_rules_unsigned(client, remembered, setup):
        setup = with_rules(setup, remembered.hand.rules)
    if table_file:
        storage.save_setup(setup)

    window = TableWindow(setup, storage, client, make_floor)
    if wanted is None:
        window.presenter.settings.is_new = True
        window.presenter.refresh()
    StatusPoller(window)
    window.closed.connect(lambda: lock.unlock())  # the lambda also keeps the lock alive

    def once_up() -> None:
        window.up = True
        if wanted and wanted != setup:
            window.once_caught_up(lambda: window.ask(rule_change_form(window.presenter, wanted)))
        else:
            window.presenter.catch_up()
        window.run(_warm_up, lambda _nothing: gc.freeze(), ignore)
        for path in storage.unreadable:
            tell(window, _("A saved file could not be read"), _("It was put aside as {path}").format(path=path))

    QTimer.singleShot(_AFTER_FIRST_PAINT, window, once_up)
    return window


def _warm_up() -> None:
    """Builds the ranking tables now, so that the first showdown does not wait for them."""
    best_high(Game.HOLDEM, DECK[:2], DECK[2:7])


def _change_rules_unsigned(client: LedgerClient, remembered: TableSetup, setup: TableSetup) -> bool:
    """Logs the change to a set-up file's rules, or gives False if a supervisor has to sign for it.

    A new version of the room's own rules needs neither.
    """
    old, new = remembered.hand.rules, setup.hand.rules
    try:
        if old != new and not (old.name == new.name and new in client.room_facts().rule_sets):
            client.change_rules(setup.hand.table, old, new, None)
    except RunTwiceError as error:
        if error.code != "not-allowed":
            raise
        return False
    return True


def _own_folder(ledger: str) -> tuple[Path, QLockFile]:
    """The folder for this table's draft, and its lock. A second window on the same ledger gets another."""
    place = ledger if "://" in ledger else Path(ledger).expanduser().resolve()
    name = hashlib.sha256(os.fsencode(place)).hexdigest()[:12]
    for number in count(1):
        folder = data_folder() / "tables" / f"{name}-{number}"
        with suppress(OSError):  # the first save will say so
            folder.mkdir(parents=True, exist_ok=True)
        lock = QLockFile(str(folder / "lock"))
        lock.setStaleLockTime(0)  # stale only once its process is gone
        if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError:
            break
    return folder, lock


class StatusPoller(QObject):
    """Starts the sync and the backup, and shows on the table how they and the saving go."""

    _arrived = Signal()

    def __init__(self, window: TableWindow) -> None:
        super().__init__(window)
        self.maintenance: Maintenance | None = None
        self._window = window
        self._arrivals = 0
        self._save_failure = ""
        self._timers = [QTimer(self, interval=_POLL), QTimer(self, interval=_CATCH_UP)]
        for timer, poll in zip(self._timers, (self._poll, self._catch_up), strict=True):
            timer.timeout.connect(poll)
            timer.start()
        self._arrived.connect(self._poll)
        window.closed.connect(self._stop)

    def _poll(self) -> None:
        window, table = self._window, self._window.presenter
        if table.storage.failure != self._save_failure:  # a save fails only after the screen was drawn
            self._save_failure = table.storage.failure
            table.refresh()
        if self.maintenance is None:
            self._start_once_open()
            return
        status = self.maintenance.status
        words = dotted(
            status.clock_trouble and _("⚠ Wrong clock"), status.words, status.backup_trouble and _("⚠ No backup")
        )
        window.room_detail = " ".join(filter(None, [status.detail or status.words, status.backup_trouble]))
        troubles = status.clock_trouble, status.call_trouble
        if (words, *troubles) != (window.room_status, table.clock_trouble, table.call_trouble):
            window.room_status, table.clock_trouble, table.call_trouble = words, *troubles
            table.refresh()
        if status.arrivals != self._arrivals:  # a ruling on this very hand, perhaps
            self._arrivals = status.arrivals
            table.catch_up()

    def _catch_up(self) -> None:
        """Reads the ledger again, since another window or a command may have changed the rules or ruled on the hand."""
        if self._window.jobs.idle:
            self._window.presenter.catch_up()

    def _start_once_open(self) -> None:
        """Starts the sync and the backup once the ledger is open. If that fails, the next poll tries again."""
        ledger = self._window.presenter.client.opened
        if ledger is None or not self._window.jobs.idle:
            return

        def make() -> "Maintenance":
            from runtwice.features.room.maintenance import Maintenance

            return Maintenance(ledger, arrived=self._arrived.emit)

        def start(maintenance: "Maintenance") -> None:
            self.maintenance = maintenance
            maintenance.start()

        self._window.run(make, start, ignore)

    def _stop(self) -> None:
        for timer in self._timers:
            timer.stop()
        if self.maintenance:
            self.maintenance.stop()

"""What goes on beside the game: keeping in step with the room, and the daily backup. The dealer never waits for it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from runtwice.background import ignore
from runtwice.core.language import _
from runtwice.ui.table.window import TableWindow
from runtwice.wording.terms import dotted

if TYPE_CHECKING:
    from runtwice.services.maintenance import Maintenance

_POLL, _CATCH_UP = 500, 30_000  # milliseconds


class StatusPoller(QObject):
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
        words = dotted(status.words, _("⚠ No backup") if status.backup_trouble else "")
        window.room_detail = " ".join(filter(None, [status.detail or status.words, status.backup_trouble]))
        if words != window.room_status:
            window.room_status = words
            window.redraw()
        if status.arrivals != self._arrivals:  # a ruling on this very hand, perhaps
            self._arrivals = status.arrivals
            table.catch_up()

    def _catch_up(self) -> None:
        """Another window or a command may have changed the rules, or ruled on this hand."""
        if self._window.jobs.idle:
            self._window.presenter.catch_up()

    def _start_once_open(self) -> None:
        """If it fails, the next poll tries again."""
        ledger = self._window.presenter.client.opened
        if ledger is None or not self._window.jobs.idle:
            return

        def make() -> "Maintenance":
            from runtwice.services.maintenance import Maintenance

            return Maintenance(ledger)

        def start(maintenance: "Maintenance") -> None:
            self.maintenance = maintenance
            maintenance.start()

        self._window.run(make, start, ignore)

    def _stop(self) -> None:
        for timer in self._timers:
            timer.stop()
        if self.maintenance:
            self.maintenance.stop()

"""What goes on beside the game: keeping in step with the room, and the daily backup. The dealer never waits for it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from runtwice.core.language import _
from runtwice.ui.table.window import TableWindow

if TYPE_CHECKING:
    from runtwice.services.maintenance import Maintenance

_GLANCE, _CATCH_UP = 500, 30_000  # milliseconds


class StatusPoller(QObject):
    def __init__(self, window: TableWindow) -> None:
        super().__init__(window)
        self.maintenance: Maintenance | None = None
        self._window = window
        self._starting = False
        self._arrivals = 0
        self._save_failure = ""
        self._timers = [QTimer(self, interval=_GLANCE), QTimer(self, interval=_CATCH_UP)]
        for timer, chore in zip(self._timers, (self._glance, self._catch_up), strict=True):
            timer.timeout.connect(chore)
            timer.start()
        window.closed.connect(self._stop)

    def _glance(self) -> None:
        window, table = self._window, self._window.presenter
        if table.storage.failure != self._save_failure:  # a save fails only after the screen was drawn
            self._save_failure = table.storage.failure
            table.refresh()
        if self.maintenance is None:
            self._start_once_open()
            return
        status = self.maintenance.status
        words = " · ".join(filter(None, [status.words, _("⚠ No backup") if status.backup_trouble else ""]))
        window.room_detail = " ".join(filter(None, [status.detail or status.words, status.backup_trouble]))
        if words != window.room_status:
            window.room_status = words
            window.redraw()
        if status.arrivals != self._arrivals:  # a ruling on this very hand, perhaps
            self._arrivals = status.arrivals
            table.paperwork.catch_up()

    def _catch_up(self) -> None:
        """Another window or a command may have changed the rules, or ruled on this hand."""
        if self._window.jobs.idle:
            self._window.presenter.paperwork.catch_up()

    def _start_once_open(self) -> None:
        ledger = self._window.presenter.paperwork.client.opened
        if ledger is None or self._starting:
            return

        def make() -> "Maintenance":
            from runtwice.services.maintenance import Maintenance

            return Maintenance(ledger)

        def start(maintenance: "Maintenance") -> None:
            self.maintenance = maintenance
            maintenance.start()

        self._starting = True
        self._window.run(make, start, lambda _logged: None)

    def _stop(self) -> None:
        for timer in self._timers:
            timer.stop()
        if self.maintenance:
            self.maintenance.stop()

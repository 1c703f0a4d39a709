"""Notices when nobody has touched a window, or any of its dialogs, for a while."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QWindow
from PySide6.QtWidgets import QWidget

SECOND = 1_000  # milliseconds

_ACTIVITY = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.TouchBegin)


class IdleWatch(QObject):
    """This watch signals when its window is idle. A dealer's taps on the table window do not count."""

    idle = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.idle)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.focusWindowChanged.connect(self._watch)

    def allow(self, seconds: int) -> None:
        """Starts the wait, unless one of this length is under way."""
        if not self.timer.isActive() or self.timer.interval() != seconds * SECOND:
            self.timer.start(seconds * SECOND)
            self._watch(self._window.windowHandle())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ACTIVITY and self.timer.isActive():
            self.timer.start()
        return False

    def _watch(self, window: QWindow | None) -> None:
        ours = self._window.windowHandle()
        if ours and window and (window is ours or ours.isAncestorOf(window)):
            window.installEventFilter(self)

"""The podium's bell."""

import shutil
import sys
import time
from collections.abc import Iterable

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QApplication, QWidget

from runtwice.paths import bundled

_AGAIN_AFTER = 10  # seconds
# Qt's own sound needs QtMultimedia, which would double the installer, and X11's bell is silent on most desktops.
_PLAYERS = "paplay", "pw-play", "aplay", "afplay"


def ring() -> None:
    sound = str(bundled("resources") / "sounds" / "call.wav")
    if sys.platform == "win32":
        import winsound

        winsound.PlaySound(sound, winsound.SND_FILENAME | winsound.SND_ASYNC)
    elif player := next(filter(None, map(shutil.which, _PLAYERS)), None):
        QProcess.startDetached(player, [sound])
    else:
        QApplication.beep()


class Bell:
    """Rings for each new floor call, and again every few seconds until somebody answers."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._heard: set[str] = set()
        self._rang_at = 0.0

    def keep_up(self, unanswered: Iterable[str]) -> None:
        calls, now = set(unanswered), time.monotonic()
        if calls - self._heard or (calls and now - self._rang_at >= _AGAIN_AFTER):
            self._rang_at = now
            ring()
            QApplication.alert(self._window)
        self._heard = calls

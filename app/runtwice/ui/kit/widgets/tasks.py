"""Slow work runs off the window's thread. Its answer arrives back on that thread."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget
from shiboken6 import isValid

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.progress import Progress
from runtwice.ui.kit.widgets.basics import button, row
from runtwice.ui.kit.widgets.dialogs import Dialog, tell

_T = TypeVar("_T")


class Cancelled(Exception):
    pass


class Task(QObject):
    """Nothing is called back once `owner` is gone or the task is cancelled."""

    progressed = Signal(int)  # in thousandths
    ended = Signal()  # however it ended, just before the callback
    _answered = Signal()

    def __init__(
        self,
        owner: QObject,
        work: Callable[[Progress], _T],
        done: Callable[[_T], object],
        failed: Callable[[RunTwiceError], object] | None = None,
    ) -> None:
        super().__init__(QCoreApplication.instance())  # so that it outlives an owner that closes first
        self._owner, self._done, self._failed = owner, done, failed
        self._outcome: Any = None
        self._cancelled = False
        self._reported = 0.0
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)

    def start(self) -> "Task":
        self._thread.start()
        return self

    def cancel(self) -> None:
        self._cancelled = True

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _progress(self, done: int, total: int) -> None:
        if self._cancelled:
            raise Cancelled
        if total and time.monotonic() - self._reported > 0.05:
            self._reported = time.monotonic()
            self.progressed.emit(1000 * done // total)

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            self._outcome = work(self._progress)
        except Exception as error:
            self._outcome = error
        if isValid(self):
            self._answered.emit()

    def _deliver(self) -> None:
        self.deleteLater()
        if not isValid(self._owner):
            return
        cancelled = self._cancelled
        self.ended.emit()
        if cancelled:
            return
        if not isinstance(self._outcome, Exception):
            self._done(self._outcome)
        elif not isinstance(self._outcome, RunTwiceError):
            raise self._outcome  # for the exception hook, which logs and shows it
        elif self._failed:
            self._failed(self._outcome)
        else:
            tell(self._owner if isinstance(self._owner, QWidget) else None, _("That did not work"), str(self._outcome))


def in_background(
    owner: QObject,
    work: Callable[[], _T],
    done: Callable[[_T], object],
    failed: Callable[[RunTwiceError], object] | None = None,
) -> Task:
    """With no `failed`, a RunTwiceError is shown in a box."""
    return Task(owner, lambda _progress: work(), done, failed).start()


class _Bar(QProgressBar):
    """Merely busy, until the work says how far it is."""

    def advance(self, thousandths: int) -> None:
        self.setMaximum(1000)
        self.setValue(thousandths)


def with_progress(
    owner: QWidget,
    title: str,
    work: Callable[[Progress], _T],
    done: Callable[[_T], object],
    failed: Callable[[RunTwiceError], object] | None = None,
) -> Task:
    """The same, behind a dialog with a progress bar and Cancel."""
    task = Task(owner, work, done, failed)
    box = Dialog(owner, title)
    bar = _Bar(maximum=0, textVisible=False)
    bar.setAccessibleName(title)
    task.progressed.connect(bar.advance)
    task.ended.connect(box.accept)
    box.rejected.connect(task.cancel)
    box.present(bar, row(None, button(_("Cancel"), box.reject)))
    return task.start()

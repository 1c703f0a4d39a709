"""Work for a `Worker`, with its answer brought back to the window's thread."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget
from shiboken6 import isValid

from runtwice.background import Cancelled, Failed, Progress, Worker
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import explained
from runtwice.ui.kit.widgets.basics import button, column, empty, fill, holding, label, paragraph, row
from runtwice.ui.kit.widgets.dialogs import Dialog, tell

_T = TypeVar("_T")
_BELOW_REPAINTS = Qt.EventPriority.LowEventPriority.value - 1
_ROUNDS = 3  # of the event loop: a layout asks for its repaint only in the round after its own


class Task(QObject):
    """One piece of background work. Nothing is called back once its owner is gone or it is cancelled."""

    progressed = Signal(int)  # in thousandths
    ended = Signal()  # however it ended, just before the callback
    _answered = Signal(object)

    def __init__(self, owner: QObject, worker: Worker | None = None) -> None:
        super().__init__(QCoreApplication.instance())  # so that it outlives an owner that closes first
        self._owner, self.worker = owner, worker or Worker("task")
        self._cancelled = self._should_stop = False
        self._reported = 0
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> "Task":
        self.worker.submit(work, partial(self._answer, done), partial(self._answer, failed))
        return self

    def cancel(self) -> None:
        self._cancelled = self._should_stop = True

    def ask_to_stop(self) -> None:
        """Cancels the work at its next report of progress. If it finishes before that, it is called back as usual."""
        self._should_stop = True

    def progress(self, done: int, total: int) -> None:
        """Reports how far the work is, and raises if it was cancelled. Pass it to work that takes a `Progress`."""
        if self._should_stop:
            self._cancelled = True
            raise Cancelled
        if total and (thousandths := 1000 * done // total) != self._reported:
            self._reported = thousandths
            self.progressed.emit(thousandths)

    def _answer(self, callback: Callable[[_T], object], outcome: _T) -> None:
        if isValid(self):
            self._answered.emit(partial(callback, outcome))

    def _deliver(self, callback: Callable[[], object]) -> None:
        self.deleteLater()
        if isValid(self._owner):
            cancelled = self._cancelled
            self.ended.emit()
            if not cancelled:
                callback()


class Loader:
    """Runs a widget's repeated reads in the background. Each new read cancels the one before."""

    def __init__(self, owner: QObject) -> None:
        self._owner, self._worker = owner, Worker("loader")
        self._task: Task | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def new_task(self) -> Task:
        """Cancels the read under way, and gives a new task for the caller to start."""
        self.cancel()
        self._task = Task(self._owner, self._worker)
        self._task.ended.connect(partial(self._forget, self._task))
        return self._task

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            self._task, self._worker = None, Worker("loader")  # the next must not wait behind it

    def _forget(self, task: Task) -> None:
        if task is self._task:
            self._task = None


class AfterPaint(QObject):
    """A `Starter` that holds work back until the window has painted, since threads take turns in Python."""

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self._starts: list[Callable[[], None]] = []
        self._rounds_left = 0

    def __call__(self, start: Callable[[], None]) -> None:
        self._starts.append(start)
        if len(self._starts) == 1:
            self._rounds_left = _ROUNDS
            self._post()

    def customEvent(self, event: QEvent) -> None:
        self._rounds_left -= 1
        if self._rounds_left:
            self._post()
            return
        starts, self._starts = self._starts, []
        for start in starts:
            start()

    def _post(self) -> None:
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _BELOW_REPAINTS)


class ProgressBar(QProgressBar):
    """A bar that only shows activity until its task reports how far it is."""

    def __init__(self, name: str, task: Task) -> None:
        super().__init__(maximum=0, textVisible=False)
        self.setAccessibleName(name)
        task.progressed.connect(self._advance)

    def _advance(self, thousandths: int) -> None:
        self.setMaximum(1000)
        self.setValue(thousandths)


def with_progress(
    owner: QWidget,
    title: str,
    work: Callable[[Progress], _T],
    done: Callable[[_T], object],
    failed: Failed | None = None,
    *,
    writes: bool = False,
) -> Task:
    """Runs work behind a dialog with a progress bar and Cancel. With no `failed`, a failure is shown in a box.

    If work that `writes` finishes although it was cancelled, `done` is still called, so that nobody thinks it undone.
    """
    task, box = Task(owner), Dialog(owner, title)
    task.ended.connect(box.accept)
    box.rejected.connect(task.ask_to_stop if writes else task.cancel)
    box.present(ProgressBar(title, task), row(None, button(_("Cancel"), box.reject)))
    return task.start(partial(work, task.progress), done, failed or partial(tell_failure, owner))


def tell_failure(owner: QWidget, error: RunTwiceError) -> None:
    tell(owner, _("That did not work"), str(error))


class TaskQueue(QObject):
    """Runs a window's tasks one at a time and in order, each after the window has painted."""

    def __init__(self, owner: QObject, name: str) -> None:
        super().__init__(owner)
        self._worker = Worker(name, AfterPaint())
        self._waiting: deque[Task] = deque()

    @property
    def idle(self) -> bool:
        return not self._waiting

    def run(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        self._waiting.append(task := Task(self, self._worker))
        task.ended.connect(lambda: self._waiting.remove(task))
        task.start(work, done, failed)

    def finish(self, seconds: float) -> None:
        """Cancels every task as the window closes, and waits up to `seconds` for the one that is running."""
        for task in self._waiting:
            task.cancel()
        self._worker.stop(seconds)


class LoadingPanel(QWidget, Generic[_T]):
    """Shows a progress bar and Cancel until its work is done, and then what `draw` makes of the result."""

    def __init__(self, waiting_words: str, draw: Callable[[_T], QWidget]) -> None:
        super().__init__()
        self._waiting_words, self._draw, self._loader = waiting_words, draw, Loader(self)
        self._again: Callable[[], None] | None = None
        self._layout = column()
        fill(self, self._layout)

    @property
    def busy(self) -> bool:
        return self._loader.busy

    def start(self, work: Callable[[Progress], _T]) -> None:
        """Starts the work, dropping whatever was under way or on show."""
        self._again = partial(self.start, work)
        task, words = self._loader.new_task(), self._waiting_words
        self._show_line(label(words, "muted"), ProgressBar(words, task), button(_("Cancel"), self.cancel))
        task.start(partial(work, task.progress), lambda found: self._show(self._draw(found)), self._failed)

    def cancel(self) -> None:
        if self.busy:
            self._loader.cancel()
            self._show_line(label(_("Cancelled."), "muted"), None, button(_("Count again"), self._again))

    def _failed(self, error: RunTwiceError) -> None:
        self._show(holding(paragraph(explained(error), "warn"), row(button(_("Try again"), self._again), None), None))

    def _show_line(self, *parts: QWidget | None) -> None:
        self._show(holding(row(*parts, spacing=12), None))

    def _show(self, content: QWidget) -> None:
        empty(self._layout)
        self._layout.addWidget(content)
        content.show()
        # Qt would tell one parent at a time, and paint the content squashed in between.
        widget: QWidget | None = self
        while widget:
            QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
            widget = widget.parentWidget()

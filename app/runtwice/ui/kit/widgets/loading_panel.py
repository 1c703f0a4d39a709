"""A part of a page that takes time to work out. Meanwhile it shows a progress bar and Cancel, and blocks nothing."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.progress import Progress
from runtwice.ui.kit.widgets.basics import Part, boxed, button, column, label, row
from runtwice.ui.kit.widgets.tasks import Task

_T = TypeVar("_T")


class LoadingPanel(QWidget, Generic[_T]):
    def __init__(self, waiting_words: str, draw: Callable[[_T], QWidget]) -> None:
        super().__init__()
        self._waiting_words, self._draw = waiting_words, draw
        self._work: Callable[[Progress], _T] | None = None
        self._task: Task | None = None
        self.content: QWidget | None = None
        self._layout = column()
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._layout)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(self, work: Callable[[Progress], _T]) -> None:
        """Whatever was under way, or on show, is dropped."""
        self.clear()
        self._work = work
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._bar.setAccessibleName(self._waiting_words)
        self._show_line(label(self._waiting_words, "muted"), self._bar, button(_("Cancel"), self.cancel))
        self._task = Task(self, work, self._finished, self._failed)
        self._task.progressed.connect(self._advance)
        self._task.start()

    def cancel(self) -> None:
        if self._task and (work := self._work):
            self.clear()
            self._show_line(label(_("Cancelled."), "muted"), None, button(_("Count again"), lambda: self.start(work)))

    def clear(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self._show(None)

    def _advance(self, thousandths: int) -> None:
        if self.sender() is self._task:
            self._bar.setMaximum(1000)
            self._bar.setValue(thousandths)

    def _finished(self, found: _T) -> None:
        self._task = None
        self._show(self._draw(found))

    def _failed(self, error: RunTwiceError) -> None:
        self._task = None
        self._show_line(label("\n".join(problem.message for problem in error.problems), "warn", wrap=True))

    def _show_line(self, *parts: QWidget | None) -> None:
        self._show(holding(row(*parts, spacing=12), None))

    def _show(self, content: QWidget | None) -> None:
        if self.content:
            self.content.hide()
            self.content.deleteLater()
        self.content = content
        if content:
            self._layout.addWidget(content)
            content.show()
            self._make_room()

    def _make_room(self) -> None:
        """At once. Qt would tell one parent at a time, and paint the content squashed in between."""
        widget: QWidget | None = self
        while widget:
            QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
            widget = widget.parentWidget()


def holding(*parts: Part, spacing: int = 12) -> QWidget:
    """A column as one widget, with no margins."""
    return boxed(column(*parts, spacing=spacing))

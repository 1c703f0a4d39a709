"""A part of a page that takes time to work out."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import explained
from runtwice.progress import Progress
from runtwice.ui.kit.widgets.basics import button, column, empty, fill, holding, label, paragraph, row
from runtwice.ui.kit.widgets.tasks import Loader, ProgressBar

_T = TypeVar("_T")


class LoadingPanel(QWidget, Generic[_T]):
    """This panel shows a progress bar and Cancel until its work is done, and then what `draw` makes of the result."""

    def __init__(self, waiting_words: str, draw: Callable[[_T], QWidget]) -> None:
        super().__init__()
        self._waiting_words, self._draw, self._loader = waiting_words, draw, Loader(self)
        self._again: Callable[[], None] = self.clear
        self._layout = column()
        fill(self, self._layout)

    @property
    def busy(self) -> bool:
        return self._loader.busy

    def start(self, work: Callable[[Progress], _T]) -> None:
        """Whatever was under way, or on show, is dropped."""
        self._again, task, words = partial(self.start, work), self._loader.new_task(), self._waiting_words
        self._show_line(label(words, "muted"), ProgressBar(words, task), button(_("Cancel"), self.cancel))
        task.start(partial(work, task.progress), lambda found: self._show(self._draw(found)), self._failed)

    def cancel(self) -> None:
        if self.busy:
            self._loader.cancel()
            self._show_line(label(_("Cancelled."), "muted"), None, button(_("Count again"), self._again))

    def clear(self) -> None:
        self._loader.cancel()
        empty(self._layout)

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

"""Dialogs that never block the event loop: each is opened, and answers through a callback."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from runtwice.core.language import _
from runtwice.ui.kit.widgets.basics import Part, breakable, button, column, label, row
from runtwice.ui.kit.widgets.magnifying import magnification, magnify

_open: set[QDialog] = set()  # one with no parent would be collected at once


class Dialog(QDialog):
    """A titled dialog that deletes itself when it closes."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.scale = magnification(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.finished.connect(self._forget)

    def present(self, *parts: Part) -> None:
        layout = column(label(breakable(self.windowTitle()), "title", wrap=True), *parts, spacing=12)
        layout.addStrut(round(420 * self.scale))  # a minimum width would override what the parts need
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        magnify(self, self.scale)
        _open.add(self)
        self.open()

    def _forget(self) -> None:
        _open.discard(self)


def tell(parent: QWidget | None, title: str, words: str) -> Dialog:
    box = Dialog(parent, title)
    close = button(_("OK"), box.accept, "primary")
    close.setDefault(True)
    box.present(label(breakable(words), wrap=True), row(None, close))
    return box


def confirm(parent: QWidget | None, title: str, words: str, action: str, confirmed: Callable[[], object]) -> Dialog:
    box = Dialog(parent, title)
    box.accepted.connect(confirmed)
    box.present(
        label(breakable(words), wrap=True),
        row(None, button(_("Cancel"), box.reject), button(action, box.accept, "danger")),
    )
    return box

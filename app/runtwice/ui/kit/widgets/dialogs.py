"""Dialogs that never block the event loop: each is opened, and answers through a callback."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from runtwice.core.language import _
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import Part, breakable, button, column, label, paragraph, row
from runtwice.ui.kit.widgets.style import style_sheet

_open: set[QDialog] = set()  # one with no parent would be collected at once


class Dialog(QDialog):
    """A titled dialog that follows its window's scale, and deletes itself when it closes."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.scale: float = getattr(parent and parent.window(), "scale", 1)  # a large table window magnifies itself
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.finished.connect(self._forget)

    def present(self, *parts: Part, width: int = 420) -> None:
        layout = column(label(breakable(self.windowTitle()), "title", wrap=True), *parts, spacing=12)
        layout.addStrut(round(width * self.scale))  # a minimum width would override what the parts need
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        if self.scale != 1:
            self._magnify()
        _open.add(self)
        self.open()

    def event(self, event: QEvent) -> bool:
        """Grows with words that wrap. Qt's own least size allows them only one line."""
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self._make_room()
        return super().event(event)

    def _make_room(self) -> None:
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def ok_button(self, words: str = "") -> QPushButton:
        made = button(words or _("OK"), self.accept, "primary")
        made.setDefault(True)
        return made

    def _magnify(self) -> None:
        self.setStyleSheet(style_sheet(theme.current(), self.scale))
        spacings = {layout: layout.spacing() for layout in self.findChildren(QLayout)}  # some inherit theirs
        for layout, spacing in spacings.items():
            layout.setSpacing(round(spacing * self.scale))
            layout.setContentsMargins(layout.contentsMargins() * self.scale)

    def _forget(self) -> None:
        _open.discard(self)


def tell(parent: QWidget | None, title: str, words: str, *buttons: QPushButton) -> Dialog:
    box = Dialog(parent, title)
    box.present(paragraph(words), row(None, *buttons, box.ok_button()))
    return box


def confirm(parent: QWidget | None, title: str, words: str, action: str, confirmed: Callable[[], object]) -> Dialog:
    box = Dialog(parent, title)
    box.accepted.connect(confirmed)
    box.present(paragraph(words), row(None, button(_("Cancel"), box.reject), button(action, box.accept, "danger")))
    return box


def offer(parent: QWidget, title: str, words: str, choices: Mapping[str, Callable[[], object]]) -> Dialog:
    """Opens a dialog with a button for each choice. Any of them closes it, and the first is highlighted."""
    box = Dialog(parent, title)
    buttons = [button(each, box.accept, "" if place else "primary") for place, each in enumerate(choices)]
    for each, chosen in zip(buttons, choices.values(), strict=True):
        each.clicked.connect(lambda _checked=False, chosen=chosen: chosen())
        each.setAutoDefault(True)
    box.present(paragraph(words), row(*buttons, None, button(_("Close"), box.reject)), width=560)
    return box

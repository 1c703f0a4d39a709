"""Labels and buttons that show text as it is. Left to itself, Qt reads HTML in a label and & in a button."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TypeAlias, TypeVar

from PySide6.QtCore import QEvent, QMargins, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QScroller,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Field, Remark, explained
from runtwice.output.text import Tone, visible
from runtwice.ui.kit.widgets.fitting import RIGHT

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_W = TypeVar("_W", bound=QWidget)
_Box = TypeVar("_Box", QHBoxLayout, QVBoxLayout)
LabelRole: TypeAlias = Literal["", "title", "heading", "amount", "caption", "muted", "good", "warn", "bad"]
ButtonRole: TypeAlias = Literal["", "primary", "alert", "danger", "letter", "digit", "page"]
Part: TypeAlias = QWidget | QLayout | None  # None is a stretch
_FRAME = QMargins(4, 48, 4, 4)  # a title bar's height is known only once the window is shown
_TONE_ROLES: dict[Tone, LabelRole] = {Tone.GOOD: "good", Tone.WARN: "warn", Tone.BAD: "bad"}


class PlainLabel(QLabel):
    """A label that never reads its words as HTML."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)

    def setText(self, words: str) -> None:
        super().setText(visible(words))


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    made = PlainLabel()
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def breakable(words: str) -> str:
    """Adds places to break inside a very long word, such as a path, since a label wraps only between words."""
    return re.sub(r"\S{40}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", words)


def button(text: str, pressed: Callable[[], object] | None = None, role: ButtonRole = "") -> QPushButton:
    made = QPushButton(autoDefault=False)
    retitle(made, text)
    made.setProperty("role", role)
    made.setCheckable(role == "page")
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def retitle(target: QPushButton, text: str, key: str = "") -> None:
    target.setText(visible(text).replace("&", "&&") + key)
    target.setAccessibleName(text)


def set_role(widget: QWidget, role: LabelRole | ButtonRole) -> None:
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def set_look(widget: QWidget, look: str) -> None:
    """Restyles a widget if its look has changed. A look is a few words for the style sheet, such as a tone."""
    if (widget.property("look") or "") != look:
        lettering = widget.font()
        widget.setProperty("look", str(look))
        widget.style().polish(widget)
        widget.setFont(lettering)  # polishing puts the first font back
        widget.update()


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    _add(layout := QHBoxLayout(), parts, spacing)
    return layout


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    _add(layout := QVBoxLayout(), parts, spacing)
    return layout


def sharing(layout: _Box, *shares: int) -> _Box:
    """Makes a layout's first parts share its room in these proportions, each within its least and greatest size."""
    for place, share in enumerate(shares):
        layout.setStretch(place, share)
    return layout


def fill(widget: _W, layout: QLayout, margin: int = 0) -> _W:
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)
    return widget


@contextmanager
def held_still(*layouts: QLayout) -> Iterator[None]:
    """Puts off these layouts until the block ends. Qt would otherwise redo them for each widget that is shown."""
    for layout in layouts:
        layout.setEnabled(False)
    try:
        yield
    finally:
        for layout in layouts:
            layout.setEnabled(True)
            if (owner := layout.parentWidget()) and layout.geometry() != owner.contentsRect():
                layout.invalidate()
                layout.activate()


def empty(layout: QLayout) -> None:
    """Empties a layout. The widgets are deleted later, since this may be called from one of their own buttons."""
    while (item := layout.takeAt(0)) is not None:
        if old := item.widget():
            old.hide()
            old.deleteLater()


def panel(layout: QLayout) -> QFrame:
    made = fill(QFrame(), layout, 16)
    made.setProperty("role", "panel")
    return made


def _add(layout: QHBoxLayout | QVBoxLayout, parts: tuple[Part, ...], spacing: int) -> None:
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def paragraph(words: str = "", role: LabelRole = "") -> QLabel:
    made = label(breakable(words), role, wrap=True)
    made.setMinimumWidth(1)
    return made


class OneLine(PlainLabel):
    """A label of one line, which ends in … where there is no room."""

    def __init__(self, words: str = "", role: LabelRole = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setText(words)

    def setText(self, words: str) -> None:
        super().setText(" ".join(words.split()))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        words = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), words)


class Banner(PlainLabel):
    """Shows a remark, and takes no room while it has none."""

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self._said = Remark()
        self.hide()

    def say(self, remark: Remark) -> None:
        if remark == self._said:
            return
        self._said = remark
        self.setText(breakable(remark.words))
        set_role(self, _TONE_ROLES.get(remark.tone, "muted"))
        QApplication.sendEvent(self, QEvent(QEvent.Type.StyleChange))  # or it keeps the last tone's padding
        self.setVisible(bool(remark.words))

    def say_error(self, error: RunTwiceError, fields: Iterable[Field] | None = None) -> None:
        """Shows an error. It names the form's field at fault, or with no `fields` the error's own file and line."""
        self.say(Remark(str(error) if fields is None else explained(error, fields), Tone.BAD))

    def clear(self) -> None:
        self.say(Remark())


def holding(*parts: Part, spacing: int = 12) -> QWidget:
    """Wraps a column of parts in one widget, with no margins."""
    return fill(QWidget(), column(*parts, spacing=spacing))


def figure_grid(rows: Iterable[Sequence[str]], roles: Sequence[LabelRole] = ()) -> QGridLayout:
    """Lays out a row of headings, and then rows of a name and its figures. `roles` has one for each column."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(10)
    grid.setColumnMinimumWidth(0, 50)  # long figures must leave room for the seat
    for line, cells in enumerate(rows):
        for place, words in enumerate(cells):
            grid.setColumnStretch(place, 1)
            role = "caption" if not line else roles[place] if roles else ""
            grid.addWidget(figure(words, role) if place else OneLine(words, role), line, place)
    return grid


def figure(words: str, role: LabelRole) -> QLabel:
    made = label(words, role)
    made.setAlignment(RIGHT)
    return made


def scroll_by_touch(area: QAbstractScrollArea) -> None:
    """Lets a finger drag the area. Only the mouse gesture cancels the click on whatever the drag began on."""
    QScroller.grabGesture(area.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)


class Scrolling(QScrollArea):
    """A scrolling area that wraps text to its width. It scrolls sideways only rather than cut a figure."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__(widgetResizable=True)
        scroll_by_touch(self)
        if content:
            self.setWidget(content)

    def replace(self, content: QWidget) -> None:
        """Swaps the content and keeps the scroll position. The old is deleted later, as a click may be in it."""
        place = self.verticalScrollBar().value()
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self.setWidget(content)
        self.verticalScrollBar().setValue(place)


def tab(*parts: Part) -> QWidget:
    made = holding(*parts, spacing=8)
    made.setContentsMargins(0, 8, 0, 0)
    return made


def form_tab(advice: str, *parts: Part) -> QWidget:
    """Makes a tab that scrolls, with a line of advice at its top."""
    above = [paragraph(advice, "muted")] if advice else []
    area = Scrolling(holding(*above, *parts, None))
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return tab(area)


def side_by_side(work: QWidget, outcome: QWidget) -> QHBoxLayout:
    """Sets two widgets side by side, in the proportions of the table window."""
    layout = row(spacing=14)
    for part, share in ((work, 13), (outcome, 7)):
        part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        layout.addWidget(part, share)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def room_for(window: QWidget) -> QSize:
    return window.screen().availableSize().shrunkBy(_FRAME)

"""Labels and buttons that show text as it is. Left to itself, Qt reads HTML in a label and & in a button."""

import re
from collections.abc import Callable
from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QFrame,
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

from runtwice.ui.kit.form import Remark

LabelRole: TypeAlias = Literal["", "title", "heading", "amount", "caption", "muted", "good", "warn", "bad"]
ButtonRole: TypeAlias = Literal["", "primary", "alert", "danger"]
Part: TypeAlias = QWidget | QLayout | None  # None is a stretch


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def breakable(words: str) -> str:
    """A label wraps only between words, so a very long one, such as a path, is given places to break."""
    return re.sub(r"\S{40}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", words)


def button(text: str, pressed: Callable[[], object] | None = None, role: ButtonRole = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setAccessibleName(text)
    made.setAutoDefault(False)
    made.setProperty("role", role)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def set_role(widget: QWidget, role: LabelRole | ButtonRole) -> None:
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts, spacing)
    return layout


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, spacing)
    return layout


def panel(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", "panel")
    layout.setContentsMargins(16, 16, 16, 16)
    made.setLayout(layout)
    return made


def _fill(layout: QHBoxLayout | QVBoxLayout, parts: tuple[Part, ...], spacing: int) -> None:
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


class OneLine(QLabel):
    """Ends in … where there is no room."""

    def __init__(self, words: str = "", role: LabelRole = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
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


class Banner(QLabel):
    """Takes no room while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setMinimumWidth(1)
        self._said = Remark()
        self.hide()

    def say(self, remark: Remark) -> None:
        if remark == self._said:
            return
        self._said = remark
        self.setText(breakable(remark.words))
        set_role(self, remark.tone or "muted")
        QApplication.sendEvent(self, QEvent(QEvent.Type.StyleChange))  # or it keeps the last tone's padding
        self.setVisible(bool(remark.words))

    def clear(self) -> None:
        self.say(Remark())


def boxed(layout: QLayout, margin: int = 0) -> QWidget:
    layout.setContentsMargins(margin, margin, margin, margin)
    made = QWidget()
    made.setLayout(layout)
    return made


def scroll_by_touch(area: QAbstractScrollArea) -> None:
    """A finger arrives as a mouse too. Only that kind of gesture takes back the click on whatever it began on."""
    QScroller.grabGesture(area.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)


class Scrolling(QScrollArea):
    """Text wraps to its width. It scrolls sideways only for a figure too wide to fit, which must never be cut."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__(widgetResizable=True)
        scroll_by_touch(self)
        if content:
            self.setWidget(content)

    def replace(self, content: QWidget) -> None:
        """Keeps the reader's place. The old content goes later, since one of its own buttons may have asked."""
        place = self.verticalScrollBar().value()
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self.setWidget(content)
        self.verticalScrollBar().setValue(place)


def tab(*parts: Part) -> QWidget:
    made = boxed(layout := column(*parts))
    layout.setContentsMargins(0, 8, 0, 0)
    return made


def form_tab(advice: str, *parts: Part) -> QWidget:
    """A tab that scrolls."""
    above = [paragraph(advice, "muted")] if advice else []
    area = Scrolling(boxed(column(*above, *parts, None, spacing=12)))
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return tab(area)


def side_by_side(work: QWidget, outcome: QWidget) -> QHBoxLayout:
    """In the proportions of the table window."""
    layout = row(spacing=14)
    for part, share in ((work, 13), (outcome, 7)):
        part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        layout.addWidget(part, share)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout

"""Small pieces of layout, all of which stay inside a narrow window whatever text they are given."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QScroller,
    QSizePolicy,
    QWidget,
)

from runtwice.ui.floor.parts.form import Remark
from runtwice.ui.widgets.plain import LabelRole, Part, breakable, column, label, row, set_role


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

"""The control for each kind of field. Whatever it is, its answer is text."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QDate, QDateTime, Qt, QTimeZone, SignalInstance
from PySide6.QtGui import QInputDevice, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDateTimeEdit,
    QLineEdit,
    QListView,
    QMenu,
    QPlainTextEdit,
    QWidget,
    QWidgetAction,
)

from runtwice.core.cards import Card, read_cards, write_cards
from runtwice.core.language import _
from runtwice.ui.floor.parts.card_box import CardBox
from runtwice.ui.floor.parts.form import TICKED, Ask, Field
from runtwice.ui.floor.parts.layout import boxed, scroll_by_touch
from runtwice.ui.theme import TOUCH
from runtwice.ui.widgets.number_pad import NumberPad
from runtwice.ui.widgets.plain import button, column

_ISO_MINUTES = "yyyy-MM-ddTHH:mm"


@dataclass(frozen=True, slots=True)
class Control:
    widget: QWidget
    get: Callable[[], str]
    set: Callable[[str], Any]
    changed: SignalInstance


class ChoiceBox(QComboBox):
    def __init__(self, name: str = "", choices: Mapping[str, str] | None = None) -> None:
        super().__init__(maxVisibleItems=8, minimumContentsLength=4)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setView(QListView())  # its rows are tall enough for a finger
        scroll_by_touch(self.view())
        self.offer(choices or {})

    def offer(self, choices: Mapping[str, str]) -> None:
        """Keeps the answer, if it is still among them."""
        kept, typed = self.answer, self.currentText()
        self.blockSignals(True)
        self.clear()
        for answer, words in choices.items():
            self.addItem(words, answer)
        self.setEditText(typed) if self.isEditable() else self.choose(kept)
        self.blockSignals(False)

    @property
    def answer(self) -> str:
        return self.currentText() if self.isEditable() else str(self.currentData() or "")

    def choose(self, answer: str) -> None:
        self.setEditText(answer) if self.isEditable() else self.setCurrentIndex(max(0, self.findData(answer)))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + TOUCH, 640))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a form must not change an answer


class MomentBox(QDateTimeEdit):
    """Shows the room's clock, so this computer's zone and its clock changes are kept out of it."""

    def __init__(self, shape: str = "yyyy-MM-dd  HH:mm") -> None:
        super().__init__(calendarPopup=True)
        self.setTimeZone(QTimeZone.utc())
        self.setDisplayFormat(shape)
        self.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
        self.calendarWidget().setMinimumSize(8 * TOUCH, 8 * TOUCH)

    def show_moment(self, iso: str) -> None:
        self.setDateTime(QDateTime.fromString(f"{iso}Z", Qt.DateFormat.ISODate))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class AmountBox(QLineEdit):
    """Under a finger it brings up a number pad."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.deviceType() is QInputDevice.DeviceType.TouchScreen:
            self.selectAll()
            popup = QMenu(self)
            popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            pad = QWidgetAction(popup)
            pad.setDefaultWidget(boxed(column(NumberPad(self), button(_("Done"), popup.close, "primary")), 8))
            popup.addAction(pad)
            popup.popup(self.mapToGlobal(self.rect().bottomLeft()))


def control_for(field: Field, cards_used: Callable[[], Collection[Card]]) -> Control:
    control = _control(field, cards_used)
    control.widget.setObjectName(field.key)
    control.widget.setAccessibleName(field.caption)
    control.set(field.value)
    return control


def _control(field: Field, cards_used: Callable[[], Collection[Card]]) -> Control:
    match field.ask:
        case Ask.CHOICE | Ask.SUGGESTED:
            box = ChoiceBox(choices=field.choices)
            if field.ask is Ask.SUGGESTED:
                box.setLineEdit(QLineEdit(placeholderText=field.hint))
                box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            return Control(box, lambda: box.answer, box.choose, box.currentTextChanged)
        case Ask.PARAGRAPH:
            text = QPlainTextEdit(tabChangesFocus=True, placeholderText=field.hint)
            text.setFixedHeight(68)
            return Control(text, text.toPlainText, text.setPlainText, text.textChanged)
        case Ask.TICK:
            tick = QCheckBox(field.caption.replace("&", "&&"))
            return Control(
                tick, lambda: TICKED * tick.isChecked(), lambda answer: tick.setChecked(bool(answer)), tick.toggled
            )
        case Ask.MOMENT:
            clock = MomentBox()
            return Control(
                clock, lambda: clock.dateTime().toString(_ISO_MINUTES), clock.show_moment, clock.dateTimeChanged
            )
        case Ask.CARDS:
            held = CardBox(field.hint, cards_used)
            return Control(
                held, lambda: write_cards(held.cards), lambda answer: held.set_cards(read_cards(answer)), held.changed
            )
    line = AmountBox() if field.ask is Ask.AMOUNT else QLineEdit()
    line.setPlaceholderText(field.hint)
    if field.ask is Ask.PIN:
        line.setEchoMode(QLineEdit.EchoMode.Password)
    return Control(line, line.text, line.setText, line.textChanged)

"""The control for each kind of field. Whatever it is, its answer is text."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from PySide6.QtCore import QDate, QDateTime, QPoint, Qt, QTimeZone, SignalInstance
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDateTimeEdit,
    QLineEdit,
    QListView,
    QPlainTextEdit,
    QWidget,
)

from runtwice.core.cards import Card, read_cards, write_cards
from runtwice.output.form import TICKED, Ask, Field
from runtwice.output.text import one_line
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import scroll_by_touch
from runtwice.ui.kit.widgets.card_box import CardBox
from runtwice.ui.kit.widgets.keypads import KeysOnTouch

_ISO_MINUTES = "yyyy-MM-ddTHH:mm"


@dataclass(frozen=True, slots=True)
class Control:
    """A control is a field's widget, with a way to get and set its answer."""

    widget: QWidget
    get: Callable[[], str]
    set: Callable[[str], Any]
    changed: SignalInstance


class ChoiceBox(QComboBox):
    """This drop-down's choices are answers, each with its words."""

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
        kept = self.answer
        self.blockSignals(True)
        self.clear()
        for answer, words in choices.items():
            self.addItem(words if self.isEditable() else one_line(words), answer)  # editable words are the answer
        self.choose(kept)
        self.blockSignals(False)

    @property
    def answer(self) -> str:
        return self.currentText() if self.isEditable() else str(self.currentData() or "")

    def choose(self, answer: str) -> None:
        if self.isEditable():
            self.setCurrentIndex(-1)
            self.setEditText(answer)
        else:
            self.setCurrentIndex(max(0, self.findData(answer)))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + TOUCH, 640))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a form must not change an answer


class TickBox(QCheckBox):
    """This box takes a tap on its whole height. Qt's own misses one just above or below the words."""

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point) and point.x() <= self.sizeHint().width()


class MomentBox(QDateTimeEdit):
    """This box shows the room's clock, so this computer's zone and its clock changes are kept out of it."""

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


class DayBox(MomentBox):
    """This box holds a gaming day."""

    def __init__(self, name: str, day: date) -> None:
        super().__init__("yyyy-MM-dd")
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.show_moment(f"{day}T12:00")

    @property
    def day(self) -> date:
        return date(self.date().year(), self.date().month(), self.date().day())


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
                _allow_typing(box, field)
            return Control(box, lambda: box.answer, box.choose, box.currentTextChanged)
        case Ask.PARAGRAPH:
            text = QPlainTextEdit(tabChangesFocus=True, placeholderText=field.hint)
            text.setFixedHeight(64)
            KeysOnTouch(text.viewport(), field, text.toPlainText, text.setPlainText)
            return Control(text, text.toPlainText, text.setPlainText, text.textChanged)
        case Ask.TICK:
            tick = TickBox(field.caption.replace("&", "&&"))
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
    line = QLineEdit()
    line.setPlaceholderText(field.hint)
    if field.ask in (Ask.PIN, Ask.PASSWORD):
        line.setEchoMode(QLineEdit.EchoMode.Password)
    if field.ask is not Ask.PIN:  # whoever asks for that shows a number pad
        KeysOnTouch(line, field, line.text, line.setText)
    return Control(line, line.text, line.setText, line.textChanged)


def _allow_typing(box: ChoiceBox, field: Field) -> None:
    box.setLineEdit(typed := QLineEdit(placeholderText=field.hint))
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    KeysOnTouch(typed, field, typed.text, typed.setText)
    # Qt's own completer would finish "Supervisor 1" as "Supervisor 12", and 30 as 300, unasked.
    completer = QCompleter(box.model(), box)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    box.setCompleter(completer)

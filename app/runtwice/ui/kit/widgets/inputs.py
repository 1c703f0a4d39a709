"""The control for each kind of field. Whatever it is, its answer is text."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from PySide6.QtCore import QDate, QDateTime, QPoint, QRectF, Qt, QTimeZone, Signal, SignalInstance
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDateTimeEdit,
    QLineEdit,
    QListView,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from runtwice.core.cards import Card, read_cards, write_cards
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import TICKED, Ask, Field, Remark
from runtwice.output.text import Tone, one_line
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import Banner, button, row, scroll_by_touch
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, CardPicker, CardRow, card_name, draw_card
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.fitting import draw_text, smooth_painter
from runtwice.ui.kit.widgets.keypads import KeysOnTouch

_ISO_MINUTES = "yyyy-MM-ddTHH:mm"
MOST_CARDS = 6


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


class CardBox(QPushButton):
    """This button shows some cards, and opens the deck to change them."""

    changed = Signal()

    def __init__(self, hint: str, used: Callable[[], Collection[Card]]) -> None:
        super().__init__(autoDefault=False)
        self.cards: tuple[Card, ...] = ()
        self._hint, self._used = hint, used
        self.clicked.connect(self._open_deck)

    def set_cards(self, cards: tuple[Card, ...]) -> None:
        self.cards = cards
        self.setAccessibleDescription(", ".join(map(card_name, cards)))
        self.update()
        self.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        inside = QRectF(self.rect()).adjusted(5, 5, -3, -5)
        with smooth_painter(self) as painter:
            if not self.cards:
                draw_text(painter, inside, self._hint, 15, theme.current().muted)
            step = min(inside.height() * CARD_SHAPE + 4, inside.width() / max(1, len(self.cards)))
            for place, card in enumerate(self.cards):
                draw_card(painter, QRectF(inside.x() + place * step, inside.y(), step - 2, inside.height()), card)

    def _open_deck(self) -> None:
        _Deck(self, self.accessibleName(), self.cards, set(self._used()) - set(self.cards), self.set_cards)


class _Deck(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        cards: tuple[Card, ...],
        used: set[Card],
        chosen: Callable[[tuple[Card, ...]], None],
    ) -> None:
        super().__init__(parent, title)
        self._used, self._chosen = used, chosen
        self._shown, self._picker, self._fault = CardRow(height=44), CardPicker(), Banner()
        self._typed = QLineEdit(placeholderText=_("Tap the cards, or type As Kd"))
        self._typed.setAccessibleName(_("Cards"))
        self._typed.textChanged.connect(self._show)
        self._typed.setText(write_cards(cards))
        self._show()
        self._picker.picked.connect(self._add)
        done = button(_("Done"), self._finish, "primary")
        done.setDefault(True)
        self.present(
            row(self._typed, self._shown, button(_("Rub out"), self._rub_out), button(_("Clear"), self._typed.clear)),
            self._picker,
            self._fault,
            row(None, button(_("Cancel"), self.reject), done),
        )
        self._typed.setFocus()
        self._typed.selectAll()

    def _show(self) -> None:
        with suppress(RunTwiceError):  # half a card, so far
            self._shown.set_cards(read_cards(self._typed.text())[:MOST_CARDS])
        self._picker.offer(used=self._used | set(self._shown.cards))
        self._fault.clear()

    def _add(self, card: Card) -> None:
        self._typed.setText(write_cards((*self._shown.cards, card)[:MOST_CARDS]))

    def _rub_out(self) -> None:
        self._typed.setText(write_cards(self._shown.cards[:-1]))

    def _finish(self) -> None:
        try:
            cards = read_cards(self._typed.text())
        except RunTwiceError as error:
            self._fault.say_error(error)
            return
        if len(cards) > MOST_CARDS:
            self._fault.say(Remark(_("Give {most} cards at most.").format(most=MOST_CARDS), Tone.BAD))
            return
        self._chosen(cards)
        self.accept()

"""The control for each kind of field, whose answer is always text, and the on-screen keys that type into them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QDate,
    QDateTime,
    QEvent,
    QObject,
    QPoint,
    QPointF,
    QRectF,
    Qt,
    QTimeZone,
    Signal,
    SignalInstance,
)
from PySide6.QtGui import QInputDevice, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDateTimeEdit,
    QGridLayout,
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
from runtwice.ui.kit.widgets.basics import Banner, ButtonRole, button, fill, row, scroll_by_touch
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, CardPicker, CardRow, card_name, draw_card
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.fitting import draw_text, smooth_painter

_ISO_MINUTES = "yyyy-MM-ddTHH:mm"
MOST_CARDS = 6
_RUB_OUT, _SHIFT, _SPACE = "⌫", "⇧", " "


@dataclass(frozen=True, slots=True)
class Control:
    """A field's widget, with a way to get and set its answer."""

    widget: QWidget
    get: Callable[[], str]
    set: Callable[[str], Any]
    changed: SignalInstance


class ChoiceBox(QComboBox):
    """A drop-down whose `choices` map each answer to the words that are shown for it."""

    def __init__(self, name: str = "", choices: Mapping[str, str] | None = None, *, fits_words: bool = False) -> None:
        """With `fits_words` it is as wide as its longest choice, and otherwise as its layout makes it."""
        super().__init__(maxVisibleItems=8, minimumContentsLength=4)
        self.setAccessibleName(name)
        width = self.SizeAdjustPolicy
        self.setSizeAdjustPolicy(width.AdjustToContents if fits_words else width.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setView(QListView())  # its rows are tall enough for a finger
        scroll_by_touch(self.view())
        self.offer(choices or {})

    def offer(self, choices: Mapping[str, str]) -> None:
        """Replaces the choices, and keeps the current answer if it is still among them."""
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
    """A tick box that takes a tap on its whole height. Qt's own misses one just above or below the words."""

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point) and point.x() <= self.sizeHint().width()


class MomentBox(QDateTimeEdit):
    """A date and time on the room's clock. It works in UTC, to keep this computer's clock changes out of it."""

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
    """A box for choosing a gaming day."""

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
            _KeysOnTouch(text.viewport(), field, text.toPlainText, text.setPlainText)
            return Control(text, text.toPlainText, text.setPlainText, text.textChanged)
        case Ask.TICK:
            tick = TickBox(field.caption.replace("&", "&&"))
            return Control(
                tick,
                lambda: TICKED if tick.isChecked() else "",
                lambda answer: tick.setChecked(bool(answer)),
                tick.toggled,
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
        _KeysOnTouch(line, field, line.text, line.setText)
    return Control(line, line.text, line.setText, line.textChanged)


def _allow_typing(box: ChoiceBox, field: Field) -> None:
    box.setLineEdit(typed := QLineEdit(placeholderText=field.hint))
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    _KeysOnTouch(typed, field, typed.text, typed.setText)
    # Qt's own completer would finish "Supervisor 1" as "Supervisor 12", and 30 as 300, unasked.
    completer = QCompleter(box.model(), box)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    box.setCompleter(completer)


class CardBox(QPushButton):
    """A button that shows some cards, and opens the deck to change them."""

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
        self._picker.disable(self._used | set(self._shown.cards))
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


_LETTERS = (f"1234567890/:{_RUB_OUT}", "qwertyuiop-@?", "asdfghjkl'$£€", f"{_SHIFT}zxcvbnm,._{_SPACE}")


class Keypad(QWidget):
    """On-screen keys that type into the focused field, and never take the focus. `fields` limits them to those."""

    def __init__(self, rows: Sequence[Sequence[str]], role: ButtonRole, fields: Sequence[QLineEdit] = ()) -> None:
        super().__init__()
        self.role, self._fields = role, fields
        self._keys: dict[str, QPushButton] = {}
        names = {
            _RUB_OUT: _("Rub out"),
            _SHIFT: _("Capital letter"),
            ".": _("Decimal point") if role == "digit" else ".",
        }
        fill(self, grid := QGridLayout())
        grid.setSpacing(4)
        for line, keys in enumerate(rows):
            for place, key in enumerate(keys):
                grid.setColumnStretch(place, 1)
                if key:
                    each = self._keys[key] = button(
                        _("Space") if key == _SPACE else key, partial(self._type, key), role
                    )
                    each.setObjectName(f"{role}-{key}")
                    each.setAccessibleName(names.get(key, each.text()))
                    each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                    each.setCheckable(key == _SHIFT)
                    grid.addWidget(each, line, place, 1, 3 if key == _SPACE else 1)

    def _type(self, key: str) -> None:
        focused, shift = self.window().focusWidget(), self._keys.get(_SHIFT)
        field = focused.lineEdit() if isinstance(focused, QComboBox) else focused
        if self._fields and field not in self._fields:
            field = next((each for each in self._fields if not each.text()), self._fields[0])
            field.setFocus()  # so that the rest of a second PIN follows its first digit
        if key == _SHIFT or not isinstance(field, QLineEdit):
            return
        if key == _RUB_OUT:
            field.backspace()
        elif shift and shift.isChecked():
            field.insert(key.upper())
            shift.setChecked(False)
        else:
            field.insert(key)
        if (completer := field.completer()) and (suggestions := completer.popup()):
            suggestions.hide()  # they would cover the keys, and closing them would take the next tap


def letter_pad() -> Keypad:
    return Keypad(_LETTERS, "letter")


def number_pad(*fields: QLineEdit, point: bool = True) -> Keypad:
    return Keypad(("123", "456", "789", ("." if point else "", "0", _RUB_OUT)), "digit", fields)


class _KeysOnTouch(QObject):
    """Opens a keypad when a finger taps a text field, unless the field's window already shows the letters."""

    def __init__(self, target: QWidget, field: Field, read: Callable[[], str], write: Callable[[str], object]) -> None:
        super().__init__(target)
        self._target, self._field, self._read, self._write = target, field, read, write
        self._pressed_at = QPointF()
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.deviceType() is QInputDevice.DeviceType.TouchScreen:
            moved = (event.globalPosition() - self._pressed_at).manhattanLength()
            if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
                self._pressed_at = event.globalPosition()
            elif event.type() == QEvent.Type.MouseButtonRelease and moved < TOUCH / 2 and self._target.isEnabled():
                self._open_keys()
        return False

    def _open_keys(self) -> None:
        window = self._target.window()
        if any(
            pad.role == "letter" and pad.isVisible() and pad.window() is window for pad in window.findChildren(Keypad)
        ):
            return
        box, typed = Dialog(self._target, self._field.caption), QLineEdit(self._read())
        typed.setAccessibleName(self._field.caption)
        if self._field.ask is Ask.PASSWORD:
            typed.setEchoMode(QLineEdit.EchoMode.Password)
        typed.textChanged.connect(self._write)
        buttons = button(_("Clear"), typed.clear), box.ok_button(_("Done"))
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys type wherever the focus is
        amount = self._field.ask is Ask.AMOUNT
        box.present(row(typed, *buttons), number_pad() if amount else letter_pad())
        typed.setFocus()
        if amount:
            typed.selectAll()

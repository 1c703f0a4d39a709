"""On-screen keys, for a screen that has no others."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QPushButton, QWidget

from runtwice.core.language import _
from runtwice.output.form import Ask, Field
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import ButtonRole, button, fill, row
from runtwice.ui.kit.widgets.dialogs import Dialog

_RUB_OUT, _SHIFT, _SPACE = "⌫", "⇧", " "
_LETTERS = (f"1234567890/:{_RUB_OUT}", "qwertyuiop-@?", "asdfghjkl'$£€", f"{_SHIFT}zxcvbnm,._{_SPACE}")


class Keypad(QWidget):
    """A keypad types into the field that has the focus, and never takes it. Given `fields`, it keeps to those."""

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


class KeysOnTouch(QObject):
    """This filter opens a keypad when a finger taps a text field, unless the field's window shows the letters."""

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

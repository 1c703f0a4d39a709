"""For a screen with no keyboard: a finger on a text field brings up keys for it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from runtwice.core.language import _
from runtwice.ui.kit.form import Ask, Field
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import button, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.keypads import LetterPad
from runtwice.ui.kit.widgets.number_pad import NumberPad


class KeysOnTouch(QObject):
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
        box, typed = Dialog(self._target, self._field.caption), QLineEdit(self._read())
        typed.setAccessibleName(self._field.caption)
        typed.textChanged.connect(self._write)
        done = button(_("Done"), box.accept, "primary")
        done.setDefault(True)
        amount = self._field.ask is Ask.AMOUNT
        box.present(row(typed, button(_("Clear"), typed.clear), done), NumberPad(typed) if amount else LetterPad())
        for each in box.findChildren(QPushButton):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the letters go wherever the focus is
        typed.setFocus()
        if amount:
            typed.selectAll()

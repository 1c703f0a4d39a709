"""From a key event to the name that choices know it by."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from runtwice.core.games import MOST_SEATS
from runtwice.ui.table.steps.prompt import ENTER

_NAMED: dict[int, str] = {
    Qt.Key.Key_Return: ENTER,
    Qt.Key.Key_Enter: ENTER,
    Qt.Key.Key_Escape: "Escape",
    Qt.Key.Key_Backspace: "BackSpace",
    Qt.Key.Key_Delete: "Delete",
    Qt.Key.Key_Left: "Left",
    Qt.Key.Key_Right: "Right",
    Qt.Key.Key_Up: "Up",
    Qt.Key.Key_Down: "Down",
    Qt.Key.Key_PageUp: "Prior",
    Qt.Key.Key_PageDown: "Next",
} | {Qt.Key.Key_F1 + seat: f"F{seat + 1}" for seat in range(MOST_SEATS)}


def key_name(event: QKeyEvent) -> str:
    """Letters are lower case whatever Caps Lock says. Only Shift+Z, for redo, is a capital."""
    if named := _NAMED.get(event.key()):
        return named
    held = event.modifiers()
    letter = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
    key = chr(event.key()).lower() if letter else event.text()
    if key == "z" and held & Qt.KeyboardModifier.ShiftModifier:
        key = "Z"
    if letter and held & Qt.KeyboardModifier.ControlModifier:
        return f"Ctrl+{key}"
    return "" if letter and held & Qt.KeyboardModifier.AltModifier else key

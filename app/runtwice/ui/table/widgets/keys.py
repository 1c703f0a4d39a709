"""From a key event to the name that choices know it by, whatever the keyboard's layout."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from runtwice.core.games import MOST_SEATS
from runtwice.ui.table.events import KeyPress
from runtwice.ui.table.steps.prompt import ENTER

_Key, _Held = Qt.Key, Qt.KeyboardModifier
_NAMED: dict[int, str] = {
    _Key.Key_Return: ENTER,
    _Key.Key_Enter: ENTER,
    _Key.Key_Escape: "Escape",
    _Key.Key_Backspace: "BackSpace",
    _Key.Key_Delete: "Delete",
    _Key.Key_Left: "Left",
    _Key.Key_Right: "Right",
    _Key.Key_Up: "Up",
    _Key.Key_Down: "Down",
    _Key.Key_PageUp: "Prior",
    _Key.Key_PageDown: "Next",
} | {_Key.Key_F1 + seat: f"F{seat + 1}" for seat in range(MOST_SEATS)}
_NUM_LOCK_OFF: dict[int, str] = {
    getattr(_Key, f"Key_{name}"): typed
    for name, typed in zip(
        ("Insert", "End", "Down", "PageDown", "Left", "Clear", "Right", "Home", "Up", "PageUp", "Delete"),
        "0123456789.",
        strict=True,
    )
}
# What each key says on a US keyboard, by its scan code. X11 and Wayland count from 8.
_BY_PLACE = {
    start + place + (0 if sys.platform == "win32" else 8): key
    for start, keys in ((2, "1234567890"), (16, "qwertyuiop"), (30, "asdfghjkl"), (44, "zxcvbnm,."))
    for place, key in enumerate(keys)
}
# For a key that comes with no scan code, as on macOS or from a keyboard on the screen.
_RUSSIAN, _FRENCH = "йцукенгшщзфывапролдячсмитьбю", '&é"(è_çà'  # its ' and - are plain signs elsewhere
_BY_LETTER = dict(zip(_RUSSIAN + _FRENCH, "qwertyuiopasdfghjklzxcvbnm,.12357890", strict=True))


def key_press(event: QKeyEvent) -> KeyPress:
    """Letters are lower case whatever Caps Lock says. Only Shift+Z, for redo, is a capital."""
    held, text = event.modifiers(), event.text() if event.text().isprintable() else ""
    on_keypad = held & _Held.KeypadModifier and sys.platform != "darwin"  # where the arrows claim to be on it
    if on_keypad and (typed := _NUM_LOCK_OFF.get(event.key())):
        return KeyPress(typed, typed)
    if named := _NAMED.get(event.key()):
        return KeyPress(named)
    name = _latin(event, text)
    letter = name.isascii() and name.isalpha()
    if name == "z" and held & _Held.ShiftModifier:
        name = "Z"
    if letter and held & _Held.AltModifier:  # with Ctrl too, it is AltGr, which types
        return KeyPress("", text if held & _Held.ControlModifier else "")
    return KeyPress(f"Ctrl+{name}") if letter and held & _Held.ControlModifier else KeyPress(name, text)


def _latin(event: QKeyEvent, text: str) -> str:
    """A Latin letter is itself, wherever it is. Other letters, and the row of digits, go by their place."""
    key, scan_code = event.key(), event.nativeScanCode()
    if _Key.Key_A <= key <= _Key.Key_Z:
        return chr(key).lower()
    sign = text or (chr(key) if _Key.Key_Space < key <= sys.maxunicode else "")
    placed = _BY_PLACE.get(scan_code, "") if scan_code > 1 else _BY_LETTER.get(sign.lower(), "")
    if placed.isdigit():
        return text if event.modifiers() & ~_Held.KeypadModifier else placed
    return placed if placed and sign.isalpha() else text

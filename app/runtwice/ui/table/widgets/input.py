"""Keys, fingers and the mouse, before they reach a choice."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, inf
from time import monotonic
from typing import TypeVar

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QEventPoint, QInputDevice, QKeyEvent, QMouseEvent, QTouchEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QWidget
from shiboken6 import isValid

from runtwice.core.games import MOST_SEATS
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.table.presenter import KeyPress
from runtwice.ui.table.steps.prompt import ENTER

_Key, _Held = Qt.Key, Qt.KeyboardModifier
BOUNCE = 0.3  # seconds. Nobody reads a new question and answers it in the same place so soon
_QUICK = "quickTaps"
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_W = TypeVar("_W", bound=QWidget)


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
    """Names the key that was pressed. Letters are lower case whatever Caps Lock says, except Shift+Z for redo."""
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
    """Gives the Latin letter or the digit for a key. Other scripts, and the row of digits, go by the key's place."""
    key, scan_code = event.key(), event.nativeScanCode()
    if _Key.Key_A <= key <= _Key.Key_Z:
        return chr(key).lower()
    sign = text or (chr(key) if _Key.Key_Space < key <= sys.maxunicode else "")
    placed = _BY_PLACE.get(scan_code, "") if scan_code > 1 else _BY_LETTER.get(sign.lower(), "")
    if placed.isdigit():
        return text if event.modifiers() & ~_Held.KeypadModifier else placed
    return placed if placed and sign.isalpha() else text


def allow_quick_taps(keys: QWidget) -> None:
    """Exempts a keypad from the bounce guard, since tapping one of its keys twice is meant."""
    keys.setProperty(_QUICK, True)


@dataclass(slots=True)
class _Finger:
    start: QPointF
    button: QAbstractButton | None
    area: QScrollArea | None
    scrolled_to: int
    dragging: bool = False

    def let_go(self) -> QAbstractButton | None:
        """Releases the button that this finger holds down, and gives it. Gives None if there is none."""
        button, self.button = self.button, None
        if not (button and isValid(button) and button.isDown()):
            return None
        button.setDown(False)
        return button


class TapFilter:
    """Turns fingers into clicks and drops bounced taps. Each `takes_` method says whether it used the event up."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.scale = 1.0
        self._fingers: dict[int, _Finger] = {}
        self._last_at, self._last_spot = -inf, QPointF()
        self._last_keys: QWidget | None = None
        self._bouncing = False

    def takes_mouse(self, event: QMouseEvent) -> bool:
        if event.deviceType() is QInputDevice.DeviceType.TouchScreen:  # the system's copy of a finger
            return True
        if event.type() in _PRESSES:
            self._bouncing = self._is_bounce(event.position())
        elif event.type() == QEvent.Type.MouseButtonRelease:
            if self._bouncing:
                self._bouncing = False
                return True
            self._note_tap(event.position())
        return self._bouncing

    def takes_touch(self, event: QTouchEvent) -> bool:
        """Follows every finger, since Qt makes a click of the first one only."""
        if event.type() in (QEvent.Type.TouchBegin, QEvent.Type.TouchCancel):
            while self._fingers:
                self._fingers.popitem()[1].let_go()
        for point in event.points():
            if point.state() is QEventPoint.State.Pressed:
                self._press(point)
            elif finger := self._fingers.get(point.id()):
                self._move(finger, point.position())
                if point.state() is QEventPoint.State.Released:
                    self._lift(point)
        event.accept()
        return True

    def _press(self, point: QEventPoint) -> None:
        spot = point.position()
        button, area = self._under(spot, QAbstractButton), self._under(spot, QScrollArea)
        if button and button.isEnabled() and not self._is_bounce(spot):
            button.setDown(True)
        else:
            button = None
        self._fingers[point.id()] = _Finger(spot, button, area, area.verticalScrollBar().value() if area else 0)

    def _move(self, finger: _Finger, spot: QPointF) -> None:
        if not (finger.area and isValid(finger.area)):
            return
        bar, moved = finger.area.verticalScrollBar(), round(finger.start.y() - spot.y())
        finger.dragging |= bar.maximum() > 0 and abs(moved) > TOUCH * self.scale / 3
        if finger.dragging:
            finger.let_go()
            bar.setValue(finger.scrolled_to + moved)

    def _lift(self, point: QEventPoint) -> None:
        earlier = list(self._fingers.values())[: list(self._fingers).index(point.id())]
        finger, spot = self._fingers.pop(point.id()), point.position()
        button = finger.let_go()
        is_still_on_it = self._under(spot, QAbstractButton) is button or self._near(spot, finger.start)
        if button and button.isVisible() and is_still_on_it:
            for resting in earlier:  # it lay there throughout this tap, so lifting it means nothing
                resting.let_go()
            self._note_tap(spot)
            button.click()

    def _note_tap(self, spot: QPointF) -> None:
        self._last_at, self._last_spot, self._last_keys = monotonic(), spot, self._quick_keys(spot)

    def _is_bounce(self, spot: QPointF) -> bool:
        if monotonic() - self._last_at > BOUNCE or not self._near(spot, self._last_spot):
            return False
        return self._last_keys is None or self._quick_keys(spot) is not self._last_keys

    def _near(self, one: QPointF, other: QPointF) -> bool:
        return dist((one.x(), one.y()), (other.x(), other.y())) < TOUCH * self.scale

    def _quick_keys(self, spot: QPointF) -> QWidget | None:
        return next((each for each in self._stack_at(spot) if each.property(_QUICK)), None)

    def _under(self, spot: QPointF, kind: type[_W]) -> _W | None:
        return next((each for each in self._stack_at(spot) if isinstance(each, kind)), None)

    def _stack_at(self, spot: QPointF) -> Iterator[QWidget]:
        widget = self._window.childAt(spot.toPoint())
        while widget:
            yield widget
            widget = widget.parentWidget()

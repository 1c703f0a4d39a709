"""Fingers and the mouse, before they reach a button: each finger taps by itself, and a bounce is dropped."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, inf
from time import monotonic
from typing import TypeVar

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QEventPoint, QInputDevice, QMouseEvent, QTouchEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QWidget
from shiboken6 import isValid

from runtwice.ui.kit.theme import TOUCH

BOUNCE = 0.3  # seconds. Nobody reads a new question and answers it in the same place so soon
_QUICK = "quickTaps"
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_W = TypeVar("_W", bound=QWidget)


def allow_quick_taps(keys: QWidget) -> None:
    """For a number pad, where one tap after another in the same place is meant."""
    keys.setProperty(_QUICK, True)


@dataclass(slots=True)
class _Finger:
    start: QPointF
    button: QAbstractButton | None
    area: QScrollArea | None
    scrolled_to: int
    dragging: bool = False

    def let_go(self) -> QAbstractButton | None:
        """The button that it was still holding down, if any."""
        button, self.button = self.button, None
        if not (button and isValid(button) and button.isDown()):
            return None
        button.setDown(False)
        return button


class TapFilter:
    """This filter is shown a window's pointer events, and says which of them it has dealt with."""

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
        """Left to itself, Qt makes a click of the first finger only."""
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
        if (
            button
            and button.isVisible()
            and (self._under(spot, QAbstractButton) is button or self._near(spot, finger.start))
        ):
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

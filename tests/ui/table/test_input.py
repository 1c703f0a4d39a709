"""Fingers, the mouse and keyboards, as the window's own events."""

import sys

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAccessible, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from runtwice.ui.table.presenter import Tick
from runtwice.ui.table.widgets import dock, input
from tests.support.people import PINS
from tests.support.table import wait_until

Key, Held, LEFT_BUTTON = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


class Glass:
    """The screen, with a clock that moves only when it is told to."""

    def __init__(self, dealer, monkeypatch):
        self.dealer, self.handle, self.now = dealer, dealer.window.windowHandle(), 0.0
        self.device = QTest.createTouchDevice()
        monkeypatch.setattr(input, "monotonic", lambda: self.now)

    def at(self, name):
        return self.dealer.spot(self.dealer.target(name))

    def fingers(self, *moves):
        touch = QTest.touchEvent(self.handle, self.device, False)
        for move, *where in moves:
            getattr(touch, move)(*where)
        touch.commit()

    def touch(self, spot):
        self.fingers(("press", 0, spot))
        self.fingers(("release", 0, spot))

    def mouse(self, spot):
        QTest.mouseClick(self.handle, LEFT_BUTTON, pos=spot)

    def twice(self, way, name, apart):
        spot = self.at(name)
        getattr(self, way)(spot)
        self.now += apart
        QApplication.processEvents()
        getattr(self, way)(spot + QPoint(3, 2))


@pytest.fixture
def glass(dealer, monkeypatch):
    return Glass(dealer, monkeypatch)


@pytest.fixture(params=["touch", "mouse"])
def way(request):
    return request.param


def press(dealer, key, text="", scan_code=0, held=Held.NoModifier):
    scan_code += 8 if scan_code and sys.platform != "win32" else 0
    QApplication.sendEvent(
        dealer.window.windowHandle(), QKeyEvent(QEvent.Type.KeyPress, key, held, scan_code, 0, 0, text)
    )


@pytest.mark.parametrize("apart", [0.02, 0.12, 0.29])
@pytest.mark.parametrize(
    ("keys", "name", "question"), [("3 7", "flop", "Run it twice?"), ("1 3 7 f a", "winner-3", "Board 2: who wins")]
)
def test_a_bounce_does_not_answer_the_next_question(dealer, glass, way, keys, name, question, apart):
    dealer.type(keys)
    glass.twice(way, name, apart)
    assert dealer.reads("question").startswith(question)


def test_two_deliberate_taps_give_one_seat_both_boards(dealer, glass, way):
    dealer.type("1 3 = 7 f a")
    glass.twice(way, "winner-3", 0.35)
    assert dealer.can_tap("record")


def test_a_digit_can_be_tapped_twice_at_any_speed(dealer, glass, way):
    dealer.type("3 7 m")
    glass.twice(way, "pad-5", 0.05)
    assert dealer.reads("entry") == "$55"


def test_a_quick_tap_elsewhere_and_a_quick_key_both_count(dealer, glass, way):
    for name in ("seat-3", "seat-7", "flop"):
        getattr(glass, way)(glass.at(name))
    assert dealer.type("a 3 3").can_tap("record")


@pytest.mark.parametrize("resting_on", ["verdict", "seat-5"])
def test_a_resting_finger_neither_blocks_a_tap_nor_taps(dealer, glass, resting_on):
    rest, seat = dealer.spot(dealer.shown[resting_on]), glass.at("seat-3")
    glass.fingers(("press", 0, rest))
    glass.fingers(("stationary", 0), ("press", 1, seat))
    glass.fingers(("stationary", 0), ("release", 1, seat))
    glass.fingers(("release", 0, rest))
    assert [seat.seat for seat in dealer.table.screen.hand.seats] == [3]


def test_a_finger_that_is_down_while_the_question_changes_does_not_answer_the_new_one(dealer, glass):
    dealer.type("3 7")
    glass.fingers(("press", 0, spot := glass.at("preflop")))
    dealer.type("f")
    glass.fingers(("release", 0, spot))
    assert dealer.reads("question").startswith("Run it twice?")


def test_a_finger_drags_a_long_list_without_tapping_it(sit, monkeypatch):
    dealer = sit(size=(1024, 600)).type("3 7 t 1 3 Return " * 22 + "l")
    glass, screen = Glass(dealer, monkeypatch), dealer.table.screen
    line = dealer.shown["line-4"]
    start = glass.at("line-4")
    glass.fingers(("press", 0, start))
    glass.fingers(("move", 0, end := start - QPoint(0, 40)))
    glass.fingers(("release", 0, end))
    assert dealer.spot(line) == end and dealer.table.screen.overlay == screen.overlay


@pytest.mark.parametrize("scan_codes", [(33, 30), (0, 0)])
def test_letter_keys_work_in_a_cyrillic_layout(dealer, scan_codes):
    dealer.type("3 7")
    for letter, scan_code in zip("\N{CYRILLIC SMALL LETTER A}ф", scan_codes, strict=True):
        press(dealer, ord(letter.upper()), letter, scan_code)
    assert dealer.reads("question").startswith("Who won?")


def test_digits_need_no_shift_on_azerty_and_its_letters_are_as_printed(dealer):
    press(dealer, Key.Key_QuoteDbl, '"', 4)
    press(dealer, Key.Key_7, "7", 8, Held.ShiftModifier)
    press(dealer, Key.Key_Minus, "-", 7)
    press(dealer, Key.Key_F, "f", 33)
    press(dealer, Key.Key_A, "a", 16)
    assert sorted(dealer.table.screen.hand.agreement.yes) == [3, 6, 7]


@pytest.mark.skipif(sys.platform == "darwin", reason="A Mac has no NumLock.")
def test_the_keypad_types_with_num_lock_off(dealer):
    dealer.type("3 7 m")
    for key in (Key.Key_End, Key.Key_Left, Key.Key_Delete, Key.Key_Clear):
        press(dealer, key, held=Held.KeypadModifier)
    assert dealer.reads("entry") == "$14.50"


def test_tab_and_space_press_a_button_and_the_other_keys_still_work(dealer):
    handle = dealer.type("3 7").window.windowHandle()
    for key in (Key.Key_Tab, Key.Key_Tab):
        QTest.keyClick(handle, key)
    assert dealer.window.focusWidget().objectName() == "flop"
    for key in (Key.Key_Space, Key.Key_Space):  # the focus does not pass to the next question's answer
        QTest.keyClick(handle, key)
    assert dealer.reads("question").startswith("Run it twice?")
    for key in (Key.Key_Right, Key.Key_Y, Key.Key_Y, Key.Key_3, Key.Key_7, Key.Key_Return):
        QTest.keyClick(handle, Key.Key_Tab)
        QTest.keyClick(handle, key)
    assert dealer.wait().reads("record") == "✓ Recorded"


def test_a_name_with_a_space_can_be_typed_at_the_dealer_prompt(dealer):
    dealer.shown["dealer"].setFocus()
    for letter in " Ann Li":
        QTest.keyClick(dealer.window.windowHandle(), letter)
    assert "Ann Li" in dealer.reads("question")


def test_a_new_question_or_verdict_is_announced_once(dealer, monkeypatch):
    said = []

    class Listener:
        @staticmethod
        def updateAccessibility(event):
            said.append((event.type(), event.message()))

    dealer.type("3 7")
    monkeypatch.setattr(dock, "QAccessible", Listener)
    dealer.type("f").window.redraw()
    assert said == [(QAccessible.Event.Announcement, dealer.reads(name)) for name in ("question", "verdict")]


def test_a_later_wake_up_replaces_an_earlier_one(dealer, monkeypatch):
    events = []
    monkeypatch.setattr(dealer.table, "handle", events.append)
    dealer.window.wake_in(3600)
    dealer.window.wake_in(0)
    wait_until(lambda: events)
    assert events == [Tick()]


def test_the_floor_can_sign_in_at_a_table_by_touch_alone(dealer, staff):
    floor = dealer.tap("more floor-view").window.floor_view
    wait_until(lambda: not floor.loader.busy)
    device, handle = QTest.createTouchDevice(), floor.windowHandle()

    def touch(widget):
        assert widget.isVisible()
        spot = widget.mapTo(floor, widget.rect().center())
        QTest.touchEvent(handle, device, False).press(0, spot).commit()
        QTest.touchEvent(handle, device, False).release(0, spot).commit()

    def spell(words):
        for letter in words:
            for key in ("⇧", letter.lower()) if letter.isupper() else (letter,):
                touch(floor.findChild(QAbstractButton, f"letter-{key}"))

    spell("Supervisor 1")
    touch(floor.findChild(QLineEdit, "pin"))
    spell(PINS["Supervisor 1"])
    touch(next(each for each in floor.findChildren(QAbstractButton) if each.text() == "Sign in"))
    wait_until(lambda: not floor.locked, 15)

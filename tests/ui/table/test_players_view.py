"""The players' view at a real table window."""

import shutil
import subprocess
import sys
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from runtwice.features.hands.players import LANGUAGES, account_of
from runtwice.ui.felt.window import page_of
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.kit.widgets.fitting import text_width
from tests.support.players import SHOWN

HALVED = "3 7 f a 3 7 "


def reads(dealer):
    return dealer.window.players_view.picture.accessibleName().splitlines()


def press(dealer, *keys):
    """Keys as they come from the keyboard, to whatever has the focus."""
    for key in keys:
        QTest.keyClick(dealer.window.windowHandle(), key)


def test_one_tap_shows_what_is_being_agreed_and_one_goes_back(dealer):
    dealer.type("3 7 f y").tap("explain")
    assert reads(dealer)[0] == "Run it twice?" and "Split equally between 2 boards" in reads(dealer)
    assert reads(dealer)[-4:] == ["Seat 3 · ✓", "Said yes", "Seat 7 · ?", "No answer"]
    view = dealer.window.players_view
    assert dealer.window.childAt(dealer.spot(dealer.shown["all-agree"])) is view.picture
    QTest.mouseClick(view.back, Qt.MouseButton.LeftButton)
    assert dealer.window.players_view is None and dealer.tap("all-agree").table.draft.kept.binding


def test_no_key_changes_the_hand_under_the_view(dealer):
    before = dealer.type(HALVED + "e").table.draft
    press(dealer, "z", "5", "m", Qt.Key.Key_F1, Qt.Key.Key_Down, Qt.Key.Key_Tab, Qt.Key.Key_Tab)
    assert dealer.window.players_view.isAncestorOf(dealer.window.focusWidget())
    press(dealer, Qt.Key.Key_Return)
    assert dealer.window.players_view is None and dealer.wait().table.draft == before
    press(dealer, "e", "e")
    assert dealer.window.players_view is None
    press(dealer, "e", "!")
    assert dealer.window.players_view is None and dealer.wait().table.draft.kept.called


def test_the_language_is_one_tap_and_stays_for_the_next_hand(dealer):
    QTest.mouseClick(dealer.type(HALVED + "e").window.players_view.languages["es"], Qt.MouseButton.LeftButton)
    assert "Best hand on board 2 · Mejor mano en board 2" in reads(dealer)
    dealer.type("Escape Return 1 2 t e")
    assert reads(dealer)[0] == "Run it twice? · ¿Repartir dos veces?"
    press(dealer, Qt.Key.Key_Right)
    assert reads(dealer)[0].startswith("Run it twice? · Tirer deux fois")


def test_a_recorded_hand_is_shown_with_its_number(dealer):
    dealer.type(HALVED + "Return e")
    assert reads(dealer)[0] == f"Result: Run it twice · Hand {dealer.table.hands.last.number}"


def test_the_view_stays_on_top_when_the_window_is_turned(dealer):
    dealer.type(HALVED + "e").window.resize(800, 1280)
    QApplication.processEvents()
    assert dealer.window.childAt(400, 1270) is dealer.window.players_view.picture


@pytest.mark.parametrize("name", SHOWN)
def test_nothing_is_cut_off_or_drawn_over(name):
    make_app()
    shown = SHOWN[name]()
    for account in (account_of(shown, language) for language in LANGUAGES):
        for width, height in ((1016, 544), (1272, 744), (792, 1224), (1920, 1080)):
            marks, scale = page_of(account, width, height)
            page = QRectF(0, 0, width / scale + 0.01, height / scale + 0.01)
            assert all(page.contains(mark.box) for mark in marks)
            inked = [mark.box for mark in marks if mark.card]
            for mark in (each for each in marks if each.words):
                wide = text_width(mark.words, mark.pixels, mark.weight)
                assert wide <= mark.box.width() + 0.5
                inked.append(QRectF(mark.box.x(), mark.box.y() + 1, wide, mark.box.height() - 2))
            assert not any(one.intersects(other) for one, other in combinations(inked, 2))
            assert 20 * scale >= (8.5 if name.startswith("nine") else 14)


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("xvfb-run") and shutil.which("xrandr")), reason="needs Xvfb and xrandr")
def test_a_second_display_is_used_as_it_comes_and_goes(tmp_path):
    screen = ["xvfb-run", "-a", "-s", "-screen 0 3200x1080x24", "env", "QT_QPA_PLATFORM=xcb"]
    command = [*screen, sys.executable, "-m", "tests.support.two_displays", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stdout) == (0, "Done\n"), done.stderr

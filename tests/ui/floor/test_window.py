"""What holds on every screen: the lock, a slow ledger, hostile text, the keyboard and a small window."""

import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QScrollArea, QScroller, QWidget
from sqlalchemy import event

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.settings import Settings
from runtwice.features.demo import make_demo
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import flag_hand
from runtwice.features.room.maintenance import MaintenanceStatus
from runtwice.features.rules.actions import save_rules
from runtwice.features.staff.actions import make_first_manager
from runtwice.features.staff.settings import save_settings
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.connections import sqlite3
from runtwice.ui.floor import window
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.app import apply_theme
from tests.support.commands import run
from tests.support.floor import Floor, played, until
from tests.support.hands import two_pots
from tests.support.people import floor_of

PAGES = [
    "Search",
    "Dispute register",
    "Debt book",
    "Day's report",
    "Close the shift",
    "Journal",
    "Exceptions",
    "Signed records",
    "Audit a history",
    "House rules",
    "Staff",
    "Settings",
    "Needs attention",
]
TABS = ["Table", "Consent and rules", "Divisions", "History"]


def begin_a_dispute(floor, record):
    floor.open_hand(record)
    floor.press("Open a dispute…")
    floor.type("summary", "Short-paid.")
    floor.type("patron", "Patron X")


def fall_idle(floor):
    assert floor.window.idle.timer.isActive()
    floor.window.idle.timer.timeout.emit()


def every_screen(floor, record):
    for page in PAGES:
        floor.go(page)
        until(lambda: not floor.page.loading)
        yield page
    floor.open_hand(record)
    for tab in TABS:
        floor.tab(tab)
        yield tab
    floor.press("Open the case")
    for step in ("✓  Hear it", "3  Decide", "First board only"):
        floor.press(step)
        yield step
    floor.press("← Back")
    floor.press("Another dispute…")
    yield "a new case"
    floor.press("← Back")
    floor.press("Correct…")
    floor.choose("floor", "first board")
    yield "what if"
    floor.press("Post the correction…")
    yield "posting"


def test_the_lock_hides_the_page_and_its_dialog_and_the_same_person_carries_on(ledger, staff, open_floor):
    floor = open_floor().sign_in("Supervisor 1")
    begin_a_dispute(floor, record := played(ledger))
    fall_idle(floor)
    assert [each for each in QApplication.topLevelWidgets() if each.isVisible()] == [floor.window]
    assert floor.has("Locked") and not floor.has(record.number)

    floor.sign_in("Supervisor 1")
    assert floor.field("patron").text() == "Patron X"
    floor.press("Open the case")
    floor.sees("Hold nothing")
    assert find_hand(ledger, record.id).entries[-1].actor == "Supervisor 1"


def test_it_locks_by_itself_although_it_keeps_refreshing(floor, monkeypatch):
    monkeypatch.setattr(window, "SECOND", 5)
    floor.sees("Locked")


def test_another_person_gets_none_of_what_was_open(ledger, staff, open_floor):
    floor = open_floor().sign_in("Supervisor 1")
    begin_a_dispute(floor, record := played(ledger))
    fall_idle(floor)
    floor.sign_in("Supervisor 2").sees("Supervisor 2 · Supervisor", "Needs attention")
    assert not floor.dialogs and not floor.has(record.number)


def test_the_lock_closes_an_open_menu(ledger, floor):
    floor.open_hand(played(ledger))
    floor.press("More…")
    fall_idle(floor)
    assert QApplication.activePopupWidget() is None


def test_work_that_ends_behind_the_lock_says_so_only_afterwards(ledger, floor, tmp_path, slowed):
    floor.go("Settings")
    floor.press("Export the ledger…")
    floor.submit("Choose the file…")
    with slowed():
        floor.name_file(tmp_path / "all.csv")
        fall_idle(floor)
    until(lambda: (tmp_path / "all.csv").exists())
    floor.wait_for_workers()
    until(lambda: not floor.dialogs)
    floor.sign_in().sees("Wrote 0 hands")
    assert len(floor.dialogs) == 1


def test_a_key_in_a_dialog_puts_the_lock_off_and_one_in_another_window_does_not(qtbot, ledger, floor):
    floor.open_hand(played(ledger))
    floor.press("More…")
    floor.pick_from_menu("Name a player…")
    timer = floor.window.idle.timer
    until(lambda: timer.remainingTime() < timer.interval() - 500)
    qtbot.addWidget(table := QWidget())
    table.show()
    table.activateWindow()
    until(table.isActiveWindow)
    before = timer.remainingTime()
    QTest.keyClick(table.windowHandle(), Qt.Key.Key_A)
    assert timer.remainingTime() <= before
    until(lambda: floor.key(Qt.Key.Key_A) or timer.remainingTime() > before)


def test_closing_locks_and_a_hand_asked_for_waits_for_the_sign_in(ledger, floor):
    floor.window.close()
    floor.window.open_hand((record := played(ledger)).number)
    floor.window.show()
    assert floor.window.locked
    floor.sign_in().sees(f"Hand {record.number}")


def test_no_screen_touches_the_ledger_on_the_windows_thread(ledger, open_floor):
    record = open_dispute(ledger, floor_of(ledger), played(ledger).id, Complaint("Short-paid."))
    floor, threads = open_floor().sign_in(), set()
    event.listen(ledger.engine, "engine_connect", lambda _connection: threads.add(threading.current_thread()))
    list(every_screen(floor, record))
    floor.type("reason", "As ruled.")
    floor.submit("Post the correction")
    assert threads and threading.main_thread() not in threads


def test_a_slow_ledger_is_said_to_be_slow_and_the_window_still_turns_pages(floor, slowed):
    with slowed():
        floor.go("Search")
        floor.sees("Waiting for the ledger…")
        floor.go("Audit a history")
        floor.sees("Open a history…")
    floor.go("Search")
    floor.sees("0 hands")


def test_a_locked_ledger_loses_nothing_that_was_typed(qtbot, ledger):
    record = played(ledger)
    with open_ledger(ledger.location, patience=0.5) as impatient, closing(sqlite3.connect(ledger.location)) as other:
        floor = Floor(impatient).sign_in()
        qtbot.addWidget(floor.window)
        begin_a_dispute(floor, record)
        other.execute("BEGIN IMMEDIATE")
        floor.press("Open the case")
        assert floor.has("Waiting for the ledger…")
        floor.sees("Another program has the ledger locked.")
        other.rollback()
        floor.press("Open the case")
        floor.sees("Hold nothing", "Patron X")
        floor.window.close()
        floor.wait_for_workers()


@pytest.mark.parametrize("colours", [theme.DARK, theme.LIGHT], ids=lambda each: each.name)
def test_on_every_screen_text_stays_text_and_everything_fits_and_can_be_touched(ledger, open_floor, request, colours):
    words = "<h1>R&D</h1><img src=x>" + "W" * 300
    save_settings(ledger, floor_of(ledger), Settings(room=words))
    rules = save_rules(
        ledger, floor_of(ledger), find_rules({"name": words, "book": {"consent": {"cite": words, "text": words}}})
    )
    hand = two_pots(table=words, dealer=words, note=words, currency="<b>")
    hand = replace(hand, rules=rules, seats=tuple(replace(seat, name=words) for seat in hand.seats))
    record = open_dispute(
        ledger, floor_of(ledger), played(ledger, hand).id, Complaint(words, 5, None, 1, words), Patron(words)
    )
    flag_hand(ledger, record.id, words, words)
    make_first_manager(ledger, words, "8305")
    floor = open_floor()
    request.addfinalizer(lambda: apply_theme(theme.DARK))
    apply_theme(colours)
    floor.sign_in(words, "8305")

    for screen in every_screen(floor, record):
        floor.front.grab()
        assert floor.window.size().toTuple() == (1024, 600), screen
        assert floor.front.width() <= 1024 and floor.front.height() <= 600, screen
        assert all(each.textFormat() is Qt.TextFormat.PlainText for each in floor.visible(QLabel)), screen
        assert not any(each.toolTip() for each in floor.visible(QWidget)), screen
        for area in floor.visible(QScrollArea):
            until(lambda area=area: area.widget().width() <= area.viewport().width(), f"{screen} to fit")
        targets = [each for kind in (QAbstractButton, QComboBox) for each in floor.visible(kind)]
        assert all(min(each.width(), each.height()) >= theme.TOUCH for each in targets), screen


def test_a_dispute_can_be_opened_with_the_keyboard_alone(ledger, staff, open_floor):
    record = played(ledger)
    played(ledger, table="Table 3")
    floor = open_floor()

    def keys(text):
        for letter in text:
            floor.key({"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(letter, letter))

    def tab_to(name):
        for _ in range(40):
            if QApplication.focusWidget().accessibleName() == name:
                return
            keys("\t")
        pytest.fail(f"Tab never reaches {name}")

    keys("supervisor 1\t2227\n")
    floor.sees("Supervisor 1 · Supervisor")
    floor.key(Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    keys("12")
    floor.sees("1 hand")
    tab_to("Hands found")
    keys("\n")
    floor.sees(f"Hand {record.number}")
    tab_to("Open a dispute…")
    keys(" ")
    keys("no second board\t60")
    tab_to("Open the case")
    keys(" ")
    floor.sees("$60 in dispute")
    floor.key(Qt.Key.Key_Escape)
    floor.key(Qt.Key.Key_Escape)
    floor.sees("Export these…")
    floor.key(Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    assert floor.window.locked


def test_a_finger_on_a_field_brings_up_keys_for_it(floor):
    floor.go("Search")
    floor.press("Filters")
    for name, keys, typed in [("Exact amount", ["1", ".", "5"], "1.5"), ("Player", ["⇧", "a", "l"], "Al")]:
        floor.touch(field := floor.field(name))
        for key in keys:
            floor.press(key)
        floor.submit("Done")
        assert field.text() == typed


def test_a_finger_scrolls_a_list_without_opening_a_row_and_a_tap_opens_one(ledger, floor):
    for _ in range(20):
        flag_hand(ledger, played(ledger).id)
    until(lambda: len(floor.hands) == 20)
    view = floor.page.list
    floor.touch(view, drag=150)
    until(lambda: QScroller.scroller(view.viewport()).state() is QScroller.State.Inactive)
    assert view.isVisible() and view.verticalScrollBar().value() > 100
    floor.touch(view)
    floor.sees("Mark reviewed")


def test_a_finger_that_scrolls_from_a_button_does_not_press_it(ledger, floor):
    floor.open_hand(flag_hand(ledger, played(ledger).id))
    floor.touch(until(lambda: floor.button("Mark reviewed")), drag=60)
    assert not floor.dialogs


def test_a_failed_backup_is_told(ledger, open_floor):
    maintenance = SimpleNamespace(status=MaintenanceStatus())
    floor = open_floor(maintenance=maintenance)
    maintenance.status = replace(maintenance.status, backup_trouble="The disk is full.")
    floor.sees("The disk is full.")


def test_a_sample_ledger_and_a_floor_call_show_even_while_locked(ledger, open_floor):
    make_demo(ledger, 3)
    open_floor().sees("Sample ledger: these are not real hands.", "1 floor call waiting")


def test_the_window_needs_no_numpy():
    script = "import sys, runtwice.ui.floor.window; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is always a display.")
def test_the_command_says_when_there_is_no_display(monkeypatch, tmp_path):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    done = run("floor", "--db", tmp_path / "new.db")
    assert done.exit_code == 2 and "no display" in done.output and not (tmp_path / "new.db").exists()


def test_there_are_five_places_and_every_page_is_in_one_of_them(floor):
    workspace = floor.window.workspace
    titles = [workspace.menu.item(place).text() for place in range(workspace.menu.count())]
    assert titles == ["Needs attention", "Find a hand", "Cases", "The books", "Set-up"]
    assert workspace.menu.verticalScrollBar().maximum() == 0
    pages = {title for place in workspace.places for title in place.pages | place.seldom_used}
    assert pages == {*PAGES, "Room report", "Who runs it together"}

    floor.go("Journal")
    journal = floor.page
    floor.go("Set-up")
    floor.go("The books")
    assert floor.page is journal
    assert [each.text() for each in floor.page_buttons if each.isChecked()] == ["Journal"]

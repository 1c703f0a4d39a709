"""Kills, double taps, locks, full disks and faults."""

import logging
import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication, QLabel
from sqlalchemy import event

from runtwice.features.hands import recording
from runtwice.ledger.store.connections import sqlite3
from runtwice.ui.kit.widgets import app
from runtwice.ui.table.presenter import Tap
from runtwice.ui.table.storage import DraftStorage
from tests.support.table import wait_until
from tests.support.table_keys import AGREED, AMOUNTS, CARDS, DECLARED, EXAMPLES, stored, won

TYPE_AND_HANG = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.support.table import Dealer
dealer = Dealer.at(Path(sys.argv[1])).type(sys.argv[2])
QApplication.exec()
"""


def test_the_draft_comes_back_after_a_kill(sit, ledger, tmp_path):
    command = [sys.executable, "-c", TYPE_AND_HANG, str(tmp_path), AGREED + CARDS[:24]]
    with subprocess.Popen(command, cwd=EXAMPLES.parent) as child:
        try:
            wait_until(
                lambda: (
                    (draft := DraftStorage(tmp_path / "table").load_draft()) and draft.rank == "Q" and draft.cards[4:]
                )
            )
        finally:
            child.kill()
    sit().type(CARDS[24:] + "Return")
    assert won(stored(ledger)[0].paid) == {1: 60, 2: 70, 3: 130}


def test_a_hand_stored_just_before_a_kill_is_not_offered_again(sit, ledger):
    first = sit().type(DECLARED)
    recording.record_hand(ledger, first.table.screen.hand)
    first.window.close()
    again = sit()
    again.table.catch_up()
    assert "is recorded" in again.wait().reads("question") and not again.table.draft.begun


@pytest.mark.parametrize("damage", [b"", b'{"setup": 3}', b"\xff\x00", b"[]"])
def test_a_damaged_draft_is_put_aside(sit, tmp_path, damage):
    (tmp_path / "table").mkdir()
    (tmp_path / "table" / "draft.json").write_bytes(damage)
    assert sit().type(DECLARED).can_tap("record")
    assert (tmp_path / "table" / "draft.unreadable").read_bytes() == damage


def test_a_double_tap_records_once(dealer, ledger):
    dealer.type(DECLARED).type("Return Return", wait=False)
    dealer.table.handle(Tap("record"))
    dealer.wait().type("Return")
    assert [entry.kind for record in stored(ledger) for entry in record.entries] == ["agreed", "settled"]


def test_a_locked_ledger_keeps_the_hand_and_the_window_alive(sit, ledger):
    dealer = sit(patience=0.3).type(DECLARED)
    with closing(sqlite3.connect(ledger.location)) as other:
        other.execute("BEGIN IMMEDIATE")
        dealer.tap("record", wait=False)
        assert dealer.reads("record") == "Storing…"  # the tap came back with the ledger still waiting
        assert dealer.wait().reads("verdict").startswith("⚠ Not recorded yet")
        assert "Seat 2, $70" in dealer.push
    dealer.tap("retry")
    assert won(stored(ledger)[0].paid) == {1: 60, 2: 70, 3: 130}


def test_a_flag_that_was_not_stored_goes_in_with_the_next_hand(sit, ledger):
    dealer = sit(patience=0.1).type(DECLARED + "Return")
    (first,) = stored(ledger)
    with closing(sqlite3.connect(ledger.location)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "The flag is not stored yet" in dealer.tap("call-floor").lines[0]
    dealer.type(DECLARED).tap("record")
    assert [record.id for record in stored(ledger) if "flagged" in record.concerns] == [first.id]
    assert len(stored(ledger)) == 2


def test_a_floor_call_that_was_not_stored_says_so_until_it_is(sit, ledger):
    dealer = sit(patience=0.1).type(AMOUNTS)
    with closing(sqlite3.connect(ledger.location)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert dealer.type("! Escape f").lines[0].startswith("⚠ The floor call is not stored yet")
    assert "⚠" not in dealer.tap("line-1").lines[0]
    assert stored(ledger)[0].status == "floor-call"


def test_a_floor_call_cut_short_by_a_kill_is_stored_at_the_next_start(sit, ledger):
    first = sit(patience=0.1).type(AMOUNTS)
    with closing(sqlite3.connect(ledger.location)) as other:
        other.execute("BEGIN IMMEDIATE")
        first.type("!").window.close()
    again = sit()
    again.table.catch_up()
    again.wait()
    assert stored(ledger)[0].status == "floor-call"


def test_a_full_disk_keeps_the_hand(dealer, ledger):
    engine, most_pages = dealer.table.client.ledger.engine, [1]
    event.listen(engine, "checkout", lambda sqlite, *_: sqlite.execute(f"PRAGMA max_page_count = {most_pages[0]}"))
    dealer.type(AGREED + CARDS + "o n").fill(text="x" * 2000).type("Return")
    assert "full" in dealer.reads("verdict") and not any(record.counts for record in stored(ledger))
    most_pages[0] = 1_000_000
    dealer.type("Return")
    assert [record.status for record in stored(ledger)] == ["settled"]


def test_a_draft_that_cannot_be_saved_says_so_and_can_still_be_recorded(sit, ledger, tmp_path):
    (tmp_path / "table").write_text("in the way")
    dealer = sit().type(AGREED)
    dealer.table.storage.flush()
    assert "The draft can't be saved" in dealer.type("2").reads("question")
    dealer.type("3 1 3 Return")
    assert len(stored(ledger)) == 1


def test_a_file_that_is_no_ledger_is_reported_and_left_alone(sit, tmp_path):
    (tmp_path / "ledger.db").write_text("a shopping list")
    dealer = sit().type(DECLARED + "Return")
    assert "Not recorded yet" in dealer.reads("verdict")
    assert (tmp_path / "ledger.db").read_text() == "a shopping list"


def test_a_fault_in_the_ledger_is_logged_and_can_be_retried(dealer, ledger, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(recording, "record_hand", lambda *_: 1 / 0)
        dealer.type(DECLARED + "Return")
    assert "ZeroDivisionError" in dealer.reads("verdict") and "ZeroDivisionError" in caplog.text
    dealer.type("Return")
    assert len(stored(ledger)) == 1


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_logged_and_shown_and_the_draft_survives(dealer, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(app.log, "handlers", [])
    monkeypatch.setattr(app.log, "level", logging.NOTSET)
    app.watch_for_faults()
    dealer.type(AGREED + "2 3 1")
    with monkeypatch.context() as patch:
        patch.setattr("runtwice.ui.table.draft.evaluation.settle", lambda _hand: 1 / 0)
        dealer.tap("winner-3")
    box = next(each for each in QApplication.topLevelWidgets() if each.objectName() == "fault")
    assert any("ZeroDivisionError" in label.text() for label in box.findChildren(QLabel))
    box.accept()
    app.log.handlers[0].close()
    assert "ZeroDivisionError" in app.log_file().read_text()
    assert dealer.tap("winner-3").can_tap("record")

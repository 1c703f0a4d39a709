"""The settings that control the floor, their log, and the auditor's view."""

from datetime import time

import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import SignIn
from runtwice.books.settings import Settings, Shift
from runtwice.books.staff import Role
from runtwice.features.backups.actions import second_place
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import flag_hand
from runtwice.features.staff import forms as staff_page
from runtwice.features.staff.actions import add_person, change_role
from runtwice.features.staff.forms import add_form
from runtwice.features.staff.settings import room_settings, save_settings
from runtwice.ledger.store import chain
from tests.support.floor import played, until
from tests.support.room import award


def test_shifts_and_controls_are_set_and_each_change_is_told(ledger, floor):
    floor.go("Settings")
    floor.choose("shifts", "2")
    for key, words in {"shift 1": "Day", "start 1": "6", "start 2": "18:30", "second_over": "1,000"}.items():
        floor.type(key, words)
    floor.press("Save the settings")
    floor.sees("Name of shift 2: Give the shift a name.")
    floor.type("shift 2", "Night")
    floor.press("Save the settings")
    floor.sees("✓ Saved. Shifts: the whole day → Day 06:00, Night 18:30. A second person signs over: 500 → 1,000.")
    shifts = Shift("Day", time(6)), Shift("Night", time(18, 30))
    assert (room_settings(ledger).shifts, room_settings(ledger).second_over) == (shifts, 1_000_00)

    until(lambda: not floor.page.loading)
    floor.type("second_over", "")
    floor.type("video_days", "30")
    floor.press("Save the settings")
    floor.sees("✓ Saved. A second person signs over: 1,000 → off. Video is kept for: 7 days → 30 days.")
    now = room_settings(ledger)
    assert (now.second_over, now.independent_review, now.video_days) == (None, True, 30)
    floor.go("Staff")
    floor.tab("Log")
    floor.open_row("1,000 → off")
    floor.sees("Changed the settings.\nA second person signs over: 1,000 → off.\nVideo is kept for: 7 days → 30 days.")


def test_what_the_house_paid_waits_for_another_supervisor(ledger, staff, open_floor):
    record = award(ledger, played(ledger).id, 1, staff.supervisor)
    for debt in (1, 2):
        record = settle_debt(ledger, staff.supervisor, record, debt, DebtState.PAID_BY_HOUSE)
    floor = open_floor().sign_in("Supervisor 1")
    floor.open_row("House money to review")
    floor.press("Mark reviewed")
    floor.press("Mark reviewed")
    floor.sees("another supervisor must review it")
    floor.press("Cancel")
    floor.press("Lock")
    floor.sign_in("Supervisor 2").open_row("House money to review")
    floor.press("Mark reviewed")
    floor.submit("Mark reviewed")
    assert find_hand(ledger, record.id).concerns == ()


def test_a_manager_chooses_a_second_place_for_the_backups(ledger, floor, tmp_path):
    floor.go("Settings")
    floor.press("Second place…")
    floor.type("second_place", str(tmp_path))
    floor.press("Save")
    floor.sees("Choose a folder on another disk")
    (tmp_path / "stick").mkdir()
    floor.type("second_place", str(tmp_path / "stick"))
    floor.submit("Save")
    assert second_place(ledger).parent == tmp_path / "stick"


def test_sign_ins_do_not_bury_the_changes(ledger, staff, open_floor, monkeypatch):
    monkeypatch.setattr(staff_page, "_LONGEST_LOG", 10)
    save_settings(ledger, staff.manager, Settings(room="The Annex"))
    with ledger.writing() as tx:
        for _ in range(12):
            chain.append(tx, SignIn(staff.dealer.person), staff.dealer.name)
    floor = open_floor().sign_in()
    floor.go("Staff")
    floor.tab("Log")
    floor.sees("The room's name: none → The Annex.", "first manager")
    assert not floor.has("Signed in.")
    floor.tab("Sign-ins")
    until(lambda: len(floor.rows) == 10)
    assert floor.rows[0].startswith("Signed in.") and floor.rows[0].endswith("Supervisor 1")


@pytest.fixture
def auditor(ledger, staff, open_floor):
    add_person(ledger, staff.manager, "Auditor 1", Role.AUDITOR, "7351")
    return open_floor().sign_in("Auditor 1", "7351")


def buttons(floor):
    return {each.text() for each in floor.visible(QPushButton)}


def test_an_auditor_reads_a_troubled_hand_and_is_offered_no_change(ledger, staff, auditor, tmp_path):
    record = award(ledger, played(ledger).id, 2, staff.supervisor)
    open_dispute(ledger, staff.supervisor, record.id, Complaint("Short-paid."), Patron("Patron Q"))
    auditor.open_hand(flag_hand(ledger, record.id))
    auditor.sees("Auditor 1 · Auditor", "owes")
    auditor.tab("History")
    offered = buttons(auditor)
    auditor.press("Open the case")
    auditor.sees("Patron Q", "owes")
    for step in ("✓  Hear it", "2  Hold the chips", "3  Decide"):
        auditor.press(step)
        offered |= {each for each in buttons(auditor) if "  " not in each}
    auditor.press("← Back")
    assert {each for each in offered if not each.startswith(("Print", "See", "Show", "Open the"))} == {
        "Lock",
        "Theme",
        "← Back",
        "More…",
    }
    auditor.press("More…")
    menu = until(QApplication.activePopupWidget)
    assert [each.text() for each in menu.actions()] == ["Print the hand…", "Print a player's slip…", "Export the hand…"]
    auditor.pick_from_menu("Export the hand…")
    auditor.submit("Choose the file…")
    auditor.name_file(tmp_path / "hand.csv")
    auditor.sees("Wrote 1 hand")


def test_an_auditor_reaches_every_page_on_a_small_screen_and_none_offers_a_change(ledger, staff, auditor):
    award(ledger, played(ledger).id, 2, staff.supervisor)
    places, offered = auditor.window.workspace.places, set()
    for title in (title for place in places for title in place.pages | place.seldom_used):
        auditor.go(title)
        until(lambda: not auditor.page.loading)
        assert not auditor.page.trouble.isVisible(), auditor.words
        offered |= buttons(auditor) - {each.text() for each in auditor.page_buttons}
    reading = {"Lock", "Theme", "←", "→", "Clear", "Filters", "Past closes", "Open a history…", "Cancel"}
    reading |= {"Check a file…", "Save the certificate…", "Page for phones…"}
    assert {each for each in offered if not each.startswith(("Print", "Export"))} == reading


def test_an_auditor_is_shown_no_form_but_that_for_their_own_pin(auditor):
    auditor.go("Staff")
    auditor.page.ask(add_form(auditor.page.session))
    auditor.sees("An auditor reads and exports, and changes nothing.")
    auditor.submit("OK")
    auditor.open_row("Auditor 1")
    auditor.press("New PIN…")
    for key in ("pin", "again"):
        auditor.type(key, "8462")
    auditor.submit("Save")
    auditor.press("Lock")
    auditor.sign_in("Auditor 1", "8462")


def test_a_supervisor_who_becomes_an_auditor_signs_in_afresh(ledger, staff, open_floor):
    floor = open_floor().sign_in("Supervisor 1")
    floor.open_hand(record := played(ledger))
    change_role(ledger, staff.manager, "Supervisor 1", Role.AUDITOR)
    floor.sees("The staff has changed")
    floor.sign_in("Supervisor 1").open_hand(record)
    assert not floor.has("Correct…")

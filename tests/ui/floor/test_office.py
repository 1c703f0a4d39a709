from datetime import UTC, datetime, time, timedelta

import pytest
from pypdf import PdfReader

from runtwice.books.settings import Settings
from runtwice.core.rule_settings import Rule, Topic
from runtwice.features.close.shift import shift_report
from runtwice.features.rules import editor, versions
from runtwice.features.rules.actions import saved_rules
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import list_staff
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.stored.rules import write_rules
from runtwice.output.form import Answers, first_answers
from tests.support.floor import grid_in, played, until


def new_pin(floor, pin, again=None):
    floor.type("pin", pin)
    floor.type("again", again or pin)


def test_the_first_manager_is_made_at_the_gate_and_takes_on_staff(ledger, open_floor):
    floor = open_floor()
    assert not floor.button("Sign in")
    floor.press("Make the first manager")
    floor.type("name", "Manager 1")
    new_pin(floor, "1111", "1112")
    floor.press("Save")
    floor.sees("The two are not the same")
    new_pin(floor, "1111")
    floor.press("Save")
    floor.sees("easy to guess")
    new_pin(floor, "8305")
    floor.submit("Save")
    floor.sees("Manager 1 · Manager")

    floor.go("Staff")
    floor.press("Add a person…")
    floor.type("name", "Dealer 0417")
    new_pin(floor, "4071")
    floor.submit("Add")
    floor.open_row("Dealer 0417")
    floor.press("Change role…")
    floor.choose("role", "Supervisor")
    floor.submit("Save")
    floor.open_row("Dealer 0417")
    floor.press("New PIN…")
    new_pin(floor, "5926")
    floor.submit("Save")
    assert sign_in(ledger, "Dealer 0417", "5926").role == "supervisor"

    floor.open_row("Dealer 0417")
    floor.press("Remove…")
    floor.submit("Remove")
    floor.tab("Log")
    floor.sees("Dealer 0417 (supervisor): removed.", "Manager 1 (manager): first manager.")
    assert [person.name for person in list_staff(ledger)] == ["Manager 1"]


def test_at_a_table_the_floor_view_stays_shut_until_there_is_a_manager(open_floor):
    floor = open_floor(at_table=True)
    floor.sees("tap the table's name")
    assert not floor.button("Make the first manager") and not floor.button("Sign in")
    floor.press("Back to the table")
    assert not floor.window.isVisible()


def test_a_supervisor_can_read_the_office_but_change_only_their_own_pin(staff, open_floor):
    floor = open_floor().sign_in("Supervisor 1")
    floor.go("Staff")
    assert not floor.has("Add a person")
    floor.open_row("Supervisor 2")
    floor.sees("It takes a manager")
    floor.press("Close")
    floor.open_row("Supervisor 1")
    assert floor.has("New PIN") and not floor.has("Change role")
    floor.press("Close")
    floor.go("Settings")
    assert not floor.field("room").isEnabled()
    floor.go("House rules")
    floor.sees("House 1")
    assert not floor.has("Start from these")


def test_settings_are_checked_saved_and_take_effect(ledger, floor):
    floor.go("Settings")
    typed = {"room": "Riverside", "day_starts": "4.30", "dispute_threshold": "1,000", "lock_after": "300"}
    for key, words in (typed | {"time_zone": "Vegas"}).items():
        floor.type(key, words)
    floor.press("Save the settings")
    floor.sees('Time zone: "Vegas" is not a time zone.')
    floor.type("time_zone", "america/los angeles")
    floor.press("Save the settings")
    floor.sees("✓ Saved.", "Floor\nRiverside")
    assert room_settings(ledger) == Settings("Riverside", "America/Los_Angeles", time(4, 30), 1000_00, 300)
    assert floor.window.idle.timer.interval() == 300_000


def test_the_shift_report_steps_through_days_and_prints_its_head(ledger, floor, tmp_path):
    start, _end = Settings().gaming_day(Settings().day_of(datetime.now(UTC)))
    played(ledger, played_at=start - timedelta(hours=1), deductions=[{"amount": 5}])
    played(ledger, played_at=start - timedelta(hours=2), currency="€")
    [head] = shift_report(ledger).heads.values()
    floor.go("Day's report")
    floor.sees("Hands\n0")
    assert not floor.has(head)
    floor.press("←")
    floor.sees("Hands\n2\nMoney\n$260\n€260\nDeducted\n$5\n€0")
    lines = grid_in(floor.page)
    cells = lines.model()
    assert [cells.index(0, place).data() for place in range(5)] == ["Table 12", "Dealer 0417", "1", "$260", "$5"]
    assert not lines.horizontalScrollBar().isVisible()
    assert lines.columnWidth(1) >= lines.sizeHintForColumn(1)
    floor.press("Print…")
    floor.save_pdf(tmp_path / "shift.pdf")
    floor.sees("Saved")
    assert "Table 12" in PdfReader(tmp_path / "shift.pdf").pages[0].extract_text()


@pytest.mark.parametrize("name", built_in_names())
def test_an_untouched_editor_changes_only_the_name_and_every_sample_can_be_tried(name):
    base = built_in(name)
    answers = first_answers(
        field for tab in editor.TABS for field in editor.tab_fields(tab, base, Settings(), Answers())
    )
    rules = editor.rules_from(base, Settings(), answers)
    written, before = write_rules(rules), write_rules(base)
    assert written["version"] == "1"  # a room's own set counts its own versions
    assert {key for key in written if written[key] != before[key]} - {"version"} == {"name", "title", "source"}
    assert all(versions.tried(rules, sample)[0].notes[0].heading for sample in versions.sample_hands(rules))


def test_a_rooms_rules_start_from_a_built_in_set_and_get_a_placard(ledger, floor, tmp_path):
    floor.go("House rules")
    floor.sees("House 1")
    floor.choose("Rule set", "WSOP")
    floor.press("Start from these…")
    floor.press("Save as a new version…")
    floor.sees("Name: Give the rules a name of their own.")
    floor.type("name", "Riverside")
    floor.type("min_pot", "600")
    floor.sees("The pot must be at least 600, and it is 500. (Riverside: pot size)")
    floor.tab("Drop")
    floor.type("rake.percent", "101")
    floor.sees("Rake to suggest, in %: A percentage is 100 at most.")
    floor.type("rake.percent", "2.5")
    floor.tab("Games")
    floor.choose("games", "3")
    floor.choose("games 3.game", "Omaha")
    floor.type("games 3.blinds", "$2/$5")
    floor.tab("Rule book")
    floor.type("cite pot_size", "Riverside 4")
    floor.sees("(Riverside 4)")
    floor.press("Save as a new version…")
    floor.submit("Save")

    floor.sees("RIVERSIDE, VERSION 1", "2/5 Omaha", "2.5% of the pot, up to 6.")
    saved = saved_rules(ledger, "Riverside")
    assert saved.book[Topic.POT_SIZE] == Rule("Riverside 4") and saved.cite(Topic.CONSENT) == "WSOP 210"
    floor.press("Print the placard…")
    floor.save_pdf(tmp_path / "placard.pdf")
    floor.sees("Saved")
    [page] = PdfReader(tmp_path / "placard.pdf").pages
    assert "600" in page.extract_text()


def test_unsaved_rules_are_not_lost_by_a_slip(floor):
    floor.go("House rules")
    floor.press("Start from these…")
    floor.type("name", "Riverside")
    floor.press("← Back")
    floor.submit("Cancel")
    assert floor.field("name").text() == "Riverside"
    floor.press("← Back")
    floor.press("Discard it")
    until(lambda: floor.has("Print the placard"))

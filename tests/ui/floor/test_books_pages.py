"""The close, the journal and the exceptions, worked as a supervisor would."""

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest

from runtwice.features.close.actions import past_closes
from runtwice.features.demo import SampleTable
from runtwice.features.hands.lookup import find_hand
from runtwice.ledger.store.receiving import receive
from tests.support.books import chopped, close, work_a_day
from tests.support.floor import LEFT, grid_in, until
from tests.support.people import PINS, take_on_staff


@pytest.fixture
def day(ledger, clock):
    work_a_day(ledger, clock)


def test_two_supervisors_close_the_shift_and_print_it(ledger, day, open_floor, tmp_path):
    take_on_staff(ledger)
    floor = open_floor().sign_in("Supervisor 1")
    floor.go("Close the shift")
    floor.sees("From 2026-06-01 14:00 UTC to 2026-06-01 22:00 UTC", "Out of the pots\n$1,604\n-$500\n$1,104")
    floor.tab("Handed over (4)")
    floor.sees("Seat 2 owes $16 to seat 1", "$192 held")

    floor.press("Sign…")
    floor.sees("Handed over: $192 held, $112 owed and 2 open disputes.")
    floor.press("Close the shift")
    floor.sees("Count the held chips together")
    floor.type("Held chips, as counted", "192")
    floor.sees("The count agrees with the books.")
    floor.type("Held chips, as counted", "187")
    floor.sees("counted as $187, which is $5 short of the $192 in the books")
    floor.type("note", "A red chip is missing.")
    for own_pin in ("2220", "2227"):
        floor.field("own_pin").setFocus()
        for digit in own_pin:
            floor.press(digit)
        floor.type("second", "Supervisor 2")
        for digit in "3337":
            floor.press(digit)
        floor.press("Close the shift")
        floor.sees("Supervisor 1's PIN: That PIN is wrong." if own_pin == "2220" else "Close 2")
    floor.sees("Close 2 · Swing · 2026-06-01", "Supervisor 1 handed over to Supervisor 2", "Counted\n$187")
    floor.press("Print…")
    floor.save_pdf(tmp_path / "close.pdf")
    floor.sees("Saved")
    assert "Out of the pots" in PdfReader(tmp_path / "close.pdf").pages[0].extract_text()
    floor.submit("OK")

    floor.press("← Back")
    floor.sees("well before the shift's end at 2026-06-02 06:00", "later hands are posted on 2026-06-02")
    floor.press("Past closes")
    floor.open_row("Close 1 · Day")
    floor.sees("Out of the pots\n$600")


def test_a_form_that_another_supervisor_has_overtaken_closes_nothing(ledger, day, staff, floor):
    floor.go("Close the shift")
    floor.press("Sign…")
    close(ledger, incoming=staff.manager)
    floor.type("Held chips, as counted", "192")
    floor.type("second", "Supervisor 2")
    floor.type("Supervisor 1's PIN", PINS["Supervisor 1"])
    floor.type("Their PIN", PINS["Supervisor 2"])
    floor.press("Close the shift")
    floor.sees("That shift is closed")
    floor.press("Cancel")
    assert len(past_closes(ledger)) == 2
    close(ledger, incoming=staff.manager)
    floor.sees("This shift is closed.")
    assert not floor.button("Sign…").isEnabled()


def test_the_other_shift_can_be_chosen(day, floor):
    floor.go("Close the shift")
    floor.sees("$1,604")
    floor.choose("Shift", "under way")
    floor.sees("A shift was not closed", "to 2026-06-02 06:00")


def test_the_journal_shows_a_day_and_leads_to_its_hands(ledger, day, floor):
    floor.go("Journal")
    floor.sees("This day is not closed.", "Out of the pots\n$2,204\n-$500\n$1,704")
    floor.tab("Adjustments and late entries (11)")
    floor.open_row("House paid $30")
    floor.sees(f"Hand {find_hand(ledger, 'owing').number}")
    floor.press("← Back")
    floor.tab("Totals")
    floor.press("←")
    floor.sees("Nothing was posted.")
    floor.go("Day's report")
    floor.sees("Paid by the house: $30. Written off: $10.")


def test_the_exceptions_lead_from_a_name_to_a_hand(ledger, day, floor):
    floor.go("Exceptions")
    dealers = until(lambda: grid_in(floor.page))
    model = dealers.model()
    until(lambda: model.rowCount() == 2)
    assert [model.index(1, place).data() for place in range(2)] == ["Ben", "incidents: 1, drop differs: 1"]
    QTest.mouseClick(dealers.viewport(), LEFT, pos=dealers.visualRect(model.index(1, 0)).center())
    floor.open_row("Drop $4 over the rule")
    floor.sees(f"Hand {find_hand(ledger, 'over').number}")


def test_a_long_day_is_written_out_as_it_is_scrolled(ledger, clock, floor):
    table = SampleTable()
    with ledger.writing() as tx:
        hands = [chopped(f"hand-{n}", played_at="2026-06-01T07:00:00Z") for n in range(70)]
        receive(tx, map(table.settled, hands))
    floor.go("Journal")
    floor.sees("$14,000")
    floor.tab("Every entry (70)")
    floor.open_row("-60 · Table 1 · Paid")
    floor.press("← Back")
    floor.open_row("-70 · Table 1 · Paid")
    floor.sees(f"Hand {find_hand(ledger, 'hand-69').number}")


def test_the_days_report_can_be_of_one_shift(day, floor):
    floor.go("Day's report")
    floor.sees("From 2026-06-01 06:00 UTC to 2026-06-02 06:00 UTC")
    floor.choose("Shift", "Swing")
    floor.sees("Swing · From 2026-06-01 14:00 UTC to 2026-06-01 22:00 UTC")

"""Debts, held chips and the second signature, on the floor's pages."""

from pypdf import PdfReader

from runtwice.books.disputes import Complaint
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded, what_if_pushed
from runtwice.books.settings import Settings
from runtwice.features.corrections.actions import post_correction
from runtwice.features.disputes.actions import advance_dispute, open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import park_hand
from runtwice.features.staff.settings import save_settings
from runtwice.ledger.opening import open_ledger
from tests.support.floor import Floor, dollars_won, played
from tests.support.hands import EXAMPLES, two_pots
from tests.support.people import PINS, floor_of
from tests.support.records import first_board


def post(floor):
    floor.press("Post the correction…")
    floor.type("reason", "The camera shows it.")
    floor.submit("Post the correction")


def hold(ledger, record, **what):
    open_dispute(ledger, floor_of(ledger), record.id, Complaint("Never agreed."))
    return advance_dispute(ledger, floor_of(ledger), record.id, DisputeStage.HELD, **what)


def test_a_seat_is_named_and_pays_a_part_from_the_debt_book(ledger, floor, tmp_path):
    first_board(ledger, played(ledger))
    record = played(ledger)
    post_correction(
        ledger, floor_of(ledger), what_if_pushed(record, {2: 70_00, 3: 130_00, 5: 60_00}), "Pushed wrongly."
    )
    floor.go("Debt book")
    floor.sees("$190 is outstanding, on 3 debts.")
    floor.open_row(f"Seat 5 of hand {record.number}")
    floor.press("Add a name…")
    floor.type("name", "C")
    floor.submit("Record the name")
    floor.sees("Seat 5 is C. Seat 1 is A.", "$190")

    floor.press("Settle the debt…", 2)
    floor.type("amount", "75")
    floor.sees("Only $60 is outstanding.")
    floor.type("amount", "25")
    floor.sees("$35 stays outstanding.")
    floor.submit("Record it")
    floor.sees("Seat 5 paid $25 to seat 1.")
    floor.save_pdf(tmp_path / "receipt.pdf")
    floor.sees("Saved")
    floor.submit("OK")
    assert "Seat 5 paid $25 to seat 1." in PdfReader(tmp_path / "receipt.pdf").pages[0].extract_text()
    floor.sees("Seat 5 still owes seat 1 $35", "$25 collected, $35 outstanding", "$165", "Print the receipt…")
    floor.press("Open the hand", 2)
    floor.press("Settle the debt…")
    floor.choose("state", "Outstanding")
    floor.sees("the whole $60 is owed again")
    floor.choose("state", "Written off")
    floor.type("note", "He has left.")
    floor.submit("Record it")
    floor.sees("$25 collected, $35 written off")
    floor.press("← Back")
    floor.press("← Back")
    floor.sees("$130 is outstanding, on 2 debts.")
    floor.type("Find a name", "z")
    floor.sees("Nobody of that name")


def test_a_change_is_told_before_it_is_posted_and_in_the_history(ledger, floor):
    record = played(ledger)
    floor.open_hand(
        record := post_correction(ledger, floor_of(ledger), what_if_awarded(record, {1: 260_00}), "A deal.")
    )
    floor.press("Correct…")
    floor.type("dealer", "Dealer Nora")
    floor.sees("What changes", "Dealer 0417 → Dealer Nora")
    post(floor)
    floor.sees("· Corrected")
    floor.tab("History")
    floor.sees("Dealer 0417 → Dealer Nora", "$60 → $260")
    assert (
        dollars_won(ledger, record) == {1: 260} and find_hand(ledger, record.id).hand.played_at == record.hand.played_at
    )


def test_chips_that_went_to_a_seat_outside_the_hand(ledger, floor):
    floor.open_hand(played(ledger))
    floor.press("Correct…")
    floor.tab("Really pushed")
    floor.type("Seat 3 · C", "")
    floor.type("Seat 4", "130")
    floor.sees("Seat 4 owes seat 3 $130", "Really pushed to seat 4", "$0 → $130")
    post(floor)
    floor.sees("Add a name…")


def test_chips_that_were_held_before_the_push_are_not_to_be_pushed(ledger, floor):
    floor.open_hand(hold(ledger, park_hand(ledger, two_pots(currency="$"), "An argument."), held=70_00))
    floor.press("Finish the hand…")
    floor.sees("Do not push what is held.", "$60 to push, $70 held for it")


def test_over_the_limit_each_form_asks_for_a_second_person(ledger, staff, open_floor):
    save_settings(ledger, staff.manager, Settings(second_over=65_00))
    floor = open_floor().sign_in()
    floor.open_hand(record := played(ledger))
    floor.press("Correct…")
    floor.choose("Approval", "The first board alone")
    floor.press("Post the correction…")
    floor.sees("This comes to $130, which is over the room's limit of $65")
    floor.type("reason", "No clear yes.")
    floor.press("Post the correction")
    floor.sees("needs a second person")
    floor.type("Second person", "Manager 1")
    floor.type("Their PIN", PINS["Manager 1"])
    floor.submit("Post the correction")

    floor.press("Settle the debt…")
    assert not floor.has("Second person") and not floor.button("digit-1")
    floor.choose("state", "Paid by the house")
    floor.type("Second person", "Supervisor 2")
    floor.type("Their PIN", PINS["Supervisor 2"])
    floor.submit("Record it")
    assert [each.payload.second for each in find_hand(ledger, record.id).entries[1:]] == ["Manager 1", "Supervisor 2"]


def test_a_debt_on_held_chips_is_explained_and_worked_out_again(release, tmp_path, qtbot):
    by = "--by", "Supervisor 1", "--db", tmp_path / "released.db"
    hand = release.answer("record", EXAMPLES / "heads-up.toml", *by[2:])["number"]
    release.answer("dispute", "open", hand, "--summary", "Never agreed.", *by)
    release.answer("dispute", "hold", hand, *by)
    release.answer("correct", hand, "--award", "1=10000", "--reason", "A dead hand.", *by)
    with open_ledger(by[-1]) as ledger:
        qtbot.addWidget((floor := Floor(ledger).sign_in()).window)
        floor.open_hand(find_hand(ledger, hand))
        floor.sees("Debt on held chips", "Mark reviewed", "Seat 2 owes seat 1 $5,000")
        floor.press("Work the debts out…")
        floor.sees("The held chips change hands: $10,000 for seat 1", "Nobody owes anything.")
        floor.type("reason", "The chips were held.")
        floor.submit("Post the correction")
        floor.stops_seeing("Debt on held chips")
        floor.wait_for_workers()
        assert find_hand(ledger, hand).debts == ()

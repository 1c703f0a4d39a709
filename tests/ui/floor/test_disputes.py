"""Holds, receipts and the register, by clicks and keys."""

from PySide6.QtWidgets import QScrollBar

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.features.disputes.actions import advance_dispute, open_dispute
from runtwice.features.hands.lookup import find_hand
from tests.support.floor import played, until
from tests.support.hands import example, uncounted
from tests.support.people import floor_of
from tests.support.records import pages


def disputed(ledger, hand=None, amount=0, **keys):
    return open_dispute(ledger, floor_of(ledger), played(ledger, hand, **keys).id, Complaint("Short-paid.", amount))


def test_a_pot_is_held_and_released_in_part_with_a_receipt(ledger, floor, tmp_path):
    floor.open_hand(record := disputed(ledger))
    floor.press("Hold the pot…")
    floor.choose("source", "Side pot · $140")
    floor.submit("Hold it")
    floor.sees("$140 is held", "$70 for seat 2", "$70 for seat 3")
    floor.press("Hold more…")
    floor.choose("source", "Seat 1")
    floor.type("held", "10")
    floor.submit("Hold it")
    floor.sees("$150 is held")

    floor.press("Release…")
    floor.type("seat 3", "")
    floor.sees("$70 stays held.")
    floor.submit("Release them")
    floor.sees("Hand over $10 to seat 1", "$70 to seat 2")
    floor.save_pdf(tmp_path / "receipt")
    floor.sees("Saved")
    assert "Seat 2, for $70: signature" in pages(tmp_path / "receipt.pdf")[0]
    floor.submit("OK")
    floor.sees("Chips released", "Print the receipt…")
    assert find_hand(ledger, record.id).held == 70_00


def test_a_ruling_asks_where_the_held_chips_go(ledger, floor):
    floor.open_hand(record := advance_dispute(ledger, floor_of(ledger), disputed(ledger).id, DisputeStage.HELD))
    floor.press("Rule on it…")
    floor.type("note", "The payout is to be corrected.")
    floor.press("Record the ruling")
    floor.sees("Say whether to hand it over or keep it held.")
    floor.choose("chips", "Hand them over now: $60 to seat 1")
    floor.sees("the chips may go to the wrong seat")
    floor.choose("chips", "Keep them held")
    floor.submit("Record the ruling")
    floor.press("Make it final…")
    assert find_hand(ledger, record.id).held == 260_00
    floor.choose("chips", "Hand them over")
    floor.submit("Make it final")
    floor.sees("Hand over $60 to seat 1", "Print the receipt")
    assert find_hand(ledger, record.id).held == 0


def test_an_uncounted_hand_leads_to_the_count_and_then_to_the_hold(ledger, floor):
    floor.open_hand(disputed(ledger, uncounted(currency="$")))
    floor.press("Count, to hold it…")
    floor.type("middle 1", "800")
    floor.submit("Record the count")
    floor.press("Hold the pot…")
    floor.submit("Hold it")
    floor.sees("$800 is held")


def test_the_register_lists_a_dispute_over_the_threshold_until_it_is_dealt_with(ledger, floor):
    record = advance_dispute(
        ledger, floor_of(ledger), disputed(ledger, amount=600_00).id, DisputeStage.RULED, "It stands."
    )
    floor.go("Dispute register")
    floor.choose("Show", "need something")
    floor.open_row("Not reported")
    floor.press("Report and video…")
    floor.choose("reported", "Yes")
    until(lambda: not floor.visible(QScrollBar), "the whole form to be in sight")
    floor.type("case_number", "26-114")
    floor.type("camera", "Cam 14")
    floor.choose("video", "Saved")
    floor.submit("File it")
    floor.sees("In the register", "Case number\n26-114")
    floor.press("← Back")
    floor.stops_seeing(record.number)
    floor.choose("Show", "Every dispute")
    floor.sees("26-114 · Video saved · Cam 14")


def test_the_form_that_erases_a_patron_says_first_that_a_seat_bears_the_name(ledger, staff, open_floor):
    record = played(ledger, seats=[seat | {"name": f"Patron {seat['seat']}"} for seat in example()["seats"]])
    open_dispute(ledger, staff.manager, record.id, Complaint("Short-paid."), Patron("Patron 2"))
    floor = open_floor().sign_in("Manager 1")
    floor.open_hand(record)
    floor.press("Erase the patron's details…")
    floor.sees("their name on seat 2", "Only the sealed entries keep", "Anybody called Patron 2 on another hand")

from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication

from runtwice.books.disputes import Complaint
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.books.record import Status
from runtwice.features.corrections.actions import post_correction
from runtwice.features.disputes.actions import advance_dispute, open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import approve_hand, call_floor, flag_hand
from runtwice.formats.input.hand_file import read_hand
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from runtwice.ui.felt.drawing import TablePicture
from runtwice.ui.felt.window import PlayersView
from tests.support.floor import dollars_won, played, until
from tests.support.hands import EARLY_TURN, bomb_pot, example, two_pots
from tests.support.people import PINS, floor_of


def printed(path: Path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def copy_entries(source, target):
    with source.reading() as reading, target.writing() as writing:
        for body in chain.bodies(reading):
            receive(writing, [body])


def test_it_shows_the_table_the_winners_and_every_division(ledger, floor):
    floor.open_hand(played(ledger, deductions=[{"amount": 5}]))
    table = floor.visible(TablePicture)[0].accessibleName()
    assert "Seat 1, A, $40, gets $60, All-in" in table and "Board 2 Seat 3" in table
    assert "Board 1 Main pot: seat 1\nSide pot: seat 2" in table
    floor.sees("✓ Run it twice", "Seat 3 · C\n$125", "Deducted\n$5")
    floor.tab("Divisions")
    floor.sees("$115 is split between the boards: $60 to board 1 and $55 to board 2. Odd chips: $5 to board 1.")
    floor.tab("Consent and rules")
    floor.sees("“Run all the pots twice?”", "WSOP 217\nThe first board takes the extra chip.")
    floor.tab("Odds")
    floor.sees("Odds at the agreement")


def test_it_shows_what_went_wrong_the_run_fee_and_the_jackpots_board(ledger, floor):
    floor.open_hand(played(ledger, bomb_pot(incidents=[EARLY_TURN])))
    floor.sees("Run both boards twice", "A card came too soon (board 1, run 2, turn)", "(House 19)")
    floor.sees("Drop: run fee\n$2", "only board 1, run 1 counts for a jackpot")
    floor.tab("Consent and rules")
    floor.sees("Run both boards twice? Each extra run costs $2 from the pot.")
    floor.tab("Odds")
    floor.sees("counted only for an all-in before any board card is out")


def test_consent_is_shown_pot_by_pot_with_who_approved_it(ledger, staff, open_floor):
    hand = two_pots(currency="$", agreement={"runs": 2, "yes": [2, 3], "no": [1], "pots": [2]})
    record = played(ledger, approve_hand(ledger, hand, staff.supervisor, "Both asked."))
    floor = open_floor().sign_in("Supervisor 2")
    floor.open_row("Override to review")
    floor.tab("Consent and rules")
    floor.sees(
        "Main pot\nNot part of the agreement.",
        "✓ Yes\nSeat 2 · B, Seat 3 · C",
        "Approved by Supervisor 1 (given by PIN)",
    )
    floor.press("Mark reviewed")
    floor.submit("Mark reviewed")
    assert find_hand(ledger, record.id).concerns == ()


def test_the_page_follows_another_supervisor_and_keeps_the_original_in_sight(ledger, floor):
    floor.open_hand(record := played(ledger))
    flag_hand(ledger, record.id, "Dealer 0417", "Seat 2 wants a count.")
    floor.sees("Seat 2 wants a count.")
    post_correction(ledger, floor_of(ledger), what_if_awarded(record, {2: 260_00}), "A misdeal.")
    floor.sees("Corrected", "Awarded by the floor", "Seat 2 · B\n$260")
    floor.tab("History")
    floor.sees("Settled: $60 to seat 1, $70 to seat 2, $130 to seat 3.", "Reason: A misdeal.")
    assert not floor.has(record.entries[0].digest[:12])
    floor.press("Show the digests")
    floor.sees(record.entries[0].digest[:12])
    floor.press("See it as it was then")
    floor.sees("Not the version that stands", "Seat 3 · C\n$130")
    floor.press("See how it stands now")
    floor.sees("Seat 2 · B\n$260")


def test_a_void_names_the_debts_that_lapse_before_and_after(ledger, staff, floor):
    floor.open_hand(
        post_correction(ledger, floor_of(ledger), what_if_awarded(played(ledger), {1: 130_00, 3: 130_00}), "Ruled.")
    )
    floor.press("More…")
    floor.pick_from_menu("Void the hand…")
    floor.sees("A void cannot be undone.\n\nOutstanding debts lapse: Seat 2 owes seat 1 $70.")
    floor.type("reason", "A misdeal.")
    floor.type("second", "Dealer 0417")
    floor.type("pin", PINS["Dealer 0417"])
    floor.submit("Void the hand")
    floor.sees("as the second signature. Outstanding debts lapse: Seat 2 owes seat 1 $70.")


def test_a_void_needs_a_second_persons_pin(ledger, staff, open_floor):
    floor = open_floor().sign_in("Supervisor 1")
    floor.open_hand(record := played(ledger))
    floor.press("More…")
    floor.pick_from_menu("Void the hand…")
    floor.type("reason", "Entered twice.")
    for name, pin, refusal in [("Supervisor 1", "2227", "second, different person"), ("Dealer 0417", "2227", "wrong")]:
        floor.type("second", name)
        floor.type("pin", pin)
        floor.press("Void the hand")
        floor.sees(refusal)
    for digit in "4447":
        floor.press(digit)
    floor.submit("Void the hand")
    floor.sees("with Dealer 0417 as the second signature", "It counts in no total.")
    assert find_hand(ledger, record.id).status is Status.VOID and not floor.button("Correct…").isEnabled()


def test_a_conflict_ends_by_keeping_one_correction(ledger, floor, tmp_path):
    record = played(ledger)
    with open_ledger(tmp_path / "other.db") as other:
        copy_entries(ledger, other)
        post_correction(ledger, floor_of(ledger), what_if_awarded(record, {1: 260_00}), "Here.")
        post_correction(other, floor_of(ledger), what_if_awarded(record, {2: 260_00}), "There.")
        copy_entries(other, ledger)
    floor.open_row("Conflict")
    floor.sees("Corrected: $260 to seat 1.", "Corrected: $260 to seat 2.")
    assert not floor.button("Correct…").isEnabled()
    floor.press("Keep this", which=1)
    floor.sees("Reason: There.")
    floor.type("reason", "The camera bears it out.")
    floor.submit("Keep it")
    floor.stops_seeing("Choose which stands")
    assert dollars_won(ledger, record) == {2: 260}


def test_a_case_hands_nothing_over_until_its_hands_conflict_has_ended(ledger, floor, tmp_path):
    record = open_dispute(ledger, floor_of(ledger), played(ledger).id, Complaint("Short-paid.", seat=2))
    record = advance_dispute(ledger, floor_of(ledger), record.id, DisputeStage.HELD)
    with open_ledger(tmp_path / "other.db") as other:
        copy_entries(ledger, other)
        post_correction(ledger, floor_of(ledger), what_if_awarded(record, {1: 260_00}), "Here.")
        post_correction(other, floor_of(ledger), what_if_awarded(record, {2: 260_00}), "There.")
        copy_entries(other, ledger)
    floor.open_case(record)
    floor.press("4  Hand over")
    floor.sees("First choose which stands", "$260 is held")
    assert not floor.button("Hand them over") and not floor.has("$260 for seat")
    floor.press("Open the hand", which=-1)
    floor.press("Keep this", which=1)
    floor.type("reason", "The camera bears it out.")
    floor.submit("Keep it")
    floor.press("← Back")
    floor.sees("Hand them over", "$260 for seat 2")


@pytest.mark.parametrize(
    "unfinished",
    [
        {"seats": None, "agreement": None, "runs": None, "board": None},
        {"seats": [{"seat": 10, "put_in": 5, "cards": "As"}], "agreement": None, "board": "9s Js", "runs": ["2s", ""]},
    ],
)
def test_a_floor_call_from_the_very_start_of_a_hand_has_a_page(ledger, floor, unfinished):
    floor.open_hand(call_floor(ledger, read_hand(example(**unfinished))))
    for tab in ("Consent and rules", "Divisions", "History", "Odds", "Table"):
        floor.tab(tab)
        floor.window.grab()
    floor.sees("No verdict")
    floor.press("Finish the hand…")
    floor.sees("A hand needs at least two seats.")


def test_a_hand_is_printed_and_exported_by_itself(ledger, floor, tmp_path):
    other, record = played(ledger), played(ledger)
    floor.open_hand(record)
    floor.press("More…")
    floor.pick_from_menu("Print the hand…")
    floor.save_pdf(tmp_path / "hand.pdf")
    floor.sees("Saved")
    floor.submit("OK")
    assert record.number in printed(tmp_path / "hand.pdf")

    floor.press("More…")
    floor.pick_from_menu("Export the hand…")
    floor.submit("Choose the file…")
    floor.name_file(tmp_path / "hand.csv")
    floor.sees("Wrote 1 hand")
    exported = (tmp_path / "hand.csv").read_text(encoding="utf-8")
    assert record.number in exported and other.number not in exported


def test_an_unknown_hand_is_said_to_be_unknown(floor):
    floor.window.open_hand("NONE-1")
    floor.sees('No hand has the id or number "NONE-1".')
    floor.press("← Back")
    until(lambda: floor.has("Needs attention"))


def test_each_subject_puts_its_actions_on_the_menu_and_the_grave_one_comes_last(ledger, floor):
    floor.open_hand(played(ledger))
    floor.press("More…")
    menu = until(QApplication.activePopupWidget)
    assert [each.text() for each in menu.actions()][3:] == ["Name a player…", "Void the hand…"]
    floor.pick_from_menu("Name a player…")
    floor.sees("spell it the same way each time")


def test_the_player_is_shown_the_hand_until_the_floor_locks(ledger, floor):
    floor.open_hand(record := played(ledger))
    floor.press("Show the player")
    floor.press("Français")
    (view,) = floor.visible(PlayersView)
    assert view.geometry() == floor.window.rect()
    assert f"Hand {record.number}" in view.picture.accessibleName()
    assert "Seat 3 · Siège 3 · $130" in view.picture.accessibleName()
    floor.window.lock()
    assert not floor.visible(PlayersView)

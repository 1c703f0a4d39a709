import pytest
from hypothesis import given, settings
from PySide6.QtCore import Qt

from runtwice.books.proposal import what_if_awarded
from runtwice.core.settlement import settle
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import post_correction
from runtwice.features.corrections.hand_form import HandReader, form_fields
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor, park_hand, record_hand
from runtwice.formats.input.hand_file import read_hand
from runtwice.output.form import Answers, first_answers
from tests.support.floor import dollars_won, played
from tests.support.hands import (
    FOULED,
    awkward_hands,
    bomb_pot,
    declared,
    example,
    several_board_hands,
    troubled_hands,
    two_pots,
)
from tests.support.people import floor_of


@pytest.fixture
def record(ledger, floor):
    """With its correction open."""
    floor.open_hand(record := played(ledger))
    floor.press("Correct…")
    return record


def post(floor, action="Post the correction"):
    floor.press(f"{action}…")
    floor.type("reason", "The camera shows it.")
    floor.submit(action)


def untouched(hand):
    return HandReader(hand, first_answers(form_fields(hand, Answers(), paid=True)), paid=True).hand("Nobody")


@settings(max_examples=60)
@given(awkward_hands() | troubled_hands() | several_board_hands())
def test_a_form_that_is_not_touched_gives_back_the_same_hand(hand):
    assert untouched(hand) == hand


@pytest.mark.parametrize(
    "hand",
    [
        declared(50, 50, 80, winners=[[[1, 2], [3]], [[3]]]),
        declared(50, 50, game="omaha-hilo", winners=[{"high": [[1]], "low": []}, {"high": [[2]], "low": [[1]]}]),
        two_pots(agreement=None, runs=None, board="9s Js Kh 2s 4d"),
        two_pots(agreement=None, board=None, double_board=True, runs=["9s Js Kh 2s 4d", "Qh Qc 3c 3d 5h"]),
        two_pots(middle=[{"amount": 30}], deductions=[{"amount": 2, "taken": True}], blinds=[0.5, 1000]),
    ],
)
def test_nor_is_a_declared_result_a_double_board_or_a_counted_middle_changed(hand):
    assert untouched(hand) == hand


def test_the_lowest_river_or_the_split_of_three_boards_can_be_changed(ledger, floor):
    runs = [{}, {"high": [[1]]}, {"high": [[2]]}]
    keys = {"triple_board": True, "split": "drop-lowest-river", "lowest_river": 1, "agreement": None}
    hand = declared(60, 60, runs=runs, **keys)
    floor.open_hand(record := record_hand(ledger, hand))
    floor.press("Correct…")
    floor.choose("Lowest river", "Board 2")
    floor.sees("It cannot be paid yet")
    floor.choose("high 1 2", "Best")
    post(floor)
    assert find_hand(ledger, record.id).decided.won == {2: 120_00}

    answers = Answers(split="best-hand", **{"high 1 1": "1"})
    assert settle(HandReader(hand, answers, paid=True).hand("Nobody")).won == {1: 120_00}


def test_nothing_can_be_posted_until_something_changes(floor, record):
    floor.sees("As it stands")
    assert not floor.button("Post the correction…").isEnabled()
    floor.type("Seat 1 put in", "4o")
    floor.sees('Seat 1 put in: "4o" is not an amount')
    floor.press("Start again")
    floor.sees("As it stands")
    floor.key(Qt.Key.Key_Escape)
    floor.sees(f"Hand {record.number} · Settled")


def test_a_card_that_was_out_on_the_second_board(ledger, floor):
    floor.open_hand(record := played(ledger, bomb_pot(incidents=[{"kind": "boxed-card"}])))
    floor.press("Correct…")
    floor.set_cards("Board 2, already out", "3c 8d Kc")
    floor.sees("Seat 1 owes seat 2 $101")
    post(floor)
    now = find_hand(ledger, record.id).hand
    assert (now.incidents, now.deductions) == (record.hand.incidents, record.hand.deductions)


def test_the_floor_can_find_the_deck_fouled_afterwards(ledger, floor, record):
    floor.sees("As it stands")
    floor.field("fouled").setFocus()
    floor.key(Qt.Key.Key_Space)
    floor.choose("Approval", "Approve it")
    floor.sees("Fouled deck: every bet goes back", "Seat 3 owes seat 2 $20")
    post(floor)
    assert find_hand(ledger, record.id).paid.returned == {1: 40_00, 2: 110_00, 3: 110_00}


def test_a_fouled_deck_with_no_count_is_finished_by_naming_the_amounts(ledger, floor):
    floor.open_hand(record := park_hand(ledger, read_hand(example("heads-up-uncounted", **FOULED))))
    floor.press("Finish the hand…")
    floor.tab("Award amounts")
    floor.type("3", "80")
    floor.type("7", "90")
    post(floor, "Settle the hand")
    assert dollars_won(ledger, record) == {3: 80, 7: 90}


def test_a_card(ledger, floor, record):
    floor.set_cards("Board 1", "2d 4d")
    floor.sees("Seat 1 · A\n$60\n$0\n−$60", "Seat 2 · B\n$70\n$130\n+$60", "Seat 1 owes seat 2 $60")
    post(floor)
    assert dollars_won(ledger, record) == {2: 130, 3: 130}


def test_a_card_that_is_out_cannot_be_tapped_and_is_named_if_typed(floor, record):
    floor.press("run 1")
    assert not floor.button("card-Kc").isEnabled()
    floor.type("Cards", "kc 4d")
    floor.submit("Done")
    floor.sees("Kc is already in the hand of seat 2.")


def test_a_dead_hand(ledger, floor, record):
    floor.choose("Seat 3 is", "Mucked")
    post(floor)
    assert dollars_won(ledger, record) == {1: 60, 2: 200}


def test_a_withdrawn_consent_stops_it_until_the_floor_overrides(ledger, floor, record):
    floor.choose("Seat 2 said", "No")
    floor.sees("The verdict stops it", "seat 2 said no. (WSOP 210)")
    assert not floor.button("Post the correction…").isEnabled()
    floor.choose("Approval", "Approve")
    floor.sees("Supervisor 1 overrode the verdict.", "Nobody owes anything")
    post(floor)
    assert find_hand(ledger, record.id).hand.agreement.no == (2,)


def test_a_forgotten_seat_and_a_forgotten_rake(ledger, floor, record):
    floor.choose("Add a seat", "Seat 7")
    floor.type("Seat 7 put in", "15")
    floor.type("Rake", "5")
    floor.sees("House\n$0\n$5\n+$5")
    post(floor)
    assert dollars_won(ledger, record) == {1: 65, 2: 70, 3: 135} and verify_ledger(ledger).ok


def test_a_table_left_on_the_wrong_game_of_a_mix(ledger, floor):
    floor.open_hand(record := record_hand(ledger, declared(60, 60, game="omaha", winners=[[[1]], [[1]]])))
    floor.press("Correct…")
    floor.choose("Game", "Omaha hi-lo")
    floor.choose("low 1 2", "Best")
    floor.choose("low 2 2", "Best")
    floor.sees("Seat 1 owes 60 to seat 2")
    post(floor)
    assert dollars_won(ledger, record) == {1: 60, 2: 60}


def test_the_lows_go_when_the_game_had_none():
    hand = declared(60, 60, game="omaha-hilo", winners=[{"high": [[1]], "low": [[2]]}] * 2)
    changed = HandReader(hand, Answers(game="omaha"), paid=True).hand("Nobody")
    assert changed == declared(60, 60, game="omaha", winners=[[[1]], [[1]]])


def test_more_players_dealt_in_can_leave_the_stub_short(ledger, floor):
    hand = declared(60, 60, game="omaha-5", winners=[[[1]], [[2]]])
    floor.open_hand(record_hand(ledger, hand))
    floor.press("Correct…")
    floor.choose("Dealt in", "9")
    floor.sees("The verdict stops it", "stub")


def test_an_award_must_use_up_the_pots(ledger, floor, record):
    floor.tab("Award amounts")
    floor.type("Seat 1 · A", "100")
    floor.sees("These add up to $300, and must add up to $260.")
    floor.type("Seat 3 · C", "90")
    floor.sees("Awarded by the floor", "Seat 3 owes seat 1 $40")
    post(floor)
    assert dollars_won(ledger, record) == {1: 100, 2: 70, 3: 90}


def test_chips_pushed_to_the_wrong_seat_leave_the_entry_and_make_a_debt(ledger, floor, record):
    floor.tab("Really pushed")
    floor.type("Seat 1 · A", "40")
    floor.type("Seat 2 · B", "90")
    floor.sees("Pushed\nDue", "Seat 1 · A\n$40\n$60\n+$20")
    post(floor)
    floor.sees("Seat 2 owes seat 1 $20\nOutstanding")
    assert dollars_won(ledger, record) == {1: 60, 2: 70, 3: 130}


def test_the_second_of_two_supervisors_is_sent_back_to_look_again(ledger, floor, record):
    floor.choose("Approval", "first board")
    floor.press("Post the correction…")
    floor.type("reason", "No clear yes.")
    post_correction(ledger, floor_of(ledger), what_if_awarded(record, {3: 260_00}), "Mine.")
    floor.press("Post the correction")
    floor.sees(f"has just changed hand {record.number}. Look at it again.")
    assert dollars_won(ledger, record) == {3: 260}


def test_a_floor_call_with_no_cards_is_finished_by_naming_the_winners(ledger, floor):
    seats = [{"seat": seat, "put_in": 100, "all_in": True} for seat in (1, 2, 3)]
    hand = read_hand(example(seats=seats, board=None, street="flop", runs=None))
    floor.open_hand(call := call_floor(ledger, hand))
    floor.press("Finish the hand…")
    floor.sees("Board 1 needs the cards, or the winner")
    for key in ("high 1 1", "high 2 2", "high 2 3"):
        floor.choose(key, "Best")
    floor.press("← Back")
    floor.sees("What you have entered here will be lost.")
    floor.press("Cancel")
    post(floor, "Settle the hand")
    assert dollars_won(ledger, call) == {1: 150, 2: 75, 3: 75}

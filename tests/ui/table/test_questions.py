"""What the dealer is asked, and when. No default decides money or a verdict unseen."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from runtwice.core.cards import read_cards
from runtwice.core.hand import Agreement, Deduction, DeductionKind, Run
from tests.support.table import AGREED, AMOUNTS, CARDS, DECLARED, stored, won

RAKED = {"time_raked": False}


def pots(dealer):
    return [(pot.amount // 100, pot.seats) for pot in dealer.table.screen.result.pots]


def lit(dealer):
    felt = dealer.table.screen.felt
    spots = [*felt.shared, *(spot for holder in (*felt.rows, *felt.seats) for spot in holder.cards)]
    return {spot.card for spot in spots if spot.lit}


def test_pots_and_the_return_follow_every_digit(dealer):
    dealer.type("1 4 0 a 2 1")
    assert dealer.reads("pots") == "Pot $2"
    dealer.type("1 0")
    assert dealer.reads("pots") == "Pot $80"
    assert "Back to seat 2, $70, Nobody matched it" in dealer.lines


def test_there_is_no_verdict_until_the_street_is_given(dealer):
    assert dealer.type(AMOUNTS).reads("verdict").startswith("Not yet")
    assert dealer.type("f").reads("verdict").startswith("Allowed, if they agree")
    assert dealer.type("y y y").reads("verdict").startswith("✓ Run it twice")


def test_a_game_that_is_not_covered_is_refused_before_anything_more_is_asked(sit):
    dealer = sit(blinds=[1, 2], **RAKED).type("1 4 0 a 2 = a")
    assert "We don't offer it in this $1/$2" in dealer.reads("verdict")


def test_a_seat_left_without_saying_all_in_is_asked_again(dealer):
    dealer.tap("seat-1 pad-4 pad-0 seat-2 same all-in")
    assert dealer.reads("question").startswith("Seat 1: how much")
    assert not dealer.table.draft.seat(1).all_in


def test_a_seat_tapped_by_mistake_leaves_no_trace(dealer):
    dealer.tap("seat-7 seat-1 pad-5 all-in")
    assert [seat.seat for seat in dealer.table.draft.seats] == [1]


def test_enter_keeps_a_seat_as_it_was_when_its_amount_is_changed(dealer):
    dealer.type("1 4 0 c 1 5 0 Return")
    assert dealer.reads("seat-1") == "Seat 1, $50, Has chips"


@pytest.mark.parametrize(("keys", "shown"), [("1 , 2 5 0", "$1,250"), ("1 2 , 5", "$12.50"), (". 5", "$0.50")])
def test_amounts_are_read_as_in_a_hand_file(dealer, keys, shown):
    assert dealer.type(f"1 {keys}").reads("entry") == shown


def test_an_amount_with_two_readings_must_be_fixed_first(dealer):
    dealer.type("1 1 . 2 5 0 Return F2")
    assert "two readings" in dealer.reads("question")
    assert dealer.type("BackSpace Return").reads("seat-1") == "Seat 1, $1.25, All-in"


def test_counted_pots_alone(dealer):
    dealer.type("1 a 2 a 3 c m 1 2 0 + 1 4 0 Return f")
    assert dealer.reads("question").startswith("How much of the middle can seat 1 win?")
    dealer.tap("reach-1 reach-2")
    assert pots(dealer) == [(120, (1, 2, 3)), (140, (2, 3))]
    assert won(dealer.type("y y y w 1 2 3").table.screen.result) == {1: 60, 2: 70, 3: 130}


def test_an_all_in_seat_with_nothing_in_front_needs_a_middle(dealer):
    dealer.type("1 a 2 7 0 a 3 = c t")
    assert dealer.reads("question").startswith("In the middle")
    dealer.type("1 2 0 Return 1")
    assert pots(dealer) == [(120, (1, 2, 3)), (140, (2, 3))]


def test_a_side_pot_in_the_middle_hints_at_a_missing_seat(dealer):
    dealer.type(AMOUNTS + "m 6 0 + 2 0 Return")
    assert any("missing?" in line for line in dealer.lines)


def test_the_number_dealt_in_is_asked_only_when_a_full_table_would_be_short(sit):
    dealer = sit(game="omaha").type(AMOUNTS + "p")
    assert dealer.can_tap("yes-1")  # nine hands leave sixteen cards, which is just enough
    dealer.type("x 3")
    assert dealer.reads("question").startswith("How many players were dealt in?")
    assert dealer.type("7 y y y").reads("verdict").startswith("✓")
    assert dealer.type("o d 8").reads("verdict").startswith("⚠ Call the floor")
    assert "add the burns, then the muck" in dealer.reads("question")


@pytest.mark.parametrize("change", ["F1 i 5 0 Return", "x 3", "m 2 0 Return", "F1 i f", "F1 i 5 0 a F1 4 0 a"])
def test_consent_is_withdrawn_when_what_was_agreed_changes(dealer, change):
    dealer.type(AGREED + change)
    assert dealer.table.screen.hand.agreement.yes == ()
    assert dealer.can_tap("yes-2")


@pytest.mark.parametrize("change", ["F3 i 2 0 0 c", "F1 i 4 0 Return", "r 5 Return"])
def test_consent_stands_when_the_same_pots_are_at_stake(dealer, change):
    assert dealer.type(AGREED + change).table.screen.hand.agreement.yes == (1, 2, 3)


def test_a_yes_to_all_the_pots_is_no_yes_to_the_side_pot_alone(dealer):
    dealer.type(AMOUNTS + "f").tap("yes-2 yes-3 no-1")
    assert dealer.table.screen.hand.agreement == Agreement(2, no=(1,), pots=(2,))
    assert "If the short stack (seat 1) loses" in dealer.reads("question")


def test_a_held_key_answers_for_one_player_only(dealer):
    dealer.type(AMOUNTS + "f y")
    dealer.window.keyPressEvent(
        QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, "y", True)
    )
    assert dealer.table.screen.hand.agreement.yes == (1,)


@pytest.mark.parametrize(
    ("rules", "answers", "kept"),
    [
        ("pokerstars-online", "n", Agreement(2, no=(1,))),
        ("wsop-2026", "y n", Agreement(2, yes=(1,), no=(2,))),
        ("wsop-2026", "n 1", Agreement(2, no=(1,))),
        ("pokerstars-live", "n y n", Agreement(2, yes=(2,), no=(1, 3), pots=(2,))),
    ],
)
def test_after_a_no_there_is_one_board_and_the_record_keeps_the_refusal(sit, ledger, rules, answers, kept):
    sit(rules=rules).type(f"{AMOUNTS} f {answers} w 1 2 Return")
    (record,) = stored(ledger)
    assert (record.hand.agreement, record.paid.runs, won(record.paid)) == (kept, 1, {1: 120, 2: 140})


def test_the_suggested_rake_is_put_to_the_dealer(sit):
    dealer = sit(**RAKED).type(AGREED)
    assert dealer.reads("entry") == "$5"
    dealer.type("Return w 1 2 3")
    assert dealer.table.screen.hand.deductions == (Deduction(500, pot=1),)
    assert "Drop: rake $5" in dealer.lines


@pytest.mark.parametrize(
    ("keys", "deductions"),
    [
        ("3 Return", (Deduction(300),)),
        ("n", ()),
        ("d", (Deduction(500, taken=True),)),
        ("j 1 Return Return", (Deduction(500, pot=1), Deduction(100, DeductionKind.JACKPOT))),
    ],
)
def test_the_rake_can_be_changed_or_marked_as_dropped(sit, keys, deductions):
    dealer = sit(**RAKED).type(f"{AMOUNTS} m 6 0 Return f y y y {keys} w 1 2 3")
    assert dealer.table.screen.hand.deductions == deductions
    assert dealer.can_tap("record")


def test_a_rake_larger_than_the_pot_stops_the_hand(dealer):
    dealer.type(DECLARED + "r 9 0 0 Return")
    assert "$900 cannot come out of $260" in dealer.reads("verdict") and not dealer.can_tap("record")
    assert dealer.tap("fix").can_tap("record")


def test_the_deal_is_guided_card_by_card(dealer):
    dealer.type(AGREED + CARDS[:36])
    assert dealer.reads("question") == "Board 1: burn one, deal the turn Top row."
    assert dealer.type("2 s 4 d q h").reads("question") == "Board 2: burn one, deal the river Below board 1."


@pytest.mark.parametrize("keys", ["1 0 h", "t h", "T H", "1 h"])
def test_a_ten_can_be_typed_in_any_way(dealer, keys):
    assert dealer.type(AGREED + keys).reads("board-0-0") == "10 of hearts"


def test_a_used_card_cannot_be_picked_or_typed_again(dealer):
    dealer.type(AGREED + "9 s 9 s")
    assert not dealer.window.picker.buttons[read_cards("9s")[0]].isEnabled()
    assert "9s is already on the table" in dealer.reads("question")
    assert len(dealer.table.draft.cards) == 1


def test_a_short_deck_has_no_deuce(sit):
    dealer = sit(game="short-deck").type(AGREED + "2 s")
    assert "A short deck has no 2s" in dealer.reads("question")
    assert sum(each.isEnabled() for each in dealer.window.picker.buttons.values()) == 36


def test_a_wrong_card_is_tapped_and_replaced(dealer):
    dealer.type(AGREED + CARDS).tap("board-1-3 card-2c")
    assert won(dealer.table.screen.result) == {2: 130, 3: 130}


def test_the_winning_five_light_up_for_each_push(dealer):
    dealer.type(AGREED + CARDS).tap("line-4")
    assert lit(dealer) == set(read_cards("7s 8s 9s Js 2s"))
    assert lit(dealer.type("Down")) == set(read_cards("Qd Qh Qc Jh Js"))


def test_a_mucked_hand_needs_no_cards(dealer):
    dealer.type(AGREED + "9 s j s k h Delete k c a d q d j h 2 s 4 d q h q c")
    assert won(dealer.table.screen.result) == {2: 130, 3: 130}


def test_cards_speak_against_a_declared_winner(dealer):
    dealer.type(AGREED + CARDS[:44] + "w 2")
    assert "The cards contradict" in dealer.reads("verdict")


def test_only_the_winners_that_the_pots_need_are_asked_for(dealer):
    assert dealer.type(AGREED + "w 2 3").table.screen.hand.runs == (Run(high=((2,),)), Run(high=((3,),)))
    assert dealer.can_tap("record")


def test_hi_lo_asks_for_the_low_or_for_none(sit):
    dealer = sit(game="omaha-hilo").type(AGREED + "w 2 1 n 3 n")
    assert won(dealer.table.screen.result) == {1: 30, 2: 100, 3: 130}


def test_the_button_is_asked_for_only_for_an_odd_chip(dealer):
    assert dealer.type("2 5 0 a 5 = a t y y w t 2 5 Return 2").can_tap("record")
    dealer.type("Return 2 5 5 a 5 = a t y y w t 2 5 Return 2")
    assert dealer.reads("question").startswith("Which seat has the button?")
    assert won(dealer.tap("seat-3").table.screen.result) == {2: 80, 5: 30}


def test_a_bomb_pot_needs_no_agreement(dealer):
    assert won(dealer.type(AMOUNTS + "b w 1 2 3").table.screen.result) == {1: 60, 2: 70, 3: 130}


def test_undo_goes_back_to_an_empty_table_and_redo_returns(dealer):
    finished = dealer.type(AGREED + CARDS).table.draft
    while dealer.can_tap("undo"):
        dealer.tap("undo")
    assert dealer.table.draft.seats == ()
    while dealer.can_tap("redo"):
        dealer.tap("redo")
    assert dealer.table.draft == finished


def test_one_undo_takes_back_a_whole_amount_or_a_whole_card(dealer):
    assert dealer.type("1 1 2 5 z").reads("entry") == "$0"
    dealer.type("z " + AGREED + "9 s j s z")
    assert (len(dealer.table.draft.cards), dealer.table.draft.rank) == (1, "")

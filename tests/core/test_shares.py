"""Uncounted hands, which are paid in shares."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings

from runtwice.core.hand import MiddlePot
from runtwice.core.result import shares_by_seat
from runtwice.core.settlement import check, settle, settle_by_ruling
from runtwice.core.validation import with_count
from runtwice.features.hands.explanation import cutting_steps
from runtwice.features.hands.words import pot_summaries, seat_summaries, total_summaries
from tests.support.hands import awkward_hands, several_board_hands, uncounted, uncounted_side_pot
from tests.support.room import refused

HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)
MINIMUM = {"min_pot": 500}


@settings(max_examples=200)
@given(awkward_hands() | several_board_hands())
def test_shares_make_up_each_pot_and_are_what_a_count_pays_but_for_the_odd_chips(hand):
    pots = check(replace(hand, deductions=())).pots
    seats = tuple(replace(seat, put_in=0, dead=0) for seat in hand.seats)
    bare = replace(hand, seats=seats, middle=tuple(MiddlePot(None, pot.seats) for pot in pots), unit=hand.chip)
    shared, counted = settle(bare), settle(with_count(bare, [pot.amount for pot in pots]))

    assert (shared.decided, shared.paid, shared.pots, shared.won) == (True, False, (), {})
    assert (shared.verdict, shared.question) == (counted.verdict, counted.question)
    assert counted.won == settle(replace(hand, deductions=(), unit=hand.chip)).won
    for part, pot in zip(shared.shares, counted.pots, strict=True):
        assert sum(won.share for won in part.awards) == 1
        paid = {(won.run, won.half, won.seat): won.amount for won in pot.awards}
        due = {(won.run, won.half, won.seat): won.share * pot.amount for won in part.awards}
        assert paid.keys() <= due.keys()
        # The first board may get every spare chip. The halves and a tie then each move less than one more.
        assert all(abs(paid.get(key, 0) - due[key]) < (shared.runs + 2) * hand.chip for key in due)


def test_a_tie_needs_no_button_until_it_is_counted():
    hand = uncounted(runs=[{"high": [[3, 7]]}, {"high": [[7]]}])
    assert shares_by_seat(settle(hand).shares[0]) == {3: QUARTER, 7: 3 * QUARTER}
    with refused("button-needed"):
        settle(with_count(hand, [102_00]))
    assert settle(with_count(hand, [102_00], button=3)).won == {3: 25_00, 7: 77_00}


@pytest.mark.parametrize(
    ("keys", "reasons"),
    [
        ({}, ["pot-unknown"]),
        ({"pot_at_least": 499}, ["pot-unknown"]),
        ({"pot_at_least": 500}, []),
        ({"middle": [{}, {"amount": 500, "seats": [3, 7]}]}, []),
        ({"middle": [{"amount": 499}]}, ["pot-too-small"]),
    ],
)
def test_a_minimum_pot_is_met_by_the_counted_money_or_by_eye(keys, reasons):
    result = settle(uncounted(rules=MINIMUM, **keys))
    assert ([reason.code for reason in result.reasons], result.decided) == (reasons, not reasons)


def test_a_room_that_requires_a_count_gives_the_verdict_and_pays_nothing():
    hand = uncounted(rules={"count": "required"})
    assert check(hand).verdict == "allowed"
    with refused("count-needed"):
        settle(hand)


def test_the_floor_cannot_name_amounts_of_it():
    with refused("count-needed"):
        settle_by_ruling(uncounted(), {3: 0})


def test_a_count_does_not_take_the_drop_again():
    assert settle(with_count(uncounted(deductions=[{"amount": 5}]), [100_00])).won == {3: 50_00, 7: 50_00}


@pytest.mark.parametrize(("amounts", "button"), [([], None), ([1_00], None), ([1_00, 0], None), ([1_00, 1_00], 2)])
def test_a_count_gives_every_pot_something_and_keeps_the_button(amounts, button):
    with refused("bad-value"):
        with_count(uncounted_side_pot(button=1), amounts, button)


def test_its_summaries_give_shares_and_no_amount():
    hand = uncounted_side_pot(runs=[{"high": [[1], [2]]}, {"high": [[2, 3]]}])
    result = settle(hand)
    assert [(pot.name, pot.amount, [push.amount for push in pot.pushes]) for pot in pot_summaries(hand, result)] == [
        ("side pot", "Not counted", ["Half", "A quarter", "A quarter"]),
        ("main pot", "Not counted", ["Half", "A quarter", "A quarter"]),
    ]
    assert [(total.amount, total.why) for total in total_summaries(hand, result).values()] == [
        ("Half", "of the main pot"),
        ("3/4 side, 1/4 main", "three quarters of the side pot and a quarter of the main pot"),
        ("A quarter", "of every pot"),
    ]
    assert {(seat.put_in, seat.returned, seat.net) for seat in seat_summaries(hand, result)} == {("", "", "")}


def test_an_uncalled_bet_goes_back_as_an_amount():
    hand = uncounted(seats=[{"seat": 3, "put_in": 100, "all_in": True}, {"seat": 7, "put_in": 130}])
    assert total_summaries(hand, settle(hand))[7][1:3] == ("Half", "of the pot, with $30 given back")


def test_a_pot_is_cut_only_if_it_is_shared():
    hand, scoop = uncounted(), uncounted(runs=[{"high": [[3]]}] * 2)
    assert [won.share for won in settle(hand).shares[0].awards] == [HALF, HALF]
    assert list(cutting_steps(hand, settle(hand).shares[0])) == ["Halve it. An odd chip goes with board 1."]
    assert list(cutting_steps(scoop, settle(scoop).shares[0])) == []

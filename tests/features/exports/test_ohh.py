import json
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given

from runtwice.core.games import Game
from runtwice.core.settlement import settle
from runtwice.features.exports.histories import write_ohh
from tests.support.hands import awkward_hands, declared, two_pots
from tests.support.records import written


def exported(*hands):
    ohh, left_out = written(write_ohh, *hands)
    assert not left_out
    return [json.loads(each, parse_float=Decimal)["ohh"] for each in ohh.decode().strip().split("\n\n")]


def test_a_later_run_repeats_only_its_own_streets():
    hand, _again = exported(two_pots(currency="€"), two_pots())
    assert [(each["street"], "".join(each.get("cards", ""))) for each in hand["rounds"]] == [
        ("Preflop", ""),
        ("Flop", "9sJsKh"),
        ("Turn", "2s"),
        ("River", "4d"),
        ("Turn", "Qh"),
        ("River", "Qc"),
        ("Showdown", ""),
    ]
    assert [(each["action"], each["amount"]) for each in hand["rounds"][0]["actions"]] == [
        ("Post Ante", amount) for amount in (40, 110, 110)
    ]
    assert (hand["flags"], hand["dealer_seat"], hand["currency"]) == (["Run_It_Twice", "Observed"], 3, "EUR")
    assert (hand["start_date_utc"], hand["big_blind_amount"]) == ("2026-06-01T21:30:00Z", 10)


def test_a_pot_includes_its_rake_and_jackpot():
    (hand,) = exported(two_pots(deductions=[{"amount": 5, "pot": 2}, {"kind": "jackpot", "amount": 10}]))
    assert [(pot["amount"], pot["rake"], pot["jackpot"]) for pot in hand["pots"]] == [(120, 0, 10), (140, 5, 0)]


@given(awkward_hands([Game.HOLDEM, *(game for game in Game if re.fullmatch(r"omaha(-\d)?(-hilo)?", game))]))
def test_what_is_posted_is_what_is_won_and_raked(hand):
    hand = replace(hand, middle=(), deductions=(), agreement=replace(hand.agreement, pots=None))
    (ohh,) = exported(hand)
    actions = [action for each in ohh["rounds"] for action in each["actions"]]
    wins = [win for pot in ohh["pots"] for win in pot["player_wins"]]
    assert sum(action["amount"] for action in actions) == sum(pot["amount"] for pot in ohh["pots"])
    assert [action["action_number"] for action in actions] == list(range(1, len(actions) + 1))
    for seat, won in settle(hand).won.items():
        assert sum(win["win_amount"] for win in wins if win["player_id"] == seat) * 100 == won


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({}, "button"),
        ({"button": 1, "game": "short-deck"}, "short deck"),
        ({"middle": {"amount": 4}}, "counted"),
        ({"button": 1, "game": "short-deck-omaha"}, "short deck"),
        ({"button": 1, "game": "pineapple"}, "no game type for Pineapple"),
        ({"button": 1, "game": "courchevel"}, "no game type for Courchevel"),
        ({"button": 1, "game": "sick-o", "runs": [{"high": 1, "low": []}] * 2}, "no game type for Sick-O"),
        ({"double_board": True, "split": "best-hand", "agreement": None, "runs": [{"high": 1}, {}]}, "share a pot"),
    ],
)
def test_what_it_cannot_carry_is_left_out_with_the_reason(keys, why):
    ohh, (reason,) = written(write_ohh, declared(10, 10, winners=[1, 2], **keys))
    assert (ohh, why in reason) == (b"", True)


def test_the_button_is_a_player_even_if_it_put_nothing_in():
    (hand,) = exported(two_pots(button=9))
    assert [each["is_sitting_out"] for each in hand["players"] if each["seat"] == hand["dealer_seat"]] == [True]

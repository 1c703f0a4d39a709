"""The games that deal an early card or several boards."""

from dataclasses import replace

import pytest

from runtwice.core.eligibility import stub_size
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import settle
from runtwice.features.hands.explanation import arithmetic
from runtwice.formats.input.hand_file import read_hand
from tests.support.hands import all_in, dollars

BEST_HAND = {"double_board": True, "split": "best-hand"}
DERAILMENT = {"triple_board": True, "split": "drop-lowest-river"}
ONE, TWO = {"high": [[1]]}, {"high": [[2]]}


def hand(*holes, stacks=(50, 50), **keys):
    seats = [seat | {"cards": cards} for seat, cards in zip(all_in(*stacks), holes or [""] * len(stacks), strict=True)]
    return read_hand({"seats": seats, "button": 2, **keys})


def test_the_best_high_and_the_best_low_may_come_from_different_boards():
    dealt = hand(
        "Ac 4d Tc 9c 9s", "Js Jc 9d Th Qh", game="big o", runs=["2c 3d 8h Kd Qs", "4c 6d 7h 7s Jd"], **BEST_HAND
    )
    (pot,) = settle(dealt).pots
    assert [(won.run, won.seat, won.hand) for won in pot.awards] == [
        (2, 2, "jacks full of sevens"),
        (1, 1, "8-4-3-2-A low"),
    ]
    assert dealt.game_label.endswith("Ultimate Big O")


def test_a_best_hand_that_is_declared_names_no_board():
    declared = hand(runs=[TWO, {}], **BEST_HAND)
    assert "Seat 2 wins 100 on the boards together." in arithmetic(declared, settle(declared))


@pytest.mark.parametrize(("rivers", "out"), [("3d 3c 3h", 2), ("As Kd Ks", 2), ("4s 4h 2s", 3), ("5h 5s 6c", 1)])
def test_the_lowest_river_goes_by_rank_with_the_ace_high_and_then_by_suit(rivers, out):
    runs = [{"cards": river, "high": [[seat]]} for seat, river in enumerate(rivers.split(), 1)]
    won = dollars(settle(hand(stacks=(35, 35, 35), street="turn", unit=5, runs=runs, **DERAILMENT)).won)
    assert won == dict(zip(sorted({1, 2, 3} - {out}), [55, 50], strict=True))


def test_an_uncontested_pot_is_awarded_on_run_1_though_that_board_is_out():
    declared = hand(runs=[{}, ONE, TWO], lowest_river=1, middle=[{"amount": 7, "seats": [2]}], **DERAILMENT)
    result = settle(declared)
    assert [[(won.run, won.seat) for won in pot.awards] for pot in result.pots] == [[(2, 1), (3, 2)], [(1, 2)]]
    assert "100 is split between the boards: 50 to board 2 and 50 to board 3." in arithmetic(declared, result)


def test_courchevels_early_card_has_left_the_stub_whether_or_not_it_is_entered():
    assert stub_size(hand(game="courchevel")) == stub_size(hand(game="courchevel", board="9h")) == 41
    assert stub_size(replace(hand(game="pineapple"), dealt_in=10)) == 22


RIVERS = [{"cards": card} | ONE for card in ("2c", "3c", "4c")]


@pytest.mark.parametrize(
    ("keys", "code", "where"),
    [
        ({"split": "best-hand"}, "bad-value", "split"),
        ({"double_board": True, "split": "drop-lowest-river"}, "bad-value", "split"),
        ({"double_board": True, "triple_board": True}, "bad-value", "triple_board"),
        ({"triple_board": True, "board": "2c 3c 4c"}, "bad-value", "triple_board"),
        ({"triple_board": True, "runs": [ONE, TWO]}, "run-count", "runs"),
        ({"triple_board": True, "lowest_river": 1}, "bad-value", "lowest_river"),
        (BEST_HAND | {"runs": [ONE, TWO]}, "bad-value", "runs[2]"),
        (
            BEST_HAND | {"runs": [ONE, {}, {}, {}], "floor": {"by": "A"}, "agreement": {"yes": [1, 2]}},
            "run-count",
            "runs",
        ),
        (DERAILMENT | {"runs": [ONE, TWO, TWO]}, "winner-needed", "lowest_river"),
        (DERAILMENT | {"street": "turn", "runs": RIVERS, "lowest_river": 2}, "ranking-conflict", "lowest_river"),
        ({"game": "omaha-hilo-regular", "runs": [ONE | {"low": []}]}, "winner-needed", "runs[1]"),
        ({"game": "courchevel", "board": "9h", "runs": ["2c 3c 4c 5c 6c"]}, "card-count", "runs[1]"),
        ({"game": "courchevel", "board": "9h 9c"}, "card-count", "board"),
        ({"game": "courchevel", "board": "9h", "street": "flop"}, "bad-value", "street"),
        ({"game": "short-deck-omaha", "board": "2c 9h Td"}, "bad-card", "board"),
    ],
)
def test_what_cannot_be_paid_is_refused_where_it_is_wrong(keys, code, where):
    with pytest.raises(RunTwiceError) as refused:
        settle(hand(**keys))
    assert (refused.value.code, refused.value.problems[0].where) == (code, where)

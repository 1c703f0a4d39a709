import io
import json
import tomllib
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import Phase, given, settings
from pokerkit import HandHistory

from runtwice.core.games import Game
from runtwice.core.ranking import best_low
from runtwice.core.settlement import settle
from runtwice.features.exports.histories import VARIANTS, write_phh
from runtwice.formats.input.hand_file import read_hand
from tests.support.hands import awkward_hands, bomb_pot, declared, example, two_pots
from tests.support.records import written

FOLDED_HIGH = [{"seat": seat, "put_in": 200, "folded": True} for seat in (4, 5)]

pytestmark = pytest.mark.filterwarnings("error")


def replayed(*hands):
    """Each PHH hand, with the stacks that pokerkit ends it with."""
    phhs, left_out = written(write_phh, *hands)
    assert not left_out
    ends = [(history, list(history)[-1]) for history in HandHistory.load_all(io.BytesIO(phhs))]
    assert not any(state.status for _history, state in ends)
    return [(history, state.stacks) for history, state in ends]


def test_each_run_is_a_hand_played_for_its_share():
    (first, first_stacks), (second, second_stacks) = replayed(two_pots())
    assert first.starting_stacks == second.starting_stacks == [20, 55, 55]
    assert first.winnings == first_stacks == [60, 70, 0]
    assert second.winnings == second_stacks == [0, 0, 130]
    assert first.players == ["A", "B", "C"]
    assert json.loads(first.user_defined_fields["_runtwice"])["hand"]["board"] == "9s Js Kh"


def test_a_double_board_run_twice_is_four_hands():
    hands = replayed(bomb_pot(deductions=[], unit=0.5))
    assert [history.winnings for history, _stacks in hands] == [stacks for _history, stacks in hands]
    assert [stacks.index(0) for _history, stacks in hands] == [0, 1, 0, 0]  # seat 2 is first to act


def test_a_triple_board_is_three_hands():
    runs = ["9s Js Kh 2s 4d", "Qh Qc 3c 3d 5h", "Kd Ks 6c 6d 2h"]
    hands = replayed(two_pots(agreement=None, board=None, triple_board=True, runs=runs, unit=0.01))
    assert len(hands) == 3
    assert all(
        abs(ours - theirs) < 0.02
        for history, stacks in hands
        for ours, theirs in zip(history.winnings, stacks, strict=True)
    )


def test_short_deck_with_trips_over_a_straight_is_left_out():
    hand = declared(50, 50, winners=[[[1]], [[2]]], game="short-deck", rules={"trips_beat_straight": True})
    assert "a straight beats three of a kind" in written(write_phh, hand)[1][0]


def only_an_outsider_has_a_low(hand, result, run):
    board = hand.board + hand.runs[run].cards
    lows = {seat.seat for seat in hand.live if hand.game.is_hilo and best_low(hand.game, seat.cards, board)}
    return bool(lows) and any(pot.contested and not lows & set(pot.seats) for pot in result.pots)


@pytest.mark.parametrize("game", VARIANTS)
def test_pokerkit_replays_to_the_same_stacks(game):
    compared = []

    @settings(max_examples=30, phases=[Phase.generate])
    @given(awkward_hands([game]))
    def check(hand):
        hand = replace(hand, middle=(), deductions=(), agreement=replace(hand.agreement, pots=None))
        most = max(seat.put_in for seat in hand.live)
        hand = replace(hand, seats=tuple(replace(seat, put_in=min(seat.put_in, most)) for seat in hand.seats))
        if written(write_phh, hand)[1] == ["It has more dead money than PHH can put in the main pot."]:
            return
        result = settle(hand)
        runs = replayed(hand)
        assert sum(sum(history.starting_stacks) for history, _stacks in runs) * 100 == sum(result.won.values())
        for run, (history, stacks) in enumerate(runs):
            if only_an_outsider_has_a_low(hand, result, run):
                continue
            divisions = sum(each.run in (None, run + 1) for pot in result.pots for each in pot.divisions)
            # With every spare chip on the first board, one division can move more than one.
            slack = Decimal(hand.chip * divisions * max(1, len(runs) - 1)) / 100 + Decimal("0.001")
            assert all(abs(stack - won) <= slack for stack, won in zip(stacks, history.winnings, strict=True))
            compared.append(run)

    check()
    assert len(compared) > 30


def test_known_difference_pokerkit_misdivides_a_hi_lo_side_pot_when_only_the_short_stack_has_a_low():
    seats = [
        {"seat": 1, "put_in": 20, "all_in": True, "cards": "As 2s Jc Td"},
        {"seat": 2, "put_in": 60, "all_in": True, "cards": "Ks Kh Qc Qd"},
        {"seat": 4, "put_in": 100, "all_in": True, "cards": "9c 9d Ts Qh"},
        {"seat": 3, "put_in": 100, "all_in": True, "cards": "9s 9h Tc Th"},
    ]
    ((history, stacks),) = replayed(read_hand({"game": "omaha-hilo", "board": "3c 4d 8h Kd Js", "seats": seats}))
    assert history.winnings == [40, 160, 80, 0]
    assert stacks == [40, 130, 110, 0]  # half of seat 2's side pot is shared as if there were a low


def test_the_replay_is_before_rake_and_the_winnings_after():
    (first, stacks), _second = replayed(two_pots(deductions=[{"amount": 10}]))
    assert (stacks, first.winnings) == ([60, 70, 0], [55, 70, 0])


def test_a_hand_that_all_but_one_mucked():
    seats = [seat | {"mucked": seat["seat"] != 2} for seat in example()["seats"]]
    assert [stacks for _history, stacks in replayed(two_pots(seats=seats))] == [[0, 130, 0]] * 2


def test_first_board_only_is_one_hand():
    ((history, stacks),) = replayed(two_pots(floor={"by": "Supervisor 1", "first_board": True}))
    assert history.winnings == stacks == [120, 140, 0]


def test_names_stay_text():
    name = 'it\'s "A"\\\n李 🂡'
    seats = [seat | {"name": name} for seat in example()["seats"]]
    assert replayed(two_pots(seats=seats))[0][0].players == [name] * 3


@pytest.mark.parametrize(
    ("hand", "why"),
    [
        (replace(declared(10, 10, winners=[1, 2]), game=Game.OMAHA_5), "no code for five-card Omaha"),
        (declared(10, 10, winners=[1, 2]), "cards were entered"),
        (two_pots(seats=[*example()["seats"], *FOLDED_HIGH]), "Folded seats put in more"),
        (two_pots(middle=[{"amount": 30}]), "counted pots"),
        (two_pots(rules="pokerstars-live", agreement={"runs": 2, "yes": [2, 3], "pots": [2]}), "side pot"),
    ],
)
def test_what_it_cannot_carry_is_left_out_with_the_reason(hand, why):
    phhs, (reason,) = written(write_phh, hand)
    assert (phhs, why in reason) == (b"", True)


@pytest.mark.parametrize(("currency", "written_as"), [("CHF", {"currency": "CHF"}), ("€", {"currency_symbol": "€"})])
def test_a_currency_is_a_code_or_one_symbol(currency, written_as):
    run = tomllib.loads(written(write_phh, two_pots(currency=currency))[0].decode())["1"]
    assert {key: value for key, value in run.items() if key.startswith("currency")} == written_as

from collections import Counter
from dataclasses import replace
from itertools import combinations, product
from math import comb
from statistics import pstdev

import numpy as np
import pytest

from runtwice.analysis.boards import DisjointPairs, subsets
from runtwice.analysis.odds import count_swings
from runtwice.analysis.shares import Runouts
from runtwice.analysis.spot import spot_of
from runtwice.core.problems import RunTwiceError
from tests.support.all_ins import STACK, WITH_ODDS, all_in, random_all_in, settled_every_way

DRAW = all_in("7s 8s", "Kc Ad", board="9s Js Kh")


def swings_of(hand, runs):
    return count_swings(Runouts(spot_of(hand)), runs)


def by_settling(results, seat):
    most = sum(pot.amount for pot in results[0].pots if seat in pot.seats)
    payouts = [result.won.get(seat, 0) for result in results]
    taken = Counter("all" if won == most else "some" if won else "none" for won in payouts)
    return (taken["all"], taken["some"], taken["none"]), pstdev(payouts)


def test_run_twice_the_draw_takes_both_one_or_none():
    once, twice = swings_of(DRAW, 1)[1], swings_of(DRAW, 2)[1]
    assert (once.all, once.some, once.none) == (464, 0, 526)
    assert (twice.all, twice.some, twice.none, twice.sampling) == (188_760, 460_464, 244_746, None)


def test_runs_from_one_deck_swing_less_than_independent_ones_would():
    assert swings_of(DRAW, 2)[1].spread < swings_of(DRAW, 1)[1].spread / 2**0.5


@pytest.mark.parametrize("game", WITH_ODDS)
@pytest.mark.parametrize(("board", "cards"), [(0, 10), (3, 7), (4, 14)])
@pytest.mark.parametrize("keys", [{}, {"rules": "wsop-2026", "agreement": {"pots": [2]}}])
def test_two_runs_agree_with_settling_every_pair_of_boards(game, board, cards, keys):
    hand = random_all_in(game, seed=board, players=3, board=board, **keys)
    spot = replace(spot_of(hand), unseen=spot_of(hand).unseen[::2][:cards])
    results = settled_every_way(hand, spot.unseen, runs=2)
    for seat, swing in count_swings(Runouts(spot), 2).items():
        taken, spread = by_settling(results, seat)
        assert (swing.all, swing.some, swing.none) == taken
        assert swing.spread == pytest.approx(spread, abs=1e-6)


@pytest.mark.parametrize("size", range(1, 6))
def test_disjoint_pairs_are_counted_as_going_through_them_would(size):
    draws = [set(draw) for draw in subsets(11, size).T.tolist()]
    assert sorted(map(sorted, draws)) == sorted(map(list, combinations(range(11), size)))
    outcomes = np.random.default_rng(size).integers(0, 3, len(draws))
    expected = np.zeros((3, 3), dtype=int)
    for (first, a), (second, b) in product(zip(draws, outcomes, strict=True), repeat=2):
        expected[a, b] += first.isdisjoint(second)
    assert (DisjointPairs(11, size).count(outcomes) == expected).all()


def test_before_the_flop_every_pair_of_boards_is_counted():
    swings = swings_of(all_in("As Ah", "Kd Kc"), 2)
    assert swings[1].deals == comb(48, 5) * comb(43, 5)
    assert (swings[1].all, swings[1].some) == (swings[2].none, swings[2].some)


def test_three_runs_are_sampled_the_same_each_time_and_within_their_stated_error():
    hand = all_in("7s 8s", "Kc Ad", "Qd Jh", stacks=[STACK, 2 * STACK, 2 * STACK], board="9s Js Kh 2d")
    spot = replace(spot_of(hand), unseen=spot_of(hand).unseen[::4])
    results = settled_every_way(hand, spot.unseen, runs=3)
    swings = count_swings(Runouts(spot), 3)
    assert swings == count_swings(Runouts(spot), 3)
    assert any(swing.spread for swing in swings.values())
    for seat, swing in swings.items():
        taken, spread = by_settling(results, seat)
        sampled = [deals / swing.deals for deals in (swing.all, swing.some, swing.none)]
        assert sampled == pytest.approx([deals / len(results) for deals in taken], abs=swing.sampling.share_error)
        assert swing.spread == pytest.approx(spread, abs=swing.sampling.spread_error + 1e-6)


def test_more_runs_than_the_deck_can_serve_are_refused():
    with pytest.raises(RunTwiceError, match="23 boards would take 46 more cards, and only 45 are unseen"):
        swings_of(DRAW, 23)


@pytest.mark.parametrize("runs", [2, 3])
def test_the_count_stops_when_its_watcher_raises(runs):
    def stop_after_one(done, _total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        count_swings(Runouts(spot_of(DRAW)), runs, stop_after_one)

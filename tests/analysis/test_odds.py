import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from phevaluator import _pheval
from phevaluator.card import Card as PeerCard

from runtwice.analysis.boards import every_board
from runtwice.analysis.odds import count_odds
from runtwice.analysis.shares import WHOLE, Runouts, Showdowns, Strengths
from runtwice.analysis.spot import spot_of
from runtwice.core.cards import read_cards
from runtwice.core.games import Game
from runtwice.core.hand import Run
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check
from tests.support.all_ins import STACK, WITH_ODDS, all_in, random_all_in, settled_every_way
from tests.support.hands import FOULED, awkward_hands, bomb_pot, two_pots


def odds_of(hand):
    return count_odds(Runouts(spot_of(hand)))


def assert_same_as_settling(hand, unseen=None, runs=1):
    spot = spot_of(hand)
    spot = replace(spot, unseen=tuple(unseen or spot.unseen))
    odds = count_odds(Runouts(spot))
    results = settled_every_way(hand, spot.unseen, runs)
    for seat in (seat.seat for seat in hand.seats):
        from_main = sum(award.amount for result in results for award in result.pots[0].awards if award.seat == seat)
        assert odds.equity(seat) == Fraction(from_main, len(results) * spot.pots[0].amount)
        assert odds.expected(seat) == Fraction(sum(result.won.get(seat, 0) for result in results), len(results))


def test_the_draw_wins_464_of_990_boards():
    odds = odds_of(all_in("7s 8s", "Kc Ad", board="9s Js Kh"))
    assert (odds.boards, odds.equity(1), odds.equity(2)) == (990, Fraction(464, 990), Fraction(526, 990))


@pytest.mark.parametrize("game", WITH_ODDS)
@pytest.mark.parametrize("board", [3, 4, 5])
def test_it_agrees_with_settling_every_board_with_side_pots_and_known_folded_cards(game, board):
    assert_same_as_settling(random_all_in(game, seed=board, players=3, board=board, folded=2))


@pytest.mark.parametrize("game", WITH_ODDS)
@pytest.mark.parametrize("seed", range(2))
def test_before_the_flop_it_agrees_with_settling_every_board_of_a_small_deck(game, seed):
    hand = random_all_in(game, seed, players=3, board=0)
    cards = random.Random(seed).sample(spot_of(hand).unseen, 16)
    flush_suit = hand.seats[0].cards[0].suit
    assert_same_as_settling(hand, sorted(cards, key=lambda card: card.suit != flush_suit)[:9])


@pytest.mark.parametrize("game", WITH_ODDS)
def test_before_the_flop_the_kinds_of_board_add_up_to_every_board(game):
    spot = spot_of(random_all_in(game, seed=0, players=4, board=0))
    hands = {seat: Strengths(game, hole) for seat, hole in spot.holes.items()}
    odds = count_odds(Runouts(spot))
    for seat, shares in Showdowns(hands, every_board(spot)).among(spot.pots[0].seats).items():
        assert odds.equity(seat) == Fraction(int(shares.sum()), WHOLE * len(shares))


TRIPS_FIRST = {"rules": {"trips_beat_straight": True}}


@pytest.mark.parametrize(("board", "runs"), [("9c Th Jd", 1), ("9c Th Jd Qs", 2), ("", 1)])
def test_with_trips_over_a_straight_it_agrees_with_settling_every_deal(board, runs):
    keys = {"game": "short-deck", "board": board, "stacks": [STACK] * 2, "agreement": {"runs": runs}}
    hand, usual = all_in("9s 9h", "7d 8c", **keys, **TRIPS_FIRST), all_in("9s 9h", "7d 8c", **keys)
    assert_same_as_settling(hand, None if board else read_cards("9c Th Jd Qs 6h As Kd 7c 6s Td"), runs)
    assert odds_of(hand).equity(1) > odds_of(usual).equity(1)


@pytest.mark.parametrize(
    "hand",
    [
        bomb_pot(),
        two_pots(**FOULED),
        random_all_in(Game.SICK_O, seed=0, players=2, board=3),
        all_in("As Ks", "Qd Qc", double_board=True, split="best-hand"),
        all_in("As Ks", "Qd Qc", triple_board=True, split="drop-lowest-river"),
    ],
)
def test_what_the_odds_do_not_cover_is_refused_by_name(hand):
    with pytest.raises(RunTwiceError) as refused:
        odds_of(hand)
    assert refused.value.code == "no-odds"


def test_a_whole_deck_agrees_with_another_evaluator():
    hand = all_in("As 5s", "6d 6s")
    ace, sixes, unseen = (
        [PeerCard.to_id(str(card)) for card in cards]
        for cards in (*(seat.cards for seat in hand.seats), spot_of(hand).unseen)
    )
    halves = 0
    for board in combinations(unseen, 5):
        lead = _pheval.evaluate_7cards(*board, *sixes) - _pheval.evaluate_7cards(*board, *ace)
        halves += (lead > 0) + (lead >= 0)
    assert odds_of(hand).equity(1) == Fraction(halves, 2 * 1_712_304)


@pytest.mark.parametrize("game", [Game.HOLDEM, Game.OMAHA_HILO])
@pytest.mark.parametrize(("players", "pots", "runs"), [(3, [2], 2), (3, [2], 3), (4, [2, 3], 2), (4, [3], 2)])
@pytest.mark.parametrize("rules", ["wsop-2026", "house"])
def test_a_side_pot_run_alone_agrees_with_settling_every_deal(game, players, pots, runs, rules):
    keys = {"rules": rules, "agreement": {"runs": runs, "pots": pots}}
    hand = random_all_in(game, seed=1, players=players, board=4, **keys)
    assert_same_as_settling(hand, spot_of(hand).unseen[:: 3 if runs == 2 else 6], runs)


@pytest.mark.parametrize("runs", [2, 3])
def test_a_main_pot_that_follows_the_side_pot_moves_equity_between_the_runners(runs):
    def agreed_under(rules):
        agreement = {"runs": runs, "pots": [2]}
        keys = {"board": "9s Js Kh 2d", "unit": "0.01", "rules": rules, "agreement": agreement}
        return all_in("7s 8s", "Kc Ad", "Qd Jh", stacks=[STACK, 2 * STACK, 2 * STACK], **keys)

    follows, stays = odds_of(agreed_under("wsop-2026")), odds_of(agreed_under("house"))
    assert follows.equity(1) == stays.equity(1)
    assert follows.equity(2) < stays.equity(2)
    assert_same_as_settling(agreed_under("wsop-2026"), read_cards("As Qs Tc Ts Qh 3d 4c Kd"), runs)


def test_a_double_board_is_counted_from_before_either_board():
    hand = random_all_in(Game.HOLDEM, seed=0, players=3, board=0, double_board=True)
    assert_same_as_settling(hand, spot_of(hand).unseen[::4][:10], runs=2)


def test_what_was_dealt_and_mucked_afterwards_changes_nothing():
    hand = all_in("7s 8s", "Kc Ad", board="9s Js Kh")
    later = replace(hand, runs=(Run(read_cards("2s 4d")),), seats=(hand.seats[0], replace(hand.seats[1], mucked=True)))
    assert odds_of(later) == odds_of(hand)


def test_the_expected_payout_is_after_deductions_and_takes_in_an_uncontested_pot():
    seats = [
        {"seat": 1, "put_in": 50, "all_in": True, "cards": "7s 8s"},
        {"seat": 2, "put_in": 80, "cards": "Kc Ad"},
        {"seat": 3, "put_in": 80, "folded": True},
    ]
    odds = odds_of(all_in(board="9s Js Kh", seats=seats, deductions=[{"amount": 51}]))
    assert [odds.expected(seat) for seat in (1, 2, 3)] == [46_40, 52_60 + 60_00, 0]


def test_a_lone_live_seat_needs_no_cards():
    odds = odds_of(all_in(seats=[{"seat": 1, "put_in": 5}, {"seat": 2, "put_in": 5, "folded": True}], street="flop"))
    assert (odds.equity(1), odds.equity(2), odds.expected(1)) == (1, 0, 10_00)


def test_cards_with_no_money_have_odds():
    assert odds_of(all_in("7s 8s", "Kc Ad", stacks=[0, 0], board="9s Js Kh")).equity(1) == Fraction(464, 990)


@pytest.mark.parametrize(
    ("hand", "code", "where"),
    [
        (all_in("7s 8s", ""), "cards-needed", "seats[2].cards"),
        (all_in("7s 8s", "Kc Ad", street="turn"), "cards-needed", "board"),
        (all_in("7s 8s", "7s Ad"), "duplicate-card", "seats[2].cards"),
        (random_all_in(Game.OMAHA_6, seed=0, players=8, board=0), "deck-exhausted", ""),
    ],
)
def test_where_the_odds_cannot_be_known_it_says_why(hand, code, where):
    with pytest.raises(RunTwiceError) as refusal:
        odds_of(hand)
    assert [(problem.code, problem.where) for problem in refusal.value.problems] == [(code, where)]


def test_a_seat_that_mucked_unseen_hides_the_odds():
    hand = all_in("7s 8s", "")
    with pytest.raises(RunTwiceError, match="Seat 2 mucked, but was live at the agreement"):
        odds_of(replace(hand, seats=(hand.seats[0], replace(hand.seats[1], mucked=True))))


@settings(max_examples=25)
@given(awkward_hands(WITH_ODDS))
def test_the_expected_payouts_add_up_to_the_pots_exactly(hand):
    odds = odds_of(hand)
    assert sum(odds.expected(seat.seat) for seat in hand.seats) == sum(pot.amount for pot in check(hand).pots)
    assert sum(odds.equity(seat.seat) for seat in hand.seats) == 1

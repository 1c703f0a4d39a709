from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from phevaluator import evaluate_cards

from runtwice.core.cards import DECK, read_cards
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Phase, RunOutGame

PLAYERS = range(2, 7)


def every_card(game):
    piles = [game.deck, game.board, game.spent, game.mucked, game.discards, *game.hands, *game.committed.values()]
    return sorted(card for pile in piles for card in pile)


def play_runout(game):
    for seat in game.to_act:
        game.commit(seat, game.hands[seat][:2])


def stacked(board, *twos, target=5):
    game = RunOutGame(len(twos), target, Random(0))
    cards = list(read_cards(board))
    game.board, game.deck = cards[:3], cards[3:]
    game.hands = [list(read_cards(two)) for two in twos]
    return game


@pytest.mark.parametrize("players", PLAYERS)
@settings(max_examples=40)
@given(seed=st.integers(0, 2**32), target=st.integers(1, 30))
def test_whole_games_keep_52_cards_and_end(players, seed, target):
    game, choices = RunOutGame(players, target, Random(seed)), Random(seed + 1)
    # Every runout gives somebody a point, so no game can last longer than this.
    for _runout in range(players * (target - 1) + 1):
        before = list(game.scores)
        for turn, seat in enumerate(choices.sample(range(players), players)):
            assert every_card(game) == sorted(DECK)
            assert len(game.board) == 3
            if turn and choices.random() < 0.1:
                game.sit_out(seat)
            else:
                game.commit(seat, choices.sample(game.hands[seat], 2))
        assert every_card(game) == sorted(DECK)
        ranks = {seat: evaluate_cards(*map(str, [*two, *game.board])) for seat, two in game.committed.items() if two}
        assert game.scores == [old + (ranks.get(seat) == min(ranks.values())) for seat, old in enumerate(before)]
        if game.phase is Phase.OVER:
            break
        assert max(game.scores) < target
        game.next_runout()
    assert (game.phase, max(game.scores)) == (Phase.OVER, target)


@pytest.mark.parametrize(
    ("players", "cards", "runs_low_at"), [(2, 10, []), (3, 10, [5]), (4, 8, []), (5, 8, [3]), (6, 6, [])]
)
@pytest.mark.parametrize("seed", range(5))
def test_a_deal_from_first_card_to_last(players, cards, runs_low_at, seed):
    game, gone, low = RunOutGame(players, 30, Random(seed)), set(), []
    assert [len(hand) for hand in game.hands] == [cards] * players
    for runout in range(1, cards // 2 + 1):
        assert game.deal_number == 1
        play_runout(game)
        gone |= {card for two in game.committed.values() for card in two}
        assert not gone & {*game.board, *game.deck, *game.discards}
        low += [runout] * game.reshuffled
        scores = list(game.scores)
        game.next_runout()
    assert low == runs_low_at
    assert (game.deal_number, game.scores, game.spent, game.discards) == (2, scores, [], [])
    assert [len(hand) for hand in game.hands] == [cards] * players


def test_every_tied_player_gets_a_point():
    play_runout(game := stacked("2c 7d 9h Js 3s", "As Kd", "Ah Kc", "4d 5d"))
    assert (game.scores, game.phase) == ([1, 1, 0], Phase.SHOWDOWN)


def test_the_board_can_play_and_the_win_be_shared():
    play_runout(game := stacked("As Ks Qs Js Ts", "2c 2d", "Ah Ad", target=1))
    assert (game.scores, game.phase) == ([1, 1], Phase.OVER)
    with pytest.raises(RunTwiceError):
        game.next_runout()


@pytest.mark.parametrize(
    ("cards", "code"),
    [("As", "two-cards"), ("As As", "two-cards"), ("As Kd Qd", "two-cards"), ("As Ah", "card-not-held")],
)
def test_a_bad_commit_changes_nothing(cards, code):
    game = stacked("2c 7d 9h Js 3s", "As Kd Qd Jd", "Ah Kc Qc Jc")
    with pytest.raises(RunTwiceError) as refused:
        game.commit(0, read_cards(cards))
    assert (refused.value.code, len(game.hands[0]), game.to_act) == (code, 4, [0, 1])


def test_nobody_commits_twice():
    game = RunOutGame(2, 5, Random(0))
    game.commit(0, game.hands[0][:2])
    with pytest.raises(RunTwiceError, match="already"):
        game.commit(0, game.hands[0][:2])


@pytest.mark.parametrize(("players", "target"), [(1, 5), (7, 5), (2, 0), (2, 31)])
def test_limits(players, target):
    with pytest.raises(RunTwiceError):
        RunOutGame(players, target, Random(0))

from itertools import pairwise
from random import Random

import pokerkit
import pytest

from runtwice.core.awards import Showdown
from runtwice.core.cards import read_cards, write_cards
from runtwice.core.games import Game
from runtwice.core.hand import Hand, Seat
from runtwice.core.ranking import best_high, best_low, call_high, low_name
from runtwice.formats.input.rule_file import built_in


class ShortDeckOmaha(pokerkit.OmahaHoldemHand):
    lookup = pokerkit.ShortDeckHoldemHand.lookup


class RegularLow(pokerkit.OmahaHoldemHand):
    lookup, low = pokerkit.RegularLowHand.lookup, True


class NineLow(pokerkit.OmahaHoldemHand):
    """pokerkit's deuce-to-seven order, down to the worst nine."""

    lookup, low = pokerkit.StandardLowHand.lookup, True

    @classmethod
    def from_game_or_none(cls, hole, board):
        best = super().from_game_or_none(hole, board)
        return best if best >= cls("9c8d7h6s4c") else None


def pokerkit_winners(kind, hand):
    def plain(cards):
        return "".join(map(str, cards))

    held = {seat.seat: kind.from_game_or_none(plain(seat.cards), plain(hand.board)) for seat in hand.seats}
    best = max(filter(None, held.values()), default=None)
    return [seat for seat, five in held.items() if five is not None and five == best]


@pytest.mark.parametrize("game", Game)
def test_winners_agree_with_pokerkit(game):
    chance = Random(game.value)
    high = pokerkit.OmahaHoldemHand if game.is_omaha else pokerkit.StandardHighHand
    high = {Game.SHORT_DECK: pokerkit.ShortDeckHoldemHand, Game.SHORT_DECK_OMAHA: ShortDeckOmaha}.get(game, high)
    low_kind = {Game.OMAHA_HILO_REGULAR: RegularLow, Game.SICK_O: NineLow}.get(game, pokerkit.OmahaEightOrBetterLowHand)
    ties = lows = 0
    for deal in range(80 if game.is_omaha else 300):
        # Every other deal is from a few ranks, where ties, wheels and full houses are common.
        ranks = {14, *sorted({card.rank for card in game.deck})[:6]} if deal % 2 else range(15)
        deck = [card for card in game.deck if card.rank in ranks]
        chance.shuffle(deck)
        seats = tuple(Seat(n, cards=tuple(deck.pop() for _ in range(game.hole_cards))) for n in (1, 2, 3))
        hand = Hand(rules=built_in(), game=game, seats=seats, board=tuple(deck[:5]))

        ours = Showdown(hand, 1).winners([1, 2, 3])
        low = pokerkit_winners(low_kind, hand) if game.is_hilo else []
        assert ours == (pokerkit_winners(high, hand), low), hand
        ties += len(ours[0]) > 1
        lows += bool(low)
    assert ties and bool(lows) == game.is_hilo


@pytest.mark.parametrize(
    ("game", "hole", "board", "name", "five"),
    [
        ("holdem", "As Jd", "2c 5h 7d 9s Kc", "ace high", "As Kc Jd 9s 7d"),
        ("holdem", "Kc Ad", "9s Js Kh 2s 4d", "pair of kings", "Kh Kc Ad Js 9s"),
        ("holdem", "6c 2d", "6s 2s Kh 9d 4c", "two pair, sixes and deuces", "6s 6c 2s 2d Kh"),
        ("holdem", "7c 7d", "7s 2s Kh 9d 4c", "three sevens", "7s 7d 7c Kh 9d"),
        ("holdem", "Ac 2d", "3s 4s 5h 9d Kc", "five-high straight", "5h 4s 3s 2d Ac"),
        ("holdem", "Qd Jh", "9s Js Kh Qh Qc", "queens full of jacks", "Qh Qd Qc Js Jh"),
        ("holdem", "9c 9d", "9s 9h Kh 2d 4c", "four nines", "9s 9h 9d 9c Kh"),
        ("holdem", "As Ks", "Qs Js Ts 2d 4c", "royal flush", "As Ks Qs Js Ts"),
        ("short-deck", "Ah 9h", "6h 7h 8h Ks Qc", "nine-high straight flush", "9h 8h 7h 6h Ah"),
        ("omaha", "Ah Kc Kd 3c", "2h 5h 8h Th 9s", "pair of kings", "Kd Kc Th 9s 8h"),
    ],
)
def test_a_hand_is_named_with_its_five_cards(game, hole, board, name, five):
    called, cards = call_high(Game(game), best_high(Game(game), read_cards(hole), read_cards(board)).cards)
    assert (called, write_cards(cards)) == (name, five)


@pytest.mark.parametrize(("game", "kind"), [(Game.OMAHA_HILO_REGULAR, RegularLow), (Game.SICK_O, NineLow)])
def test_the_whole_order_of_lows_agrees_with_pokerkit(game, kind):
    chance, ours, theirs = Random(game.value), [], []
    for deal in range(2000):
        # Two suits make flushes common, and a few ranks make pairs common.
        suits, top = [("sh", 9), ("shdc", 5), ("shdc", 13)][deal % 3]
        five = chance.sample([card for card in game.deck if card.suit in suits and card.rank % 14 <= top], 5)
        low = best_low(game, five[:2], five[2:])
        peer = kind.from_game_or_none(*(write_cards(part).replace(" ", "") for part in (five[:2], five[2:])))
        assert (low is None) == (peer is None), five
        if low:
            ours.append(low.strength)
            theirs.append(peer)
    ranked = sorted(zip(ours, theirs, strict=True), key=lambda pair: pair[0])
    assert len(set(ours)) > 30
    assert all(a < b if x < y else a == b for (x, a), (y, b) in pairwise(ranked))


def test_a_low_needs_two_from_the_hand_and_three_from_the_board():
    hole = read_cards("Ac 2c 3d 4h")
    assert low_name(best_low(Game.OMAHA_HILO, hole, read_cards("As 6s 8c Ks 9d")).cards) == "8-6-3-2-A low"
    assert best_low(Game.OMAHA_HILO, hole, read_cards("5s 6s Tc Ks 9d")) is None

"""Which five cards play, and how good they are. treys ranks the high hands; lows and short deck are ours."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import combinations, product
from typing import NamedTuple, TypeVar

import treys

from runtwice.core.cards import ACE, DECK, Card
from runtwice.core.games import Game, Low
from runtwice.core.language import _

_T = TypeVar("_T")
_TO_TREYS: dict[Card, int] = {card: treys.Card.new(str(card)) for card in DECK}
_FROM_TREYS = {code: card for card, code in _TO_TREYS.items()}

_ABOVE_ANY_LOW = 1 << 24


class Category(IntEnum):
    """What five cards make, from the worst to the best in a full deck."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


_BY_COUNTS = {
    (1, 1, 1, 1, 1): Category.HIGH_CARD,
    (2, 1, 1, 1): Category.PAIR,
    (2, 2, 1): Category.TWO_PAIR,
    (3, 1, 1): Category.THREE_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (4, 1): Category.FOUR_OF_A_KIND,
}
_SHORT_DECK_SWAP = {Category.FLUSH: Category.FULL_HOUSE, Category.FULL_HOUSE: Category.FLUSH}
_WITH_TRIPS_FIRST = _SHORT_DECK_SWAP | {
    Category.STRAIGHT: Category.THREE_OF_A_KIND,
    Category.THREE_OF_A_KIND: Category.STRAIGHT,
}


class Best(NamedTuple):
    """A seat's best five cards. Within one game and half, the greater strength wins."""

    strength: int
    cards: tuple[Card, ...]


def best_high(game: Game, hole: Sequence[Card], board: Sequence[Card], trips_beat_straight: bool = False) -> Best:
    if game.play.short_deck:
        return max(Best(_short_deck_strength(five, trips_beat_straight), five) for five in _playable(game, hole, board))
    fives = list(_playable(game, [_TO_TREYS[card] for card in hole], [_TO_TREYS[card] for card in board]))
    # Five cards at a time: given more, treys would ignore Omaha's two-card rule and not say which five play.
    ranks = list(map(_evaluator().hand_size_map[5], fives))
    best = min(ranks)
    return Best(-best, tuple(_FROM_TREYS[code] for code in fives[ranks.index(best)]))


def best_low(game: Game, hole: Sequence[Card], board: Sequence[Card]) -> Best | None:
    """None where the seat has no low, or the game has none. The strength of any low is above 0."""
    if (low := game.play.low) is None:
        return None
    if low.qualifier:
        hole, board = ([card for card in cards if _low_rank(low, card) <= low.qualifier] for cards in (hole, board))
    return max(filter(None, (_as_low(game, low, five) for five in _playable(game, hole, board))), default=None)


def _as_low(game: Game, low: Low, five: Sequence[Card]) -> Best | None:
    ranks = [_low_rank(low, card) for card in five]
    if low.qualifier and len(set(ranks)) < len(ranks):
        return None
    if low.deuce_to_seven and shape(game, five)[0] is not Category.HIGH_CARD:
        return None
    # Pairs count first, and then the highest card.
    order = sorted(zip(map(ranks.count, ranks), ranks, five, strict=True), reverse=True)
    weight = int(_BY_COUNTS[tuple(sorted(map(ranks.count, set(ranks)), reverse=True))])
    for _count, rank, _card in order:
        weight = weight * 16 + rank
    return Best(_ABOVE_ANY_LOW - weight, tuple(card for _count, _rank, card in order))


def _low_rank(low: Low, card: Card) -> int:
    return 1 if card.rank == ACE and not low.deuce_to_seven else card.rank


def shape(game: Game, five: Sequence[Card]) -> tuple[Category, tuple[Card, ...]]:
    """What five cards make, and those cards with the ones that count most in front."""
    held = Counter(card.rank for card in five)
    cards = tuple(sorted(five, key=lambda card: (held[card.rank], card), reverse=True))
    category = _BY_COUNTS[tuple(sorted(held.values(), reverse=True))]
    if category is not Category.HIGH_CARD:
        return category, cards
    top_of_wheel = 9 if game.play.short_deck else 5
    wheel = cards[0].rank == ACE and cards[1].rank == top_of_wheel and cards[4].rank == top_of_wheel - 3
    flush = len({card.suit for card in five}) == 1
    if wheel or cards[0].rank - cards[4].rank == 4:
        return Category.STRAIGHT_FLUSH if flush else Category.STRAIGHT, cards[1:] + cards[:1] if wheel else cards
    return Category.FLUSH if flush else category, cards


def _short_deck_strength(five: Sequence[Card], trips_beat_straight: bool) -> int:
    """A flush beats a full house, and A-6-7-8-9 is the lowest straight."""
    category, cards = shape(Game.SHORT_DECK, five)
    strength = int((_WITH_TRIPS_FIRST if trips_beat_straight else _SHORT_DECK_SWAP).get(category, category))
    for card in cards:
        strength = strength * 16 + card.rank
    return strength


def _playable(game: Game, hole: Sequence[_T], board: Sequence[_T]) -> Iterator[tuple[_T, ...]]:
    if game.is_omaha:
        return (two + three for two, three in product(combinations(hole, 2), combinations(board, 3)))
    return combinations([*hole, *board], 5)


@cache
def _evaluator() -> treys.Evaluator:
    return treys.Evaluator()


def call_high(game: Game, five: Sequence[Card]) -> tuple[str, tuple[Card, ...]]:
    """The hand's name, and its cards in the order that they are read out."""
    category, cards = shape(game, five)
    return high_name(category, cards), cards


def high_name(category: Category, cards: Sequence[Card]) -> str:
    top, tops = _rank_names(cards[0].rank)
    # The fourth card is in the second pair of two pair, and in the pair of a full house.
    seconds = _rank_names(cards[3].rank)[1]
    return _phrase(category, cards[0].rank).format(top=top, tops=tops, seconds=seconds)


def rank_name(card: Card) -> str:
    return _rank_names(card.rank)[0]


def low_name(cards: Sequence[Card]) -> str:
    return _("{cards} low").format(cards="-".join(card.face for card in cards))


def _phrase(category: Category, top: int) -> str:
    match category:
        case Category.HIGH_CARD:
            return _("{top} high")
        case Category.PAIR:
            return _("pair of {tops}")
        case Category.TWO_PAIR:
            return _("two pair, {tops} and {seconds}")
        case Category.THREE_OF_A_KIND:
            return _("three {tops}")
        case Category.STRAIGHT:
            return _("{top}-high straight")
        case Category.FLUSH:
            return _("{top}-high flush")
        case Category.FULL_HOUSE:
            return _("{tops} full of {seconds}")
        case Category.FOUR_OF_A_KIND:
            return _("four {tops}")
        case Category.STRAIGHT_FLUSH:
            return _("royal flush") if top == ACE else _("{top}-high straight flush")


def _rank_names(rank: int) -> tuple[str, str]:
    one = _("deuce three four five six seven eight nine ten jack queen king ace")
    many = _("deuces threes fours fives sixes sevens eights nines tens jacks queens kings aces")
    return one.split()[rank - 2], many.split()[rank - 2]

"""Which five cards play, and how good they are. treys ranks the high hands; lows and short deck are ours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache, reduce
from itertools import combinations, islice, product
from math import prod
from typing import NamedTuple, TypeVar

import treys.lookup

from runtwice.core.cards import ACE, SUITS, Card
from runtwice.core.games import FULL_BOARD, Game, Low
from runtwice.core.language import _

_T = TypeVar("_T")
_PRIMES = dict(enumerate(treys.Card.PRIMES, 2))  # by rank: treys keys five cards by their product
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


# For each of five cards, how many of them have its rank.
_BY_COUNTS = {
    (1, 1, 1, 1, 1): Category.HIGH_CARD,
    (2, 2, 1, 1, 1): Category.PAIR,
    (2, 2, 2, 2, 1): Category.TWO_PAIR,
    (3, 3, 3, 1, 1): Category.THREE_OF_A_KIND,
    (3, 3, 3, 2, 2): Category.FULL_HOUSE,
    (4, 4, 4, 4, 1): Category.FOUR_OF_A_KIND,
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


_NO_HAND = Best(-treys.lookup.LookupTable.MAX_HIGH_CARD - 1, ())


def best_high(game: Game, hole: Sequence[Card], board: Sequence[Card], trips_beat_straight: bool = False) -> Best:
    if game.play.short_deck:
        return max(Best(_short_deck_strength(five, trips_beat_straight), five) for five in _playable(game, hole, board))
    tables = _treys_tables()
    best = _best_in(tables.unsuited_lookup, game, hole, board)
    suits = "".join([card.suit for card in (*hole, *board)])
    for suit in SUITS:
        if suits.count(suit) >= FULL_BOARD:
            suited = ([card for card in cards if card.suit == suit] for cards in (hole, board))
            best = max(best, _best_in(tables.flush_lookup, game, *suited))
    return best


def _best_in(table: Mapping[int, int], game: Game, hole: Sequence[Card], board: Sequence[Card]) -> Best:
    """By one of treys' tables, in which 1 is the best. Its evaluator would ignore Omaha's two-card rule."""
    fives = _playable(game, [_PRIMES[card.rank] for card in hole], [_PRIMES[card.rank] for card in board])
    if not (places := [table[key] for key in map(prod, fives)]):
        return _NO_HAND
    best = min(places)
    return Best(-best, next(islice(_playable(game, hole, board), places.index(best), None)))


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
    category, cards = _by_pairs(five, ranks)
    return Best(_ABOVE_ANY_LOW - _weight(category, (_low_rank(low, card) for card in cards)), cards)


def _by_pairs(five: Sequence[Card], ranks: list[int]) -> tuple[Category, tuple[Card, ...]]:
    """What the cards make by their ranks alone, and their order: any pairs first, and then from the highest."""
    order = sorted(zip(map(ranks.count, ranks), ranks, five, strict=True), reverse=True)
    counts, _ranks, cards = zip(*order, strict=True)
    return _BY_COUNTS[counts], cards


def _weight(category: Category, ranks: Iterable[int]) -> int:
    """One number in which the category counts most, and then each rank in turn."""
    return reduce(lambda weight, rank: weight * 16 + rank, ranks, int(category))


def _low_rank(low: Low, card: Card) -> int:
    return 1 if card.rank == ACE and not low.deuce_to_seven else card.rank


def shape(game: Game, five: Sequence[Card]) -> tuple[Category, tuple[Card, ...]]:
    """What five cards make, and those cards with the ones that count most in front."""
    category, cards = _by_pairs(five, [card.rank for card in five])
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
    swapped = _WITH_TRIPS_FIRST if trips_beat_straight else _SHORT_DECK_SWAP
    return _weight(swapped.get(category, category), (card.rank for card in cards))


def _playable(game: Game, hole: Sequence[_T], board: Sequence[_T]) -> Iterator[tuple[_T, ...]]:
    if game.play.two_play:
        return (two + three for two, three in product(combinations(hole, 2), combinations(board, 3)))
    return combinations([*hole, *board], 5)


@cache
def _treys_tables() -> treys.lookup.LookupTable:
    return treys.lookup.LookupTable()


def call_high(game: Game, five: Sequence[Card]) -> tuple[str, tuple[Card, ...]]:
    """A high hand's name, and its cards in the order that they are read out."""
    category, cards = shape(game, five)
    return high_name(category, cards), cards


def high_name(category: Category, cards: Sequence[Card]) -> str:
    top, tops = _rank_names(cards[0].rank)
    # The fourth card is in the second pair of two pair, and in the pair of a full house.
    seconds = _rank_names(cards[3].rank)[1]
    return _phrase(category, cards[0].rank).format(top=top, tops=tops, seconds=seconds)


def with_kicker(name: str, five: Sequence[Card], rivals: Iterable[Sequence[Card]]) -> str:
    """A hand's name, with the card that beat the nearest of the `rivals`, whose hands have the same name."""
    beaten_by = (next((a for a, b in zip(five, each, strict=True) if a.rank != b.rank), None) for each in rivals)
    if (kicker := max(filter(None, beaten_by), key=five.index, default=None)) is None:
        return name
    is_flush = len({card.suit for card in five}) == 1
    words = _("{hand}, and the {rank} decides") if is_flush else _("{hand}, {rank} kicker")
    return words.format(hand=name, rank=_rank_names(kicker.rank)[0])


def low_name(cards: Sequence[Card]) -> str:
    return _("{cards} low").format(cards=low_in_ranks(cards))


def low_in_ranks(cards: Sequence[Card]) -> str:
    return "-".join(card.face for card in cards)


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
    return _words(one)[rank - 2], _words(many)[rank - 2]


_words = cache(str.split)

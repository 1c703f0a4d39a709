"""Hands as a dealer calls them."""

from collections.abc import Sequence

from runtwice.core.cards import ACE, Card
from runtwice.core.games import Game
from runtwice.core.language import _
from runtwice.core.ranking import Category, shape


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

"""Playing cards, and the many ways that people write them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from runtwice.core.problems import RunTwiceError

RANKS = "23456789TJQKA"
SUITS = "shdc"
ACE = 14

_SUIT_SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))
_AS_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")  # phones add a selector to a suit
_BETWEEN_CARDS = re.compile(r"[\s,;/|\[\]-]+")
_CARD = re.compile(r"(10|[2-9tjqka])([shdc])")


class Card(NamedTuple):
    """A playing card."""

    rank: int  # 2 to 14
    suit: str  # one of SUITS

    def __str__(self) -> str:
        return RANKS[self.rank - 2] + self.suit

    @property
    def face(self) -> str:
        """The rank as it is printed on the card."""
        return "10" if self.rank == 10 else RANKS[self.rank - 2]

    @property
    def pretty(self) -> str:
        return self.face + _SUIT_SIGNS[self.suit]


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, 1, -1))


def read_cards(text: str) -> tuple[Card, ...]:
    """Reads `As Kd`, `AsKd` or `10♠, k♦`, in any case, with or without separators."""
    cards = []
    for word in _BETWEEN_CARDS.split(text):
        plain = unicodedata.normalize("NFKC", word).translate(_AS_LETTERS).lower()
        if _CARD.sub("", plain):
            raise RunTwiceError("bad-card", f'"{word[:20]}" is not a card. Write a rank and a suit, as in As or 10h.')
        for face, suit in _CARD.findall(plain):
            cards.append(Card(10 if face == "10" else RANKS.index(face.upper()) + 2, suit))
    return tuple(cards)


def write_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def pretty_cards(cards: Iterable[Card]) -> str:
    return " ".join(card.pretty for card in cards)

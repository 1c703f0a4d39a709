"""The games, their betting limits and their streets."""

from enum import StrEnum

from runtwice.core.cards import DECK, Card
from runtwice.core.language import _
from runtwice.core.money import Cents, spoken

FULL_BOARD = 5
MOST_SEATS = 10

_SHORT_DECK = tuple(card for card in DECK if card.rank >= 6)


class Game(StrEnum):
    """A flop game."""

    HOLDEM = "holdem"
    SHORT_DECK = "short-deck"
    OMAHA = "omaha"
    OMAHA_5 = "omaha-5"
    OMAHA_6 = "omaha-6"
    OMAHA_HILO = "omaha-hilo"
    OMAHA_5_HILO = "omaha-5-hilo"

    @property
    def hole_cards(self) -> int:
        return _HOLE_CARDS[self]

    @property
    def is_omaha(self) -> bool:
        """Exactly two hole cards play."""
        return self.hole_cards > 2

    @property
    def is_hilo(self) -> bool:
        return self in (Game.OMAHA_HILO, Game.OMAHA_5_HILO)

    @property
    def deck(self) -> tuple[Card, ...]:
        return _SHORT_DECK if self is Game.SHORT_DECK else DECK

    @property
    def label(self) -> str:
        return {
            Game.HOLDEM: _("hold'em"),
            Game.SHORT_DECK: _("short deck"),
            Game.OMAHA: _("Omaha"),
            Game.OMAHA_5: _("five-card Omaha"),
            Game.OMAHA_6: _("six-card Omaha"),
            Game.OMAHA_HILO: _("Omaha hi-lo"),
            Game.OMAHA_5_HILO: _("five-card Omaha hi-lo"),
        }[self]


_HOLE_CARDS = {
    Game.HOLDEM: 2,
    Game.SHORT_DECK: 2,
    Game.OMAHA: 4,
    Game.OMAHA_5: 5,
    Game.OMAHA_6: 6,
    Game.OMAHA_HILO: 4,
    Game.OMAHA_5_HILO: 5,
}


class Limit(StrEnum):
    """A betting structure."""

    NO_LIMIT = "no-limit"
    POT_LIMIT = "pot-limit"
    FIXED_LIMIT = "fixed-limit"

    @property
    def label(self) -> str:
        return {Limit.NO_LIMIT: _("no-limit"), Limit.POT_LIMIT: _("pot-limit"), Limit.FIXED_LIMIT: _("limit")}[self]


def game_label(game: Game, limit: Limit, blinds: tuple[Cents, ...], currency: str) -> str:
    """`$5/$10 no-limit hold'em`."""
    stakes = "/".join(spoken(blind, currency) for blind in blinds[:2])
    return _("{stakes} {limit} {game}").format(stakes=stakes, limit=limit.label, game=game.label).strip()


class Kind(StrEnum):
    """The kind of play."""

    CASH = "cash"
    TOURNAMENT = "tournament"


class Street(StrEnum):
    """A round of betting, named for the last cards out."""

    PREFLOP = "preflop"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"

    @property
    def cards_out(self) -> int:
        return _CARDS_OUT[self]

    @property
    def burns_made(self) -> int:
        return max(0, self.cards_out - 2)

    @property
    def when(self) -> str:
        return {
            Street.PREFLOP: _("before the flop"),
            Street.FLOP: _("on the flop"),
            Street.TURN: _("on the turn"),
            Street.RIVER: _("on the river"),
        }[self]


_CARDS_OUT = {Street.PREFLOP: 0, Street.FLOP: 3, Street.TURN: 4, Street.RIVER: FULL_BOARD}
STREET_WITH = {cards: street for street, cards in _CARDS_OUT.items()}

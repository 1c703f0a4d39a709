"""The games, their boards, their betting limits and their streets. A new game is one more row of `Game`."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple, Self

from runtwice.core.cards import DECK, Card
from runtwice.core.language import N_, _, sentence
from runtwice.core.money import Cents, spoken

FULL_BOARD = 5
MOST_SEATS = 10

_SHORT_DECK = tuple(card for card in DECK if card.rank >= 6)


class Low(NamedTuple):
    """What makes a low hand."""

    qualifier: int | None  # the highest card that it may have, with no pair. None: every hand has a low
    deuce_to_seven: bool = False  # the ace is high, and a straight or a flush is no low


_EIGHT = Low(8)


class Play(NamedTuple):
    """How a game is dealt and won."""

    kept: int = 2  # hole cards at the showdown
    two_play: bool = False  # exactly two hole cards and three of the board, as in Omaha
    low: Low | None = None
    discards: int = 0  # hole cards that are dealt and not kept
    short_deck: bool = False  # sixes and up, and a flush beats a full house
    early_cards: int = 0  # board cards that are out before the flop, with no burn


def _omaha(kept: int, low: Low | None = None, *, short_deck: bool = False, early_cards: int = 0) -> Play:
    return Play(kept, two_play=True, low=low, short_deck=short_deck, early_cards=early_cards)


class Game(StrEnum):
    """A flop game: its key in files, its name on a room's board, and its play."""

    _name: str
    play: Play

    HOLDEM = "holdem", N_("hold'em"), Play()
    SHORT_DECK = "short-deck", N_("short deck"), Play(short_deck=True)
    PINEAPPLE = "pineapple", N_("Pineapple"), Play(discards=1)
    CRAZY_PINEAPPLE = "crazy-pineapple", N_("Crazy Pineapple"), Play(discards=1)
    OMAHA = "omaha", N_("Omaha"), _omaha(4)
    OMAHA_5 = "omaha-5", N_("five-card Omaha"), _omaha(5)
    OMAHA_6 = "omaha-6", N_("six-card Omaha"), _omaha(6)
    SHORT_DECK_OMAHA = "short-deck-omaha", N_("short deck Omaha"), _omaha(4, short_deck=True)
    OMAHA_HILO = "omaha-hilo", N_("Omaha hi-lo"), _omaha(4, _EIGHT)
    OMAHA_5_HILO = "omaha-5-hilo", N_("Big O"), _omaha(5, _EIGHT)
    OMAHA_6_HILO = "omaha-6-hilo", N_("Big Easy"), _omaha(6, _EIGHT)
    OMAHA_HILO_REGULAR = "omaha-hilo-regular", N_("Omaha hi-lo regular"), _omaha(4, Low(None))
    SICK_O = "sick-o", N_("Sick-O"), _omaha(4, Low(9, deuce_to_seven=True))
    COURCHEVEL = "courchevel", N_("Courchevel"), _omaha(5, early_cards=1)
    COURCHEVEL_HILO = "courchevel-hilo", N_("Courchevel hi-lo"), _omaha(5, _EIGHT, early_cards=1)

    def __new__(cls, key: str, name: str = "", play: Play | None = None) -> Self:
        game = str.__new__(cls, key)
        game._value_, game._name, game.play = key, name, play or Play()
        return game

    @property
    def label(self) -> str:
        return _(self._name)

    @property
    def hole_cards(self) -> int:
        """How many cards a player shows, which leaves out any discards."""
        return self.play.kept

    @property
    def cards_dealt(self) -> int:
        return self.play.kept + self.play.discards

    @property
    def is_omaha(self) -> bool:
        return self.play.two_play

    @property
    def is_hilo(self) -> bool:
        return self.play.low is not None

    @property
    def always_has_low(self) -> bool:
        return self.play.low is not None and self.play.low.qualifier is None

    @property
    def deck(self) -> tuple[Card, ...]:
        return _SHORT_DECK if self.play.short_deck else DECK


class Split(StrEnum):
    """How boards that are dealt together share each pot."""

    EACH_BOARD = "each-board"
    BEST_HAND = "best-hand"
    DROP_LOWEST_RIVER = "drop-lowest-river"


class Layout(NamedTuple):
    """How many boards the game itself deals, and how they share each pot."""

    boards: int = 1
    split: Split = Split.EACH_BOARD

    @classmethod
    def of(cls, double_board: bool, triple_board: bool = False, split: Split = Split.EACH_BOARD) -> Self:
        """The layout that a file's or a stored hand's three keys describe."""
        if triple_board:
            return cls(3, split)
        return cls(2 if double_board else 1, split)

    @property
    def as_keys(self) -> tuple[bool, bool, Split]:
        """The reverse of `Layout.of`."""
        return self.boards == 2, self.boards == 3, self.split

    @property
    def label(self) -> str:
        return _(LAYOUTS[self][0])


ONE_BOARD, DOUBLE_BOARD, TRIPLE_BOARD = Layout(1), Layout(2), Layout(3)
DERAILMENT = Layout(3, Split.DROP_LOWEST_RIVER)
# Every layout that can be played: its name, and how a game is called when it is dealt so.
LAYOUTS = {
    ONE_BOARD: (N_("one board"), N_("{game}")),
    DOUBLE_BOARD: (N_("double board"), N_("double-board {game}")),
    TRIPLE_BOARD: (N_("triple board"), N_("triple-board {game}")),
    Layout(2, Split.BEST_HAND): (N_("best hand of two boards"), N_("best-hand double-board {game}")),
    Layout(3, Split.BEST_HAND): (N_("best hand of three boards"), N_("best-hand triple-board {game}")),
    DERAILMENT: (N_("three boards, lowest river out"), N_("{game} Derailment")),
}
# Games that have a name of their own when they are dealt on several boards.
BOARD_GAMES = {
    (Game.OMAHA_5_HILO, Layout(2, Split.BEST_HAND)): N_("Ultimate Big O"),
    (Game.OMAHA, DERAILMENT): N_("Derailment"),
}


def game_key(game: Game, layout: Layout = ONE_BOARD) -> str:
    """One word for a game and its boards, as a form's choice needs."""
    return str(game) if layout == ONE_BOARD else f"{game}/{layout.boards}/{layout.split}"


@cache
def game_with_key(key: str) -> tuple[Game, Layout]:
    return {game_key(game, layout): (game, layout) for game in Game for layout in LAYOUTS}[key]


def game_choices(chosen: Game, layout: Layout) -> dict[str, str]:
    """Each name for a form's list of games, by its `game_key`. The one that is chosen is always among them."""
    games = [*((game, ONE_BOARD) for game in Game), *BOARD_GAMES, (chosen, layout)]
    return {game_key(*each): sentence(game_name(*each)) for each in games}


def game_name(game: Game, layout: Layout = ONE_BOARD) -> str:
    """As on a room's board: `Big O`, `Ultimate Big O`, `double-board Omaha`."""
    words = BOARD_GAMES.get((game, layout)) or LAYOUTS.get(layout, LAYOUTS[ONE_BOARD])[1]
    return _(words).format(game=game.label)


class Limit(StrEnum):
    """A betting structure."""

    NO_LIMIT = "no-limit"
    POT_LIMIT = "pot-limit"
    FIXED_LIMIT = "fixed-limit"

    @property
    def label(self) -> str:
        return {Limit.NO_LIMIT: _("no-limit"), Limit.POT_LIMIT: _("pot-limit"), Limit.FIXED_LIMIT: _("limit")}[self]


def game_label(game: Game, limit: Limit, blinds: tuple[Cents, ...], currency: str, layout: Layout = ONE_BOARD) -> str:
    """The stakes, the limit and the game, as in `$5/$10 no-limit hold'em`."""
    stakes = "/".join(spoken(blind, currency) for blind in blinds[:2])
    return _("{stakes} {limit} {game}").format(stakes=stakes, limit=limit.label, game=game_name(game, layout)).strip()


class Kind(StrEnum):
    """A cash game or a tournament."""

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

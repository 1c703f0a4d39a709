"""The rules of Run Out. All chance comes from the `Random` that a game is given."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from random import Random
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from runtwice.core import games
from runtwice.core.cards import DECK, Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.core.ranking import Best, best_high

HAND_SIZES = {2: 10, 3: 10, 4: 8, 5: 8, 6: 6}
LONGEST_NAME = 20
FEWEST_PLAYERS, MOST_PLAYERS = min(HAND_SIZES), max(HAND_SIZES)
DEFAULT_TARGET, HIGHEST_TARGET = 5, 30
RANKED_AS = games.Game.HOLDEM
FLOP, FULL_BOARD = games.Street.FLOP.cards_out, games.FULL_BOARD
Cards: TypeAlias = tuple[Card, ...]


class Phase(StrEnum):
    GATHERING = "gathering"  # a room before its game
    CHOOSING = "choosing"
    SHOWDOWN = "showdown"
    OVER = "over"  # the showdown that ends the game


def check_target(target: int) -> int:
    if not 1 <= target <= HIGHEST_TARGET:
        raise RunTwiceError("bad-target", _("The target is from 1 to {most} points.").format(most=HIGHEST_TARGET))
    return target


class RunOutGame:
    """One game. Each card is in exactly one of its deck, hands, committed, board, spent, mucked and discards."""

    def __init__(self, players: int, target: int, chance: Random) -> None:
        if players not in HAND_SIZES:
            raise RunTwiceError("player-count", _("Run Out is for two to six players."))
        self.target = check_target(target)
        self.scores = [0] * players
        self.deal_number = self.runout_number = 0
        self._chance = chance
        self._deal()
        self._show_flop()

    @property
    def to_act(self) -> list[int]:
        return [seat for seat in range(len(self.scores)) if seat not in self.committed]

    @property
    def winners(self) -> list[int]:
        """Gives the seats that won the runout on show."""
        top = max((best.strength for best in self.shown.values()), default=None)
        return [seat for seat, best in self.shown.items() if best.strength == top]

    def commit(self, seat: int, cards: Sequence[Card]) -> None:
        self._check_turn(seat)
        if len(cards) != 2 or cards[0] == cards[1]:
            raise RunTwiceError("two-cards", _("Commit exactly two cards."))
        if not set(cards) <= set(self.hands[seat]):
            raise RunTwiceError("card-not-held", _("You can commit only cards that you hold."))
        self.hands[seat] = [card for card in self.hands[seat] if card not in cards]
        self._acted(seat, tuple(sorted(cards, reverse=True)))

    def sit_out(self, seat: int) -> None:
        """Makes a seat miss this runout. Its two lowest cards go unseen, so that all hands still run out together."""
        self._check_turn(seat)
        self.mucked += [self.hands[seat].pop(), self.hands[seat].pop()]
        self._acted(seat, ())

    def next_runout(self) -> None:
        if self.phase is not Phase.SHOWDOWN:
            raise RunTwiceError("out-of-turn", _("There is no runout to deal now."))
        self.discards += self.board
        self.spent += [card for seat in sorted(self.committed) for card in self.committed[seat]]
        if not any(self.hands):
            self._deal()
        self._show_flop()

    def _check_turn(self, seat: int) -> None:
        if seat not in self.to_act:
            raise RunTwiceError("out-of-turn", _("You have already played in this runout."))

    def _deal(self) -> None:
        self.deal_number += 1
        self.deck = list(DECK)
        self._chance.shuffle(self.deck)
        self.spent: list[Card] = []  # committed earlier in this deal, and never shuffled back during it
        self.mucked: list[Card] = []
        self.discards: list[Card] = []  # earlier boards
        self.hands = [sorted(self._draw(HAND_SIZES[len(self.scores)]), reverse=True) for _seat in self.scores]

    def _show_flop(self) -> None:
        self.runout_number += 1
        self.phase = Phase.CHOOSING
        self.committed: dict[int, tuple[Card, ...]] = {}  # no cards for a seat that sits out
        self.shown: dict[int, Best] = {}
        self.reshuffled = False
        self.board = self._draw(FLOP)

    def _acted(self, seat: int, cards: tuple[Card, ...]) -> None:
        self.committed[seat] = cards
        if not self.to_act:
            self._show_down()

    def _show_down(self) -> None:
        self.board += self._draw(FULL_BOARD - FLOP)
        self.shown = {seat: best_high(RANKED_AS, two, self.board) for seat, two in self.committed.items() if two}
        for seat in self.winners:
            self.scores[seat] += 1
        self.phase = Phase.OVER if max(self.scores) >= self.target else Phase.SHOWDOWN

    def _draw(self, count: int) -> list[Card]:
        if len(self.deck) < count:
            self.deck += self.discards
            self.discards = []
            self._chance.shuffle(self.deck)
            self.reshuffled = True
        return [self.deck.pop() for _card in range(count)]


def clean_name(typed: str) -> str:
    """Checks a player's name, and drops invisible characters, such as those that turn a line backwards."""
    visible = "".join(letter for letter in typed if letter.isprintable() or letter.isspace())
    name = unicodedata.normalize("NFC", " ".join(visible.split()))
    if not name:
        raise RunTwiceError("bad-name", _("Type a name."))
    if len(name) > LONGEST_NAME:
        raise RunTwiceError("bad-name", _("A name has at most {most} characters.").format(most=LONGEST_NAME))
    return name


def name_key(name: str) -> str:
    """Gives a key that is equal for two names that a player would take for one."""
    return unicodedata.normalize("NFKC", name).casefold()


def check_cards(*cards: Card) -> None:
    """Refuses what is not a card with a ValueError, which msgspec reports as a malformed message."""
    if not set(cards) <= set(DECK):
        raise ValueError("not a card")


class PlayerView(Struct, frozen=True):
    """What one viewer may know of a player."""

    name: Annotated[str, Meta(max_length=LONGEST_NAME)]
    score: Annotated[int, Meta(ge=0, le=HIGHEST_TARGET)] = 0
    present: bool = True
    awaited: bool = False  # the table cannot move on until this player does
    sitting_out: bool = False
    cards: Annotated[Cards, Meta(max_length=2)] = ()  # committed: a player's own, or anybody's at the showdown
    five: Cards = ()
    called: str = ""  # the name of the five
    won: bool = False

    def __post_init__(self) -> None:
        check_cards(*self.cards, *self.five)


class GameView(Struct, frozen=True):
    """What one viewer may know of the game."""

    step: int  # goes up whenever the phase changes, so that a late move is not taken for the next one
    phase: Phase
    target: Annotated[int, Meta(ge=1, le=HIGHEST_TARGET)]
    players: Annotated[tuple[PlayerView, ...], Meta(min_length=1, max_length=MOST_PLAYERS)]
    you: int | None  # None is an onlooker
    hand: Annotated[Cards, Meta(max_length=max(HAND_SIZES.values()))] = ()
    board: Annotated[Cards, Meta(max_length=FULL_BOARD)] = ()
    spent: Cards = ()
    discards: Cards = ()
    deal: int = 0
    runout: int = 0
    reshuffled: bool = False
    seconds_left: int = 0  # to choose, once the host has called the clock

    def __post_init__(self) -> None:
        check_cards(*self.hand, *self.board, *self.spent, *self.discards)
        if self.you is not None and self.you not in range(len(self.players)):
            raise ValueError("no such seat")

    @property
    def me(self) -> PlayerView | None:
        return None if self.you is None else self.players[self.you]

    @property
    def face_up(self) -> bool:
        return self.phase in (Phase.SHOWDOWN, Phase.OVER)

    @property
    def choosing(self) -> bool:
        return self.phase is Phase.CHOOSING and self.me is not None and self.me.awaited

    @property
    def winners(self) -> list[PlayerView]:
        return [player for player in self.players if player.won]

    @property
    def champions(self) -> list[PlayerView]:
        return [player for player in self.players if player.score >= self.target]

    @property
    def awaited(self) -> list[PlayerView]:
        return [player for player in self.players if player.awaited]

    @property
    def runouts_in_a_deal(self) -> int:
        return HAND_SIZES.get(len(self.players), 2) // 2

    @property
    def runout_of_the_deal(self) -> int:
        return (self.runout - 1) % self.runouts_in_a_deal + 1

    @property
    def runouts_left(self) -> int:
        """How many runouts of this deal follow the one on show."""
        return self.runouts_in_a_deal - self.runout_of_the_deal

    def before_the_river(self, board_cards: int) -> "GameView":
        """Gives this showdown part of the way through its reveal: the hands are up, and nobody has won yet."""
        players = tuple(replace(p, score=p.score - p.won, five=(), called="", won=False) for p in self.players)
        return replace(self, phase=Phase.SHOWDOWN, board=self.board[:board_cards], players=players)

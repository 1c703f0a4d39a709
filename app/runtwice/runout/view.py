"""The table as one player may see it. Screens draw nothing else, and the host sends nothing else about a game."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from runtwice.core.cards import DECK, Card
from runtwice.runout.game import FULL_BOARD, HAND_SIZES, HIGHEST_TARGET, MOST_PLAYERS, Phase
from runtwice.runout.names import LONGEST_NAME

Cards: TypeAlias = tuple[Card, ...]


def check_cards(*cards: Card) -> None:
    """msgspec reports a ValueError as a malformed message."""
    if not set(cards) <= set(DECK):
        raise ValueError("not a card")


class PlayerView(Struct, frozen=True):
    """This view holds what one viewer may know of a player."""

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
    """This view holds what one viewer may know of the game."""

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
    def kicker(self) -> Card | None:
        """The winner's card that beat the nearest hand of the same name, if there was one."""
        if not self.winners:
            return None
        best = self.winners[0]
        rivals = (player.five for player in self.players if player.called == best.called and not player.won)
        beaten_by = (
            next((own for own, other in zip(best.five, five, strict=False) if own.rank != other.rank), None)
            for five in rivals
        )
        return max(filter(None, beaten_by), key=best.five.index, default=None)

    def before_the_river(self, board_cards: int) -> "GameView":
        """A showdown part of the way through its reveal: the hands are up, and nobody has won yet."""
        players = tuple(replace(p, score=p.score - p.won, five=(), called="", won=False) for p in self.players)
        return replace(self, phase=Phase.SHOWDOWN, board=self.board[:board_cards], players=players)

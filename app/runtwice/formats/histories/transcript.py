"""What a history says happened in one hand, in terms that are the same for every site."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from runtwice.core.cards import Card
from runtwice.core.games import MOST_SEATS, Game, Kind, Limit, Street
from runtwice.core.hand import DeductionKind
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount

# Digits, with whatever sign of a currency stands before or after them.
AMOUNT = (
    r"(?:(?P<before>[^\d\s()-]{1,4}) ?)?"
    r"(?P<amount>\d(?:[\d,.]{0,24}\d)?)"
    r"(?: ?(?P<after>[^\d\s().,|-]{1,3})(?!\w))?"
)
MOST_LINES = 5_000
# A tournament's name may name another game, so the last game in a title is the one being played.
_GAMES = re.compile(
    r"(?P<short_deck>6\+ ?hold.?em|short ?deck(?: hold.?em)?)"
    r"|(?P<holdem>hold.?em|\bnlhe?\b)"
    r"|(?P<omaha>(?:(?P<before>[56]).card )?(?:omaha|\b[pn]lo|(?P<courchevel>courchevel)|fusion)"
    r"(?:[ -]?(?P<after>[56])\b)?(?P<hilo> ?(?:hi.?lo|h/l|8\b))?)"
    r"|(?P<other>stud|razz|draw|badugi|pineapple)"
)
_LIMITS = re.compile(r"(?P<no>no.limit|\bnl[ho]?\b)|(?P<pot>pot.limit|\bplo)|(?P<fixed>limit)")
_LIMIT_NAMED = {"no": Limit.NO_LIMIT, "pot": Limit.POT_LIMIT, "fixed": Limit.FIXED_LIMIT}
_OMAHAS = {
    (game.hole_cards, game.is_hilo): game
    for game in (Game.OMAHA, Game.OMAHA_5, Game.OMAHA_6, Game.OMAHA_HILO, Game.OMAHA_5_HILO)
}


class Winnings(NamedTuple):
    """An amount that a seat collected on one run."""

    run: int
    seat: int
    amount: Cents


@dataclass(slots=True)
class SeatedPlayer:
    """A player in a history, with the chips put in so far."""

    seat: int
    name: str
    stack: Cents
    ante: Cents = 0
    dead: Cents = 0
    bets: Cents = 0
    in_front: Cents = 0  # the part of `bets` made on this street
    returned: Cents = 0
    dealt: bool = False
    acted: bool = False  # a blind or an ante is no act
    all_in: bool = False
    folded: bool = False
    mucked: bool = False
    cards: tuple[Card, ...] = ()

    def bet(self, amount: Cents) -> None:
        self.bets += amount
        self.in_front += amount

    def bet_to(self, total: Cents) -> None:
        self.bet(max(0, total - self.in_front))

    def show(self, cards: tuple[Card, ...]) -> None:
        """Adds to the cards shown, since they may be turned over one at a time."""
        self.cards = tuple(dict.fromkeys(self.cards + cards))


@dataclass(slots=True, kw_only=True)
class Transcript:
    """One hand as its history tells it, the same for every site."""

    game: Game
    limit: Limit
    kind: Kind = Kind.CASH
    table: str = ""
    played_at: datetime | None = None
    currency: str = ""
    in_cents: bool = False  # else the smallest chip is 1
    button: int | None = None
    small_blind: Cents = 0
    big_blind: Cents = 0
    players: dict[str, SeatedPlayer] = field(default_factory=dict)
    boards: dict[int, tuple[Card, ...]] = field(default_factory=dict)
    cards_out: int = 0
    cards_out_at_last_action: int = 0
    double_board: bool = False
    added: Cents = 0  # put in by the house, as a promotion
    total: Cents | None = None  # as the history states it, before fees
    pots: list[Cents] = field(default_factory=list)  # as the history states them, after fees
    fees: dict[DeductionKind, Cents] = field(default_factory=dict)
    collected: list[Winnings] = field(default_factory=list)

    @property
    def chip(self) -> Cents:
        return 1 if self.in_cents else 100

    def sit(self, key: str, player: SeatedPlayer) -> None:
        if not 1 <= player.seat <= MOST_SEATS:
            raise unreadable(f"It has a seat {player.seat}, and a table has {MOST_SEATS}.")
        if key in self.players or any(other.seat == player.seat for other in self.players.values()):
            raise unreadable("The same seat or name is listed twice.")
        self.players[key] = player

    def act(self, player: SeatedPlayer) -> None:
        player.dealt = player.acted = True
        self.cards_out_at_last_action = self.cards_out
        if len(self.boards) > 1:
            self.double_board = True  # a second run is only dealt when the betting is over

    def deal(self, run: int, street: Street, cards: tuple[Card, ...]) -> None:
        """Deals a street. Earlier cards that `cards` leaves out are the run's own, or else the first run's."""
        earlier = self.boards.get(run) or self.boards.get(1, ())
        self.boards[run] = earlier[: max(0, street.cards_out - len(cards))] + cards
        if run == 1:
            self.cards_out = street.cards_out
            for player in self.players.values():
                player.in_front = 0


_cents_in = lru_cache(maxsize=4096)(read_amount)


def amount_of(found: re.Match[str]) -> Cents:
    return _cents_in(found["amount"])


def unreadable(why: str) -> RunTwiceError:
    return RunTwiceError("unreadable", why)


def cut_off() -> RunTwiceError:
    return RunTwiceError("cut-off", "Only a part of the hand is in the file.")


def other_game(why: str) -> RunTwiceError:
    return RunTwiceError("other-game", why)


def game_in(title: str) -> Game:
    found = [*_GAMES.finditer(title.lower())]
    if not found:
        raise other_game("The history names no game that RunTwice knows.")
    last = found[-1]
    if last["other"]:
        raise other_game(f"{last['other'].title()} games are not judged, only hold'em and Omaha.")
    if not last["omaha"]:
        return Game.SHORT_DECK if last["short_deck"] else Game.HOLDEM
    hole_cards = int(last["before"] or last["after"] or (5 if last["courchevel"] else 4))
    if game := _OMAHAS.get((hole_cards, bool(last["hilo"]))):
        return game
    raise other_game("Six-card Omaha hi-lo is not judged.")


def limit_in(title: str) -> Limit:
    named = [found.lastgroup for found in _LIMITS.finditer(title.lower())]
    return _LIMIT_NAMED[named[-1] or "no"] if named else Limit.NO_LIMIT

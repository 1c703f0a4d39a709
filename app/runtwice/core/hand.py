"""A hand as it was entered. It may be unfinished or wrong: `validation` says."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TypeAlias

from runtwice.core.cards import Card
from runtwice.core.games import STREET_WITH, Game, Kind, Limit, Street, game_label
from runtwice.core.incidents import Incident
from runtwice.core.money import Cents, spoken
from runtwice.core.rule_set import Offer, RuleSet

# Seats from best to worst, with ties together.
Order: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Seat:
    """One player's part in a hand."""

    seat: int
    name: str = ""
    put_in: Cents = 0
    dead: Cents = 0
    all_in: bool = False
    folded: bool = False
    mucked: bool = False
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True, slots=True)
class Run:
    """One runout: its own cards, or the result that the dealer declared, or both."""

    cards: tuple[Card, ...] = ()
    high: Order = ()
    low: Order | None = None  # () says that nobody has a low; None says nothing


@dataclass(frozen=True, slots=True)
class MiddlePot:
    """A pot that is taken as it lies, so who paid into it is not known."""

    amount: Cents | None = None  # None: nobody counted it
    seats: tuple[int, ...] | None = None  # None: every live seat


class DeductionKind(StrEnum):
    """What the house takes money for."""

    RAKE = "rake"
    JACKPOT = "jackpot"
    TIME = "time"
    RUN_FEE = "run-fee"


@dataclass(frozen=True, slots=True)
class Deduction:
    """An amount that the house takes."""

    amount: Cents
    kind: DeductionKind = DeductionKind.RAKE
    pot: int | None = None
    taken: bool = False  # it had left the middle before the count


@dataclass(frozen=True, slots=True)
class Agreement:
    """What the players were asked, and who answered."""

    runs: int | None = None
    yes: tuple[int, ...] = ()
    no: tuple[int, ...] = ()
    pots: tuple[int, ...] | None = None  # None: every pot


@dataclass(frozen=True, slots=True)
class FloorRuling:
    """A supervisor's approval, override or ruling on the first board."""

    by: str
    reason: str = ""
    first_board: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Hand:
    """Everything that was entered about one hand, with the rule set that it is played under."""

    rules: RuleSet
    game: Game = Game.HOLDEM
    limit: Limit = Limit.NO_LIMIT
    kind: Kind = Kind.CASH
    blinds: tuple[Cents, ...] = ()
    time_raked: bool = False
    unit: Cents | None = None
    currency: str = ""
    button: int | None = None
    dealt_in: int | None = None
    board: tuple[Card, ...] = ()
    street: Street | None = None
    runs: tuple[Run, ...] = ()
    double_board: bool = False
    boards: tuple[tuple[Card, ...], ...] = ()  # of a double board: the cards out on each when the betting closed
    seats: tuple[Seat, ...] = ()
    middle: tuple[MiddlePot, ...] = ()
    pot_at_least: Cents = 0  # by the dealer's eye, for a room with a minimum pot
    deductions: tuple[Deduction, ...] = ()
    agreement: Agreement | None = None
    action_pending: bool = False
    check_down: bool = False
    floor: FloorRuling | None = None
    incidents: tuple[Incident, ...] = ()
    id: str = ""
    played_at: datetime | None = None
    table: str = ""
    dealer: str = ""
    note: str = ""

    @property
    def live(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.folded]

    @property
    def table_rules(self) -> RuleSet:
        """The settings for this game and these stakes. Where several of `by_game` apply, the later one wins."""
        rules = self.rules
        for special in self.rules.by_game:
            rules = rules.changed_by(special) if self.is_among(special) else rules
        return rules

    def is_among(self, games: Offer) -> bool | None:
        return games.covers(self.game, self.limit, self.time_raked, self.blinds)

    @property
    def min_pot(self) -> Cents:
        """As far as the stakes are known. A straddle sets none."""
        rules = self.table_rules
        return max(rules.min_pot, rules.min_pot_big_blinds * self.blinds[:2][-1] if self.blinds else 0)

    @property
    def fouled(self) -> bool:
        return any(incident.fouls_the_deck for incident in self.incidents)

    @property
    def boards_at_once(self) -> int:
        return 2 if self.double_board else 1

    def runs_of_each_board(self, runs: int) -> int:
        """How often it is run, if so many boards are dealt in all."""
        return max(1, runs // self.boards_at_once)

    def shared_by(self, run: int) -> tuple[Card, ...]:
        """The cards that were out before this run. The first half of a double board's runs are its first board's."""
        return self.boards[run > max(1, len(self.runs) // 2)] if len(self.boards) == 2 else self.board

    @property
    def full_boards(self) -> list[tuple[Card, ...]]:
        """Each run's whole board, or with no runs, what was out."""
        dealt = [self.shared_by(number) + run.cards for number, run in enumerate(self.runs, 1)]
        return dealt or list(self.boards) or [self.board]

    @property
    def called_off(self) -> bool:
        """The floor found the deck fouled."""
        return self.fouled and self.floor is not None

    @property
    def dropped(self) -> tuple[Deduction, ...]:
        """The deductions that stand. A hand that is called off pays none, but what had left the table is gone."""
        return tuple(each for each in self.deductions if each.taken or not self.called_off)

    @property
    def chip(self) -> Cents:
        """The smallest chip that a pot is broken down to."""
        if self.unit is not None:
            return self.unit
        if unit := self.table_rules.unit:
            return unit
        amounts = [
            *self.blinds,
            *(pot.amount or 0 for pot in self.middle),
            *(taken.amount for taken in self.deductions),
        ]
        amounts += [amount for seat in self.seats for amount in (seat.put_in, seat.dead)]
        return 1 if any(amount % 100 for amount in amounts) else 100

    @property
    def closed_on(self) -> Street:
        """The street on which the betting closed."""
        return self.street or STREET_WITH.get(len(self.shared_by(1)), Street.PREFLOP)

    @property
    def counted(self) -> bool:
        """If not, it is paid in shares of each pot."""
        return all(pot.amount is not None for pot in self.middle)

    @property
    def total(self) -> Cents:
        """All the money on the table that was counted."""
        return sum(seat.put_in + seat.dead for seat in self.seats) + sum(pot.amount or 0 for pot in self.middle)

    @property
    def yet_to_call(self) -> list[int]:
        """Live seats that have chips, and have not matched the biggest bet."""
        bet = max((seat.put_in for seat in self.seats), default=0)
        return [seat.seat for seat in self.live if not seat.all_in and seat.put_in < bet]

    @property
    def first_board_only(self) -> bool:
        return self.floor is not None and self.floor.first_board

    @property
    def game_label(self) -> str:
        return game_label(self.game, self.limit, self.blinds, self.currency)

    def money(self, amount: Cents) -> str:
        return spoken(amount, self.currency)

    def seat(self, number: int) -> Seat:
        return next(seat for seat in self.seats if seat.seat == number)

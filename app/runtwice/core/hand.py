"""A hand as it was entered. It may be unfinished or wrong: `validation` says."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TypeAlias

from runtwice.core.cards import Card
from runtwice.core.games import (
    DERAILMENT,
    DOUBLE_BOARD,
    FULL_BOARD,
    ONE_BOARD,
    STREET_WITH,
    Game,
    Kind,
    Layout,
    Limit,
    Split,
    Street,
    game_label,
)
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
    layout: Layout = ONE_BOARD
    boards: tuple[tuple[Card, ...], ...] = ()  # with several boards: the cards out on each when the betting closed
    lowest_river: int | None = None  # in Derailment, the board that is out, where the rivers were not entered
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
        """The rule set as it applies to this game and these stakes. Of several in `by_game`, the later one wins."""
        rules = self.rules
        for special in self.rules.by_game:
            rules = rules.changed_by(special) if self.is_among(special) else rules
        return rules

    def is_among(self, games: Offer) -> bool | None:
        """Whether the hand's game is one of these. None if that depends on blinds that are not known."""
        return games.covers(self.game, self.limit, self.time_raked, self.blinds)

    @property
    def big_blind(self) -> Cents:
        """The second blind, or the only one. It is 0 where the blinds are not known."""
        return self.blinds[:2][-1] if self.blinds else 0

    @property
    def min_pot(self) -> Cents:
        """The least pot that may be run again. One given in big blinds counts only where the blinds are known."""
        rules = self.table_rules
        return max(rules.min_pot, rules.min_pot_big_blinds * self.big_blind)

    @property
    def fouled(self) -> bool:
        return bool(self.incidents) and any(incident.fouls_the_deck for incident in self.incidents)

    @property
    def boards_at_once(self) -> int:
        return self.layout.boards

    @property
    def several_boards(self) -> bool:
        """Whether the game itself deals more than one board, with no agreement."""
        return self.layout.boards > 1

    @property
    def double_board(self) -> bool:
        return self.layout.boards == 2

    @property
    def never_run_again(self) -> bool:
        """Of the games with several boards, only a plain double board can be run again, where the room allows it."""
        return self.several_boards and (self.layout != DOUBLE_BOARD or self.table_rules.double_board_runs == 1)

    @property
    def best_hand_wins(self) -> bool:
        """Whether the boards make one showdown together. Its winners are declared on the first run."""
        return self.layout.split is Split.BEST_HAND and not self.first_board_only

    @property
    def drops_a_board(self) -> bool:
        return self.layout == DERAILMENT and not self.first_board_only

    @property
    def lowest_river_dealt(self) -> int | None:
        """The board whose last card is lowest, if every river was entered. Suits go up in alphabetical order."""
        boards = self.full_boards
        if len(boards) < self.boards_at_once or any(len(board) < FULL_BOARD for board in boards):
            boards = [run.cards for run in self.runs]
        if len(boards) < self.boards_at_once or not all(boards):
            return None
        rivers = [board[-1] for board in boards]
        return rivers.index(min(rivers)) + 1

    @property
    def dropped_board(self) -> int | None:
        """The board that is out of a Derailment hand, once it is known."""
        return (self.lowest_river_dealt or self.lowest_river) if self.drops_a_board else None

    def runs_with_winners(self, runs: int) -> list[int]:
        """Of so many boards dealt, the numbers of those that have a showdown of their own."""
        if self.first_board_only or self.best_hand_wins:
            return [1]
        dropped = self.dropped_board
        return [run for run in range(1, runs + 1) if run != dropped]

    def runs_of_each_board(self, runs: int) -> int:
        """How often each of the game's boards is run, if `runs` boards are dealt in all."""
        return max(1, runs // self.boards_at_once)

    def shared_by(self, run: int) -> tuple[Card, ...]:
        """The cards that were out before this run. With several boards, all the first board's runs come first."""
        if not self.boards:
            return self.board
        return self.boards[min((run - 1) // self.runs_of_each_board(len(self.runs)), len(self.boards) - 1)]

    @property
    def full_boards(self) -> list[tuple[Card, ...]]:
        """Each run's whole board. With no runs, it gives the cards that were out."""
        dealt = [self.shared_by(number) + run.cards for number, run in enumerate(self.runs, 1)]
        return dealt or list(self.boards) or [self.board]

    @property
    def called_off(self) -> bool:
        """Whether the floor found the deck fouled, so that every bet goes back."""
        return self.fouled and self.floor is not None

    @property
    def dropped(self) -> tuple[Deduction, ...]:
        """The deductions that stand. A hand that is called off pays none, but what had left the table is gone."""
        return tuple(each for each in self.deductions if each.taken or not self.called_off)

    @property
    def dropped_by_kind(self) -> Counter[DeductionKind]:
        kinds = Counter[DeductionKind]()
        for each in self.dropped:
            kinds[each.kind] += each.amount
        return kinds

    @property
    def chip(self) -> Cents:
        """The smallest chip that a pot is broken down to."""
        if self.unit is not None:
            return self.unit
        if unit := self.table_rules.unit:
            return unit
        amounts = [*self.blinds, *(pot.amount or 0 for pot in self.middle), *(each.amount for each in self.deductions)]
        amounts += [amount for seat in self.seats for amount in (seat.put_in, seat.dead)]
        return 1 if any(amount % 100 for amount in amounts) else 100

    @property
    def closed_on(self) -> Street:
        """The street on which the betting closed."""
        return self.street or STREET_WITH.get(len(self.boards[0] if self.boards else self.board), Street.PREFLOP)

    @property
    def cards_out(self) -> int:
        """How many cards each board had when the betting closed. A run of five has Courchevel's early card in it."""
        early = self.game.play.early_cards
        if early and not self.shared_by(1) and any(len(run.cards) == FULL_BOARD for run in self.runs):
            early = 0
        return self.closed_on.cards_out or early

    @property
    def counted(self) -> bool:
        """Whether every pot has an amount. An uncounted hand is paid in shares of each pot."""
        return not self.middle or all(pot.amount is not None for pot in self.middle)

    @property
    def in_the_middle(self) -> Cents:
        """The counted chips that no seat is known to have put in."""
        return sum(pot.amount or 0 for pot in self.middle)

    @property
    def total(self) -> Cents:
        """All the money on the table that was counted."""
        return sum(seat.put_in + seat.dead for seat in self.seats) + self.in_the_middle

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
        return game_label(self.game, self.limit, self.blinds, self.currency, self.layout)

    def money(self, amount: Cents) -> str:
        return spoken(amount, self.currency)

    def seat(self, number: int) -> Seat:
        return next(seat for seat in self.seats if seat.seat == number)

"""A draft holds what the dealer entered and nothing else. It never changes, so undo is the draft before."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from runtwice.core.cards import Card
from runtwice.core.games import Street
from runtwice.core.hand import FloorRuling, Seat
from runtwice.core.money import Cents
from runtwice.core.result import Half
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.felt.slots import Slot


class DraftField(StrEnum):
    """The dealer can open one of these, in place of the question that would come next."""

    SEAT = "seat"
    DEAD = "dead"
    MIDDLE = "middle"
    RAKE = "rake"
    JACKPOT = "jackpot"
    TIME = "time"
    STREET = "street"
    RUNS = "runs"
    DEALT_IN = "dealt-in"
    BUTTON = "button"
    ANSWER = "answer"
    FLOOR = "floor"
    MORE = "more"


class Focus(NamedTuple):
    """The focus is the field that the dealer has open."""

    field: DraftField
    number: int = 0  # the seat, or the place of a pot in the middle


class Answer(NamedTuple):
    """An answer is one seat's yes or no."""

    seat: int
    yes: bool
    from_pot: int  # the question was about this pot and all the later ones


class Call(NamedTuple):
    """A call is a result that the dealer declared. It counts only where exactly these seats contend."""

    run: int
    half: Half
    among: tuple[int, ...]
    winners: tuple[int, ...] = ()  # nobody, where there is no low


# The number of runs, then each pot's amount before deductions and its seats.
Stakes: TypeAlias = tuple[int, tuple[tuple[Cents, tuple[int, ...]], ...]]


@dataclass(frozen=True, slots=True)
class Consent:
    """The consent holds what the players were asked, and their answers."""

    stakes: Stakes | None = None  # what was put to the players
    answers: tuple[Answer, ...] = ()
    from_pot: int = 1  # the first pot on offer
    once: bool = False  # the idea was dropped
    anyway: bool = False  # the boards were dealt in spite of a no


@dataclass(frozen=True, slots=True)
class Approval:
    """An approval is the floor's ruling, tied to the hand as the floor saw it."""

    ruling: FloorRuling
    of: str  # the money and the consent that the floor saw


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A draft is the hand that the dealer is entering."""

    setup: TableSetup
    id: str
    began: datetime | None = None
    relief: tuple[str, ...] = ()  # dealers who took over in mid-hand, in order
    note: str = ""

    seats: tuple[Seat, ...] = ()
    unasked: tuple[int, ...] = ()  # seats not yet said to be all-in, to have chips, or to have folded
    middle: tuple[Cents, ...] = ()
    reach: tuple[tuple[int, int], ...] = ()  # for an all-in seat with nothing in front, how many of those it is in
    street: Street | None = None
    double_board: bool = False
    runs: int = 2
    dealt_in: int | None = None
    button: int | None = None
    action_pending: bool = False
    check_down: bool = False

    rake: Cents | None = None  # None: as the rule set suggests
    rake_seen: Cents = 0  # the suggestion that the dealer accepted
    dropped: Cents = 0
    jackpot: Cents = 0
    time: Cents = 0

    consent: Consent = Consent()
    answered: bool = False  # stays true when consent is withdrawn
    called: bool = False
    approval: Approval | None = None

    cards: tuple[tuple[Slot, Card], ...] = ()
    declaring: bool = False
    calls: tuple[Call, ...] = ()

    focus: Focus | None = None
    typed: str = ""  # the amount so far
    cursor: Slot | None = None  # None: the first card that is missing
    rank: str = ""  # a card still waiting for its suit
    tie: tuple[int, ...] | None = None  # the seats picked so far, while a tie is being entered
    notice: str = ""  # shown until the next input

    @property
    def begun(self) -> bool:
        return bool(self.seats or self.middle or self.called)

    @property
    def dealer(self) -> str:
        return self.relief[-1] if self.relief else self.setup.hand.dealer

    @property
    def earlier_dealers(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.setup.hand.dealer, *self.relief)[:-1]))

    def seat(self, number: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.seat == number), None)

"""A draft holds what the dealer entered and nothing else. It never changes, so undo is the draft before."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from runtwice.books.custody import HeldChips
from runtwice.books.payloads import Showing
from runtwice.core.cards import Card
from runtwice.core.games import Layout, Street
from runtwice.core.hand import Agreement, FloorRuling
from runtwice.core.incidents import Incident
from runtwice.core.money import Cents
from runtwice.core.result import Half
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.felt.model import Slot

SeatGroups: TypeAlias = tuple[tuple[int, ...], ...]


class DraftField(StrEnum):
    """What the dealer can open in place of the question that would come next."""

    SEAT = "seat"
    BET = "bet"
    DEAD = "dead"
    MIDDLE = "middle"
    RAKE = "rake"
    JACKPOT = "jackpot"
    TIME = "time"
    RUN_FEE = "run-fee"
    INCIDENT = "incident"
    WHERE = "where"
    STREET = "street"
    RUNS = "runs"
    DEALT_IN = "dealt-in"
    BUTTON = "button"
    ANSWER = "answer"
    SHORT = "short"
    EACH_BOARD = "each-board"
    FLOOR = "floor"
    MORE = "more"


class Focus(NamedTuple):
    """The field that the dealer has open."""

    field: DraftField
    number: int = 0  # the seat, or the place of a pot in the middle


class Answer(NamedTuple):
    """One seat's yes or no."""

    seat: int
    yes: bool
    from_pot: int  # the question was about this pot and all the later ones


class DeclaredWinners(NamedTuple):
    """The seats that the dealer named as the best among some seats, on one board."""

    run: int
    half: Half
    among: tuple[int, ...]
    winners: tuple[int, ...] = ()  # nobody, where there is no low


@dataclass(frozen=True, slots=True)
class ChipCount:
    """The money on the table. A bet from a seat that is not in the hand was folded."""

    bets: dict[int, Cents] = field(default_factory=dict)
    dead: dict[int, Cents] = field(default_factory=dict)
    middle: tuple[Cents, ...] = ()  # the main pot first


@dataclass(frozen=True, slots=True)
class Consent:
    """The players' answers."""

    answers: tuple[Answer, ...] = ()
    from_pot: int = 1  # the first pot on offer
    once: bool = False  # the idea was dropped
    declined: tuple[int, int] | None = None  # the seat that said no to more runs than these, and to how many


@dataclass(frozen=True, slots=True)
class Binding:
    """The agreement as it went to the ledger, when the last answer came in."""

    agreement: Agreement | None  # None: it is run once, and nobody said no
    boards: int
    pots: SeatGroups
    at: datetime
    pot_at_least: Cents = 0


@dataclass(frozen=True, slots=True)
class Approval:
    """The floor's ruling, tied to the hand as the floor saw it."""

    ruling: FloorRuling
    of: str  # the players, their answers and the facts
    reasons: tuple[str, ...]  # the codes of what stood against it


@dataclass(frozen=True, slots=True)
class Kept:
    """What has happened in a hand that no undo takes back."""

    relief: tuple[str, ...] = ()  # dealers who took over in mid-hand, in order
    called: bool = False  # the floor
    answered: str = ""  # the id of the podium's last ruling, once it has been taken up
    binding: Binding | None = None
    entered: tuple[str, ...] = ()  # every answer, card and winner, as the record words it
    held: tuple[HeldChips, ...] = ()  # by the floor, as the ledger last told it
    shown: tuple[Showing, ...] = ()  # each result that has been on the screen
    dealt: bool = False  # a card or a winner has been entered, so any new answer takes a signature
    may_ask_again: bool = False  # the floor has signed for that, and the answers are not all in yet


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """The hand that the dealer is entering."""

    setup: TableSetup
    id: str
    began: datetime | None = None
    kept: Kept = Kept()
    note: str = ""
    putting_right: bool = False  # it has been recorded, and the dealer is correcting a slip

    stacks: SeatGroups = ()  # the live seats, shortest first, with equal stacks together
    all_in: dict[int, bool] = field(default_factory=dict)  # where the dealer said so; else the order says
    one_pot: bool = False  # nobody need be all-in, so the order says nothing
    names: dict[int, str] = field(default_factory=dict)
    street: Street | None = None
    bomb_pot: Layout | None = None  # the boards of this hand alone, in place of the table's
    runs: int = 2
    big_enough: bool = False  # by eye, the pot reaches the room's minimum
    dealt_in: int | None = None
    button: int | None = None
    action_pending: bool = False
    check_down: bool = False

    consent: Consent = Consent()
    dealt_anyway: bool = False  # the boards were dealt in spite of a no
    approval: Approval | None = None
    holding: bool = False  # the floor is about to say what it holds

    cards: tuple[tuple[Slot, Card], ...] = ()
    mucked: tuple[int, ...] = ()
    declaring: bool = True  # the dealer names the winners, and does not enter the cards
    calls: tuple[DeclaredWinners, ...] = ()
    lowest_river: int | None = None
    incidents: tuple[Incident, ...] = ()
    dealt_with: int = 0  # how many of the incidents

    count: ChipCount | None = None
    counting: ChipCount | None = None  # it replaces the count only when it is whole, so no wrong figure is shown
    counted_late: bool = False  # after the deal had begun, so the push starts by building the pots
    rake: Cents | None = None  # None: as the rule set suggests
    drop_seen: Cents = 0  # all that was suggested, when the dealer accepted it
    drop_meant: Cents = 0  # how far over the rule the drop was, when the dealer said that it is right
    dropped: Cents = 0  # rake that left the pot before the count
    jackpot: Cents | None = None
    run_fee: Cents | None = None
    time: Cents = 0

    focus: Focus | None = None
    typed: str = ""  # the amount so far
    cursor: Slot | None = None  # None: the first card that is missing
    rank: str = ""  # a card still waiting for its suit
    tie: tuple[int, ...] | None = None  # the seats picked so far, while a tie is being entered
    notice: str = ""  # shown until the next input

    @property
    def live(self) -> tuple[int, ...]:
        """The live seats, with the shortest stack first."""
        return tuple(seat for equal in self.stacks for seat in equal)

    @property
    def layout(self) -> Layout:
        return self.bomb_pot or self.setup.hand.layout

    @property
    def begun(self) -> bool:
        return bool(self.stacks or self.kept.called or self.kept.entered or self.kept.shown)

    @property
    def dealer(self) -> str:
        return self.kept.relief[-1] if self.kept.relief else self.setup.hand.dealer

    @property
    def earlier_dealers(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.setup.hand.dealer, *self.kept.relief)[:-1]))


Edit: TypeAlias = Callable[[Draft], Draft]


def close(draft: Draft) -> Draft:
    """Closes whatever is open, so that the next question shows."""
    return replace(draft, focus=None, typed="", cursor=None, rank="", tie=None)


def open_field(draft: Draft, field: DraftField, number: int = 0) -> Draft:
    return replace(close(draft), focus=Focus(field, number))


def answer_with(draft: Draft, **facts: Any) -> Draft:
    return replace(close(draft), **facts)


def keep(draft: Draft, **happened: Any) -> Draft:
    return replace(draft, kept=replace(draft.kept, **happened))

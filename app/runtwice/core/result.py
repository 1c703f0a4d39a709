"""What `check` and `settle` answer. Every step of the arithmetic is kept, so that it can be explained."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import TypeAlias

from runtwice.core.cards import Card
from runtwice.core.hand import Deduction
from runtwice.core.money import Cents
from runtwice.core.ranking import Category


class Verdict(StrEnum):
    """Whether a hand may be run as asked, from the worst answer to the best."""

    REFUSED = "refused"
    NEEDS_INFORMATION = "needs-information"
    NEEDS_FLOOR = "needs-floor"
    ALLOWED = "allowed"


class Half(StrEnum):
    """A side of a hi-lo pot."""

    HIGH = "high"
    LOW = "low"


class Step(StrEnum):
    """The three divisions of a pot, each of which rounds for itself."""

    BOARDS = "boards"
    HALVES = "halves"
    TIE = "tie"


@dataclass(frozen=True, slots=True)
class Reason:
    """A sentence that a dealer can say to a player, and the verdict that it calls for."""

    code: str
    verdict: Verdict
    message: str
    cite: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Something worth a second look, which does not stop the hand."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Award:
    """What one seat wins of one pot on one board."""

    run: int
    seat: int
    amount: Cents
    half: Half | None = None  # None: the board's share was not split high and low
    hand: str = field(default="", compare=False)  # the name of the `cards`, in the reader's language
    cards: tuple[Card, ...] = ()  # none, where they were not entered
    category: Category | None = field(default=None, compare=False)  # of a high hand


@dataclass(frozen=True, slots=True)
class Division:
    """One step in dividing a pot, with its odd chips."""

    step: Step
    shares: tuple[Cents, ...]  # by board; or high, then low; or by `seats`
    odd: tuple[Cents, ...]  # how much of each share is odd chips
    cite: str
    run: int | None = None
    half: Half | None = None
    seats: tuple[int, ...] = ()  # in a tie, clockwise from the button


@dataclass(frozen=True, slots=True)
class Pot:
    """An amount, the seats that can win it, and once it is paid, who did."""

    number: int  # 1 is the main pot
    amount: Cents  # what is left to pay
    seats: tuple[int, ...]
    deducted: Cents = 0
    awards: tuple[Award, ...] = ()
    divisions: tuple[Division, ...] = ()
    followed_side_pot: bool = False  # not agreed on, but run again under `main_follows_side`

    @property
    def contested(self) -> bool:
        return len(self.seats) > 1

    def won_by(self, seat: int) -> Cents:
        return sum(award.amount for award in self.awards if award.seat == seat)


@dataclass(frozen=True, slots=True)
class Share:
    """What one seat wins of an uncounted pot on one board."""

    run: int
    seat: int
    share: Fraction  # of the whole pot
    half: Half | None = None
    hand: str = field(default="", compare=False)
    cards: tuple[Card, ...] = ()
    category: Category | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class UncountedPot:
    """A pot of an uncounted hand: the seats that can win it, and once it is decided, their shares."""

    number: int
    seats: tuple[int, ...]
    awards: tuple[Share, ...] = ()
    followed_side_pot: bool = False

    @property
    def contested(self) -> bool:
        return len(self.seats) > 1


AnyPot: TypeAlias = Pot | UncountedPot


@dataclass(frozen=True, slots=True)
class Payout:
    """All that one seat gets."""

    seat: int
    returned: Cents
    won: Cents
    net: Cents | None  # None until it is paid, or where a counted middle hides who put in what


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on a hand, its pots, and once it is paid, the payouts."""

    verdict: Verdict
    reasons: tuple[Reason, ...]
    warnings: tuple[Notice, ...]
    rules: str
    runs: int  # the boards asked for
    question: str  # what the players are asked to agree to; empty if nothing
    pots: tuple[Pot, ...]
    seats: tuple[Payout, ...]
    payable: bool  # the verdict, or the floor, lets the hand be paid
    paid: bool = False  # the awards are there
    by_ruling: bool = False  # the floor named the amounts, out of all the pots as one
    shares: tuple[UncountedPot, ...] = ()  # in place of `pots`, where the hand is not counted
    suggested: tuple[Deduction, ...] = field(default=(), compare=False)  # the rule set's drop, which is not stored

    @property
    def counted(self) -> bool:
        return not self.shares

    @property
    def decided(self) -> bool:
        """Whether the result says who gets what, in amounts or in shares."""
        return self.paid or any(pot.awards for pot in self.shares)

    @property
    def each_pot(self) -> tuple[AnyPot, ...]:
        """The pots of a counted hand, or the shares of an uncounted one."""
        return self.shares or self.pots

    @property
    def won(self) -> dict[int, Cents]:
        return {payout.seat: payout.won for payout in self.seats if payout.won}

    @property
    def returned(self) -> dict[int, Cents]:
        return {payout.seat: payout.returned for payout in self.seats if payout.returned}


def shares_by_seat(pot: UncountedPot) -> dict[int, Fraction]:
    seats = dict.fromkeys(won.seat for won in pot.awards)
    return {seat: sum((won.share for won in pot.awards if won.seat == seat), Fraction()) for seat in seats}

"""The settings for what the house takes from a pot."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from runtwice.core.games import MOST_SEATS
from runtwice.core.language import N_, _, listed
from runtwice.core.money import Cents
from runtwice.core.rule_settings import Amount, Group, ListOf, Money, Number, OneOf, Percent, Text, YesNo, setting

RAKE_AGAIN = "rake"  # as a `run_fee`


class Rounding(StrEnum):
    """How a percentage becomes whole chips."""

    DOWN = "down"
    NEAREST = "nearest"

    def label(self) -> str:
        return _("Down") if self is self.DOWN else _("To the nearest chip")


class JackpotBoard(StrEnum):
    """Which board can win a jackpot in a hand that is run again."""

    FIRST = "first"
    EVERY = "every"
    NONE = "none"

    def label(self) -> str:
        return {self.FIRST: _("The first board only"), self.EVERY: _("Every board"), self.NONE: _("No board")}[self]


@dataclass(frozen=True, slots=True)
class DropStep:
    """What is taken once all the pots together reach an amount."""

    from_: Cents = setting(0, Amount(), N_("From a pot of"))
    amount: Cents = setting(0, Amount(), N_("In all"), needed=True)


def step_reached(steps: tuple[DropStep, ...], total: Cents) -> Cents:
    return max(((step.from_, step.amount) for step in steps if step.from_ <= total), default=(0, 0))[1]


def steps_in_words(steps: tuple[DropStep, ...], money: Money) -> str:
    words = _("{amount} from a pot of {least}")
    ordered = sorted(steps, key=lambda step: step.from_)
    return listed(words.format(amount=money(step.amount), least=money(step.from_)) for step in ordered)


@dataclass(frozen=True, slots=True)
class ShortHanded:
    """Another cap, with so many players dealt in or fewer."""

    players: int = setting(0, Number(0, MOST_SEATS), N_("Players at most"))
    cap: Cents = setting(0, Amount(), N_("The cap is"))


@dataclass(frozen=True, slots=True)
class Rake:
    """What the table screen suggests. Settlement takes only what the hand states."""

    percent: Decimal = setting(Decimal(0), Percent(), N_("Rake to suggest, in %"))
    cap: Cents | None = setting(None, Amount(N_("No cap")), N_("Up to"))
    round: Rounding = setting(Rounding.DOWN, OneOf(Rounding, Rounding.label), N_("Rounded"))
    min: Cents = setting(0, Amount(), N_("At least"))
    short_handed: ShortHanded = setting(ShortHanded(), Group(ShortHanded), N_("Short-handed"))
    steps: tuple[DropStep, ...] = setting(
        (), ListOf(DropStep, N_("Step")), N_("Steps of rake, in place of a percentage")
    )
    cite: str = setting("", Text(), N_("Rule number"))

    @property
    def is_taken(self) -> bool:
        return bool(self.percent or self.steps or self.min)

    def cap_for(self, dealt_in: int) -> Cents | None:
        return self.short_handed.cap if dealt_in <= self.short_handed.players else self.cap

    def says(self, money: Money) -> str:
        if not self.is_taken:
            return _("None.")
        percent = _("{percent}% of the pot").format(percent=f"{self.percent.normalize():f}") if self.percent else ""
        few = _("up to {cap} with {players} players or fewer")
        parts = (
            steps_in_words(self.steps, money) or percent,
            _("to the nearest chip") if self.round is Rounding.NEAREST and not self.steps else "",
            _("at least {least}").format(least=money(self.min)) if self.min else "",
            "" if self.cap is None else _("up to {cap}").format(cap=money(self.cap)),
            few.format(cap=money(self.short_handed.cap), players=self.short_handed.players)
            if self.short_handed.players
            else "",
        )
        return ", ".join(filter(None, parts)) + "."


@dataclass(frozen=True, slots=True)
class Jackpot:
    """The jackpot's drop, and which boards can win it."""

    steps: tuple[DropStep, ...] = setting((), ListOf(DropStep, N_("Step")), N_("Steps of the jackpot drop"))
    board: JackpotBoard | None = setting(
        None, OneOf(JackpotBoard, JackpotBoard.label, N_("Not stated")), N_("Which board can win it")
    )
    bomb_pots: bool = setting(True, YesNo(), N_("A double-board bomb pot can win the jackpot"))

    def says(self, money: Money) -> str:
        parts = (
            steps_in_words(self.steps, money) + "." if self.steps else "",
            _("In a hand that is run again, {board} can win it.").format(board=self.board.label().lower())
            if self.board
            else "",
            "" if self.bomb_pots else _("A double-board bomb pot cannot win it."),
        )
        return " ".join(filter(None, parts))

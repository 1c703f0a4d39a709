"""A result as the ledger keeps it, and as `--json` prints it: what was paid on the day."""

from collections.abc import Iterable
from typing import Self

from runtwice.core.cards import Card, write_cards
from runtwice.core.games import FULL_BOARD
from runtwice.core.hand_names import high_name, low_name
from runtwice.core.language import in_english
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import Problem
from runtwice.core.ranking import Category
from runtwice.core.result import Award, Division, Half, Notice, Payout, Pot, Reason, Result, Step, Verdict
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import (
    CardCodes,
    Decimals,
    Ordinal,
    SeatNumber,
    SignedDecimals,
    StoredForm,
    cards_of,
    cents,
    plain,
)

_CATEGORIES = {each.name.lower().replace("_", "-"): each for each in Category}
_CATEGORY_WORDS: dict[Category | None, str] = {each: word for word, each in _CATEGORIES.items()}


class StoredReason(StoredForm, frozen=True):
    """A `Reason`, stored."""

    code: str
    message: str
    cite: str
    verdict: Verdict


class StoredAward(StoredForm, frozen=True):
    """An `Award`, stored. `hand` is in English: a reader names it again, from the `category` and the cards."""

    run: int
    seat: SeatNumber
    amount: Decimals
    half: Half | None = None
    hand: str = ""
    cards: CardCodes = ""
    category: str = ""
    ranks: tuple[int, ...] = ()  # of the `cards`

    @classmethod
    def of(cls, award: Award) -> Self:
        category = "low" if award.half is Half.LOW and award.cards else _CATEGORY_WORDS.get(award.category, "")
        with in_english():
            name = _name_of(category, award.cards) or award.hand
        ranks = tuple(card.rank for card in award.cards) if category else ()
        return cls(
            award.run, award.seat, decimal(award.amount), award.half, name, write_cards(award.cards), category, ranks
        )

    def read(self) -> Award:
        cards = cards_of(self.cards)
        name = _name_of(self.category, cards) or self.hand
        return Award(self.run, self.seat, cents(self.amount), self.half, name, cards, _CATEGORIES.get(self.category))


def _name_of(category: str, cards: tuple[Card, ...]) -> str:
    """Empty for an award of version 0.1.0, which stored the name alone."""
    if category in _CATEGORIES and len(cards) == FULL_BOARD:
        return high_name(_CATEGORIES[category], cards)
    return low_name(cards) if category == "low" else ""


class StoredDivision(StoredForm, frozen=True):
    """A `Division`, stored."""

    step: Step
    shares: tuple[Decimals, ...]
    odd: tuple[Decimals, ...]
    cite: str
    run: int | None = None
    half: Half | None = None
    seats: tuple[SeatNumber, ...] = ()

    @classmethod
    def of(cls, each: Division) -> Self:
        amounts = tuple(map(decimal, each.shares)), tuple(map(decimal, each.odd))
        return cls(each.step, *amounts, each.cite, each.run, each.half, each.seats)

    def read(self) -> Division:
        amounts = tuple(map(cents, self.shares)), tuple(map(cents, self.odd))
        return Division(self.step, *amounts, self.cite, self.run, self.half, self.seats)


class StoredPot(StoredForm, frozen=True):
    """A `Pot`, stored."""

    pot: int
    amount: Decimals
    deducted: Decimals
    seats: tuple[SeatNumber, ...]
    awards: tuple[StoredAward, ...]
    divisions: tuple[StoredDivision, ...]
    followed_side_pot: bool = False

    @classmethod
    def of(cls, pot: Pot) -> Self:
        steps = tuple(map(StoredAward.of, pot.awards)), tuple(map(StoredDivision.of, pot.divisions))
        return cls(pot.number, decimal(pot.amount), decimal(pot.deducted), pot.seats, *steps, pot.followed_side_pot)

    def read(self) -> Pot:
        steps = tuple(each.read() for each in self.awards), tuple(each.read() for each in self.divisions)
        return Pot(self.pot, cents(self.amount), self.seats, cents(self.deducted), *steps, self.followed_side_pot)


class StoredPayout(StoredForm, frozen=True):
    """A `Payout`, stored."""

    seat: SeatNumber
    returned: Decimals
    won: Decimals
    net: SignedDecimals | None

    @classmethod
    def of(cls, each: Payout) -> Self:
        return cls(
            each.seat, decimal(each.returned), decimal(each.won), None if each.net is None else decimal(each.net)
        )

    def read(self) -> Payout:
        return Payout(self.seat, cents(self.returned), cents(self.won), None if self.net is None else cents(self.net))


class StoredResult(StoredForm, frozen=True):
    """A `Result`, stored."""

    verdict: Verdict
    reasons: tuple[StoredReason, ...]
    warnings: tuple[Notice, ...]
    rules: str
    runs: Ordinal
    question: str
    payable: bool
    paid: bool
    pots: tuple[StoredPot, ...]
    seats: tuple[StoredPayout, ...]
    by_ruling: bool = False

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            reasons=tuple(StoredReason(each.code, each.message, each.cite, each.verdict) for each in result.reasons),
            pots=tuple(map(StoredPot.of, result.pots)),
            seats=tuple(map(StoredPayout.of, result.seats)),
            **{key: getattr(result, key) for key in _STORED_AS_THEY_ARE},
        )

    def read(self) -> Result:
        return Result(
            reasons=tuple(Reason(each.code, each.verdict, each.message, each.cite) for each in self.reasons),
            pots=tuple(pot.read() for pot in self.pots),
            seats=tuple(seat.read() for seat in self.seats),
            **{key: getattr(self, key) for key in _STORED_AS_THEY_ARE},
        )

    @property
    def pushes(self) -> dict[int, Cents]:
        """All that goes to each seat: its return and its winnings."""
        return {each.seat: cents(each.returned) + cents(each.won) for each in self.seats}


_STORED_AS_THEY_ARE = ("verdict", "warnings", "rules", "runs", "question", "payable", "paid", "by_ruling")


def write_result(result: Result) -> Document:
    return printed(StoredResult.of(result))


def printed(result: StoredResult) -> Document:
    """As `--json` and the exports give it. What a hand is named from stays in the ledger."""
    written: Document = plain(result)
    for pot in written["pots"]:
        for award in pot["awards"]:
            award.pop("category", None)
            award.pop("ranks", None)
    return written


def write_problems(problems: Iterable[Problem]) -> Document:
    return {"errors": [{"code": each.code, "message": each.message, "where": each.where} for each in problems]}

"""A result as the ledger keeps it, and as `--json` prints it: what was paid on the day."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Self

from msgspec import Meta

from runtwice.core.cards import Card, write_cards
from runtwice.core.games import FULL_BOARD
from runtwice.core.language import in_english
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import Problem
from runtwice.core.ranking import Category, high_name, low_name
from runtwice.core.result import (
    Award,
    Division,
    Half,
    Notice,
    Payout,
    Pot,
    Reason,
    Result,
    Share,
    Step,
    UncountedPot,
    Verdict,
)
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
    optional_cents,
    optional_decimal,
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


class _StoredWin(StoredForm, frozen=True, kw_only=True):
    """What an award and a share both keep. `hand` is in English, so a reader names it again from the cards."""

    half: Half | None = None
    hand: str = ""
    cards: CardCodes = ""
    category: str = ""
    ranks: tuple[int, ...] = ()  # of the `cards`

    def shown(self) -> tuple[Half | None, str, tuple[Card, ...], Category | None]:
        cards = cards_of(self.cards)
        return self.half, _name_of(self.category, cards) or self.hand, cards, _CATEGORIES.get(self.category)


class StoredAward(_StoredWin, frozen=True):
    """An `Award`, stored."""

    run: int
    seat: SeatNumber
    amount: Decimals

    @classmethod
    def of(cls, award: Award) -> Self:
        return cls(award.run, award.seat, decimal(award.amount), **_won_with(award))

    def read(self) -> Award:
        return Award(self.run, self.seat, cents(self.amount), *self.shown())


class StoredShare(_StoredWin, frozen=True):
    """A `Share`, stored."""

    run: int
    seat: SeatNumber
    share: Annotated[str, Meta(pattern=r"\A1(/[1-9][0-9]{0,6})?\Z")]

    @classmethod
    def of(cls, share: Share) -> Self:
        return cls(share.run, share.seat, str(share.share), **_won_with(share))

    def read(self) -> Share:
        return Share(self.run, self.seat, Fraction(self.share), *self.shown())


def _won_with(won: Award | Share) -> Document:
    category = "low" if won.half is Half.LOW and won.cards else _CATEGORY_WORDS.get(won.category, "")
    with in_english():
        name = _name_of(category, won.cards) or won.hand
    ranks = tuple(card.rank for card in won.cards) if category else ()
    return {"half": won.half, "hand": name, "cards": write_cards(won.cards), "category": category, "ranks": ranks}


def _name_of(category: str, cards: tuple[Card, ...]) -> str:
    """A hand's name in the reader's language. It is empty for an earlier version's award, which has no category."""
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


class StoredUncountedPot(StoredForm, frozen=True):
    """An `UncountedPot`, stored."""

    pot: int
    seats: tuple[SeatNumber, ...]
    awards: tuple[StoredShare, ...]
    followed_side_pot: bool = False

    @classmethod
    def of(cls, pot: UncountedPot) -> Self:
        return cls(pot.number, pot.seats, tuple(map(StoredShare.of, pot.awards)), pot.followed_side_pot)

    def read(self) -> UncountedPot:
        return UncountedPot(self.pot, self.seats, tuple(each.read() for each in self.awards), self.followed_side_pot)


class StoredPayout(StoredForm, frozen=True):
    """A `Payout`, stored."""

    seat: SeatNumber
    returned: Decimals
    won: Decimals
    net: SignedDecimals | None

    @classmethod
    def of(cls, each: Payout) -> Self:
        return cls(each.seat, decimal(each.returned), decimal(each.won), optional_decimal(each.net))

    def read(self) -> Payout:
        return Payout(self.seat, cents(self.returned), cents(self.won), optional_cents(self.net))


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
    shares: tuple[StoredUncountedPot, ...] = ()

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            reasons=tuple(StoredReason(each.code, each.message, each.cite, each.verdict) for each in result.reasons),
            pots=tuple(map(StoredPot.of, result.pots)),
            shares=tuple(map(StoredUncountedPot.of, result.shares)),
            seats=tuple(map(StoredPayout.of, result.seats)),
            **{key: getattr(result, key) for key in _STORED_AS_THEY_ARE},
        )

    def read(self) -> Result:
        return Result(
            reasons=tuple(Reason(each.code, each.verdict, each.message, each.cite) for each in self.reasons),
            pots=tuple(pot.read() for pot in self.pots),
            shares=tuple(pot.read() for pot in self.shares),
            seats=tuple(seat.read() for seat in self.seats),
            **{key: getattr(self, key) for key in _STORED_AS_THEY_ARE},
        )

    @property
    def pushes(self) -> dict[int, Cents]:
        """All that goes to each seat: its return and its winnings."""
        return {each.seat: cents(each.returned) + cents(each.won) for each in self.seats}

    @property
    def winning_categories(self) -> set[Category]:
        """What each high hand that won made, where its cards were entered."""
        wins: list[_StoredWin] = [award for pot in self.pots for award in pot.awards]
        wins += [award for pot in self.shares for award in pot.awards]
        return {_CATEGORIES[each.category] for each in wins if each.category in _CATEGORIES}


_STORED_AS_THEY_ARE = ("verdict", "warnings", "rules", "runs", "question", "payable", "paid", "by_ruling")


def write_result(result: Result) -> Document:
    suggested = [{"kind": str(each.kind), "amount": decimal(each.amount), "pot": each.pot} for each in result.suggested]
    return printed(StoredResult.of(result)) | {"suggested": suggested}


def printed(result: StoredResult) -> Document:
    """A result as `--json` and the exports give it, without the `category` and `ranks` that the ledger keeps."""
    written: Document = plain(result) | {"counted": not result.shares}
    if not any(pot.awards for pot in result.shares):
        written.pop("shares", None)
    for pot in (*written["pots"], *written.get("shares", ())):
        for award in pot["awards"]:
            award.pop("category", None)
            award.pop("ranks", None)
    return written


def write_problems(problems: Iterable[Problem]) -> Document:
    return {"errors": [{"code": each.code, "message": each.message, "where": each.where} for each in problems]}

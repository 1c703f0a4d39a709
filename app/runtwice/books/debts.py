"""Who owes whom after a correction: what each seat should be up or down, against what really moved."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.values import Decimals, StoredForm, cents

HOUSE = 0  # a party to a debt, beside the seats


class DebtState(StrEnum):
    """What has become of a debt."""

    OUTSTANDING = "outstanding"
    COLLECTED = "collected"
    PAID_BY_HOUSE = "paid-by-house"
    WRITTEN_OFF = "written-off"


@dataclass(frozen=True, slots=True)
class Debt:
    """Chips that one party owes another after a correction."""

    debtor: int
    creditor: int
    amount: Cents
    state: DebtState = DebtState.OUTSTANDING  # of what is left after the `parts`
    parts: tuple[tuple[DebtState, Cents], ...] = ()  # part payments, each with its own state

    @property
    def rest(self) -> Cents:
        return self.amount - sum(amount for _state, amount in self.parts)

    @property
    def outstanding(self) -> Cents:
        return self.part(DebtState.OUTSTANDING)

    def part(self, state: DebtState) -> Cents:
        """How much of it is in this state."""
        return sum(amount for how, amount in (*self.parts, (self.state, self.rest)) if how is state)

    def marked(self, state: DebtState, amount: Cents | None = None) -> "Debt":
        """The debt with this `amount`, or all the rest, in that state. `OUTSTANDING` takes back every payment."""
        if state is DebtState.OUTSTANDING:
            return Debt(self.debtor, self.creditor, self.amount)
        if amount is None or amount >= self.rest:
            return replace(self, state=state)
        return replace(self, parts=(*self.parts, (state, amount)))


class StoredPart(StoredForm, frozen=True):
    """A part of a debt that was settled by itself."""

    state: DebtState
    amount: Decimals


class StoredDebt(StoredForm, frozen=True):
    """A `Debt`, stored."""

    debtor: int
    creditor: int
    amount: Decimals
    state: DebtState
    parts: tuple[StoredPart, ...] = ()

    @classmethod
    def of(cls, debt: Debt) -> Self:
        parts = tuple(StoredPart(state, decimal(amount)) for state, amount in debt.parts)
        return cls(debt.debtor, debt.creditor, decimal(debt.amount), debt.state, parts)

    def read(self) -> Debt:
        parts = tuple((part.state, cents(part.amount)) for part in self.parts)
        return Debt(self.debtor, self.creditor, cents(self.amount), self.state, parts)


def write_amounts(amounts: Mapping[int, Cents]) -> dict[int, str]:
    return {seat: decimal(amount) for seat, amount in sorted(amounts.items())}


def stored_amounts(written: Mapping[int, str]) -> dict[int, Cents]:
    return {seat: cents(amount) for seat, amount in written.items()}


def nets(hand: Hand, pushed: Mapping[int, Cents]) -> dict[int, Cents]:
    """What each seat is up or down: what it was pushed, less what it put in."""
    staked = _staked(hand)
    return {seat: pushed.get(seat, 0) - staked.get(seat, 0) for seat in sorted({*staked, *pushed})}


def staked_as(entered: Hand, corrected: Hand) -> Hand:
    """The hand that says what each seat really paid in: as it was entered, unless the correction only recounts it.

    Nobody knows who paid into a counted middle. Moving its chips to the seats, or back, tells us, and costs nobody.
    """
    more_in_the_middle, more_from_seats = _recount(entered, corrected)
    is_a_recount = more_in_the_middle and more_in_the_middle == -more_from_seats
    return corrected if is_a_recount or not entered.counted else entered


def refuse_unknown_debts(entered: Hand, corrected: Hand) -> None:
    more_in_the_middle, more_from_seats = _recount(entered, corrected)
    moved = bool(entered.middle) != bool(corrected.middle) and more_in_the_middle * more_from_seats < 0
    if moved and staked_as(entered, corrected) is entered:
        message = _(
            "Chips moved between the middle and the seats, and the total changed too, so who owes what is unknown. "
            "Count the middle as the hand was entered, and change only what was wrong."
        )
        raise RunTwiceError("bad-value", message, "middle")


def _recount(entered: Hand, corrected: Hand) -> tuple[Cents, Cents]:
    """How much more is in the middle, and how much more came from the seats."""
    more_from_seats = sum(_staked(corrected).values()) - sum(_staked(entered).values())
    return _middle_before_the_drop(corrected) - _middle_before_the_drop(entered), more_from_seats


def _middle_before_the_drop(hand: Hand) -> Cents:
    return hand.in_the_middle + sum(each.amount for each in hand.deductions if each.taken)


def _staked(hand: Hand) -> dict[int, Cents]:
    return {seat.seat: seat.put_in + seat.dead for seat in hand.seats}


def paid_on(debts: Iterable[Debt]) -> Counter[int]:
    """What each party is up or down by the chips that were really handed over for these debts."""
    paid: Counter[int] = Counter()
    for debt in debts:
        for payer, state in ((debt.debtor, DebtState.COLLECTED), (HOUSE, DebtState.PAID_BY_HOUSE)):
            paid[payer] -= debt.part(state)
            paid[debt.creditor] += debt.part(state)
    return paid


def paid_by_the_house(debts: Iterable[Debt]) -> Cents:
    """What the house has paid out on these debts, in a seat's place or on a debt of its own."""
    return sum(-min(0, paid_on([debt])[HOUSE]) for debt in debts)


def written_off(debts: Iterable[Debt]) -> Cents:
    """How much of these debts was written off. That includes what the house paid to itself."""
    return sum(
        debt.part(DebtState.WRITTEN_OFF) + (debt.part(DebtState.PAID_BY_HOUSE) if debt.creditor == HOUSE else 0)
        for debt in debts
    )


def debts_between(due: Mapping[int, Cents], moved: Mapping[int, Cents], earlier: Sequence[Debt]) -> tuple[Debt, ...]:
    """The debts that take every seat from the net that `moved` at the table to the net that is `due`."""
    owed = Counter(due)
    owed.subtract(moved)
    owed.subtract(paid_on(earlier))
    let_off: Counter[int] = Counter()
    for debt in earlier:
        let_off[debt.debtor] += debt.part(DebtState.PAID_BY_HOUSE)
    for seat, amount in let_off.items():
        # What the house paid for a seat is not asked of it again, and is no credit to it either.
        owed[seat] += min(amount, max(0, -owed[seat]))
    # The house is the other side of any change in the deductions or the counted middle.
    owed[HOUSE] = -sum(amount for seat, amount in owed.items() if seat != HOUSE)
    for debt in earlier:
        forgone = max(0, min(debt.part(DebtState.WRITTEN_OFF), -owed[debt.debtor], owed[debt.creditor]))
        owed[debt.debtor] += forgone
        owed[debt.creditor] -= forgone
    return _paired(owed)


def _paired(owed: Counter[int]) -> tuple[Debt, ...]:
    debts = []
    while any(owed.values()):
        debtor = min(sorted(owed), key=owed.__getitem__)
        creditor = max(sorted(owed), key=owed.__getitem__)
        amount = min(-owed[debtor], owed[creditor])
        debts.append(Debt(debtor, creditor, amount))
        owed[debtor] += amount
        owed[creditor] -= amount
    return tuple(debts)

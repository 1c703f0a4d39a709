"""Who owes whom after a correction: what each seat should be up or down, against what really moved."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Debt:
    """Chips that one party owes another after a correction."""

    debtor: int
    creditor: int
    amount: Cents
    state: DebtState = DebtState.OUTSTANDING


class StoredDebt(StoredForm, frozen=True):
    """A `Debt`, stored."""

    debtor: int
    creditor: int
    amount: Decimals
    state: DebtState

    @classmethod
    def of(cls, debt: Debt) -> Self:
        return cls(debt.debtor, debt.creditor, decimal(debt.amount), debt.state)

    def read(self) -> Debt:
        return Debt(self.debtor, self.creditor, cents(self.amount), self.state)


def write_amounts(amounts: Mapping[int, Cents]) -> dict[int, str]:
    return {seat: decimal(amount) for seat, amount in sorted(amounts.items())}


def stored_amounts(written: Mapping[int, str]) -> dict[int, Cents]:
    return {seat: cents(amount) for seat, amount in written.items()}


def nets(hand: Hand, pushed: Mapping[int, Cents]) -> dict[int, Cents]:
    staked = _staked(hand)
    return {seat: pushed.get(seat, 0) - staked.get(seat, 0) for seat in sorted({*staked, *pushed})}


def staked_as(entered: Hand, corrected: Hand) -> Hand:
    """The hand that says what each seat really paid in: as it was entered, unless the correction only recounts it.

    Nobody knows who paid into a counted middle. Moving its chips to the seats, or back, tells us, and costs nobody.
    """
    more_in_the_middle = _in_the_middle(corrected) - _in_the_middle(entered)
    more_from_seats = sum(_staked(corrected).values()) - sum(_staked(entered).values())
    if more_in_the_middle and more_in_the_middle == -more_from_seats:
        return corrected
    if bool(entered.middle) != bool(corrected.middle) and more_in_the_middle * more_from_seats < 0:
        message = _(
            "Chips moved between the middle and the seats, and the total changed too, so who owes what is unknown. "
            "Count the middle as the hand was entered, and change only what was wrong."
        )
        raise RunTwiceError("bad-value", message, "middle")
    return entered


def _in_the_middle(hand: Hand) -> Cents:
    """With what was dropped from it before the count."""
    return sum(pot.amount or 0 for pot in hand.middle) + sum(each.amount for each in hand.deductions if each.taken)


def _staked(hand: Hand) -> dict[int, Cents]:
    return {seat.seat: seat.put_in + seat.dead for seat in hand.seats}


def debts_between(due: Mapping[int, Cents], moved: Mapping[int, Cents], earlier: Iterable[Debt]) -> tuple[Debt, ...]:
    """The debts that take every seat from the net that `moved` at the table to the net that is `due`."""
    owed = Counter(due)
    owed.subtract(moved)
    let_off: Counter[int] = Counter()
    for debt in earlier:
        if debt.state is DebtState.COLLECTED:
            owed[debt.debtor] += debt.amount
        elif debt.state is DebtState.PAID_BY_HOUSE:
            let_off[debt.debtor] += debt.amount
        if debt.state is not DebtState.OUTSTANDING:
            owed[debt.creditor] -= debt.amount
    for seat, amount in let_off.items():
        # What the house paid for a seat is not asked of it again, and is no credit to it either.
        owed[seat] += min(amount, max(0, -owed[seat]))
    # The house is the other side of any change in the deductions or the counted middle.
    owed[HOUSE] = -sum(amount for seat, amount in owed.items() if seat != HOUSE)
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

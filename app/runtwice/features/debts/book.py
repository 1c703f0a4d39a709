"""The debt book: who owes, and who is owed, across all hands."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from runtwice.books.debts import HOUSE, Debt
from runtwice.books.outcome import as_one_name
from runtwice.books.record import HandRecord


class Party(NamedTuple):
    """One side of a debt: a person, the house, or a seat of one hand that has no name yet."""

    name: str
    seat: int
    hand: str  # its number

    @property
    def identity(self) -> object:
        return as_one_name(self.name) if self.name else HOUSE if self.seat == HOUSE else (self.hand, self.seat)


class OpenDebt(NamedTuple):
    """A debt, with its hand and both its sides."""

    record: HandRecord
    number: int  # on its hand, from 1
    debt: Debt
    debtor: Party
    creditor: Party
    since: datetime

    @property
    def currency(self) -> str:
        return self.record.current.payload.hand.currency


@dataclass(frozen=True, slots=True)
class DebtAccount:
    """All that one party owes and is owed."""

    party: Party
    owes: tuple[OpenDebt, ...]
    is_owed: tuple[OpenDebt, ...]

    @property
    def since(self) -> datetime:
        return min(each.since for each in (*self.owes, *self.is_owed))


def debts_in(accounts: Iterable[DebtAccount]) -> list[OpenDebt]:
    """The debts in these accounts, each once, the oldest first."""
    debts = {(each.record.id, each.number): each for account in accounts for each in (*account.owes, *account.is_owed)}
    return sorted(debts.values(), key=lambda each: (each.since, each.number))


def outstanding(debts: Iterable[OpenDebt]) -> dict[str, int]:
    """What is outstanding on these debts, by currency."""
    amounts: Counter[str] = Counter()
    for each in debts:
        amounts[each.currency] += each.debt.outstanding
    return dict(amounts)


def seats_involved(record: HandRecord) -> set[int]:
    """The hand's seats, any that a correction took out of it, and any outside it that were pushed its chips."""
    seats = {seat.seat for each in record.statements for seat in each.payload.hand.seats}
    return seats.union(*map(record.pushed_by, record.corrections))


def debts_of(record: HandRecord) -> list[OpenDebt]:
    """The debts of the correction that stands, settled or not."""
    names = record.names

    def party(seat: int) -> Party:
        return Party(names.get(seat, ""), seat, record.number)

    return [
        OpenDebt(record, number, debt, party(debt.debtor), party(debt.creditor), _owed_since(record, debt))
        for number, debt in enumerate(record.debts, 1)
    ]


def _owed_since(record: HandRecord, debt: Debt) -> datetime:
    """A later correction restates a debt, and must not make it young again."""
    since = record.current.entry.time
    for earlier in reversed(record.lineage(record.current)[:-1]):
        debts = record.debts_by_entry.get(earlier.entry.id, ())
        if not any(each.outstanding and (each.debtor, each.creditor) == (debt.debtor, debt.creditor) for each in debts):
            break
        since = earlier.entry.time
    return since


def debt_accounts(records: Iterable[HandRecord]) -> list[DebtAccount]:
    """An account for each party that owes or is owed, the one with the oldest debt first."""
    accounts: dict[object, tuple[Party, list[OpenDebt], list[OpenDebt]]] = {}
    outstanding = (each for record in records for each in debts_of(record) if each.debt.outstanding)
    for each in sorted(outstanding, key=lambda debt: debt.since):
        accounts.setdefault(each.debtor.identity, (each.debtor, [], []))[1].append(each)
        accounts.setdefault(each.creditor.identity, (each.creditor, [], []))[2].append(each)
    return [DebtAccount(party, tuple(owes), tuple(is_owed)) for party, owes, is_owed in accounts.values()]

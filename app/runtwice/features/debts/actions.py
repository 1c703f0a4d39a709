"""Settling debts, in whole or in part, and the book of those that are open."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from runtwice.books.custody import by_seat
from runtwice.books.debts import HOUSE, Debt, DebtState
from runtwice.books.limit import given_up
from runtwice.books.listing import Search
from runtwice.books.outcome import as_one_name
from runtwice.books.payloads import DebtMarked, PlayerNamed
from runtwice.books.record import Concern, HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import strangers
from runtwice.features.hands.lookup import changed_meanwhile, each_record, hand_called
from runtwice.features.hands.recording import add_to
from runtwice.features.staff.access import require
from runtwice.features.staff.controls import second_if_over
from runtwice.features.typed_input import typed
from runtwice.ledger.store.database import Ledger


class Party(NamedTuple):
    """One side of a debt: a person, the house, or a seat of one hand that has no name yet."""

    name: str
    seat: int
    hand: str  # its number

    @property
    def identity(self) -> object:
        return as_one_name(self.name) if self.name else HOUSE if self.seat == HOUSE else (self.hand, self.seat)


class OpenDebt(NamedTuple):
    """A debt with something outstanding."""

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
    """Each once, the oldest first."""
    debts = {(each.record.id, each.number): each for account in accounts for each in (*account.owes, *account.is_owed)}
    return sorted(debts.values(), key=lambda each: (each.since, each.number))


def outstanding(debts: Iterable[OpenDebt]) -> dict[str, int]:
    """By currency."""
    amounts: Counter[str] = Counter()
    for each in debts:
        amounts[each.currency] += each.debt.outstanding
    return dict(amounts)


def seats_involved(record: HandRecord) -> set[int]:
    """Those of the hand, any that a correction took out of it, and any outside it that were pushed its chips."""
    seats = {seat.seat for each in record.statements for seat in each.payload.hand.seats}
    return seats.union(*map(record.pushed_by, record.corrections))


def open_debts(record: HandRecord) -> list[OpenDebt]:
    names = record.names

    def party(seat: int) -> Party:
        return Party(names.get(seat, ""), seat, record.number)

    return [
        OpenDebt(record, number, debt, party(debt.debtor), party(debt.creditor), _owed_since(record, debt))
        for number, debt in enumerate(record.debts, 1)
        if debt.outstanding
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
    """The one with the oldest debt first."""
    accounts: dict[object, tuple[Party, list[OpenDebt], list[OpenDebt]]] = {}
    for each in sorted((debt for record in records for debt in open_debts(record)), key=lambda debt: debt.since):
        accounts.setdefault(each.debtor.identity, (each.debtor, [], []))[1].append(each)
        accounts.setdefault(each.creditor.identity, (each.creditor, [], []))[2].append(each)
    return [DebtAccount(party, tuple(owes), tuple(is_owed)) for party, owes, is_owed in accounts.values()]


def debt_book(ledger: Ledger, name: str = "") -> list[DebtAccount]:
    """Everyone who owes or is owed, or only those whose name has `name` in it. The oldest debt comes first."""
    accounts = debt_accounts(each_record(ledger, Search(statuses=(Concern.DEBT,))))
    return [each for each in accounts if as_one_name(name) in as_one_name(each.party.name)]


def settle_debt(
    ledger: Ledger,
    by: Signer,
    seen: HandRecord,
    number: int,
    how: DebtState,
    note: str = "",
    *,
    amount: Cents | None = None,
    second: Signer | None = None,
) -> HandRecord:
    """Marks one of the standing correction's debts, by its number from 1: this `amount` of it, or all the rest."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "settle a debt")
        record = hand_called(tx, seen.id)
        if (record.current.entry.id, record.debts) != (seen.current.entry.id, seen.debts):
            raise changed_meanwhile(record)
        if not 1 <= number <= len(record.debts):
            raise RunTwiceError("not-found", f"Hand {record.number} has no debt {number}.", "debt")
        debt = record.debts[number - 1]
        _refuse_amount(record, debt, how, amount)
        if (marked := debt.marked(how, amount)) == debt:
            return record
        what = "a write-off" if how is DebtState.WRITTEN_OFF else "a house payment"
        signed = second_if_over(tx, by, second, what, given_up(record, [debt], [marked]), record.hand.currency)
        note = typed(note, "note", required=how is DebtState.WRITTEN_OFF)
        return add_to(tx, record, debt_marked(record, number, how, note, amount, signed), by.name)


def debt_marked(
    record: HandRecord, number: int, how: DebtState, note: str, amount: Cents | None, second: str = ""
) -> DebtMarked:
    """All the rest is written with no amount."""
    part = decimal(amount) if amount and amount < record.debts[number - 1].rest else None
    return DebtMarked(record.current.entry.id, number, how, note, part, second)


def _refuse_amount(record: HandRecord, debt: Debt, how: DebtState, amount: Cents | None) -> None:
    is_held = debt.creditor in by_seat(record.custody.held)
    if (
        how is DebtState.OUTSTANDING
        and is_held
        and record.custody.with_seat(debt.creditor) < debt.amount - debt.outstanding
    ):
        raise RunTwiceError("bad-value", "Those chips are now held. Release them before you open the debt again.")
    if amount is None:
        return
    if how is DebtState.OUTSTANDING:
        raise RunTwiceError("bad-value", "Opening a debt again takes back every payment, so give no amount.", "amount")
    if not 0 < amount <= debt.outstanding:
        message = f"The amount must be more than 0, and at most the {record.hand.money(debt.outstanding)} outstanding."
        raise RunTwiceError("bad-value", message, "amount")


def name_player(ledger: Ledger, by: Signer, hand: str, seat: int, name: str) -> HandRecord:
    """Says who was in a seat, for the debt book and for searches. It changes no figure."""
    name = typed(name, "name", required=True)
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "name a player")
        record = hand_called(tx, hand)
        refuse(strangers(record.hand, {seat} - seats_involved(record), "seat"))
        if any(seat in dispute.erased_seats for dispute in record.disputes):
            raise RunTwiceError("not-allowed", f"The patron in seat {seat} was erased, so it takes no name.", "name")
        return record if record.names.get(seat) == name else add_to(tx, record, PlayerNamed(seat, name), by.name)

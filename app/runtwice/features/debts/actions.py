"""Settling debts, in whole or in part, and the book of those that are open."""

from runtwice.books.controls import given_up
from runtwice.books.custody import by_seat
from runtwice.books.debts import Debt, DebtState
from runtwice.books.listing import Search
from runtwice.books.payloads import DebtMarked, PlayerNamed
from runtwice.books.proposal import refuse_to_pay_out
from runtwice.books.record import Concern, HandRecord
from runtwice.books.staff import Signer
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import strangers
from runtwice.features.debts.book import DebtAccount, debt_accounts, seats_involved
from runtwice.features.hands.lookup import changed_meanwhile, each_record
from runtwice.features.staff.controls import acting_on
from runtwice.features.typed_input import typed
from runtwice.ledger.store.database import Ledger


def debt_book(ledger: Ledger) -> list[DebtAccount]:
    """Everyone who owes or is owed. The oldest debt comes first."""
    return debt_accounts(each_record(ledger, Search(statuses=(Concern.DEBT,))))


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
    with acting_on(ledger, by, seen.id, DebtMarked.signing) as action:
        record = action.record
        if (record.current.entry.id, record.debts) != (seen.current.entry.id, seen.debts):
            raise changed_meanwhile(record)
        refuse_to_pay_out(record)
        if not 1 <= number <= len(record.debts):
            raise RunTwiceError("not-found", f"Hand {record.number} has no debt {number}.", "debt")
        debt = record.debts[number - 1]
        _refuse_amount(record, debt, how, amount)
        if (marked := debt.marked(how, amount)) == debt:
            return record
        what = "a write-off" if how is DebtState.WRITTEN_OFF else "a house payment"
        signed = action.second_if_over(second, what, given_up(record, [debt], [marked]), record.hand.currency)
        note = typed(note, "note", required=how is DebtState.WRITTEN_OFF)
        return action.add(debt_marked(record, number, how, note, amount, signed))


def debt_marked(
    record: HandRecord, number: int, how: DebtState, note: str, amount: Cents | None, second: str = ""
) -> DebtMarked:
    """The entry that marks a debt. It states an amount only for a part payment."""
    part = decimal(amount) if amount and amount < record.debts[number - 1].rest else None
    return DebtMarked(record.current.entry.id, number, how, note, part, second)


def _refuse_amount(record: HandRecord, debt: Debt, how: DebtState, amount: Cents | None) -> None:
    is_held = debt.creditor in by_seat(record.custody.held)
    can_give_back = record.custody.with_seat(debt.creditor) >= debt.amount - debt.outstanding
    if how is DebtState.OUTSTANDING and is_held and not can_give_back:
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
    with acting_on(ledger, by, hand, PlayerNamed.signing) as action:
        record = action.record
        refuse(strangers(record.hand, {seat} - seats_involved(record), "seat"))
        if seat in record.erased_seats:
            raise RunTwiceError("not-allowed", f"The patron in seat {seat} was erased, so it takes no name.", "name")
        return record if record.names.get(seat) == name else action.add(PlayerNamed(seat, name))

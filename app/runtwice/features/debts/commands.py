"""Settling a debt and naming a player: each command, the floor's form beside it, and a debt's note on a page."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from runtwice.books.controls import given_up
from runtwice.books.custody import DebtPayment
from runtwice.books.debts import Debt, DebtState
from runtwice.books.record import HandRecord
from runtwice.books.staff import Signer
from runtwice.core.language import _, sentence
from runtwice.core.money import Cents
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.debts.book import seats_involved
from runtwice.features.debts.words import debt_headline, paid_and_left, payment_in_words, who_they_are
from runtwice.features.disputes.words import receiver
from runtwice.features.ledger_commands import Output, changed, command, note_option, pdf_option, wrote
from runtwice.features.options import Audience
from runtwice.features.session import Session, limit_remark, second_over_the_limit, second_person_fields
from runtwice.formats.input.amounts import read_amount
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Field, Form, Remark, amount_field, choice
from runtwice.output.notes import Note, NoteAction, Printout
from runtwice.output.terms import debt_state_name, dotted
from runtwice.output.text import Tone

_SETTLED = DebtState.COLLECTED, DebtState.PAID_BY_HOUSE, DebtState.WRITTEN_OFF


def hand_actions(session: Session, record: HandRecord) -> Iterator[NoteAction]:
    yield NoteAction(_("Name a player…"), _name_form(session, record))
    if record.custody.payments:
        yield NoteAction(_("Print a payment's receipt…"), _which_receipt_form(session, record))


def debt_notes(session: Session, record: HandRecord) -> list[Note]:
    return [debt_note(session, record, number) for number in range(1, len(record.debts) + 1)]


def debt_note(session: Session, record: HandRecord, number: int) -> Note:
    debt, its_key = record.debts[number - 1], (record.current.entry.id, number)
    settle = _("Settle the debt…") if debt.outstanding else _("Change…")
    actions = [NoteAction(settle, _debt_form(session, record, number))]
    unnamed = [seat for seat in (debt.debtor, debt.creditor) if seat and seat not in record.names]
    if debt.outstanding and unnamed:
        actions.append(NoteAction(_("Add a name…"), _name_form(session, record, unnamed[0])))
    payments = [each for each in record.custody.payments if (each.correction, each.number) == its_key]
    if payments and not payments[-1].taken_back:
        actions.append(NoteAction(_("Print the receipt…"), _receipt(session, record, payments[-1])))
    return Note(
        debt_headline(record.hand, debt),
        sentence(paid_and_left(debt, record.hand.currency)),
        who_they_are(record, debt),
        tone=Tone.WARN if debt.outstanding else Tone.PLAIN,
        actions=actions,
    )


@command(Audience.SUPERVISORS, 'K7FQ-12 1 collected --amount 50 --by "Supervisor 1"', reads={"amount": read_amount})
@click.option("--amount", help="A part payment, or a part that is written off. Default: all the rest.")
@note_option
def debt_command(
    ledger: Ledger, by: Signer, record: HandRecord, number: int, state: DebtState, second: Signer | None, **part: Any
) -> Output:
    """Say what became of debt NUMBER of HAND's correction. To mark it outstanding takes back every payment."""
    after = settle_debt(ledger, by, record, number, state, second=second, **part)
    to_print = f"To print the receipt: runtwice receipt {after.number} --out FILE"
    return changed(after, to_print if _new_payment(record, after) else "")


def _new_payment(before: HandRecord, after: HandRecord) -> DebtPayment | None:
    return after.custody.payments[-1] if len(after.custody.payments) > len(before.custody.payments) else None


@command(Audience.SUPERVISORS, "K7FQ-12 --out receipt.pdf", opens=open_to_read)
@click.option("--payment", type=int, metavar="N", help="Which of the hand's payments, from 1. Default: the last.")
@pdf_option
def receipt_command(ledger: Ledger, hand: str, payment: int | None, out: Path) -> Output:
    """Print the receipt for a debt that a seat or the house has paid."""
    _print_payment(ledger, hand, payment, out)
    return wrote("receipt", out)


def _print_payment(ledger: Ledger, hand: str, payment: int | None, out: Path) -> None:
    from runtwice.features.exports.printing import print_payment  # reportlab is slow to load

    print_payment(ledger, hand, payment, out)


def _receipt(session: Session, record: HandRecord, payment: DebtPayment) -> Printout:
    number = record.custody.payments.index(payment) + 1
    write = partial(_print_payment, session.ledger, record.id, number)
    name = f"receipt-{record.number}-P{number}"
    return Printout(_("Print the receipt"), name, write, payment_in_words(record.hand, payment))


def _which_receipt_form(session: Session, record: HandRecord) -> Form:
    payments = record.custody.payments
    said = (dotted(session.when(each.entry.time), payment_in_words(record.hand, each)) for each in payments)
    return Form(
        _("Print a payment's receipt"),
        [choice("payment", _("Which?"), dict(enumerate(said)), len(payments) - 1)],
        _("Go on"),
        lambda answers: _receipt(session, record, payments[int(answers["payment"])]),
        for_auditors=True,
    )


def _debt_form(session: Session, record: HandRecord, number: int) -> Form:
    debt, money, currency = record.debts[number - 1], record.hand.money, record.hand.currency

    def read(answers: Answers) -> tuple[DebtState, Cents | None]:
        state = DebtState(answers["state"])
        return state, answers.amount("amount") if state in _SETTLED else None

    def against_the_limit(state: DebtState, amount: Cents | None = None) -> Cents:
        return given_up(record, [debt], [debt.marked(state, amount)])

    def remark(answers: Answers) -> Remark:
        state, amount = read(answers)
        over = limit_remark(session, against_the_limit(state, amount), currency)
        return over if over.words else _what_is_left(record, debt, state, amount)

    def settle(answers: Answers) -> Printout | None:
        state, amount = read(answers)
        second = second_over_the_limit(session, answers, against_the_limit(state, amount))
        note = answers["note"]
        after = settle_debt(session.ledger, session.signer, record, number, state, note, amount=amount, second=second)
        return _receipt(session, after, payment) if (payment := _new_payment(record, after)) else None

    states = {state: sentence(debt_state_name(state)) for state in (*_SETTLED, DebtState.OUTSTANDING)}
    fields = [choice("state", _("This debt is"), states, DebtState.COLLECTED if debt.outstanding else debt.state)]
    if debt.outstanding:
        all_of_it = _("All {amount}").format(amount=money(debt.outstanding))
        fields.append(amount_field("amount", _("Amount"), hint=all_of_it, when=("state", *_SETTLED)))
    fields.append(Field("note", _("Note"), hint=_("A write-off needs one"), span=2))
    if over := [state for state in _SETTLED if session.controls.needs_second(against_the_limit(state))]:
        fields += second_person_fields(session, when=("state", *over))
    so_far = _("So far: {parts}.").format(parts=paid_and_left(debt, currency)) if debt.parts else ""
    intro = f"{who_they_are(record, debt)} {so_far}".strip()
    return Form(debt_headline(record.hand, debt), fields, _("Record it"), settle, intro, remark, columns=2)


def _what_is_left(record: HandRecord, debt: Debt, state: DebtState, amount: Cents | None) -> Remark:
    money, left = record.hand.money, debt.marked(state, amount).outstanding
    if left > debt.outstanding:
        words = _("This takes back every payment, so the whole {amount} is owed again.")
        return Remark(words.format(amount=money(left)), Tone.WARN)
    if amount and amount > debt.outstanding:
        return Remark(_("Only {amount} is outstanding.").format(amount=money(debt.outstanding)), Tone.BAD)
    return Remark(_("{amount} stays outstanding.").format(amount=money(left))) if amount and left else Remark()


@command(Audience.SUPERVISORS, 'K7FQ-12 3 "Player C" --by "Supervisor 1"')
def name_command(ledger: Ledger, by: Signer, hand: str, seat: int, name: str) -> HandRecord:
    """Say who was in SEAT of HAND, for the debt book and for searches."""
    return name_player(ledger, by, hand, seat, name)


def _name_form(session: Session, record: HandRecord, seat: int | None = None) -> Form:
    seats = {each: receiver(record, each) for each in sorted(seats_involved(record))}
    return Form(
        _("Name a player"),
        [Field("name", _("Name")), choice("seat", _("Who was in"), seats, seat or min(seats, default=""))],
        _("Record the name"),
        lambda answers: name_player(
            session.ledger, session.signer, record.id, int(answers["seat"] or 0), answers["name"]
        ),
        _("The debt book puts debts together by name, so spell it the same way each time."),
    )

"""The receipt for a payment of a debt. It names seats and no player, since each side keeps a copy."""

from collections.abc import Iterator
from functools import partial

from reportlab.platypus import Flowable

from runtwice.books.custody import DebtPayment
from runtwice.books.debts import HOUSE, DebtState
from runtwice.books.journal import reason_and_second
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.features.debts.words import payment_in_words
from runtwice.features.hands.sheets import chain_digest, room_time, which_hand
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import ALERT, LEAD, facts, heading, masthead, signatures, table, text
from runtwice.output.signing import tokens
from runtwice.output.terms import party_name


def payment_sheet(record: HandRecord, payment: DebtPayment, room: LedgerInfo) -> Sheet:
    number = f"{record.number} / P{record.custody.payments.index(payment) + 1}"
    name, roles = _("Receipt {number}").format(number=number), (_("Supervisor"), _("Witness"))
    parts = partial(_parts, record, payment, number, room)
    return Sheet(name, parts, room.settings, 80, tokens.code_for(record, payment), roles)


def _parts(record: HandRecord, payment: DebtPayment, name: str, room: LedgerInfo) -> Iterator[Flowable]:
    hand, entry = record.hand, payment.entry
    correction = next(each for each in record.corrections if each.entry.id == payment.correction)
    note, second = reason_and_second(entry)
    yield from masthead(_("Receipt for a payment"), name, room)
    if payment.taken_back:
        yield text(_("This payment has since been taken back in the books."), ALERT)
    yield text(payment_in_words(hand, payment), LEAD)
    particulars = which_hand(record, room) | {
        _("Recorded by"): entry.by,
        _("Second signature"): second,
        _("Paid"): room_time(room, entry.time),
    }
    yield facts(particulars, across=3)
    reason, _second = reason_and_second(correction.entry)
    why = {_("Why it was owed"): _("The payout was corrected. {reason}").format(reason=reason)}
    yield facts(why | ({_("Note"): note} if note and entry.id != payment.correction else {}), across=1)
    yield heading(_("The debt"))
    yield _account(hand, payment)
    yield heading(_("Signatures"))
    payer = payment.after.debtor if payment.state is DebtState.COLLECTED else HOUSE
    sides = {_("Paid by {seat}"): payer, _("Received by {seat}"): payment.after.creditor}
    yield signatures(*(words.format(seat=party_name(seat)) for words, seat in sides.items()))
    yield heading(_("In the ledger"))
    yield from chain_digest(entry)


def _account(hand: Hand, payment: DebtPayment) -> Flowable:
    debt = payment.after
    owed = _("Owed by {debtor} to {creditor}")
    rows = {
        owed.format(debtor=party_name(debt.debtor), creditor=party_name(debt.creditor)): debt.amount,
        _("Settled earlier"): debt.amount - debt.outstanding - payment.amount,
        _("This payment"): payment.amount,
    }
    body = ([words, hand.money(amount)] for words, amount in rows.items() if amount)
    left = [_("Still owed after this payment"), hand.money(debt.outstanding)]
    return table({"": 4, f">{_('Amount')}": 1}, body, [left])

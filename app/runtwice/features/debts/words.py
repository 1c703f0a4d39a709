"""Debts in words: what is paid and what is left, and whose they are."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import assert_never

from runtwice.books.controls import ANY_AMOUNT
from runtwice.books.custody import DebtPayment
from runtwice.books.debts import HOUSE, Debt, DebtState
from runtwice.books.payloads import DebtMarked, DebtPayload, PlayerNamed
from runtwice.books.proposal import Proposal, as_it_stands
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext, sentence
from runtwice.core.money import Cents, spoken
from runtwice.features.debts.book import OpenDebt, Party, outstanding
from runtwice.features.disputes.words import chips_to, whose
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.values import cents
from runtwice.output.terms import debt_state_name, party_name


def paid_and_left(debt: Debt, currency: str) -> str:
    """What has become of a debt, such as `collected` or `$20 collected, $40 outstanding`."""
    states = sorted(filter(debt.part, DebtState), key=lambda state: state is DebtState.OUTSTANDING)
    if len(states) < 2:
        return debt_state_name(debt.state)
    return ", ".join(f"{spoken(debt.part(state), currency)} {debt_state_name(state)}" for state in states)


def who_they_are(record: HandRecord, debt: Debt) -> str:
    """A sentence such as `Seat 3 is Player C.` for each side of a debt that has a name."""
    names, words = record.names, _("Seat {seat} is {name}.")
    return " ".join(words.format(seat=seat, name=names[seat]) for seat in (debt.debtor, debt.creditor) if seat in names)


def debts_after(record: HandRecord, proposal: Proposal) -> list[str]:
    """Who would owe whom, or that nobody would."""
    if not record.counts and not proposal.debts:
        return []
    unknown = _("With no count, nobody can say who owes what. To find out, count the hand before you correct it")
    nobody = _("Nobody owes anything") if proposal.hand.counted else unknown
    return [debt_in_words(proposal.hand, debt) for debt in proposal.debts] or [nobody]


def what_is_held(record: HandRecord) -> str:
    held = _("{amount} of the pot is held.").format(amount=record.hand.money(record.held))
    return " ".join([held, *(whose(record, each) for each in record.disputes if each.held)])


def held_after(record: HandRecord, proposal: Proposal) -> str:
    """For whom the held chips would be, if any are held."""
    if not proposal.held_for:
        return ""
    before, after = as_it_stands(record).held_for, proposal.held_for
    if not before:
        words = _("Do not push what is held: {after}.")
    elif before == after:
        words = _("The held chips stay as they are: {after}.")
    else:
        words = _("The held chips change hands: {after}, in place of {before}.")
    return words.format(before=chips_to(record.hand, before, "for"), after=chips_to(proposal.hand, after, "for"))


def over_the_limit(settings: Settings, amount: Cents, currency: str) -> str:
    """Why a second person must sign for this amount, or nothing if none need."""
    if not settings.needs_second(amount):
        return ""
    words = _("This comes to {amount}, which is over the room's limit of {limit}, so a second person must sign.")
    if amount == ANY_AMOUNT:
        words = _(
            "The pot was never counted, and may be over the room's limit of {limit}, so a second person must sign."
        )
    return words.format(amount=spoken(amount, currency), limit=spoken(settings.second_over or 0, currency))


def two_places_in_words() -> str:
    return _("Chips were moved in two places, each unaware of the other, so some may have been paid twice.")


def overlap_in_words() -> str:
    return _("A debt on this hand was worked out as if no chips were held, so the same chips may be counted twice.")


def who(party: Party) -> str:
    if party.seat == HOUSE:
        return _("The house")
    return party.name or _("Seat {seat} of hand {number}").format(seat=party.seat, number=party.hand)


def total(debts: Iterable[OpenDebt]) -> str:
    """What is outstanding on these debts, in words. It is empty if there are none."""
    return " + ".join(spoken(amount, currency) for currency, amount in sorted(outstanding(debts).items()))


def days_old(settings: Settings, since: datetime) -> int:
    """A debt's age, in gaming days."""
    return max(0, (settings.day_of(datetime.now(UTC)) - settings.day_of(since)).days)


def age(settings: Settings, since: datetime) -> str:
    days = days_old(settings, since)
    return ngettext("{days} day", "{days} days", days).format(days=days) if days else _("Today")


def book_total(debts: list[OpenDebt]) -> str:
    words = ngettext(
        "{total} is outstanding, on {count} debt.", "{total} is outstanding, on {count:,} debts.", len(debts)
    )
    return words.format(total=total(debts), count=len(debts)) if debts else _("No debt is outstanding.")


def debt_in_words(hand: Hand | StoredHand, debt: Debt) -> str:
    """The whole debt, as its correction made it."""
    return _owing(hand, debt, "owes", debt.amount)


def debt_headline(hand: Hand | StoredHand, debt: Debt) -> str:
    """What is owed now: `Seat 2 still owes seat 1 $40` after a part payment, and `owed` once nothing is left."""
    if debt.outstanding == debt.amount:
        return debt_in_words(hand, debt)
    return _owing(hand, debt, "still owes" if debt.outstanding else "owed", debt.outstanding or debt.amount)


def _owing(hand: Hand | StoredHand, debt: Debt, owes: str, amount: Cents) -> str:
    debtor, creditor, money = party_name(debt.debtor), party_name(debt.creditor), spoken(amount, hand.currency)
    # With no currency sign, "owes seat 1 60" would run two numbers together.
    owed = f"{creditor} {money}" if hand.currency else f"{money} to {creditor}"
    return sentence(f"{debtor} {owes} {owed}")


def payment_in_words(hand: Hand, payment: DebtPayment) -> str:
    debt = payment.after
    if payment.state is DebtState.COLLECTED or debt.debtor == HOUSE:
        words = _("{debtor} paid {amount} to {creditor}.")
    else:
        words = _("the house paid {amount} to {creditor}, in place of {debtor}.")
    debtor, creditor = party_name(debt.debtor), party_name(debt.creditor)
    return sentence(words.format(debtor=debtor, creditor=creditor, amount=hand.money(payment.amount)))


def lapsing(hand: Hand | StoredHand, debts: Iterable[Debt]) -> str:
    """Says which of these debts a void cancels. It is empty if none is outstanding."""
    owed = "; ".join(debt_in_words(hand, replace(debt, amount=debt.outstanding)) for debt in debts if debt.outstanding)
    return f"Outstanding debts lapse: {owed}." if owed else ""


def second_in_words(name: str) -> str:
    return name and f"Second signature: {name}."


def debt_entry_in_words(record: HandRecord, payload: DebtPayload) -> list[str]:
    """The sentences of a line in the hand's history. Some may be empty."""
    hand = record.current.payload.hand
    match payload:
        case PlayerNamed():
            return [f"Seat {payload.seat} was named as {payload.name or '(erased)'}."]
        case DebtMarked():
            debts = record.debts_by_entry.get(payload.correction)  # the correction may not have synced yet
            debt = debt_in_words(hand, debts[payload.debt - 1]) if debts else "A debt"
            part = f"{spoken(cents(payload.amount), hand.currency)} of it " if payload.amount else ""
            return [f"{debt}: {part}{debt_state_name(payload.state)}.", second_in_words(payload.second), payload.note]
    assert_never(payload)

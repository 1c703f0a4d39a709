"""Held chips in words: whose they are, and where they went."""

from collections.abc import Mapping

from runtwice.books.custody import Release, by_seat
from runtwice.books.debts import HOUSE
from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord, Status
from runtwice.core.language import _, listed
from runtwice.core.money import Cents
from runtwice.output.terms import dotted, seat_label


def receiver(record: HandRecord, seat: int | None) -> str:
    """`Seat 3 · Player C`."""
    if seat is None:
        return _("The pot")
    return _("The house") if seat == HOUSE else dotted(seat_label(seat), record.names.get(seat, ""))


def handed(record: HandRecord, amounts: Mapping[int | None, Cents]) -> str:
    """`$60 to seat 1 (Player A) and $70 to seat 2`."""
    return _each(record, amounts, _("{amount} to {party}"))


def whose(record: HandRecord, dispute: Dispute) -> str:
    if record.status is Status.VOID:
        return _("The hand is void, so the floor says whose they are.")
    claims = by_seat(record.custody.held_in(dispute.id))
    if claims.keys() <= {None}:
        return _("They are nobody's until the hand is paid.")
    return _("As the hand stands: {claims}.").format(claims=_each(record, claims, _("{amount} for {party}")))


def held_and_whose(record: HandRecord, dispute: Dispute) -> str:
    return _("{amount} is held. {whose}").format(amount=record.hand.money(dispute.held), whose=whose(record, dispute))


def released(record: HandRecord, release: Release) -> str:
    return _("Hand over {amounts}.").format(amounts=handed(record, release.to))


def _each(record: HandRecord, amounts: Mapping[int | None, Cents], words: str) -> str:
    def party(seat: int | None) -> str:
        if not seat:
            return _("the pot") if seat is None else _("the house")
        name = record.names.get(seat)
        return _("seat {seat}").format(seat=seat) + (f" ({name})" if name else "")

    ordered = sorted(amounts, key=lambda seat: seat or 0)
    return listed(words.format(amount=record.hand.money(amounts[seat]), party=party(seat)) for seat in ordered)

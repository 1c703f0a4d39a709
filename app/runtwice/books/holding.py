"""How much a supervisor may hold of a hand, and to whom held chips may go."""

from collections.abc import Mapping, Sequence

from runtwice.books.custody import HeldChips, by_seat
from runtwice.books.debts import HOUSE
from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord, Status
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.pots import no_such_pot, pot_name
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.result import Pot
from runtwice.core.validation import strangers


def _pots_to_hold(record: HandRecord) -> tuple[Pot, ...]:
    """The hand's pots as they were paid, or before the push, as they lie."""
    result = record.current.result
    return result.pots if result else ()


def free_to_hold(record: HandRecord) -> Cents:
    """How much more may be held: the pots, less what is held already and what the house has yet to pay."""
    in_the_pots = sum(pot.amount for pot in _pots_to_hold(record)) if record.current.result else record.hand.total
    return max(0, in_the_pots - record.held - sum(debt.outstanding for debt in record.debts if debt.debtor == HOUSE))


def left_in_pots(record: HandRecord) -> dict[int, Cents]:
    return left_of_each(_pots_to_hold(record), record.custody.held, free_to_hold(record))


def left_of_each(pots: Sequence[Pot], held: Sequence[HeldChips], free: Cents) -> dict[int, Cents]:
    """What may still be held of each pot, by its number."""
    return {
        pot.number: max(0, min(free, pot.amount - sum(each.amount for each in held if each.pot == pot.number)))
        for pot in pots
    }


def left_with_seats(record: HandRecord) -> dict[int, Cents]:
    """What may still be held of each seat's winnings."""
    free, seats = free_to_hold(record), sorted(each.seat for each in record.hand.seats)
    return {seat: max(0, min(free, record.custody.at_the_table(seat))) for seat in seats}


def amount_to_hold(
    record: HandRecord, so_far: Cents, asked: Cents | None, pot: int | None, seat: int | None, *, on_top: bool = False
) -> Cents:
    """All that a dispute would then hold. What is `on_top`, or from a `pot` or a `seat`, adds to its hold `so_far`."""
    if not record.hand.counted:
        raise RunTwiceError("count-needed", _("Count the hand before you hold any of it."), "held")
    if record.status is Status.VOID and (asked is None or asked > so_far or on_top or pot or seat):
        raise RunTwiceError("void", _("The hand is void, so it has no pot to hold."), "held")
    if record.status is Status.NO_HAND:
        if not asked or pot or seat:
            raise RunTwiceError("bad-value", _("No hand is recorded, so give the amount that you hold."), "held")
        return so_far + asked if on_top else asked
    if pot and seat:
        raise RunTwiceError("bad-value", _("Name a pot or a seat, and not both."), "pot")
    words = _("The amount held must be more than 0, and at most the {most} in the pot.")
    if pot:
        return so_far + _within(record, asked, _rest_of_pot(record, pot), words)
    if seat:
        refuse(strangers(record.hand, [seat], "seat"))
        words = _(
            "The amount held must be more than 0, and at most the {most} that this seat has won and not had held."
        )
        return so_far + _within(record, asked, left_with_seats(record)[seat], words)
    if on_top:
        return so_far + _within(record, asked, free_to_hold(record), words)
    return _within(record, asked, so_far + free_to_hold(record), words)


def _rest_of_pot(record: HandRecord, number: int) -> Cents:
    pots = left_in_pots(record)
    if number not in pots:
        raise no_such_pot(number, len(pots), "pot")
    if not pots[number]:
        raise RunTwiceError("bad-value", _("The {pot} is held already.").format(pot=pot_name(number, len(pots))), "pot")
    return pots[number]


def _within(record: HandRecord, asked: Cents | None, most: Cents, words: str) -> Cents:
    amount = most if asked is None else asked
    if not 0 < amount <= most:
        raise RunTwiceError("bad-value", words.format(most=record.hand.money(max(0, most))), "held")
    return amount


def held_for(record: HandRecord, dispute: Dispute) -> dict[int, Cents]:
    """Whose the chips of this hold are, as the hand stands."""
    claims = by_seat(record.custody.held_in(dispute.id))
    return dict(sorted((seat, amount) for seat, amount in claims.items() if seat is not None))


def amounts_to_release(record: HandRecord, dispute: Dispute, asked: Mapping[int, Cents] | None) -> dict[int, Cents]:
    """Held chips go only to those whose they are, so that no release is a correction by another name.

    With no seats, chips that are nobody's yet go back to the pot. With no pot, they must be given to named seats.
    """
    if not dispute.held:
        raise RunTwiceError("not-found", _("Nothing is held for this dispute."), "dispute")
    due = held_for(record, dispute)
    money = record.hand.money
    if asked is None and not record.has_no_pot:
        return due
    to = {seat: amount for seat, amount in (asked or {}).items() if amount}
    if not (due or record.has_no_pot):
        message = _("The hand has not been paid, so the chips are nobody's yet. Finish it first.")
        raise RunTwiceError("not-paid", message)
    if not to or min(to.values()) < 0 or sum(to.values()) > dispute.held:
        message = _("Name the seats, and give them at most the {held} that is held.")
        raise RunTwiceError("bad-value", message.format(held=money(dispute.held)), "to")
    if record.hand.seats:
        refuse(strangers(record.hand, to.keys() - due.keys(), "to"))
    for seat, amount in to.items():
        if amount > due.get(seat, 0) and not record.has_no_pot:
            message = _("Seat {seat} is due {due} of the held chips. To give it more, correct the hand first.")
            raise RunTwiceError("bad-value", message.format(seat=seat, due=money(due.get(seat, 0))), "to")
    return to

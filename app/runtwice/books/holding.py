"""How much a supervisor may hold of a hand, and to whom held chips may go."""

from collections.abc import Mapping

from runtwice.books.custody import by_seat
from runtwice.books.debts import HOUSE
from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord, Status
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.pots import no_such_pot, pot_name
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.result import Pot
from runtwice.core.validation import strangers


def pots_to_hold(record: HandRecord) -> tuple[Pot, ...]:
    """As they were paid, or before the push, as they lie."""
    result = record.current.result
    return result.pots if result else ()


def free_to_hold(record: HandRecord) -> Cents:
    """What the house has yet to pay is on no table."""
    in_the_pots = sum(pot.amount for pot in pots_to_hold(record)) if record.current.result else record.hand.total
    return max(0, in_the_pots - record.held - sum(debt.outstanding for debt in record.debts if debt.debtor == HOUSE))


def amount_to_hold(record: HandRecord, so_far: Cents, asked: Cents | None, pot: int | None, seat: int | None) -> Cents:
    """All that a dispute would then hold. A `pot`, or an amount from a `seat`, adds to what it holds `so_far`."""
    if not record.hand.counted:
        raise RunTwiceError("count-needed", _("Count the hand before you hold any of it."), "held")
    if record.status is Status.VOID and (asked is None or asked > so_far):
        raise RunTwiceError("void", _("The hand is void, so it has no pot to hold."), "held")
    if pot and (asked is not None or seat):
        raise RunTwiceError("bad-value", _("Name a pot or an amount, and not both."), "pot")
    free = free_to_hold(record)
    if pot:
        return so_far + _rest_of_pot(record, pot, free)
    if seat:
        refuse(strangers(record.hand, [seat], "seat"))
        most = min(free, record.custody.with_seat(seat, or_owed=True))
        words = _(
            "The amount held must be more than 0, and at most the {most} that this seat has won and not had held."
        )
        return so_far + _within(record, asked, most, words)
    words = _("The amount held must be more than 0, and at most the {most} in the pot.")
    return _within(record, asked, so_far + free, words)


def _rest_of_pot(record: HandRecord, number: int, free: Cents) -> Cents:
    pots = pots_to_hold(record)
    if not 1 <= number <= len(pots):
        raise no_such_pot(number, len(pots), "pot")
    rest = min(free, pots[number - 1].amount - sum(each.amount for each in record.custody.held if each.pot == number))
    if rest <= 0:
        raise RunTwiceError("bad-value", _("The {pot} is held already.").format(pot=pot_name(number, len(pots))), "pot")
    return rest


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
    """Held chips go only to those whose they are, so that no release is a correction by another name."""
    if not dispute.held:
        raise RunTwiceError("not-found", _("Nothing is held for this dispute."), "dispute")
    due = held_for(record, dispute)
    to = {seat: amount for seat, amount in (due if asked is None else asked).items() if amount}
    money, is_void = record.hand.money, record.status is Status.VOID
    if not (due or is_void):
        raise RunTwiceError(
            "not-paid", _("The hand has not been paid, so the chips are nobody's yet. Finish it first.")
        )
    if not to or min(to.values()) < 0 or sum(to.values()) > dispute.held:
        message = _("Name the seats, and give them at most the {held} that is held.")
        raise RunTwiceError("bad-value", message.format(held=money(dispute.held)), "to")
    refuse(strangers(record.hand, to.keys() - due.keys(), "to"))
    for seat, amount in to.items():
        if amount > due.get(seat, 0) and not is_void:
            message = _("Seat {seat} is due {due} of the held chips. To give it more, correct the hand first.")
            raise RunTwiceError("bad-value", message.format(seat=seat, due=money(due.get(seat, 0))), "to")
    return to

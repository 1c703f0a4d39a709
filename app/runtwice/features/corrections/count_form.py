"""The form that counts a recorded hand. It stands apart so that a table can load it without the ledger's code."""

from collections.abc import Callable, Sequence

from runtwice.core.games import MOST_SEATS
from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named
from runtwice.core.money import Cents
from runtwice.formats.input.amounts import read_amount
from runtwice.output.form import Answers, Form, amount_field, choice
from runtwice.output.terms import seat_label


def form_to_count(hand: Hand, number: str, take: Callable[[Sequence[Cents], int | None], object]) -> Form:
    """Asks for each pot that has no amount, and then calls `take` with the amounts and the button's seat."""
    everyone = [seat.seat for seat in hand.live]
    amounts = [
        amount_field(f"middle {place}", _("The pot for {seats}").format(seats=seats_named(pot.seats or everyone)))
        for place, pot in enumerate(hand.middle, 1)
        if pot.amount is None
    ]
    seats = {"": _("Not known")} | {str(seat): seat_label(seat) for seat in range(1, MOST_SEATS + 1)}
    button = [] if hand.button else [choice("button", _("Button, if a tie leaves an odd chip"), seats)]

    def submit(answers: Answers) -> object:
        given = [answers.read(field.key, read_amount) for field in amounts]
        return take(given, int(answers["button"]) if answers["button"] else None)

    intro = _("Enter what was in the middle after the drop. It can be done once, and changes no winner.")
    if any(seat.put_in or seat.dead for seat in hand.seats):
        intro += " " + _("Leave out what was entered in front of the seats.")
    title = _("Count hand {number}").format(number=number)
    return Form(title, [*amounts, *button], _("Record the count"), submit, intro)

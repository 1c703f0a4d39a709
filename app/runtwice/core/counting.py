"""Giving an uncounted hand its amounts, once the chips have been pushed."""

from collections.abc import Sequence
from dataclasses import replace

from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots
from runtwice.core.problems import RunTwiceError


def with_count(hand: Hand, amounts: Sequence[Cents], button: int | None = None) -> Hand:
    """`amounts` are those that `middle` lacks, in its order. The drop had left them, so it is not taken again."""
    if (needed := sum(pot.amount is None for pot in hand.middle)) != len(amounts):
        message = ngettext(
            "Give {needed} amount, not {given}.", "Give {needed} amounts, the main pot first, not {given}.", needed
        )
        raise RunTwiceError("bad-value", message.format(needed=needed, given=len(amounts)), "amounts")
    if button and hand.button not in (None, button):
        raise RunTwiceError("bad-value", _("The button was on seat {seat}.").format(seat=hand.button), "button")
    given = iter(amounts)
    counted = replace(
        hand,
        middle=tuple(pot if pot.amount is not None else replace(pot, amount=next(given)) for pot in hand.middle),
        deductions=tuple(replace(each, taken=True) for each in hand.deductions),
        button=hand.button or button,
    )
    if len(count_pots(counted).pots) != len(count_pots(hand).pots):
        raise RunTwiceError("bad-value", _("A pot that was pushed cannot be empty."), "amounts")
    return counted

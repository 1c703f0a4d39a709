"""Rake, jackpot and time: what comes off which pot."""

from collections.abc import Sequence

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.pots import no_such_pot, pot_name
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Notice, Pot
from runtwice.core.rule_set import DeductFrom


def deduct(hand: Hand, pots: tuple[Pot, ...]) -> tuple[tuple[Pot, ...], tuple[Notice, ...]]:
    """The pots less the deductions: first those that name a pot, then the rest. An uncounted hand only records them."""
    if not hand.deductions:
        return pots, ()
    left = [pot.amount for pot in pots]
    unnamed = 0
    for place, deduction in enumerate(hand.deductions, 1):
        if deduction.taken or (not hand.counted and (deduction.pot or 0) <= len(pots)):
            continue
        if deduction.pot is None:
            unnamed += deduction.amount
        elif deduction.pot > len(pots):
            raise no_such_pot(deduction.pot, len(pots), f"deductions[{place}].pot")
        elif deduction.amount > left[deduction.pot - 1]:
            raise _too_large(hand, deduction.amount, left[deduction.pot - 1], f"deductions[{place}]")
        else:
            left[deduction.pot - 1] -= deduction.amount
    if unnamed > sum(left):
        raise _too_large(hand, unnamed, sum(left), "deductions")

    shares = _shares(hand, unnamed, left)
    raked = tuple(
        Pot(pot.number, amount - share, pot.seats, deducted=pot.amount - amount + share)
        for pot, amount, share in zip(pots, left, shares, strict=True)
    )
    if len(pots) > 1 and shares[0] * 10 > pots[0].amount:
        message = _("{amount} is over a tenth of the {pot}, so the short stack bears much of the deduction.")
        message = message.format(amount=hand.money(shares[0]), pot=pot_name(1, len(pots)))
        return raked, (Notice("heavy-deduction", message),)
    return raked, ()


def _shares(hand: Hand, amount: Cents, pots: Sequence[Cents]) -> list[Cents]:
    shares = [0] * len(pots)
    if amount and hand.table_rules.deduct_from is DeductFrom.PROPORTIONAL:
        shares[1:] = [amount * pot // sum(pots) // hand.chip * hand.chip for pot in pots[1:]]
    # The main pot pays the rest, and passes on what it cannot.
    for place, pot in enumerate(pots):
        shares[place] += min(amount - sum(shares), pot - shares[place])
    return shares


def _too_large(hand: Hand, amount: Cents, available: Cents, where: str) -> RunTwiceError:
    message = _("A deduction of {amount} cannot come out of {available}.")
    return RunTwiceError(
        "deduction-too-large", message.format(amount=hand.money(amount), available=hand.money(available)), where
    )

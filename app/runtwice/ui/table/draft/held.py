"""Chips that the floor holds before the push, and what that leaves for each seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from runtwice.books.custody import Custody, HeldChips, by_seat
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import Problem
from runtwice.core.result import Pot, Result
from runtwice.formats.stored.result import StoredResult


def total_held(held: Sequence[HeldChips]) -> Cents:
    return sum(each.amount for each in held)


def hold_problem(hand: Hand, paid: Result, held: Sequence[HeldChips]) -> Problem | None:
    """The hand may have changed since the floor took its chips."""
    amount, pots = hand.money(total_held(held)), sum(pot.amount for pot in paid.pots)
    if not hand.counted:
        return Problem("count-needed", _("The floor holds {held}, so the hand needs its count.").format(held=amount))
    if total_held(held) > pots:
        words = _("The floor holds {held}, but the pots now come to {pots}. Check the count and the rake.")
        return Problem("over-held", words.format(held=amount, pots=hand.money(pots)))
    return None


def left_to_push(paid: Result, held: Sequence[HeldChips]) -> Result:
    """The result less the held chips. The ledger says whose they are, so the push and the books agree."""
    if any(each.seat is None for each in held):
        held = Custody.once_pushed(held, StoredResult.of(paid))
    from_pots: Counter[tuple[int | None, int | None]] = Counter()
    for each in held:
        from_pots[each.pot, each.seat] += each.amount
    pots = [_less(pot, {seat: from_pots.pop((pot.number, seat), 0) for seat in pot.seats}) for pot in paid.pots]
    # What named no pot, or is more than its seat won of that pot, comes out of the last pots first.
    left, had = by_seat(held), Counter(paid.won)
    rest = {seat: _won(pots, seat) - (had[seat] - amount) for seat, amount in left.items() if seat}
    pots = [_less(pot, rest) for pot in reversed(pots)][::-1]
    seats = tuple(replace(each, won=_won(pots, each.seat)) for each in paid.seats)
    return replace(paid, pots=tuple(pots), seats=seats)


def _won(pots: Sequence[Pot], seat: int) -> Cents:
    return sum(award.amount for pot in pots for award in pot.awards if award.seat == seat)


def _less(pot: Pot, amounts: dict[int, Cents]) -> Pot:
    """From the last board back. What it takes from each seat comes off `amounts`."""
    awards = []
    for award in reversed(pot.awards):
        taken = min(award.amount, amounts.get(award.seat, 0))
        amounts[award.seat] = amounts.get(award.seat, 0) - taken
        if taken < award.amount:
            awards.append(replace(award, amount=award.amount - taken))
    return replace(pot, amount=sum(each.amount for each in awards), awards=tuple(awards[::-1]))

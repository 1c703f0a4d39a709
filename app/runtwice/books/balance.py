"""Whether a hand's entries add up."""

from collections import Counter
from fractions import Fraction

from runtwice.books.debts import stored_amounts
from runtwice.books.payloads import Counted, MoneyPayload, Reversal, StatementPayload
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.values import cents


def imbalance(payload: MoneyPayload, superseded: StatementPayload | None) -> str:
    """How an entry does not balance, if it does not. It reads the figures as stored, and settles nothing again."""
    if payload.result and not _adds_up(payload.hand, payload.result):
        return "Its payouts do not add up to the money on the table."
    if not isinstance(superseded, MoneyPayload):
        return ""
    if isinstance(payload, Counted) and not _keeps_the_winners(superseded.result, payload.result):
        return "It is not a count of the shares that it supersedes."
    paid = superseded.result.pushes if superseded.result else {}
    if isinstance(payload, Reversal) and stored_amounts(payload.reverses) != paid:
        return "It does not reverse the figures of the entry that it supersedes."
    return ""


def _keeps_the_winners(shared: StoredResult | None, counted: StoredResult) -> bool:
    """A count needs no signature, so it must not be a correction by another name."""
    winners = {(pot.pot, won.run, won.seat) for pot in (shared.shares if shared else ()) for won in pot.awards}
    paid = {(pot.pot, won.run, won.seat) for pot in counted.pots for won in pot.awards}
    return bool(winners) and counted.paid and paid <= winners


def _adds_up(hand: StoredHand, result: StoredResult) -> bool:
    if not hand.counted:
        whole = (sum(Fraction(each.share) for each in pot.awards) == 1 for pot in result.shares)
        return bool(result.shares) and all(whole) and not result.pots and not any(cents(s.won) for s in result.seats)
    won = Counter({each.seat: cents(each.won) for each in result.seats})
    for pot in result.pots:
        left = cents(pot.amount)
        for award in pot.awards:
            amount = cents(award.amount)
            left -= amount
            won[award.seat] -= amount
        if left:
            return False
    paid_out = sum(result.pushes.values()) + sum(cents(pot.deducted) for pot in result.pots)
    return paid_out == hand.total and not any(won.values())

"""The drop that a rule set asks for. It is only suggested: settlement takes what the hand states."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from runtwice.core.drop_rules import RAKE_AGAIN, Rounding, step_reached
from runtwice.core.hand import Deduction, DeductionKind, Hand
from runtwice.core.language import _
from runtwice.core.money import MOST_MONEY, Cents
from runtwice.core.result import Notice, Pot, Result


def suggested_drop(hand: Hand, pots: Sequence[Pot], repeats: int) -> tuple[Deduction, ...]:
    """`pots` are before deductions. `repeats` is how often the hand is run. With no count, only a flat fee is known."""
    rake = suggested_rake(hand, pots)
    total = sum(pot.amount for pot in pots)
    jackpot = step_reached(hand.table_rules.jackpot.steps, total) if hand.counted else 0
    fees = (
        Deduction(jackpot, DeductionKind.JACKPOT),
        Deduction(run_fee(hand, rake) * (repeats - 1), DeductionKind.RUN_FEE),
    )
    return *rake, *(each for each in fees if each.amount)


def run_fee(hand: Hand, rake: Sequence[Deduction]) -> Cents:
    """For each run after the first."""
    fee = hand.table_rules.run_fee
    return fee if isinstance(fee, int) else sum(each.amount for each in rake)


def suggested_rake(hand: Hand, pots: Sequence[Pot]) -> tuple[Deduction, ...]:
    """The step reached, or the percentage of the main pot and then of each side pot, up to one cap for the hand."""
    rake = hand.table_rules.rake
    if hand.time_raked or not (hand.counted and pots and rake.is_taken):
        return ()
    whole = [pot.amount + pot.deducted for pot in pots]
    cap = rake.cap_for(hand.dealt_in or len(hand.seats))
    room = sum(whole) if cap is None else min(cap, sum(whole))
    if rake.steps:
        amount = max(min(room, step_reached(rake.steps, sum(whole))), min(rake.min, sum(whole)))
        return (Deduction(amount, pot=1 if amount <= whole[0] else None),) if amount else ()
    half = Decimal(hand.chip) / 2 if rake.round is Rounding.NEAREST else 0
    amounts: list[Cents] = []
    for amount in whole:
        amounts.append(
            min(room - sum(amounts), amount, int(amount * rake.percent / 100 + half) // hand.chip * hand.chip)
        )
    amounts[0] = min(whole[0], amounts[0] + max(0, rake.min - sum(amounts)))
    return tuple(Deduction(amount, pot=pot.number) for pot, amount in zip(pots, amounts, strict=True) if amount)


def drop_over_the_rule(hand: Hand, result: Result) -> dict[DeductionKind, Cents]:
    """How much more of each kind was taken than the rule set asks, where it sets that kind. Less is negative."""
    rules, over = hand.table_rules, Counter[DeductionKind]()
    if hand.called_off or result.by_ruling:
        return {}
    if not hand.counted:
        return {DeductionKind.RAKE: excess} if (excess := _stated_rake(hand) - _cap(hand)) > 0 else {}
    taken: Counter[int] = Counter()
    for each in hand.deductions:
        over[each.kind] += each.amount
        taken[each.pot or 1] += each.amount if each.taken else 0
    pots = [Pot(pot.number, pot.amount + pot.deducted + taken[pot.number], pot.seats) for pot in result.pots]
    for each in suggested_drop(hand, pots, hand.runs_of_each_board(result.runs)):
        over[each.kind] -= each.amount
    is_set = {
        DeductionKind.RAKE: rules.rake.is_taken,
        DeductionKind.JACKPOT: rules.jackpot.steps,
        DeductionKind.RUN_FEE: rules.run_fee,
    }
    return {kind: amount for kind, amount in over.items() if amount and is_set.get(kind)}


def _stated_rake(hand: Hand) -> Cents:
    return sum(each.amount for each in hand.deductions if each.kind is DeductionKind.RAKE)


def _cap(hand: Hand) -> Cents:
    rake = hand.table_rules.rake
    # Unless it is known how many were dealt in, the table may have been full.
    caps = [
        rake.cap_for(hand.dealt_in) if hand.dealt_in else rake.cap,
        max((s.amount for s in rake.steps), default=None),
    ]
    return min((each for each in caps if each is not None), default=MOST_MONEY)


def over_the_cap(hand: Hand) -> Iterator[Notice]:
    if (stated := _stated_rake(hand)) > (cap := _cap(hand)):
        message = _("The rake is {stated}, and the rule set takes {cap} at most.")
        yield Notice("rake-over-cap", message.format(stated=hand.money(stated), cap=hand.money(cap)))


def fee_in_words(hand: Hand, pots: Sequence[Pot]) -> str:
    """For the question that is put to the players."""
    if amount := run_fee(hand, suggested_rake(hand, pots)):
        return _("Each extra run costs {amount} from the pot.").format(amount=hand.money(amount))
    raked = hand.table_rules.rake.is_taken and not (hand.time_raked or hand.counted)
    return _("The rake is taken again for each extra run.") if hand.table_rules.run_fee == RAKE_AGAIN and raked else ""

"""The drop: what a rule set asks for, and which pot each deduction comes off."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from runtwice.core.drop_rules import RAKE_AGAIN, Rounding, step_reached
from runtwice.core.hand import Deduction, DeductionKind, Hand
from runtwice.core.language import _
from runtwice.core.money import MOST_MONEY, Cents
from runtwice.core.pots import no_such_pot, pot_name
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Notice, Pot, Result
from runtwice.core.rule_set import DeductFrom

_USUAL_PERCENT, _HIGHEST_PERCENT = 5, 15  # of the pot, for all the fees together
_HIGHEST_CAP = 50  # in big blinds. No usual schedule takes so much from one pot


def suggested_drop(hand: Hand, pots: Sequence[Pot], repeats: int) -> tuple[Deduction, ...]:
    """What the rules take from these unraked pots, run `repeats` times. With no count, only a flat fee is known."""
    rake = suggested_rake(hand, pots)
    total = sum(pot.amount for pot in pots)
    jackpot = step_reached(hand.table_rules.jackpot.steps, total) if hand.counted else 0
    extra_runs = run_fee(hand, rake) * (repeats - 1)
    fees = Deduction(jackpot, DeductionKind.JACKPOT), Deduction(extra_runs, DeductionKind.RUN_FEE)
    return *rake, *(each for each in fees if each.amount)


def run_fee(hand: Hand, rake: Sequence[Deduction]) -> Cents:
    """The fee for each run after the first."""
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
        in_whole_chips = int(amount * rake.percent / 100 + half) // hand.chip * hand.chip
        amounts.append(min(room - sum(amounts), amount, in_whole_chips))
    amounts[0] = min(whole[0], amounts[0] + max(0, rake.min - sum(amounts)))
    return tuple(Deduction(amount, pot=pot.number) for pot, amount in zip(pots, amounts, strict=True) if amount)


def drop_over_the_rule(hand: Hand, result: Result) -> dict[DeductionKind, Cents]:
    """How much more of each kind was taken than the rule set asks. Less is negative.

    Of the kinds that the rule set says nothing about, it gives only what no usual schedule would explain.
    """
    if hand.called_off or result.by_ruling:
        return {}
    rules, taken, gone = hand.table_rules, hand.dropped_by_kind, Counter[int]()
    for each in hand.deductions:
        gone[each.pot or 1] += each.amount if each.taken else 0
    pots = [Pot(pot.number, pot.amount + pot.deducted + gone[pot.number], pot.seats) for pot in result.pots]
    is_set = {
        DeductionKind.RAKE: rules.rake.is_taken,
        DeductionKind.JACKPOT: rules.jackpot.steps,
        DeductionKind.RUN_FEE: rules.run_fee,
    }
    unexplained = _unexplained(hand, pots, {kind: taken[kind] for kind in taken if not is_set.get(kind)})
    if not hand.counted:
        excess = _stated_rake(hand) - _cap(hand)
        return unexplained | {DeductionKind.RAKE: excess} if excess > 0 else unexplained
    for each in suggested_drop(hand, pots, hand.runs_of_each_board(result.runs)):
        taken[each.kind] -= each.amount
    return unexplained | {kind: amount for kind, amount in taken.items() if amount and is_set.get(kind)}


def _unexplained(hand: Hand, pots: Sequence[Pot], taken: dict[DeductionKind, Cents]) -> dict[DeductionKind, Cents]:
    # One small pot may pay the whole table's time.
    if not _is_past_any_cap(taken.get(DeductionKind.TIME, 0), hand.big_blind):
        taken.pop(DeductionKind.TIME, None)
    fees = sum(taken.values())
    if hand.counted:
        return taken if is_unusual(fees, sum(pot.amount for pot in pots), hand.big_blind, hand.chip) else {}
    return taken if _is_past_any_cap(fees, hand.big_blind) else {}


def is_unusual(fees: Cents, pot: Cents, big_blind: Cents, chip: Cents) -> bool:
    """Whether fees are more than any usual rake on this pot, where the house's own schedule is not known."""
    percent = _USUAL_PERCENT if _is_past_any_cap(fees, big_blind) else _HIGHEST_PERCENT
    return fees > pot * percent // 100 + chip  # a house may round up


def _is_past_any_cap(fees: Cents, big_blind: Cents) -> bool:
    return 0 < big_blind * _HIGHEST_CAP <= fees


def _stated_rake(hand: Hand) -> Cents:
    return sum(each.amount for each in hand.deductions if each.kind is DeductionKind.RAKE)


def _cap(hand: Hand) -> Cents:
    """The most rake that the rule set takes from any pot."""
    rake = hand.table_rules.rake
    # Unless it is known how many were dealt in, the table may have been full.
    cap = rake.cap_for(hand.dealt_in) if hand.dealt_in else rake.cap
    highest_step = max(rake.min, *(step.amount for step in rake.steps)) if rake.steps else None
    return min((each for each in (cap, highest_step) if each is not None), default=MOST_MONEY)


def over_the_cap(hand: Hand) -> Iterator[Notice]:
    if (stated := _stated_rake(hand)) > (cap := _cap(hand)):
        message = _("The rake is {stated}, and the rule set takes {cap} at most.")
        yield Notice("rake-over-cap", message.format(stated=hand.money(stated), cap=hand.money(cap)))


def fee_in_words(hand: Hand, pots: Sequence[Pot]) -> str:
    """What an extra run costs, as a sentence for the question that is put to the players."""
    if not hand.table_rules.run_fee:
        return ""
    if amount := run_fee(hand, suggested_rake(hand, pots)):
        return _("Each extra run costs {amount} from the pot.").format(amount=hand.money(amount))
    raked = hand.table_rules.rake.is_taken and not (hand.time_raked or hand.counted)
    return _("The rake is taken again for each extra run.") if hand.table_rules.run_fee == RAKE_AGAIN and raked else ""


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
    message = message.format(amount=hand.money(amount), available=hand.money(available))
    return RunTwiceError("deduction-too-large", message, where)

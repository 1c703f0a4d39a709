"""The drop and the jackpot, in words."""

from collections import Counter

from runtwice.core.drop_rules import JackpotBoard
from runtwice.core.hand import DeductionKind, Hand
from runtwice.core.language import _, listed
from runtwice.core.result import Result
from runtwice.output.terms import deduction_name, run_in_words


def suggested_in_words(hand: Hand, result: Result) -> str:
    """Empty where the rule set asks for nothing."""
    amounts: Counter[DeductionKind] = Counter()
    for each in result.suggested:
        amounts[each.kind] += each.amount
    kinds = listed(f"{deduction_name(kind)} {hand.money(amount)}" for kind, amount in amounts.items())
    return _("The rule set's drop: {kinds}.").format(kinds=kinds) if amounts else ""


def jackpot_in_words(hand: Hand) -> str:
    """Which board counts for a jackpot. Empty where there is only one, or where the hand was called off."""
    jackpot = hand.table_rules.jackpot
    if hand.called_off or not (hand.double_board or len(hand.runs) > 1):
        return ""
    if hand.double_board and not jackpot.bomb_pots:
        return _("By the rule set, a double-board bomb pot cannot win the jackpot.")
    run_again = len(hand.runs) > hand.boards_at_once
    if jackpot.board is None or not run_again:
        return _("The rule set does not say which board counts for a jackpot.")
    return {
        JackpotBoard.FIRST: _("By the rule set, only {board} counts for a jackpot."),
        JackpotBoard.EVERY: _("By the rule set, every board counts for a jackpot."),
        JackpotBoard.NONE: _("By the rule set, no board counts for a jackpot in a hand that is run again."),
    }[jackpot.board].format(board=run_in_words(hand, 1))

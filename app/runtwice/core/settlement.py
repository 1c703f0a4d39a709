"""`check` and `settle`: the one path by which a hand's money is divided."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import lcm

from runtwice.core.awards import Showdown, award_pot, share_pot
from runtwice.core.drop import deduct, over_the_cap, suggested_drop
from runtwice.core.eligibility import may_be_paid, one_burn, question, reasons_against, terms_of
from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named, sentence, times
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.result import Award, Notice, Payout, Pot, Result, UncountedPot, Verdict
from runtwice.core.rule_set import Counting
from runtwice.core.validation import faults, strangers


def check(hand: Hand) -> Result:
    """The verdict and the pots. It needs no runs and no cards."""
    refuse(faults(hand))
    count = count_pots(hand)
    called_off = hand.called_off
    pots, warnings = (count.pots, ()) if called_off else deduct(hand, count.pots)
    warnings += () if called_off else tuple(over_the_cap(hand))
    terms = terms_of(hand, pots)
    if rule := one_burn(hand, terms.runs):
        warnings += (Notice("one-burn", f"{rule.text} ({rule.cite})"),)
    for number, run in enumerate(hand.runs, 1):
        if (run.high or run.low is not None) and not hand.fouled:
            refuse(Showdown(hand, number).conflicts(pots))
    reasons = reasons_against(hand, pots, terms)
    if hand.counted and (total := sum(pot.amount for pot in count.pots)) < hand.pot_at_least:
        message = _("The pot was counted as {total}, and the dealer had seen at least {seen}.")
        warnings += (
            Notice("below-estimate", message.format(total=hand.money(total), seen=hand.money(hand.pot_at_least))),
        )
    result = Result(
        verdict=reasons[0].verdict if reasons else Verdict.ALLOWED,
        reasons=reasons,
        warnings=count.warnings + warnings,
        rules=hand.rules.name,
        runs=terms.runs,
        question=question(hand, terms, count.pots),
        pots=pots if hand.counted else (),
        shares=() if hand.counted else tuple(UncountedPot(pot.number, pot.seats) for pot in pots),
        seats=tuple(Payout(n, count.returned.get(n, 0), 0, None) for n in sorted(seat.seat for seat in hand.seats)),
        payable=may_be_paid(hand, reasons),
        suggested=() if called_off else suggested_drop(hand, count.pots, terms.repeats),
    )
    if called_off and not hand.middle:
        back = sorted(
            (Payout(seat.seat, seat.put_in + seat.dead, 0, None) for seat in hand.seats), key=lambda each: each.seat
        )
        return replace(result, pots=(), seats=tuple(back), warnings=())
    return result


def settle(hand: Hand) -> Result:
    """The verdict and the payouts. A hand that may not be paid gets no awards, and an uncounted one gets shares."""
    checked = check(hand)
    if not checked.payable:
        return checked
    if hand.fouled and hand.middle:
        message = _(
            "Every bet goes back, and it is not known who paid into the middle. The floor must name the amounts."
        )
        raise RunTwiceError("award-needed", message, "middle")
    if hand.fouled:
        return _paid(hand, checked, ())
    refuse(_unfinished(hand, checked.runs))
    terms = terms_of(hand, checked.each_pot)
    if hand.drops_a_board and hand.dropped_board is None and terms.covered:
        message = _("The board with the lowest river is out. Give the three rivers, or say which board it is.")
        raise RunTwiceError("winner-needed", message, "lowest_river")
    showdowns = [Showdown(hand, number) for number in hand.runs_with_winners(terms.runs)]
    if not hand.counted:
        return replace(checked, shares=tuple(share_pot(hand, pot, terms, showdowns) for pot in checked.shares))
    return _paid(hand, checked, tuple(award_pot(hand, pot, terms, showdowns) for pot in checked.pots))


def odd_chip_takers(hand: Hand, pot: UncountedPot) -> Iterator[dict[int, int]]:
    """Who would get each chip that is left over once an uncounted pot is cut into `equal_stacks`, chip by chip.

    Each answer gives the seat for each place of the button that matters. It stops where one more chip would take
    another back.
    """
    terms = terms_of(hand, count_pots(hand).pots)
    showdowns = [Showdown(hand, number) for number in hand.runs_with_winners(terms.runs)]
    buttons = [hand.button] if hand.button else sorted({won.seat for won in pot.awards})
    hands = {button: replace(hand, unit=1, button=button) for button in buttons}
    had = {button: Counter[int]() for button in buttons}
    for chips in range(1, equal_stacks(pot)):
        takers = {}
        for button, each in hands.items():
            paid = award_pot(each, Pot(pot.number, chips, pot.seats), terms, showdowns)
            has = Counter(won.seat for won in paid.awards for _chip in range(won.amount))
            if had[button] - has:
                return
            (takers[button],), had[button] = has - had[button], has
        yield takers


def equal_stacks(pot: UncountedPot) -> int:
    """The fewest equal stacks from which every board's, half's and tie's share can be made up."""
    return lcm(*(won.share.denominator for won in pot.awards))


def settle_by_ruling(hand: Hand, awards: Mapping[int, Cents]) -> Result:
    """The floor names what each seat gets out of the pots. Returns and deductions stand."""
    refuse_uncounted(hand, _("The floor can name amounts only once the hand is counted."))
    checked = check(hand)
    seats = tuple(payout.seat for payout in checked.seats)
    amount = sum(pot.amount for pot in checked.pots)
    refuse([*strangers(hand, awards, "awards"), *misdealt_chips(hand, awards, amount, "awards")])
    named = tuple(Award(1, seat, awards[seat]) for seat in seats if awards.get(seat))
    pot = Pot(1, amount, seats, sum(pot.deducted for pot in checked.pots), named)
    return _paid(hand, replace(checked, payable=True, by_ruling=True), (pot,))


def refuse_uncounted(hand: Hand, message: str) -> None:
    if not hand.counted:
        raise RunTwiceError("count-needed", message, "middle")


def misdealt_chips(hand: Hand, amounts: Mapping[int, Cents], total: Cents, where: str) -> Iterator[Problem]:
    """What is wrong with amounts that a person named: none may be negative, and they must make `total`."""
    if any(amount < 0 for amount in amounts.values()):
        yield Problem("bad-value", _("An amount cannot be negative."), where)
    elif sum(amounts.values()) != total:
        message = _("These add up to {given}, and must add up to {total}.")
        yield Problem(
            "unbalanced", message.format(given=hand.money(sum(amounts.values())), total=hand.money(total)), where
        )


def _paid(hand: Hand, checked: Result, pots: tuple[Pot, ...]) -> Result:
    won: defaultdict[int, Cents] = defaultdict(int)
    for pot in pots:
        for award in pot.awards:
            won[award.seat] += award.amount
    seats = tuple(_payout(hand, each.seat, each.returned, won[each.seat]) for each in checked.seats)
    result = replace(checked, pots=pots, seats=seats, paid=True)
    if not balances(hand, result):
        raise RunTwiceError("unbalanced", _("The payouts do not add up to the money on the table. Call the floor."))
    return result


def balances(hand: Hand, result: Result) -> bool:
    """Whether every cent on the table was returned, won or deducted, and each pot's awards empty it."""
    paid_out = sum(seat.returned + seat.won for seat in result.seats) + sum(pot.deducted for pot in result.pots)
    emptied = all(pot.amount == sum(award.amount for award in pot.awards) for pot in result.pots)
    return emptied and paid_out == hand.total


def _unfinished(hand: Hand, runs: int) -> list[Problem]:
    problems = []
    if hand.table_rules.count is Counting.REQUIRED and not hand.counted:
        problems.append(Problem("count-needed", _("This room counts every pot before it is paid."), "middle"))
    if (len(hand.runs) or 1) != runs and not hand.first_board_only:
        message = _("It is to be run {times}, but the number of boards given is {count}.")
        if hand.double_board and runs > 2:
            message = _("That makes {runs} runs of the two boards together, but the number given is {count}.")
        elif hand.several_boards:
            message = _("That makes {runs} boards, but the number given is {count}.")
        problems.append(
            Problem("run-count", message.format(times=times(runs), runs=runs, count=len(hand.runs)), "runs")
        )
    elif runs > hand.boards_at_once and (hand.best_hand_wins or hand.drops_a_board):
        message = _("This game can be paid only on its own {boards} boards.").format(boards=hand.boards_at_once)
        problems.append(Problem("run-count", message, "runs"))
    if owing := hand.yet_to_call:
        message = _("{seats} did not match the bet, and did not fold or go all-in.")
        problems.append(Problem("unmatched-bet", sentence(message.format(seats=seats_named(owing))), "seats"))
    return problems


def _payout(hand: Hand, number: int, returned: Cents, won: Cents) -> Payout:
    seat = hand.seat(number)
    return Payout(number, returned, won, None if hand.middle else returned + won - seat.put_in - seat.dead)

"""An uncounted pot in words: who gets what part of it, and how to cut the stacks."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Half, Share, UncountedPot
from runtwice.core.rule_set import SpareChips
from runtwice.output.terms import run_in_words, runs_of_each_board


class Stack(NamedTuple):
    """One of the stacks that a pot is cut into."""

    run: int
    seat: int
    share: Fraction


def share_name(share: Fraction) -> str:
    """`half`, or `3/8`."""
    names = {(1, 1): _("all"), (1, 2): _("half"), (1, 3): _("a third"), (2, 3): _("two thirds")}
    names |= {(1, 4): _("a quarter"), (3, 4): _("three quarters")}
    return names.get((share.numerator, share.denominator), str(share))


def brief_share(share: Fraction) -> str:
    """`half`, or `3/4`, where there is no room for more words."""
    return share_name(share) if share.denominator <= 2 else str(share)


def share_or_none(share: Fraction | None) -> str:
    """For a cell of a table."""
    return sentence(brief_share(share)) if share else _("None")


def pot_if_several(number: int, pots: int) -> str:
    return pot_name(number, pots) if pots > 1 else ""


def seat_in_pot(seat: int, pot: str) -> str:
    """`Seat 3, main pot`."""
    return (_("Seat {seat}, {pot}") if pot else _("Seat {seat}")).format(seat=seat, pot=pot)


def shares_by_seat(pot: UncountedPot) -> dict[int, Fraction]:
    seats = dict.fromkeys(won.seat for won in pot.awards)
    return {seat: sum((won.share for won in pot.awards if won.seat == seat), Fraction()) for seat in seats}


def shares_in_words(pot: UncountedPot, pots: int) -> str:
    """`of the main pot, half to seat 3 and half to seat 7`."""
    each = (
        _("{share} to seat {seat}").format(share=share_name(s), seat=seat) for seat, s in shares_by_seat(pot).items()
    )
    words = _("of the {pot}, {shares}") if pots > 1 else "{shares}"
    return words.format(pot=pot_name(pot.number, pots), shares=listed(each))


def stacks_of(pot: UncountedPot) -> list[Stack]:
    """From left to right. A pot that one seat scoops is not cut."""
    if len(seats := shares_by_seat(pot)) == 1:
        return [Stack(0, next(iter(seats)), Fraction(1))]
    return [Stack(won.run, won.seat, won.share) for won in pot.awards]


def cutting_steps(hand: Hand, pot: UncountedPot) -> Iterator[str]:
    """The cuts that `settle` would make in a counted pot, in the same order, each with its odd chip."""
    if len(shares_by_seat(pot)) < 2:
        return
    runs = sorted({won.run for won in pot.awards})
    to_first = hand.table_rules.spare_chips is SpareChips.FIRST
    each = runs_of_each_board(hand) if len(runs) > 2 else 1
    if each > 1:
        yield _("Halve it between the two boards. An odd chip goes with board 1.")
        if each == 2:
            yield _("Halve each board's stack between its runs. An odd chip goes with run 1.")
        else:
            odd = _("Odd chips all go with run 1.") if to_first else _("Odd chips go one to a run, from run 1.")
            yield _("Cut each board's stack into {count} equal stacks. {odd}").format(count=each, odd=odd)
    elif len(runs) == 2:
        yield _("Halve it. An odd chip goes with board 1.")
    elif len(runs) > 2:
        odd = _("Odd chips all go with board 1.") if to_first else _("Odd chips go one to a board, from board 1.")
        yield _("Cut it into {count} equal stacks. {odd}").format(count=len(runs), odd=odd)
    for run in runs:
        words = _("the stack for {board}") if each > 1 else _("{board}'s stack")
        stack = words.format(board=run_in_words(hand, run)) if len(runs) > 1 else _("it")
        yield from _cuts_on_a_board(hand, [won for won in pot.awards if won.run == run], stack)


def _cuts_on_a_board(hand: Hand, winners: list[Share], stack: str) -> Iterator[str]:
    if winners[0].half:
        yield _("Halve {stack}, high and low. An odd chip goes high.").format(stack=stack)
    for half, part in ((None, stack), (Half.HIGH, _("the high half")), (Half.LOW, _("the low half"))):
        if len(tied := [won.seat for won in winners if won.half is half]) > 1:
            first = seats_named(tied[:1]) if hand.button else _("the first after the button")
            words = _("Split {part} between {seats}. An odd chip goes to {first}.")
            if len(tied) > 2:
                words = _("Split {part} among {seats}. Odd chips go one each, clockwise from {first}.")
            yield words.format(part=part, seats=seats_named(tied), first=first)

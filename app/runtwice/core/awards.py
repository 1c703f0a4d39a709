"""Dividing one pot: boards first, then high and low, then ties. Each step rounds for itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from runtwice.core.games import MOST_SEATS
from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named, sentence
from runtwice.core.money import Cents, divide
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Award, Division, Half, Pot, Share, Step, UncountedPot
from runtwice.core.rule_book import Topic
from runtwice.core.rule_set import SpareChips
from runtwice.core.showdown import Showdown
from runtwice.core.terms import Terms

_Steps: TypeAlias = Iterator[Award | Division]

_RULE_FOR = {Step.BOARDS: Topic.BOARD_CHIP, Step.HALVES: Topic.HILO_CHIP, Step.TIE: Topic.TIE_CHIP}


def award_pot(hand: Hand, pot: Pot, terms: Terms, showdowns: Sequence[Showdown]) -> Pot:
    """The pot, with its awards and the divisions that led to them."""
    if not pot.amount:
        return pot
    followed = len(showdowns) > 1 and _follows_side_pot(hand, pot, terms, showdowns[0])
    boards = showdowns if followed or terms.covers(pot) else showdowns[:1]
    award = _award_double_board if hand.double_board and len(boards) > 2 else _award_boards
    steps = list(award(hand, pot.amount, terms.runners if followed else pot.seats, boards))
    awards = tuple(step for step in steps if isinstance(step, Award))
    divisions = tuple(step for step in steps if isinstance(step, Division))
    return Pot(pot.number, pot.amount, pot.seats, pot.deducted, awards, divisions, followed)


def share_pot(hand: Hand, pot: UncountedPot, terms: Terms, showdowns: Sequence[Showdown]) -> UncountedPot:
    """By the same steps, on a pot of so many parts that none of them leaves an odd one."""
    parts = len(showdowns) * len(Half) * lcm(*range(1, MOST_SEATS + 1))
    paid = award_pot(replace(hand, unit=1), Pot(pot.number, parts, pot.seats), terms, showdowns)
    shares = tuple(
        Share(won.run, won.seat, Fraction(won.amount, parts), won.half, won.hand, won.cards, won.category)
        for won in paid.awards
    )
    return UncountedPot(pot.number, pot.seats, shares, paid.followed_side_pot)


def _follows_side_pot(hand: Hand, pot: Pot, terms: Terms, first: Showdown) -> bool:
    """If the short stack wins none of an earlier pot on the first board, the runners run that pot too."""
    if not (hand.table_rules.main_follows_side and terms.covered and pot.number < terms.covered[0].number):
        return False
    high, low = first.winners(pot.seats)
    return set(high + low) <= set(terms.runners)


def _award_double_board(hand: Hand, amount: Cents, seats: Sequence[int], showdowns: Sequence[Showdown]) -> _Steps:
    """Between the two boards, and then each half among its runs. That division names the first of them."""
    yield (halves := _division(hand, Step.BOARDS, amount, 2))
    each = len(showdowns) // 2
    for share, runs in zip(halves.shares, (showdowns[:each], showdowns[each:]), strict=True):
        yield from _award_boards(hand, share, seats, runs, runs[0].number)


def _award_boards(
    hand: Hand, amount: Cents, seats: Sequence[int], showdowns: Sequence[Showdown], first: int | None = None
) -> _Steps:
    boards = _division(hand, Step.BOARDS, amount, len(showdowns), first)
    if len(showdowns) > 1:
        yield boards
    for showdown, share in zip(showdowns, boards.shares, strict=True):
        yield from _award_board(hand, share, seats, showdown)


def _award_board(hand: Hand, amount: Cents, seats: Sequence[int], showdown: Showdown) -> _Steps:
    high, low = showdown.winners(seats)
    if not low or low == high:
        yield from _award_winners(hand, amount, high, showdown, None)
        return
    halves = _division(hand, Step.HALVES, amount, 2, showdown.number)
    yield halves
    for half, winners, share in zip(Half, (high, low), halves.shares, strict=True):
        yield from _award_winners(hand, share, winners, showdown, half)


def _award_winners(hand: Hand, amount: Cents, winners: Sequence[int], showdown: Showdown, half: Half | None) -> _Steps:
    shares: Sequence[Cents] = [amount]
    if len(winners) > 1:
        winners = clockwise(winners, hand.button or MOST_SEATS)
        tie = _division(hand, Step.TIE, amount, len(winners), showdown.number, half, winners)
        if hand.button is None and any(tie.odd):
            message = _("{seats} tie on board {run} with an odd chip, so the button is needed.")
            message = sentence(message.format(seats=seats_named(winners), run=showdown.number))
            raise RunTwiceError("button-needed", message, "button")
        yield tie
        shares = tie.shares
    for seat, share in zip(winners, shares, strict=True):
        if share:
            yield Award(showdown.number, seat, share, half, *showdown.shown(seat, half))


def clockwise(seats: Sequence[int], button: int) -> tuple[int, ...]:
    """From the first seat after the button round to the button itself."""
    return tuple(sorted(seats, key=lambda seat: (seat - button - 1) % MOST_SEATS))


def _division(
    hand: Hand,
    step: Step,
    amount: Cents,
    ways: int,
    run: int | None = None,
    half: Half | None = None,
    seats: tuple[int, ...] = (),
) -> Division:
    chip = hand.chip
    to_first = step is Step.BOARDS and hand.table_rules.spare_chips is SpareChips.FIRST
    shares = divide(amount, ways, chip, all_spare_to_first=to_first)
    even = shares[-1] // chip * chip  # the last in line never gets a spare chip
    odd = tuple(share - even for share in shares)
    return Division(step, shares, odd, hand.table_rules.cite(_RULE_FOR[step]), run, half, seats)

"""What a dealer's hands do with the chips, in words: building the pots, and cutting one that nobody counted."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, islice
from math import lcm
from typing import NamedTuple

from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, ngettext, seats_named, sentence
from runtwice.core.money import Cents
from runtwice.core.pots import bets_in_each_pot, pot_name
from runtwice.core.result import Result, UncountedPot, shares_by_seat
from runtwice.core.settlement import equal_stacks, odd_chip_takers
from runtwice.features.hands.explanation import share_name

_NAMED_CUTS = 4  # halves, thirds and quarters
_MOST_ODD_CHIPS = 11  # that are named one by one


def building_steps(hand: Hand, result: Result) -> Iterator[str]:
    """How the bets become a main pot and side pots, and what goes back. There are no steps if they all make one pot."""
    bets = bets_in_each_pot(hand, result.pots) if result.pots and not (result.by_ruling or hand.fouled) else []
    if not any(bets[1:]):
        return
    everyone = tuple(seat.seat for seat in hand.live)
    for pot, taken in zip(result.pots, bets, strict=True):
        by_amount = groupby(sorted(taken, key=lambda seat: -taken[seat]), taken.__getitem__)
        parts = [_from_each(hand, amount, list(seats)) for amount, seats in by_amount]
        if dead := sum(seat.dead for seat in hand.seats if pot.number == 1):
            parts.append(_("the {amount} of dead money").format(amount=hand.money(dead)))
        in_it = (each for each in hand.middle if set(each.seats or everyone) & set(everyone) == set(pot.seats))
        if middle := sum(each.amount or 0 for each in in_it):
            parts.append(_("the {amount} in the middle").format(amount=hand.money(middle)))
        is_the_rest = pot.number > 1 and taken and not any(bets[pot.number :]) and not result.returned
        words = _("{pot}, {total}: what is left, {parts}.") if is_the_rest else _("{pot}, {total}: take {parts}.")
        name, total = pot_name(pot.number, len(result.pots)), hand.money(pot.amount + pot.deducted)
        yield sentence(words.format(pot=name, total=total, parts=_(", plus ").join(parts)))
    for seat, amount in result.returned.items():
        yield _("{amount} goes back to seat {seat}.").format(amount=hand.money(amount), seat=seat)


def _from_each(hand: Hand, amount: Cents, seats: list[int]) -> str:
    words = ngettext("{amount} from {seats}", "{amount} each from {seats}", len(seats))
    return words.format(amount=hand.money(amount), seats=seats_named(seats))


def stacks_by_seat(pot: UncountedPot) -> dict[int, int]:
    """How many equal stacks each seat gets by the shortest cut, the smallest share first."""
    shares = shares_by_seat(pot)
    stacks = lcm(*(share.denominator for share in shares.values()))
    stacks = stacks if stacks <= _NAMED_CUTS else equal_stacks(pot)
    return {seat: int(shares[seat] * stacks) for seat in sorted(shares, key=lambda seat: (shares[seat], seat))}


def shortest_cut(pot: UncountedPot) -> str:
    """Each seat's whole share in one sentence, as in `A quarter to seat 4, the rest to seat 7`."""
    stacks = stacks_by_seat(pot)
    *smaller, largest = stacks
    total = sum(stacks.values())
    if not smaller:
        return _("All to seat {seat}").format(seat=largest)

    def amount(count: int) -> str:
        if total <= _NAMED_CUTS:
            return share_name(Fraction(count, total))
        return ngettext("{count} stack", "{count} stacks", count).format(count=_in_words(count))

    is_even = len(set(stacks.values())) == 1
    parts = []
    for count, equal in groupby(stacks if is_even else smaller, stacks.__getitem__):
        seats = list(equal)
        words = ngettext("{share} to {seats}", "{share} each to {seats}", len(seats))
        parts.append(words.format(share=amount(count), seats=seats_named(seats)))
    parts += [] if is_even else [_("the rest to seat {seat}").format(seat=largest)]
    if total <= _NAMED_CUTS:
        return sentence(", ".join(parts))
    return _("Cut it in {total}: {parts}").format(total=_in_words(total), parts="; ".join(parts))


class OddChips(NamedTuple):
    """Who gets the chips that the shortest cut leaves over."""

    words: str = ""
    are_all_told: bool = True
    want_the_button: bool = False  # to tell the rest


def odd_chips(hand: Hand, pot: UncountedPot) -> OddChips:
    """Says who gets the odd chips, so that the shortest cut gives what `settle` would if the pot were counted."""
    if len(stacks := stacks_by_seat(pot)) < 2:
        return OddChips()
    most, takers = equal_stacks(pot) - 1, list[int]()
    tied: list[int] = []
    for by_button in islice(odd_chip_takers(hand, pot), _MOST_ODD_CHIPS):
        if len(seats := sorted(set(by_button.values()))) > 1:
            tied = seats
            break
        takers += seats
    # Boards, halves and ties each round for themselves, so the shares alone may not show every odd chip.
    is_same_cut = most + 1 == sum(stacks.values())
    if not takers:
        words = _("An odd chip goes to {to}.")
        if not is_same_cut:
            words = _("One chip left over from a cut in {cut} goes to {to}.")
        to = _("the first of {seats} after the button").format(seats=seats_named(tied))
        return OddChips(words.format(cut=_in_words(most + 1), to=to), most == 1, most > 1)
    if len(set(takers)) > 1:
        words = _("{chips} go in turn to seats {seats}.")
    elif len(takers) == most > 1:
        words = _("{chips} go to seat {seat}.")
    elif len(takers) > 1:
        words = _("up to {count} {chips} go to seat {seat}.")
    elif is_same_cut:
        words = _("an odd chip goes to seat {seat}.")
    else:
        words = _("the first of the {chips} goes to seat {seat}.")
    chips = _("odd chips") if is_same_cut else _("chips left over from a cut in {cut}")
    chips = chips.format(cut=_in_words(most + 1))
    words = words.format(chips=chips, seats=listed(takers), seat=takers[0], count=_in_words(len(takers)))
    return OddChips(sentence(words), len(takers) == most, bool(tied))


def _in_words(count: int) -> str:
    """A count as a word, so that it is not taken for a seat."""
    names = _("one two three four five six seven eight nine ten eleven twelve").split()
    return names[count - 1] if count <= len(names) else str(count)

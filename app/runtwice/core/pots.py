"""From what each seat put in to the pots, and who can win each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Notice, Pot


@dataclass(frozen=True, slots=True)
class PotCount:
    """The money on the table, as far as it is counted, before any deduction."""

    returned: dict[int, Cents]
    pots: tuple[Pot, ...]
    warnings: tuple[Notice, ...]


def count_pots(hand: Hand) -> PotCount:
    returned = uncalled_bet(hand)
    matched = {seat.seat: seat.put_in - returned.get(seat.seat, 0) for seat in hand.seats}
    live = sorted(seat.seat for seat in hand.live)

    amounts = defaultdict(int, {tuple(live): sum(seat.dead for seat in hand.seats)})
    levels = sorted({matched[seat] for seat in live})
    for below, level in pairwise([0, *levels]):
        eligible = tuple(seat for seat in live if matched[seat] >= level)
        amounts[eligible] += sum(min(amount, level) - below for amount in matched.values() if amount > below)

    warnings = []
    if left_over := sum(amount - levels[-1] for amount in matched.values() if amount > levels[-1]):
        amounts[eligible] += left_over
        message = _("Folded seats put in {amount} more than any live seat. It joins the last pot.")
        warnings.append(Notice("folded-above-live", message.format(amount=hand.money(left_over))))

    uncounted = set()
    for pot in hand.middle:
        eligible = tuple(seat for seat in live if pot.seats is None or seat in pot.seats)
        amounts[eligible] += pot.amount or 0
        if pot.amount is None:
            uncounted.add(eligible)

    return PotCount(returned, _numbered(amounts, uncounted), tuple(warnings))


def bets_in_each_pot(hand: Hand, pots: Sequence[Pot]) -> list[dict[int, Cents]]:
    """How much of what stands in front of each seat goes into each of these pots."""
    returned = uncalled_bet(hand)
    left = {seat.seat: seat.put_in - returned.get(seat.seat, 0) for seat in hand.seats}
    taken = []
    for pot in pots:
        level = min(left[seat] for seat in pot.seats)
        if all(left[seat.seat] <= level for seat in hand.live):  # it is the last, so it takes all that was folded
            level = max(left.values())
        taken.append({seat: min(amount, level) for seat, amount in left.items() if amount and level})
        left = {seat: max(0, amount - level) for seat, amount in left.items()}
    return taken


def uncalled_bet(hand: Hand) -> dict[int, Cents]:
    *_others, second, first = sorted(hand.seats, key=lambda seat: seat.put_in)
    return {first.seat: first.put_in - second.put_in} if first.put_in > second.put_in else {}


def _numbered(amounts: dict[tuple[int, ...], Cents], uncounted: set[tuple[int, ...]]) -> tuple[Pot, ...]:
    groups = sorted((seats for seats, amount in amounts.items() if amount or seats in uncounted), key=len, reverse=True)
    for wider, narrower in pairwise(groups):
        if not set(narrower) < set(wider):
            message = _("One pot is for {wider} and another for {narrower}. A side pot cannot bring in a new seat.")
            message = message.format(wider=seats_named(wider), narrower=seats_named(narrower))
            raise RunTwiceError("pots-not-nested", message, "middle")
    return tuple(Pot(number, amounts[seats], seats) for number, seats in enumerate(groups, 1))


def pot_name(number: int, pots: int) -> str:
    """A pot's name as a dealer says it: `pot`, `main pot`, `side pot`, `second side pot`."""
    if number == 1:
        return _("main pot") if pots > 1 else _("pot")
    if pots <= 2:
        return _("side pot")
    names = {1: _("first side pot"), 2: _("second side pot"), 3: _("third side pot")}
    return names.get(number - 1) or _("{number}th side pot").format(number=number - 1)


def no_such_pot(number: int, pots: int, where: str) -> RunTwiceError:
    message = _("There is no pot {number}: this hand has {pots}, and the main pot is 1.")
    return RunTwiceError("bad-value", message.format(number=number, pots=pots), where)

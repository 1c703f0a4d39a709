"""Changes to a result that the table has already shown, by whatever path they were made."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from runtwice.books.debts import stored_amounts
from runtwice.books.payloads import Showing
from runtwice.core.money import Cents, decimal
from runtwice.core.result import AnyPot, Half, Pot, Result, UncountedPot, shares_by_seat

SLIP = timedelta(seconds=5)  # for so long, the dealer may undo an agreement or a result with no review


class SecondThought(NamedTuple):
    """One change to what some seat was due."""

    old: Showing
    new: Showing
    needs_review: bool

    @property
    def moved(self) -> Cents:
        """The chips that it moves, which is 0 if either result was not counted."""
        return _moved(self.old, self.new)


def chips_moved(before: Mapping[Any, Cents], after: Mapping[Any, Cents]) -> Cents:
    """The size of a change: all that seats gain by it, or all that they lose, whichever is more."""
    change = Counter(after)
    change.subtract(before)
    return max((+change).total(), (-change).total())


def with_result(shown: Sequence[Showing], result: Result, dealer: str, at: datetime) -> tuple[Showing, ...]:
    """Adds a decided result, unless every seat is due what it was by the last one."""
    pots = [pot for pot in result.each_pot if pot.contested]
    winners = tuple((pot.seats, tuple((each.run, each.half, each.seat) for each in pot.awards)) for pot in pots)
    winners = next((each.winners for each in reversed(shown) if _has_winners(each, pots)), winners)
    pushed = {each.seat: decimal(each.won + each.returned) for each in result.seats if each.won + each.returned}
    now = Showing(at, dealer, winners, pushed if result.counted else None, tuple(map(_shares, result.shares)))
    if shown and (shown[-1].amounts, shown[-1].shares) == (now.amounts, now.shares):
        return *shown[:-1], Showing(shown[-1].at, shown[-1].dealer, winners, now.amounts, now.shares)
    return *shown, now


def _has_winners(earlier: Showing, pots: Sequence[AnyPot]) -> bool:
    """Whether these pots have the same winners. The button orders a tie, so the order does not count."""
    return [seats for seats, _named in earlier.winners] == [pot.seats for pot in pots] and all(
        _is_won_by(pot, set(named)) for pot, (_seats, named) in zip(pots, earlier.winners, strict=True)
    )


def _is_won_by(pot: AnyPot, named: set[tuple[int, Half | None, int]]) -> bool:
    """A pot that is too small to go round has no award for a winner whose board, half or share gets no chip."""
    won = {(each.run, each.half, each.seat) for each in pot.awards}
    if isinstance(pot, Pot) and (not pot.amount or any(0 in each.shares for each in pot.divisions)):
        paid = {each[:2] for each in won}
        tied = {(each.run, each.half, seat) for each in pot.divisions for seat in each.seats}
        named = {each for each in named if each in won or (each[:2] in paid and each not in tied)}
    return won == named


def _shares(pot: UncountedPot) -> dict[int, str]:
    return {seat: str(share) for seat, share in sorted(shares_by_seat(pot).items())}


def second_thoughts(shown: Sequence[Showing]) -> Iterator[SecondThought]:
    """Each change among these results. To count a pot, or to drop its count, changes nothing by itself."""
    for place, new in enumerate(shown[1:], 1):
        old = shown[place - 1]
        counts = [each for each in shown[:place] if each.amounts is not None and each.winners == new.winners]
        if old.winners == new.winners:
            if new.amounts is None or not counts or counts[-1].amounts == new.amounts:
                continue
            old = counts[-1]
        # Both are measured from the first result, so that many small steps or quick ones add up.
        is_harmless = _is_slip(shown[0], new) or (old.winners == new.winners and _is_harmless_recount(counts[0], new))
        yield SecondThought(old, new, not is_harmless)


def _is_slip(first: Showing, new: Showing) -> bool:
    return timedelta() <= new.at - first.at < SLIP


def _is_harmless_recount(first: Showing, new: Showing) -> bool:
    """Whether a recount came at once, or moves less than a tenth of the chips."""
    return _is_slip(first, new) or 10 * _moved(first, new) < sum(stored_amounts(first.amounts or {}).values())


def _moved(old: Showing, new: Showing) -> Cents:
    if old.amounts is None or new.amounts is None:
        return 0
    return chips_moved(stored_amounts(old.amounts), stored_amounts(new.amounts))

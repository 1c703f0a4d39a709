"""Each seat's exact equity at the agreement, its outs, and what it could expect to be paid."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from runtwice.analysis.deals import Runouts
from runtwice.analysis.outs import Outs, next_card
from runtwice.analysis.shares import Deals
from runtwice.core.result import Pot
from runtwice.progress import Progress, unwatched


@dataclass(frozen=True, slots=True)
class PotOdds:
    """Each seat's equity and outs in one pot."""

    pot: Pot
    equity: Mapping[int, Fraction]  # by seat: the share of the pot that it can expect
    outs: Mapping[int, Outs]  # empty before the flop, on the river, and where nobody contests the pot


@dataclass(frozen=True, slots=True)
class Odds:
    """The exact odds of one all-in, pot by pot."""

    boards: int  # how many were counted
    pots: tuple[PotOdds, ...]

    def equity(self, seat: int) -> Fraction:
        """In the main pot."""
        return self.pots[0].equity.get(seat, Fraction(0))

    def expected(self, seat: int) -> Fraction:
        """Cents, from all the pots, after deductions and before odd chips."""
        return sum((each.pot.amount * each.equity[seat] for each in self.pots if seat in each.equity), Fraction(0))


def count_odds(dealer: Runouts, progress: Progress = unwatched) -> Odds:
    spot = dealer.spot
    coming = next_card(spot)
    equities = {pot.number: _on_one_board(dealer, pot) for pot in spot.pots}
    # More runs change nobody's equity, except in a pot that may follow the side pot.
    following = [pot for pot in spot.pots if spot.runs > 1 and spot.left_to_chance and spot.may_follow(pot)]
    for done, seat in enumerate(spot.terms.runners if following else ()):
        progress(done, len(spot.terms.runners))
        twice = dealer.twice(seat)
        for pot in following:
            equities[pot.number][seat] = _with_runs(spot.runs, equities[pot.number][seat], _equity(twice, pot, seat))
    pots = (
        PotOdds(pot, equities[pot.number], coming.outs(pot.seats) if coming and pot.contested else {})
        for pot in spot.pots
    )
    return Odds(comb(len(spot.unseen), spot.to_come), tuple(pots))


def _on_one_board(dealer: Runouts, pot: Pot) -> dict[int, Fraction]:
    return {seat: _equity(dealer.once, pot, seat) if pot.contested else Fraction(1) for seat in pot.seats}


def _equity(deals: Deals, pot: Pot, seat: int) -> Fraction:
    return Fraction(int(deals.share(pot, seat) @ deals.ways), deals.whole * int(deals.ways.sum()))


def _with_runs(runs: int, once: Fraction, twice: Fraction) -> Fraction:
    """Every later board is worth the same as the second, so one run and two tell what any number is worth."""
    later_board = 2 * twice - once
    return (once + (runs - 1) * later_board) / runs

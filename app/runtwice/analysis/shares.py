"""Each seat's share of a pot, on many deals at once. It follows `core.awards`, as if chips could be cut to any size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from runtwice.analysis.boards import Boards
from runtwice.analysis.ranks import Numbers
from runtwice.analysis.spot import Spot
from runtwice.analysis.strengths import NO_HAND, Strengths
from runtwice.core.result import Pot

# Shares are whole numbers of parts, and so exact: half of this divides evenly among up to ten seats.
WHOLE = 5040

Shares: TypeAlias = Mapping[int, Numbers]  # by seat


def divided(highs: Numbers, lows: Numbers | None) -> Numbers:
    """The parts that each row wins in each column: the best high, and the best low where there is one."""
    shares = _to_the_best(highs)
    if lows is None:
        return shares
    return np.where(lows.max(axis=0) > NO_HAND, (shares + _to_the_best(lows)) // 2, shares)


def _to_the_best(strengths: Numbers) -> Numbers:
    best = strengths == strengths.max(axis=0)
    shares: Numbers = best * (WHOLE // best.sum(axis=0, dtype=np.int16))
    return shares


class Showdowns:
    """The seats' hands turned up on many boards."""

    def __init__(self, hands: Mapping[int, Strengths], boards: Boards) -> None:
        self._highs = {seat: hand.high(boards) for seat, hand in hands.items()}
        self._lows = {seat: low for seat, hand in hands.items() if (low := hand.low(boards)) is not None}
        self._shares: dict[tuple[int, ...], Shares] = {}

    def among(self, seats: tuple[int, ...]) -> Shares:
        if seats not in self._shares:
            highs = np.array([self._highs[seat] for seat in seats])
            lows = np.array([self._lows[seat] for seat in seats]) if self._lows else None
            self._shares[seats] = dict(zip(seats, divided(highs, lows), strict=True))
        return self._shares[seats]


@dataclass(frozen=True, slots=True)
class Deals:
    """Many ways in which the hand can end: one board from each run, and how many real deals that stands for."""

    spot: Spot
    runs: Sequence[Showdowns]
    ways: Numbers

    @property
    def whole(self) -> int:
        return WHOLE * len(self.runs)

    def share(self, pot: Pot, seat: int) -> Numbers:
        """The parts of a contested pot, out of `whole`, that a seat takes in each deal."""
        if pot in self.spot.terms.covered:
            return self._over_all_runs(pot.seats, seat)
        on_the_first = self.runs[0].among(pot.seats)[seat].astype(np.int64) * len(self.runs)
        runners = self.spot.terms.runners
        if not self.spot.may_follow(pot) or seat not in runners:
            return on_the_first
        return np.where(follows(self.spot, pot, self.runs[0]), self._over_all_runs(runners, seat), on_the_first)

    def _over_all_runs(self, seats: tuple[int, ...], seat: int) -> Numbers:
        total: Numbers = np.sum([run.among(seats)[seat] for run in self.runs], axis=0, dtype=np.int64)
        return total


def follows(spot: Spot, pot: Pot, first: Showdowns) -> np.ndarray:
    """Where only runners win anything of this pot on the first board."""
    short_stacks = [share for seat, share in first.among(pot.seats).items() if seat not in spot.terms.runners]
    return np.asarray(np.sum(short_stacks, axis=0) == 0)

"""One run against more: how often a seat takes all, some or none, and how widely its payout swings."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from runtwice.analysis.deals import Runouts
from runtwice.analysis.shares import Deals
from runtwice.progress import Progress, unwatched

SEED = 2
BATCHES, BATCH = 10, 20_000
_SURE_95 = 1.96  # standard errors


class Sampling(NamedTuple):
    """The error of a sampled figure, 19 times in 20."""

    seed: int
    share_error: float  # in any of all, some and none, as a fraction of the deals
    spread_error: float  # cents


@dataclass(frozen=True, slots=True)
class Swing:
    """The count of deals in which a seat takes all, some or none of the contested pots that it is in."""

    runs: int
    all: int
    some: int
    none: int
    spread: float  # the standard deviation of its payout, in cents
    sampling: Sampling | None  # None: every deal was counted

    @property
    def deals(self) -> int:
        return self.all + self.some + self.none


def count_swings(dealer: Runouts, runs: int, progress: Progress = unwatched) -> Mapping[int, Swing]:
    """By seat. One run and two are counted in full, whatever the game and however many seats. More are sampled."""
    tallies = {seat: _Tally(seat) for seat in dealer.spot.holes}
    if runs == 1:
        return {seat: tally.add(dealer.once).swing(runs) for seat, tally in tallies.items()}
    if runs == 2:
        for done, (seat, tally) in enumerate(tallies.items()):
            progress(done, len(tallies))
            tally.add(dealer.twice(seat))
    else:
        chance = np.random.default_rng(SEED)
        for done in range(BATCHES):
            progress(done, BATCHES)
            deals = dealer.at_random(runs, BATCH, chance)
            for tally in tallies.values():
                tally.add(deals)
    return {seat: tally.swing(runs, sampled=runs > 2) for seat, tally in tallies.items()}


class _Tally:
    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._taken: Counter[str] = Counter()
        self._payouts: list[np.ndarray] = []
        self._ways: list[np.ndarray] = []

    def add(self, deals: Deals) -> "_Tally":
        pots = deals.spot.contested_by(self._seat)
        shares = np.array([deals.share(pot, self._seat) for pot in pots])
        everything, nothing = (shares == deals.whole).all(axis=0), (shares == 0).all(axis=0)
        for taken, where in {"all": everything, "some": ~everything & ~nothing, "none": nothing}.items():
            self._taken[taken] += int(deals.ways[where].sum())
        self._payouts.append(np.array([pot.amount for pot in pots]) @ (shares / deals.whole))
        self._ways.append(deals.ways)
        return self

    def swing(self, runs: int, *, sampled: bool = False) -> Swing:
        payouts, ways = np.concatenate(self._payouts), np.concatenate(self._ways)
        squares = (payouts - np.average(payouts, weights=ways)) ** 2
        spread = sqrt(np.average(squares, weights=ways))
        sampling = None
        if sampled:
            margin = _SURE_95 / sqrt(len(payouts))
            sampling = Sampling(SEED, margin / 2, margin * float(squares.std()) / (2 * spread) if spread else 0.0)
        return Swing(runs, self._taken["all"], self._taken["some"], self._taken["none"], spread, sampling)

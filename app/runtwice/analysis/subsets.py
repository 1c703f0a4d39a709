"""Every way to draw some cards, and the exact count of pairs of draws that share no card."""

from math import comb

import numpy as np

from runtwice.analysis.ranks import Numbers


def subsets(cards: int, size: int) -> Numbers:
    """One column for each way to draw `size` of so many cards, with those that use only low numbers first."""
    if size == 0:
        return np.zeros((0, 1), dtype=np.int8)
    smaller = subsets(cards, size - 1)
    below = [comb(top, size - 1) for top in range(cards)]  # how many draws have each card as their top one
    tops = np.arange(cards, dtype=np.int8).repeat(below)
    return np.vstack([np.hstack([smaller[:, :count] for count in below]), tops])


def without_one(cards: int, size: int) -> list[Numbers]:
    """For each size up to this: where each draw lands among the next smaller draws, as each card is taken out."""
    # The draws with one top card stand together, and under that card they repeat the start of the smaller draws.
    levels: list[Numbers] = [np.zeros((0, 1), dtype=np.int32)]
    for drawn in range(1, size + 1):
        below = [comb(top, drawn - 1) for top in range(cards)]
        top_kept = np.hstack([levels[-1][:, :count] + count for count in below])
        top_taken = np.concatenate([np.arange(count, dtype=np.int32) for count in below])
        levels.append(np.vstack([top_kept, top_taken]))
    return levels


class DisjointPairs:
    """The pairs of draws that share no card, as two runs from one deck do.

    By inclusion and exclusion, the pairs that share none are: all pairs, less those that share a given card,
    plus those that share a given two, and so on. The pairs that share given cards are easy to count:
    the first draws that hold them, times the second draws that hold them.
    """

    def __init__(self, cards: int, size: int) -> None:
        self._cards, self._size = cards, size
        self._without_one = without_one(cards, size)

    def count(self, outcomes: Numbers) -> Numbers:
        """Given each draw's outcome, `count[a, b]` is the number of ordered pairs with outcomes a and then b."""
        kinds = int(outcomes.max()) + 1
        # A draw shares all its cards only with itself.
        pairs = (-1.0) ** self._size * np.diag(np.bincount(outcomes))
        holding = self._holding_all_but_one(outcomes, kinds)
        for shared in reversed(range(self._size)):
            pairs += (-1) ** shared * (holding @ holding.T)  # floats, for speed: exact, as all stay far below 2**53
            if shared:
                holding = self._holding_one_fewer(holding, shared)
        return pairs.astype(np.int64)

    def _holding_all_but_one(self, outcomes: Numbers, kinds: int) -> np.ndarray:
        """For each outcome and each set that is one card short of a draw: the draws that hold that set."""
        sets = comb(self._cards, self._size - 1)
        starts = outcomes.astype(np.intp) * sets
        holding = np.zeros(kinds * sets)
        for places in self._without_one[self._size]:
            np.add.at(holding, starts + places, 1.0)
        return holding.reshape(kinds, sets)

    def _holding_one_fewer(self, holding: np.ndarray, shared: int) -> np.ndarray:
        sets = comb(self._cards, shared - 1)
        ways_down = self._without_one[shared].astype(np.intp)
        sums = [sum(np.bincount(places, row, sets) for places in ways_down) for row in holding]
        # Each draw was met once for every card that it has beyond the smaller set.
        return np.array(sums, dtype=np.float64) / (self._size - shared + 1)

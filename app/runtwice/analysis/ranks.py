"""Sets of ranks, with the suits left aside. Five cards can show only 6,175 of them.

Here a rank is 0 (the deuce) to 12 (the ace), and a row of ranks is coded as a number in base 13.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD

Numbers: TypeAlias = NDArray[np.integer[Any]]

RANK_COUNT = 13


def rank_of(card: Card) -> int:
    return card.rank - 2


def coded(ranks: Iterable[Numbers]) -> Numbers:
    """One number for each row of ranks, which are given a column at a time."""
    code = np.zeros(1, dtype=np.intp)
    for rank in ranks:
        code = code * RANK_COUNT + rank
    return code


class RankSets:
    """Many sets of the same size. `ranks[0]` holds the lowest rank of each, `ranks[1]` the next, and so on."""

    def __init__(self, sets: Iterable[tuple[int, ...]]) -> None:
        self.ranks: Numbers = np.array(list(sets), dtype=np.intp).T.copy()
        self.size, self.count = self.ranks.shape
        self.codes = coded(self.ranks)
        self.bits: Numbers = np.bitwise_or.reduce(1 << self.ranks)
        # The codes of every way to pick some of a set's cards, by how many are picked.
        self.picks = {
            picked: np.array([coded(some) for some in combinations(self.ranks, picked)])
            for picked in range(3, self.size + 1)
        }
        # For `ways`: how many earlier cards have each card's rank, and in how many orders equal ranks can come.
        self._repeats = np.zeros_like(self.ranks)
        for place in range(1, self.size):
            self._repeats[place] = (self.ranks[:place] == self.ranks[place]).sum(axis=0)
        self._orders = (self._repeats + 1).prod(axis=0)

    def ways(self, left: Numbers) -> Numbers:
        """How many ways each set can be dealt, given how many cards are left of each rank."""
        ways: Numbers = (left[self.ranks] - self._repeats).prod(axis=0) // self._orders
        return ways


@cache
def any_ranks(size: int) -> RankSets:
    """What so many cards of any suits can show."""
    sets = combinations_with_replacement(range(RANK_COUNT), size)
    return RankSets(ranks for ranks in sets if size < FULL_BOARD or ranks[0] != ranks[-1])  # no five of a kind


@cache
def suited_ranks(size: int) -> RankSets:
    """What so many cards of one suit can show."""
    return RankSets(combinations(range(RANK_COUNT), size))


@cache
def place_of_ranks() -> Numbers:
    """From the code of five ranks, in any order, to their place in `any_ranks(5)`. Five of a kind gives 0."""
    sets = any_ranks(FULL_BOARD)
    places = np.zeros(RANK_COUNT**FULL_BOARD, dtype=np.int16)
    for order in permutations(sets.ranks):
        places[coded(order)] = np.arange(sets.count)
    return places

"""The deals to count: all of them for one run or two, and a seeded sample for more."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from runtwice.analysis.boards import Boards, dealt_boards, every_board, kinds_of_board
from runtwice.analysis.ranks import Numbers
from runtwice.analysis.shares import WHOLE, Deals, Showdowns, follows
from runtwice.analysis.spot import Spot
from runtwice.analysis.strengths import Strengths
from runtwice.analysis.subsets import DisjointPairs


class Runouts:
    """The ways in which one spot can be dealt out, kept for the next question about it."""

    def __init__(self, spot: Spot) -> None:
        self.spot = spot
        self._hands = {seat: Strengths(spot.game, hole, spot.trips_beat_straight) for seat, hole in spot.holes.items()}

    @cached_property
    def once(self) -> Deals:
        boards, ways = kinds_of_board(self.spot)
        return self._deals([boards], ways)

    def twice(self, seat: int) -> Deals:
        """Every ordered pair of boards. Boards that treat this seat alike are one kind, so it serves no other seat."""
        self.spot.need_cards_for(2)
        boards, showdowns, pairs = self._board_by_board
        outcomes = _numbered(list(self._all_that_matters(seat, showdowns)))
        ways = pairs.count(outcomes)
        example_of = np.zeros(len(ways), dtype=np.intp)
        example_of[outcomes] = np.arange(len(outcomes))
        first, second = ways.nonzero()
        return self._deals([boards[example_of[first]], boards[example_of[second]]], ways[first, second])

    def at_random(self, runs: int, deals: int, chance: np.random.Generator) -> Deals:
        self.spot.need_cards_for(runs)
        decks = chance.permuted(np.tile(np.arange(len(self.spot.unseen)), (deals, 1)), axis=1)
        drawn = np.split(decks.T[: runs * self.spot.to_come], runs)
        return self._deals([dealt_boards(self.spot, cards) for cards in drawn], np.ones(deals, dtype=np.int64))

    def _deals(self, runs: list[Boards], ways: Numbers) -> Deals:
        return Deals(self.spot, [Showdowns(self._hands, boards) for boards in runs], ways)

    @cached_property
    def _board_by_board(self) -> tuple[Boards, Showdowns, DisjointPairs]:
        boards = every_board(self.spot)
        return boards, Showdowns(self._hands, boards), DisjointPairs(len(self.spot.unseen), self.spot.to_come)

    def _all_that_matters(self, seat: int, showdowns: Showdowns) -> Iterator[Numbers]:
        for pot in self.spot.contested_by(seat):
            yield showdowns.among(pot.seats)[seat]
            if self.spot.may_follow(pot) and seat in self.spot.terms.runners:
                yield follows(self.spot, pot, showdowns)


def _numbered(columns: list[Numbers]) -> Numbers:
    """Numbers the distinct rows from 0. `np.unique` would do the same, but it sorts, which is slow."""
    numbers = np.zeros(1, dtype=np.intp)
    for column in columns:
        codes = numbers * (WHOLE + 1) + column
        numbers = (np.cumsum(np.bincount(codes) > 0) - 1).take(codes)
    return numbers

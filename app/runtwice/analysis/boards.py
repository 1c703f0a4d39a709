"""Boards, cut down to what decides a showdown: their five ranks, and any three or more cards of one suit.

Five cards can show only 6,175 sets of ranks, so each set is scored once and weighted by the ways to deal it.
Boards that could give somebody a flush move out of that tally, into kinds of their own.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations, combinations_with_replacement, permutations
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from runtwice.analysis.spot import Spot
from runtwice.core.cards import SUITS, Card
from runtwice.core.games import FULL_BOARD

Numbers: TypeAlias = NDArray[np.integer[Any]]
RANK_COUNT = 13
FLUSH_SIZES = (3, 4, 5)  # how many cards of a suit the board may give to a flush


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
    """Every set of ranks that `size` cards of any suits can show."""
    sets = combinations_with_replacement(range(RANK_COUNT), size)
    return RankSets(ranks for ranks in sets if size < FULL_BOARD or ranks[0] != ranks[-1])  # no five of a kind


@cache
def suited_ranks(size: int) -> RankSets:
    """Every set of ranks that `size` cards of one suit can show."""
    return RankSets(combinations(range(RANK_COUNT), size))


@cache
def place_of_ranks() -> Numbers:
    """From the code of five ranks, in any order, to their place in `any_ranks(5)`. Five of a kind gives 0."""
    sets = any_ranks(FULL_BOARD)
    places = np.zeros(RANK_COUNT**FULL_BOARD, dtype=np.int16)
    for order in permutations(sets.ranks):
        places[coded(order)] = np.arange(sets.count)
    return places


@dataclass(frozen=True, slots=True)
class Boards:
    """Many boards, each cut down to what decides a showdown."""

    ranks: Numbers  # places in `any_ranks(5)`
    suited: Numbers  # see `suited_key`; 0 where no flush is possible

    def __getitem__(self, some: Numbers) -> "Boards":
        return Boards(self.ranks[some], self.suited[some])


def suited_key(suit: str, rank_bits: Numbers) -> Numbers:
    """One number for a suit and the ranks that the board has of it. Five cards have three of one suit at most."""
    return rank_bits | SUITS.index(suit) << RANK_COUNT


def dealt_boards(spot: Spot, drawn: Numbers) -> Boards:
    """One board for each column of `drawn`, whose rows are the cards to come, as places in `spot.unseen`."""
    cards = spot.unseen + spot.board
    already_out = [np.array([place]) for place in range(len(spot.unseen), len(cards))]
    five = [*already_out, *drawn]
    ranks = np.array([rank_of(card) for card in cards], dtype=np.int8)
    return Boards(place_of_ranks()[coded(ranks.take(places) for places in five)], _suited_keys(cards, five))


def _suited_keys(cards: Sequence[Card], five: Sequence[Numbers]) -> Numbers:
    # A card is one bit of 64, with 16 to each suit, so one sum sorts a board's cards into all four suits.
    bits = np.array([[(card.suit == suit) << rank_of(card) for suit in SUITS] for card in cards], dtype=np.int16)
    held = reduce(np.add, (bits.view(np.int64).take(places, axis=0) for places in five))
    keys = np.zeros(len(held), dtype=np.int16)
    for suit, rank_bits in zip(SUITS, held.view(np.int16).T.copy(), strict=True):
        keys += suited_key(suit, rank_bits) * (np.bitwise_count(rank_bits) >= min(FLUSH_SIZES))
    return keys


def every_board(spot: Spot) -> Boards:
    """Every board that can come, one by one, in the order of `subsets`."""
    return dealt_boards(spot, subsets(len(spot.unseen), spot.to_come))


def kinds_of_board(spot: Spot) -> tuple[Boards, Numbers]:
    """Every kind of board, and the number of ways to deal it.

    Before the flop there are up to 1,712,304 boards. Count them by their ranks alone, and then move
    those that can give someone a flush out of that tally, into kinds of their own.
    """
    if spot.board:
        boards = every_board(spot)  # with a card out, they are few enough to list
        return boards, np.ones(len(boards.ranks), dtype=np.int64)
    left = np.zeros((len(SUITS), RANK_COUNT), dtype=np.int64)
    for card in spot.unseen:
        left[SUITS.index(card.suit), rank_of(card)] = 1
    plain_ways = any_ranks(FULL_BOARD).ways(left.sum(axis=0))
    kinds: list[tuple[Numbers, Numbers, Numbers]] = [
        (np.arange(len(plain_ways)), np.zeros_like(plain_ways), plain_ways)
    ]
    for suit, size in _possible_flushes(spot):
        ranks, suited, ways = _flush_boards(left, suit, size)
        np.subtract.at(plain_ways, ranks, ways)
        kinds.append((ranks, suited, ways))
    ranks, suited, ways = map(np.concatenate, zip(*kinds, strict=True))
    return Boards(ranks, suited), ways


def _possible_flushes(spot: Spot) -> Iterator[tuple[str, int]]:
    for suit in SUITS:
        most_held = max((sum(card.suit == suit for card in hole) for hole in spot.holes.values()), default=0)
        for size in FLUSH_SIZES:
            if most_held >= (2 if spot.game.is_omaha else FULL_BOARD - size):
                yield suit, size


def _flush_boards(left: Numbers, suit: str, size: int) -> tuple[Numbers, Numbers, Numbers]:
    """The boards with just so many cards of a suit: each set of its ranks, beside each set from the other suits."""
    in_suit = left[SUITS.index(suit)]
    suited, others = suited_ranks(size), any_ranks(FULL_BOARD - size)
    possible = in_suit[suited.ranks].all(axis=0)
    codes = np.add.outer(suited.codes[possible] * RANK_COUNT**others.size, others.codes)
    keys = suited_key(suit, suited.bits[possible])
    ways = others.ways(left.sum(axis=0) - in_suit)
    return place_of_ranks()[codes.ravel()], keys.repeat(others.count), np.tile(ways, len(keys))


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

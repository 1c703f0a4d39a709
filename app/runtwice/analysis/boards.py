"""Boards, cut down to what decides a showdown: their five ranks, and any three or more cards of one suit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from runtwice.analysis.ranks import RANK_COUNT, Numbers, any_ranks, coded, place_of_ranks, rank_of, suited_ranks
from runtwice.analysis.spot import Spot
from runtwice.analysis.subsets import subsets
from runtwice.core.cards import SUITS, Card
from runtwice.core.games import FULL_BOARD

FLUSH_SIZES = (3, 4, 5)  # how many cards of a suit the board may give to a flush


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
    """Each board by itself, in the order of `subsets`."""
    return dealt_boards(spot, subsets(len(spot.unseen), spot.to_come))


def kinds_of_board(spot: Spot) -> tuple[Boards, Numbers]:
    """Every kind of board, and the number of ways to deal it.

    Before the flop there are up to 1,712,304 boards. Count them by their ranks alone, and then move
    those that can give someone a flush out of that tally, into kinds of their own.
    """
    if spot.board:
        boards = every_board(spot)  # about a thousand at most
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

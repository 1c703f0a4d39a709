"""How strong one seat's hand is on many boards at once. The order of hands is taken from `core.ranking`."""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from itertools import combinations
from typing import TypeAlias

import numpy as np

from runtwice.analysis.boards import FLUSH_SIZES, Boards, suited_key
from runtwice.analysis.ranks import RANK_COUNT, Numbers, RankSets, any_ranks, place_of_ranks, rank_of, suited_ranks
from runtwice.core.cards import SUITS, Card
from runtwice.core.games import FULL_BOARD, Game
from runtwice.core.ranking import Best, best_high, best_low

NO_HAND = 0  # weaker than any hand: no flush, or no low

_Judge: TypeAlias = Callable[[Game, list[Card], list[Card]], Best | None]
_MIXED_SUITS, _ONE_SUIT = "shdcs", "sssss"


class Strengths:
    """One seat's score for each set of ranks and of suited cards, so that a board is a look-up."""

    def __init__(self, game: Game, hole: Sequence[Card], trips_beat_straight: bool = False) -> None:
        self._game = game
        short = game is Game.SHORT_DECK
        plain, flushes = _high_tables(game if short else Game.HOLDEM, short and trips_beat_straight)
        self._plain = self._best(plain, hole, any_ranks(FULL_BOARD))
        self._low = self._best(_low_table(), hole, any_ranks(FULL_BOARD)) if game.is_hilo else None
        self._flush = np.full(len(SUITS) << RANK_COUNT, NO_HAND, dtype=np.int16)
        for suit in SUITS:
            suited = [card for card in hole if card.suit == suit]
            for sets in map(suited_ranks, FLUSH_SIZES):
                self._flush[suited_key(suit, sets.bits)] = self._best(flushes, suited, sets)

    def high(self, boards: Boards) -> Numbers:
        return np.maximum(self._plain.take(boards.ranks), self._flush.take(boards.suited))

    def low(self, boards: Boards) -> Numbers | None:
        """None in a game with no low."""
        return None if self._low is None else self._low.take(boards.ranks)

    def _best(self, table: Numbers, hole: Sequence[Card], board: RankSets) -> Numbers:
        """The best five cards that may be played, from the hole and from each of the sets."""
        best = np.full(board.count, NO_HAND, dtype=np.int16)
        for played in (2,) if self._game.is_omaha else (0, 1, 2):
            if played <= len(hole) and FULL_BOARD - played <= board.size:
                # With the hole cards fixed, what remains of the table is indexed by the board's cards.
                by_board = reduce(np.maximum, (table[some] for some in combinations(map(rank_of, hole), played)))
                best = np.maximum(best, by_board.take(board.picks[FULL_BOARD - played]).max(axis=0))
        return best


@cache
def _high_tables(game: Game, trips_beat_straight: bool) -> list[Numbers]:
    """One for five cards of mixed suits, and one for five of a suit."""
    judge = partial(best_high, trips_beat_straight=trips_beat_straight)
    plain = _judged(game, judge, any_ranks(FULL_BOARD), _MIXED_SUITS)
    return _tables(plain, _judged(game, judge, suited_ranks(FULL_BOARD), _ONE_SUIT))


@cache
def _low_table() -> Numbers:
    return _tables(_judged(Game.OMAHA_HILO, best_low, suited_ranks(FULL_BOARD), _MIXED_SUITS))[0]


def _judged(game: Game, judge: _Judge, sets: RankSets, suits: str) -> dict[int, int]:
    """The strength of each set that makes a hand, by its place in `any_ranks(5)`."""
    lowest = min(map(rank_of, game.deck))
    cards = [[Card(rank + 2, suit) for rank in ranks] for ranks, suit in zip(sets.ranks.tolist(), suits, strict=True)]
    return {
        place: best.strength
        for place, *five in zip(place_of_ranks()[sets.codes].tolist(), *cards, strict=True)
        if rank_of(five[0]) >= lowest and (best := judge(game, five[:2], five[2:]))
    }


def _tables(*judged: dict[int, int]) -> list[Numbers]:
    """`table[a, b, c, d, e]` is the strength of those ranks, in any order. All the tables count up from 1 together."""
    scale = np.sort([strength for strengths in judged for strength in strengths.values()])
    tables: list[Numbers] = []
    for strengths in judged:
        by_place = np.full(any_ranks(FULL_BOARD).count, NO_HAND, dtype=np.int16)
        by_place[list(strengths)] = scale.searchsorted(list(strengths.values())) + 1
        tables.append(by_place.take(place_of_ranks()).reshape((RANK_COUNT,) * FULL_BOARD))
    return tables

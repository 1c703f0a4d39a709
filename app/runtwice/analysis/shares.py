"""Each seat's share of a pot, on many deals at once. It follows `core.awards`, as if chips could be cut to any size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial, reduce
from itertools import combinations
from typing import TypeAlias

import numpy as np

from runtwice.analysis.boards import (
    FLUSH_SIZES,
    RANK_COUNT,
    Boards,
    DisjointPairs,
    Numbers,
    RankSets,
    any_ranks,
    dealt_boards,
    every_board,
    kinds_of_board,
    place_of_ranks,
    rank_of,
    suited_key,
    suited_ranks,
)
from runtwice.analysis.spot import Spot
from runtwice.core.cards import SUITS, Card
from runtwice.core.games import FULL_BOARD, Game
from runtwice.core.ranking import Best, best_high, best_low
from runtwice.core.result import Pot

NO_HAND = 0  # weaker than any hand: no flush, or no low
_Judge: TypeAlias = Callable[[Game, list[Card], list[Card]], Best | None]
_MIXED_SUITS, _ONE_SUIT = "shdcs", "sssss"
# Shares are whole numbers of parts, and so exact: half of this divides evenly among up to ten seats.
WHOLE = 5040
Shares: TypeAlias = Mapping[int, Numbers]  # by seat


class Strengths:
    """One seat's score for each set of ranks and of suited cards, so that a board is a look-up."""

    def __init__(self, game: Game, hole: Sequence[Card], trips_beat_straight: bool = False) -> None:
        self._game = game
        short = game.play.short_deck
        plain, flushes = _high_tables(Game.SHORT_DECK if short else Game.HOLDEM, short and trips_beat_straight)
        self._plain = self._best(plain, hole, any_ranks(FULL_BOARD))
        self._low = self._best(_low_table(game), hole, any_ranks(FULL_BOARD)) if game.is_hilo else None
        self._flush = np.full(len(SUITS) << RANK_COUNT, NO_HAND, dtype=np.int16)
        for suit in SUITS:
            suited = [card for card in hole if card.suit == suit]
            for sets in map(suited_ranks, FLUSH_SIZES):
                self._flush[suited_key(suit, sets.bits)] = self._best(flushes, suited, sets)

    def high(self, boards: Boards) -> Numbers:
        return np.maximum(self._plain.take(boards.ranks), self._flush.take(boards.suited))

    def low(self, boards: Boards) -> Numbers | None:
        """The seat's low on each board, or None in a game with no low."""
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
    """Two tables of high strengths: one for five cards of mixed suits, and one for five of a suit."""
    judge = partial(best_high, trips_beat_straight=trips_beat_straight)
    plain = _judged(game, judge, any_ranks(FULL_BOARD), _MIXED_SUITS)
    return _tables(plain, _judged(game, judge, suited_ranks(FULL_BOARD), _ONE_SUIT))


@cache
def _low_table(game: Game) -> Numbers:
    sets = any_ranks(FULL_BOARD) if game.always_has_low else suited_ranks(FULL_BOARD)  # a qualifier allows no pair
    return _tables(_judged(game, best_low, sets, _MIXED_SUITS))[0]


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
    """Marks the first boards on which only runners win anything of this pot, so that it is run again too."""
    short_stacks = [share for seat, share in first.among(pot.seats).items() if seat not in spot.terms.runners]
    return np.asarray(np.sum(short_stacks, axis=0) == 0)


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

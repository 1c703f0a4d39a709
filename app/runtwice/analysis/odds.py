"""Each seat's exact equity at the agreement, its outs, and what it could expect to be paid."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, sqrt
from typing import NamedTuple

import numpy as np

from runtwice.analysis.boards import Numbers
from runtwice.analysis.shares import NO_HAND, WHOLE, Deals, Runouts, divided
from runtwice.analysis.spot import Spot
from runtwice.background import Progress, unwatched
from runtwice.core.cards import SUITS, Card
from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.ranking import best_high, best_low
from runtwice.core.result import Pot

SEED = 2
BATCHES, BATCH = 10, 20_000
_SURE_95 = 1.96  # standard errors


@dataclass(frozen=True, slots=True)
class Outs:
    """The next cards that would better one seat's share of a pot."""

    ahead: bool  # as the cards lie, the seat has all of the pot
    to_win: tuple[Card, ...]
    to_share: tuple[Card, ...]  # these give it more than it has now, but not all


class NextCard:
    """The best hand as the cards lie, and after each card that could come next."""

    def __init__(self, spot: Spot) -> None:
        self._cards = sorted(spot.unseen, key=lambda card: (-card.rank, SUITS.index(card.suit)))
        boards = [spot.board, *((*spot.board, card) for card in self._cards)]
        self._highs, self._lows = {}, {}
        for seat, hole in spot.holes.items():
            highs = (best_high(spot.game, hole, board, spot.trips_beat_straight) for board in boards)
            self._highs[seat] = [high.strength for high in highs]
            if spot.game.is_hilo:
                lows = (best_low(spot.game, hole, board) for board in boards)
                self._lows[seat] = [low.strength if low else NO_HAND for low in lows]

    def outs(self, seats: Sequence[int]) -> dict[int, Outs]:
        highs = np.array([self._highs[seat] for seat in seats])
        lows = np.array([self._lows[seat] for seat in seats]) if self._lows else None
        return {seat: self._outs(shares) for seat, shares in zip(seats, divided(highs, lows), strict=True)}

    def _outs(self, shares: Numbers) -> Outs:
        now, *after = shares.tolist()
        better = {card: share for card, share in zip(self._cards, after, strict=True) if share > now}
        return Outs(
            ahead=now == WHOLE,
            to_win=tuple(card for card, share in better.items() if share == WHOLE),
            to_share=tuple(card for card, share in better.items() if share < WHOLE),
        )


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
        """A seat's equity in the main pot."""
        return self.pots[0].equity.get(seat, Fraction(0))

    def expected(self, seat: int) -> Fraction:
        """The cents that a seat can expect from all the pots, after deductions and before odd chips."""
        return sum((each.pot.amount * each.equity[seat] for each in self.pots if seat in each.equity), Fraction(0))


def count_odds(runouts: Runouts, progress: Progress = unwatched) -> Odds:
    spot = runouts.spot
    coming = NextCard(spot) if Street.FLOP.cards_out <= len(spot.board) < FULL_BOARD else None
    equities = {pot.number: _on_one_board(runouts, pot) for pot in spot.pots}
    # More runs change nobody's equity, except in a pot that may follow the side pot.
    following = [pot for pot in spot.pots if spot.runs > 1 and spot.left_to_chance and spot.may_follow(pot)]
    for done, seat in enumerate(spot.terms.runners if following else ()):
        progress(done, len(spot.terms.runners))
        twice = runouts.twice(seat)
        for pot in following:
            equities[pot.number][seat] = _with_runs(spot.runs, equities[pot.number][seat], _equity(twice, pot, seat))
    pots = (
        PotOdds(pot, equities[pot.number], coming.outs(pot.seats) if coming and pot.contested else {})
        for pot in spot.pots
    )
    return Odds(comb(len(spot.unseen), spot.to_come), tuple(pots))


def _on_one_board(runouts: Runouts, pot: Pot) -> dict[int, Fraction]:
    return {seat: _equity(runouts.once, pot, seat) if pot.contested else Fraction(1) for seat in pot.seats}


def _equity(deals: Deals, pot: Pot, seat: int) -> Fraction:
    return Fraction(int(deals.share(pot, seat) @ deals.ways), deals.whole * int(deals.ways.sum()))


def _with_runs(runs: int, once: Fraction, twice: Fraction) -> Fraction:
    """Every later board is worth the same as the second, so one run and two tell what any number is worth."""
    later_board = 2 * twice - once
    return (once + (runs - 1) * later_board) / runs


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


def count_swings(runouts: Runouts, runs: int, progress: Progress = unwatched) -> Mapping[int, Swing]:
    """Each seat's swing over so many runs. One run and two are counted in full, and more are sampled."""
    tallies = {seat: _Tally(seat) for seat in runouts.spot.holes}
    if runs == 1:
        for tally in tallies.values():
            tally.add(runouts.once)
    elif runs == 2:
        for done, (seat, tally) in enumerate(tallies.items()):
            progress(done, len(tallies))
            tally.add(runouts.twice(seat))
    else:
        chance = np.random.default_rng(SEED)
        for done in range(BATCHES):
            progress(done, BATCHES)
            deals = runouts.at_random(runs, BATCH, chance)
            for tally in tallies.values():
                tally.add(deals)
    return {seat: tally.swing(runs, sampled=runs > 2) for seat, tally in tallies.items()}


class _Tally:
    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._taken: Counter[str] = Counter()
        self._payouts: list[np.ndarray] = []
        self._ways: list[np.ndarray] = []

    def add(self, deals: Deals) -> None:
        pots = deals.spot.contested_by(self._seat)
        shares = np.array([deals.share(pot, self._seat) for pot in pots])
        everything, nothing = (shares == deals.whole).all(axis=0), (shares == 0).all(axis=0)
        for taken, where in {"all": everything, "some": ~everything & ~nothing, "none": nothing}.items():
            self._taken[taken] += int(deals.ways[where].sum())
        self._payouts.append(np.array([pot.amount for pot in pots]) @ (shares / deals.whole))
        self._ways.append(deals.ways)

    def swing(self, runs: int, *, sampled: bool) -> Swing:
        payouts, ways = np.concatenate(self._payouts), np.concatenate(self._ways)
        squares = (payouts - np.average(payouts, weights=ways)) ** 2
        spread = sqrt(np.average(squares, weights=ways))
        sampling = None
        if sampled:
            margin = _SURE_95 / sqrt(len(payouts))
            sampling = Sampling(SEED, margin / 2, margin * float(squares.std()) / (2 * spread) if spread else 0.0)
        return Swing(runs, self._taken["all"], self._taken["some"], self._taken["none"], spread, sampling)

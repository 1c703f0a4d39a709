"""Outs: the cards that would better a seat's share of a pot, if one of them came next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runtwice.analysis.ranks import Numbers
from runtwice.analysis.shares import WHOLE, divided
from runtwice.analysis.spot import Spot
from runtwice.analysis.strengths import NO_HAND
from runtwice.core.cards import SUITS, Card
from runtwice.core.games import FULL_BOARD
from runtwice.core.ranking import best_high, best_low

_LIFT = 1 << 10  # `core.ranking` counts lows down from zero, and this puts them all above NO_HAND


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
            self._highs[seat] = [
                best_high(spot.game, hole, board, spot.trips_beat_straight).strength for board in boards
            ]
            if spot.game.is_hilo:
                lows = (best_low(spot.game, hole, board) for board in boards)
                self._lows[seat] = [low.strength + _LIFT if low else NO_HAND for low in lows]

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


def next_card(spot: Spot) -> NextCard | None:
    """Outs are counted on the flop and the turn: before, nobody has a hand, and after, no card is to come."""
    return NextCard(spot) if 0 < len(spot.board) < FULL_BOARD else None

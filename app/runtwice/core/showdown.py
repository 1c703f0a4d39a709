"""Who wins on one board: by the cards where they are all there, else as the dealer declared."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD
from runtwice.core.hand import Hand, Order, Run
from runtwice.core.hand_names import high_name, low_name
from runtwice.core.language import _, seats_named
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.ranking import Best, Category, best_high, best_low, shape
from runtwice.core.result import Half, Pot


class Showdown:
    """The hands on one board, ranked."""

    def __init__(self, hand: Hand, number: int) -> None:
        self.number = number
        self._game = hand.game
        self._run = hand.runs[number - 1] if hand.runs else Run()
        self._mucked = {seat.seat for seat in hand.seats if seat.mucked}
        board = hand.shared_by(number) + self._run.cards
        tabled = [seat for seat in hand.live if seat.cards and not seat.mucked and len(board) == FULL_BOARD]
        trips_first = hand.table_rules.trips_beat_straight
        self._highs = {seat.seat: best_high(hand.game, seat.cards, board, trips_first) for seat in tabled}
        lows = {seat.seat: best_low(hand.game, seat.cards, board) for seat in tabled if hand.game.is_hilo}
        self._lows = {seat: low for seat, low in lows.items() if low}

    @property
    def tabled_lows(self) -> list[list[int]]:
        """From the best, with ties together."""
        return _ranked(self._lows)

    def winners(self, eligible: Sequence[int]) -> tuple[list[int], list[int]]:
        """The seats that win high, and those that win low, among those in a pot."""
        standing = [seat for seat in eligible if seat not in self._mucked]
        contenders = standing or list(eligible)
        if len(contenders) == 1:
            return contenders, []
        if all(seat in self._highs for seat in contenders):
            return _strongest(self._highs, contenders), _strongest(self._lows, contenders)

        high = _first_named(self._run.high, contenders)
        if not high:
            raise self._winner_needed(_("Board {run} needs the cards, or the winner, among {seats}."), contenders)
        if not self._game.is_hilo or not standing:
            return high, []
        if self._run.low is None:
            message = _("Board {run} needs the cards, or the lows, among {seats}. If nobody has a low, say so.")
            raise self._winner_needed(message, contenders)
        return high, _first_named(self._run.low, contenders)

    def shown(self, seat: int, half: Half | None) -> tuple[str, tuple[Card, ...], Category | None]:
        """The name, five cards and category of a seat's hand, where they are known."""
        if half is Half.LOW:
            low = self._lows.get(seat)
            return (low_name(low.cards), low.cards, None) if low else ("", (), None)
        if seat not in self._highs:
            return "", (), None
        category, cards = shape(self._game, self._highs[seat].cards)
        return high_name(category, cards), cards, category

    def conflicts(self, pots: Sequence[Pot]) -> Iterator[Problem]:
        """Cards speak: whatever was declared must agree with those that were tabled."""
        if not self._high_agrees(pots):
            yield self._conflict(Half.HIGH, self._highs)
        if self._run.low is not None and self._tabled(self._run.low) != self.tabled_lows:
            yield self._conflict(Half.LOW, self._lows)

    def _high_agrees(self, pots: Sequence[Pot]) -> bool:
        strengths = [{self._highs[seat].strength for seat in tied} for tied in self._tabled(self._run.high)]
        if any(len(tied) > 1 for tied in strengths) or any(min(a) <= min(b) for a, b in pairwise(strengths)):
            return False
        # The order may leave seats out, but none that would win or share a pot.
        for pot in pots:
            named = _first_named(self._run.high, [seat for seat in pot.seats if seat not in self._mucked])
            tabled = [seat for seat in named if seat in self._highs]
            if tabled and tabled != _strongest(self._highs, pot.seats):
                return False
        return True

    def _tabled(self, order: Order) -> list[list[int]]:
        return [seats for tied in order if (seats := sorted(seat for seat in tied if seat in self._highs))]

    def _conflict(self, half: Half, hands: Mapping[int, Best]) -> Problem:
        order = "; ".join(f"{seats_named(tied)}, {self.shown(tied[0], half)[0]}" for tied in _ranked(hands))
        message = _("The cards contradict the result declared for board {run}. From the best, they show: {order}.")
        message = message.format(run=self.number, order=order or _("no low"))
        return Problem("ranking-conflict", message, f"runs[{self.number}].{half}")

    def _winner_needed(self, message: str, seats: Collection[int]) -> RunTwiceError:
        message = message.format(run=self.number, seats=seats_named(seats))
        return RunTwiceError("winner-needed", message, f"runs[{self.number}]")


def _strongest(hands: Mapping[int, Best], seats: Collection[int]) -> list[int]:
    top = max((hands[seat].strength for seat in seats if seat in hands), default=None)
    return sorted(seat for seat in seats if seat in hands and hands[seat].strength == top)


def _ranked(hands: Mapping[int, Best]) -> list[list[int]]:
    strengths = sorted({best.strength for best in hands.values()}, reverse=True)
    return [sorted(seat for seat, best in hands.items() if best.strength == strength) for strength in strengths]


def _first_named(order: Order, seats: Collection[int]) -> list[int]:
    return next((named for tied in order if (named := sorted(seat for seat in tied if seat in seats))), [])

"""Declared results, as at a showdown: the last side pot first, and then its winner against each shorter stack."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from runtwice.core.games import FULL_BOARD
from runtwice.core.hand import Hand, Order, Run
from runtwice.core.result import AnyPot, Half
from runtwice.core.showdown import Showdown
from runtwice.ui.table.draft.editing import answer_with
from runtwice.ui.table.draft.model import DeclaredWinners, Draft


class WinnerWanted(NamedTuple):
    """The dealer has still to name this winner."""

    pot: int
    call: DeclaredWinners
    holders: tuple[int, ...]  # they won the pot after this one, so they stand or fall together

    @property
    def turn(self) -> tuple[int, int, bool]:
        return -self.pot, self.call.run, self.call.half is Half.LOW


def declared_run(draft: Draft, hand: Hand, run: int, pots: Sequence[AnyPot]) -> tuple[Run, WinnerWanted | None]:
    """What has been declared for one board, and the first thing that is still to ask."""
    tabled = [seat.seat for seat in hand.live if seat.cards and len(hand.full_boards[run - 1]) == FULL_BOARD]
    groups = {}
    for pot in reversed(pots):
        standing = tuple(seat for seat in pot.seats if seat not in draft.mucked)
        # Cards speak wherever they are all there, which they never are once everybody has mucked.
        if len(standing or pot.seats) > 1 and not (standing and set(standing) <= set(tabled)):
            groups[pot.number] = standing or pot.seats
    high, wanted = _order(draft, run, Half.HIGH, groups)
    shown = {pot: seats for pot, seats in groups.items() if seats[0] not in draft.mucked}
    if not hand.game.is_hilo or not shown:
        return replace(hand.runs[run - 1], high=high), wanted
    low, low_wanted = _order(draft, run, Half.LOW, shown)
    wanted = min(filter(None, (wanted, low_wanted)), key=lambda each: each.turn, default=None)
    named = {seat for tied in low for seat in tied}
    low += tuple(tuple(tied) for tied in Showdown(hand, run).tabled_lows if named.isdisjoint(tied))
    return replace(hand.runs[run - 1], high=high, low=None if low_wanted else low), wanted


def _order(draft: Draft, run: int, half: Half, groups: dict[int, tuple[int, ...]]) -> tuple[Order, WinnerWanted | None]:
    calls = [call for call in draft.calls if (call.run, call.half) == (run, half)]
    order: Order = ()
    beaten: set[int] = set()
    for pot, seats in groups.items():
        among = tuple(seat for seat in seats if seat not in beaten)
        holders = tuple(seat for seat in (order[0] if order else ()) if seat in among)
        if among == holders or not among:
            continue
        winners = _called(calls, among)
        if winners is None:
            return order, WinnerWanted(pot, DeclaredWinners(run, half, among), holders)
        if set(winners) & set(holders):
            winners, order = tuple(sorted({*winners, *holders})), order[1:]
        order = (winners, *order) if winners else order
        beaten |= set(among) - set(winners)
    return order, None


def _called(calls: Sequence[DeclaredWinners], among: tuple[int, ...]) -> tuple[int, ...] | None:
    """The best of more seats is also the best of these, if it is one of them."""
    for call in calls:
        winners = tuple(seat for seat in call.winners if seat in among)
        if set(among) <= set(call.among) and (winners or not call.winners):
            return winners
    return None


def call(draft: Draft, question: DeclaredWinners, winners: Sequence[int]) -> Draft:
    return answer_with(draft, calls=(*draft.calls, question._replace(winners=tuple(sorted(winners)))))


def pick(draft: Draft, question: DeclaredWinners, seat: int) -> Draft:
    """One tap names a winner. In a tie, it adds a seat or takes it out."""
    if draft.tie is None:
        return call(draft, question, [seat])
    return replace(draft, tie=tuple(sorted(set(draft.tie) ^ {seat})))

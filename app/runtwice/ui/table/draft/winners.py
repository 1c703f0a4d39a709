"""Declared results. The dealer is asked only for what the pots need: the best hand, then any side pot it misses."""

from collections.abc import Sequence
from dataclasses import replace

from runtwice.core.hand import Hand, Order, Run
from runtwice.core.result import Half, Pot
from runtwice.ui.table.draft.model import Call, Draft
from runtwice.ui.table.draft.money import close


def declared_run(draft: Draft, hand: Hand, run: int, pots: Sequence[Pot]) -> tuple[Run, Call | None]:
    """What has been declared for one board, and the first thing that is still to ask."""
    mucked = {seat.seat for seat in hand.seats if seat.mucked}
    groups = [tuple(seat for seat in pot.seats if seat not in mucked) or pot.seats for pot in pots]
    # Cards settle every pot but one in which everybody mucked.
    groups = [group for group in groups if len(group) > 1 and (draft.declaring or group[0] in mucked)]
    high, question = _order(draft, run, Half.HIGH, groups)
    shown = [group for group in groups if group[0] not in mucked]
    if question or not hand.game.is_hilo or not shown:
        return Run(high=high), question
    low, question = _order(draft, run, Half.LOW, shown)
    return Run(high=high, low=None if question else low), question


def _order(draft: Draft, run: int, half: Half, groups: Sequence[tuple[int, ...]]) -> tuple[Order, Call | None]:
    called = {call.among: call.winners for call in draft.calls if (call.run, call.half) == (run, half)}
    order: Order = ()
    for group in groups:
        if any(seat in group for tied in order for seat in tied):
            continue
        if group not in called:
            return order, Call(run, half, group)
        if not called[group]:
            break  # pots nest, so no later one has a low either
        order = (*order, called[group])
    return order, None


def call(draft: Draft, question: Call, winners: Sequence[int]) -> Draft:
    return replace(close(draft), calls=(*draft.calls, question._replace(winners=tuple(sorted(winners)))))


def pick(draft: Draft, question: Call, seat: int) -> Draft:
    """One tap names a winner. In a tie, it adds a seat or takes it out."""
    if draft.tie is None:
        return call(draft, question, [seat])
    return replace(draft, tie=tuple(sorted(set(draft.tie) ^ {seat})))

"""Every answer, card and winner that was ever entered. Whatever the hand no longer holds is stored beside it."""

from collections.abc import Iterator

from runtwice.books.agreement import tabled_in_words
from runtwice.core.hand import Hand, Run
from runtwice.core.result import Half
from runtwice.ui.table.draft.editing import keep
from runtwice.ui.table.draft.model import DeclaredWinners, Draft


def noted(draft: Draft, hand: Hand) -> Draft:
    declined = ["seat {} said no to {} runs".format(*draft.consent.declined)] if draft.consent.declined else []
    entered = tuple(dict.fromkeys([*draft.kept.entered, *declined, *_held_by(hand), *map(_named, draft.calls)]))
    return draft if entered == draft.kept.entered else keep(draft, entered=entered)


def withdrawn(draft: Draft, hand: Hand) -> tuple[str, ...]:
    held = {*_held_by(hand), *(_named(call) for call in draft.calls if _decides(call, hand))}
    return tuple(each for each in draft.kept.entered if each not in held)


def _decides(call: DeclaredWinners, hand: Hand) -> bool:
    run = hand.runs[call.run - 1] if call.run <= len(hand.runs) else Run()
    order = run.high if call.half is Half.HIGH else run.low
    return bool(run.high) and all(any(seat in tied for tied in order or ()) for seat in call.winners)


def _named(call: DeclaredWinners) -> str:
    winners = " and ".join(f"seat {seat}" for seat in call.winners) or "nobody"
    return f"{winners} named for {call.half} on board {call.run}"


def _held_by(hand: Hand) -> Iterator[str]:
    """In English, as the ledger is."""
    if said := hand.agreement:
        pots = " of the side pots" if said.pots else ""
        yield from (f"seat {seat} said yes to {said.runs} runs{pots}" for seat in said.yes)
        yield from (f"seat {seat} said no to {said.runs} runs" for seat in said.no)
    yield from (f"{card} on the shared board" for board in (hand.board, *hand.boards) for card in board)
    yield from (f"incident {number}: {each.kind}" for number, each in enumerate(hand.incidents, 1))
    for number, run in enumerate(hand.runs, 1):
        yield from (f"{card} on board {number}" for card in run.cards)
    for seat in hand.seats:
        yield from (f"{card} at seat {seat.seat}" for card in seat.cards)
        if len(seat.cards) == hand.game.hole_cards:
            yield tabled_in_words(seat.seat, " ".join(map(str, seat.cards)))

"""Where the cards of a hand go."""

from collections.abc import Sequence
from typing import NamedTuple

from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand


class Slot(NamedTuple):
    """A slot is where one card goes: in a seat's hand, in a run, or, with neither, on the shared board."""

    seat: int
    run: int
    place: int


def slots_of(hand: Hand, boards: int, showing: Sequence[int] = ()) -> tuple[Slot, ...]:
    """In the order of asking: the board that is out, each run, then the hands, in the order of `showing` if given."""
    shared, tabled = hand.closed_on.cards_out, [seat.seat for seat in hand.live if not seat.mucked]
    seats = [seat for seat in showing or tabled if seat in tabled]
    return (
        *(Slot(0, row, place) for row in shared_rows(hand) for place in range(shared)),
        *(Slot(0, run, place) for run in range(1, boards + 1) for place in range(shared, FULL_BOARD)),
        *(Slot(seat, 0, place) for seat in seats for place in range(hand.game.hole_cards)),
    )


def shared_rows(hand: Hand) -> tuple[int, ...]:
    """Where the cards that were out are shown. On a double board, they begin each board's first run."""
    return (1, max(1, len(hand.runs) // 2) + 1) if hand.double_board else (0,)


def street_of(place: int) -> Street:
    return next(street for street in Street if place < street.cards_out)


def cards_in(hand: Hand) -> dict[Slot, Card]:
    """The cards of a stored hand, each in its slot."""
    shared, boards = hand.closed_on.cards_out, zip(shared_rows(hand), hand.boards or (hand.board,), strict=False)
    found = {Slot(0, row, place): card for row, board in boards for place, card in enumerate(board)}
    for seat in hand.seats:
        found |= {Slot(seat.seat, 0, place): card for place, card in enumerate(seat.cards)}
    for number, run in enumerate(hand.runs, 1):
        found |= {Slot(0, number, place): card for place, card in enumerate(run.cards, shared)}
    return found


def slot_name(slot: Slot) -> str:
    return f"board-{slot.run}-{slot.place}"

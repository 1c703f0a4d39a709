"""What PHH and Open Hand History have in common: each carries only some hands, and names the rest."""

from collections.abc import Callable, Iterable, Iterator

from runtwice.books.bounds import is_sound
from runtwice.books.record import HandRecord, Status
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.problems import Problem
from runtwice.core.result import Result


def exportable(
    records: Iterable[HandRecord], why_not: Callable[[Hand, Result], str | None], left_out: list[Problem]
) -> Iterator[tuple[HandRecord, Result]]:
    """The hands that the format can carry. The others go into `left_out`, each with the reason."""
    for record in records:
        paid = record.decided
        if paid is None:
            why: str | None = "It is void." if record.status is Status.VOID else "It was not paid."
        elif not paid.counted:
            why = "It was not counted, and this format needs every amount."
        elif record.hand.called_off:
            why = "The deck was fouled and every bet went back, so there is no pot to show."
        elif paid.by_ruling:
            why = "The floor named the amounts, so the cards did not decide them."
        elif not is_sound(record.current.payload):
            why = "Its result does not fit its hand. Correct it first."
        elif record.hand.middle:
            why = "It has counted pots, so what each seat put in is not known."
        else:
            why = why_not(record.hand, paid)
        if why:
            left_out.append(Problem("left-out", why, record.number))
        elif paid:
            yield record, paid


def matched(hand: Hand, result: Result) -> dict[int, Cents]:
    """What each seat put in, less an uncalled bet: that never was in a pot."""
    return {seat.seat: seat.put_in - result.returned.get(seat.seat, 0) for seat in hand.seats}


def boards_paid(hand: Hand, result: Result) -> int:
    return 1 if hand.first_board_only else result.runs

"""What a stored agreement binds, and what brings a hand up for review as it is paid."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from runtwice.books.payloads import Approved, Showing
from runtwice.books.record import HandRecord
from runtwice.books.second_thoughts import second_thoughts
from runtwice.core.games import Layout
from runtwice.core.hand import Agreement, Hand
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.formats.stored.result import StoredResult


class AgreedTerms(NamedTuple):
    """All that an agreement binds. The amounts, and so the pots, are not among it."""

    live: frozenset[int]
    runs: int | None
    yes: tuple[int, ...]
    no: tuple[int, ...]
    every_pot: bool
    boards: int
    layout: Layout


def terms_agreed(hand: Hand) -> AgreedTerms:
    said, live = hand.agreement or Agreement(), frozenset(seat.seat for seat in hand.live)
    return AgreedTerms(live, said.runs, said.yes, said.no, said.pots is None, len(hand.runs) or 1, hand.layout)


def refuse_other_terms(agreed: Hand, hand: Hand) -> None:
    if terms_agreed(agreed) != terms_agreed(hand):
        message = "The players agreed to something else, and only the floor can change that."
        raise RunTwiceError("agreement-bound", message, "agreement")


def grouping(result: Result | StoredResult) -> list[tuple[int, ...]]:
    """Who contests each pot."""
    return [pot.seats for pot in result.shares or result.pots if len(pot.seats) > 1]


def refuse_unsigned_change(record: HandRecord | None, hand: Hand, result: Result) -> None:
    """Refuses a hand that departs from its stored agreement, unless the floor has signed for that."""
    if record is None or record.agreement is None:
        return
    agreed, then = record.agreement.hand, record.agreement.result
    approvals = [
        each for each in record.statements if isinstance(each.payload, Approved) and each.hand.floor == hand.floor
    ]
    if all(terms_agreed(each.hand) != terms_agreed(hand) for each in approvals):
        refuse_other_terms(agreed, hand)
    if hand.first_board_only and not approvals:
        raise RunTwiceError("agreement-bound", "It takes the floor's signature to pay the first board alone.", "floor")
    if hand.called_off:
        if not any(each.hand.called_off for each in approvals):
            raise RunTwiceError("agreement-bound", "It takes the floor's signature to call the deck fouled.", "floor")
    elif then and not terms_agreed(hand).every_pot:
        signed = [grouping(each.result) for each in approvals if each.result]
        if grouping(result) not in (grouping(then), *signed):
            message = "The count regroups the pots, and only side pots were agreed on, so the floor must sign."
            raise RunTwiceError("agreement-bound", message, "seats")


def call_queries(record: HandRecord | None) -> Iterator[str]:
    """A reason to review a hand that the dealer closes while its floor call is still unanswered."""
    if record and record.call_unanswered:
        yield "The floor was called, and the hand was closed before anybody signed for it."


def abandoning_queries(record: HandRecord | None, shown: Sequence[Showing] = ()) -> Iterator[str]:
    """Reasons to review an abandoned hand. To enter it afresh would otherwise be a way round its agreement."""
    if record and record.agreement:
        yield "The hand was abandoned after the players had answered."
    elif shown:
        yield "The hand was abandoned after its result was shown."
    yield from call_queries(record)


def count_queries(result: Result) -> Iterator[str]:
    return (each.message for each in result.warnings if each.code in ("below-estimate", "rake-over-cap"))


def result_queries(shown: Sequence[Showing]) -> Iterator[str]:
    if any(each.needs_review for each in second_thoughts(shown)):
        yield "The result was changed after it was shown."

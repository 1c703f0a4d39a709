"""What the reports ask of a paid hand. It is read from what was paid on the day, and never settled again."""

import unicodedata
from collections.abc import Iterator

from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.result import Pot, Result, Step


def pots_run_again(hand: Hand, paid: Result) -> list[Pot]:
    """The pots that were paid on more than one board because the players agreed to it."""
    if hand.double_board:
        return []
    return [pot for pot in paid.pots if any(division.step is Step.BOARDS for division in pot.divisions)]


def runners(pots: list[Pot]) -> tuple[int, ...]:
    """The seats that agreed. The short stack is in a pot that followed the side pot, but did not run it."""
    return next((pot.seats for pot in pots if not pot.followed_side_pot), ())


def was_split(pot: Pot) -> bool:
    """Whether its boards had different winners. A tie on every board is no doing of the second run."""
    runs = {award.run for award in pot.awards}
    return len({frozenset(award.seat for award in pot.awards if award.run == run) for run in runs}) > 1


def saved_by_a_later_board(paid: Result) -> set[int]:
    """The seats that won nothing on the first board, and something on another."""
    awards = [award for pot in paid.pots if pot.contested for award in pot.awards]
    return {award.seat for award in awards} - {award.seat for award in awards if award.run == 1}


def folded_money(hand: Hand, paid: Result) -> Iterator[tuple[Pot, Cents]]:
    """What folded seats left in each pot, before deductions. Whatever they put into a counted middle is hidden."""
    returned = paid.returned
    matched = {seat.seat: seat.put_in - returned.get(seat.seat, 0) for seat in hand.seats}
    folded = [seat for seat in hand.seats if seat.folded]
    in_earlier_pots = 0
    for pot in paid.pots:
        level = max(matched.values()) if pot is paid.pots[-1] else min(matched[seat] for seat in pot.seats)
        so_far = sum(seat.dead + min(matched[seat.seat], level) for seat in folded)
        yield pot, so_far - in_earlier_pots
        in_earlier_pots = so_far


def as_one_name(name: str) -> str:
    """`Table 1` and `table  1` are the same."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())

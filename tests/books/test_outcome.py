from dataclasses import replace

from hypothesis import given

from runtwice.books.outcome import folded_money, saved_by_a_later_board
from runtwice.core.hand import FloorRuling
from runtwice.core.settlement import settle
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredResult
from tests.support.hands import awkward_hands


@given(awkward_hands())
def test_each_pots_folded_money_is_what_the_live_seats_did_not_put_there(hand):
    hand = replace(hand, middle=(), deductions=(), agreement=replace(hand.agreement, pots=None))
    paid = settle(hand)
    matched = [seat.put_in - paid.returned.get(seat.seat, 0) for seat in hand.live]
    levels = [0, *sorted(set(matched))]
    left = [folded for _pot, folded in folded_money(StoredHand.of(hand), StoredResult.of(paid))]
    for pot, folded, below, level in zip(paid.pots, left, levels, levels[1:], strict=False):
        dead = sum(seat.dead for seat in hand.live) if pot.number == 1 else 0
        assert folded == pot.amount - dead - (level - below) * len(pot.seats)


@given(awkward_hands())
def test_a_saved_seat_is_one_that_a_first_board_ruling_would_leave_with_nothing(hand):
    def winners(paid):
        return {award.seat for pot in paid.pots if pot.contested for award in pot.awards}

    hand = replace(hand, unit=1, deductions=())  # with big chips, a winner's share of a small pot can be no chip
    paid, on_the_first = settle(hand), settle(replace(hand, floor=FloorRuling("Supervisor 1", first_board=True)))
    assert saved_by_a_later_board(StoredResult.of(paid)) == winners(paid) - winners(on_the_first)

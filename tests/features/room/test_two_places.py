"""Chips that a table and the podium each move before they have heard from the other."""

from itertools import product

import pytest

from runtwice.books.debts import DebtState
from runtwice.books.proposal import what_if_paid_the_same
from runtwice.books.record import Concern
from runtwice.features.corrections.actions import mark_reviewed, post_correction, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import hold_at_the_table, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.access import by_name_alone
from tests.support.commands import run
from tests.support.floor import Floor
from tests.support.people import FLOOR
from tests.support.room import agree, award, play, refused


def pay(ledger, how=DebtState.COLLECTED, amount=None):
    return settle_debt(ledger, FLOOR, find_hand(ledger, "hand"), 1, how, "As agreed", amount=amount)


MOVES = {
    "collects": pay,
    "collects a part": lambda ledger: pay(ledger, amount=10_00),
    "pays for the seat": lambda ledger: pay(ledger, DebtState.PAID_BY_HOUSE),
    "corrects": lambda ledger: award(ledger, "hand", 3),
}


@pytest.fixture
def owed(room, table):
    play(table, "hand")
    sync_table(table)
    award(room, "hand", 2)
    sync_table(table)


def is_raised(room, table):
    """Whether both sides, and the podium's list, say so. They must agree."""
    sync_table(table)
    listed = any("moved in two places" in each.words for each in look(room).conflicts)
    assert sync_table(table).in_step and agree(table, room)
    assert [Concern.TWO_PLACES in find_hand(each, "hand").concerns for each in (room, table)] == [listed, listed]
    return listed


@pytest.mark.parametrize(("here", "there"), [each for each in product(MOVES, repeat=2) if set(each) != {"corrects"}])
def test_any_two_moves_stop_the_payouts_until_the_floor_has_seen_to_both(room, table, owed, here, there):
    MOVES[here](table)
    MOVES[there](room)
    assert is_raised(room, table)
    with refused("conflict"):
        pay(room, DebtState.WRITTEN_OFF)
    mark_reviewed(room, FLOOR, "hand")
    if "corrects" in (here, there):  # a review would leave its debts wrong
        assert is_raised(room, table)
        work_the_debts_out(room)
    assert not is_raised(room, table)


def work_the_debts_out(room):
    record = find_hand(room, "hand")
    return post_correction(room, FLOOR, what_if_paid_the_same(record, record.hand), "A payment was missed")


def test_a_review_is_enough_once_the_hand_is_void(room, table, owed):
    pay(table)
    void_hand(room, FLOOR, by_name_alone("Dealer 1"), award(room, "hand", 3), "Entered twice")
    assert is_raised(room, table)
    mark_reviewed(room, FLOOR, "hand")
    assert not is_raised(room, table)


def test_moves_that_each_knew_of_the_last_raise_nothing(room, table, owed):
    for ledger in (table, room, table):
        pay(ledger, amount=10_00)
        assert not is_raised(room, table)


def test_a_review_clears_only_what_it_had_seen(room, table, owed):
    pay(table, DebtState.PAID_BY_HOUSE)
    pay(room)
    mark_reviewed(room, FLOOR, "hand")
    assert is_raised(room, table) and Concern.HOUSE_MONEY in find_hand(room, "hand").concerns


def test_working_the_debts_out_again_counts_the_payment_that_a_correction_missed(room, table, owed):
    paid = pay(table).debts[0]
    missed = award(room, "hand", 3).debts
    assert is_raised(room, table)
    again = work_the_debts_out(room).debts
    assert (paid.debtor, paid.creditor, paid.amount) == (3, 2, 130_00)
    assert [sum(debt.amount for debt in debts if debt.creditor == 3) for debts in (missed, again)] == [130_00, 260_00]
    assert not is_raised(room, table)


def test_held_chips_that_are_released_twice_are_shown_with_both_releases(room, room_url, table, qtbot):
    play(table, "hand")
    hold_at_the_table(table, FLOOR, "hand", "The camera will tell.")
    sync_table(table)
    for ledger in (room, table):
        release_held(ledger, FLOOR, "hand")
    assert is_raised(room, table) and "may have been paid twice" in run("show", "hand", "--db", room_url).output

    qtbot.addWidget((podium := Floor(room)).window)
    podium.sign_in().go("Podium")
    podium.open_row("may have been paid twice")
    podium.sees("Moved in two places", "Released, but nothing was held by then", "Mark reviewed")
    podium.window.close()
    podium.wait_for_workers()

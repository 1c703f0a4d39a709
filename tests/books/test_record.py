"""A hand's status and concerns, what its agreement binds, and what the controls measure."""

from itertools import permutations

import pytest

from runtwice.books.agreement import abandoning_queries, refuse_unsigned_change
from runtwice.books.controls import ANY_AMOUNT, disputed, given_up, under_review
from runtwice.books.debts import DebtState
from runtwice.books.payloads import (
    Abandoned,
    Agreed,
    AgreementChange,
    Approved,
    CallAnswered,
    CallReply,
    Flag,
    FloorCall,
    Parked,
    Review,
)
from runtwice.books.proposal import what_if, what_if_awarded, what_if_kept
from runtwice.books.record import HandRecord
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import settle
from tests.support.hands import declared, dollars, uncounted
from tests.support.story import PIN, Story, chop, in_cents, paid

FIRST_BOARD = {"floor": {"by": "Sue", "reason": "No clear yes.", "first_board": True}}


def in_conflict():
    """Two stations that were apart each corrected the hand."""
    story, other = paid().award({1: 200}), paid().award({2: 200}).entries[-1]
    return story.add(other.payload, "Sam", station="T2", revision=2, supersedes=other.supersedes)


STANDINGS = {
    "agreed": (lambda: Story().state(Agreed), "agreed", "unfinished"),
    "called": (lambda: Story().state(FloorCall), "floor-call", "floor-call"),
    "agreed while the floor comes": (lambda: Story().state(FloorCall).state(Agreed), "floor-call", "floor-call"),
    "parked": (lambda: Story().state(Parked), "parked", "parked"),
    "abandoned": (lambda: Story().state(Abandoned), "abandoned", ""),
    "paid": (paid, "settled", ""),
    "paid with no count": (lambda: paid(uncounted()), "uncounted", ""),
    "flagged": (lambda: paid().add(Flag("Look.")), "settled", "flagged"),
    "flagged and reviewed": (lambda: paid().add(Flag("Look.")).add(Review("")), "settled", ""),
    "called after the push": (lambda: paid().add(Flag("", calls=True)), "settled", "floor-call flagged"),
    "answered": (lambda: paid().add(Flag("", True)).add(CallAnswered(CallReply.ON_MY_WAY)), "settled", "flagged"),
    "overridden": (lambda: paid(chop(**FIRST_BOARD)), "settled", "override"),
    "held": (lambda: paid().hold(10), "settled", "held open-dispute"),
    "corrected": (lambda: paid().award({1: 200}), "corrected", "debt"),
    "collected": (lambda: paid().award({1: 200}).mark("collected"), "corrected", ""),
    "house money": (
        lambda: paid().award({1: 200}).mark("paid-by-house", moves_house_money=True).complain().step("ruled"),
        "corrected",
        "house-money",
    ),
    "in conflict": (in_conflict, "corrected", "conflict debt"),
    "void": (lambda: paid().award({1: 200}).void(), "void", ""),
}


@pytest.mark.parametrize("case", STANDINGS)
def test_where_a_hand_stands_and_why_it_needs_the_floor(case):
    tell, status, concerns = STANDINGS[case]
    record = tell().record
    assert (record.status, " ".join(record.concerns)) == (status, concerns)
    assert record.counts == (status in ("settled", "uncounted", "corrected"))


def test_the_same_side_of_a_conflict_counts_in_whatever_order_the_entries_came():
    for entries in permutations(in_conflict().entries):
        assert dollars(HandRecord(entries).paid.won) == {1: 200}


def test_keeping_one_side_of_a_conflict_takes_its_debts():
    record = in_conflict().record
    (debt,) = what_if_kept(record, record.rivals[1].entry.id).debts
    assert (debt.debtor, debt.creditor, debt.amount) == (1, 2, 100_00)


def pay(story, hand):
    refuse_unsigned_change(story.record, hand, settle(hand))


def test_an_agreement_binds_the_runs_and_not_the_amounts():
    story, thrice = Story().state(Agreed), declared(100, 100, winners=[[[1]]] * 3)
    pay(story, chop(250))
    with pytest.raises(RunTwiceError, match="agreed to something else"):
        pay(story, thrice)
    pay(story.state(Agreed, reopened=AgreementChange.SLIP), thrice)


def test_it_takes_an_approval_to_pay_the_first_board_alone():
    story, ruled = Story().state(Agreed), chop(**FIRST_BOARD)
    with pytest.raises(RunTwiceError, match="floor's signature"):
        pay(story, ruled)
    pay(story.state(Approved, ruled, "Sue", PIN), ruled)


def test_to_abandon_a_hand_after_its_agreement_is_queried():
    assert list(abandoning_queries(Story().state(Parked).record)) == []
    (query,) = abandoning_queries(Story().state(Agreed).record)
    assert "after the players had answered" in query


def size(story, amounts, states=None):
    return what_if_awarded(story.record, in_cents(amounts)).size(story.record, states) / 100


def test_small_corrections_add_up_until_a_second_person_signs_one():
    assert size(paid(), {1: 140, 2: 60}) == 40
    assert size(paid().award({1: 140, 2: 60}), {1: 170, 2: 30}) == 70
    assert size(paid().award({1: 140, 2: 60}, second="Sam"), {1: 170, 2: 30}) == 30


def test_to_finish_a_hand_is_no_correction():
    assert size(Story().state(Parked), {1: 200}) == 0


def test_other_winners_of_an_uncounted_pot_are_over_any_limit():
    record = paid(uncounted()).record
    assert what_if(record, uncounted(runs=[{"high": [[3]]}] * 2)).size(record) == ANY_AMOUNT


@pytest.mark.parametrize(("state", "amount"), [("written-off", 50), ("paid-by-house", 50), ("collected", 0)])
def test_house_payments_and_write_offs_add_up(state, amount):
    record = paid().award({1: 200}).mark("paid-by-house", 30).record
    assert given_up(record, record.debts, [record.debts[0].marked(DebtState(state), 20_00)]) == amount * 100


def test_a_review_passes_the_rulings_since_the_last_one_or_else_all_of_them():
    story = paid(chop(**FIRST_BOARD)).add(Review(""), "Max")
    assert under_review(story.add(Flag("Again.")).record) == {"Sue"}
    assert under_review(story.award({2: 200}, "Sam").record) == {"Sam"}


def test_a_dispute_contests_the_rulings_before_it_and_an_appeal_those_before_that():
    story = paid().award({1: 200}, "Sue").complain("Max").step("ruled", "Sam")
    assert disputed(story.record, story.dispute) == {"Sue"}
    assert disputed(story.step("appealed", "Max").record, story.dispute) == {"Sue", "Sam"}

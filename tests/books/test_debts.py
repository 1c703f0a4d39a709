"""Who owes whom after a correction, and where that puts each chip in the books."""

from collections import Counter
from random import Random

import pytest

from runtwice.books.debts import HOUSE, debts_between
from runtwice.books.journal import journal_entry, moves_house_money
from runtwice.books.payloads import Flag, Parked, PlayerNamed
from runtwice.books.proposal import what_if, what_if_pushed
from runtwice.books.record import record_of
from tests.support.hands import two_pots
from tests.support.story import Story, chop, debt_in_words, in_cents, paid

RAKED = {"deductions": [{"amount": 10}]}


def owing():
    """Seat 2 owes seat 1 100."""
    return paid().award({1: 200})


def test_whoever_was_overpaid_owes_whoever_was_short():
    assert owing().debts == ["seat 2 owes seat 1 100"]
    assert paid(two_pots()).award({2: 260}).debts == ["seat 3 owes seat 2 130", "seat 1 owes seat 2 60"]


def test_chips_pushed_to_a_seat_that_was_not_in_the_hand_are_owed_by_it():
    story = paid()
    assert story.correct(what_if_pushed(story.record, in_cents({1: 100, 5: 100}))).debts == ["seat 5 owes seat 2 100"]


def test_the_house_owes_back_a_rake_that_it_should_not_have_taken():
    story = paid(chop(**RAKED))
    assert story.correct(what_if(story.record, chop())).debts == ["the house owes seat 1 5", "the house owes seat 2 5"]


def test_a_debt_is_settled_in_parts_and_opening_it_takes_them_all_back():
    story = owing().mark("collected", 40).mark("written-off", 10)
    assert story.debts == ["seat 2 owes seat 1 50"]
    assert story.mark("collected").debts == []
    assert story.mark("outstanding").debts == ["seat 2 owes seat 1 100"]


@pytest.mark.parametrize(
    ("state", "debts"),
    [
        ("outstanding", []),
        ("collected", ["seat 1 owes seat 2 100"]),
        ("paid-by-house", ["seat 1 owes the house 100"]),
        ("written-off", []),
    ],
)
def test_to_undo_a_correction_asks_back_only_what_really_moved(state, debts):
    assert owing().mark(state).award({1: 100, 2: 100}).debts == debts


@pytest.mark.parametrize("state", ["collected", "paid-by-house", "written-off"])
def test_a_later_correction_does_not_ask_again_for_what_was_settled(state):
    assert paid().award({1: 160, 2: 40}).mark(state).award({1: 200}).debts == ["seat 2 owes seat 1 40"]


def test_paying_the_debts_takes_every_seat_to_what_it_is_due():
    random = Random(23)
    for _ in range(200):
        due, moved = ({seat: random.randint(-500, 500) for seat in range(1, 6)} for _ in range(2))
        has, debts = Counter(moved), debts_between(due, moved, ())
        for debt in debts:
            has.update({debt.debtor: -debt.amount, debt.creditor: debt.amount})
        del has[HOUSE]
        assert has == Counter(due) and len(debts) <= 5, list(map(debt_in_words, debts))


BOOKS = {
    "paid": (paid, {"pot": -200, "seat 1": 100, "seat 2": 100}),
    "raked": (lambda: paid(chop(**RAKED)), {"pot": -200, "seat 1": 95, "seat 2": 95, "rake": 10}),
    "parked": (lambda: Story().state(Parked), {}),
    "held": (lambda: paid().hold(30), {"pot": -200, "seat 1": 100, "seat 2": 70, "held 2": 30}),
    "held before the push": (lambda: Story().state(Parked).hold(30), {"pot": -30, "held": 30}),
    "owing": (owing, {"pot": -200, "seat 1": 100, "owed 1": 100}),
    "collected": (lambda: owing().mark("collected"), {"pot": -200, "seat 1": 200}),
    "paid by the house": (
        lambda: owing().mark("paid-by-house"),
        {"pot": -200, "seat 1": 200, "seat 2": 100, "house": -100},
    ),
    "written off": (lambda: owing().mark("written-off"), {"pot": -200, "seat 1": 100, "seat 2": 100}),
    "void": (lambda: owing().void(), {}),
    "void once the house had paid": (lambda: owing().mark("paid-by-house").void(), {"house": -100, "seat 1": 100}),
    "released after a void": (lambda: paid().hold(30).void().release({1: 30}), {"pot": -30, "seat 1": 30}),
}


def journal(story):
    """Of each entry, or None where it posts nothing."""
    records = [record_of(story.entries[:count]) for count in range(len(story.entries) + 1)]
    return list(map(journal_entry, story.entries, records, records[1:]))


@pytest.mark.parametrize("case", BOOKS)
def test_each_entrys_postings_sum_to_zero_and_together_they_give_the_books(case):
    tell, books = BOOKS[case]
    story, posted = tell(), Counter()
    for each in filter(None, journal(story)):
        assert sum(posting.amount for posting in each.postings) == 0
        for account, seat, _currency, amount in each.postings:
            posted[f"{account} {seat or ''}".strip()] += amount / 100
    assert story.books == books == {account: amount for account, amount in posted.items() if amount}


@pytest.mark.parametrize(
    ("story", "exception", "is_house_money"),
    [
        (owing, ("correction", "Sue", 100_00), False),
        (lambda: owing().mark("paid-by-house", 30, by="Sam"), ("house-payment", "Sam", 30_00), True),
        (lambda: owing().mark("written-off"), ("write-off", "Sue", 100_00), True),
        (lambda: paid().void(), ("void", "Sue", 200_00), False),
        (lambda: paid(chop(**RAKED)).void(), ("void", "Sue", 200_00), True),
        (lambda: paid(two_pots()).add(PlayerNamed(1, "Zed")), ("renamed", "Sue", 0), False),
    ],
)
def test_an_exception_says_who_signed_and_for_how_much(story, exception, is_house_money):
    last = journal(story())[-1]
    assert [(each.kind, each.signed_by, each.amount) for each in last.exceptions] == [exception]
    assert moves_house_money(last) == is_house_money


@pytest.mark.parametrize("payload", [Flag("Look."), PlayerNamed(1, "Zed")])
def test_a_flag_or_a_seats_first_name_posts_nothing(payload):
    assert journal(paid().add(payload))[-1] is None

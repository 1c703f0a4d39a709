"""Holds: how much may be held, whose the chips are, and to whom they may go."""

import pytest

from runtwice.books.holding import amount_to_hold, amounts_to_release, free_to_hold
from runtwice.books.payloads import Parked, Review
from runtwice.books.proposal import what_if_awarded
from runtwice.core.problems import RunTwiceError
from tests.support.hands import dollars, two_pots, uncounted
from tests.support.story import Story, in_cents, paid


@pytest.mark.parametrize(
    ("amount", "source", "held"),
    [
        (50, {}, {"seat 2": 50}),
        (130, {}, {"seat 2": 100, "seat 1": 30}),
        (50, {"seat": 1}, {"seat 1": 50}),
    ],
)
def test_held_chips_are_the_last_boards_winners_unless_a_seat_is_named(amount, source, held):
    assert paid().hold(amount, **source).held == held


def test_a_hold_on_a_pot_takes_from_that_pots_winners():
    assert paid(two_pots()).hold(120, pot=1).held == {"seat 1": 60, "seat 3": 60}
    assert paid(two_pots()).hold(140, pot=2).held == {"seat 2": 70, "seat 3": 70}


def test_chips_held_before_the_push_are_nobodys_until_the_hand_is_paid():
    story = Story().state(Parked).hold(200)
    assert story.held == {"the pot": 200}
    assert story.settle().held == {"seat 1": 100, "seat 2": 100}


@pytest.mark.parametrize(("keeps_held", "held"), [(True, {"seat 2": 50}), (False, {})])
def test_a_ruling_releases_the_hold_unless_it_keeps_it(keeps_held, held):
    assert paid().hold(50).step("ruled", keeps_held=keeps_held).held == held


def test_an_appeal_releases_nothing():
    assert paid().hold(50).step("ruled", keeps_held=True).step("appealed").held == {"seat 2": 50}


def test_a_smaller_hold_hands_over_the_difference():
    (release,) = paid().hold(80).hold(30).record.custody.releases
    assert (dollars(release.to), release.left) == ({2: 50}, 30_00)


def test_two_stations_that_release_the_same_chips_hand_them_over_once():
    story = paid().hold(50).release({2: 50}).release({2: 50}, station="PODIUM", revision=4)
    assert [dollars(each.to) for each in story.record.custody.releases] == [{2: 50}]


@pytest.mark.parametrize(("amount", "debts"), [(100, []), (40, ["seat 2 owes seat 1 60"])])
def test_a_correction_gives_held_chips_to_the_new_winner_and_nobody_owes_them(amount, debts):
    story = paid().hold(amount).award({1: 200})
    assert (story.held, story.debts) == ({"seat 1": amount}, debts)


def test_a_correction_that_knew_of_no_hold_is_an_overlap_until_it_is_reviewed():
    unaware = what_if_awarded(paid().record, {1: 200_00})
    story = paid().hold(100).correct(unaware)
    assert "overlap" in story.record.concerns
    assert "overlap" not in story.add(Review("")).record.concerns


@pytest.mark.parametrize(
    ("asked", "pot", "seat", "on_top", "in_all"),
    [
        (None, None, None, False, 260),
        (50, None, None, False, 50),
        (50, None, None, True, 80),
        (None, 1, None, False, 150),
        (None, None, 1, False, 90),
    ],
)
def test_an_amount_alone_is_the_whole_hold_and_a_pot_or_a_seat_adds_to_it(asked, pot, seat, on_top, in_all):
    record = paid(two_pots()).hold(30).record
    assert amount_to_hold(record, 30_00, asked and asked * 100, pot, seat, on_top=on_top) == in_all * 100


@pytest.mark.parametrize(
    ("story", "asked", "pot", "seat", "words"),
    [
        (paid, 200_01, None, None, "at most the 200 in the pot"),
        (paid, 0, None, None, "more than 0"),
        (paid, 100_01, None, 1, "at most the 100 that this seat has won"),
        (paid, None, 1, 1, "not both"),
        (lambda: paid().hold(200, pot=1), None, 1, None, "held already"),
        (lambda: paid().void(), None, None, None, "void"),
        (lambda: paid(uncounted()), None, None, None, "Count the hand"),
    ],
)
def test_no_more_is_held_than_is_there(story, asked, pot, seat, words):
    with pytest.raises(RunTwiceError, match=words):
        amount_to_hold(story().record, 0, asked, pot, seat)


def test_what_is_held_cannot_be_held_again():
    assert free_to_hold(paid().hold(130).record) == 70_00


def to_release(story, asked=None):
    return dollars(amounts_to_release(story.record, story.dispute, asked and in_cents(asked)))


def test_held_chips_go_only_to_those_whose_they_are():
    story = paid().hold(130)
    assert (to_release(story), to_release(story, {1: 20})) == ({1: 30, 2: 100}, {1: 20})
    with pytest.raises(RunTwiceError, match="Seat 1 is due 30 of the held chips"):
        to_release(story, {1: 31})


def test_the_held_chips_of_a_void_hand_go_to_the_seats_that_are_named():
    story = paid().hold(50).void()
    assert to_release(story, {1: 50}) == {1: 50}
    with pytest.raises(RunTwiceError, match="Name the seats"):
        to_release(story)

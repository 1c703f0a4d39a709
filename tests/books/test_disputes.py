"""A dispute's stages, what the register wants of it, and erasing its patron."""

from datetime import timedelta

import pytest

from runtwice.books.disputes import Patron
from runtwice.books.erasure import is_also_typed, masked, seats_bearing
from runtwice.books.payloads import DisputeFiled, Erasure, Flag, PlayerNamed
from runtwice.books.record import HandRecord
from tests.support.hands import all_in
from tests.support.story import PLAYED_AT, chop, paid


def after(steps):
    story = paid().complain()
    for stage in steps.split():
        story.hold(10) if stage == "held" else story.step(stage)
    return story


@pytest.mark.parametrize(
    ("steps", "stage", "may_follow", "is_open"),
    [
        ("", "open", "held ruled", True),
        ("held", "held", "held ruled", True),
        ("held ruled", "ruled", "appealed final", False),
        ("ruled final", "final", "appealed", False),
        ("ruled final appealed", "appealed", "held final", True),
        ("ruled appealed held", "appealed", "held final", True),
        ("ruled appealed final", "final", "", False),
    ],
)
def test_the_stages_give_the_patron_one_appeal(steps, stage, may_follow, is_open):
    dispute = after(steps).dispute
    assert (dispute.stage, " ".join(dispute.next_stages), dispute.is_open) == (stage, may_follow, is_open)


def test_a_final_word_from_a_station_that_had_not_heard_of_the_appeal_does_not_decide_it():
    story = after("ruled appealed")
    assert story.step("final", station="T2", revision=story.entries[-1].revision).dispute.stage == "appealed"


def test_a_step_whose_opening_has_not_arrived_is_passed_over():
    settled, _opened, ruled = after("ruled").entries
    assert HandRecord([settled, ruled]).disputes == ()


def test_a_dispute_over_the_threshold_needs_its_video_saved_and_a_report():
    story = paid().complain(over_threshold=True).step("ruled").step("final")
    assert story.add(DisputeFiled(story.dispute.id, video_saved=True)).dispute.needs_something
    assert story.add(DisputeFiled(story.dispute.id, PLAYED_AT)).dispute.needs_something
    assert not story.add(DisputeFiled(story.dispute.id, PLAYED_AT, no_video=True)).dispute.needs_something


def test_a_mistyped_date_does_not_put_off_saving_the_video():
    story = paid().complain(occurred_at="2062-06-01T21:30:00+00:00")
    assert story.dispute.video_due(7) == story.entries[-1].time + timedelta(days=7)
    assert story.dispute.video_overdue(7, PLAYED_AT + timedelta(days=8))


def between(*names, **keys):
    return paid(chop(seats=[seat | {"name": name} for seat, name in zip(all_in(100, 100), names, strict=True)], **keys))


@pytest.mark.parametrize(
    ("patron", "seat", "seats"),
    [
        ("Ann Lee", None, (1,)),
        ("ann", None, (1,)),
        ("Mrs Ann Lee", None, (1,)),
        ("Ann Smith", None, ()),
        ("Ann Lee", 2, (1, 2)),
    ],
)
def test_a_patrons_seats_are_their_own_and_those_with_their_name(patron, seat, seats):
    story = between("Ann Lee", "Annabel").complain(seat=seat)
    assert seats_bearing(story.record, story.dispute, Patron(patron)) == seats


def test_an_erased_name_is_masked_wherever_it_was_typed_and_no_other_name_is():
    story = between("Ann", "Annabel", note="ANN and Annabel chop.", dealer="Ann").complain(staff="Ann's host")
    story.add(DisputeFiled(story.dispute.id, case_number="Ann 7", camera="Over Ann"))
    record = masked(story.add(Erasure(story.dispute.id, (1,))).record)
    (dispute,) = record.disputes
    assert [seat.name for seat in record.hand.seats] == ["(erased)", "Annabel"]
    assert (record.hand.note, record.hand.dealer) == ("(erased) and Annabel chop.", "Ann")
    typed = dispute.complaint.staff, dispute.filing.case_number, dispute.filing.camera
    assert typed == ("(erased)'s host", "(erased) 7", "Over (erased)")


def test_every_name_that_an_erased_seat_has_had_is_masked():
    story = between("Ann", "Bob").add(PlayerNamed(1, "Mrs Lee")).add(Flag("Ann is Mrs Lee.")).complain(seat=1)
    _settled, named, flag, *_ = masked(story.add(Erasure(story.dispute.id)).record).entries
    assert (named.payload.name, flag.payload.note) == ("(erased)", "(erased) is (erased).")
    assert story.record.names == {2: "Bob"}


@pytest.mark.parametrize(("note", "is_left"), [("Cy Young asked.", True), ("Somebody asked.", False)])
def test_a_typed_name_that_no_seat_bears_is_known_to_be_beyond_masking(note, is_left):
    story = between("Ann", "Bob").add(Flag(note)).complain()
    assert is_also_typed(story.record, story.dispute, Patron("Cy Young")) == is_left

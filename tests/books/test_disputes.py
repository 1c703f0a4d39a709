"""A dispute's stages, what the register wants of it, and erasing its patron."""

from datetime import timedelta

import pytest

from runtwice.books.payloads import DisputeFiled
from runtwice.books.record import HandRecord
from tests.support.story import PLAYED_AT, paid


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

"""What makes a dispute one to report, the room's deadlines, and where an unreported one stays in view."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from runtwice.books.disputes import Complaint
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.disputes.words import why_it_waits
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.settings import room_settings
from tests.support.commands import answer, answers, run
from tests.support.hands import two_pots
from tests.support.people import FLOOR

SIGNED, MANAGER = ("--by", "Supervisor 1"), ("--by", "Manager 1")
OPENED = datetime(2026, 6, 5, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(ledger, monkeypatch):
    """The hand `one` pays 60, 70 and 130, and has a dispute that names no amount."""
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    with time_machine.travel(OPENED, tick=False) as clock:
        answer("settings", "--dispute-threshold", "100", *MANAGER)
        record_hand(ledger, two_pots(id="one"))
        open_dispute(ledger, FLOOR, "one", Complaint("Short-paid."))
        yield clock


def is_to_report():
    return answer("show", "one")["disputes"][0]["over_threshold"]


def waits(ledger):
    record = find_hand(ledger, "one")
    return why_it_waits(record, record.disputes[0], room_settings(ledger))


@pytest.mark.parametrize(
    ("step", "reached"),
    [
        (("dispute", "hold", "one", "--amount", "99.99"), False),
        (("dispute", "hold", "one", "--amount", "100"), True),
        (("correct", "one", "--reason", "Why", "--award", "1=155", "2=70", "3=35"), False),
        (("correct", "one", "--reason", "Why", "--award", "1=160", "2=70", "3=30"), True),
        (("correct", "one", "--reason", "Why", "--pushed", "1=60", "2=200"), True),
    ],
)
def test_what_is_held_or_moved_counts_as_a_claim_does(step, reached):
    answer(*step, *SIGNED)
    assert is_to_report() == reached


def test_small_corrections_add_up_and_undoing_them_changes_nothing():
    for first, reached in ((110, False), (160, True), (60, True)):
        answer("correct", "one", "--reason", "Why", "--award", f"1={first}", "2=70", f"3={190 - first}", *SIGNED)
        assert is_to_report() == reached


def test_the_threshold_is_that_of_the_day_of_the_complaint():
    answer("settings", "--dispute-threshold", "5000", *MANAGER)
    answer("dispute", "hold", "one", *SIGNED)
    assert is_to_report()


def test_a_final_dispute_stays_in_view_and_on_the_close_until_it_is_reported(ledger, clock):
    for step in (("hold",), ("rule", "--note", "It stands.", "--release"), ("close",)):
        record = answer("dispute", step[0], "one", *step[1:], *SIGNED)
    assert [each["concerns"] for each in answers("list", "--status", "attention")] == [["unreported"]]
    assert waits(ledger).startswith("Not reported · Decided: “")
    closed = " ".join(run("close", "shift", "--early", *SIGNED, "--incoming", "Supervisor 2").output.split())
    assert f"the unreported dispute on {record['number']}" in closed
    answer("dispute", "file", "one", "--reported", "now", *SIGNED)
    assert answers("list", "--status", "attention") == [] and waits(ledger) == ""


def test_each_deadline_counts_down_until_it_is_met(ledger, clock):
    assert waits(ledger) == "To decide: “Short-paid.”"  # no deadline is made up
    times = "--acknowledge-within", "90 min", "--report-within", "48h", "--decide-within", "8 weeks"
    assert "Report a dispute within: no deadline → 48 hours." in run("settings", *times, *MANAGER).output
    assert waits(ledger).startswith("Acknowledge within 1 h 30 min · Decide within 56 days · To decide")
    clock.shift(timedelta(hours=2))
    answer("dispute", "hold", "one", *SIGNED)
    assert waits(ledger).startswith("Acknowledgement overdue by 30 min · Report within 46 h · Decide within 55 days")
    assert answers("dispute", "list")[0]["due"]["report"] == "2026-06-07T12:00:00+00:00"
    answer("dispute", "file", "one", "--acknowledged", *SIGNED)
    assert waits(ledger).startswith("Report within")
    answer("dispute", "rule", "one", "--note", "It stands.", *SIGNED)
    clock.shift(timedelta(days=10))
    assert waits(ledger) == "Report overdue by 8 days · Decided, with chips still to hand over"
    answer("dispute", "appeal", "one", "--note", "Unfair.", *SIGNED)
    assert waits(ledger).endswith("Decide within 56 days · An appeal for a manager: “Unfair.”")


@pytest.mark.parametrize("typed", ["48", "3 working days", "0 hours", "2 years", "400 days", "1.5 hours"])
def test_a_deadline_that_could_be_misread_is_refused(typed):
    assert answer("settings", "--decide-within", typed, *MANAGER, status=2)["errors"][0]["where"] == "decide_within"

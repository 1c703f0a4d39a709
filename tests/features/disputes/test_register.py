from datetime import UTC, datetime

import pytest
import time_machine

from runtwice.books.disputes import Complaint
from runtwice.books.settings import Settings
from runtwice.books.staff import Role, Signer
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.disputes.report import read_register
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.settings import save_settings
from tests.support.commands import answer, answers, run
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.records import pages

SIGNED = ("--by", "Supervisor 1")


@pytest.fixture(autouse=True)
def disputes(ledger, monkeypatch):
    """It is June 5. `large` was played on June 1 and `small` on June 4, and the video is kept for three days."""
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    with time_machine.travel(datetime(2026, 6, 5, 12, tzinfo=UTC)):
        settings = Settings(time_zone="America/Los_Angeles", video_days=3)
        save_settings(ledger, Signer("Manager 1", Role.MANAGER, None), settings)
        for name, day, amount in (("large", 1, 500_01), ("calm", 2, None), ("small", 4, 499_99)):
            record_hand(ledger, two_pots(id=name, played_at=f"2026-06-0{day}T20:00:00Z"))
            if amount:
                open_dispute(ledger, FLOOR, name, Complaint("Short-paid.", amount))
        yield


def listed(*options):
    keys = ("hand", "unreported", "video_due", "video_overdue")
    return [tuple(line[key] for key in keys) for line in answers("dispute", "list", *options)]


def test_the_register_shows_what_is_unreported_and_overdue():
    assert listed() == [
        ("small", False, "2026-06-07T20:00:00+00:00", False),
        ("large", True, "2026-06-04T20:00:00+00:00", True),
    ]
    said = run("dispute", "list").output
    assert said.count("OVERDUE") == said.count("NOT REPORTED") == 1 and "2026-06-07 13:00" in said
    assert "There are more" in run("dispute", "list", "--limit", 1).output


def test_a_dispute_needs_something_until_it_is_ruled_on_reported_and_its_video_saved():
    for step in (("rule", "--note", "It stands."), ("file", "--video", "saved"), ("file", "--reported", "now")):
        assert len(listed("--to-do")) == 2
        answer("dispute", step[0], "large", *step[1:], *SIGNED)
    answer("dispute", "file", "small", "--video", "none", *SIGNED)
    assert [line[0] for line in listed("--to-do")] == ["small"]
    answer("dispute", "rule", "small", "--note", "It stands.", *SIGNED)
    assert listed("--to-do") == [] and len(listed()) == 2 and answer("verify")["ok"]


def test_a_filing_keeps_what_it_does_not_name_and_is_on_the_sheet_and_in_the_history(tmp_path):
    answer("dispute", "file", "large", "--reported", "2026-06-02T09:30", "--case", "26-114", *SIGNED)
    record = answer("dispute", "file", "large", "--camera", "Cam 14", "--case", "26-141", *SIGNED)
    filed = {"reported_at": "2026-06-02T09:30:00-07:00", "case_number": "26-141", "camera": "Cam 14"}
    assert filed.items() <= record["disputes"][0].items()
    assert [entry["text"] for entry in record["history"][-2:]] == [
        "Filed in the dispute register. Reported: 2026-06-02 09:30 UTC-07:00. Case number: 26-114.",
        "Filed in the dispute register. Case number: 26-141 (was 26-114). Camera: Cam 14.",
    ]
    answer("export", "large", "--format", "pdf", "--dispute", 1, "--out", tmp_path / "sheet.pdf", *SIGNED)
    assert all(words in pages(tmp_path / "sheet.pdf")[0] for words in ("2026-06-04 13:00", "Overdue", "Cam 14"))


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ((), "changes nothing"),
        (("--reported", "2026-06-09T10:00"), "not in the future"),
        (("--reported", "2026-05-09T10:00"), "after what is disputed"),
        (("--reported", "2026-06-02"), "time of day"),
    ],
)
def test_a_filing_that_makes_no_sense_is_refused(given, why):
    assert why in answer("dispute", "file", "large", *given, *SIGNED, status=2)["errors"][0]["message"]


def test_pages_follow_each_other_and_list_every_dispute_of_a_hand(ledger, monkeypatch):
    open_dispute(ledger, FLOOR, "small", Complaint("And again."))
    monkeypatch.setattr("runtwice.features.disputes.report._HANDS_AT_ONCE", 1)
    lines = [(line.record.id, line.number) for line in read_register(ledger, Settings())]
    assert lines == [("small", 2), ("small", 1), ("large", 1)]

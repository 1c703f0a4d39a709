import pytest
from PIL import Image

from runtwice.features.rules.actions import save_rules
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.store.calendars import computers_zone
from tests.support.commands import answer, answers, run
from tests.support.people import FLOOR, PINS

OFF = {"shifts": [], "second_over": None, "independent_review": False, "video_days": 7}


@pytest.fixture
def db(ledger):
    return "--db", ledger.location


def test_the_controls_are_on_until_they_are_turned_off(db):
    assert answer("settings", *db).items() >= (OFF | {"second_over": "500.00", "independent_review": True}).items()
    change = (
        "--shifts",
        "Day 6, Late night=22:30",
        "--second-over",
        "$1,000",
        "--independent-review",
        "--video-days",
        30,
    )
    assert run("settings", *change, "--by", "Manager 1", *db).output.splitlines() == [
        "Saved the settings.",
        "Shifts: the whole day → Day 06:00, Late night 22:30.",
        "A second person signs over: 500 → 1,000.",
        "Video is kept for: 7 days → 30 days.",
    ]
    assert answer("settings", "--day-starts", "4", "--by", "Manager 1", *db) == {
        "room": "",
        "time_zone": computers_zone(),
        "day_starts": "04:00",
        "dispute_threshold": "500.00",
        "lock_after": 120,
        "shifts": [{"name": "Day", "starts": "06:00"}, {"name": "Late night", "starts": "22:30"}],
        "second_over": "1000.00",
        "independent_review": True,
        "video_days": 30,
        "check_page": "",
        "appeal_to": "",
        "acknowledge_within": None,
        "report_within": None,
        "decide_within": None,
    }
    assert "Day 06:00, Late night 22:30" in run("settings", *db).output
    assert answer("settings", "--second-over", "0", "--by", "Manager 1", *db)["second_over"] == "0.00"
    off = "--shifts", "off", "--second-over", "off", "--no-independent-review", "--video-days", 7
    assert answer("settings", *off, "--by", "Manager 1", *db).items() >= OFF.items()
    assert [each["text"] for each in answers("staff", "log", *db)][1:3] == [
        "Changed the settings. A second person signs over: 1,000 → 0.",
        "Changed the settings. The gaming day starts at: 06:00 → 04:00.",
    ]


@pytest.mark.parametrize(
    ("flag", "typed", "said"),
    [
        ("--shifts", "Day", "not a name and a start"),
        ("--shifts", "", "not a name and a start"),
        ("--shifts", "Day 25:00", "not a time of day"),
        ("--shifts", "Day 6, day 18", "a name and a start of its own"),
        ("--second-over", "", "not an amount"),
        ("--second-over", "-5", "cannot be negative"),
        ("--video-days", "0", "from 1 to 3650"),
        ("--check-page", "http://room.example/check", "must start with https://"),
        ("--check-page", "room.example/check#top", "without any #"),
        ("--check-page", "our web site", "address bar"),
        ("--check-page", "room.example/" + "a" * 200, "200 characters at most"),
    ],
)
def test_a_slip_changes_no_setting(db, flag, typed, said):
    done = run("settings", flag, typed, "--by", "Manager 1", *db)
    assert done.exit_code == 2 and said in done.output
    assert answers("staff", "log", *db) == []


def test_the_log_says_what_a_version_of_the_house_rules_changed(ledger, db):
    for name, least in (("annex", 100), ("other", 5), ("annex", 600)):
        save_rules(ledger, FLOOR, find_rules({"name": name, "min_pot": least}))
    second, _other, first = (each["text"] for each in answers("staff", "log", *db))
    assert first == "Saved version 1 of the rule set annex."
    was, now = second.split(" → ")
    assert was.startswith("Saved version 2 of the rule set annex.") and "100" in was and "600" in now


@pytest.mark.usefixtures("staff")
def test_an_auditor_is_added_and_changes_only_their_own_pin(db):
    def signed(name, pin, *command, status=0):
        environment = {"RUNTWICE_PIN": pin, "RUNTWICE_NEW_PIN": "7351"}
        return answer(*command, "--by", name, *db, env=environment, status=status)

    assert signed("Manager 1", PINS["Manager 1"], "staff", "add", "Auditor 1", "auditor")["role"] == "auditor"
    assert "is an auditor" in str(signed("Auditor 1", "7351", "settings", "--room", "Mine", status=2))
    assert signed("Auditor 1", "7351", "staff", "pin", "Auditor 1")["name"] == "Auditor 1"
    assert [each["kind"] for each in answers("staff", "log", *db)].count("sign-in") == 3
    assert {each["kind"] for each in answers("staff", "log", "--no-sign-ins", *db)} == {"staff"}


def test_a_change_of_logo_is_told(db, tmp_path, monkeypatch):
    def told(*change):
        return run("settings", *change, "--by", "Manager 1", *db).output.splitlines()[1:]

    monkeypatch.chdir(tmp_path)
    for colour in ("red", "blue"):
        Image.new("RGB", (8, 8), colour).save(f"{colour}.png")
    assert told("--logo", "red.png") == ["Logo: none → red.png."]
    assert told("--logo", "red.png") == ["Nothing changed."]
    assert told("--logo", "blue.png", "--video-days", 30) == [
        "Logo: the old picture → blue.png.",
        "Video is kept for: 7 days → 30 days.",
    ]
    assert told("--logo", "off", "--video-days", 30) == ["Logo: the old picture → none."]

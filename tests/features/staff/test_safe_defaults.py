"""With the settings as they come, nobody moves the house's money alone or out of sight."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from runtwice.features.hands.recording import record_hand
from runtwice.ledger.opening import open_ledger
from tests.support.commands import answer, answers, run, run_apart
from tests.support.hands import EXAMPLES, declared, uncounted
from tests.support.people import PINS, alone_on_the_staff, take_on_staff
from tests.support.records import pages

WHO = {"manager": "Manager 1", "one": "Supervisor 1", "other": "Supervisor 2", "dealer": "Dealer 0417"}


@pytest.fixture(autouse=True)
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", str(tmp_path / "ledger.db"))
    with open_ledger(tmp_path / "ledger.db") as ledger:
        seats = [
            {"seat": seat, "name": name, "put_in": 1_000, "all_in": True} for seat, name in ((1, "Ann"), (2, "Bob"))
        ]
        rake = [{"kind": "rake", "amount": 10}]
        record_hand(ledger, declared(winners=[[[1]], [[2]]], seats=seats, id="big", currency="$", deductions=rake))
    return tmp_path / "ledger.db"


@pytest.fixture
def staffed(db):
    with open_ledger(db) as ledger:
        take_on_staff(ledger)


def by(who, *arguments, second=None, status=0):
    """Signed with the right PINs."""
    pins = {"RUNTWICE_PIN": PINS[WHO[who]], "RUNTWICE_SECOND_PIN": PINS[WHO[second or who]]}
    return answer(*arguments, "--by", WHO[who], *(("--second", WHO[second]) if second else ()), env=pins, status=status)


def refusal(who, *arguments, **options):
    return by(who, *arguments, status=2, **options)["errors"][0]["code"]


def concerns(hand="big"):
    return answer("show", hand)["concerns"]


def exceptions():
    return [(each["kind"], each["supervisor"], each["unsigned"]) for each in answer("exceptions")["exceptions"]][::-1]


CORRECT = "correct", "big", "--award", "1=1990", "--reason", "On camera."
HOUSE_PAYS = "debt", "big", 1, "paid-by-house"


def test_over_500_a_second_person_signs_and_a_third_look_follows(staffed):
    assert (answer("settings")["second_over"], answer("settings")["independent_review"]) == ("500.00", True)
    assert refusal("one", *CORRECT) == "second-needed"
    by("one", *CORRECT, second="dealer")
    assert refusal("one", *HOUSE_PAYS) == "second-needed"
    assert by("one", *HOUSE_PAYS, second="dealer")["concerns"] == ["house-money"]
    # Nothing but another person's review takes it off the list.
    by("one", "dispute", "open", "big", "--summary", "Short-paid.")
    by("other", "dispute", "rule", "big", "--note", "Paid by the house.")
    assert refusal("one", "review", "big") == "own-ruling"
    assert [each["id"] for each in answers("list", "--status", "attention")] == ["big"]
    assert by("manager", "review", "big")["concerns"] == []


@pytest.mark.parametrize(
    ("steps", "moves"),
    [
        ([CORRECT], False),
        ([CORRECT, ("debt", "big", 1, "collected")], False),
        ([CORRECT, (*HOUSE_PAYS, "--amount", 1)], True),
        ([CORRECT, ("debt", "big", 1, "written-off", "--note", "Gone.")], True),
        ([("correct", "big", "less-rake.json", "--reason", "No rake was due.")], True),
        ([("void", "big", "--reason", "Entered twice.")], True),
    ],
)
def test_whatever_moves_the_houses_money_comes_up_for_review(staffed, steps, moves):
    Path("less-rake.json").write_text(json.dumps(answer("show", "big")["hand"] | {"deductions": []}))
    for step in steps:
        by("one", *step, second="dealer")
    assert ("house-money" in concerns()) == moves


def test_the_winners_of_an_uncounted_pot_are_not_changed_by_one_person(staffed, db):
    with open_ledger(db) as ledger:
        record_hand(ledger, uncounted(id="unknown"))
    first_board = "correct", "unknown", "--first-board", "--reason", "No clear yes."
    assert "never counted" in by("one", *first_board, status=2)["errors"][0]["message"]
    by("one", *first_board, second="other")


def test_a_manager_who_is_alone_is_bound_by_neither_control(db):
    with open_ledger(db) as ledger:
        alone_on_the_staff(ledger, "Manager 1")
    by("manager", *CORRECT)
    assert by("manager", *HOUSE_PAYS)["concerns"] == ["house-money"]
    assert by("manager", "review", "big")["concerns"] == []


def test_a_control_that_a_manager_turned_off_stays_off(staffed):
    by("manager", "settings", "--room-name", "The Annex")
    assert refusal("one", *CORRECT) == "second-needed"
    by("manager", "settings", "--second-over", "off")
    assert by("manager", "settings", "--video-days", 30)["second_over"] is None
    by("one", *CORRECT)
    assert "A second person signs over: 500 → off." in run("staff", "log").output


def test_the_patron_can_appeal_once_whoever_made_the_ruling_final(staffed):
    by("one", "dispute", "open", "big", "--summary", "Short-paid.")
    by("one", "dispute", "rule", "big", "--note", "It stands.")
    assert by("one", "dispute", "close", "big")["disputes"][0]["stage"] == "final"
    appealed = by("other", "dispute", "appeal", "big", "--note", "Asks for the manager.")
    assert (appealed["disputes"][0]["stage"], appealed["concerns"]) == ("appealed", ["open-dispute"])
    assert refusal("other", "dispute", "close", "big", "--note", "No.") == "not-allowed"
    by("manager", "dispute", "close", "big", "--note", "It stands.")
    assert refusal("other", "dispute", "appeal", "big", "--note", "Again.") == "wrong-stage"


@pytest.mark.parametrize(("flags", "held"), [((), "1990.00"), (("--keep-held",), "1990.00"), (("--release",), "0.00")])
def test_a_ruling_releases_held_chips_only_if_it_says_so(flags, held):
    by("one", "dispute", "open", "big", "--summary", "Misread.")
    by("one", "dispute", "hold", "big")
    assert by("one", "dispute", "rule", "big", "--note", "Seat 1 wins all", *flags)["disputes"][0]["held"] == held


def test_renaming_a_creditor_is_an_exception(staffed):
    by("one", *CORRECT, second="dealer")
    by("one", "name", "big", 1, "A friend")
    by("one", "debt", "big", 1, "collected")
    assert exceptions() == [("correction", "Supervisor 1", False), ("renamed", "Supervisor 1", False)]


def test_a_file_that_names_a_manager_is_not_that_managers_override(staffed):
    hand = answer("show", "big")["hand"] | {
        "id": "stated",
        "table": "Table 9",
        "check_down": True,
        "floor": {"by": "Manager 1", "reason": "Yes."},
    }
    Path("stated.json").write_text(json.dumps(hand))
    answer("record", "stated.json")
    assert exceptions() == [("override", "Manager 1", True)]
    assert [(each["name"], each["unsigned"]) for each in answer("exceptions")["by_supervisor"]] == [("Manager 1", True)]
    assert run("exceptions").output.count("Manager 1 (unsigned)") == 2


def test_what_a_command_does_with_no_staff_is_marked_as_unsigned_everywhere(tmp_path):
    by("one", *CORRECT)
    by("one", *HOUSE_PAYS)
    by("one", "dispute", "open", "big", "--summary", "Short-paid.")
    by("one", "settings", "--video-days", 30)
    close = answer("close", "shift", "--by", "Anybody", "--incoming", "Anybody else", "--early")
    assert [each["unsigned"] for each in answer("show", "big")["history"]] == [False, True, True, True]
    assert [each["unsigned"] for each in close["lines"]] == [True, True]
    assert {each["unsigned"] for each in answers("staff", "log")} == {True}
    assert {each["kind"] for each in answers("journal") if each["unsigned"]} == {"correction", "debt"}
    assert {unsigned for _kind, _by, unsigned in exceptions()} == {True}
    for command in (("show", "big"), ("exceptions",), ("journal",), ("shift",), ("close", "show"), ("staff", "log")):
        assert "unsigned" in run(*command).output.lower(), command
    for command in (("export",), ("exceptions",), ("journal",)):
        answer(*command, "--out", "out.csv")
        assert "unsigned" in Path("out.csv").read_text(encoding="utf-8"), command
    for command in (("export", "--out"), ("export", "big", "--dispute", 1, "--out"), ("close", "show", "--pdf")):
        answer(*command, "out.pdf")
        assert "(unsigned)" in " ".join(pages(tmp_path / "out.pdf")), command
    assert "no manager" in answer("doctor", status=1)["checks"]["signing"]["message"]


def test_a_restore_takes_a_manager_keeps_the_controls_and_the_staff_and_lists_what_it_dropped(db, tmp_path):
    with open_ledger(db) as ledger:
        alone_on_the_staff(ledger, "Manager 1")
    by("manager", "settings", "--second-over", "off", "--no-independent-review")
    answer("backup", "--out", "old.db")
    by("manager", "settings", "--second-over", 300, "--independent-review")
    for who in ("one", "other"):
        new = {"RUNTWICE_PIN": PINS["Manager 1"], "RUNTWICE_NEW_PIN": PINS[WHO[who]]}
        answer("staff", "add", WHO[who], "supervisor", "--by", "Manager 1", env=new)
    by("one", *CORRECT, second="other")
    by("one", *HOUSE_PAYS, second="other")
    later = answer("record", EXAMPLES / "two-pots.toml")["number"]

    assert answer("restore", "old.db", status=2)["errors"][0]["code"] == "not-allowed"
    assert refusal("one", "restore", "old.db") == "not-allowed"
    wrong = answer("restore", "old.db", "--by", "Manager 1", input="9031\n", status=2)
    assert wrong["errors"][0]["code"] == "wrong-pin" and len(answers("list")) == 2
    restored = by("manager", "restore", "old.db")
    assert [each["line"]["kind"] for each in restored["dropped"]] == ["correction", "debt", "settled"]
    assert (answer("settings")["second_over"], answer("settings")["independent_review"]) == ("300.00", True)
    assert refusal("manager", "review-restore") == "own-ruling"

    by("manager", "restore", "old.db")  # which must not hide what the first one dropped
    assert by("other", "review-restore")["reviewed"]
    assert exceptions()[::-1] == [
        ("restore", "Manager 1", False),
        ("correction", "Supervisor 1", False),
        ("house-payment", "Supervisor 1", False),
        ("drop", "", False),
    ]
    assert answer("close", "preview")["figures"][0]["house_payments"] == "0.00"
    for report in (run("exceptions").output, run("close", "preview").output):
        assert all(words in " ".join(report.split()) for words in ("Dropped by a restore", "House paid $995", later))
    assert answer("verify")["ok"]


@pytest.mark.parametrize("place", ["empty", "unreadable"])
def test_a_restore_with_no_ledger_to_ask_needs_no_pin_and_comes_up_for_review(staffed, db, place):
    answer("backup", "--out", "old.db")
    db.unlink()
    if place == "unreadable":
        db.write_bytes(bytes(50_000))
    assert answer("restore", "old.db")["hands"] == 1
    assert not answer("review-restore")["reviewed"]


def test_the_daily_backup_goes_to_a_second_place_and_doctor_asks_for_one(tmp_path):
    def backups_check():
        return json.loads(run("doctor", "--json").stdout)["checks"]["backups"]

    assert "--second-place" in backups_check()["mend"]
    answer("backup")
    assert not backups_check()["ok"]
    for unfit in ("missing", "."):
        assert answer("backup", "--second-place", unfit, status=2)["errors"][0]["code"] == "bad-value"
    (stick := tmp_path / "stick").mkdir()
    answer("backup", "--second-place", stick)
    answer("record", EXAMPLES / "two-pots.toml")
    second = answer("backup")["second"]
    assert list(stick.rglob("*.db")) == [Path(second)] and backups_check()["ok"]
    assert answer("restore", second, "--db", "elsewhere.db")["hands"] == 2
    assert answer("backup", "--db", "elsewhere.db")["second"] is None
    shutil.rmtree(stick)
    assert "Connect its disk" in answer("backup", status=2)["errors"][0]["message"]
    assert not backups_check()["ok"] and not stick.exists()


def in_zone(zone, *arguments):
    done = run_apart(*arguments, "--json", env=os.environ | {"TZ": zone})
    assert done.returncode == 0, done.stdout + done.stderr
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no TZ.")
@pytest.mark.parametrize(
    ("tz", "zone"), [("Pacific/Kiritimati", "Pacific/Kiritimati"), ("JST-9", "Etc/GMT-9"), ("EST5", "Etc/GMT+5")]
)
def test_a_ledger_keeps_the_zone_that_it_began_in_and_its_copy_has_the_same_days(tz, zone):
    new, far = ("--db", "new.db"), "Etc/GMT+12"
    in_zone(tz, "record", EXAMPLES / "two-pots.toml", *new)
    in_zone(tz, "export", "--out", "hand.pdf", *new)
    [day] = {each["day"] for each in in_zone(tz, "journal", *new)}
    assert in_zone(far, "settings", *new)[0]["time_zone"] == zone
    assert len(in_zone(far, "list", "--day", day, *new)) == 1
    in_zone(far, "export", "--out", "all.jsonl", *new)
    in_zone(far, "import", "all.jsonl", "--db", "copy.db")
    assert answer("settings", "--db", "copy.db")["time_zone"] == zone
    assert {each["day"] for each in answers("journal", "--db", "copy.db")} == {day}

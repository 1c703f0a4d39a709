"""The commands for disputes, corrections, staff and reports."""

from collections import Counter

import pytest

from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES
from tests.support.people import PINS


@pytest.fixture
def number(ledger, monkeypatch):
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    return answer("record", EXAMPLES / "two-pots.toml")["number"]


def signed(name, *arguments, **options):
    return answer(*arguments, "--by", name, input=f"{PINS[name]}\n{options.pop('then', '')}", **options)


def error(reply):
    return reply["errors"][0]["code"]


def test_a_dispute_a_correction_and_a_debt(number, staff):
    opened = signed("Supervisor 1", "dispute", "open", number, "--summary", "Never agreed", "--amount", "$600")
    assert opened["disputes"][0]["over_threshold"]
    assert signed("Supervisor 1", "dispute", "hold", number, "--amount", "130")["disputes"][0]["held"] == "130.00"
    assert error(signed("Dealer 0417", "dispute", "rule", number, "--note", "It stands", status=2)) == "not-allowed"
    signed("Supervisor 1", "dispute", "rule", number, "--note", "No clear yes", "--cite", "WSOP 210", "--release")

    looked = answer("correct", number, "--first-board", "--what-if")
    assert looked["after"] == {"1": "120.00", "2": "140.00", "3": "0.00"}
    corrected = signed("Supervisor 1", "correct", number, "--first-board", "--reason", "No clear yes")
    assert corrected["debts"] == looked["debts"] and corrected["concerns"] == ["unreported", "debt"]
    signed("Supervisor 1", "dispute", "file", number, "--reported", "now")
    signed("Supervisor 1", "debt", number, 1, "collected")
    assert signed("Supervisor 1", "debt", number, 2, "paid-by-house")["concerns"] == ["house-money"]

    assert [each["number"] for each in answers("list", "--disputed", "--amount", "130", "--card", "Q♥")] == [number]
    shown = run("show", number).stdout
    assert "Ruled under WSOP 210. No clear yes" in shown and "Seat 3 owed 60 to seat 1 (paid by the house)" in shown
    assert answer("shift")["totals"][0]["corrections"] == 1
    assert "disputes: 1, corrections: 1" in run("shift").stdout


def test_a_hand_is_corrected_from_a_file_or_by_named_amounts(number):
    sign = "--by", "Supervisor 1", "--reason", "Put right"
    assert answer("correct", number, EXAMPLES / "odd-chip.toml", *sign)["pots"][0]["amount"] == "105.00"
    assert answer("correct", number, "--award", "1=$100", "--award", "2=5", *sign)["seats"][0]["won"] == "100.00"
    assert error(answer("correct", number, "--award", "1=104", *sign, status=2)) == "unbalanced"
    assert error(answer("correct", number, *sign, status=2)) == "bad-value"


def test_a_void_takes_two_pins(number, staff):
    void = "void", number, "--reason", "Entered twice", "--second", "Manager 1"
    assert error(signed("Supervisor 1", *void, then="0000", status=2)) == "wrong-pin"
    assert signed("Supervisor 1", *void, then=PINS["Manager 1"])["status"] == "void"


def test_staff_settings_and_house_rules(number, tmp_path):
    answer("staff", "first-manager", "Manager 1", env={"RUNTWICE_NEW_PIN": PINS["Manager 1"]})
    signed("Manager 1", "staff", "add", "Supervisor 1", "supervisor", then=PINS["Supervisor 1"])
    assert [each["role"] for each in answers("staff", "list")] == ["manager", "supervisor"]
    assert error(answer("review", number, "--by", "Supervisor 1", status=2)) == "pin-needed"

    assert error(signed("Supervisor 1", "settings", "--day-starts", "4", status=2)) == "not-allowed"
    signed("Manager 1", "settings", "--day-starts", "4", "--time-zone", "Europe/Prague")
    assert answer("shift", "--day", "2026-10-24")["until"] == "2026-10-25T03:00:00+00:00"

    signed("Manager 1", "rules", "save", EXAMPLES / "riverside-rules.toml")
    hand = tmp_path / "hand.toml"
    hand.write_text((EXAMPLES / "odd-chip.toml").read_text().replace("wsop-2026", "Riverside"))
    assert answer("check", hand, status=1)["reasons"][0]["code"] == "pot-too-small"
    assert Counter(each["kind"] == "sign-in" for each in answers("staff", "log")) == {False: 4, True: 4}


def test_the_demo_is_marked_has_every_kind_of_trouble_and_refuses_real_hands(tmp_path):
    db = "--db", tmp_path / "sample.db"
    answer("demo", *db, "--hands", 20)
    listed = answers("list", *db)
    assert len(listed) == 20 and answer("verify", *db, "--resettle")["paid_differently"] == []
    assert {each["status"] for each in listed} == {
        "settled",
        "corrected",
        "void",
        "floor-call",
        "parked",
        "uncounted",
        "agreed",
    }
    assert "Sample ledger" in run("list", *db).stdout

    answer("record", EXAMPLES / "two-pots.toml", *db)
    assert error(answer("demo", *db, status=2)) == "real-ledger"

"""`runtwice exceptions`, and how each exception is found."""

from datetime import timedelta

import pytest

from runtwice.books.debts import DebtState
from runtwice.books.payloads import AgreementChange
from runtwice.features.corrections.actions import count_hand
from runtwice.features.hands.recording import call_floor, record_hand, reopen_agreement, store_agreement
from runtwice.features.staff.settings import save_settings
from tests.support.books import HOURS, RULES, all_to_seat_1, chopped, drop, pay, work_a_day
from tests.support.commands import answer, run
from tests.support.hands import FOULED, SIGNED, example, two_pots, uncounted
from tests.support.people import FLOOR


def found(ledger, *period):
    """Oldest first."""
    report = answer("exceptions", "--db", ledger.location, *period)
    return [(each["hand_id"], each["kind"], each["amount"]) for each in reversed(report["exceptions"])]


def counts(people):
    return {each["name"]: {kind: count for kind, count in each["counts"].items() if count} for each in people}


def test_they_are_counted_by_dealer_and_by_supervisor(ledger, clock):
    work_a_day(ledger, clock)
    report = answer("exceptions", "--db", ledger.location)
    signed = {"changed-agreement": 1, "correction": 2, "void": 2, "house-payment": 1, "write-off": 1}
    assert counts(report["by_supervisor"]) == {"Supervisor 1": signed, "Supervisor 2": {"override": 1}}
    assert counts(report["by_dealer"]) == {
        "Ana": signed | {"override": 1, "entered-twice": 1},
        "Ben": {"incident": 1, "drop": 1},
    }
    ben = [each["number"] for each in report["exceptions"] if each["hand_id"] in ("over", "incident")]
    assert report["by_dealer"][1]["hands"] == ben
    printed = " ".join(run("exceptions", "--db", ledger.location).stdout.split())
    assert "Ben incidents: 1, drop differs: 1" in printed and f"{ben[1]} Drop $4 over the rule Ben" in printed


def test_it_covers_the_last_seven_days_unless_told(ledger, clock):
    save_settings(ledger, FLOOR, HOURS)
    record_hand(ledger, chopped("over", deductions=drop(rake=6)))
    clock.move_to("2026-06-08T05:59Z")
    assert found(ledger) == [("over", "drop", "1.00")]
    clock.move_to("2026-06-08T06:00Z")
    assert found(ledger) == found(ledger, "--since", "2026-06-01T07:01") == []
    assert found(ledger, "--day", "2026-06-01") == [("over", "drop", "1.00")]


SIDE_POT = {"rules": "wsop-2026", "deductions": [{"amount": 6}]}
TAKEN = [each | {"taken": True} for each in drop(4, 1, 2)]


@pytest.mark.parametrize(
    ("hand", "over"),
    [
        (chopped("as-the-rule-says"), None),
        (chopped("over-the-cap", deductions=drop(rake=50)), "45.00"),
        (chopped("no-jackpot", deductions=drop(jackpot=0)), "-1.00"),
        (chopped("nothing-taken", deductions=[]), "-8.00"),
        (chopped("rake-in-the-jackpot-box", deductions=drop(rake=4, jackpot=2)), "0.00"),
        (chopped("a-small-pot", 15, deductions=drop(rake=3)), None),
        (chopped("the-cap-from-a-small-pot", 15), "2.00"),
        (chopped("taken-before-the-count", 10, middle=[{"amount": 13}], deductions=TAKEN), None),
        (chopped("time-is-not-in-the-rules", deductions=drop(time=7)), None),
        (chopped("a-time-table", time_raked=True, deductions=drop(rake=0)), None),
        (chopped("rake-at-a-time-table", time_raked=True), "5.00"),
        (chopped("rules-with-no-drop", rules={}), None),
        (chopped("a-quarter-of-the-pot", 1000, rules={}, deductions=drop(500, 0, 0)), "500.00"),
        (chopped("the-same-as-a-jackpot", 1000, rules={}, deductions=drop(0, 500, 0)), "500.00"),
        (chopped("the-same-as-time", 1000, rules={}, blinds=[5, 10], deductions=drop(0, 0, 0, time=500)), "500.00"),
        (chopped("a-whole-tables-time", 100, rules={}, blinds=[5, 10], deductions=drop(0, 0, 0, time=72)), None),
        (uncounted(id="uncounted-and-huge", rules={}, blinds=[1, 2], deductions=drop(500, 0, 0)), "500.00"),
        (chopped("fouled", deductions=[], **FOULED, **SIGNED), None),
        (two_pots(**SIDE_POT), None),
        (two_pots(time_raked=True, deductions=[{"amount": 5}], id="rake-under-rules-that-only-rake"), "5.00"),
        (uncounted(id="uncounted", rules=RULES, deductions=drop(3, 0, 0)), None),
        (uncounted(id="uncounted-over-the-cap", rules=RULES, deductions=drop(8, 0, 0)), "3.00"),
    ],
    ids=lambda each: getattr(each, "id", ""),
)
def test_the_drop_is_held_against_the_rule(ledger, hand, over):
    record_hand(ledger, hand)
    assert [amount for _hand, kind, amount in found(ledger) if kind == "drop"] == [over] * bool(over)


def test_an_uncounted_hands_drop_is_checked_at_its_count_and_named_once(ledger):
    for name, rake, table in (("under", 3, "Table 1"), ("over", 8, "Table 2")):
        record_hand(ledger, uncounted(id=name, rules=RULES, deductions=drop(rake), table=table))
        count_hand(ledger, name, [300_00])
    assert found(ledger) == [("under", "drop", "-2.00"), ("over", "drop", "3.00")]


SWAPPED = [seat | {"cards": " ".join(seat["cards"].split()[::-1]), "name": ""} for seat in example()["seats"][::-1]]


@pytest.mark.parametrize(
    ("minutes", "again", "is_twice"),
    [
        (10, {}, True),
        (11, {}, False),
        (1, {"dealer": "Ben", "table": "table  1", "note": "Again", "seats": SWAPPED}, True),
        (600, {"played_at": "2026-06-01T22:05:00Z"}, True),
        (1, {"table": "Table 2"}, False),
        (1, {"runs": ["2s 4d", "Qh 3c"]}, False),
    ],
)
def test_a_hand_looks_entered_twice(ledger, clock, minutes, again, is_twice):
    clock.move_to("2026-06-01T22:00Z")
    usual = {"table": "Table 1", "dealer": "Ana", "time_raked": True}
    save_settings(ledger, FLOOR, HOURS)
    record_hand(ledger, two_pots(id="first", **usual))
    clock.shift(timedelta(minutes=minutes))
    record_hand(ledger, two_pots(id="second", **usual | again))
    the_seconds_day = "2026-06-02" if minutes == 600 else "2026-06-01"
    assert found(ledger, "--day", the_seconds_day) == [("second", "entered-twice", "0.00")] * is_twice


def test_a_slip_is_none_and_an_incident_is_counted_once(ledger):
    hand = chopped("slip", incidents=[{"kind": "missed-burn"}])
    store_agreement(ledger, hand)
    reopen_agreement(ledger, hand, AgreementChange.SLIP)
    call_floor(ledger, hand)
    record_hand(ledger, hand)
    assert found(ledger) == [("slip", "incident", "0.00")]


def test_a_house_payment_that_is_taken_back_is_negative(ledger):
    record_hand(ledger, chopped("owing"))
    all_to_seat_1(ledger, "owing")
    pay(ledger, "owing", DebtState.PAID_BY_HOUSE)
    pay(ledger, "owing", DebtState.OUTSTANDING)
    assert [each[1:] for each in found(ledger)[1:]] == [("house-payment", "96.00"), ("house-payment", "-96.00")]
    assert "House payment of $96 taken back" in run("exceptions", "--db", ledger.location).stdout

"""Closing a shift, and reconciling it from the close alone."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import time
from decimal import Decimal

import msgspec
import pytest
from pypdf import PdfReader

from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.features.close.actions import close_shift, draw_up_close, past_closes, shifts_to_close
from runtwice.features.close.words import close_warnings
from runtwice.features.disputes.actions import hold_at_the_table
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import park_hand, record_hand
from runtwice.features.staff.settings import save_settings
from tests.support.books import HOURS, INCOMING, chopped, close, work_a_day
from tests.support.commands import answer, answers, run, said
from tests.support.people import FLOOR, take_on_staff
from tests.support.room import refused

BOTH = "--by", "Supervisor 1", "--incoming", "Supervisor 2"


@pytest.fixture
def db(ledger, clock):
    save_settings(ledger, FLOOR, HOURS)
    return "--db", ledger.location


def amounts(written):
    return Counter({name: Decimal(amount) for name, amount in written.items()})


def test_a_shift_with_one_of_each_trouble_reconciles_from_its_close_alone(ledger, clock):
    work_a_day(ledger, clock)
    signed = answer("close", "shift", *BOTH, "--db", ledger.location)
    assert (signed["number"], signed["shift"], signed["day"], signed["warnings"]) == (2, "Swing", "2026-06-01", [])

    [figures] = signed["figures"]
    played, adjusted = amounts(figures["played"]), amounts(figures["adjusted"])
    assert played == {"pot": -1604, "seat": 1528, "rake": 43, "jackpot": 7, "time": 12, "run-fee": 14}
    drop_taken_back = {"rake": -10, "jackpot": -2, "time": -6, "run-fee": -4}
    assert adjusted == {"pot": 500, "seat": -636, **drop_taken_back, "held": 172, "owed": 16, "house": -30}
    assert played.total() == adjusted.total() == 0
    assert [figures[key] for key in ("hands", "uncounted", "house_payments", "write_offs")] == [6, 1, "30.00", "10.00"]

    # Every cent of the adjustments is on a line that names its hand.
    explained = Counter()
    for line in signed["lines"]:
        for posting in line["postings"] if line["adjustment"] else ():
            explained[posting["account"]] += Decimal(posting["amount"])
    assert explained == adjusted
    assert [(line["hand_id"], line["exceptions"], line["late"]) for line in signed["lines"]] == [
        ("late", {}, True),
        ("twice", {"entered-twice": "0.00"}, False),
        ("twice", {"void": "300.00"}, False),
        ("over", {"drop": "4.00"}, False),
        ("override", {"override": "0.00"}, False),
        ("incident", {"incident": "0.00"}, False),
        ("changed", {"changed-agreement": "0.00"}, False),
        ("changed", {"correction": "96.00"}, False),
        ("old", {"void": "200.00"}, False),
        ("owing", {}, False),
        ("owing", {"house-payment": "30.00"}, False),
        ("owing", {"write-off": "10.00"}, False),
        ("kept", {}, False),
        ("incident", {}, False),
    ]

    # What is held and owed runs from the last close to the list that is handed over.
    steps = "brought_forward", "moved", "carried_forward", "moved_since", "handed_over"
    balances = {each["account"]: [Decimal(each[step]) for step in steps] for each in signed["balances"]}
    assert balances == {"held": [50, 172, 222, -30, 192], "owed": [96, 16, 112, 0, 112]}
    for account, (brought, moved, carried, since, handed) in balances.items():
        assert (moved, carried, handed) == (adjusted[account], brought + moved, carried + since)
        assert handed == sum(Decimal(each[account]) for each in signed["handed_over"])
    assert {each["hand_id"]: (each["held"], each["owed"], each["open_disputes"]) for each in signed["handed_over"]} == {
        "incident": ("192.00", "0.00", 1),
        "kept": ("0.00", "0.00", 1),
        "owing": ("0.00", "16.00", 0),
        "changed": ("0.00", "96.00", 0),
    }


def test_the_sheet_and_the_terminal_have_all_of_it(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    db = "--db", ledger.location
    digest = answer("close", "shift", *BOTH, "--note", "<b>Tray 2</b>", *db)["signed"]["digest"]
    printed = run("close", "show", 2, "--pdf", tmp_path / "close.pdf", *db).stdout
    sheet = " ".join(page.extract_text() for page in PdfReader(tmp_path / "close.pdf").pages)
    for text in (" ".join(each.split()) for each in (printed, sheet)):
        for words in (
            "Supervisor 1 handed over to Supervisor 2 at 2026-06-01 22:10",
            "<b>Tray 2</b>",
            "Out of the pots $1,604 -$500 $1,104",
            "Accounted for $1,604 -$500 $1,104",
            "Brought forward $50 $96",
            "Drop $4 over the rule",
            "Seat 2 owes $16 to seat 1",
            "Handed over: $192 held, $112 owed and 2 open disputes.",
            find_hand(ledger, "late").number,
            digest,
        ):
            assert words in text
    assert answer("verify", "--head", digest, *db)["ok"]


def test_a_preview_stores_nothing_and_a_signed_close_never_changes(ledger, db, clock):
    record_hand(ledger, chopped("first"))
    clock.move_to("2026-06-01T13:45Z")
    preview = answer("close", "preview", *db)
    assert preview["signed"] is None and answers("close", "list", *db) == []
    signed = answer("close", "shift", *BOTH, *db)
    assert signed | {"signed": None} == preview

    record_hand(ledger, chopped("before-the-end"))
    clock.move_to("2026-06-01T22:00Z")
    [figures] = answer("close", "shift", *BOTH, *db)["figures"]
    assert (figures["hands"], figures["played"]["pot"]) == (1, "-200.00")
    assert [each["shift"] for each in answers("close", "list", *db)] == ["Swing", "Day"]
    assert answer("close", "show", 1, *db) == signed
    assert "not-found" in str(answer("close", "show", 3, *db, status=2))


def test_it_takes_two_supervisors_with_their_pins(ledger, db, clock):
    take_on_staff(ledger)
    clock.move_to("2026-06-01T13:59Z")

    def sign(incoming, pin, second_pin, status=2):
        pins = {"RUNTWICE_PIN": pin, "RUNTWICE_SECOND_PIN": second_pin}
        return answer("close", "shift", *BOTH[:3], incoming, *db, env=pins, status=status)

    assert "wrong-pin" in str(sign("Supervisor 2", "2227", "0000"))
    assert "wrong-pin" in str(sign("Supervisor 2", "0000", "3337"))
    assert "a second, different person" in str(sign("supervisor 1", "2227", "2227"))
    assert "it takes a supervisor" in str(sign("Dealer 0417", "2227", "4447"))
    assert past_closes(ledger) == []
    assert sign("Supervisor 2", "2227", "3337", status=0)["signed"]["approval"] == "pin"


def test_of_two_who_close_at_once_one_is_told_that_it_is_closed(ledger, db, clock):
    record_hand(ledger, chopped("first"))
    clock.move_to("2026-06-01T14:01Z")
    seen = draw_up_close(ledger, shifts_to_close(ledger)[0])

    def sign(people):
        try:
            return close_shift(ledger, *people, seen).close.shift
        except RunTwiceError as error:
            return error.code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(sign, [(FLOOR, INCOMING), (INCOMING, FLOOR)])) == ["Day", "already-closed"]
    # Nor does the command, run again, go on to close the shift that has just begun.
    assert "too-early" in str(answer("close", "shift", *BOTH, *db, status=2))
    assert "already-closed" in str(answer("close", "shift", "--shift", "ended", *BOTH, *db, status=2))
    assert len(past_closes(ledger)) == 1


def test_nobody_signs_for_a_hand_over_that_changed_after_they_saw_it(ledger, db):
    record_hand(ledger, chopped("first"))
    seen = draw_up_close(ledger, shifts_to_close(ledger)[0])
    hold_at_the_table(ledger, FLOOR, "first", "Short-paid.")
    with refused("changed-meanwhile"):
        close_shift(ledger, FLOOR, INCOMING, seen)


def test_a_skipped_shift_is_in_the_next_close(ledger, db, clock):
    clock.move_to("2026-06-01T13:59Z")
    close(ledger)
    for name, when in (("swing", "2026-06-01T15:00Z"), ("grave", "2026-06-01T23:00Z"), ("day", "2026-06-02T06:01Z")):
        clock.move_to(when)
        record_hand(ledger, chopped(name))
    signed = answer("close", "shift", *BOTH, *db)
    assert (signed["shift"], signed["since"], signed["open_day"]) == ("Grave", "2026-06-01T14:00:00Z", "2026-06-02")
    assert signed["figures"][0]["played"]["pot"] == "-400.00"
    assert signed["warnings"] == ["A shift was not closed, so this takes in everything since 2026-06-01 14:00."]
    assert answer("close", "preview", *db)["figures"][0]["played"]["pot"] == "-200.00"


def test_an_early_close_of_the_day_and_an_unfinished_hand_are_warned_of(ledger, clock):
    save_settings(ledger, FLOOR, Settings(time_zone="UTC"))
    parked = park_hand(ledger, chopped("parked"))
    assert answer("close", "shift", "--early", *BOTH, "--db", ledger.location)["warnings"] == [
        "The close comes well before the shift's end at 2026-06-02 06:00. Later hands go in the next close.",
        "This is the day's last shift, so later hands are posted on 2026-06-02.",
        f"Hand {parked.number} is unfinished, and not in the figures.",
    ]


def test_no_hand_falls_between_two_closes_when_the_hours_change(ledger, db, clock):
    for hour, starts in ((7, 6), (12, 13), (15, 9), (23, 2)):
        clock.move_to(f"2026-06-01T{hour:02}:00Z")
        save_settings(ledger, FLOOR, replace(HOURS, day_starts=time(starts)))
        record_hand(ledger, chopped(f"at-{hour}"))
        if shifts_to_close(ledger):
            close(ledger)
    clock.move_to("2026-06-03T13:59Z")
    close(ledger)
    assert sum(figures.hands for each in past_closes(ledger) for figures in each.close.figures) == 4


def test_currencies_are_kept_apart_and_a_quiet_one_is_still_carried(ledger, db, clock):
    record_hand(ledger, chopped("euros", currency="€"))
    hold_at_the_table(ledger, FLOOR, "euros", "Short-paid.", amount=50_00)
    clock.move_to("2026-06-01T14:00Z")
    close(ledger)
    record_hand(ledger, chopped("dollars"))
    clock.move_to("2026-06-01T22:00Z")
    printed = " ".join(run("close", "preview", *db).stdout.split())
    assert "Out of the pots $200 $0 $200" in printed and "Brought forward €50 €0 Moved €0 €0" in printed


def test_a_balance_that_does_not_follow_from_the_last_close_is_named(ledger, db, clock):
    record_hand(ledger, chopped("first"))
    clock.move_to("2026-06-01T14:00Z")
    close(ledger)
    [signed] = past_closes(ledger)
    short = msgspec.structs.replace(signed.close.balances[0], brought_forward="25.00")
    warnings = close_warnings(HOURS, msgspec.structs.replace(signed.close, balances=(short,)), signed.entry.time)
    assert list(warnings) == ["Held is out by -$25 against the last close. Run: runtwice verify"]


def test_the_count_of_the_held_chips_is_kept_and_a_difference_is_an_exception(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    db = "--db", ledger.location
    assert "$12 short of the $192 in the books. Count again" in said(
        "close", "shift", *BOTH, "--counted", "180", *db, status=2
    )
    assert "€" in said("close", "shift", *BOTH, "--counted", "€192", *db, status=2)
    signed = answer("close", "shift", *BOTH, "--counted", "$180", "--note", "Camera asked.", *db)
    held = signed["balances"][0]
    assert (held["handed_over"], held["counted"], held["difference"]) == ("192.00", "180.00", "-12.00")

    [short] = [each for each in answer("exceptions", *db)["exceptions"] if each["kind"] == "held-count"]
    told = [short[key] for key in ("day", "amount", "supervisor", "second", "reason", "text")]
    assert told == [
        "2026-06-01",
        "-12.00",
        "Supervisor 1",
        "Supervisor 2",
        "Camera asked.",
        "Held chips counted $12 short",
    ]
    assert not answer("exceptions", "--day", "2026-05-31", *db)["exceptions"]
    run("close", "show", "--pdf", tmp_path / "close.pdf", *db)
    assert "Counted $180 Difference -$12" in " ".join(PdfReader(tmp_path / "close.pdf").pages[0].extract_text().split())

    assert "No count of the held chips was recorded." in said("close", "shift", *BOTH, "--early", *db)


def test_a_count_that_agrees_is_no_exception_and_chips_found_on_a_quiet_shift_are(ledger, db):
    assert (
        answer("close", "shift", *BOTH, "--shift", "ended", "--counted", "0", *db)["balances"][0]["difference"]
        == "0.00"
    )
    assert answer("exceptions", *db)["exceptions"] == []
    answer("close", "shift", *BOTH, "--early", "--counted", "25", "--note", "Under the tray.", *db)
    assert [each["text"] for each in answer("exceptions", *db)["exceptions"]] == ["Held chips counted 25 over"]


def test_each_currency_is_counted_by_itself(ledger, db):
    for name, sign in (("a", "$"), ("b", "€")):
        hold_at_the_table(ledger, FLOOR, record_hand(ledger, chopped(name, currency=sign)).id, "For the camera.")
    closing = "close", "shift", *BOTH, "--early", "--shift", "current", *db
    assert "one count for each currency, with its sign: $, €" in said(*closing, "--counted", "192", status=2)
    signed = answer(*closing, "--counted", "€192", "--counted", "$192")
    assert [each.get("counted") for each in signed["balances"]] == ["192.00", None, "192.00", None]


def test_the_close_and_the_journal_say_who_signed_at_which_table_and_why(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    db = "--db", ledger.location
    void = next(each for each in answer("close", "shift", *BOTH, *db)["lines"] if each["kind"] == "void")
    assert (void["by"], void["second"], void["note"]) == ("Supervisor 1", "Supervisor 2", "In error.")
    run("close", "show", "--pdf", tmp_path / "close.pdf", *db)
    printed = " ".join(word for page in PdfReader(tmp_path / "close.pdf").pages for word in page.extract_text().split())
    assert "with Supervisor 2 In error." in printed
    posting = next(each for each in answers("journal", *db) if each["kind"] == "void")
    assert [posting[key] for key in ("table", "by", "second", "reason")] == [
        "Table 1",
        "Supervisor 1",
        "Supervisor 2",
        "In error.",
    ]
    run("journal", "--out", tmp_path / "journal.csv", *db)
    assert "Table 1,Supervisor 1,Supervisor 2,In error." in (tmp_path / "journal.csv").read_text(encoding="utf-8")


def test_the_days_report_can_be_of_one_shift(ledger, clock):
    work_a_day(ledger, clock)
    day = "shift", "--day", "2026-06-01", "--db", ledger.location
    parts = [answer(*day, "--shift", each)["totals"] for each in ("day", "14:00", "Grave")]
    assert sum(each["hands"] for totals in parts for each in totals) == answer(*day)["totals"][0]["hands"]
    assert answer(*day, "--shift", "Swing")["since"] == "2026-06-01T14:00:00+00:00"
    assert "Day 06:00, Swing 14:00, Grave 22:00" in said(*day, "--shift", "Night", status=2)

"""`runtwice journal`, and the journal's part in the shift report."""

from collections import Counter
from dataclasses import replace
from datetime import time
from decimal import Decimal

import pytest

from runtwice.books.debts import DebtState
from runtwice.books.proposal import what_if
from runtwice.features.corrections.actions import count_hand, post_correction
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.settings import save_settings
from tests.support.books import HOURS, all_to_seat_1, chopped, close, drop, pay, postings, void, work_a_day
from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES, uncounted
from tests.support.people import FLOOR

FIRST, SECOND = "2026-06-01", "2026-06-02"
PAID = [
    (FIRST, "pot", None, "-200.00"),
    (FIRST, "seat", 1, "96.00"),
    (FIRST, "seat", 2, "96.00"),
    (FIRST, "rake", None, "5.00"),
    (FIRST, "jackpot", None, "1.00"),
    (FIRST, "run-fee", None, "2.00"),
]


@pytest.fixture
def old(ledger, clock):
    """A hand of the first day. It is now noon on the second."""
    save_settings(ledger, FLOOR, HOURS)
    record = record_hand(ledger, chopped("old"))
    clock.move_to("2026-06-02T12:00Z")
    return record


def test_each_posting_is_a_line(ledger, old):
    assert postings(ledger) == PAID
    assert answers("journal", "--db", ledger.location)[1] == {
        "day": FIRST,
        "entry": old.entries[0].id,
        "number": old.number,
        "account": "seat",
        "seat": 1,
        "amount": "96.00",
        "currency": "$",
        "kind": "settled",
        "adjustment": False,
        "late": False,
        "posted_at": "2026-06-01T07:00:00+00:00",
        "hand_id": "old",
        "unsigned": False,
        "table": "Table 1",
        "by": "Ana",
        "second": "",
        "reason": "",
    }


def test_a_void_of_an_old_hand_is_todays_adjustment(ledger, old):
    void(ledger, "old")
    assert postings(ledger, "--day", FIRST) == PAID
    today = ["200.00", "-96.00", "-96.00", "-5.00", "-1.00", "-2.00"]
    assert postings(ledger, "--day", SECOND) == [(SECOND, *p[1:3], a) for p, a in zip(PAID, today, strict=True)]


def test_so_is_a_late_correction_and_what_the_house_pays_on_it(ledger, old):
    all_to_seat_1(ledger, "old")
    pay(ledger, "old", DebtState.PAID_BY_HOUSE, 60)
    assert postings(ledger, "--until", FIRST) == PAID
    assert [each[1:] for each in postings(ledger, "--since", SECOND)] == [
        *[("seat", 2, "-96.00"), ("owed", 1, "96.00")],
        *[("seat", 1, "60.00"), ("seat", 2, "60.00"), ("owed", 1, "-60.00"), ("house", None, "-60.00")],
    ]


def test_a_correction_of_the_date_moves_no_posting(ledger, old):
    moved = replace(old.hand, played_at=old.hand.played_at.replace(day=2))
    post_correction(ledger, FLOOR, what_if(old, moved), "The wrong day.")
    assert postings(ledger) == PAID


@pytest.mark.parametrize("change", [{"day_starts": time(13)}, {"time_zone": "Pacific/Honolulu"}])
def test_other_hours_move_no_earlier_posting_and_open_no_past_day(ledger, old, change):
    """By either, the old hand would be of 31 May, and it would now be 1 June again."""
    save_settings(ledger, FLOOR, replace(HOURS, **change))
    record_hand(ledger, chopped("new"))
    assert postings(ledger, "--day", FIRST) == PAID
    assert postings(ledger, "--day", SECOND) == [(SECOND, *each[1:]) for each in PAID]
    assert postings(ledger, "--until", "2026-05-31") == []


def test_a_time_of_day_selects_by_when_it_was_posted(ledger, old):
    record_hand(ledger, chopped("backdated", played_at="2026-06-01T08:00:00Z"))
    assert postings(ledger, "--since", "2026-06-01T07:00", "--until", "2026-06-02T12:00") == PAID
    assert {each[0] for each in postings(ledger, "--since", "2026-06-01T07:01")} == {SECOND}
    assert postings(ledger, "--day", SECOND, "--since", "2026-06-02T12:01") == []


@pytest.mark.parametrize(
    "period", [("--day", "June"), ("--day", "2026-06-01T09:00"), ("--since", SECOND, "--until", FIRST), ("--since", "")]
)
def test_a_period_that_makes_no_sense_is_refused(ledger, period):
    assert "bad-value" in str(answer("journal", "--db", ledger.location, *period, status=2))


def test_an_uncounted_hand_posts_its_drop_at_once_and_its_pots_when_counted(ledger, clock):
    save_settings(ledger, FLOOR, HOURS)
    record_hand(ledger, uncounted(id="by-eye", deductions=drop(4, 1, 0)))
    dropped = [(FIRST, "pot", None, "-5.00"), (FIRST, "rake", None, "4.00"), (FIRST, "jackpot", None, "1.00")]
    assert postings(ledger) == dropped
    clock.move_to("2026-06-02T12:00Z")
    count_hand(ledger, "by-eye", [300_00])
    counted = [(SECOND, "pot", None, "-300.00"), (SECOND, "seat", 3, "150.00"), (SECOND, "seat", 7, "150.00")]
    assert postings(ledger) == dropped + counted


def test_the_shift_report_counts_one_uncounted_hand_as_a_number(ledger):
    record_hand(ledger, uncounted())
    assert repr(answer("shift", "--db", ledger.location)["totals"][0]["uncounted"]) == "1"


def test_a_hand_after_an_early_close_of_the_day_goes_on_the_next(ledger, old, clock):
    clock.move_to("2026-06-03T05:50Z")
    close(ledger)
    record_hand(ledger, chopped("after"))
    assert postings(ledger, "--day", SECOND) == []
    assert {each["late"] for each in answers("journal", "--day", "2026-06-03", "--db", ledger.location)} == {True}


def test_an_import_and_a_restore_give_the_same_journal(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    close(ledger)
    clock.move_to("2026-06-02T05:50Z")
    close(ledger)
    record_hand(ledger, chopped("after-the-close"))
    db, journal = ("--db", ledger.location), answers("journal", "--db", ledger.location)
    answer("export", "--format", "json", "--out", tmp_path / "export.jsonl", *db)
    answer("backup", "--out", tmp_path / "backup.db", *db)

    clock.move_to("2026-07-01T12:00Z")
    answer("import", tmp_path / "export.jsonl", "--db", tmp_path / "imported.db")
    answer("restore", tmp_path / "backup.db", "--db", tmp_path / "restored.db")
    for copy in (tmp_path / "imported.db", tmp_path / "restored.db"):
        assert answers("journal", "--db", copy) == journal
        assert answers("close", "list", "--db", copy) == answers("close", "list", *db)
    sums = Counter()
    for line in journal:
        sums[line["entry"]] += Decimal(line["amount"])
    assert len(sums) == 23 and not any(sums.values())


def test_a_ledger_that_the_release_stored_gets_its_journal(release, tmp_path):
    db = "--db", tmp_path / "old.db"
    hand = release.answer("record", EXAMPLES / "heads-up.toml", *db)["id"]
    release.answer("correct", hand, "--first-board", "--reason", "No yes.", "--by", "Supervisor 1", *db)
    release.answer("debt", hand, 1, "paid-by-house", "--by", "Supervisor 1", *db)
    assert [each[1:] for each in postings(db[1])] == [
        *[("pot", None, "-10000.00"), ("seat", 1, "5000.00"), ("seat", 2, "5000.00")],
        *[("seat", 2, "-5000.00"), ("owed", 1, "5000.00")],
        *[("seat", 1, "5000.00"), ("seat", 2, "5000.00"), ("owed", 1, "-5000.00"), ("house", None, "-5000.00")],
    ]


def test_a_person_reads_each_entry_and_the_totals(ledger, old):
    void(ledger, "old")
    printed = " ".join(run("journal", "--day", SECOND, "--db", ledger.location).stdout.split())
    assert (
        f"2026-06-02 12:00 {old.number} · Table 1 Void of $200 Supervisor 1 (unsigned), with Supervisor 2 In error."
        in printed
    )
    assert "Adjustment Pots +$200 · Seat 1 -$96" in printed
    assert "Out of the pots $0 -$200 -$200" in printed and "Rake $0 -$5 -$5" in printed
    assert "Nothing was posted." in run("journal", "--day", "2026-06-03", "--db", ledger.location).stdout


def test_the_shift_report_has_the_days_house_payments_apart_from_its_own_figures(ledger, old):
    all_to_seat_1(ledger, "old")
    pay(ledger, "old", DebtState.PAID_BY_HOUSE, 60)
    pay(ledger, "old", DebtState.WRITTEN_OFF, 6)
    db = "--db", ledger.location
    then, today = (answer("shift", "--day", day, *db) for day in (FIRST, SECOND))
    assert (then["totals"][0]["money"], then["adjusted"], today["totals"]) == ("200.00", [], [])
    accounts = {"seat": "30.00", "owed": "30.00", "house": "-60.00"}
    assert today["adjusted"] == [
        {"currency": "$", "house_payments": "60.00", "write_offs": "6.00", "accounts": accounts}
    ]
    assert [each["kind"] for each in today["adjustments"]] == ["correction", "debt", "debt"]
    assert "Paid by the house: $60. Written off: $6." in run("shift", *db).stdout
    assert answer("shift", "--since", "2026-06-02T12:01", *db)["adjustments"] == []

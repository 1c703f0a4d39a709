from dataclasses import replace

import pytest

from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.features.close.report import SHIFT_REPORT
from runtwice.features.close.shift import shift_report
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.exports.printing import print_dispute, print_hand, print_placard
from runtwice.features.hands.recording import record_hand
from runtwice.features.reporting import save_report
from runtwice.features.staff.settings import ledger_info, save_settings
from runtwice.formats.input.rule_file import built_in, built_in_names, find_rules
from tests.support.hands import two_pots
from tests.support.people import FLOOR, take_on_staff
from tests.support.records import PATRON, dispute, first_board, pages, void


@pytest.fixture
def out(tmp_path):
    return tmp_path / "print.pdf"


def test_a_corrected_hand_shows_both_payments_in_the_rooms_time(ledger, out):
    save_settings(ledger, FLOOR, Settings(room="Card room 1", time_zone="America/Los_Angeles"))
    record = first_board(ledger, record_hand(ledger, two_pots(played_at="2026-06-02T04:30:00Z")))
    print_hand(ledger, record.number, out)
    (page,) = pages(out)
    for words in (
        "Card room 1",
        "2026-06-01 21:30:00 UTC-07:00",
        "Settled: 60 to seat 1, 70 to seat 2, 130 to seat 3.",
        "Corrected: 120 to seat 1, 140 to seat 2.",
        "Seat 3 owes 70 to seat 2: outstanding.",
        record.entries[-1].digest,
    ):
        assert words in page


def test_a_void_hand_says_so(ledger, out):
    print_hand(ledger, void(ledger, record_hand(ledger, two_pots())).id, out)
    assert "Void: this hand counts in no total." in pages(out)[0]


def test_a_dispute_has_the_patrons_details_until_they_are_erased(ledger, out):
    record = dispute(ledger, record_hand(ledger, two_pots()))
    print_dispute(ledger, record.disputes[0].id, out, FLOOR)
    form, hand = pages(out)
    for words in (PATRON.name, PATRON.contact, "Says it was short.", "Witness W", "The camera agrees. (House 16)"):
        assert words in form
    assert "Hand record" in hand and PATRON.name not in hand

    erase_patron(ledger, FLOOR, record.id)
    print_dispute(ledger, record.disputes[0].id, out, FLOOR)
    assert PATRON.name not in pages(out)[0] and "details were erased" in pages(out)[0]


def test_a_dealer_cannot_print_a_dispute(ledger, out):
    record = dispute(ledger, record_hand(ledger, two_pots()))
    with pytest.raises(RunTwiceError, match="takes a supervisor"):
        print_dispute(ledger, record.disputes[0].id, out, take_on_staff(ledger).dealer)
    assert not out.exists()


def print_shift_report(ledger, report, out):
    save_report(ledger, SHIFT_REPORT.draw(report, ledger_info(ledger)), out)


def test_the_shift_report_has_its_totals_and_the_head(ledger, out):
    for table in ("1", "2"):
        record = record_hand(ledger, two_pots(table=table, dealer="<i>", currency="$", deductions=[{"amount": 5}]))
    print_shift_report(ledger, shift_report(ledger, since=record.hand.played_at.replace(year=2020)), out)
    (page,) = pages(out)
    assert "2 <i> 1 $260 $5 0 0 0 0 0 0 All 2 $520 $10" in page
    assert record.entries[-1].digest in page


def test_a_long_shift_report_goes_on_under_the_same_headings(ledger, out):
    record = record_hand(ledger, two_pots())
    report = shift_report(ledger, since=record.hand.played_at)
    lines = tuple(replace(report.lines[0], table=f"T{number}.") for number in range(90))
    print_shift_report(ledger, replace(report, lines=lines), out)
    printed = pages(out)
    assert all(f"T{number}." in " ".join(printed) for number in range(90))
    assert "Overrides" in printed[1] and f"Page 2 of {len(printed)}" in printed[1]


@pytest.mark.parametrize("name", built_in_names())
def test_a_placard_is_one_page_with_every_citation(out, name):
    print_placard(None, built_in(name), out)
    (page,) = pages(out)
    assert all(rule.cite in page for rule in built_in(name).book.values())


def test_a_placard_says_what_the_settings_do_however_much_was_written(out):
    print_placard(None, find_rules({"max_runs": 2, "min_pot": 200, "source": "word " * 400, "title": "T " * 200}), out)
    (page,) = pages(out)
    assert "twice at most" in page and "200 or more" in page

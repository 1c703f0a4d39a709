"""The figures here were worked out from the list of hands in `support.small_room`."""

from dataclasses import astuple
from datetime import UTC, datetime

import pytest

from runtwice.books.listing import Search
from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.recording import record_hand
from runtwice.features.reports.report import PAIRS_REPORT, room_report, who_runs_together
from runtwice.output.report import in_words
from tests.support.small_room import ONE, THREE, TWO, fill, played, seat


def pairs_of(ledger):
    return [
        in_words(PAIRS_REPORT.tables[0].for_people[:-1], pair, Settings())
        for pair in who_runs_together(ledger, Search()).found
    ]


def test_the_room_report_counts_hands_as_corrected_and_leaves_out_voids(ledger):
    fill(ledger)
    report = room_report(ledger, Search()).found
    # hands, twice, more, split, all-in seats, kept chips, uncounted
    low, high = (6, 3, 0, 2, 6, 2, 0), (5, 3, 1, 3, 8, 2, 0)
    assert list(map(astuple, report.tables)) == [("Table 2", *low), ("Table 10", *high)]
    assert list(map(astuple, report.stakes)) == [("$1/$2 no-limit hold'em", *low), ("$5/$10 no-limit hold'em", *high)]
    assert (astuple(report.room), report.void, report.unpaid) == (("", 11, 6, 1, 5, 14, 4, 0), 1, 1)


def test_a_period_takes_in_its_start_and_not_its_end(ledger):
    fill(ledger)
    period = Search(since=datetime(2026, 6, 1, 21, tzinfo=UTC), until=datetime(2026, 6, 1, 23, tzinfo=UTC))
    assert astuple(room_report(ledger, period).found.room) == ("", 2, 1, 0, 0, 2, 0, 0)


def test_a_period_that_runs_backwards_is_refused(ledger):
    with pytest.raises(RunTwiceError, match="must end after it starts"):
        room_report(ledger, Search(since=datetime(2026, 6, 2, tzinfo=UTC), until=datetime(2026, 6, 1, tzinfo=UTC)))


def test_pairs_are_names_anywhere_or_else_seats_in_one_shift(ledger):
    fill(ledger)
    assert pairs_of(ledger) == [
        # ran it, met, both paid, folded, shared
        ["PLAYER A and player  b", "4", "7", "3", "at least $96", "at least $64"],
        ["Seat 2 and Seat 3 (table 10, 2026-06-02)", "2", "2", "2", "$60", "$20"],
        ["Seat 1 and Seat 2 (Table 10, 2026-06-02)", "1", "1", "0", "$40", "$0"],
        ["Seat 1 and Seat 3 (Table 10, 2026-06-02)", "1", "1", "1", "$40", "$40"],
        ["Seat 2 and Seat 3 (Table 10, 2026-06-03)", "1", "2", "1", "$0", "$0"],
    ]
    hands = who_runs_together(ledger, Search()).found[0].hands
    assert [hand.id for hand in hands] == ["middle", "corrected", "scooped", "split"]


def test_a_short_stack_did_not_run_a_main_pot_that_followed_the_side_pot(ledger):
    seats = [seat(1, 40, "Player A"), seat(2, 100, "Player B"), seat(3, 100, "Player C"), seat(4, 10, folded=True)]
    agreed = {"agreement": {"runs": 2, "yes": [2, 3], "pots": [2]}, "floor": {"by": "Supervisor 1"}}
    record_hand(ledger, played("followed", "01T20", "Table 10", seats, TWO, THREE, rules="wsop-2026", **agreed))
    assert pairs_of(ledger) == [["Player B and Player C", "1", "1", "1", "$10", "$10"]]
    assert astuple(room_report(ledger, Search()).found.room) == ("", 1, 1, 0, 1, 2, 1, 0)


def test_two_seats_with_one_name_are_told_apart_by_seat(ledger):
    seats = [seat(1, 40, "Guest"), seat(2, 40, "guest")]
    record_hand(ledger, played("guests", "01T20", "Table 2", seats, ONE, TWO, middle=[{"amount": 9}]))
    assert [(row[0][:17], row[4]) for row in pairs_of(ledger)] == [("Seat 1 and Seat 2", "not known")]


def test_currencies_are_not_added_together(ledger):
    seats = [seat(1, 40, "Player A"), seat(2, 40, "Player B"), seat(3, 5, folded=True)]
    for hour, currency in enumerate("€$$", 10):
        record_hand(ledger, played(str(hour), f"01T{hour}", "Table 2", seats, ONE, TWO, currency=currency))
    assert pairs_of(ledger)[0][4] == "$10 + €5"


def test_it_reports_progress_and_stops_when_told(ledger):
    fill(ledger)
    seen = []

    def stop_at_the_third(done, total):
        seen.append((done, total))
        if done == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        room_report(ledger, Search(), stop_at_the_third)
    assert seen == [(0, 13), (1, 13), (2, 13)]

from datetime import UTC, date, datetime, time, timedelta

import pytest

from runtwice.books.disputes import Complaint
from runtwice.books.proposal import what_if
from runtwice.books.settings import Settings
from runtwice.features.close.shift import ShiftLine, shift_report
from runtwice.features.corrections.actions import post_correction
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.recording import abandon_hand, record_hand
from runtwice.features.staff.settings import save_settings
from tests.support.hands import two_pots
from tests.support.people import FLOOR


@pytest.mark.parametrize(
    ("starts", "day", "hours"),
    [
        (time(6), date(2026, 3, 7), 23),
        (time(6), date(2026, 10, 31), 25),
        (time(2, 30), date(2026, 3, 8), 23),  # a time that the clocks skip
        (time(1, 30), date(2026, 11, 1), 25),  # a time that comes twice
    ],
)
def test_gaming_days_meet_exactly_across_a_clock_change(starts, day, hours):
    settings = Settings(time_zone="America/Los_Angeles", day_starts=starts)
    since, until = settings.gaming_day(day)
    assert until - since == timedelta(hours=hours)
    for quarter in range(-8, hours * 4 + 8):
        moment = since + timedelta(minutes=15 * quarter)
        assert (settings.day_of(moment) == day) == (since <= moment < until)


def test_the_report_is_by_table_and_dealer_with_corrected_figures(ledger):
    def hand(table, played_at, **keys):
        return two_pots(table=table, dealer="Dealer 0417", played_at=played_at, **keys)

    save_settings(ledger, FLOOR, Settings(time_zone="america/los angeles"))
    record_hand(ledger, hand("2", "2026-10-31T05:59-07:00"))
    record_hand(ledger, hand("2", "2026-10-31T06:00-07:00", check_down=True, floor={"by": "Supervisor 1"}))
    abandon_hand(ledger, hand("2", "2026-10-31T12:00-07:00"))
    record = record_hand(ledger, hand("10", "2026-11-01T05:59-08:00", deductions=[{"amount": 10}]))
    open_dispute(ledger, FLOOR, record.id, Complaint("Too much rake"))
    proposal = what_if(record, hand("10", None, deductions=[{"amount": 5}]))
    last = post_correction(ledger, FLOOR, proposal, "The cap is 5").entries[-1]

    report = shift_report(ledger, date(2026, 10, 31))
    assert report.since == datetime(2026, 10, 31, 13, tzinfo=UTC)
    assert report.lines == (
        ShiftLine("2", "Dealer 0417", "", hands=1, money=260_00, overrides=1, unpaid=1),
        ShiftLine("10", "Dealer 0417", "", hands=1, money=260_00, deducted=5_00, disputes=1, corrections=1),
    )
    assert (report.totals[0].money, report.heads) == (520_00, {last.station: last.digest})

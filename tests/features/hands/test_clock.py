"""A wrong clock is noticed and flagged, and never costs a hand."""

import time
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from runtwice.books.clock import ClockReading, Evidence, wrong_clock
from runtwice.books.record import Concern
from runtwice.books.settings import Settings
from runtwice.features.backups.doctor import check_ledger
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.actions import close_shift, draw_up_close, shifts_to_close
from runtwice.features.hands.recording import record_hand, store_agreement
from tests.support.commands import answer, run
from tests.support.hands import two_pots, uncounted
from tests.support.people import FLOOR
from tests.support.release import ROOT

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
DEAD_BATTERY = datetime(1970, 1, 1, 0, 0, 5, tzinfo=UTC)


def days(count):
    return NOW + timedelta(days=count)


def flagged_at(ledger, moment, **keys):
    with time_machine.travel(moment):
        return Concern.FLAGGED in record_hand(ledger, two_pots(**keys)).concerns


@pytest.fixture(params=["America/Los_Angeles", "Pacific/Auckland"])
def zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        getattr(time, "tzset", lambda: None)()
        yield
    getattr(time, "tzset", lambda: None)()


def test_a_hand_recorded_in_1970_is_stored_flagged_and_can_be_read_every_way(zone, tmp_path):
    db = "--db", tmp_path / "ledger.db"
    with time_machine.travel(DEAD_BATTERY):
        done = run("record", ROOT / "examples" / "heads-up.toml", *db)
    assert done.exit_code == 0
    assert "flagged for the floor. The clock reads 1970-01-01 00:00 UTC, which cannot be right." in done.stderr
    listed = answer("list", *db)
    assert listed["played_at"].startswith("1970-01-01") and listed["concerns"] == ["flagged"]
    number, signed = listed["number"], ("--by", "Supervisor 1", "--reason", "Seen on camera")
    commands = [
        ("show", number),
        ("shift", "--day", "1969-12-31", "--pdf", tmp_path / "shift.pdf"),
        ("dispute", "open", number, "--by", "Supervisor 1", "--summary", "Misread", "--amount", "5"),
        ("correct", number, "--first-board", *signed),
        *(("export", "--format", form, "--out", tmp_path / form) for form in ("json", "csv", "ohh", "phh", "pdf")),
        ("void", number, "--second", "Dealer 0417", *signed),
        ("verify",),
    ]
    for command in commands:
        assert (done := run(*command, *db)).exit_code == 0, (command, done.output)
    assert run("import", tmp_path / "json", "--db", tmp_path / "copy.db").exit_code == 0


def test_a_time_that_windows_has_no_local_time_for_is_still_shown(zone):
    class OnWindows(datetime):
        def astimezone(self, tz=None):
            if self.year < 1971 and (tz is None or self.tzinfo is None):
                raise OSError(22, "Invalid argument")
            return super().astimezone(tz)

    moment = OnWindows(1970, 1, 1, tzinfo=UTC)
    assert Settings().local(moment) == moment
    assert Settings().on_the_clock(OnWindows(1970, 1, 1, 6)).date() in (date(1969, 12, 31), date(1970, 1, 1))


def test_a_hand_that_is_old_by_its_file_is_no_wrong_clock(ledger):
    assert not flagged_at(ledger, NOW)
    assert not flagged_at(ledger, NOW, played_at="2009-06-01T21:30:00Z")


def test_a_hand_that_began_before_the_clock_was_set_is_flagged(ledger):
    with time_machine.travel(DEAD_BATTERY):
        store_agreement(ledger, uncounted(id="hand"))
    assert record_hand(ledger, uncounted(id="hand")).concerns == (Concern.FLAGGED,)


@pytest.mark.parametrize(
    ("clock", "flagged"),
    [
        pytest.param([0, -0.01, 1], [False, False, False], id="put back a few minutes"),
        pytest.param([0, -9, -8.9, 0.1], [False, True, True, False], id="behind until it is set"),
        pytest.param([0, 400, 400.1, 1], [False, False, False, False], id="leapt ahead and came back"),
        pytest.param([400, 0, 0.5, 1.1], [False, True, True, False], id="began ahead: believed after a day"),
        pytest.param([9000, 0, 0.001], [False, True, False], id="began decades ahead"),
        pytest.param([0, 9000, 1], [False, True, False], id="leapt decades"),
        pytest.param([0, -20_000, 0.1], [False, True, False], id="dead battery, then set"),
    ],
)
def test_a_clock_is_judged_by_the_ledgers_own_last_entries(ledger, clock, flagged):
    assert [flagged_at(ledger, days(each)) for each in clock] == flagged


def test_the_rooms_word_on_a_clock_stands_until_the_clock_is_set():
    fast, slow = ClockReading(NOW, days(3)), ClockReading(NOW, days(-3))
    assert wrong_clock(days(3.5), fast, ())[1:] == (Evidence.ROOM, timedelta(days=3))
    assert wrong_clock(days(-2), slow, ())[1:] == (Evidence.ROOM, timedelta(days=-2))
    assert wrong_clock(days(0.5), fast, ()) is wrong_clock(days(0.5), slow, ()) is None


def test_doctor_says_so_until_it_is_right(ledger, tmp_path):
    flagged_at(ledger, NOW)
    with time_machine.travel(days(-2)):
        assert "2 days behind this ledger's last entries" in check_ledger(ledger.location)["clock"].message
    with time_machine.travel(DEAD_BATTERY):
        assert not check_ledger(str(tmp_path / "none.db"))["clock"].ok
    with time_machine.travel(days(1)):
        assert check_ledger(ledger.location)["clock"].ok


@pytest.mark.parametrize("wrong", [DEAD_BATTERY, days(900)])
def test_a_misdated_hand_is_in_the_next_close(ledger, wrong):
    flagged_at(ledger, days(-0.1))
    flagged_at(ledger, wrong)
    with time_machine.travel(NOW):
        shift = next(each for each in shifts_to_close(ledger) if each.ends > NOW)
        closed = close_shift(ledger, FLOOR, replace(FLOOR, name="Supervisor 2"), draw_up_close(ledger, shift)).close
    assert [line.late for line in closed.lines if line.time.date() == wrong.date()] == [True]
    assert verify_ledger(ledger).ok

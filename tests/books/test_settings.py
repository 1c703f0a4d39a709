"""Gaming days and shifts, whom the controls bind, weak PINs, and telling that a clock is wrong."""

from datetime import date, datetime, time, timedelta

import pytest

from runtwice.books.clock import ClockReading, wrong_clock, wrong_clock_in_words
from runtwice.books.settings import Settings, Shift, stored_settings, write_settings
from runtwice.books.staff import Person, Role, is_easily_guessed

at = datetime.fromisoformat
SHIFTS = Shift("Day", time(8)), Shift("Swing", time(16)), Shift("Grave", time(0))
VEGAS = Settings(time_zone="America/Los_Angeles", shifts=SHIFTS)


@pytest.mark.parametrize(
    ("moment", "day", "shift"),
    [
        ("2026-06-02T05:59-07:00", "2026-06-01", "Grave"),
        ("2026-06-02T06:00-07:00", "2026-06-02", "Grave"),
        ("2026-06-02T08:00-07:00", "2026-06-02", "Day"),
        ("2026-06-03T06:59Z", "2026-06-02", "Swing"),
    ],
)
def test_the_gaming_day_turns_at_six_by_the_rooms_clocks(moment, day, shift):
    assert (str(VEGAS.day_of(at(moment))), VEGAS.shift_at(at(moment)).name) == (day, shift)


@pytest.mark.parametrize(
    ("day", "hours"), [("2026-06-01", [2, 8, 8, 6]), ("2026-03-07", [2, 8, 8, 5]), ("2026-10-31", [2, 8, 8, 7])]
)
def test_the_shifts_fill_the_day_also_when_the_clocks_change(day, hours):
    shifts = VEGAS.shifts_on(date.fromisoformat(day))
    assert [each.name for each in shifts] == ["Grave", "Day", "Swing", "Grave"]
    assert [(each.ends - each.starts) / timedelta(hours=1) for each in shifts] == hours
    assert (shifts[0].starts, shifts[-1].ends) == VEGAS.gaming_day(date.fromisoformat(day))


def test_a_second_person_signs_only_over_the_limit():
    assert [Settings().needs_second(amount) for amount in (500_00, 500_01)] == [False, True]
    assert not Settings(second_over=None).needs_second(10**9)


@pytest.mark.parametrize(
    ("staff", "chosen", "binds"),
    [
        ({"Max": "manager", "Dee": "dealer"}, (), True),
        ({"Max": "manager"}, (), False),
        ({"Max": "manager", "Aud": "auditor"}, (), False),
        ({}, (), False),
        ({}, ("second_over", "independent_review"), True),
    ],
)
def test_the_controls_bind_only_where_there_is_somebody_else(staff, chosen, binds):
    people = [Person(name, name, Role(role)) for name, role in staff.items()]
    bound = Settings(chosen=frozenset(chosen)).as_they_bind("max", people)
    assert bound.needs_second(501_00) == bound.independent_review == binds


@pytest.mark.parametrize("changes", [{}, {"second_over": 0}, {"second_over": None}, {"independent_review": False}])
def test_settings_read_back_as_they_were_saved(changes):
    settings = Settings("The Annex", "Asia/Macau", time(4), shifts=SHIFTS, **changes)
    assert stored_settings([write_settings(settings)], "UTC") == settings


def test_settings_that_name_no_zone_take_the_ledgers():
    assert stored_settings([write_settings(Settings())], "Asia/Macau").time_zone == "Asia/Macau"


def test_repeats_and_runs_are_weak_pins():
    assert all(map(is_easily_guessed, ["1111", "1212", "1122", "1234", "7890", "2468", "4321", "2580", "123123"]))
    assert not any(map(is_easily_guessed, ["1117", "8051", "120734"]))


@pytest.mark.parametrize(
    ("now", "room", "written", "why"),
    [
        ("2026-06-01T12:00Z", "2026-06-01T12:09Z", ["2026-06-01T12:40Z"], None),
        ("1970-01-01T00:05Z", None, [], "which cannot be right"),
        ("2026-06-01T12:00Z", "2026-06-01T14:00Z", [], "2 h behind the room's"),
        ("2026-06-01T12:00Z", "2026-06-01T11:30Z", [], "30 min ahead of the room's"),
        ("2026-06-01T12:00Z", None, ["2026-06-01T13:00Z"], "60 min behind this ledger's last entries"),
        ("2026-06-01T12:00Z", None, ["2026-06-01T11:00Z", "2026-09-01T11:00Z"], None),
    ],
)
def test_a_clock_is_wrong_by_the_room_or_by_its_own_entries(now, room, written, why):
    wrong = wrong_clock(at(now), room and ClockReading(at(room), at(now)), list(map(at, written)))
    assert (wrong and wrong_clock_in_words(wrong).split(", ")[1].rstrip(".")) == why

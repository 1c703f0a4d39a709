import pytest

from tests.support.commands import answer, run
from tests.support.small_room import fill


@pytest.fixture
def db(ledger):
    fill(ledger)
    return "--db", ledger.location


def test_the_room_report_for_one_gaming_day(db):
    report = answer("room-report", *db, "--day", "2026-06-01")
    counts = {"hands": 6, "twice": 3, "more": 0, "split": 2, "all_in_seats": 6, "kept_chips": 2, "uncounted": 0}
    assert (report["since"], report["until"]) == ("2026-06-01T06:00:00+00:00", "2026-06-02T06:00:00+00:00")
    assert (report["tables"], report["void"], report["unpaid"]) == ([{"name": "Table 2", **counts}], 1, 1)


def test_the_room_report_for_a_person(db):
    printed = run("room-report", *db).stdout
    assert "7 of 11 (64%) 5 of 7 (71%) 4 of 14 (29%)" in " ".join(printed.split())
    assert "cannot see hands that nobody entered" in printed


def test_pairs_link_to_their_hands(db):
    named, by_seat = answer("pairs", *db, "--limit", 2)["pairs"]
    assert (named["ran"], named["folded"], named["counted_middles"]) == (4, {"$": "96.00"}, 1)
    assert by_seat["players"][0] == {"seat": 2, "table": "table 10", "day": "2026-06-02"}
    assert answer("show", named["hands"][0]["number"], *db)["id"] == "middle"


def test_pairs_say_what_the_ledger_cannot_see(db):
    printed = run("pairs", *db).stdout
    assert "at least $96" in printed
    assert "who paid into a pot that was counted in the middle" in printed


@pytest.mark.parametrize("command", ["room-report", "pairs"])
def test_an_empty_period_is_no_error_and_a_bad_one_is(db, command):
    assert run(command, *db, "--day", "2020-01-01").exit_code == 0
    assert answer(command, *db, "--since", "yesterday", status=2)["errors"][0]["where"] == "since"

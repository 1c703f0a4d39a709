"""A table is in step only when each side has, and has accepted, all that it should."""

import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from runtwice.books.staff import Role
from runtwice.features.backups.doctor import check_ledger
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import clock_trouble
from runtwice.features.room.joining import enrol_table
from runtwice.features.room.podium import look, resolve
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.actions import add_person, list_staff, make_first_manager
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.sync.client import RoomClient
from tests.support.commands import answer, answers, run
from tests.support.people import FLOOR
from tests.support.room import agree, copy_by_hand, ids_in, play, write_anything


def problems(table):
    return [problem.code for problem in sync_table(table).problems]


def test_entries_in_the_inbox_are_delivered_and_no_more(room, table):
    play(table, "hand")
    sync = "sync", "--db", table.location
    delivered = {"in_step": True, "sent": 1, "received": 0, "problems": [], "unchecked": 1}
    assert answer(*sync) == delivered | {"podium_is_on": False}
    assert "Delivered" in (said := run(*sync).stdout) and "In step" not in said
    assert ids_in(room) == ["hand"]
    assert "In step" in run(*sync).stdout


def test_an_entry_that_is_set_aside_keeps_its_table_out_of_step_until_it_is_signed_for(room, table, enrolled):
    other = enrolled("Table 2")
    write_anything(table, play(table, "hand").entries[0], kind="sample", hand_id=None, number=None, payload={})
    sync_table(table)
    (conflict,) = look(room).conflicts
    assert answer("sync", "--db", table.location, status=1)["problems"][0]["code"] == "set-aside"
    assert "must sign for it" in check_ledger(table.location)["room"].mend
    assert problems(other) == []
    resolve(room, FLOOR, conflict.id, "Seen", count=False)
    assert problems(table) == []
    assert check_ledger(table.location)["room"].message.endswith("In step.")


@pytest.mark.parametrize(("hands", "left"), [(1, []), (9, ["to-send"])])
def test_what_is_written_during_a_sync_goes_too_or_is_named(room, table, monkeypatch, hands, left):
    send, ids = RoomClient.send, [f"hand-{number}" for number in range(hands)]

    def while_the_dealer_records(*arguments):
        if ids:
            play(table, ids.pop())
        return send(*arguments)

    play(table, "first")
    monkeypatch.setattr(RoomClient, "send", while_the_dealer_records)
    assert problems(table) == left
    assert (ids_in(room) == ids_in(table)) == (not left)


@pytest.mark.parametrize("count", [True, False])
def test_both_sides_of_a_fork_are_in_step_as_soon_as_it_is_resolved(room, table, opened, tmp_path, count):
    copy_by_hand(table, tmp_path / "clone.db")
    play(table, "trunk"), play(clone := opened("clone"), "branch")
    sync_table(table)
    assert problems(clone) == problems(clone) == ["fork"]  # with the podium off
    resolve(room, FLOOR, look(room).conflicts[0].id, "Restored from an image", count=count)
    assert problems(table) == problems(clone) == []


def test_a_room_put_back_unnoticed_is_reported_and_a_new_ledger_mends_it(server, room_url, opened, tmp_path):
    answer("room", "setup", "--room", room_url)
    with open_ledger(room_url) as room:
        manager = make_first_manager(room, "Manager 1", "8305")
        enrol_table(room, manager, table := opened("table"), "Table 1")
        subprocess.run([server.programs / "pg_dump", "-Fc", "-f", tmp_path / "dump", room_url], check=True)
        add_person(room, manager, "Lost", Role.SUPERVISOR, "6193")
        assert problems(table) == []
    restore = [server.programs / "pg_restore", "--clean", "-n", "public", "-d", room_url, tmp_path / "dump"]
    subprocess.run(restore, check=True)
    with server.admin(room_url.rpartition("/")[2]) as connection:  # as a copy of the server's disk would leave it
        connection.execute("DELETE FROM local WHERE name = 'written by'")
    with open_ledger(room_url) as room:
        assert problems(table) == ["room-went-back"]
        add_person(room, manager, "Supervisor 1", Role.SUPERVISOR, "6193")
        play(table, "hand")
        assert problems(table) == ["room-went-back"]
        assert not check_ledger(table.location)["room"].ok
        enrol_table(room, manager, new := opened("new"), "Table 1")
        assert problems(new) == []
    assert [person.name for person in list_staff(new)] == ["Manager 1", "Supervisor 1"]
    assert ids_in(new) == ["hand"]


@pytest.mark.parametrize(("hours", "words"), [(3, "3 h ahead of the room's"), (-3, "3 h behind the room's")])
def test_a_clock_is_judged_by_the_rooms_until_it_is_right(table, hours, words):
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=hours)):
        assert words in run("sync", "--db", table.location).stderr
        assert play(table, "wrong").concerns == ("flagged",)
    sync_table(table)
    assert not clock_trouble(table) and play(table, "right").concerns == ()


@pytest.mark.parametrize("year", [1970, 2090])
def test_the_room_flags_a_misdated_hand_and_posts_it_as_it_arrives(room, room_url, table, monkeypatch, year):
    monkeypatch.setattr("runtwice.features.hands.recording.clock_queries", lambda *_: [])  # as in version 0.1.0
    with time_machine.travel(datetime(year, 1, 1, tzinfo=UTC)):
        play(table, "hand")
    sync_table(table)
    assert f"It read {year}-01-01" in find_hand(room, "hand").entries[-1].payload.note
    assert {
        line["number"]
        for line in answers("journal", "--since", "2025-01-01", "--until", "2080-01-01", "--db", room_url)
    } == {find_hand(room, "hand").number}
    assert problems(table) == [] and agree(table, room)

"""A room and its tables, made by each earlier release, and upgraded one computer at a time."""

import re

import pytest

from runtwice import __version__
from runtwice.features.backups.actions import back_up
from runtwice.features.room.forms import summary
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.settings import room_settings
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import calendars
from runtwice.paths import data_folder
from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES
from tests.support.release import COMMITS, holds_all_of
from tests.support.room import ids_in, play

HAND = EXAMPLES / "two-pots.toml"
MANAGER = "--by", "Manager 1"


@pytest.fixture(params=COMMITS)
def old(request, releases, room_url, tmp_path, monkeypatch):
    """The release, with a room that has a manager, and a table that has sent one hand."""
    release = releases(request.param)
    monkeypatch.chdir(tmp_path)
    for name, value in {"ROOM": room_url, "PIN": "1111", "DB": str(tmp_path / "table.db")}.items():
        monkeypatch.setenv(f"RUNTWICE_{name}", value)
    release.answer("room", "setup")
    release.answer("staff", "first-manager", "Manager 1", "--db", room_url, input="1111\n")
    release.answer("room", "enrol", "Table 1", *MANAGER)
    release.first = release.answer("record", HAND)["id"]
    release.answer("sync")
    return release


def secrets_in_sight(*folders):
    files = (each for folder in folders for each in folder.rglob("*") if each.is_file())
    return [each.name for each in files if re.search(rb'PRIVATE KEY|"password"', each.read_bytes())]


def test_a_table_records_while_its_room_is_upgraded_and_loses_nothing(old, room_url, tmp_path):
    room, signs = ("--db", room_url), old.version != "0.1.0"
    old.answer("dispute", "open", old.first, "--summary", "Misread.", *MANAGER, *room)
    if signs:
        old.answer("export", "--out", "room.pdf", *room)
        old.answer("export", "--out", "table.pdf")
    in_the_room = old.answers("list", *room)
    hands = [old.first, old.answer("record", HAND)["id"]]
    old.answer("sync")  # it is still in the inbox as the room is upgraded
    old.answer("backup")

    assert holds_all_of(answers("list", *room)[1:], in_the_room) and answer("verify", *room)["hands"] == 2
    answer("correct", old.first, "--award", "2=260", "--reason", "On camera.", *MANAGER, *room)
    hands += [old.answer("record", file)["id"] for file in (HAND, *[EXAMPLES / "heads-up-uncounted.toml"] * signs)]
    assert f"The room runs RunTwice {__version__}" in old.answer("sync", status=2)["errors"][0]["message"]
    assert old.answer("verify")["hands"] == len(hands) and old.answer("show", old.first)["status"] == "settled"
    assert f"Table 1: It runs RunTwice {old.version}" in run("room", "tables").output
    assert f"Table 1 runs {old.version}" in run("room", "status").output
    with open_ledger(room_url) as ledger:
        assert "Cut off until upgraded: Table 1" in summary(look(ledger))

    assert answer("sync")["in_step"]
    assert sorted(each["id"] for each in answers("list", *room)) == sorted(hands)
    assert answer("sync")["in_step"] and answers("list") == answers("list", *room)
    assert answer("verify")["ok"] and answer("verify", *room)["ok"] and not answer("room", "tables")["misses"]
    answer("backup", "--out", "room-backup.db", *room)
    answer("export", "--out", "table.jsonl")
    assert secrets_in_sight(tmp_path, data_folder()) == []
    if signs:
        answer("certificate", "--out", "room.pem", *room)
        for sheet in ("room.pdf", "table.pdf"):
            assert answer("verify-file", sheet, "--certificate", "room.pem", *room)["ok"]


def test_a_table_that_is_upgraded_first_keeps_its_hands_until_the_room_is(old, room_url):
    later = answer("record", HAND)["id"]
    [error] = answer("sync", status=2)["errors"]
    assert error["code"] == "other-version" and "Upgrade the podium" in error["message"]
    assert old.answer("verify", "--db", room_url)["hands"] == 1
    answer("room", "tables")  # the first program to open the room upgrades it
    assert answer("sync")["in_step"]
    assert {each["id"] for each in answers("list", "--db", room_url)} == {old.first, later}


def test_a_copy_of_a_tables_ledger_cannot_reach_the_room_until_it_is_invited(room, table, room_url, tmp_path):
    play(table, "sent")
    sync_table(table)
    copy = "--db", tmp_path / "elsewhere.db"
    answer("restore", back_up(table, tmp_path / "backup.db").path, *copy)
    kept = answer("record", HAND, *copy)["id"]
    assert "password stayed where it was" in answer("sync", *copy, status=2)["errors"][0]["message"]
    assert secrets_in_sight(tmp_path) == []
    answer("room", "join", answer("room", "invite", "Table 1", "--room", room_url)["code"], *copy)
    assert ids_in(room) == sorted(["sent", kept])


def test_a_table_takes_its_rooms_time_zone(room, enrolled):
    with room.writing() as tx:
        calendars.take_zone(tx, "Pacific/Kiritimati")
    assert room_settings(enrolled("Table 1")).time_zone == "Pacific/Kiritimati"

from datetime import UTC, datetime, timedelta

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import make_daily_backup
from runtwice.features.room.sync import sync_table
from runtwice.ledger.store import stations
from runtwice.ledger.sync.client import RoomClient
from tests.support.commands import answer, run
from tests.support.postgres import free_port
from tests.support.room import copy_by_hand, play


@pytest.fixture
def status(room, room_url, table):
    play(table, "first")
    sync_table(table)
    make_daily_backup(room)
    return lambda *options: run("room", "status", "--room", room_url, *options)


def fall_silent(room, minutes):
    with room.writing() as tx:
        tx.exec_driver_sql(f"UPDATE room_tables SET last_contact = last_contact - {minutes * 60_000_000}")


def test_all_is_well(status):
    said = status()
    assert said.exit_code == 0
    assert said.output.startswith(
        "RUNTWICE OK: tables in touch: 1 | tables=1 silent=0 unsent=0 conflicts=0 backup_age="
    )
    assert status("--quiet").output == ""


def test_a_table_that_fell_silent_with_entries_to_send(status, room, table, monkeypatch):
    play(table, "one", "two")
    with monkeypatch.context() as patch, pytest.raises(RunTwiceError):
        patch.setattr(RoomClient, "send", lambda client, *_: client._connection.close() or client.pins())
        sync_table(table)
    fall_silent(room, 9)
    said = status("--quiet")
    assert said.exit_code == 1 and "unsent: Table 1 has 2 to send" in said.output and "silent 9 min" in said.output
    sync_table(table)
    assert status().exit_code == 0


def test_a_conflict(status, table, opened, tmp_path):
    copy_by_hand(table, tmp_path / "clone.db")
    for ledger, hand_id in ((table, "trunk"), (opened("clone"), "branch")):
        play(ledger, hand_id)
        sync_table(ledger)
    assert (said := status()).exit_code == 1 and "conflicts: Table 1: fork" in said.output


@pytest.mark.parametrize(("hours", "level"), [(25, 0), (27, 1), (53, 2)])
def test_the_age_of_the_last_good_backup(status, room, hours, level):
    with room.writing() as tx:
        stations.set_local_value(tx, "backed up", (datetime.now(UTC) - timedelta(hours=hours)).isoformat())
    assert status().exit_code == level


def test_no_backup_and_no_server_are_critical_and_a_wrong_flag_is_unknown(room, room_url):
    assert answer("room", "status", "--room", room_url, status=2)["alerts"][0]["check"] == "backup"
    down = run("room", "status", "--room", f"postgresql://owner@127.0.0.1:{free_port()}/room")
    assert (down.exit_code, down.output[:18]) == (2, "RUNTWICE CRITICAL:")
    assert [run("room", "status", *wrong).exit_code for wrong in ([], ["--room", "x"], ["--loud"])] == [3, 3, 3]


def test_a_table_is_set_up_by_command_and_what_is_not_given_stays(room, room_url, table):
    set_table = ("room", "set-table", "Table 1", "--room", room_url)
    assert "1 to 12 games" in run(*set_table, "--rules", "house").output
    answer(*set_table, "--game", "1/2 NL Hold'em", "--game", "1/2 pot-limit omaha", "--currency", "€", "--name", "Mix")
    answer(*set_table, "--seats", "6")
    set_up = answer("room", "tables", "--room", room_url)["set_up"]
    assert (set_up["name"], set_up["seats"], set_up["currency"], len(set_up["games"])) == ("Mix", 6, "€", 2)

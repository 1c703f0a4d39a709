from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.payloads import CallReply
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import make_daily_backup
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.hands.recording import call_floor
from runtwice.features.room.calls import answer_call, open_calls
from runtwice.features.room.forms import tiles
from runtwice.features.room.joining import enrol_table
from runtwice.features.room.maintenance import PodiumWatch, beat
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import metadata
from runtwice.ledger.sync.client import RoomClient
from tests.support.commands import answer, run
from tests.support.floor import Floor
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.postgres import fill_the_disk, free_port, give_a_small_disk
from tests.support.room import award, copy_by_hand, ids_in, play, refused, until


@pytest.fixture
def status(room, room_url, table):
    """The command, in a room whose podium is open unless it is told otherwise."""
    play(table, "first")
    sync_table(table)
    make_daily_backup(room)

    def ask(*options, podium=True):
        if podium:
            look(room)
            beat(room)
        return run("room", "status", "--room", room_url, *options)

    return ask


def all_rows(room):
    with room.connection() as tx:
        return {table.name: sorted(map(repr, tx.execute(table.select()))) for table in metadata.sorted_tables}


def test_a_podium_that_is_off_and_a_call_that_waits_are_critical_and_looking_changes_nothing(status, room, table):
    call_floor(table, two_pots(id="called"))
    assert not sync_table(table).podium_is_on
    before, said = all_rows(room), status(podium=False)
    assert said.exit_code == 2 and "podium: it is off" in said.output and "Table 1 has waited 0:" in said.output
    assert all_rows(room) == before and sync_table(table).unchecked == 1

    assert status().exit_code == 1 and sync_table(table).podium_is_on
    answer_call(room, FLOOR, open_calls(room)[0][0], CallReply.ON_MY_WAY)
    assert status().exit_code == 0


def test_status_does_not_set_up_an_empty_database(server):
    said = run("room", "status", "--room", server.url("postgres"))
    assert said.exit_code == 2 and "is not set up" in said.output
    with server.admin() as connection:
        assert connection.execute("SELECT to_regclass('entries')").fetchone() == (None,)


def test_the_heartbeat_lasts_as_long_as_the_podium_watches(status, room):
    watch = PodiumWatch(room, lambda _seen: None)
    until(lambda: status(podium=False).exit_code == 0, pause=0.3)
    watch.stop()
    until(lambda: "podium: it is off" in status(podium=False).output, pause=0.3)


def test_an_old_heartbeat_is_no_evidence(status, room):
    with room.writing() as tx:
        stations.set_local_value(tx, "heartbeat", (datetime.now(UTC) - timedelta(seconds=20)).isoformat())
    assert status(podium=False).exit_code == 2


def test_an_old_entry_in_the_inbox_is_critical_though_the_podium_is_on(status, room, table):
    play(table, "unchecked")
    sync_table(table)
    with room.taking_in_only().writing() as tx:
        tx.exec_driver_sql("UPDATE inbox SET sent = sent - 120000000")
    beat(room)
    assert (said := status(podium=False)).exit_code == 2 and "inbox: 1 not taken in, for 2 min" in said.output


def test_a_full_disk_is_critical_and_an_alarm_and_loses_nothing(
    status, server, room, room_url, table, qtbot, monkeypatch
):
    rung = []
    monkeypatch.setattr("runtwice.ui.floor.widgets.bell.ring", lambda: rung.append(True))
    play(table, "sent")
    sync_table(table)
    with server.admin(room_url.rpartition("/")[2]) as superuser:
        give_a_small_disk(superuser)
        fill_the_disk(superuser, "entries", "inbox")
        play(table, "unsent")
        with refused("disk-full"):
            sync_table(table)
        assert (said := status(podium=False)).exit_code == 2 and "disk: the server's is full" in said.output
        assert [each["code"] for each in answer("verify", "--db", room_url, status=1)["faults"]] == ["not-taken-in"]
        floor = Floor(room)
        qtbot.addWidget(floor.window)
        floor.sees("The room cannot store hands or floor calls")
        assert rung
        floor.window.close()
        floor.wait_for_workers()
        fill_the_disk(superuser)
    sync_table(table)
    assert status().exit_code == 0 and ids_in(room) == ["first", "sent", "unsent"]


def test_two_computers_for_one_table_are_an_alert_until_one_is_shut_out(status, room, table, opened, tmp_path):
    copy_by_hand(table, tmp_path / "copy.db")
    play(table, "on the first")
    sync_table(table)
    sync_table(copy := opened("copy"))
    play(copy, "on the copy")
    sync_table(copy)
    assert (said := status()).exit_code == 1 and "two computers may be Table 1" in said.output
    assert tiles(look(room))[0].tags[0].words == "Two computers"
    enrol_table(room, None, table, "Table 1")
    sync_table(table)
    assert status().exit_code == 0


def test_a_copy_is_noticed_though_the_two_never_write_on_one_chain(status, table, opened, tmp_path):
    copy_by_hand(table, tmp_path / "copy.db")
    with table.writing() as tx:
        stations.start_station(tx)  # as after a restore
    sync_table(table)
    assert status().exit_code == 0
    sync_table(opened("copy"))
    assert "two computers may be Table 1" in status().output


def test_a_table_that_has_not_had_a_ruling_or_heard_of_a_restore_is_out_of_step(status, room, room_url, table):
    def after_a_missed_sync():
        fall_silent(room, 1)
        return status().output.partition(" |")[0]

    assert after_a_missed_sync().startswith("RUNTWICE OK")
    award(room, "first", 2)
    assert after_a_missed_sync() == "RUNTWICE WARNING: out of step: Table 1: to-fetch"
    sync_table(table)
    assert after_a_missed_sync().startswith("RUNTWICE OK")

    restore(make_daily_backup(room).path, room_url)
    review_restore(room, FLOOR, restores_to_review(room)[0].entry.id)
    assert after_a_missed_sync() == "RUNTWICE WARNING: out of step: Table 1: to-fetch"
    sync_table(table)
    assert after_a_missed_sync().startswith("RUNTWICE OK")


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


def test_a_conflict_names_its_table_as_the_podium_does(status, room, room_url, table, opened, tmp_path):
    answer("room", "set-table", "Table 1", "--room", room_url, "--game", "1/2 NL Hold'em", "--name", "Feature")
    copy_by_hand(table, tmp_path / "clone.db")
    for ledger, hand_id in ((table, "trunk"), (opened("clone"), "branch")):
        play(ledger, hand_id)
        sync_table(ledger)
    assert (said := status()).exit_code == 1 and "conflicts: Feature: fork" in said.output
    assert [each.table for each in look(room).conflicts] == ["Feature"]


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
    assert "would be read as part of an amount" in run(*set_table, "--currency", "5").output
    set_up = answer("room", "tables", "--room", room_url)["set_up"]
    assert (set_up["name"], set_up["seats"], set_up["currency"], len(set_up["games"])) == ("Mix", 6, "€", 2)

import socket
from contextlib import closing

import pytest

from runtwice.books.record import Status
from runtwice.features.backups.actions import daily_backups, make_daily_backup
from runtwice.features.backups.doctor import check_ledger
from runtwice.features.hands.lookup import find_hand
from runtwice.features.room.joining import enrol_table, retire_table, set_up_room
from runtwice.features.room.maintenance import Maintenance, Pace, SyncState, beat
from runtwice.ledger.store import stations
from runtwice.ledger.sync.enrolment import password_name
from tests.support.room import award, ids_in, play, until

BRISK = Pace(poll=0.02, sync=0.2, retry=0.2, first_backup=0, backup=0.1)


@pytest.fixture
def maintained():
    started = []

    def start(ledger, pace=BRISK):
        started.append(Maintenance(ledger, pace))
        started[-1].start()
        return started[-1]

    yield start
    for maintenance in started:
        maintenance.stop()


def test_a_ledger_that_stands_alone_is_backed_up_and_told_nothing(ledger, maintained):
    play(ledger, "hand")
    maintenance = maintained(ledger)
    until(lambda: daily_backups(ledger.backups))
    assert (maintenance.status.step, maintenance.status.backup_trouble) == (SyncState.ALONE, "")


def test_a_backup_that_fails_is_told_and_tried_again(ledger, maintained):
    play(ledger, "hand")
    ledger.backups.write_text("a file where the folder should be")
    maintenance = maintained(ledger)
    until(lambda: "Today's backup failed" in maintenance.status.backup_trouble)
    ledger.backups.unlink()
    until(lambda: not maintenance.status.backup_trouble)
    assert daily_backups(ledger.backups)


def test_a_new_hand_goes_up_without_waiting_for_the_next_call(room, table, maintained):
    maintenance = maintained(table, Pace(poll=0.02, sync=3600))
    until(lambda: maintenance.status.step is SyncState.IN_STEP)
    play(table, "hand")
    until(lambda: ids_in(room) == ["hand"])


def test_a_ruling_comes_down_by_itself_and_a_retired_table_says_so(room, table, maintained):
    maintenance = maintained(table)
    play(table, "hand")
    until(lambda: ids_in(room))
    award(room, "hand", seat=2)
    until(lambda: maintenance.status.arrivals)
    assert find_hand(table, "hand").status is Status.CORRECTED
    retire_table(room, None, "Table 1")
    until(lambda: maintenance.status.step is SyncState.TROUBLE)
    assert not check_ledger(table.location)["room"].ok


def test_a_table_carries_on_while_the_server_is_down_and_then_catches_up(own_server, ledger, maintained):
    with set_up_room(own_server.url()) as room:
        enrol_table(room, None, ledger, "Table 1")
        maintenance = maintained(ledger)
        until(lambda: maintenance.status.step is SyncState.IN_STEP)
        own_server.stop()
        play(ledger, "one", "two")
        until(lambda: maintenance.status.words == "No contact with the room: 2 to send")
        own_server.start()
        until(lambda: maintenance.status.words == "Sent: the podium is off")
        assert maintenance.status.call_trouble == "Podium off: call out"
        assert ids_in(room) == ["one", "two"]
        until(lambda: maintenance.status.step is SyncState.IN_STEP)
        assert maintenance.status.call_trouble == "Podium off: call out"  # a command has read the room, and no more
        until(lambda: beat(room) or not maintenance.status.call_trouble)


def test_a_room_that_never_answers_holds_up_no_hand(ledger, maintained):
    with closing(socket.create_server(("127.0.0.1", 0))) as silent:
        silent.settimeout(120)
        with ledger.writing() as tx:
            address = (
                f'{{"host": "127.0.0.1", "port": "{silent.getsockname()[1]}", "user": "t", "connect_timeout": "600"}}'
            )
            stations.set_local_value(tx, "room", address)
        ledger.safe.put(password_name("t"), "secret")
        maintenance = maintained(ledger)
        with closing(silent.accept()[0]):
            play(ledger, "hand")
            until(lambda: maintenance.status.call_trouble == "Not sent: call out")
            assert maintenance.status.words == "1 to send"
            maintenance.stop()


def test_a_backup_made_by_hand_ends_the_alarm(ledger, maintained, monkeypatch):
    play(ledger, "hand")
    monkeypatch.setattr("runtwice.features.room.maintenance.make_daily_backup", lambda *_, **__: 1 / 0)
    maintenance = maintained(ledger)
    until(lambda: "Today's backup failed" in maintenance.status.backup_trouble)
    make_daily_backup(ledger)
    until(lambda: not maintenance.status.backup_trouble)


def test_not_whole_is_said_until_the_room_is_whole_again(room, maintained):
    play(room, "hand")
    with room.writing() as tx:
        tx.exec_driver_sql("UPDATE hands SET total = total + 1")
    maintenance = maintained(room)
    until(lambda: "not whole" in maintenance.status.backup_trouble)
    with room.writing() as tx:
        tx.exec_driver_sql("UPDATE hands SET total = total - 1")
    until(lambda: not maintenance.status.backup_trouble)

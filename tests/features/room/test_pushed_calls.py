"""A floor call and its answer are pushed. Here nothing else can bring them: every poll is an hour apart."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta

import pytest

from runtwice.books.payloads import CallReply
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor
from runtwice.features.room import calls
from runtwice.features.room.calls import answer_call, open_calls
from runtwice.features.room.joining import enrol_table, invite_table, join_room, set_up_room
from runtwice.features.room.maintenance import Maintenance, Pace, PodiumWatch, SyncState
from runtwice.features.room.podium import Podium, look
from runtwice.features.room.sync import room_of, sync_table
from runtwice.ledger.sync import calls as calls_ahead
from runtwice.ledger.sync import exchange
from runtwice.ledger.sync.client import RoomClient
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.postgres import Server, need_postgres
from tests.support.room import heads_of, ids_in, play, refused, until

NEVER = Pace(poll=3600, sync=3600, retry=3600, first_backup=3600)


@pytest.fixture
def maintained():
    def start(table, pace=NEVER):
        (maintenance := Maintenance(table, pace)).start()
        stack.callback(maintenance.stop)
        until(lambda: maintenance.status.step is not SyncState.ALONE)
        return maintenance

    with ExitStack() as stack:
        yield start


def call(table, hand_id="called"):
    return call_floor(table, two_pots(id=hand_id), "Exposed card")


def answer(room, reply=CallReply.ON_MY_WAY):
    answer_call(room, FLOOR, until(lambda: open_calls(room)[0])[0], reply, "Run it once.")


def has_heard(table, reply=CallReply.ON_MY_WAY):
    said = find_hand(table, "called").call.answer
    return said and said.payload.reply is reply


def connections(server, table):
    with server.admin() as admin:
        own = "SELECT pid FROM pg_stat_activity WHERE usename = %s"
        return [pid for (pid,) in admin.execute(own, [room_of(table).options["user"]])]


def kept_connection(server, table):
    """Waits until the table's sync is over, and it has stayed connected."""
    with server.admin() as admin:
        waiting = (
            "SELECT pid FROM pg_stat_activity WHERE usename = %s AND state = 'idle' AND query LIKE '%%numbackends%%'"
        )
        return until(lambda: admin.execute(waiting, [room_of(table).options["user"]]).fetchone())[0]


def test_a_table_keeps_one_connection_while_its_call_is_open_and_no_longer(server, room, table, maintained):
    maintained(table)
    call(table)
    kept = kept_connection(server, table)
    answer(room)
    until(lambda: has_heard(table))
    assert connections(server, table) == [kept]
    answer(room, CallReply.NO)
    until(lambda: has_heard(table, CallReply.NO) and not connections(server, table))


def test_the_podium_hears_a_call_and_its_answer(room, table, monkeypatch):
    monkeypatch.setattr("runtwice.features.room.maintenance._TICK", 3600)
    watching = PodiumWatch(room, (seen := []).append)
    until(lambda: seen)
    call(table)
    sync_table(table)
    until(lambda: seen[-1].calls)
    answer(room)
    until(lambda: seen[-1].calls[0].call.answer)
    watching.stop()
    answer(room, CallReply.NO)  # which wakes it, to stop


def test_an_answer_that_is_given_while_the_link_is_down_is_fetched(server, room, table, maintained):
    maintained(table)
    call(table)
    kept = kept_connection(server, table)
    with pytest.MonkeyPatch.context() as patch, server.admin() as admin:
        patch.setattr(calls_ahead, "tell_of_rulings", lambda *_: None)
        answer(room)
        admin.execute("SELECT pg_terminate_backend(%s)", [kept])
    until(lambda: has_heard(table))
    answer(room, CallReply.NO)
    until(lambda: has_heard(table, CallReply.NO))


def test_the_usual_sync_brings_an_answer_whose_notification_was_lost(room, table, maintained, monkeypatch):
    monkeypatch.setattr(calls_ahead, "tell_of_rulings", lambda *_: None)
    maintained(table, replace(NEVER, poll=0.1, sync=0.5))
    call(table)
    answer(room)
    until(lambda: has_heard(table))


def test_both_ends_listen_again_after_the_server_restarts(own_server, ledger, maintained):
    with set_up_room(own_server.url()) as room:
        enrol_table(room, None, ledger, "Table 1")
        maintenance = maintained(ledger, replace(NEVER, poll=0.1, retry=0.2))
        watching = PodiumWatch(room, (seen := []).append)
        call(ledger)
        kept_connection(own_server, ledger)
        own_server.stop()
        until(lambda: maintenance.status.step is SyncState.APART and isinstance(seen[-1], RunTwiceError))
        own_server.start()
        until(lambda: isinstance(seen[-1], Podium) and seen[-1].calls)
        watching.stop()
        kept_connection(own_server, ledger)
        answer(room)
        until(lambda: has_heard(ledger))


def test_a_table_leaves_the_last_connections_to_others_and_asks_instead(ledger, maintained):
    need_postgres()
    with Server("fsync=off", "max_connections=20") as server, set_up_room(server.url()) as room, ExitStack() as stack:
        enrol_table(room, None, ledger, "Table 1")
        for _other in range(13):
            stack.enter_context(server.admin())
        maintained(ledger, replace(NEVER, poll=0.1, retry=0.3))
        call(ledger)
        answer(room)
        until(lambda: has_heard(ledger) and not connections(server, ledger))


def test_a_kept_connection_does_not_outlast_the_tables_place(server, room, table, opened, maintained):
    maintenance = maintained(table)
    call(table)
    kept_connection(server, table)
    join_room(opened("another"), invite_table(room, None, "Table 1").code)
    look(room)
    until(lambda: maintenance.status.words == "Cut off from the room")


@pytest.fixture
def cut_short(monkeypatch):
    """Syncs a table whose link drops once its first entry has gone."""

    def sync(table):
        send = RoomClient.send

        def once(client, *arguments):
            send(client, *arguments)
            raise RunTwiceError("room-unreachable", "The link dropped.")

        with monkeypatch.context() as patch, refused("room-unreachable"):
            patch.setattr(exchange, "_SENT_AT_ONCE", 1)
            patch.setattr(RoomClient, "send", once)
            sync_table(table)

    return sync


def test_a_call_rings_before_the_hands_ahead_of_it_are_sent_and_is_answered_after(room, table, cut_short, monkeypatch):
    play(table, "one", "two")
    call(table)
    cut_short(table)
    (waiting,) = look(room).calls
    assert (waiting.table, waiting.call.note, ids_in(room)) == ("Table 1", "Exposed card", ["one"])
    with monkeypatch.context() as patch, refused("not-arrived"):
        patch.setattr(calls, "soon", lambda attempt: attempt())
        answer_call(room, FLOOR, waiting, CallReply.ON_MY_WAY)

    sync_table(table)
    answer_call(room, FLOOR, waiting, CallReply.ON_MY_WAY)
    sync_table(table)
    assert has_heard(table) and len(look(room).calls) == 1 and heads_of(room)


def test_a_call_whose_chain_never_follows_does_not_ring_for_ever(room, table, cut_short, monkeypatch):
    play(table, "one")
    call(table)
    cut_short(table)
    monkeypatch.setattr(calls_ahead, "_SHOWN_FOR", timedelta())
    assert look(room).calls == []
    sync_table(table)
    assert len(look(room.taking_in_only()).calls) == 1  # however long it waits in the inbox


def test_a_call_and_its_answer_wait_for_no_other_tables_hands(room, table, enrolled):
    play(other := enrolled("Table 2"), "waits")
    sync_table(other)
    call(table)
    sync_table(table)
    answer_call(room, FLOOR, look(room.taking_in_only()).calls[0], CallReply.ON_MY_WAY)
    assert ids_in(room.taking_in_only()) == ["called"]


def test_a_new_call_is_listed_above_one_that_somebody_is_on_the_way_to(room, table, enrolled):
    call(table)
    sync_table(table)
    answer(room)
    call(other := enrolled("Table 2"), "later")
    sync_table(other)
    assert [each.table for each in look(room).calls] == ["Table 2", "Table 1"]


def test_what_is_sent_ahead_passes_the_checks_and_cannot_pose_as_another_tables_hand(
    room, table, enrolled, monkeypatch
):
    other = enrolled("Table 2")
    play(table, "theirs")
    sync_table(table)
    assert ids_in(room) == ["theirs"]
    call(other, "theirs")
    sync_table(other)
    assert look(room.taking_in_only()).calls == []

    monkeypatch.setattr("runtwice.features.room.sync.called_about", lambda _table: {"a": b"\xff", "b": b"{}"})
    play(table, "later")
    sync_table(table)
    assert look(room.taking_in_only()).calls == []

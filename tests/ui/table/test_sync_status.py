"""The table in a room: it shows whether it is in step, and never waits for the network."""

from datetime import UTC, datetime

import time_machine

from runtwice.services.hands import count_hands
from runtwice.services.room_setup import enrol_table, set_up_room
from tests.support.postgres import Server, need_postgres
from tests.support.table import wait_until
from tests.support.table_keys import DECLARED, EXAMPLES, stored


def test_hands_reach_the_room_and_are_recorded_without_it(start, ledger):
    need_postgres()
    with Server("fsync=off") as server, set_up_room(server.url()) as room:
        enrol_table(room, None, ledger, "Table 12")
        dealer = start(EXAMPLES / "table.toml").type(DECLARED + "Return")
        wait_until(lambda: count_hands(room) == 1 and "In step" in dealer.reads("set-up-table"))
    dealer.type(DECLARED + "Return")
    assert len(stored(ledger)) == 2
    wait_until(lambda: "No contact" in dealer.reads("set-up-table"))


def test_a_call_that_is_not_sent_says_so_until_it_is(start, ledger):
    need_postgres()
    with Server("fsync=off") as server, set_up_room(server.url()) as room:
        enrol_table(room, None, ledger, "Table 12")
        dealer = start(EXAMPLES / "table.toml")
        wait_until(lambda: "In step" in dealer.reads("set-up-table"))
        server.stop()
        dealer.tap("call-floor")
        wait_until(lambda: "Not sent: call out" in dealer.reads("call-floor"))
        assert "Call out for the floor" in dealer.reads("question")
        server.start()
        wait_until(lambda: count_hands(room) == 1 and "Floor called" in dealer.reads("call-floor"))


def test_a_wrong_clock_is_shown_until_it_is_right_and_holds_up_no_hand(start, ledger):
    with time_machine.travel(datetime(1970, 1, 1, tzinfo=UTC)):
        dealer = start(EXAMPLES / "table.toml")
        wait_until(lambda: "Wrong clock" in dealer.reads("set-up-table"))
        assert "The clock reads 1970-01-01" in dealer.reads("question")
        dealer.type(DECLARED + "Return")
    assert [record.concerns for record in stored(ledger)] == [("flagged",)]
    wait_until(lambda: "Wrong clock" not in dealer.reads("set-up-table"))

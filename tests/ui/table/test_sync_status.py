"""The table in a room: it shows whether it is in step, and never waits for the network."""

from datetime import UTC, datetime

import time_machine

from runtwice.books.payloads import CallReply
from runtwice.books.settings import TablePlan
from runtwice.features.hands.lookup import count_hands
from runtwice.features.room.calls import answer_call, open_calls
from runtwice.features.room.joining import enrol_table, invite_table, set_up_room
from runtwice.features.room.tables import set_up_table
from runtwice.formats.input.table_file import read_variant
from tests.support.people import FLOOR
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
        assert dealer.reads("verdict").startswith("⚠ Not sent: call out")
        server.start()
        wait_until(lambda: count_hands(room) == 1 and "Podium off: call out" in dealer.reads("call-floor"))


def test_a_wrong_clock_is_shown_until_it_is_right_and_holds_up_no_hand(start, ledger):
    with time_machine.travel(datetime(1970, 1, 1, tzinfo=UTC)):
        dealer = start(EXAMPLES / "table.toml")
        wait_until(lambda: "Wrong clock" in dealer.reads("set-up-table"))
        assert "The clock reads 1970-01-01" in dealer.reads("question")
        dealer.type(DECLARED + "Return")
    assert [record.concerns for record in stored(ledger)] == [("flagged",)]
    wait_until(lambda: "Wrong clock" not in dealer.reads("set-up-table"))


def test_a_new_table_joins_on_its_first_screen_and_hears_the_podium(start):
    need_postgres()
    with Server("fsync=off") as server, set_up_room(server.url()) as room:
        code = invite_table(room, None, "Table 7").code
        set_up_table(room, None, "Table 7", TablePlan("Table 7", (read_variant("2/5 pot-limit omaha"),), "house"))
        dealer = start().tap("join").fill(code=code[:-1])
        wait_until(lambda: "mistyped" in dealer.form.problem.text())
        dealer.fill(code=code)
        wait_until(lambda: "$2/$5 pot-limit Omaha" in dealer.reads("game"))
        # Reading the room stands in for an open podium, which takes in what the table sent.
        wait_until(lambda: count_hands(room) == 0 and "In step" in dealer.reads("set-up-table"))
        assert dealer.form is None

        dealer.tap("call-floor")
        wait_until(lambda: open_calls(room)[0])
        answer_call(room, FLOOR, open_calls(room)[0][0], CallReply.ON_MY_WAY)
        wait_until(lambda: "Supervisor 1 is on the way" in dealer.reads("verdict"))

"""The table in a room: it shows whether it is in step, and never waits for the network."""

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

"""A dealer calls, and a supervisor answers from the podium."""

from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine

from runtwice.books.payloads import CallReply
from runtwice.books.settings import TablePlan
from runtwice.core.incidents import Decision
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor
from runtwice.features.room.calls import answer_call, approve_call, open_calls, rule_on_call
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.features.room.tables import set_up_table, table_states
from runtwice.formats.input.table_file import read_variant
from tests.support.hands import two_pots
from tests.support.people import take_on_staff
from tests.support.presenter import BareDealer
from tests.support.room import heads_of, refused

CHECKED_DOWN = "seat-3 seat-7 flop all-agree more check-down"
EXPOSED = "seat-3 seat-7 flop all-agree went-wrong exposed-card on-2-turn"


class Link:
    """A dealer's screen, and a supervisor at the podium of its room."""

    def __init__(self, room, enrolled, folder):
        people = take_on_staff(room)
        self.room, self.by, self.table = room, people.supervisor, enrolled("Table 1", people.manager, "ledger")
        self.dealer = BareDealer(folder)

    def sync(self):
        sync_table(self.table)
        self.dealer.table.catch_up()
        return self.dealer.wait()

    def call(self, taps=""):
        self.dealer.tap(f"{taps} call-floor")
        return self.waiting()

    def waiting(self):
        self.sync()
        (waiting,) = open_calls(self.room)[0]
        return waiting

    def recorded(self, taps):
        hand_id = self.dealer.table.draft.id
        self.dealer.tap(f"{taps} record")
        assert not self.dealer.table.runner.trouble
        self.sync()
        assert look(self.room).conflicts == look(self.room).calls == [] and heads_of(self.room) and heads_of(self.table)
        return find_hand(self.room, hand_id)


@pytest.fixture
def link(room, enrolled, tmp_path):
    yield (made := Link(room, enrolled, tmp_path))
    made.dealer.leave()


def test_on_my_way_and_then_an_approval(link):
    answer_call(link.room, link.by, link.call(CHECKED_DOWN), CallReply.ON_MY_WAY)
    assert link.sync().verdict.startswith("✓ Supervisor 1 is on the way")

    approve_call(link.room, link.by, link.waiting(), "Only table talk.")
    assert link.sync().verdict.startswith("✓") and "at the podium: Approved" in link.dealer.question
    record = link.recorded("winner-3 winner-7")
    assert (record.hand.floor.by, record.current.approval, record.concerns) == ("Supervisor 1", "pin", ("override",))


def test_a_no(link):
    answer_call(link.room, link.by, link.call(CHECKED_DOWN), CallReply.NO, "Run it once.")
    assert link.sync().verdict == "✗ Supervisor 1 says no. Run it once."
    assert open_calls(link.room)[0] == []


def test_the_first_board_alone(link):
    approve_call(link.room, link.by, link.call(CHECKED_DOWN), "The stub was mucked.", first_board=True)
    link.sync()
    assert link.recorded("winner-3").hand.first_board_only


@pytest.mark.parametrize(
    ("decision", "taps"),
    [
        (Decision.STANDS, "winner-3 winner-7"),
        (Decision.STREET_AGAIN, "winner-3 winner-7"),
        (Decision.FIRST_BOARD, "winner-3"),
    ],
)
def test_a_ruling_on_an_incident(link, decision, taps):
    rule_on_call(link.room, link.by, link.call(EXPOSED), decision, "As the remedy says.")
    assert decision.label() in link.sync().question
    record = link.recorded(taps)
    assert (record.hand.incidents[0].ruling.decision, "flagged" in record.concerns) == (decision, False)


def test_a_fouled_deck(link):
    rule_on_call(link.room, link.by, link.call(EXPOSED), Decision.FOULED_DECK, "Two aces of spades.")
    assert link.sync().hand.called_off


def test_the_podium_sees_the_hand_as_it_is_once_there_is_something_to_decide(link):
    early = link.call("seat-3 seat-7")
    assert not early.may_be_approved
    link.dealer.tap("back flop all-agree more check-down")
    later = link.waiting()
    assert later.may_be_approved and later.call.entry == early.call.entry


def test_an_approval_of_a_hand_that_has_changed_is_not_taken_up(link):
    seen = link.call(CHECKED_DOWN)
    link.dealer.tap("more action-pending")
    approve_call(link.room, link.by, seen, "Only table talk.")
    assert "it has changed since" in link.sync().question and not link.dealer.hand.floor
    with refused("changed-meanwhile"):
        link.sync()
        approve_call(link.room, link.by, seen, "Again.")


@pytest.mark.parametrize("before", ["", "seat-3 seat-7 flop all-agree winner-3 winner-7 record"])
def test_a_call_between_hands_rings_too_and_ends_when_somebody_comes(link, before):
    answer_call(link.room, link.by, link.call(before), CallReply.ON_MY_WAY)
    assert link.sync().verdict.startswith("✓ Supervisor 1 is on the way") and open_calls(link.room)[0] == []


def test_the_wait_goes_by_the_rooms_clock(room, table):
    with time_machine.travel(open_calls(room)[1] - timedelta(hours=3)):
        call_floor(table, two_pots())
        sync_table(table)
    (waiting,), now = open_calls(room)
    assert now - waiting.since < timedelta(minutes=5)


def test_a_table_takes_up_its_set_up_from_the_next_hand(link):
    games = tuple(map(read_variant, ["2/5 no-limit holdem", "$2/$5 pot limit omaha", "10/20 limit omaha-hi-lo"]))
    link.dealer.tap("seat-3")
    set_up_table(link.room, link.by, "table 1", plan := TablePlan("Feature", games, "House", seats=6))
    assert link.sync().hand.table != "Feature"

    link.dealer.tap("undo game")
    hand = link.dealer.table.setup.hand
    assert (hand.table, hand.rules.name, hand.blinds, bool(hand.dealer)) == ("Feature", "house", (2_00, 5_00), True)
    assert "pot-limit Omaha, Next in the rotation" in link.dealer.lines[0]
    link.dealer.tap("line-0")
    assert link.sync().table.setup.hand.game == "omaha"
    assert table_states(link.room)[0].rules == "house, version 1"

    with refused("not-found"):
        set_up_table(link.room, link.by, "Feature", replace(plan, rules="none such"))

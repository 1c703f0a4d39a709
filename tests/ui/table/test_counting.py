"""The count, which may come at any moment or never, and the drop."""

import pytest

from runtwice.core.hand import Deduction, DeductionKind
from tests.support.commands import answer
from tests.support.table_keys import AGREED, AMOUNTS, DECLARED, SEATS, WINNERS, stored, won

RAKED = {"time_raked": False}
COUNT = AMOUNTS.removeprefix(SEATS)


def pots(table):
    return [(pot.amount // 100, pot.seats) for pot in table.screen.result.pots]


@pytest.mark.parametrize("place", range(5))
def test_the_count_can_come_at_any_moment(table, ledger, place):
    steps = [SEATS, "f", "a", "2 3", "1 3"]
    table.type(" ".join([*steps[: place + 1], COUNT, *steps[place + 1 :], "Return"]))
    (record,) = stored(ledger)
    assert (won(record.paid), record.concerns) == ({1: 60, 2: 70, 3: 130}, ())


def test_no_figure_is_shown_until_the_count_is_whole(table):
    table.type("1 2 3 f a m m")
    for key in ["1", "2", "1", "5", "Return", "1", "3", "5", "0"]:
        assert not table.type(key).screen.felt.pots and not any("$" in line for line in table.lines)
    assert table.type("Return").screen.felt.pots[0] == "Main $1,215 · Side $1,350"


def test_a_count_that_is_left_half_done_changes_nothing(table):
    assert won(table.type(DECLARED + "m 9 0 0 Escape").screen.result) == {1: 60, 2: 70, 3: 130}


def test_a_count_can_be_dropped(table):
    assert not table.type(DECLARED + "m n").hand.counted and table.can_tap("record")


def test_an_earlier_all_in_ends_a_pot_in_the_middle(table):
    table.type("1 2 3 t m Return 7 0 Return Return")
    assert table.question == "In the middle: how much is the main pot? It is for seats 1, 2 and 3."
    assert not table.can_tap("done")  # seat 1 would be all-in for nothing
    assert pots(table.type("1 2 0 Return Return")) == [(120, (1, 2, 3)), (140, (2, 3))]


def test_folded_and_dead_money_are_counted(table):
    table.type("3 7 f m 1 0 0 d 5 Return Return F5 4 0 Return Return Return")
    assert pots(table) == [(245, (3, 7))] and table.hand.seat(5).folded


def test_a_caller_who_turns_out_to_be_shorter_is_all_in(table):
    table.type("3 7 f a m 1 0 0 Return 8 0 Return Return")
    assert table.hand.seat(7).all_in and table.screen.result.returned == {3: 2000}
    assert table.verdict.startswith("✓ Run it twice")


def test_a_seat_that_joins_after_the_count_has_to_be_counted_too(table):
    assert not table.type(AMOUNTS + "5").hand.counted
    assert table.type("m").question.startswith("Seat 5: how much is in front?")
    assert pots(table.type("Return Return")) == [(160, (1, 2, 3, 5)), (210, (2, 3, 5))]


@pytest.mark.parametrize(("keys", "shown"), [("1 , 2 5 0", "$1,250"), ("1 2 , 5", "$12.50"), (". 5", "$0.50")])
def test_amounts_are_read_as_in_a_hand_file(table, keys, shown):
    assert table.type(f"3 7 m {keys}").screen.prompt.entry == shown


def test_an_amount_with_two_readings_must_be_fixed_first(table):
    assert "two readings" in table.type("3 7 m 1 . 2 5 0 Return F7").question
    assert table.type("BackSpace Return").seat(3).amount == "$1.25"


def test_a_room_that_requires_a_count_still_asks_and_deals_first(deal, ledger):
    table = deal(rules={"count": "required"}).type("3 7 f a")
    assert table.verdict.startswith("✓")
    assert table.type("3 7").question.startswith("Seat 3: how much") and not table.can_tap("record")
    table.type("5 0 Return Return Return Return")
    assert won(stored(ledger)[0].paid) == {3: 50, 7: 50}


def test_the_suggested_rake_is_put_to_the_dealer(deal):
    table = deal(**RAKED).type(AGREED)
    assert table.screen.prompt.entry == "$6"
    assert table.type("Return " + WINNERS).hand.deductions == (Deduction(600, pot=1),)
    assert "Drop: rake $6" in table.lines


def test_with_no_count_the_dealer_is_reminded_of_the_rake(deal):
    assert deal(**RAKED).type("3 7 f a 3 7").lines[0].startswith("Take the rake first: 10% of the pot, up to $6")


@pytest.mark.parametrize(
    ("keys", "deductions"),
    [
        ("3 Return", (Deduction(300),)),
        ("n", ()),
        ("d", (Deduction(600, taken=True),)),
        ("j 1 Return Return", (Deduction(600, pot=1), Deduction(100, DeductionKind.JACKPOT))),
    ],
)
def test_the_rake_can_be_changed_or_marked_as_dropped(deal, keys, deductions):
    table = deal(**RAKED).type(f"{AMOUNTS} m 6 0 Return f a {keys} {WINNERS}")
    assert table.hand.deductions == deductions and table.can_tap("record")


@pytest.mark.parametrize("keys", ["5 0 0", "j 5 0 0", "f 5 0 0", "t 5 0 0"])
def test_a_drop_that_no_rule_explains_is_questioned_and_is_an_exception(deal, ledger, keys):
    table = deal(rules={}, unit=1, **RAKED).type(f"3 7 f a 3 7 m m 2 0 0 3 Return r {keys} Return Return Return")
    assert table.question.startswith("Drop $500 from a pot of $2,003?") and not stored(ledger)[0].counts
    table.type("y Return")
    found = answer("exceptions", "--db", ledger.location)["exceptions"]
    assert [(each["kind"], each["amount"]) for each in found if each["kind"] == "drop"] == [("drop", "500.00")]


def test_a_usual_rake_is_not_questioned_where_the_rules_have_none(deal):
    assert deal(rules={}, **RAKED).type("3 7 f a 3 7 m m 2 0 0 Return r 5 Return").can_tap("record")


def test_a_rake_larger_than_the_pot_stops_the_hand(table):
    assert "$900 cannot come out of $260" in table.type(DECLARED + "r 9 0 0 Return").verdict
    assert not table.can_tap("record") and table.tap("fix").can_tap("record")


def test_the_button_is_asked_for_only_for_an_odd_chip(table):
    assert table.type("2 5 t a t 2 5 Return 2 m 5 0 Return Return Return").can_tap("record")
    assert table.type("m F2 5 5 Return F5 5 5 Return Return").question.startswith("Which seat has the button?")
    assert won(table.tap("seat-3").screen.result) == {2: 80, 5: 30}


def test_the_players_are_told_of_the_result_that_the_dealer_sees(table):
    assert table.type("2 5").screen.for_players is None
    assert not table.type("t").screen.for_players.result.decided
    screen = table.type("a 2 5").screen
    assert screen.for_players.result is screen.result and screen.result.decided and table.can_tap("explain")

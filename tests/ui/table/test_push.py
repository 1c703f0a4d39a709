"""Naming the winners, and the push: one pot at a time, by the shortest cut."""

import pytest

from tests.support.commands import answer
from tests.support.table_keys import AGREED, DECLARED, WINNERS, stored

UNEVEN = "m 4 0 Return 1 1 0 Return 2 0 0 Return 6 0 Return "
BUILDING = [
    "Main pot, $180: take $40 each from seats 1, 2 and 3, plus the $60 in the middle.",
    "Side pot, $140: take $70 each from seats 2 and 3.",
    "$90 goes back to seat 3.",
]


def columns(table):
    return [choice.seat for choice in table.screen.prompt.rows[0]]


@pytest.mark.parametrize(
    ("tap", "push"),
    [
        ("scoop-7", ["All to seat 7"]),
        ("one-each-3", ["Half each to seats 3 and 7", "An odd chip goes to seat 3."]),
        ("one-each-7", ["Half each to seats 3 and 7", "An odd chip goes to seat 7."]),
    ],
)
def test_heads_up_a_scoop_or_one_board_each_is_one_tap(table, tap, push):
    assert table.type("3 7 f a").tap(tap).push == ["Push the pot", *push]


def test_a_hi_lo_scoop_is_one_tap_too(deal):
    assert deal(game="omaha-hilo").type("3 7 f a").tap("scoop-3").push[1:] == ["All to seat 3"]


@pytest.mark.parametrize("enter", [lambda t: t.tap("each-board tie winner-7"), lambda t: t.type("t 3 7 Return 7")])
def test_a_tie_between_the_only_two_is_one_tap_and_its_keys_are_as_they_were(table, enter):
    assert enter(table.type("3 7 f a")).push[1] == "A quarter to seat 3, the rest to seat 7"


def test_quartering_both_boards_is_one_sentence_and_two_piles(deal):
    table = deal(game="omaha-hilo").type("4 7 f a").tap("winner-7 tie winner-7 tie")
    assert table.push[1:] == [
        "A quarter to seat 4, the rest to seat 7",
        "Up to two chips left over from a cut in eight go to seat 7. If more are left, tap Button.",
    ]
    assert [(pile.seat, pile.stacks) for pile in table.screen.push.piles] == [(4, 1), (7, 3)]
    assert table.tap("say-button button-2").push[2].endswith("go in turn to seats 7, 7, 4, 4, 7, 7 and 7.")
    assert table.tap("steps").lines[0] == "Halve it. An odd chip goes with board 1."


def test_one_pot_is_in_view_at_a_time_and_record_is_lit_at_the_last(table):
    def record_is_lit():
        return table.screen.main[-1].tone == "primary"

    assert table.type(DECLARED).push == ["Push the side pot: $140", "Seat 2, $70", "Seat 3, $70"]
    assert not record_is_lit() and [seat.number for seat in table.screen.felt.seats if seat.pushed_to] == [2, 3]
    assert table.tap("next-pot").push == ["Push the main pot: $120", "Seat 1, $60", "Seat 3, $60"]
    assert record_is_lit() and not any(seat.wins or seat.amount for seat in table.screen.felt.seats)


def test_a_count_before_the_deal_says_how_to_build_the_pots(table):
    assert table.type("1 2 3 " + UNEVEN).lines == ["Build the pots", *BUILDING]


def test_a_count_after_the_deal_starts_the_push_by_building_them(table):
    assert table.type(f"1 2 3 f a {WINNERS} n {UNEVEN}").push == ["Build the pots", *BUILDING]
    assert table.pushed == {1: 90, 2: 70, 3: 250}


def test_what_goes_back_comes_before_any_pot(table):
    table.type("3 7 m 5 0 Return 8 0 Return Return f a 3 3")
    assert table.push == ["First give back what nobody matched", "Seat 7, $30"]


def test_one_winner_is_changed_without_the_rest(table):
    table.type(DECLARED).tap("next-pot")
    assert table.lines[1:] == ["Board 1, Seat 1", "Board 2, Seat 3"]
    assert table.tap("line-2").question.startswith("Board 2: who wins the main pot?")
    assert table.tap("winner-1").push == ["Push the main pot", "Seat 1, $120"]
    assert table.pushed == {1: 120, 2: 70, 3: 70}


def test_a_seats_button_never_moves(table):
    table.type("5 2 8 f")
    assert [choice.seat for choice in table.screen.prompt.rows[1]] == [2, 5, 8]
    assert [columns(table.type(key)) for key in "a282"] == [[2, 5, 8]] * 4


def test_a_tap_on_the_felt_never_names_a_winner(table):
    table.type("2 5 8 f a").tap("seat-5")
    assert table.can_tap("shorter") and not table.table.draft.kept.dealt


def test_a_card_that_is_put_right_is_not_dealt_again(table):
    assert table.type(AGREED + "c 9 s j s k h 2 s 4 d").tap("board-1-4").question.startswith("Which card is it")


def test_key_hints_wait_for_a_key(table):
    assert not table.tap("seat-3").screen.shows_keys and table.type("7").tap("flop").screen.shows_keys


class TestABombPot:
    def pots(self, table):
        return [pot.seats for pot in table.screen.result.each_pot]

    @pytest.mark.parametrize(("keys", "boards"), [({}, "b"), ({}, "g 3"), ({"rules": {"double_board_runs": 2}}, "b v")])
    def test_is_one_pot_with_nobody_all_in(self, deal, keys, boards):
        table = deal(**keys).type(f"1 3 5 7 {boards}")
        assert self.pots(table) == [(1, 3, 5, 7)] and not any(seat.all_in for seat in table.hand.seats)

    def test_is_one_pot_from_the_first_tap_where_every_hand_has_several_boards(self, deal):
        assert self.pots(table := deal(game="omaha", double_board=True).type("1 3 5")) == [(1, 3, 5)]
        assert self.pots(table.type("f")) == [(1, 3, 5), (3, 5)]  # all-ins closed the betting

    def test_has_side_pots_once_the_dealer_says_who_is_short(self, table):
        table.type("1 3 5 7 b").tap("someone-short short-5 short-1")
        assert self.pots(table) == [(1, 3, 5, 7), (1, 3, 7), (3, 7)]
        assert self.pots(table.tap("same-stack")) == [(1, 3, 5, 7), (3, 7)]
        assert self.pots(table.tap("someone-short short-1 short-5 done")) == [(1, 3, 5, 7)]

    def test_has_side_pots_if_the_count_shows_them(self, table):
        assert self.pots(table.type("1 2 3 b m 4 0 Return 1 1 0 Return Return Return")) == [(1, 2, 3), (2, 3)]

    def test_that_is_counted_is_one_amount(self, table, ledger):
        table.type("1 3 5 7 b 3 7 m m 4 0 0 Return Return")
        assert stored(ledger)[0].paid.won == {3: 200_00, 7: 200_00}
        assert answer("exceptions", "--db", ledger.location)["exceptions"] == []

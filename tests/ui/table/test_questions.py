"""What the dealer is asked, and when. No default decides money or a verdict unseen."""

import subprocess
import sys

import pytest

from runtwice.core.cards import read_cards
from runtwice.core.hand import Agreement, Run
from tests.support.table_keys import AGREED, AMOUNTS, BOARDS, CARDS, EXAMPLES, SEATS, WINNERS, stored, won

RAKED = {"time_raked": False}


def pots(table):
    return [pot.seats for pot in table.screen.result.each_pot]


def lit(table):
    felt = table.screen.felt
    spots = [*felt.shared, *(spot for holder in (*felt.rows, *felt.seats) for spot in holder.cards)]
    return {spot.card for spot in spots if spot.lit}


def test_the_presenter_runs_without_qt(tmp_path):
    script = (
        "import sys, pathlib; from tests.support.presenter import BareDealer;"
        "BareDealer(pathlib.Path(sys.argv[1])).type('3 7 f a 3 7 Return').tap('count').leave();"
        "print([name for name in sys.modules if name.startswith('PySide')])"
    )
    said = subprocess.check_output([sys.executable, "-c", script, tmp_path], cwd=EXAMPLES.parent, text=True)
    assert said == "[]\n"


def test_the_verdict_needs_two_seats_and_the_street_and_no_amount(table):
    assert table.type("3 7").verdict == "Not yet. Seat 3 is all-in, and seat 7 called."
    assert table.type("f").verdict == "Allowed, if they agree. Seat 3 is all-in, and seat 7 called."
    assert table.type("a").verdict.startswith("✓ Run it twice")
    assert not any("$0" in line for line in table.lines) and table.seat(3).amount == ""


@pytest.mark.parametrize(
    ("keys", "said", "expected"),
    [
        ("3", "Seat 3 is all-in.", None),
        ("7 3 =", "Seats 3 and 7 are all-in for the same.", [(3, 7)]),
        ("4 2 6", "Seat 4 is all-in, seat 2 is all-in for more, and seat 6 called.", [(2, 4, 6), (2, 6)]),
        ("4 2 = 6", "Seats 2 and 4 are all-in for the same, and seat 6 called.", [(2, 4, 6)]),
        ("4 2 = = 6 2 s", "Seat 2 is all-in, seat 4 is all-in for more, and seat 6 called.", [(2, 4, 6), (4, 6)]),
        ("4 2 6 c", "Seat 4 is all-in, and seats 2 and 6 called.", [(2, 4, 6), (2, 6)]),
        ("4 2 6 2 Delete", "Seat 4 is all-in, and seat 6 called.", [(4, 6)]),
    ],
)
def test_the_order_of_the_seats_says_who_is_in_which_pot(table, keys, said, expected):
    assert table.type(keys).screen.banner.words == said
    assert (table.screen.result and pots(table)) == expected


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ({}, "Up to three times, if everyone in the pot agrees."),
        ({"rules": {"max_runs": 2, "max_players": 2, "min_pot": 200}}, "Up to twice, 2 players at most, a pot of $200"),
        ({"blinds": [1, 2], **RAKED}, "We don't offer it in this $1/$2"),
    ],
)
def test_between_hands_the_rooms_rule_is_one_line(deal, keys, line):
    assert deal(**keys).screen.banner.words.startswith(line)


def test_with_no_amounts_the_shortest_stack_is_marked(table):
    table.type("4 2 6")
    assert [table.seat(seat).tags[0].text for seat in (4, 2)] == ["Shortest", "All-in"]


def test_stacks_that_are_counted_as_equal_are_said_to_be_equal(table):
    table.type("1 2 3 m 5 0 Return = Return Return")
    assert table.screen.banner.words == "Seats 1 and 2 are all-in for the same, and seat 3 called."


def test_a_game_that_is_not_covered_is_refused_before_anything_more_is_asked(deal):
    assert "We don't offer it in this $1/$2" in deal(blinds=[1, 2], **RAKED).type("1 2").verdict


def test_a_minimum_pot_is_asked_by_eye(deal, ledger):
    table = deal(rules={"min_pot": 200}).type("3 7 f")
    assert table.question.startswith("Is there $200 or more")
    table.type("y a 3 7 Return 3 7 f n 3 Return")
    assert [(record.hand.pot_at_least, record.decided.runs) for record in stored(ledger)] == [(20000, 2), (0, 1)]


def test_with_two_seats_that_have_chips_the_betting_goes_on(table):
    assert table.type("1 2 3 c f").verdict.startswith("✗")
    assert "The betting goes on between seats 2 and 3" in table.type("1").question
    assert not any("urn" in line for line in table.lines)


def test_the_number_dealt_in_is_asked_only_when_a_full_table_would_be_short(deal):
    table = deal(game="omaha").type(SEATS + "p")
    assert table.can_tap("yes-1")  # nine hands leave sixteen cards, which is just enough
    assert table.type("x 3").question.startswith("How many players were dealt in?")
    assert table.type("7 a").verdict.startswith("✓")
    assert table.type("o d 8").verdict.startswith("⚠ Call the floor")
    assert "it takes 24 cards, and the stub has 20" in table.verdict
    assert "shuffle in the burns, and if they are too few, the muck" in table.verdict


@pytest.mark.parametrize(
    ("dealt_in", "steps"), [(8, "burn, flop, turn, river"), (7, "burn, flop, burn, turn, burn, river")]
)
def test_eight_five_card_hands_leave_one_burn_for_each_board(deal, dealt_in, steps):
    table = deal(game="omaha-5", seats=8).type(SEATS + "p")
    assert table.question.startswith("How many players were dealt in?")
    assert table.type(f"{dealt_in} a").verdict.startswith("✓")
    assert f"Top row: {steps}." in table.lines
    assert any("WSOP 213" in line for line in table.lines) is (dealt_in == 8)


@pytest.mark.parametrize(("most", "offered"), [(3, "123"), (2, "12"), ("any", "1234+")])
def test_only_the_runs_that_the_room_allows_are_offered(deal, most, offered):
    rows = deal(rules={"max_runs": most}).type("3 7 f x").screen.prompt.rows
    assert "".join(choice.keys[0] for choice in rows[0]) == offered


def test_a_no_to_three_runs_offers_two(table, ledger):
    assert (
        table.type("3 7 f x 3 y n").question == "Run it twice? Seat 7 said no to three times. This is a new question."
    )
    table.type("a 3 7 Return")
    (record,) = stored(ledger)
    assert record.hand.agreement == Agreement(2, (3, 7))
    assert record.current.payload.withdrawn == ("seat 3 said yes to 3 runs", "seat 7 said no to 3 runs")


def test_an_answer_is_not_carried_over_to_other_players(table):
    assert "ask everyone again" in table.type("3 7 f y F5").question
    assert table.hand.agreement.yes == ()


def test_a_yes_to_all_the_pots_is_no_yes_to_the_side_pot_alone(table):
    table.type(SEATS + "f").tap("yes-2 yes-3 no-1")
    assert table.hand.agreement == Agreement(2, no=(1,), pots=(2,))
    assert "If the short stack (seat 1) loses" in table.question


@pytest.mark.parametrize(
    ("rules", "answers", "kept"),
    [
        ("pokerstars-online", "n", Agreement(2, no=(1,))),
        ("wsop-2026", "y n", Agreement(2, yes=(1,), no=(2,))),
        ("wsop-2026", "n 1", Agreement(2, no=(1,))),
        ("pokerstars-live", "n y n", Agreement(2, yes=(2,), no=(1, 3), pots=(2,))),
    ],
)
def test_after_a_no_there_is_one_board_and_the_record_keeps_the_refusal(deal, ledger, rules, answers, kept):
    deal(rules=rules).type(f"{AMOUNTS} f {answers} 2 1 Return")
    (record,) = stored(ledger)
    assert (record.hand.agreement, record.paid.runs, won(record.paid)) == (kept, 1, {1: 120, 2: 140})


def test_the_winners_are_asked_from_the_last_side_pot_down(table):
    asked = [table.type(keys).screen.prompt for keys in ("1 2 3 4 f a", "3", "4", "2", "4", "1")]
    assert [(prompt.question, prompt.seats) for prompt in asked] == [
        ("Board 1: who wins the second side pot?", (3, 4)),
        ("Board 2: who wins the second side pot?", (3, 4)),
        ("Board 1: who wins the first side pot?", (2, 3)),
        ("Board 2: who wins the first side pot?", (2, 4)),
        ("Board 1: who wins the main pot?", (1, 2)),
        ("Board 2: who wins the main pot?", (1, 4)),
    ]
    assert table.type("4").hand.runs == (Run(high=((1,), (2,), (3,))), Run(high=((4,),)))


def test_seats_that_tied_for_the_side_pot_win_the_main_pot_together(table):
    assert table.type("1 2 3 f 1 t 2 3 Return 3").hand.runs == (Run(high=((2, 3),)),)


def test_the_boards_come_first_and_then_the_hands_from_the_last_side_pot(table):
    table.type("1 2 3 f a c 9 s j s k h")
    assert table.question == "Board 1: burn one, deal the turn Top row."
    assert table.type("2 s 4 d q h").question == "Board 2: burn one, deal the river Below board 1."
    assert [table.type(keys).question[:6] for keys in ("q c", "q d j h", "k c a d")] == ["Seat 3", "Seat 2", "Seat 1"]


def test_the_table_remembers_whether_it_enters_cards(table):
    assert table.type(AGREED + CARDS + "Return 3 7 f a").screen.prompt.picker
    assert table.type("o x").kill().type("3 7 f a").screen.prompt.picker
    assert not table.type("w 3 7 Return").kill().type("3 7 f a").screen.prompt.picker


@pytest.mark.parametrize("keys", ["1 0 h", "t h", "1 h"])
def test_a_ten_can_be_typed_in_any_way(table, keys):
    assert str(table.type(AGREED + "c " + keys).screen.felt.shared[0].card) == "Th"


def test_a_used_card_cannot_be_picked_or_typed_again(table):
    assert "9s is already on the table" in table.type(AGREED + "c 9 s 9 s").question
    assert not table.can_tap("card-9s") and len(table.table.draft.cards) == 1


def test_a_short_deck_has_no_deuce(deal):
    table = deal(game="short-deck").type(AGREED + "c 2 s")
    assert "A short deck has no 2s" in table.question and not table.can_tap("card-2h")


def test_a_wrong_card_is_replaced_and_stays_in_the_record(table, ledger):
    table.type(AGREED + CARDS).tap("board-1-3 card-2c record")
    (record,) = stored(ledger)
    assert (won(record.paid), record.current.payload.withdrawn) == ({2: 130, 3: 130}, ("2s on board 1",))


def test_the_winning_five_light_up_for_each_push(table):
    table.type(AGREED + CARDS).tap("next-pot line-1")
    assert lit(table) == set(read_cards("7s 8s 9s Js 2s"))
    assert lit(table.type("Down")) == set(read_cards("Qd Qh Qc Jh Js"))


def test_a_mucked_hand_needs_no_cards(table):
    assert won(table.type(AGREED + BOARDS + "q d j h k c a d -").screen.result) == {2: 130, 3: 130}


def test_a_tabled_hand_cannot_be_mucked(table):
    assert not table.type(AGREED + CARDS).tap("seat-1").can_tap("mucked")
    assert "A tabled hand speaks" in table.question


def test_a_tabled_hand_that_is_rubbed_out_and_mucked_comes_up_for_review(table, ledger):
    table.type(AGREED + CARDS).after(6).type("z - Return")
    (record,) = stored(ledger)
    assert "7s at seat 1" in record.current.payload.withdrawn and record.concerns == ("flagged",)


def test_cards_speak_wherever_they_are_all_there(table):
    assert table.type(AGREED + BOARDS + "q d j h k c a d w").question.startswith("Board 1: who wins the main pot?")
    assert "The cards contradict" in table.type("3").verdict
    assert won(table.tap("fix").type("1 3").screen.result) == {1: 60, 2: 70, 3: 130}


def test_hi_lo_asks_for_the_low_or_for_none(deal):
    table = deal(game="omaha-hilo").type(AGREED + "2 n 3 n 2 1 3 n")
    assert won(table.screen.result) == {1: 30, 2: 100, 3: 130}


def test_a_tabled_low_stays_and_speaks_when_the_winners_are_named(deal):
    table = deal(game="omaha-hilo").type("3 7 t 1 c 2 s 5 d 8 h k c k d a s 3 s q h q d w 3 n")
    assert table.hand.seat(7).cards and [won.seat for won in table.screen.result.shares[0].awards] == [3, 7]


def test_a_quartered_board_does_not_read_as_a_tie(deal):
    table = deal(game="omaha-hilo").type("3 7 t a 3 t 3 7 Return 7 7")
    assert table.lines[1:] == ["Board 1 · high, Seat 3", "Board 1 · low, Seats 3 and 7", "Board 2, Seat 7"]


def test_a_bomb_pot_needs_no_agreement(table):
    assert won(table.type(AMOUNTS + "b " + WINNERS).screen.result) == {1: 60, 2: 70, 3: 130}


def test_before_the_deal_undo_goes_back_to_an_empty_table_and_redo_returns(table):
    finished = table.type(AMOUNTS + "f 1").table.draft
    undone = 0
    while table.can_tap("undo") and undone < 50:
        table.tap("undo")
        undone += 1
    assert table.hand.seats == ()
    for _ in range(undone):
        table.tap("redo")
    assert table.table.draft == finished and not table.can_tap("redo")


def test_one_undo_takes_back_a_whole_amount_or_a_whole_card(table):
    assert table.type("1 2 m 1 2 5 z").screen.prompt.entry == "$0"
    table.type("Escape f a c 9 s j s z")
    assert (len(table.table.draft.cards), table.table.draft.rank) == (1, "")


def test_two_cites_are_not_taken_for_seats(deal):
    assert deal(rules="house").type("3 7 f a").verdict.endswith("(House 9, House 7)")

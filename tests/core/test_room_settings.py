"""The drop, settings by game, the stub, double boards and fouled decks."""

import pytest

from runtwice.core.eligibility import stub_needed, stub_size
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check, settle, settle_by_ruling
from runtwice.features.hands.explanation import arithmetic, cutting_steps, grounds, headline
from runtwice.features.hands.words import incident_in_words, jackpot_in_words, return_summaries
from tests.support.hands import EARLY_TURN, FOULED, SIGNED, bomb_pot, declared, dollars, two_pots, uncounted

STEPS = [{"from": 20, "amount": 2}, {"from": 100, "amount": 4}]
SHORT_HANDED = {"percent": 10, "cap": 6, "short_handed": {"players": 4, "cap": 3}}


def drop(hand):
    return [(str(each.kind), each.amount / 100, each.pot) for each in check(hand).suggested]


def codes(hand):
    return [reason.code for reason in check(hand).reasons]


@pytest.mark.parametrize(
    ("rake", "amounts", "keys", "taken"),
    [
        ({"percent": 5}, (35, 35), {}, [(3, 1)]),
        ({"percent": 5, "round": "nearest"}, (35, 35), {}, [(4, 1)]),
        ({"percent": 5, "min": 2}, (5, 5), {}, [(2, 1)]),
        ({"percent": 10, "cap": 8}, (20, 60, 60), {}, [(6, 1), (2, 2)]),
        (SHORT_HANDED, (100, 100), {"dealt_in": 4}, [(3, 1)]),
        (SHORT_HANDED, (100, 100), {"dealt_in": 5}, [(6, 1)]),
        ({"steps": STEPS}, (9, 9), {}, []),
        ({"steps": STEPS}, (10, 10), {}, [(2, 1)]),
        ({"steps": STEPS}, (10, 45, 45), {}, [(4, 1)]),
        ({"percent": 5}, (100, 100), {"time_raked": True}, []),
    ],
)
def test_the_rake(rake, amounts, keys, taken):
    assert drop(declared(*amounts, rules={"rake": rake}, **keys)) == [("rake", *each) for each in taken]


@pytest.mark.parametrize(("fee", "each"), [(3, 3), ("rake", 5)])
def test_the_fee_is_for_each_run_after_the_first_and_is_only_suggested(fee, each):
    rules = {"rake": {"percent": 10, "cap": 5}, "jackpot": {"steps": STEPS}, "run_fee": fee}
    hand = declared(60, 60, winners=[[[1]]] * 3, rules=rules)
    assert drop(hand) == [("rake", 5, 1), ("jackpot", 4, None), ("run-fee", 2 * each, None)]
    assert check(hand).question.endswith(f"Each extra run costs {each} from the pot.")
    assert dollars(settle(hand).won) == {1: 120}


def test_with_no_count_only_a_flat_fee_is_known():
    rules = {"rake": {"percent": 10}, "jackpot": {"steps": STEPS}, "run_fee": 2}
    assert drop(uncounted(rules=rules)) == [("run-fee", 2, None)]


@pytest.mark.parametrize(("stated", "warnings"), [(5, []), (6, ["rake-over-cap"])])
def test_a_rake_over_the_cap_gets_a_warning(stated, warnings):
    hand = declared(100, 100, rules={"rake": {"percent": 10, "cap": 5}}, deductions=[{"amount": stated}])
    assert [each.code for each in check(hand).warnings] == warnings


@pytest.mark.parametrize(("stated", "warnings"), [(3, []), (4, ["rake-over-cap"])])
def test_a_least_rake_above_every_step_is_not_over_the_cap(stated, warnings):
    rules = {"rake": {"steps": [{"from": 20, "amount": 2}], "min": 3}}
    hand = declared(100, 100, rules=rules, deductions=[{"amount": stated}])
    assert [each.code for each in check(hand).warnings] == warnings


def test_certain_games_and_stakes_have_other_settings_and_the_later_one_wins():
    by_game = [
        {"game": "omaha", "settings": {"max_runs": 1}, "cite": "Annex 4"},
        {"min_big_blind": 10, "settings": {"max_runs": 2, "unit": 5}},
    ]

    def hand(**keys):
        return declared(52, 52, winners=[[[1]], [[2]]], rules={"by_game": by_game}, **keys)

    assert dollars(settle(hand(blinds=[1, 2])).won) == {1: 52, 2: 52}
    assert [(r.code, r.cite) for r in check(hand(game="omaha", blinds=[1, 2])).reasons] == [
        ("too-many-runs", "Annex 4")
    ]
    assert dollars(settle(hand(game="omaha", blinds=[5, 10])).won) == {1: 54, 2: 50}
    assert codes(hand()) == ["stakes-unknown"]


def test_a_stub_whose_last_card_is_never_dealt_is_one_card_shorter():
    keys = {"game": "omaha", "dealt_in": 10}  # 8 cards are left, and two runs from the flop take 8
    assert codes(declared(50, 50, **keys)) == []
    assert codes(declared(50, 50, **keys, rules={"deal_last_card": False})) == ["short-stub"]


def test_one_burn_serves_both_boards():
    assert (stub_size(bomb_pot()), stub_needed(bomb_pot(), 4)) == (52 - 4 - 6 - 1, 8 + 4)


def test_a_double_board_is_halved_and_then_each_half_goes_to_its_runs():
    hand = bomb_pot()
    result = settle(hand)
    awards = [(won.run, won.seat, won.amount / 100) for won in result.pots[0].awards]
    assert awards == [(1, 1, 51), (2, 2, 51), (3, 1, 51), (4, 1, 50)]
    assert headline(hand, result) == "Run both boards twice"
    words = " ".join([*grounds(hand, result), *arithmetic(hand, result)])
    assert "seats 1 and 2 agreed" in words
    assert "On board 2, $101 is split between the runs: $51 to run 1 and $50 to run 2." in words
    assert "Seat 2 wins $51 on board 1, run 2" in words


def test_an_uncounted_one_is_cut_in_the_same_order():
    hand = bomb_pot(middle=[{}])
    assert list(cutting_steps(hand, settle(hand).shares[0])) == [
        "Halve it between the two boards. An odd chip goes with board 1.",
        "Halve each board's stack between its runs. An odd chip goes with run 1.",
    ]


@pytest.mark.parametrize(
    ("changes", "code"),
    [({"rules": "house"}, "game-not-covered"), ({"agreement": {"runs": 3, "yes": [1, 2]}}, "too-many-runs")],
)
def test_the_room_says_how_often_a_double_board_may_be_run(changes, code):
    assert codes(bomb_pot(**changes)) == [code]


def test_a_fouled_deck_waits_for_the_floor_and_then_returns_every_bet():
    keys = FOULED | {"runs": ["7s", "7s 7s"], "deductions": [{"amount": 5}]}
    waiting, hand = two_pots(**keys), two_pots(**keys, **SIGNED)
    assert (codes(waiting), settle(waiting).paid) == (["fouled-deck"], False)
    result = settle(hand)
    assert (dollars(result.returned), result.pots) == ({1: 40, 2: 110, 3: 110}, ())
    assert headline(hand, result) == "Fouled deck: every bet goes back"
    assert {each.why for each in return_summaries(hand, result)} == {"The deck was fouled"}


def test_with_a_middle_the_floor_names_the_amounts():
    hand = two_pots(**FOULED, **SIGNED, middle=[{"amount": 30}], deductions=[{"amount": 5}])
    with pytest.raises(RunTwiceError) as refused:
        settle(hand)
    assert refused.value.code == "award-needed"
    assert dollars(settle_by_ruling(hand, {1: 50_00, 2: 120_00, 3: 120_00}).won) == {1: 50, 2: 120, 3: 120}


def test_an_incident_in_words():
    hand = two_pots(incidents=[EARLY_TURN, {"kind": "stub-dropped"}])
    assert [incident_in_words(hand, each) for each in hand.incidents] == [
        "A card came too soon (board 2, turn): 6♣. Note: “Ann saw it.” "
        "Bea Floor ruled: deal this street again. First dealt: 5♦. Reason: Ann asked.",
        "The stub was dropped.",
    ]


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        (two_pots(deductions=[{"amount": 5, "kind": "jackpot"}]), "does not say"),
        (two_pots(rules={"jackpot": {"board": "first"}}), "only board 1 counts"),
        (two_pots(rules={"jackpot": {"board": "every"}}), "every board counts"),
        (two_pots(rules={"jackpot": {"board": "none"}}), "no board counts"),
        (bomb_pot(rules={"jackpot": {"board": "every", "bomb_pots": False}}), "cannot win"),
    ],
)
def test_which_board_counts_for_a_jackpot(hand, words):
    assert words in jackpot_in_words(hand)


def test_nothing_is_said_of_a_jackpot_where_there_is_none():
    assert jackpot_in_words(two_pots()) == ""

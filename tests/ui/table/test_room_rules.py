"""A real room's settings at the table: its drop, its rules by game, and double boards that are run again."""

import pytest

from runtwice.core.cards import read_cards
from runtwice.core.hand import Agreement
from tests.support.table_keys import stored, won

RAKE = {"percent": 10, "cap": 5}
JACKPOT = {"steps": [{"from": 10, "amount": 1}, {"from": 50, "amount": 2}]}
POT = "m m 3 0 0 Return "


@pytest.fixture
def room(deal):
    return lambda table=None, **rules: deal(time_raked=False, unit=1, rules=rules, **table or {})


def dropped(hand):
    return {each.kind: each.amount // 100 for each in hand.deductions}


def test_the_whole_drop_is_one_step(room, ledger):
    table = room(rake=RAKE, jackpot=JACKPOT, run_fee="rake").type("3 7 f a 3 7 " + POT)
    assert "$5 rake, $2 jackpot and $5 run fee" in table.question and table.label("done") == "Take $12 in all"
    table.type("Return Return")
    (record,) = stored(ledger)
    assert (dropped(record.hand), won(record.paid)) == ({"rake": 5, "jackpot": 2, "run-fee": 5}, {3: 144, 7: 144})


@pytest.mark.parametrize(
    ("keys", "drop"),
    [
        ("3 Return", {"rake": 3, "jackpot": 2, "run-fee": 3}),
        ("n", {"jackpot": 2}),
        ("f 0 Return Return", {"rake": 5, "jackpot": 2}),
    ],
)
def test_each_part_can_be_changed(room, keys, drop):
    table = room(rake=RAKE, jackpot=JACKPOT, run_fee="rake").type(f"3 7 f a 3 7 {POT} {keys}")
    assert dropped(table.hand) == drop and table.can_tap("record")


@pytest.mark.parametrize(
    ("fee", "count", "words"),
    [
        (3, "", "Each extra run costs $3 from the pot."),
        ("rake", "", "The rake is taken again for each extra run."),
        ("rake", POT, "Each extra run costs $5 from the pot."),
    ],
)
def test_the_question_names_the_fee(room, fee, count, words):
    assert room(rake=RAKE, run_fee=fee).type(f"3 7 {count} f").screen.prompt.question == f"Run it twice? {words}"


def test_with_no_count_the_push_states_the_schedule_and_asks_nothing_more(room):
    table = room(rake=RAKE, jackpot=JACKPOT, run_fee="rake").type("3 7 f a 3 7")
    assert table.can_tap("record") and table.lines[:3] == [
        "Take the rake first: 10% of the pot, up to $5.",
        "Take the jackpot first: $1 from a pot of $10 and $2 from a pot of $50.",
        "Take the run fee first: the rake again, for each extra run.",
    ]


@pytest.mark.parametrize(("keys", "drop"), [("a 3 7", {"run-fee": 3}), ("y n 3", {}), ("x 3 a 3 7 3", {"run-fee": 6})])
def test_a_flat_fee_follows_the_runs_with_no_count(room, keys, drop):
    assert dropped(room(run_fee=3).type(f"3 7 f {keys}").hand) == drop


@pytest.mark.parametrize(("dealt_in", "rake"), [("5", "$3"), ("6", "$5")])
def test_a_short_handed_cap_is_never_assumed(room, dealt_in, rake):
    table = room(rake=RAKE | {"short_handed": {"players": 5, "cap": 3}}).type("3 7 f a 3 7 " + POT)
    assert table.question == "How many players were dealt in? It decides the cap on the rake."
    assert table.type(dealt_in).screen.prompt.entry == rake


def test_a_minimum_in_big_blinds_is_asked_in_money(room):
    assert room(min_pot_big_blinds=50).type("3 7 f").question.startswith("Is there $500 or more")


def test_another_game_brings_its_own_settings_and_chip(room):
    table = room(by_game=[{"game": "omaha", "settings": {"max_runs": 2, "unit": 25}}])
    assert table.screen.banner.words.startswith("Up to three times")
    assert table.tap("game line-1").screen.banner.words.startswith("Up to twice")
    assert won(table.type("3 7 f a 3 7 m m 1 2 5 Return").screen.result) == {3: 75, 7: 50}


def test_a_double_board_is_run_again_where_the_room_allows_it(room, ledger):
    table = room({"game": "omaha"}, double_board_runs=2).type("1 2 b")
    assert table.question.startswith("On which street")
    assert table.type("f 6").question.startswith("Run both boards twice?")
    table.type("a c " + " ".join("2h8d9sah5d5s3c3dkc4d2cjd9c9hkhkdqsjsasad7c6c") + " m m 4 0 0 Return Return")
    (record,) = stored(ledger)
    assert record.hand.boards == (read_cards("2h 8d 9s"), read_cards("Ah 5d 5s"))
    assert won(record.paid) == {1: 300, 2: 100}
    assert [row.title for row in table.screen.felt.rows][:3] == ["Board 1, run 1", "Board 1, run 2", "Board 2, run 1"]


@pytest.mark.parametrize(("keys", "agreement"), [("f y n", Agreement(2, (1,), (2,))), ("f 1", None), ("v", None)])
def test_otherwise_it_is_two_boards(room, ledger, keys, agreement):
    room(double_board_runs=2).type(f"1 2 b {keys} 1 2 Return")
    (record,) = stored(ledger)
    assert (record.hand.agreement, record.decided.runs, record.concerns) == (agreement, 2, ())


def test_a_double_board_is_run_again_for_every_pot_or_none(room):
    table = room(double_board_runs=2, side_pots_alone="allow").type("1 2 3 b f")
    assert not table.can_tap("side-pot-only")
    assert table.type("n").question.startswith("Board 1: who wins the side pot?")

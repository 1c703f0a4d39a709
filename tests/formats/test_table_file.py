import json
from pathlib import Path

import pytest

from runtwice.core.games import Game
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.hand_file import read_hand
from runtwice.formats.input.rule_file import find_rules
from runtwice.formats.input.table_file import read_table, read_table_file
from runtwice.ui.table.storage import stored_table, write_table

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_example():
    setup = read_table_file(EXAMPLES / "table.toml")
    hand = setup.hand
    assert (hand.table, hand.rules.name, hand.blinds, hand.unit) == ("Table 12", "wsop-2026", (500, 1000), 500)
    assert hand.time_raked and setup.seats == 9


def test_it_is_read_as_people_type_it(tmp_path):
    (file := tmp_path / "table.toml").write_text(
        'Game = "PLO"\r\nblinds = "$2/$5"\r\nseats = "6"', encoding="utf-16", newline=""
    )
    setup = read_table_file(file)
    assert (setup.hand.game, setup.hand.blinds, setup.seats) == (Game.OMAHA, (200, 500), 6)


def test_seats_may_be_listed_with_names():
    setup = read_table({"seats": [{"seat": 2, "name": "Player A"}, 8]})
    assert (setup.seats, setup.names) == (8, {2: "Player A"})


def test_a_stored_set_up_needs_no_other_file():
    setup = read_table({"rules": "riverside-rules.toml", "seats": [{"seat": 6, "name": "Player A"}]}, EXAMPLES)
    assert stored_table(json.loads(json.dumps(write_table(setup)))) == setup


@pytest.mark.parametrize(
    ("keys", "where", "words"),
    [
        ({"seats": 11}, "seats", "from 2 to 10"),
        ({"seats": [1]}, "seats", "at least two"),
        ({"seats": [3, 3]}, "seats", "more than once"),
        ({"blinds": [10, 5]}, "blinds", "small blind first"),
        ({"unit": 0}, "unit", "more than 0"),
        ({"dealr": "x"}, "dealr", 'Did you mean "dealer"'),
        ({"board": "As Ks Qs"}, "board", "not a known key"),
    ],
)
def test_what_is_wrong_is_named(keys, where, words):
    with pytest.raises(RunTwiceError) as caught:
        read_table(keys)
    assert caught.value.problems[0].where == where and words in str(caught.value)


@pytest.mark.parametrize("read", [read_table, read_hand, find_rules])
def test_a_currency_that_would_read_as_part_of_an_amount_is_refused(read):
    for currency in ("5", 5, "$1", "５", "½", "-", "-$", "(", ".", "$.", "$,"):
        with pytest.raises(RunTwiceError, match="part of an amount") as refused:
            read({"currency": currency})
        assert refused.value.problems[0].where == "currency"
    for currency in ("", "$", "R$", "CHF", "Rs.", "S/", "円"):
        read({"currency": currency})

"""A person's natural mistakes in a hand file get a message that says what to write instead."""

import re

import pytest

import runtwice
from tests.support.hands import EXAMPLES

GOOD = re.sub(r" *#.*", "", (EXAMPLES / "two-pots.toml").read_text(encoding="utf-8"))
BOARD, RUNS = 'board = "9s Js Kh"\n', 'runs = ["2s 4d", "Qh Qc"]\n'


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        (GOOD.replace("board =", "flop ="), 'as board = "9s Js Kh"'),
        (GOOD.replace("seats =", "players ="), "seats = [{ seat = 1"),
        (f"rake = 5\n{GOOD}", 'deductions = [{ kind = "rake", amount = 5 }]'),
        (f"pot = 260\n{GOOD}", "middle = [{ amount = 200 }]"),
        (f"winner = 1\n{GOOD}", "high = [[1]]"),
        (GOOD.replace(RUNS, "runs = 2\n"), "agreement = { runs = 2"),
        (GOOD.replace(BOARD, "") + BOARD, "move it above the first heading"),
        (GOOD.replace(RUNS, "") + RUNS, "move it above"),
        (GOOD.replace(RUNS, "").replace("runs = 2\n", RUNS), "move it above"),
        (GOOD.replace("[agreement]\nruns = 2\n", ""), "agreement = { runs = 2"),
        (GOOD.replace("put_in = 40", "stack = 40"), "put_in = 100"),
        (GOOD.replace('"9s Js Kh"', "9s Js Kh"), 'as in "9s Js Kh"'),
        (GOOD.replace('"Kc Ad"', "Kc Ad"), 'as in "Kc Ad"'),
        (GOOD.replace('"Qh Qc"', "Qh Qc"), 'as in "Qh Qc"'),
        (GOOD.replace('"2s 4d"', "2s 4d"), 'as in "2s 4d"'),
        (GOOD.replace("= 40", "= $1,040"), 'as in "$1,040"'),
        (GOOD.replace("true", "True"), "Write true"),
        (GOOD.replace("true", "yes"), "Write true"),
        (GOOD.replace("board =", "board:"), '"board =" with an equals sign'),
        ('{"board": As Kd 2c, "seats": []}', 'as in "As Kd 2c"'),
        ("board = As Kd 2c", 'as in "As Kd 2c"'),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_the_message_says_what_to_write(tmp_path, written, advice):
    (path := tmp_path / "hand").write_text(written, encoding="utf-8")
    with pytest.raises(runtwice.RunTwiceError) as refused:
        runtwice.load_hand(path)
    assert advice in str(refused.value)


@pytest.mark.parametrize("function", [runtwice.check, runtwice.settle])
@pytest.mark.parametrize("given", ["hand.toml", {}, None])
def test_a_path_in_place_of_a_hand(function, given):
    with pytest.raises(runtwice.RunTwiceError, match="load_hand"):
        function(given)

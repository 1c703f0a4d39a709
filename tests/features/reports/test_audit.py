import json

import pytest
from click.testing import CliRunner

from runtwice.cli.main import runtwice
from tests.support.histories import GG_THREE_RUNS, STARS_SIDE_POT

SHORT_PAID = GG_THREE_RUNS.replace("Bob collected $658.33", "Bob collected $658.30")
STUD = STARS_SIDE_POT.replace("#7001", "#7003").replace("Hold'em No Limit", "Razz Limit")


@pytest.fixture
def audit(tmp_path):
    def run(history, *options):
        (tmp_path / "hands.txt").write_text(history, encoding="utf-8")
        return CliRunner().invoke(runtwice, ["audit", *options, str(tmp_path / "hands.txt")])

    return run


def test_a_hand_that_is_not_judged_is_named_and_is_no_failure(audit):
    done = audit(STARS_SIDE_POT + STUD)
    assert done.exit_code == 0
    assert "#7003" in done.stdout and "Razz games are not judged" in done.stdout
    assert "Hands: 2. Matching: 1. Paid differently: 0. Not judged: 1 (another game: 1)." in done.stdout


def test_json_has_one_line_a_hand(audit):
    done = audit(STARS_SIDE_POT + SHORT_PAID + STUD, "--json")
    good, short, stud = map(json.loads, done.stdout.splitlines())
    assert done.exit_code == 1
    assert (good["matches"], short["matches"], stud["matches"]) == (True, False, None)
    assert short["differences"] == [{"seat": 4, "name": "Bob", "paid": "908.80", "due": "908.83", "over": "-0.03"}]
    assert stud["skipped"]["code"] == "other-game"


def test_only_the_differences(audit):
    done = audit(STARS_SIDE_POT + SHORT_PAID + STUD, "--differences")
    assert [number in done.stdout for number in ("7001", "7002", "7003")] == [False, True, False]


def test_a_missing_file_does_not_stop_the_next(audit):
    done = audit(STARS_SIDE_POT, "--json", "absent.txt")
    error, good = map(json.loads, done.stdout.splitlines())
    assert (done.exit_code, error["errors"][0]["code"], good["matches"]) == (2, "bad-file", True)


HEADS_UP = """PokerStars Hand #7004:  Hold'em No Limit ($0.05/$0.10 USD) - 2026/03/14 20:10:00 ET
Table 'Alder' 6-max Seat #1 is the button
Seat 1: Ann ($160 in chips)
Seat 2: Bob ($400 in chips)
Ann: posts small blind $0.05
Bob: posts big blind $0.10
*** HOLE CARDS ***
Ann: raises $1 to ${bet}
Bob: calls ${call:.2f}
*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3s]
Ann: shows [Ah Ad]
Bob: {ending}
Ann collected ${won} from pot
*** SUMMARY ***
Total pot ${pot} | Rake ${rake}
Board [2c 7d 9h Js 3s]
"""


@pytest.mark.parametrize("ending", ["shows [Ks Kd]", "folds"])
@pytest.mark.parametrize(
    ("bet", "pot", "rake", "words"),
    [
        (16, 32, 20, "took $20 from a pot of $32"),
        (100, 200, 20, "took $20 from a pot of $200"),
        (16, 22, 1, "The bets add up to $32, but the pot is given as $22"),
        (16, 32, 3, ""),
    ],
)
def test_fees_out_of_all_reason_and_a_pot_that_the_bets_contradict_are_brought_up(audit, ending, bet, pot, rake, words):
    history = HEADS_UP.format(bet=bet, call=bet - 0.1, pot=pot, rake=rake, won=pot - rake, ending=ending)
    done = audit(history, "--differences")
    assert words in done.stdout and done.exit_code == bool(words) == ("7004" in done.stdout)

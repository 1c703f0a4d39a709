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

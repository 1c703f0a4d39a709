"""`correct`, `debt`, `debts` and `name`, on a hand that pays $60, $70 and $130 to seats 1, 2 and 3."""

import pytest

from runtwice.services.recording import record_hand
from tests.support.commands import answer, run
from tests.support.hands import two_pots

SIGNED = "--by", "Supervisor 1", "--reason", "The camera shows it."


@pytest.fixture
def hand(ledger, tmp_path, monkeypatch):
    monkeypatch.setenv("RUNTWICE_DB", str(tmp_path / "ledger.db"))
    return record_hand(ledger, two_pots(table="Table 12", dealer="Dealer 0417", currency="$")).number


def owed(record):
    return [(debt["debtor"], debt["creditor"], debt["amount"]) for debt in record["debts"]]


@pytest.mark.parametrize(
    "words",
    ["--award 1=60 2=200", "--award 1=60 --award 2=200", "--award=1=60 2=200", "--award 1=60 3=0 --award 2=200"],
)
def test_amounts_follow_one_flag_or_each_their_own(hand, words):
    for arguments in ([hand, *words.split()], [*words.split(), hand]):
        assert answer("correct", *arguments, "--what-if")["after"] == {"1": "60.00", "2": "200.00", "3": "0.00"}


@pytest.mark.parametrize(
    ("words", "said"),
    [("1=60 1=200", "Give each seat once"), ("260", "Give each seat once"), ("1=60 9=200", "Seat 9 is not in")],
)
def test_amounts_that_make_no_sense_are_refused(hand, words, said):
    done = run("correct", hand, "--what-if", "--award", *words.split())
    assert done.exit_code == 2 and said in done.output


def test_a_seat_outside_the_hand_owes_what_it_was_pushed(hand):
    record = answer("correct", hand, "--pushed", "1=60", "2=70", "5=130", *SIGNED)
    assert owed(record) == [(5, 3, "130.00")]
    assert owed(answer("correct", hand, "--first-board", "--what-if"))[0][0] == 5
    assert run("verify").exit_code == 0

"""A decision as one transaction, and the letter that tells it."""

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import post_correction
from runtwice.features.disputes.actions import Ruling, advance_dispute, decide, open_dispute, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from tests.support.commands import answer, run
from tests.support.hands import example, two_pots
from tests.support.people import FLOOR
from tests.support.records import pages

SIGNED = "--by", "Supervisor 1"


@pytest.fixture
def held(ledger, monkeypatch):
    """Seat 2 disputes the hand `one`, which pays 60, 70 and 130. All of that is held."""
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    seats = [seat | {"name": f"Player {seat['name']}"} for seat in example()["seats"]]
    record_hand(ledger, two_pots(id="one", currency="$", seats=seats))
    open_dispute(ledger, FLOOR, "one", Complaint("Short <b>paid</b>.", 70_00, seat=2), Patron("Patron X", "555 0100"))
    return advance_dispute(ledger, FLOOR, "one", DisputeStage.HELD)


@pytest.fixture
def letter(tmp_path):
    def read(hand="one"):
        answer("dispute", "letter", hand, "--out", tmp_path / "letter.pdf")
        return " ".join(pages(tmp_path / "letter.pdf"))

    return read


def to_seat_2(record):
    return Ruling("Seat 3 had mucked.", correction=what_if_awarded(record, {1: 60_00, 2: 200_00}), hands_over=True)


def test_a_ruling_that_cannot_be_stored_takes_its_correction_with_it(ledger, held):
    with pytest.raises(RunTwiceError):
        decide(ledger, FLOOR, held, to_seat_2(held)._replace(rule="x" * 20_000))
    assert find_hand(ledger, "one").entries == held.entries


def test_nobody_decides_on_figures_that_have_changed_or_decides_twice(ledger, held):
    fewer = release_held(ledger, FLOOR, "one", {1: 60_00})
    with pytest.raises(RunTwiceError, match="has just changed"):
        decide(ledger, FLOOR, held, Ruling("It stands.", hands_over=True))
    decided = decide(ledger, FLOOR, fewer, Ruling("It stands."))
    with pytest.raises(RunTwiceError, match="already decided"):
        decide(ledger, FLOOR, decided, Ruling("It stands."))


def test_a_supervisor_can_withdraw_neither_a_complaint_of_their_own_ruling_nor_an_appeal(ledger, staff):
    record = record_hand(ledger, two_pots())
    post_correction(ledger, staff.supervisor, what_if_awarded(record, {1: 260_00}), "A deal.")
    record, withdrawn = (
        open_dispute(ledger, staff.supervisor, record.id, Complaint("No deal.")),
        Ruling("", withdrawn=True),
    )
    with pytest.raises(RunTwiceError, match="another supervisor must hear it"):
        decide(ledger, staff.supervisor, record, withdrawn)
    decide(ledger, staff.other_supervisor, record, withdrawn)
    record = advance_dispute(ledger, staff.supervisor, record.id, DisputeStage.APPEALED, "I never withdrew.")
    with pytest.raises(RunTwiceError, match="takes a manager"):
        decide(ledger, staff.other_supervisor, record, withdrawn)


def test_the_letter_tells_the_complaint_the_finding_the_money_and_the_appeal(ledger, held, letter):
    answer("settings", "--appeal-to", "Then write to the Gaming Office.", "--by", "Manager 1")
    decide(ledger, FLOOR, held, to_seat_2(held)._replace(cite="House 3", rule="A mucked hand is dead."))
    said = letter()
    for words in (
        "Patron X 555 0100",
        "“Short <b>paid</b>.”",
        "The payout is corrected Seat 3 had mucked.",
        "House 3: A mucked hand is dead.",
        "You are due $200 from this hand, which is $130 more than at first.",
        "$200 to you and $60 to seat 1",
        f"You may appeal, once. Tell any supervisor, and give the number {held.number}.",
        "Then write to the Gaming Office.",
    ):
        assert words in said
    assert "Player" not in said


def test_the_letter_follows_a_dispute_that_is_worked_by_commands(held, letter):
    answer("settings", "--decide-within", "3 days", "--by", "Manager 1")
    said = letter()
    assert (
        "We are looking into it. We are to decide by" in said and "We hold $260" in said and "What we found" not in said
    )
    answer("dispute", "rule", "one", "--note", "No clear yes.", "--cite", "WSOP 210", *SIGNED)
    answer("correct", "one", "--first-board", "--reason", "As ruled.", *SIGNED)
    said = letter()
    assert "only the first board counts" in said and "$70 more than at first" in said
    assert "we keep $140 for you and $120 for seat 1" in said and "it does not count" in said


def test_a_withdrawal_by_command_keeps_the_chips_unless_it_says(held, letter):
    [dispute] = answer("dispute", "withdraw", "one", *SIGNED)["disputes"]
    assert (dispute["stage"], dispute["steps"][-1]["outcome"], dispute["held"]) == ("final", "withdrawn", "260.00")
    assert "The complaint was withdrawn" in letter() and "The patron withdrew." in run("show", "one").output


def test_a_dispute_with_no_hand_is_worked_by_commands_and_counts_as_no_hand(held, letter, tmp_path):
    opening = "dispute", "open", "--summary", "My chips were swept in.", *SIGNED
    assert answer(*opening, status=2)["errors"][0]["where"] == "hand"
    number = answer(*opening, "--no-hand", "--table", "7", "--seat", "4")["number"]
    assert answer("dispute", "hold", number, *SIGNED, status=2)["errors"][0]["where"] == "held"
    answer("dispute", "hold", number, "--amount", "900", *SIGNED)
    assert answer("correct", number, "--first-board", "--what-if", status=2)["errors"]
    answer("dispute", "rule", number, "--note", "They were yours.", *SIGNED)
    assert answer("dispute", "release", number, "--to", "4=900", *SIGNED)["concerns"] == ["unreported"]
    assert "Your place was table 7, seat 4" in letter(number) and answer("verify")["ok"]
    assert [(each["hands"], each["unpaid"]) for each in answer("shift")["totals"]] == [(1, 0)]


def test_where_the_ruling_cites_no_rule_the_letter_has_those_that_the_hand_was_paid_by(ledger, held, letter):
    decide(ledger, FLOOR, held, Ruling("Everybody said yes."))
    assert "WSOP 210: All who are still in the pot have to agree." in letter()

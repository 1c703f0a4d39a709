"""Held chips through the commands. Heads-up pays 5,000 to each seat. Two pots pays 60, 70 and 130."""

from collections import Counter

import pytest

from runtwice.books.postings import balances
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor, record_hand
from tests.support.commands import answer, run
from tests.support.hands import EXAMPLES, two_pots
from tests.support.records import pages

SIGNED = ("--by", "Supervisor 1")


@pytest.fixture(autouse=True)
def this_ledger(ledger, monkeypatch):
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)


@pytest.fixture
def heads_up():
    return disputed(answer("record", EXAMPLES / "heads-up.toml")["number"])


@pytest.fixture
def three_way(ledger):
    return disputed(record_hand(ledger, two_pots(currency="$")).number)


def disputed(hand):
    dispute("open", hand, "--summary", "Never agreed.")
    return hand


def dispute(*words):
    return answer("dispute", *words, *SIGNED)["disputes"][-1]


def refusal(*words):
    return answer("dispute", *words, *SIGNED, status=2)["errors"][0]["message"]


def first_board(hand):
    corrected = answer("correct", hand, "--first-board", "--reason", "No clear yes.", *SIGNED)
    return [(debt["debtor"], debt["creditor"], debt["amount"]) for debt in corrected["debts"]], corrected["disputes"]


def by_seat(amounts):
    return {each["seat"]: each["amount"] for each in amounts}


def books(ledger, hand):
    """In dollars, less the pot."""
    found = Counter(balances(find_hand(ledger, hand)))
    assert found.total() == 0
    return {f"{account} {seat}": cents / 100 for (account, seat), cents in found.items() if cents and account != "pot"}


def test_a_held_pot_that_is_corrected_makes_no_debt_and_goes_to_the_winner(ledger, heads_up):
    assert by_seat(dispute("hold", heads_up)["held_for"]) == {1: "5000.00", 2: "5000.00"}
    debts, [held] = first_board(heads_up)
    assert (debts, by_seat(held["held_for"])) == ([], {1: "10000.00"})
    [release] = dispute("rule", heads_up, "--note", "First board only.", "--release")["releases"]
    assert by_seat(release["to"]) == {1: "10000.00"} and books(ledger, heads_up) == {"seat 1": 10_000}


def test_a_ruling_can_keep_the_chips_for_the_correction_and_for_a_patron_who_has_left(ledger, heads_up):
    dispute("hold", heads_up)
    assert dispute("rule", heads_up, "--note", "To be corrected.", "--keep-held")["held"] == "10000.00"
    assert first_board(heads_up)[0] == []
    assert dispute("close", heads_up, "--keep-held")["stage"] == "final"
    assert answer("show", heads_up)["concerns"] == ["held", "unreported"] and books(ledger, heads_up) == {
        "held 1": 10_000
    }
    assert dispute("release", heads_up)["held"] == "0.00" and books(ledger, heads_up) == {"seat 1": 10_000}


def test_a_ruling_can_release_the_hold_as_the_hand_stands_and_says_so(heads_up):
    dispute("hold", heads_up)
    said = run("dispute", "rule", heads_up, "--note", "It stands.", "--release", *SIGNED).output
    assert "Released: $5,000 to seat 1, $5,000 to seat 2." in said and "dispute receipt" in said
    assert first_board(heads_up)[0] == [(2, 1, "5000.00")]


@pytest.mark.parametrize(
    ("hold", "debts", "left"),
    [
        (("--amount", 2000), [(2, 1, "3000.00")], {"seat 1": 5000, "held 1": 2000, "owed 1": 3000}),
        (("--seat", 2), [], {"seat 1": 5000, "held 1": 5000}),
        (("--seat", 1, "--amount", 2000), [(2, 1, "5000.00")], {"seat 1": 3000, "held 1": 2000, "owed 1": 5000}),
    ],
)
def test_a_debt_is_only_for_what_was_not_held(ledger, heads_up, hold, debts, left):
    dispute("hold", heads_up, *hold)
    assert first_board(heads_up)[0] == debts and books(ledger, heads_up) == left


def test_a_hold_of_one_pot_leaves_the_debt_on_the_other(ledger, three_way):
    assert by_seat(dispute("hold", three_way, "--pot", 2)["held_for"]) == {2: "70.00", 3: "70.00"}
    assert refusal("hold", three_way, "--pot", 2) == "The side pot is held already."
    debts, [held] = first_board(three_way)
    assert [(debtor, amount) for debtor, _creditor, amount in debts] == [(3, "60.00")]
    assert held["held"] == "140.00" and 3 not in by_seat(held["held_for"])


def test_holds_of_a_pot_and_from_a_seat_add_up(three_way):
    assert dispute("hold", three_way, "--pot", 1, "--amount", 50)["held"] == "50.00"
    assert by_seat(dispute("hold", three_way, "--seat", 2)["held_for"]) == {2: "70.00", 3: "50.00"}
    assert "at most the $80" in refusal("hold", three_way, "--seat", 3, "--amount", 81)
    assert "not both" in refusal("hold", three_way, "--seat", 3, "--pot", 1)
    assert "pot 3" in refusal("hold", three_way, "--pot", 3)


def test_to_hold_chips_that_are_owed_is_to_collect_them(ledger, heads_up):
    assert first_board(heads_up)[0] == [(2, 1, "5000.00")]
    dispute("hold", heads_up)
    assert books(ledger, heads_up) == {"held 1": 10_000} and find_hand(ledger, heads_up).owed == 0


def test_a_hold_before_the_push_is_the_winners_once_the_hand_is_paid(ledger):
    hand = disputed(call_floor(ledger, two_pots(id="called")).number)
    assert by_seat(dispute("hold", hand, "--pot", 2)["held_for"]) == {None: "140.00"}
    assert "nobody's yet" in refusal("release", hand, "--to", "2=70")
    record_hand(ledger, two_pots(id="called"))
    assert books(ledger, hand) == {"seat 1": 60, "seat 3": 60, "held 2": 70, "held 3": 70}


def test_before_the_push_a_release_puts_the_chips_back_in_the_pot(ledger):
    hand = disputed(call_floor(ledger, two_pots()).number)
    dispute("hold", hand)
    dispute("rule", hand, "--note", "It stands.", "--keep-held")
    back = dispute("release", hand)
    assert (back["stage"], by_seat(back["releases"][0]["to"]), books(ledger, hand)) == ("ruled", {None: "260.00"}, {})


def test_chips_are_released_in_parts_and_only_to_those_whose_they_are(ledger, three_way, tmp_path):
    dispute("hold", three_way)
    assert "Seat 1 is due $60" in refusal("release", three_way, "--to", "1=61")
    assert "cannot be written" in refusal("release", three_way, "--receipt", tmp_path / "nowhere" / "receipt.pdf")
    first = dispute("release", three_way, "--to", "1=60", "3=100", "--receipt", tmp_path / "first.pdf")
    assert by_seat(first["held_for"]) == {2: "70.00", 3: "30.00"}
    assert by_seat(dispute("hold", three_way, "--amount", 70)["releases"][1]["to"]) == {2: "30.00"}
    dispute("release", three_way)
    assert books(ledger, three_way) == {"seat 1": 60, "seat 2": 70, "seat 3": 130}
    assert refusal("release", three_way) == "Nothing is held for this dispute."

    answer("dispute", "receipt", three_way, "--release", 1, "--out", tmp_path / "again.pdf")
    for name in ("first.pdf", "again.pdf"):
        [page] = pages(tmp_path / name)
        for words in (f"{three_way} / 1", "Supervisor 1", "$160", "after that: $100", "Seat 3, for $100: signature"):
            assert words in page
    assert answer("dispute", "receipt", three_way, "--release", 4, "--out", tmp_path / "none.pdf", status=2)
    assert not (tmp_path / "none.pdf").exists()


def test_chips_stay_held_through_a_void_and_go_to_the_seats_that_the_floor_names(ledger, heads_up):
    dispute("hold", heads_up)
    assert answer("void", heads_up, "--reason", "A misdeal.", "--second", "Manager 1", *SIGNED)["concerns"][0] == "held"
    assert "no pot to hold" in refusal("hold", heads_up)
    assert "Name the seats" in refusal("release", heads_up)
    dispute("release", heads_up, "--to", "1=4000", "2=6000")
    assert books(ledger, heads_up) == {"seat 1": 4000, "seat 2": 6000}


def test_a_debt_that_the_release_stored_on_held_chips_stays_and_comes_up_for_review(release, tmp_path):
    old = ("--db", tmp_path / "old.db")
    hand = release.answer("record", EXAMPLES / "heads-up.toml", *old)["number"]
    release.answer("dispute", "open", hand, "--summary", "Never agreed.", *SIGNED, *old)
    release.answer("dispute", "hold", hand, *SIGNED, *old)
    stored = release.answer("correct", hand, "--first-board", "--reason", "No clear yes.", *SIGNED, *old)["debts"]

    now = answer("show", hand, *old)
    assert [debt["amount"] for debt in stored] == ["5000.00"] and "overlap" in now["concerns"]
    assert stored[0].items() <= now["debts"][0].items()
    assert answer("list", "--status", "overlap", *old)["number"] == hand
    assert answer("review", hand, *SIGNED, *old)["concerns"] == ["held", "open-dispute", "debt"]

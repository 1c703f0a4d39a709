"""`correct`, `debt`, `debts` and `name`, on a hand that pays $60, $70 and $130 to seats 1, 2 and 3."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from runtwice.books.settings import Settings
from runtwice.features.close.journal import each_posted
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.settings import save_settings
from tests.support.commands import answer, run
from tests.support.hands import EXAMPLES, example, two_pots
from tests.support.people import FLOOR, PINS
from tests.support.records import pages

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


def said(*arguments, **options):
    done = run(*arguments, **options)
    assert done.exit_code == 0, done.output
    return " ".join(done.stdout.split())


def sheet(tmp_path, hand):
    said("export", "--format", "pdf", "--number", hand, "--out", tmp_path / "sheet.pdf")
    return " ".join(pages(tmp_path / "sheet.pdf"))


def as_file(tmp_path, **keys):
    (tmp_path / "hand.json").write_text(json.dumps(example(**keys)))
    return tmp_path / "hand.json"


def told(changes):
    return [(each["what"], each["before"], each["after"]) for each in changes]


def test_a_card_the_date_the_dealer_and_a_name_are_each_told_old_and_new(ledger, hand, tmp_path):
    save_settings(ledger, FLOOR, Settings(time_zone="UTC"))
    old = record_hand(ledger, two_pots(dealer="Dealer Olive", played_at="2026-06-01T21:30:00Z")).number
    seats = example()["seats"]
    seats[0] |= {"name": "Player Zed", "cards": "7h 8h"}
    file = as_file(tmp_path, seats=seats, dealer="Dealer Nora", played_at="2026-06-03T05:00:00Z")
    changes = [
        ("Seat 1's name", "A", "Player Zed"),
        ("Seat 1's cards", "7♠ 8♠", "7♥ 8♥"),
        ("Played", "2026-06-01 21:30:00 UTC", "2026-06-03 05:00:00 UTC"),
        ("Gaming day", "2026-06-01", "2026-06-02"),
        ("Dealer", "Dealer Olive", "Dealer Nora"),
        ("Due to seat 1", "60", "0"),
        ("Due to seat 2", "70", "130"),
    ]
    assert told(answer("correct", old, file, "--what-if")["changes"]) == changes
    assert "Dealer Dealer Olive Dealer Nora" in said("correct", old, file, *SIGNED)
    assert told(answer("show", old)["history"][-1]["changes"]) == changes[:3] + changes[4:]
    for page in (said("show", old), sheet(tmp_path, old)):
        assert all(f"{what}: {before} → {after}" in page for what, before, after in changes)

    for form in ("json", "pdf"):
        said("export", "--format", form, "--anonymise", "--out", tmp_path / f"nameless.{form}")
    for nameless in ((tmp_path / "nameless.json").read_text(), " ".join(pages(tmp_path / "nameless.pdf"))):
        assert "Seat 1's name" in nameless and not any(name in nameless for name in ("Zed", "Olive", "Nora"))


def test_a_new_date_moves_no_posting(ledger, hand, tmp_path):
    def postings():
        with each_posted(ledger) as journal:
            return [(each.day, each.entry.postings) for each in journal if each.entry.postings]

    before = postings()
    said("correct", hand, as_file(tmp_path, played_at="2026-06-03T05:00:00Z"), *SIGNED)
    assert postings() == before and len(before) == 1


def test_a_corrected_consent_keeps_the_question_that_was_asked(hand, tmp_path):
    file = as_file(tmp_path, agreement={"runs": 2, "yes": [2, 3], "no": [1], "pots": [2]}, floor={"by": "Supervisor 1"})
    record = answer("correct", hand, file, *SIGNED)
    assert record["question"] == "Run all the pots twice?"
    assert told(record["history"][-1]["changes"])[:2] == [
        ("Pots agreed on", "every pot", "2"),
        ("Seat 1 said", "Yes", "No"),
    ]
    for page in (said("show", hand), sheet(tmp_path, hand)):
        assert "were asked: “Run all the pots twice?”" in page and "first board?" not in page


def test_held_chips_change_hands_and_nobody_owes_them(hand, tmp_path):
    held, by = answer("record", EXAMPLES / "heads-up.toml")["number"], SIGNED[:2]
    said("dispute", "open", held, "--summary", "Never agreed.", *by)
    said("dispute", "hold", held, *by)
    looked = answer("correct", held, "--first-board", "--what-if")
    assert (looked["handed"], looked["held_for"]) == ({"1": "0.00", "2": "1000.00"}, {"1": "10000.00"})
    assert told(looked["changes"])[-2:] == [
        ("Held for seat 1", "$5,000", "$10,000"),
        ("Held for seat 2", "$5,000", "$0"),
    ]
    assert (
        "The held chips change hands: $10,000 for seat 1, in place of $5,000 for seat 1, $5,000 for seat 2. "
        "Nobody owes anything."
    ) in said("correct", held, "--first-board", *SIGNED)
    for page in (said("show", held), sheet(tmp_path, held)):
        assert "$10,000 of the pot is held. As the hand stands: $10,000 for seat 1." in page
    assert answer("show", held)["disputes"][0]["held_for"] == [{"seat": 1, "amount": "10000.00"}]

    (dispute,) = answer("dispute", "rule", held, "--note", "The first board stands.", "--release", *by)["disputes"]
    assert [each["to"] for each in dispute["releases"]] == [[{"seat": 1, "amount": "10000.00"}]]
    assert "Released: $10,000 to seat 1." in sheet(tmp_path, held)


def test_a_debt_is_paid_in_parts_written_off_and_opened_again(hand, tmp_path):
    by = SIGNED[:2]
    said("correct", hand, "--first-board", *SIGNED)
    assert "($20 collected, $50 outstanding)" in said("debt", hand, 1, "collected", "--amount", "$20", *by)
    for words in ("collected --amount 51", "collected --amount 0", "outstanding --amount 5", "written-off"):
        assert answer("debt", hand, 1, *words.split(), *by, status=2)["errors"][0]["where"] in ("amount", "note")
    debt = answer("debt", hand, 1, "paid-by-house", "--amount", 15, *by)["debts"][0]
    assert (debt["amount"], debt["outstanding"], len(debt["parts"])) == ("70.00", "35.00", 2)
    said("debt", hand, 1, "written-off", "--note", "He has left.", *by)
    assert "$20 collected, $15 paid by the house, $35 written off" in sheet(tmp_path, hand)
    assert answer("debts")["outstanding"] == [{"currency": "$", "amount": "60.00"}]
    said("debt", hand, 1, "outstanding", *by)
    assert answer("debts")["outstanding"] == [{"currency": "$", "amount": "130.00"}]


def test_the_debt_book_puts_a_persons_debts_together_once_they_are_named(ledger, hand):
    assert said("debts") == "Debt book No debt is outstanding."
    with time_machine.travel(datetime.now(UTC) - timedelta(days=3)):
        old = record_hand(ledger, two_pots(currency="$")).number
        said("correct", old, "--pushed", "1=60", "2=70", "5=130", *SIGNED)
    said("correct", hand, "--first-board", *SIGNED)
    assert answer("debts")["people"][0]["who"] == f"Seat 5 of hand {old}"

    assert "Seat 9 is not in" in run("name", old, 9, "Nobody", *SIGNED[:2]).output
    assert answer("name", old, 5, "b", *SIGNED[:2])["names"]["5"] == "b"
    (person,) = answer("debts", "B")["people"]
    assert (person["owes"][0]["amount"], person["is_owed"][0]["amount"]) == ("130.00", "70.00")
    assert (person["days"], person["hands"]) == (3, [old, hand])
    assert "$260 is outstanding, on 3 debts." in (book := said("debts")) and f"{old} 1 b C $130 3 days" in book


def test_the_later_of_a_name_and_a_correction_stands(hand, tmp_path):
    said("name", hand, 1, "Player Yan", *SIGNED[:2])
    said("correct", hand, "--first-board", *SIGNED)
    assert "Seat 1 · Player Yan" in said("show", hand) and "Seat 1 · Player Yan" in sheet(tmp_path, hand)
    seats = example()["seats"]
    seats[0]["name"] = "Player Zed"
    assert answer("correct", hand, as_file(tmp_path, seats=seats), *SIGNED)["names"]["1"] == "Player Zed"


def test_over_the_limit_a_second_pin_is_read_from_the_environment(ledger, hand, staff, monkeypatch):
    save_settings(ledger, staff.manager, Settings(second_over=50_00))
    monkeypatch.setenv("RUNTWICE_PIN", PINS["Supervisor 1"])
    monkeypatch.setenv("RUNTWICE_SECOND_PIN", PINS["Manager 1"])
    assert answer("correct", hand, "--first-board", "--what-if")["second_needed"]
    for command in (("correct", hand, "--first-board", *SIGNED), ("debt", hand, 1, "paid-by-house", *SIGNED[:2])):
        assert answer(*command, status=2)["errors"][0]["code"] == "second-needed"
        assert answer(*command, "--second", "Supervisor 2", status=2)["errors"][0]["code"] == "wrong-pin"
        assert "Second signature: Manager 1." in said(*command, "--second", "Manager 1")


def test_a_debt_that_the_release_stored_on_held_chips_is_worked_out_again(release, tmp_path):
    db = "--db", tmp_path / "released.db"
    hand = release.answer("record", EXAMPLES / "heads-up.toml", *db)["number"]
    release.answer("dispute", "open", hand, "--summary", "Never agreed.", *SIGNED[:2], *db)
    release.answer("dispute", "hold", hand, *SIGNED[:2], *db)
    release.answer("correct", hand, "--first-board", *SIGNED, *db)
    assert "Seat 2 owes seat 1 $5,000" in (shown := said("show", hand, *db)) and "may be counted twice" in shown
    record = answer("correct", hand, "--debts-again", *SIGNED, *db)
    assert (record["debts"], record["concerns"]) == ([], ["held", "open-dispute"])
    assert answer("correct", hand, "--debts-again", *SIGNED, *db, status=2)["errors"][0]["code"] == "no-change"

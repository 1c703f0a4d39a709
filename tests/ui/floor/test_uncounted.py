from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.payloads import AgreementChange
from runtwice.core.hand import Run
from runtwice.features.corrections.hand_form import HandReader, form_fields
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor, record_hand, reopen_agreement, store_agreement
from runtwice.output.form import Answers, first_answers
from tests.support.floor import dollars_won
from tests.support.hands import example, two_pots, uncounted, uncounted_side_pot


def test_it_is_listed_shown_and_counted(ledger, floor):
    record = record_hand(ledger, uncounted_side_pot())
    floor.go("Search")
    floor.open_row("Not counted")
    floor.sees(f"Hand {record.number} · Uncounted", "Half", "of every pot")
    for tab in ("Consent and rules", "Divisions"):
        floor.tab(tab)
        assert floor.has("Not counted") and not floor.has("$0")
    floor.press("Count…")
    floor.type("middle 1", "300")
    floor.type("middle 2", "4o")
    floor.press("Record the count")
    floor.sees('The pot for seats 2 and 3: "4o" is not an amount')
    floor.type("middle 2", "40")
    floor.submit("Record the count")
    floor.sees(f"Hand {record.number} · Settled")
    assert dollars_won(ledger, record) == {1: 150, 2: 20, 3: 170} and not floor.button("Count…")


@pytest.mark.parametrize("hand", [uncounted_side_pot(), uncounted(pot_at_least=500, middle=[{}, {"amount": 20}])])
def test_a_form_that_is_not_touched_leaves_it_uncounted(hand):
    assert HandReader(hand, first_answers(form_fields(hand, Answers(), paid=True)), paid=True).hand("Nobody") == hand


def test_what_if_compares_shares(ledger, floor):
    floor.open_hand(record := record_hand(ledger, uncounted()))
    floor.press("Correct…")
    floor.sees("As it stands")
    floor.choose("floor", "first board")
    floor.sees("Seat 3\nHalf\nAll", "Seat 7\nHalf\nNone", "nobody can say who owes what")
    floor.press("Post the correction…")
    floor.type("reason", "No clear yes.")
    floor.submit("Post the correction")
    assert [won.seat for won in find_hand(ledger, record.id).decided.shares[0].awards] == [3]


@pytest.mark.parametrize(("middle", "status"), [("", "Uncounted"), ("200", "Settled")])
def test_a_hand_left_agreed_comes_up_and_is_finished(ledger, floor, middle, status):
    agreed = replace(uncounted(), runs=(Run(), Run()))
    store_agreement(ledger, replace(agreed, table="Still dealing"))
    left = store_agreement(ledger, replace(agreed, played_at=datetime.now(UTC) - timedelta(hours=1)))
    floor.sees("Agreed, not finished")
    assert len(floor.hands) == 1
    floor.open_row("Agreed, not finished")
    floor.press("Finish the hand…")
    floor.choose("high 1 3", "Best")
    floor.choose("high 2 7", "Best")
    floor.type("middle 1", middle)
    floor.press("Settle the hand…")
    floor.type("reason", "The camera shows it.")
    floor.submit("Settle the hand")
    floor.sees(f"Hand {left.number} · {status}")


def test_every_flag_and_what_was_withdrawn_are_shown(ledger, floor):
    store_agreement(ledger, hand := uncounted(id="hand"))
    reopen_agreement(ledger, hand, AgreementChange.STATED)
    call_floor(ledger, hand)
    record_hand(ledger, hand, withdrawn=["seat 7 said no"])
    floor.open_row("Flagged")
    floor.sees("The agreement was changed by the dealer", "The floor was called")
    floor.tab("History")
    floor.sees("Entered and then changed: seat 7 said no.")


def test_its_odds_are_in_shares(ledger, floor):
    seats = [seat | {"put_in": 0} for seat in example()["seats"]]
    floor.open_hand(record_hand(ledger, two_pots(seats=seats, middle=[{}, {"seats": [2, 3]}], currency="$")))
    floor.tab("Odds")
    floor.sees("Side pot · Not counted", "Expected share", "no spread to show")
    assert not floor.has("$0")


def test_the_reports_say_how_many_there_were(ledger, floor):
    record_hand(ledger, uncounted())
    floor.go("Day's report")
    floor.sees("Money\nNot counted", "Uncounted\n1")
    for page in ("Room report", "Who runs it together"):
        floor.go(page)
        floor.sees("1 hand was not counted")

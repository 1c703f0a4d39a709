"""The supervisor's day, from end to end."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.disputes import Complaint
from runtwice.books.payloads import DisputeStage
from runtwice.books.staff import Role
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.shift import shift_report
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import NotPayable, call_floor, record_hand
from runtwice.features.rules.actions import save_rules, saved_rules
from runtwice.features.staff.actions import change_role
from runtwice.formats.input.rule_file import find_rules
from tests.support.floor import dollars_won, played, until
from tests.support.hands import two_pots
from tests.support.people import office_log


def test_a_floor_call_becomes_a_held_pot_a_ruling_an_appeal_and_a_correction(ledger, staff, open_floor):
    floor = open_floor().sign_in("Supervisor 1")
    silent = two_pots(table="Table 12", currency="$", agreement={"runs": 2, "yes": [2, 3]})
    call = call_floor(ledger, silent, "Seat 1 says that he never answered.")
    floor.open_row("Floor call")  # it arrived by itself
    floor.sees("Seat 1 says that he never answered.", "I still need a yes or a no from seat 1.")

    floor.press("Open a dispute…")
    floor.type("summary", "Says he did not agree.")
    floor.type("amount", "120")
    floor.press("Open the case")
    floor.press("Hold them")
    floor.sees("$260 is held")

    floor.press("Finish the hand…")
    floor.choose("Seat 1 said", "Yes")
    floor.press("Use this payout")
    floor.type("note", "The dealer heard a yes.")
    floor.choose("rule", "have to agree")
    floor.press("Sign, and hand over $260")
    floor.sees("Hand over $60 to seat 1")
    assert dollars_won(ledger, call) == {1: 60, 2: 70, 3: 130}

    floor.press("Enter an appeal…")
    floor.type("note", "The camera shows no answer.")
    floor.submit("Enter it")
    floor.press("Lock")
    floor.sign_in("Manager 1").open_row("An appeal for a manager")
    floor.press("First board only")
    floor.sees("Seat 3 owes seat 2 $70", "Seat 3 owes seat 1 $60", "−$130")
    floor.type("note", "No clear yes.")
    floor.choose("Seat 3 owes seat 2 $70", "Collected")
    floor.press("Sign the decision")
    floor.press("Settle the debt…")
    floor.choose("state", "Paid by the house")
    floor.submit("Record it")
    floor.sees("The house paid $60 to seat 1, in place of seat 3.")
    floor.submit("Close")
    floor.sees("Seat 3 owed seat 1 $60")

    floor.press("Lock")
    floor.sign_in("Supervisor 2").open_row("House money to review")
    floor.press("Mark reviewed")
    floor.submit("Mark reviewed")

    floor.press("← Back")
    until(lambda: floor.rows == [], "nothing to need attention")
    record = find_hand(ledger, call.id)
    assert dollars_won(ledger, call) == {1: 120, 2: 140}
    assert [step.stage for step in record.disputes[0].steps] == list(DisputeStage)
    assert (record.hand.floor.by, record.current.approval) == ("Manager 1", "pin")
    assert verify_ledger(ledger).ok
    floor.go("Day's report")
    floor.sees("Hands\n1\nMoney\n$260", "Disputes\n1\nCorrections\n1")
    assert shift_report(ledger).totals[0].money == 260_00


def test_a_dealers_pin_opens_nothing(ledger, staff, open_floor):
    floor = open_floor()
    floor.try_sign_in("Dealer 0417")
    floor.sees("It takes a supervisor")
    floor.try_sign_in("Supervisor 1", pin="4447")
    floor.sees("That PIN is wrong. The try was logged.")
    assert floor.window.locked and floor.window.workspace is None
    assert office_log(ledger)[0].kind == "wrong-pin"


def test_a_supervisor_made_a_dealer_cannot_finish_a_ruling_and_is_signed_out(ledger, staff, open_floor):
    record = open_dispute(ledger, staff.supervisor, played(ledger).id, Complaint("Short-paid."))
    floor = open_floor().sign_in("Supervisor 1")
    floor.open_case(record)
    floor.press("Hold nothing")
    floor.press("The payout stands")
    floor.type("note", "The payout stands.")
    floor.window.poll_timer.stop()
    until(lambda: not floor.window.loader.busy)
    change_role(ledger, staff.manager, "Supervisor 1", Role.DEALER)

    floor.press("Sign the decision")
    floor.sees("Supervisor 1 is a dealer, and it takes a supervisor to rule on a dispute.")
    assert find_hand(ledger, record.id).disputes[0].stage is DisputeStage.OPEN
    floor.window.poll_timer.start()
    floor.sees("The staff has changed")
    assert floor.window.locked and not floor.dialogs


def test_a_house_rule_changed_today_leaves_yesterdays_hand_as_it_was(ledger, staff, open_floor):
    first = save_rules(ledger, staff.manager, find_rules({"name": "Riverside"}))
    hand = replace(two_pots(currency="$"), rules=first, played_at=datetime.now(UTC) - timedelta(days=1))
    yesterdays = record_hand(ledger, hand)
    floor = open_floor().sign_in("Manager 1")

    floor.go("House rules")
    floor.press("Change…")
    floor.choose("Sample hand", "Three players")
    floor.sees("✓ Run it twice")
    floor.choose("Live hands at most", "2")
    floor.sees("It is for 2 players at most, and 3 are still in. (Riverside: players)")
    floor.press("Save as a new version…")
    floor.submit("Save")
    floor.sees("RIVERSIDE, VERSION 2", "Up to 2 live hands.", "Before: Any number of live hands.")
    floor.choose("Version", "Version 1")
    floor.sees("RIVERSIDE, VERSION 1")
    with pytest.raises(NotPayable):
        record_hand(ledger, replace(hand, rules=saved_rules(ledger, "Riverside")))

    floor.go("Search")
    floor.press("Filters")
    floor.choose("When", "Last 7 days")
    floor.open_row(yesterdays.number)
    floor.sees("✓ Run it twice", "$130")
    floor.tab("Consent and rules")
    floor.sees("Riverside, version 1", "Any number of live hands.")
    floor.press("Correct…")
    floor.type("Seat 1 put in", "50")
    floor.sees("✓ Run it twice", "Seat 2 owes seat 1 $5")
    assert find_hand(ledger, yesterdays.id).entries == yesterdays.entries

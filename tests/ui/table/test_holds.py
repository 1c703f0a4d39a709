"""The floor holds chips before the push. The hand pays 60, 70 and 130 from a main pot of 120 and a side pot of 140."""

from collections import Counter

import pytest

from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.features.disputes.actions import advance_dispute, release_held
from tests.support.commands import answers
from tests.support.people import PINS, floor_of
from tests.support.table_keys import AGREED, DECLARED, SEATS, WINNERS, stored

pytestmark = pytest.mark.usefixtures("supervisor")

SIGNED = {"name": "Supervisor 1", "reason": "The winner is disputed"}
SIDE_POT_HELD = ["Held: do not push $140", "The floor holds the side pot."]


def posted(ledger):
    """The journal's sum for each seat and its held chips, in dollars."""
    sums = Counter()
    for line in answers("journal", "--db", ledger.location):
        sums[f"{line['account']} {line['seat']}"] += float(line["amount"])
    assert sums.total() == 0
    return {account: amount for account, amount in sums.items() if amount and account != "pot None"}


def test_a_held_pot_is_left_out_of_the_push_and_held_for_its_winners(table, ledger, staff):
    table.type(DECLARED + "! h 2").fill(**SIGNED, pin="0000")
    assert "wrong" in str(table.error) and not stored(ledger)[0].disputes
    table.fill(**SIGNED, pin=PINS["Supervisor 1"])
    assert table.question == "Push the main pot: $120 The floor holds $140."
    pushes = ["Push the main pot: $120", "Seat 1, $60", "Seat 3, $60"]
    assert (table.lines[:2], table.push, table.pushed) == (SIDE_POT_HELD, pushes, {1: 60, 3: 60})

    assert (table.type("Return").lines[:2], table.push) == (SIDE_POT_HELD, pushes) and not table.can_tap("put-right")
    assert stored(ledger)[0].concerns == ("held", "open-dispute")
    assert posted(ledger) == {"seat 1": 60, "seat 3": 60, "held 2": 70, "held 3": 70}


def test_everything_is_held_before_the_winners_are_known(table, ledger):
    table.type(AGREED + "! h a").fill(**SIGNED).type(WINNERS)
    assert table.lines == ["Held: do not push $260", "The floor holds every pot."] and table.pushed == {}
    assert table.verdict.startswith("⚠ $260 is held")
    assert table.question.startswith("Push no pot") and not table.type("o").can_tap("abandon")
    table.type("Escape Return")
    assert posted(ledger) == {"held 1": 60, "held 2": 70, "held 3": 130}


def test_amounts_add_up_and_a_later_debt_is_for_what_was_really_pushed(table, ledger):
    table.type(DECLARED + "! h n").fill(**SIGNED)
    assert table.error.problems[0].where == "held"
    assert "at most the $260" in str(table.fill(**SIGNED, held="265").error)
    assert "smallest chip is $5" in str(table.fill(**SIGNED, held="42").error)
    table.fill(**SIGNED, held="40").type("! h n").fill(**SIGNED, held="10")
    assert table.lines[:2] == ["Held: do not push $50", "The floor holds $50."]
    assert table.pushed == {1: 60, 2: 70, 3: 80}
    table.type("Return")
    assert posted(ledger) == {"seat 1": 60, "seat 2": 70, "seat 3": 80, "held 3": 50}
    # Seat 2 was pushed all its 70, so the chips that are held for seat 3 are none of its debt.
    [debt] = what_if_awarded(stored(ledger)[0], {1: 60_00, 3: 200_00}).debts
    assert (debt.debtor, debt.creditor, debt.amount) == (2, 3, 70_00)


def test_an_uncounted_hand_is_counted_first_and_stays_counted(table, ledger):
    table.type(SEATS + "f a " + WINNERS + "! h")
    assert table.question.startswith("Seat 1: how much is in front?")
    assert table.type("Escape").question.startswith("Count the pot first")
    table.type("Return 4 0 Return 1 1 0 Return Return Return")
    assert table.question.startswith("What does the floor hold?") and not table.can_tap("record")
    table.tap("hold-pot-2").fill(**SIGNED)
    assert table.lines[:2] == SIDE_POT_HELD and not table.can_tap("undo") and not table.type("m").can_tap("no-count")


@pytest.mark.parametrize("draft_was_saved", [True, False])
def test_a_kill_does_not_lose_the_hold(table, draft_was_saved):
    before = table.type(DECLARED + "! h 2").table.draft
    table.fill(**SIGNED).kill(None if draft_was_saved else before)
    assert table.lines[:2] == SIDE_POT_HELD and table.pushed == {1: 60, 3: 60}
    table.table.storage.flush()
    assert table.table.storage.load_draft().kept.held  # in sight before the ledger has answered


def test_a_parked_hand_keeps_its_hold_when_it_is_taken_up(table):
    table.type(DECLARED + "! h 2").fill(**SIGNED).type("! p")
    assert table.lines[:2] == SIDE_POT_HELD and table.tap("take-up back").lines[:2] == SIDE_POT_HELD


def test_a_hand_cannot_be_recorded_with_more_held_than_it_has_until_the_floor_puts_it_back(table, ledger):
    table.type(DECLARED + "! h a").fill(**SIGNED).type("r 5 Return y")
    assert "holds $260, but the pots now come to $255" in table.question and not table.can_tap("record")
    table.tap("fix put-back").fill(**SIGNED).type("Return")
    assert posted(ledger) == {"seat 1": 60, "seat 2": 70, "seat 3": 125, "rake None": 5}


def test_the_table_follows_a_hold_and_a_release_made_in_the_floor_view(table, ledger):
    table.type(DECLARED + "! h 1").fill(**SIGNED)
    hand = stored(ledger)[0].id
    advance_dispute(ledger, floor_of(ledger), hand, DisputeStage.HELD)
    table.table.catch_up()
    assert table.wait().pushed == {}
    release_held(ledger, floor_of(ledger), hand)
    table.table.catch_up()
    assert table.wait().pushed == {1: 60, 2: 70, 3: 130}


def test_a_supervisor_holds_a_pot_in_the_real_window(dealer, ledger, staff):
    dealer.type(DECLARED).tap("call-floor hold hold-pot-2").fill(**SIGNED, pin=PINS["Supervisor 1"])
    assert "The floor holds the side pot." in dealer.lines and stored(ledger)[0].held == 140_00

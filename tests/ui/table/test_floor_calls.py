"""Calling the floor, and what the floor may do at the table."""

import pytest

from runtwice.books.staff import ApprovalProof
from runtwice.core.cards import read_cards
from runtwice.core.hand import FloorRuling
from runtwice.services.corrections import void_hand
from tests.support.people import PINS
from tests.support.table import AGREED, AMOUNTS, CARDS, stored, won

SIDE_POT_ALONE = AMOUNTS + "f n y y "
BY_NAME = {"name": "Supervisor 1", "reason": "Both want it"}


def test_one_tap_stores_an_unfinished_hand_and_keeps_it_on_the_screen(dealer, ledger):
    dealer.type("1 4 0").tap("call-floor")
    (record,) = stored(ledger)
    assert (record.status, record.hand.seat(1).put_in) == ("floor-call", 4000)
    assert "$40" in dealer.reads("seat-1") and not dealer.can_tap("approve")


def test_before_there_are_staff_the_floor_approves_by_name_and_reason(dealer, ledger):
    dealer.type(SIDE_POT_ALONE).tap("ask-floor approve").fill(name="Supervisor 1")
    assert dealer.form.problem.text().startswith("Reason") and "pin" not in dealer.form.fields
    dealer.fill(**BY_NAME).type("w 1 2 3 Return")
    (record,) = stored(ledger)
    assert (record.hand.floor, record.current.approval) == (
        FloorRuling("Supervisor 1", "Both want it"),
        ApprovalProof.STATED,
    )
    assert won(record.paid) == {1: 120, 2: 70, 3: 70}


def test_with_staff_it_takes_a_supervisors_own_pin(dealer, ledger, staff):
    dealer.type(SIDE_POT_ALONE + "! a").fill(**BY_NAME, pin=PINS["Dealer 0417"])
    assert "wrong" in dealer.form.problem.text() and dealer.table.screen.hand.floor is None
    assert dealer.form.fields["name"].findText("Dealer 0417") == -1
    dealer.fill(pin=PINS["Supervisor 1"]).type("w 1 2 3 Return")
    assert stored(ledger)[0].current.approval is ApprovalProof.PIN


def test_an_override_waits_for_every_answer(sit, ledger):
    dealer = sit(rules="heads-up").type(AMOUNTS + "f")
    assert dealer.reads("verdict").startswith("✗")
    assert not dealer.type("!").can_tap("approve")
    dealer.type("Escape y y y a").fill(**BY_NAME).type("w 1 2 3 Return")
    assert stored(ledger)[0].overridden


@pytest.mark.parametrize("change", ["F3 i 2 0 0 Return", "r 5 Return", "o y n y y", "g t"])
def test_a_change_to_amounts_or_consent_withdraws_the_approval(dealer, change):
    dealer.type(SIDE_POT_ALONE + "! a").fill(**BY_NAME).type(change)
    assert dealer.table.screen.hand.floor is None and dealer.table.draft.approval is None
    assert dealer.can_tap("approve")


def test_the_floor_has_it_run_once(dealer, ledger):
    dealer.type(SIDE_POT_ALONE + "! 1 w 1 3 Return")
    (record,) = stored(ledger)
    assert won(record.paid) == {1: 120, 3: 140}
    assert [entry.kind for entry in record.entries] == ["floor-call", "settled"]


def test_the_floor_rules_on_the_first_board(dealer, ledger):
    dealer.type(AGREED + CARDS[:48] + "! f").fill(**BY_NAME).type("Return")
    assert won(stored(ledger)[0].paid) == {1: 120, 2: 140}


def test_boards_dealt_in_spite_of_a_no_are_parked_unpaid(sit, ledger):
    dealer = sit(rules="pokerstars-online").type(AMOUNTS + "f y y n ! d c " + CARDS)
    assert not dealer.can_tap("record")
    dealer.tap("park seat-4")
    (record,) = stored(ledger)
    assert (record.status, record.paid, record.hand.agreement.no) == ("parked", None, (3,))
    assert record.hand.runs[1].cards == read_cards("Qh Qc")
    assert dealer.table.draft.id != record.id


def test_calling_the_floor_after_recording_flags_that_hand(dealer, ledger):
    dealer.type(AGREED + CARDS + "Return").tap("call-floor")
    assert stored(ledger)[0].concerns == ("flagged",) and dealer.reads("call-floor") == "Floor called"


def test_undo_cannot_take_back_a_call(dealer, ledger):
    dealer.type(AMOUNTS + "! z z z o Delete")
    assert stored(ledger)[0].status == "abandoned"


def test_a_hand_abandoned_after_an_answer_is_stored(dealer, ledger):
    dealer.type(AMOUNTS + "f o Delete")
    assert stored(ledger) == [] and dealer.table.draft.seats == ()
    dealer.type("z Escape y o Delete")
    assert [(record.status, record.hand.agreement.yes) for record in stored(ledger)] == [("abandoned", (1,))]


def test_a_hand_that_the_floor_closed_meanwhile_is_not_paid_twice(dealer, ledger, staff):
    dealer.type(AGREED + "w 1 2 3 ! Escape")
    void_hand(ledger, staff.supervisor, staff.other_supervisor, stored(ledger)[0], "Misdeal")
    dealer.type("Return")
    assert dealer.reads("verdict").startswith("Void")
    assert stored(ledger)[0].status == "void" and not dealer.table.draft.begun


def test_the_floor_view_opens_from_the_table_and_leaves_the_draft_alone(dealer):
    dealer.type(AGREED).tap("more floor-view")
    assert dealer.window.floor_view.isVisible()
    dealer.window.floor_view.close()
    assert dealer.wait().table.screen.hand.agreement.yes == (1, 2, 3)

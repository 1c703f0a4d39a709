"""Calling the floor, and what the floor may do at the table."""

import pytest

from runtwice.books.staff import ApprovalProof
from runtwice.core.cards import read_cards
from runtwice.core.hand import FloorRuling
from runtwice.features.corrections.actions import void_hand
from tests.support.people import PINS
from tests.support.table_keys import AGREED, AMOUNTS, CARDS, DECLARED, WINNERS, stored, won

pytestmark = pytest.mark.usefixtures("supervisor")

SIDE_POT_ALONE = AMOUNTS + "f n y y "
BY_NAME = {"name": "Supervisor 1", "reason": "Both want it"}


def test_one_tap_stores_an_unfinished_hand_and_keeps_it_on_the_screen(table, ledger):
    table.type("1").tap("call-floor")
    (record,) = stored(ledger)
    assert (record.status, record.hand.seat(1).all_in) == ("floor-call", True)
    assert table.seat(1).in_hand and not table.can_tap("approve")


def test_the_floor_can_be_called_with_no_hand(table, ledger):
    table.tap("call-floor")
    assert stored(ledger)[0].concerns == ("floor-call",)
    assert table.verdict.startswith("⚠ Call out") and "podium" not in table.verdict
    assert not table.tap("call-over").table.draft.begun and stored(ledger)[0].status == "abandoned"


def test_the_floor_approves_with_a_reason(table, ledger):
    table.type(SIDE_POT_ALONE).tap("ask-floor approve").fill(name="Supervisor 1")
    fields = {field.key: field for field in table.form.fields}
    assert table.error.problems[0].where == "reason" and fields["reason"].choices
    table.fill(**BY_NAME).type("2 3 1 Return")
    (record,) = stored(ledger)
    assert (record.hand.floor, record.current.approval) == (FloorRuling(*BY_NAME.values()), ApprovalProof.PIN)
    assert won(record.paid) == {1: 120, 2: 70, 3: 70}


def test_with_staff_it_takes_a_supervisors_own_pin(table, ledger, staff):
    table.type(SIDE_POT_ALONE + "! a").fill(**BY_NAME, pin=PINS["Dealer 0417"])
    assert "wrong" in str(table.error) and table.hand.floor is None
    assert "Dealer 0417" not in table.form.fields[0].choices
    table.fill(**BY_NAME, pin=PINS["Supervisor 1"]).type("2 3 1 Return")
    assert stored(ledger)[0].current.approval is ApprovalProof.PIN


def test_an_override_waits_for_every_answer(deal, ledger):
    table = deal(rules="heads-up").type(AMOUNTS + "f")
    assert table.verdict.startswith("✗")
    assert not table.type("!").can_tap("approve")
    table.type("Escape a a").fill(**BY_NAME).type(WINNERS + "Return")
    assert stored(ledger)[0].overridden


@pytest.mark.parametrize("change", ["o y n y y", "g t", "o c", "g F2 c"])
def test_other_answers_facts_or_objections_withdraw_the_approval(table, change):
    table.type(SIDE_POT_ALONE + "! a").fill(**BY_NAME).type("g F3 c" if "F2" in change else "").type(change)
    assert table.hand.floor is None and table.table.draft.approval is None
    assert table.can_tap("approve")


@pytest.mark.parametrize("change", ["m 2 0 Return", "r 5 Return", "m n"])
def test_other_amounts_do_not(table, change):
    assert table.type(SIDE_POT_ALONE + "! a").fill(**BY_NAME).type(change).hand.floor


def test_the_floor_has_it_run_once(table, ledger):
    table.type(SIDE_POT_ALONE + "!").after(40).type("1").tap("sign-change").fill(**BY_NAME).type("3 1 Return")
    assert won(stored(ledger)[0].paid) == {1: 120, 3: 140}


def test_the_floor_rules_on_the_first_board(table, ledger):
    table.type(AGREED + "2 3 1 ! f").fill(**BY_NAME).type("Return")
    assert won(stored(ledger)[0].paid) == {1: 120, 2: 140}


def test_boards_dealt_in_spite_of_a_no_are_parked_unpaid(deal, ledger):
    table = deal(rules="pokerstars-online").type(AMOUNTS + "f y y n ! d " + CARDS)
    assert not table.can_tap("record")
    table.tap("park seat-4")
    (record,) = stored(ledger)
    assert (record.status, record.paid, record.hand.agreement.no) == ("parked", None, (3,))
    assert record.hand.runs[1].cards == read_cards("Qh Qc")
    assert table.table.draft.id != record.id


def test_boards_dealt_in_spite_of_a_no_are_paid_only_on_the_floors_signature(table, ledger):
    table.type("3 7 f y n ! d a").fill(**BY_NAME).type("3 7 Return")
    assert stored(ledger)[0].overridden and stored(ledger)[0].decided.runs == 2


def test_a_call_that_nobody_signed_for_stays_with_the_floor_after_record(table, ledger):
    table.type(DECLARED + "! Escape Return")
    assert (stored(ledger)[0].status, stored(ledger)[0].concerns) == ("settled", ("flagged",))


def test_calling_the_floor_after_recording_flags_that_hand(table, ledger):
    table.type(DECLARED + "Return").tap("call-floor")
    assert stored(ledger)[0].concerns == ("floor-call", "flagged") and table.label("call-floor") == "Call out"


def test_undo_cannot_take_back_a_call(table, ledger):
    table.type(AMOUNTS + "! z z z o x")
    assert stored(ledger)[0].status == "abandoned"


def test_a_hand_abandoned_after_an_answer_is_stored(table, ledger):
    table.type(AMOUNTS + "f o x")
    assert stored(ledger) == [] and table.hand.seats == ()
    table.type("z Escape y o x")
    assert [(record.status, record.hand.agreement.yes) for record in stored(ledger)] == [("abandoned", (1,))]


def test_a_hand_that_the_floor_closed_meanwhile_is_not_paid_twice(table, ledger, staff):
    table.type(DECLARED + "! Escape")
    void_hand(ledger, staff.supervisor, staff.other_supervisor, stored(ledger)[0], "Misdeal")
    assert table.type("Return").verdict.startswith("Void")
    assert stored(ledger)[0].status == "void" and not table.table.draft.begun


@pytest.mark.parametrize(
    ("keys", "answers"),
    [
        (SIDE_POT_ALONE + "! a", BY_NAME),
        (DECLARED + "! h a", BY_NAME),
        (AGREED + "i 1 1 ! s", BY_NAME),
        (AGREED + "! Escape i 1 1 n", {"note": "Seat 2 saw it"}),
        (AGREED + "! Escape o n", {"text": "Seat 2 was rude"}),
    ],
)
def test_a_form_about_a_hand_that_the_floor_closed_meanwhile_is_refused(table, ledger, staff, keys, answers):
    assert table.type(keys).form
    void_hand(ledger, staff.supervisor, staff.other_supervisor, stored(ledger)[0], "Misdeal")
    table.table.catch_up()
    table.wait().fill(**answers)
    assert [record.status for record in stored(ledger)] == ["void"] and table.table.draft.note == ""
    assert "closed this hand" in str(table.error)


def test_the_last_hand_is_not_read_while_out_of_sight_and_is_fresh_when_it_is_back(table, ledger, staff):
    table.type(DECLARED + "Return 5")
    void_hand(ledger, staff.supervisor, staff.other_supervisor, stored(ledger)[0], "Misdeal")
    table.table.catch_up()
    assert table.wait().table.hands.last.status == "settled"
    assert table.tap("undo").verdict.startswith("Void") and table.screen.push is None

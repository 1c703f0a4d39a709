"""An agreement goes into the ledger at once, and then binds."""

from contextlib import closing

import pytest

from runtwice.core.hand import Agreement
from runtwice.ledger.store.connections import sqlite3
from tests.support.people import PINS
from tests.support.table_keys import stored, won

AGREED = "3 7 f y y "
SIGNED = {"name": "Supervisor 1", "reason": "Misheard"}
# Each of these would change who is in, an answer or the runs.
CHANGES = ["z", "x 1", "x 3", "o y", "g b", "! 1"]


def story(ledger):
    (record,) = stored(ledger)
    return [getattr(entry.payload, "reopened", None) or entry.kind for entry in record.entries]


def test_it_is_stored_with_the_last_answer_and_the_screen_does_not_wait(table, ledger):
    table.type("3 7 f y")
    assert stored(ledger) == []
    assert table.type("y", wait=False).verdict.startswith("✓") and table.can_tap("winner-3")
    table.wait()
    (record,) = stored(ledger)
    assert (record.status, record.hand.agreement, record.concerns) == ("agreed", Agreement(2, (3, 7)), ("unfinished",))


def test_a_recount_after_both_boards_asks_nobody_again(table, ledger):
    table.type("3 7 m 5 0 0 Return Return 1 2 0 Return f y y 3 7")
    assert won(table.screen.result) == {3: 560, 7: 560}
    table.after(30).type("m 1 2 5 Return n Return")
    (record,) = stored(ledger)
    assert (won(record.paid), record.concerns) == ({3: 565, 7: 560}, ())


def test_for_five_seconds_a_slip_is_undone_and_stored_as_changed(table, ledger):
    table.type(AGREED).after(4.9).type("z n 3 Return")
    assert story(ledger) == ["agreed", "slip", "agreed", "settled"]
    (record,) = stored(ledger)
    assert (record.current.payload.withdrawn, record.concerns) == (("seat 7 said yes to 2 runs",), ())


@pytest.mark.parametrize("change", [*CHANGES, "g F5", "g F7 Delete"])
def test_then_it_binds(table, change):
    assert table.type(AGREED).after(5).type(change).question.startswith("The agreement stands")
    assert table.tap("keep").hand.agreement == Agreement(2, (3, 7))


def test_before_any_card_the_dealer_may_state_that_everyone_wants_it_changed(table, ledger):
    table.type(AGREED).after(20).type("x 1").tap("state-change").type("3 Return")
    assert story(ledger) == ["agreed", "stated", "flag", "agreed", "settled"]
    assert stored(ledger)[0].concerns == ("flagged",) and stored(ledger)[0].decided.runs == 1


@pytest.mark.parametrize("dealt", ["3", "c a s", "3 z", "c a s z z"])
@pytest.mark.parametrize("change", CHANGES)
def test_once_a_card_or_a_winner_is_in_only_the_floor_can_change_it(table, dealt, change):
    table.type(f"{AGREED} {dealt} {'z ' * 4 if change == 'z' else change}")
    assert table.can_tap("sign-change") and not table.can_tap("state-change")
    assert table.hand.agreement == Agreement(2, (3, 7))


def test_running_it_once_after_board_one_is_a_signed_ruling(table, ledger, staff):
    table.type(AGREED + "3 ! 1").tap("sign-change").fill(**SIGNED, pin="0000")
    assert len(table.hand.runs) == 2 and "wrong" in str(table.error)
    table.fill(**SIGNED, pin=PINS["Supervisor 1"]).type("Return")
    (record,) = stored(ledger)
    signed = next(entry for entry in record.entries if getattr(entry.payload, "reopened", None))
    assert (signed.actor, signed.payload.signed, signed.payload.note) == ("Supervisor 1", "pin", "Misheard")
    assert record.decided.runs == 1 and "seat 7 said yes to 2 runs" in record.current.payload.withdrawn


def test_a_no_binds_too(table):
    assert table.type("3 7 f y n 3 o y").can_tap("sign-change")


def test_abandoning_an_agreed_hand_comes_up_for_the_floor(table, ledger):
    table.type(AGREED + "3 o x")
    assert (stored(ledger)[0].status, stored(ledger)[0].concerns) == ("abandoned", ("flagged",))


REGROUPING = "m 1 1 0 Return 4 0 Return 1 1 0 Return Return "


def test_a_count_that_regroups_the_pots_stands_and_comes_up_for_review(table, ledger):
    table.type("1 2 3 f a 2 3 1 3").after(60).type(REGROUPING)
    assert table.question.startswith("Board 1: who wins the side pot?")  # seats 1 and 3 had not met
    table.type("1 Return")
    (record,) = stored(ledger)
    assert (won(record.paid), record.concerns) == ({1: 130, 3: 130}, ("flagged",))


def test_under_an_agreement_on_side_pots_alone_it_needs_a_signature(supervisor, deal, ledger):
    table = deal(rules="pokerstars-live").type("1 2 3 f n a").after(60).type(REGROUPING)
    assert table.question.startswith("That changes who is in the side pot") and not table.can_tap("state-change")
    assert table.tap("sign-change").fill(**SIGNED).hand.counted and table.can_tap("all-agree")
    assert story(ledger) == ["agreed", "signed", "flag"]


def test_a_smaller_recount_does_not_refuse_boards_that_were_dealt(deal, ledger):
    deal(rules={"min_pot": 200}).type("3 7 m m 2 0 0 Return f a 3 7 m 1 9 0 Return Return")
    (record,) = stored(ledger)
    assert (won(record.paid), record.concerns) == ({3: 95, 7: 95}, ("flagged",))


def test_an_agreement_that_a_kill_kept_from_the_ledger_is_stored_at_the_next_start(table, ledger):
    table.type(AGREED, wait=False).kill()
    assert story(ledger) == ["agreed"]


@pytest.mark.parametrize("saved", ["3", "3 7 f y"])
def test_the_ledgers_agreement_binds_a_draft_that_a_kill_cut_short(table, saved):
    earlier = table.type(saved).table.draft
    table.type(AGREED.removeprefix(saved)).kill(earlier)
    assert table.hand.agreement == Agreement(2, (3, 7)) and table.type("x 1").can_tap("sign-change")


def test_a_slip_that_a_kill_kept_from_the_ledger_did_not_happen(table):
    assert table.type(AGREED).type("z n", wait=False).kill().hand.agreement == Agreement(2, (3, 7))


def test_a_locked_ledger_holds_up_no_deal_and_loses_no_agreement(deal, ledger):
    table = deal(patience=0.05)
    with closing(sqlite3.connect(ledger.location)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert table.type(AGREED + "z y 3").lines[0].startswith("⚠ The agreement is not stored yet")
    table.type("7 Return")
    assert story(ledger) == ["agreed", "slip", "agreed", "settled"]

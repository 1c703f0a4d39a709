"""Once a result has been shown, any change to what a seat is due is kept, old beside new."""

from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.payloads import Showing
from runtwice.books.second_thoughts import second_thoughts
from runtwice.features.hands.history import in_words
from tests.support.commands import answer
from tests.support.table_keys import stored

pytestmark = pytest.mark.usefixtures("supervisor")

ONE_EACH = "1 5 t a 1 5 "


def counted(first, second):
    return f"m {' '.join(str(first))} Return {' '.join(str(second))} Return Return "


def told(ledger):
    """The hand's concerns, its history, and the amounts of its changed results in the exceptions."""
    (record,) = stored(ledger)
    found = answer("exceptions", "--db", ledger.location)["exceptions"]
    history = " ".join(in_words(record, entry) for entry in record.entries)
    return record.concerns, history, [each["amount"] for each in found if each["kind"] == "changed-result"]


def test_a_second_board_after_the_first_was_won_takes_a_signature(table, ledger):
    table.type("1 5 t 1 1").after(20).type("x 2")
    assert table.can_tap("sign-change") and not table.can_tap("state-change")
    assert table.tap("keep").hand.agreement is None
    table.type("x 2 s").fill(name="Supervisor 1", reason="Both asked").type("a 5 Return")
    concerns, history, changed = told(ledger)
    assert "showed all to seat 1. Dealer 0417 changed that to half to seat 1 and half to seat 5." in history
    assert (concerns, changed) == (("flagged",), ["0.00"])


def test_undoing_the_winner_does_not_make_it_a_fresh_hand(table):
    assert table.type("1 5 t 1 1 z z").can_tap("sign-change")


@pytest.mark.parametrize(("seconds", "concerns"), [(4, ()), (5, ("flagged",))])
def test_another_winner_is_kept_and_comes_up_unless_it_was_a_slip(table, ledger, seconds, concerns):
    table.type(ONE_EACH).after(seconds).type("z 1 Return")
    assert told(ledger)[::2] == (concerns, ["0.00"])
    assert "showed half to seat 1 and half to seat 5. Dealer 0417 changed that to all to seat 1." in told(ledger)[1]


def test_a_first_count_changes_nothing(table, ledger):
    table.type(ONE_EACH).after(30).type(counted(300, 300) + "Return")
    assert told(ledger)[::2] == ((), []) and stored(ledger)[0].current.payload.shown == ()


def low_tied_on_board_2(deal):
    table = deal(game="omaha-hilo", limit="pot-limit", unit=5)
    return table.type("2 5 9 b").tap("winner-2 winner-5 winner-9 tie winner-2 winner-5 tied").after(7)


@pytest.mark.parametrize(("pot", "button"), [("2 1 7", "1"), ("2 1 7", "3"), ("1 0", "")])
def test_neither_the_button_nor_a_pot_too_small_to_go_round_changes_the_winners(deal, ledger, pot, button):
    low_tied_on_board_2(deal).type(f"m m {pot} Return {button}").tap("record")
    assert told(ledger)[::2] == ((), [])


@pytest.mark.parametrize("pot", ["2 1 7", "3 0"])
def test_a_seat_that_is_dropped_from_a_tie_after_the_count_comes_up(deal, ledger, pot):
    table = low_tied_on_board_2(deal).type(f"m m {pot} Return 3")
    assert table.lines[4].startswith("Board 2 · low")
    table.tap("line-4 winner-2 record")
    assert told(ledger)[0] == ("flagged",)


def test_the_felt_shows_the_lows_while_the_button_is_asked_for(deal):
    rows = low_tied_on_board_2(deal).type("m m 2 1 7 Return").screen.felt.rows
    assert [row.winner for row in rows] == ["High seat 2; low seat 5", "High seat 9; low seats 2 and 5"]


@pytest.mark.parametrize(("in_the_middle", "concerns"), [(50, ()), (60, ("flagged",))])
def test_a_recount_comes_up_once_it_has_moved_a_tenth_of_the_pot(table, ledger, in_the_middle, concerns):
    table.type(ONE_EACH + counted(300, 300)).after(10).type(f"m {' '.join(str(in_the_middle))} Return Return Return")
    assert told(ledger)[::2] == (concerns, [f"{in_the_middle}.00"])
    assert "showed $300 to seat 1 and $300 to seat 5" in told(ledger)[1]


def test_small_recounts_add_up():
    start, winners = datetime(2026, 6, 1, tzinfo=UTC), (((1, 5), ((1, None, 1),)),)
    shown = [Showing(start + timedelta(minutes=step), "D", winners, {1: f"{600 + 30 * step}.00"}) for step in range(3)]
    assert [(each.moved, each.needs_review) for each in second_thoughts(shown)] == [(30_00, False), (30_00, True)]


def test_a_kill_does_not_lose_what_was_shown(table, ledger):
    table.type(ONE_EACH).after(20).type("z").kill().type("1 Return")
    assert told(ledger)[::2] == (("flagged",), ["0.00"])


def test_a_hand_that_is_abandoned_after_its_result_keeps_it_and_comes_up(table, ledger):
    table.type("1 5 t 1 1").after(20).type("o x")
    concerns, history, _changed = told(ledger)
    assert concerns == ("flagged",) and "The table had shown all to seat 1." in history


@pytest.mark.parametrize(("seconds", "asks"), [(4, None), (5, "state-change")])
def test_run_it_once_is_stored_and_binds_like_any_answer(table, ledger, seconds, asks):
    table.type("1 5 t 1")
    (record,) = stored(ledger)
    assert record.status == "agreed" and in_words(record, record.entries[0]) == "It is run once."
    assert table.after(seconds).type("x 2").can_tap(asks or "all-agree")


def test_the_ledgers_run_it_once_binds_a_draft_that_a_kill_cut_short(table):
    table.type("1 5 t")
    with table.killed_at_the_repaint():
        table.type("1")
    assert len(table.hand.runs) == 1 and table.type("x 2").can_tap("sign-change")


@pytest.mark.parametrize("key", ["a", "n", "1"])
def test_any_answer_after_a_card_takes_a_signature(table, key):
    assert table.type("1 5 t").tap("board-1-4 card-As back").type(key).can_tap("sign-change")


def test_the_dealers_word_before_the_deal_is_no_signature_after_it(table):
    table.type("1 5 t a").after(20).type("x 3").tap("state-change board-1-4 card-As back")
    assert table.type("a").can_tap("sign-change")


def test_a_result_is_on_the_disk_before_it_is_on_the_screen(table, ledger):
    table.type("1 5 t a 1")
    with table.killed_at_the_repaint():
        table.type("5")
    table.after(20).type("w 1 1 Return")
    assert told(ledger)[::2] == (("flagged",), ["0.00"])


def test_a_change_of_game_is_told_beside_what_it_did(deal, ledger):
    table = deal(game="omaha-5-hilo", limit="pot-limit").type("1 5 t 5 a 1 5 1 5").after(20)
    table.tap("game line-1 this-hand record")
    concerns, history, _changed = told(ledger)
    assert "dealt as Big O" in history and "changed that to all to seat 1" in history and concerns == ("flagged",)


def test_an_abandoned_hand_is_an_exception_and_a_bare_call_is_not(table, ledger):
    table.tap("call-floor call-over").type("1 5 t a o x")
    assert [each["kind"] for each in answer("exceptions", "--db", ledger.location)["exceptions"]] == ["abandoned"]

"""What a dealer can still do with a hand that is stored."""

import pytest

from runtwice.core.games import Game
from tests.support.table_keys import DECLARED, stored, won

RECORDED = "3 7 f a 3 7 Return "


def test_the_push_stays_up_until_the_next_hand_begins(table):
    assert "Seat 1, $60" in table.type(DECLARED + "n Return z Return").push
    assert table.tap("seat-5").screen.push is None and table.tap("undo").pushed == {1: 60, 2: 70, 3: 130}


def test_a_slip_is_put_right_once_in_the_dealers_name(table, ledger):
    table.type(DECLARED + "Return").after(59).tap("put-right winners").type("2 3 2 3 Return")
    (record,) = stored(ledger)
    assert (won(record.paid), record.debts, record.concerns) == ({2: 130, 3: 130}, (), ("flagged",))
    assert (record.current.entry.kind, record.current.entry.actor) == ("correction", "Dealer 0417")
    assert not table.can_tap("put-right") and table.pushed == {2: 130, 3: 130}
    assert table.label("call-floor") == "Call floor"  # it waits for review, and nobody is on the way


@pytest.mark.parametrize(("seconds", "keys"), [(60, ""), (1, "5 z")])
def test_not_after_a_minute_or_once_the_next_hand_has_begun(table, seconds, keys):
    assert table.type(RECORDED).can_tap("put-right")
    assert not table.after(seconds).type(keys).can_tap("put-right")


@pytest.mark.parametrize("change", ["x 1", "o y", "F5", "g b"])
def test_putting_it_right_is_bound_by_the_agreement(table, change):
    assert "Only the floor can change" in table.type(f"{RECORDED} p {change}").question
    assert len(table.hand.runs) == 2 and not table.can_tap("sign-change")


@pytest.mark.parametrize("leave", [lambda table: table.tap("leave-record"), lambda table: table.kill()])
def test_a_correction_that_is_not_saved_changes_nothing(table, ledger, leave):
    leave(table.type(RECORDED + "p w 7 7"))
    assert not table.table.draft.begun and stored(ledger)[0].current.entry.kind == "settled"


def test_a_hand_recorded_as_the_wrong_game_is_put_right(table, ledger):
    table.type(RECORDED + "p").tap("game line-1 this-hand record")
    assert stored(ledger)[0].hand.game is Game.OMAHA


def test_a_hand_is_counted_from_last_hands_without_disturbing_the_next(table, ledger):
    draft = table.type(RECORDED + "4 5").table.draft
    assert table.tap("recent").lines[0].endswith("Not counted, Seats 3 and 7 · won by 3 and 7")
    table.tap("line-0 count").fill(**{"middle 1": "1,125"})
    assert table.pushed == {3: 565, 7: 560} and not table.can_tap("count")
    assert (stored(ledger)[0].status, table.tap("return").table.draft) == ("settled", draft)


def test_a_note_lands_on_the_hand_that_is_shown(table, ledger):
    table.type(RECORDED + "o n").fill(text="Seat 3 was rude").type(RECORDED)
    first, second = stored(ledger)
    assert (first.entries[-1].payload.note, second.hand.note) == ("Seat 3 was rude", "")


def test_a_parked_hand_is_taken_up_again_still_bound(table, ledger):
    table.type(DECLARED + "! p " + RECORDED).tap("recent line-0 take-up back")
    assert table.type("x 1").can_tap("sign-change")
    table.tap("keep back record")
    assert won(stored(ledger)[0].paid) == {1: 60, 2: 70, 3: 130}


@pytest.mark.parametrize("taps", ["seat-5", "seat-3 next-hand"])
def test_a_seat_for_the_next_hand_records_the_one_that_was_forgotten(table, ledger, taps):
    table.type("3 7 f a 3 7").after(90).tap(taps)
    (record,) = stored(ledger)
    assert (record.status, record.concerns, table.table.draft.live) == ("uncounted", (), (int(taps[5]),))
    assert f"Hand {record.number} is recorded" in table.question


def test_a_parked_pot_stays_in_sight_until_it_is_paid(table):
    table.type(DECLARED + "! p 4 5").tap("dealer new-dealer").fill(text="Dealer 2")
    assert table.label("recent") == table.kill().label("recent") == "1 pot unpaid"
    table.type("f a 4 5 Return").tap("recent line-0 take-up back record").table.catch_up()
    assert table.wait().label("recent") == "Last hands"


def test_an_abandoned_hand_is_undone_and_is_as_bound_as_it_was(table, ledger):
    assert table.type(DECLARED + "o x z").pushed == {1: 60, 2: 70, 3: 130}
    assert table.type("x 1").can_tap("sign-change")
    table.tap("keep back record")
    abandoned, paid = sorted(stored(ledger), key=lambda record: record.status)
    assert (abandoned.concerns, paid.agreement.hand.agreement.yes) == (("flagged",), (1, 2, 3))
    assert paid.current.payload.withdrawn == (f"abandoned as hand {abandoned.number}",)

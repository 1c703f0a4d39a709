"""Whole hands on the real window, from an empty table to the ledger, within their budgets of keys and taps."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from runtwice.core.cards import read_cards
from runtwice.core.hand import Agreement, Deduction, MiddlePot
from runtwice.formats.input.hand_file import read_hand
from runtwice.ledger.opening import open_ledger
from tests.support.hands import example
from tests.support.table_keys import AGREED, CARDS, DECLARED, EXAMPLES, SEATS, stored, won

THREE_WAY = "seat-1 seat-2 seat-3 same-stack "
COUNT_TAPS = "fact-count pad-4 pad-0 done pad-1 pad-1 pad-0 done done "
WINNER_TAPS = "winner-2 winner-3 winner-1 winner-3 "
CARD_TAPS = "cards " + " ".join(f"card-{card}" for card in read_cards("9s Js Kh 2s 4d Qh Qc Qd Jh Kc Ad 7s 8s"))


def read_back(dealer, tmp_path):
    dealer.window.close()
    with open_ledger(tmp_path / "ledger.db") as reopened:
        (record,) = stored(reopened)
        return record


def keys(name):
    return (EXAMPLES / f"{name}.keys").read_text()


def shares(record):
    return [[(won.run, won.seat, str(won.share)) for won in pot.awards] for pot in record.decided.shares]


@pytest.mark.parametrize(("enter", "inputs"), [("type", "3 7 f"), ("tap", "seat-3 seat-7 flop")])
def test_a_heads_up_verdict_in_at_most_four_inputs(dealer, enter, inputs):
    assert getattr(dealer, enter)(inputs).reads("verdict").startswith("Allowed, if they agree")
    assert dealer.inputs <= 4


@pytest.mark.parametrize(
    ("enter", "inputs", "budget"),
    [("type", keys("heads-up-uncounted"), 7), ("tap", "seat-3 seat-7 flop all-agree one-each-3 record", 6)],
)
def test_heads_up_uncounted_in_six_taps(dealer, tmp_path, enter, inputs, budget):
    record = read_back(getattr(dealer, enter)(inputs), tmp_path)
    assert (record.status, shares(record)) == ("uncounted", [[(1, 3, "1/2"), (2, 7, "1/2")]])
    assert dealer.inputs <= budget


@pytest.mark.parametrize(
    ("enter", "inputs"),
    [("type", keys("bomb-pot")), ("tap", "seat-1 seat-3 seat-5 seat-7 double-board winner-3 winner-7 record")],
)
def test_a_four_way_bomb_pot_in_at_most_nine(dealer, tmp_path, enter, inputs):
    record = read_back(getattr(dealer, enter)(inputs), tmp_path)
    assert shares(record) == [[(1, 3, "1/2"), (2, 7, "1/2")]] and not any(seat.all_in for seat in record.hand.seats)
    assert dealer.inputs <= 9


@pytest.mark.parametrize(
    ("enter", "inputs"),
    [("type", keys("two-pots-uncounted")), ("tap", f"seat-1 seat-2 seat-3 flop all-agree {WINNER_TAPS} record")],
)
def test_three_way_uncounted_in_at_most_twelve(dealer, tmp_path, enter, inputs):
    record = read_back(getattr(dealer, enter)(inputs), tmp_path)
    assert shares(record) == [[(1, 1, "1/2"), (2, 3, "1/2")], [(1, 2, "1/2"), (2, 3, "1/2")]]
    assert dealer.inputs <= 12


@pytest.mark.parametrize(
    ("enter", "inputs", "budget"),
    [
        ("type", keys("two-pots"), 48),
        ("type", keys("two-pots-declared"), 25),
        ("tap", f"{THREE_WAY} flop all-agree {CARD_TAPS} {COUNT_TAPS} done record", 35),
        ("tap", f"{THREE_WAY} flop all-agree {WINNER_TAPS} {COUNT_TAPS} done record", 25),
    ],
)
def test_three_way_counted(dealer, tmp_path, enter, inputs, budget):
    assert won(read_back(getattr(dealer, enter)(inputs), tmp_path).paid) == {1: 60, 2: 70, 3: 130}
    assert dealer.inputs <= budget


def test_the_keys_enter_the_very_hand_of_the_example_file(dealer, ledger):
    dealer.type(AGREED + CARDS + "Return")
    entered, written = stored(ledger)[0].hand, read_hand(example("two-pots"))
    assert entered.seats == tuple(replace(seat, name="") for seat in written.seats)
    assert (entered.board, entered.runs, entered.agreement) == (written.board, written.runs, written.agreement)
    assert (entered.table, entered.dealer) == ("Table 12", "Dealer 0417")


def test_a_short_stack_says_no_on_the_turn_with_a_middle_and_rake(sit, tmp_path):
    dealer = sit(rules="pokerstars-live", time_raked=False)
    dealer.tap(f"{THREE_WAY} turn no-1 all-agree winner-2 winner-3 winner-1 {COUNT_TAPS} pad-6 pad-0 done")
    record = read_back(dealer.tap("fact-rake pad-5 done record"), tmp_path)
    assert won(record.paid) == {1: 175, 2: 70, 3: 70}
    assert record.hand.agreement == Agreement(2, yes=(2, 3), no=(1,), pots=(2,))
    assert (record.hand.middle, record.hand.deductions) == ((MiddlePot(6000),), (Deduction(500),))


def test_a_held_key_answers_for_one_player_only(dealer):
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, "y", True)
    dealer.type(SEATS + "f y").window.keyPressEvent(held)
    assert dealer.table.screen.hand.agreement.yes == (1,)


def test_keys_typed_while_a_hand_is_being_stored_begin_the_next(dealer, ledger):
    dealer.type(f"{DECLARED} Return {DECLARED} Return", wait=False).wait()
    assert [won(record.paid) for record in stored(ledger)] == [{1: 60, 2: 70, 3: 130}] * 2


def test_an_earlier_hand_is_shown_and_flagged_without_disturbing_the_draft(dealer, ledger):
    draft = dealer.type(DECLARED + "Return 4 5 m 7 5").table.draft
    assert "Seat 1, $60" in dealer.tap("recent line-0 next-pot").push
    assert not dealer.can_tap("seat-1") and not dealer.can_tap("undo")
    dealer.tap("flag").fill(text="Seat 2 says <b>short</b>").tap("return")
    assert dealer.table.draft is draft and dealer.reads("entry") == "$75"
    assert stored(ledger)[0].concerns == ("flagged",)


def test_a_recorded_hand_is_counted_in_a_form(dealer, ledger):
    form = dealer.type(keys("heads-up-uncounted")).tap("count").form
    assert not form.shows_letters and form.go.width() >= form.go.sizeHint().width()
    for digit in "1125":
        QTest.mouseClick(form.findChild(QAbstractButton, f"digit-{digit}"), Qt.MouseButton.LeftButton)
    assert "Seat 3, $565" in dealer.fill().push and won(stored(ledger)[0].paid) == {3: 565, 7: 560}


def test_the_floor_signs_for_a_change_in_a_form(supervisor, dealer, ledger):
    dealer.type("3 7 f a 3 x 1").tap("sign-change").fill(name="Supervisor 1", reason="Misheard").tap("record")
    assert shares(stored(ledger)[0]) == [[(1, 3, "1")]]


def test_a_badge_is_swiped_at_the_dealer_prompt(dealer):
    assert "B0522" in dealer.tap("dealer").type("B 0 5 2 2 Return").reads("dealer")


def test_the_floor_view_opens_from_the_table_and_leaves_the_draft_alone(dealer):
    dealer.type(AGREED).tap("more floor-view")
    assert dealer.window.floor_view.isVisible()
    dealer.window.floor_view.close()
    assert dealer.wait().table.screen.hand.agreement.yes == (1, 2, 3)

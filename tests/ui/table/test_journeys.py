"""Whole hands, from an empty table to the ledger, within their budgets of keys and taps."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from runtwice.core.cards import read_cards
from runtwice.core.hand import Agreement, Deduction, MiddlePot
from runtwice.formats.input.hand_file import read_hand
from runtwice.ledger.opening import open_ledger
from tests.support.hands import example
from tests.support.table import AGREED, CARDS, DECLARED, EXAMPLES, stored, won

TAPPED = "seat-1 pad-4 pad-0 all-in seat-2 pad-1 pad-1 pad-0 all-in seat-3 same all-in "
AGREED_BY_TAPS = TAPPED + "flop yes-1 yes-2 yes-3 "
CARD_TAPS = " ".join(f"card-{card}" for card in read_cards("9s Js Kh 7s 8s Kc Ad Qd Jh 2s 4d Qh Qc"))


def read_back(dealer, tmp_path):
    dealer.window.close()
    with open_ledger(tmp_path / "ledger.db") as reopened:
        (record,) = stored(reopened)
        return record


@pytest.mark.parametrize(("name", "budget"), [("two-pots.keys", 48), ("two-pots-declared.keys", 25)])
def test_the_example_by_keys(dealer, tmp_path, name, budget):
    dealer.type((EXAMPLES / name).read_text())
    assert won(read_back(dealer, tmp_path).paid) == {1: 60, 2: 70, 3: 130}
    assert dealer.inputs <= budget


@pytest.mark.parametrize(("showdown", "budget"), [(CARD_TAPS, 35), ("winners seat-1 winner-2 seat-3", 25)])
def test_the_example_by_taps(dealer, tmp_path, showdown, budget):
    dealer.tap(f"{AGREED_BY_TAPS} {showdown} record")
    assert won(read_back(dealer, tmp_path).paid) == {1: 60, 2: 70, 3: 130}
    assert dealer.inputs <= budget


def test_the_keys_enter_the_very_hand_of_the_example_file(dealer, ledger):
    dealer.type(AGREED + CARDS + "Return")
    entered, written = stored(ledger)[0].hand, read_hand(example("two-pots"))
    assert entered.seats == tuple(replace(seat, name="") for seat in written.seats)
    assert (entered.board, entered.runs, entered.agreement) == (written.board, written.runs, written.agreement)
    assert (entered.table, entered.dealer) == ("Table 12", "Dealer 0417")


@pytest.mark.parametrize("by", ["keys", "taps"])
def test_a_short_stack_says_no_on_the_turn_with_a_middle_and_rake(sit, tmp_path, by):
    dealer = sit(rules="pokerstars-live", time_raked=False)
    if by == "keys":
        dealer.type("1 4 0 a 2 1 1 0 a 3 = a m 6 0 Return t n y y r 5 Return w 1 2 3 Return")
    else:
        dealer.tap(TAPPED + "add-middle pad-6 pad-0 done turn no-1 yes-2 yes-3 fact-rake pad-5 done")
        dealer.tap("winners winner-1 winner-2 winner-3 record")
    record = read_back(dealer, tmp_path)
    assert won(record.paid) == {1: 175, 2: 70, 3: 70}
    assert record.hand.agreement == Agreement(2, yes=(2, 3), no=(1,), pots=(2,))
    assert (record.hand.middle, record.hand.deductions) == ((MiddlePot(6000),), (Deduction(500),))
    assert dealer.inputs <= 34


def test_the_push_list_runs_from_the_return_down_to_the_main_pot(dealer):
    dealer.type("1 4 0 a 2 1 1 0 a 3 2 0 0 c f y y y w 1 2 3")
    assert dealer.lines == [
        "First: give back",
        "Seat 3, $90, Nobody matched it",
        "Then: side pot $140",
        "Seat 2, $70, Board 1",
        "Seat 3, $70, Board 2",
        "Then: main pot $120",
        "Seat 1, $60, Board 1",
        "Seat 3, $60, Board 2",
    ]
    assert dealer.reads("total-2") == "Seat 3 gets $220 in all"


def test_one_tap_explains_the_arithmetic(dealer):
    dealer.type(DECLARED).tap("explain")
    assert "$140 is split between the boards: $70 to board 1 and $70 to board 2." in dealer.lines


def test_the_push_list_stays_until_the_next_hand_begins(dealer):
    dealer.type(DECLARED + "Return z Return")
    assert "Seat 1, $60, Board 1" in dealer.lines
    dealer.tap("seat-5")
    assert [seat.seat for seat in dealer.table.draft.seats] == [5]
    assert "Seat 1, $60, Board 1" not in dealer.lines


def test_keys_typed_while_a_hand_is_being_stored_begin_the_next(dealer, ledger):
    dealer.type(f"{DECLARED} Return {DECLARED} Return", wait=False).wait()
    assert [won(record.paid) for record in stored(ledger)] == [{1: 60, 2: 70, 3: 130}] * 2


def test_an_earlier_hand_is_shown_and_flagged_without_disturbing_the_draft(dealer, ledger):
    dealer.type(DECLARED + "Return 4 7 5")
    draft = dealer.table.draft
    dealer.tap("recent line-0")
    assert "Seat 1, $60, Board 1" in dealer.lines
    assert not dealer.can_tap("seat-1") and not dealer.can_tap("undo")
    dealer.tap("flag").fill(text="Seat 2 says <b>short</b>").tap("return")
    assert dealer.table.draft is draft and dealer.reads("entry") == "$75"
    assert stored(ledger)[0].concerns == ("flagged",)


def test_a_finger_that_is_down_while_the_screen_changes_still_taps(dealer):
    dealer.type("1 4 0 Return 2 0")
    glass, spot = dealer.window.windowHandle(), dealer.window.widget("pad-5").geometry().center()
    QTest.mouseMove(glass, spot)
    QTest.mousePress(glass, Qt.MouseButton.LeftButton, pos=spot)
    before = set(dealer.window.elements)
    dealer.type("BackSpace 4")
    assert set(dealer.window.elements) != before
    QTest.mouseRelease(glass, Qt.MouseButton.LeftButton, pos=spot)
    assert dealer.reads("entry") == "$45"

"""Whatever a poll or a load raises, the window says so, goes on, and stops saying so once it works again."""

from contextlib import contextmanager

import pytest

from runtwice.features import session
from runtwice.features.hands import search
from runtwice.features.hands.recording import call_floor
from runtwice.ledger.store.database import Ledger
from runtwice.ui.floor import window
from runtwice.ui.floor.pages import hands
from tests.support.floor import played, until
from tests.support.hands import two_pots

FAULT = "OSError: the disk is gone"


def fail(*_arguments, **_named):
    raise OSError("the disk is gone")


@pytest.fixture
def failing(monkeypatch):
    @contextmanager
    def patched(module, name):
        with monkeypatch.context() as patch:
            patch.setattr(module, name, fail)
            yield

    return patched


@pytest.mark.parametrize("signed_in", [False, True])
def test_floor_calls_still_appear_after_a_poll_has_failed(ledger, open_floor, failing, caplog, signed_in):
    floor = open_floor()
    if signed_in:
        floor.sign_in().go("Audit a history")  # it loads nothing, so only the window's own poll can tell
    with failing(window, "read_room"):
        floor.sees("new floor calls may not show", FAULT)
    call_floor(ledger, two_pots(), "Exposed card")
    floor.sees("1 floor call waiting")
    assert not floor.has(FAULT) and not floor.dialogs and "the disk is gone" in caplog.text


@pytest.mark.parametrize("page", ["Needs attention", "Search", "Day's report", "House rules", "Staff", "Settings"])
def test_a_page_that_failed_to_load_says_so_and_loads_by_itself(floor, failing, page):
    with failing(Ledger, "reading"):
        floor.go(page)
        until(lambda: FAULT in floor.page.trouble.text(), lambda: floor.words)
    floor.stops_seeing(FAULT)
    assert not floor.dialogs


def test_a_count_that_failed_is_told_and_made_again(floor, failing):
    with failing(search, "count_hands"):
        floor.go("Search")
        floor.sees(FAULT)
    floor.sees("0 hands")
    assert not floor.has(FAULT)


def test_a_report_can_be_tried_again(floor, failing):
    with failing(Ledger, "reading"):
        floor.go("Room report")
        until(lambda: floor.button("Try again"))
    floor.press("Try again")
    floor.sees("No hand was paid")


def test_a_form_that_met_a_fault_keeps_what_was_typed(ledger, floor, failing):
    floor.open_hand(played(ledger))
    floor.press("Open a dispute…")
    floor.type("summary", "Short-paid.")
    with failing(Ledger, "writing"):
        floor.press("Open the case")
        floor.sees(FAULT)
    floor.press("Open the case")
    floor.sees("“Short-paid.”")


def test_a_sign_in_that_met_a_fault_can_be_tried_again(staff, open_floor, failing):
    floor = open_floor()
    with failing(session, "sign_in"):
        floor.try_sign_in("Supervisor 1")
        floor.sees(FAULT)
    floor.sign_in()


def test_a_search_that_failed_neither_lists_nor_exports_the_last_ones_hands(ledger, floor, failing, monkeypatch):
    played(ledger)
    exported = []
    monkeypatch.setattr(hands, "ask_to_export", lambda _page, wanted: exported.append(wanted))
    floor.go("Search")
    floor.sees("1 hand")
    floor.press("Export these…")
    with failing(hands, "find"):
        floor.page.first_focus.setText("table 99")
        floor.sees(FAULT)
        floor.press("Export these…")
        assert exported[1] != exported[0] and not floor.rows


def test_a_list_that_cannot_be_read_does_not_say_that_nothing_needs_attention(floor, failing):
    until(lambda: "✓" in floor.page.list.if_empty)
    with failing(hands, "needing_attention"):
        floor.sees(FAULT)
        assert "✓" not in floor.page.list.if_empty


def test_a_case_cannot_be_left_until_the_ledger_has_answered(ledger, floor, slowed):
    floor.open_hand(played(ledger))
    floor.press("Open a dispute…")
    case = floor.page
    with slowed():
        floor.press("Open the case")
        floor.press("← Back")
        assert floor.page is case
    floor.stops_seeing("Waiting for the ledger")
    floor.press("← Back")
    assert floor.page is not case

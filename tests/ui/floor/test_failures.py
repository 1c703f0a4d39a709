"""Whatever a poll or a load raises, the window says so, goes on, and stops saying so once it works again."""

from contextlib import contextmanager

import pytest

from runtwice.features import session
from runtwice.features.hands import search
from runtwice.features.hands.recording import call_floor
from runtwice.ledger.store.database import Ledger
from runtwice.ui.floor import window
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

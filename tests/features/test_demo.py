import pytest

from runtwice.books.close import ExceptionKind
from runtwice.books.debts import DebtState
from runtwice.books.proposal import what_if_pushed
from runtwice.books.record import Concern, Status
from runtwice.books.settings import Settings
from runtwice.features import demo
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.actions import draw_up_close, past_closes, shifts_to_close
from runtwice.features.corrections.actions import post_correction
from runtwice.features.debts.actions import debt_book, settle_debt
from runtwice.features.demo import make_demo
from runtwice.features.disputes.report import read_register
from runtwice.features.hands.lookup import list_hands
from runtwice.features.hands.recording import record_hand
from tests.support.books import posted
from tests.support.hands import two_pots
from tests.support.people import FLOOR


@pytest.mark.parametrize("hands", [11, 12, 20, 80])
def test_a_sample_of_any_size_has_every_concern_that_one_station_can_have(ledger, hands):
    make_demo(ledger, hands)
    concerns = {concern for listing in list_hands(ledger) for concern in listing.concerns}
    assert concerns | {Concern.HOUSE_MONEY} == set(Concern) - {Concern.CONFLICT, Concern.TWO_PLACES, Concern.OVERLAP}
    assert {listing.status for listing in list_hands(ledger)} == set(Status) - {Status.ABANDONED, Status.NO_HAND}


@pytest.mark.parametrize("made_at", ["2026-06-01T00:10Z", "2026-06-01T06:29Z"])
def test_it_shows_all_of_the_books_whenever_it_is_made(ledger, clock, made_at):
    clock.move_to(made_at)
    make_demo(ledger, 45)
    [past], [shift] = past_closes(ledger), shifts_to_close(ledger)
    assert past.close.shift == "Third" and past.close.figures[0].hands > 0

    close = draw_up_close(ledger, shift)
    assert past.close.figures[0].hands + close.figures[0].hands == 45 - 4  # one is void, and three are not paid
    rare = {
        ExceptionKind.CHANGED_RESULT,
        ExceptionKind.RESTORE,
        ExceptionKind.DROPPED,
        ExceptionKind.ERASURE,
        ExceptionKind.HELD_COUNT,
    }
    rare |= {ExceptionKind.REGROUPED, ExceptionKind.ABANDONED}
    assert {kind for line in close.lines for kind in line.exceptions} == set(ExceptionKind) - rare
    assert "release" in {line.kind for line in close.lines} and not any(each.unexplained for each in close.balances)
    assert sum(each.late for each in posted(ledger)) == 1
    [debtor] = (each for each in debt_book(ledger) if each.party.name == "Sample debtor")
    assert debtor.owes[0].debt.part(DebtState.COLLECTED) > 0
    disputes = (line.dispute for line in read_register(ledger, Settings()))
    assert any(each.over_threshold and each.filing.case_number for each in disputes)
    assert verify_ledger(ledger).faults == ()


def test_a_debt_of_one_dollar_can_still_be_paid_in_part(ledger):
    record = post_correction(
        ledger, FLOOR, what_if_pushed(record_hand(ledger, two_pots()), {1: 59_00, 2: 71_00, 3: 130_00}), "Seen."
    )
    assert settle_debt(ledger, FLOOR, record, 1, DebtState.COLLECTED, amount=demo._half_of_the_debt(record)).owed == 50

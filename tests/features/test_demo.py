import pytest

from runtwice.books.close import ExceptionKind
from runtwice.books.debts import DebtState
from runtwice.books.record import Concern, Status
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.actions import draw_up_close, past_closes, shifts_to_close
from runtwice.features.debts.actions import debt_book
from runtwice.features.demo import make_demo
from runtwice.features.disputes.actions import each_line
from runtwice.features.hands.lookup import list_hands
from tests.support.books import posted


@pytest.mark.parametrize("hands", [11, 12, 20, 80])
def test_a_sample_of_any_size_has_every_concern_that_one_station_can_have(ledger, hands):
    make_demo(ledger, hands)
    concerns = {concern for listing in list_hands(ledger) for concern in listing.concerns}
    assert concerns | {Concern.HOUSE_MONEY} == set(Concern) - {Concern.CONFLICT, Concern.OVERLAP}
    assert {listing.status for listing in list_hands(ledger)} == set(Status) - {Status.ABANDONED}


@pytest.mark.parametrize("made_at", ["2026-06-01T00:10Z", "2026-06-01T06:29Z"])
def test_it_shows_all_of_the_books_whenever_it_is_made(ledger, clock, made_at):
    clock.move_to(made_at)
    make_demo(ledger, 45)
    [past], [shift] = past_closes(ledger), shifts_to_close(ledger)
    assert past.close.shift == "Third" and past.close.figures[0].hands > 0

    close = draw_up_close(ledger, shift)
    assert past.close.figures[0].hands + close.figures[0].hands == 45 - 4  # one is void, and three are not paid
    rare = {ExceptionKind.RESTORE, ExceptionKind.DROPPED}
    assert {kind for line in close.lines for kind in line.exceptions} == set(ExceptionKind) - rare
    assert "release" in {line.kind for line in close.lines} and not any(each.unexplained for each in close.balances)
    assert sum(each.late for each in posted(ledger)) == 1
    [debtor] = (each for each in debt_book(ledger) if each.party.name == "Sample debtor")
    assert debtor.owes[0].debt.part(DebtState.COLLECTED) > 0
    assert any(line.dispute.over_threshold and line.dispute.filing.case_number for line in each_line(ledger))
    assert verify_ledger(ledger).faults == ()

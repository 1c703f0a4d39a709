"""The room's limit, and the bar on judging one's own ruling, as a dishonest supervisor would try them."""

from contextlib import contextmanager, nullcontext
from dataclasses import replace

import pytest

from runtwice.books.close import ExceptionKind
from runtwice.books.debts import Debt, DebtState
from runtwice.books.disputes import Complaint
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if, what_if_awarded, what_if_pushed
from runtwice.books.record import Concern
from runtwice.books.staff import Role
from runtwice.core.hand import Deduction, MiddlePot
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import mark_reviewed, post_correction, put_right
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import advance_dispute, open_dispute
from runtwice.features.hands.recording import flag_hand, record_hand
from runtwice.features.staff.actions import change_role
from runtwice.features.staff.settings import room_settings, save_settings
from tests.support.books import posted
from tests.support.hands import two_pots, uncounted

HOUSE_PAYS = DebtState.PAID_BY_HOUSE


@contextmanager
def refused(code):
    with pytest.raises(RunTwiceError) as error:
        yield
    assert error.value.code == code


@pytest.fixture
def record(ledger):
    """Seats 3 and 7 have 623 each."""
    return record_hand(ledger, uncounted(middle=[{"amount": 1246}], unit=1, button=3, currency="$"))


@pytest.fixture
def correct(ledger, staff):
    return lambda proposal, *more, **keys: post_correction(ledger, staff.supervisor, proposal, "Seen.", *more, **keys)


def with_middle(record, dollars):
    return replace(record.hand, middle=(MiddlePot(dollars * 100),))


def exceptions(ledger):
    return [(each.kind, each.amount) for line in posted(ledger) for each in line.entry.exceptions]


def test_with_no_limit_one_pin_is_enough_and_it_is_an_exception(ledger, staff, record, correct):
    save_settings(ledger, staff.manager, replace(room_settings(ledger), second_over=None))
    correct(what_if(record, with_middle(record, 124_600)), {1: HOUSE_PAYS, 2: HOUSE_PAYS})
    assert exceptions(ledger) == [(ExceptionKind.CORRECTION, 123_354_00), (ExceptionKind.HOUSE_PAYMENT, 123_354_00)]


def test_over_the_limit_the_correction_and_the_house_payment_each_need_a_second(ledger, staff, record, correct):
    proposal = what_if(record, with_middle(record, 124_600))
    with refused("second-needed"):
        correct(proposal)
    with refused("not-allowed"):
        correct(proposal, second=staff.supervisor)
    record = correct(proposal, second=staff.dealer)
    assert record.debts == (Debt(0, 3, 61_677_00), Debt(0, 7, 61_677_00))
    for state in (HOUSE_PAYS, DebtState.COLLECTED, DebtState.WRITTEN_OFF):  # what the house owes, it pays itself
        with refused("second-needed"):
            settle_debt(ledger, staff.supervisor, record, 1, state, "Paid.")
    assert settle_debt(ledger, staff.supervisor, record, 1, HOUSE_PAYS, second=staff.manager).owed == 61_677_00


def test_what_two_have_signed_is_not_asked_again(staff, record, correct):
    record = correct(what_if(record, with_middle(record, 5000)), second=staff.manager)
    record = correct(what_if(record, replace(record.hand, dealer="Dealer 0417")))
    with refused("second-needed"):
        correct(what_if(record, with_middle(record, 1246)))


@pytest.mark.parametrize(
    "step",
    [
        lambda record, by: what_if(record, with_middle(record, 1246 + by)),
        lambda record, by: what_if_awarded(record, {3: (623 + by) * 100, 7: (623 - by) * 100}),
        lambda record, by: what_if_pushed(record, {3: (623 - by) * 100, 7: 623_00, 9: by * 100}),
        lambda record, by: what_if(record, replace(record.hand, deductions=(Deduction(by * 100, taken=True),))),
    ],
    ids=["the pot", "the awards", "what was pushed", "the drop"],
)
def test_small_steps_add_up(record, correct, step):
    record = correct(step(record, 300))
    record = correct(step(record, 500))
    with refused("second-needed"):
        correct(step(record, 502))


def test_a_change_to_what_is_due_and_one_to_what_was_pushed_add_up(record, correct):
    record = correct(what_if_awarded(record, {3: 923_00, 7: 323_00}))
    with refused("second-needed"):
        correct(what_if_pushed(record, {3: 323_00, 7: 923_00}))


def test_another_currency_takes_the_whole_hand_out_of_the_totals(record, correct):
    with refused("second-needed"):
        correct(what_if(record, replace(record.hand, currency="¥")))


def test_part_payments_and_write_offs_add_up(ledger, staff, record, correct):
    record = correct(what_if_awarded(record, {3: 1246_00}), second=staff.manager)
    record = settle_debt(ledger, staff.supervisor, record, 1, HOUSE_PAYS, amount=300_00)
    record = settle_debt(ledger, staff.supervisor, record, 1, DebtState.WRITTEN_OFF, "Gone.", amount=200_00)
    with refused("second-needed"):
        settle_debt(ledger, staff.supervisor, record, 1, HOUSE_PAYS, amount=1_00)
    assert settle_debt(ledger, staff.supervisor, record, 1, DebtState.COLLECTED).owed == 0


def test_house_payments_in_the_corrections_themselves_add_up(record, correct):
    record = correct(what_if_pushed(record, {3: 223_00, 7: 623_00, 9: 400_00}), {1: HOUSE_PAYS})
    again = what_if_pushed(record, {3: 623_00, 7: 523_00, 9: 100_00})
    with refused("second-needed"):
        correct(again, dict.fromkeys(range(1, len(again.debts) + 1), HOUSE_PAYS))
    assert correct(again).owed


def test_for_the_house_to_pay_itself_is_a_write_off(ledger, staff, record, correct):
    record = correct(what_if(record, with_middle(record, 46)), second=staff.manager)
    assert record.debts[0] == Debt(3, 0, 600_00)
    with refused("second-needed"):
        settle_debt(ledger, staff.supervisor, record, 1, HOUSE_PAYS)
    settle_debt(ledger, staff.supervisor, record, 1, HOUSE_PAYS, second=staff.manager)
    assert exceptions(ledger)[-1] == (ExceptionKind.WRITE_OFF, 600_00)


def test_the_dealer_puts_right_only_what_is_within_the_limit(ledger, record, correct):
    for hand in (with_middle(record, 12_460), replace(record.hand, deductions=(Deduction(501_00, taken=True),))):
        with refused("second-needed"):
            put_right(ledger, hand, "Dealer 0417")
    record = put_right(ledger, with_middle(record, 1646), "Dealer 0417")
    with refused("second-needed"):
        correct(what_if(record, with_middle(record, 1846)))


@pytest.fixture
def overridden(ledger):
    return record_hand(ledger, two_pots(floor={"by": "supervisor 1", "first_board": True}))


def test_with_no_bar_one_reviews_and_hears_ones_own_ruling(ledger, staff, overridden):
    save_settings(ledger, staff.manager, replace(room_settings(ledger), independent_review=False))
    assert mark_reviewed(ledger, staff.supervisor, overridden.id).concerns == ()
    open_dispute(ledger, staff.supervisor, overridden.id, Complaint("Never agreed."))
    assert advance_dispute(ledger, staff.supervisor, overridden.id, DisputeStage.RULED, "It stands.").concerns == ()


def test_another_supervisor_reviews_an_override_and_a_later_flag_on_it(ledger, staff, overridden):
    for _time in range(2):
        with refused("own-ruling"):
            mark_reviewed(ledger, staff.supervisor, overridden.id)
        assert mark_reviewed(ledger, staff.other_supervisor, overridden.id).concerns == ()
        flag_hand(ledger, overridden.id, "Seat 3 asks about the ruling.", "Dealer 0417")


def test_a_dispute_or_a_correction_is_no_way_round_the_review(ledger, staff, overridden, correct):
    record = open_dispute(ledger, staff.supervisor, overridden.id, Complaint("Never agreed."))
    assert Concern.FLAGGED in record.concerns
    record = correct(what_if(record, replace(record.hand, note="Nothing to see.")))
    assert Concern.FLAGGED in record.concerns
    with refused("own-ruling"):
        advance_dispute(ledger, staff.supervisor, record.id, DisputeStage.RULED, "It stands.")
    assert advance_dispute(ledger, staff.other_supervisor, record.id, DisputeStage.RULED, "It stands.").concerns == ()


def test_a_ruling_on_an_incident_is_a_ruling(ledger, staff):
    incident = {"kind": "boxed-card", "ruling": {"decision": "board-stands", "by": "Supervisor 1"}}
    record = record_hand(ledger, two_pots(incidents=[incident]))
    open_dispute(ledger, staff.supervisor, record.id, Complaint("The card was boxed."))
    with refused("own-ruling"):
        advance_dispute(ledger, staff.supervisor, record.id, DisputeStage.RULED, "It stands.")


@pytest.mark.parametrize("managers", [1, 2])
def test_a_manager_decides_the_appeal_against_their_ruling_only_if_there_is_no_other(ledger, staff, record, managers):
    if managers == 2:
        change_role(ledger, staff.manager, "Supervisor 2", Role.MANAGER)
    open_dispute(ledger, staff.manager, record.id, Complaint("Short-paid."))
    for stage in (DisputeStage.RULED, DisputeStage.APPEALED):
        advance_dispute(ledger, staff.manager, record.id, stage, "So said.")
    with refused("own-ruling") if managers == 2 else nullcontext():
        assert advance_dispute(ledger, staff.manager, record.id, DisputeStage.FINAL, "It stands.").concerns == ()

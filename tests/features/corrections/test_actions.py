from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace

import pytest

from runtwice.books.debts import HOUSE, DebtState
from runtwice.books.proposal import what_if, what_if_awarded, what_if_kept, what_if_pushed
from runtwice.core.hand import FloorRuling
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.shift import shift_report
from runtwice.features.corrections.actions import post_correction, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import park_hand, record_hand
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from tests.support.hands import declared, dollars, two_pots
from tests.support.people import FLOOR

SEAT_2_WINS_BOARD_2 = two_pots(runs=["2s 4d", "Kd 3c"])


@pytest.fixture
def record(ledger):
    yield record_hand(ledger, two_pots(id="one"))
    assert verify_ledger(ledger).ok


def owed(debts):
    return [(debtor, creditor, amount / 100) for debtor, creditor, amount, *_state in map(astuple, debts)]


def correct(ledger, record, hand, debts=None):
    return post_correction(ledger, FLOOR, what_if(record, hand), "Misread", debts)


def test_a_changed_card_shows_old_and_new_with_who_owes_whom(record):
    proposal = what_if(record, SEAT_2_WINS_BOARD_2)
    assert (dollars(proposal.before), dollars(proposal.after)) == ({1: 60, 2: 70, 3: 130}, {1: 60, 2: 200})
    assert owed(proposal.debts) == [(3, 2, 130)]


def test_a_correction_reverses_the_old_entry_which_stays_visible(ledger, record):
    correct(ledger, record, two_pots(deductions=[{"amount": 10}]))
    record = find_hand(ledger, "one")
    first, second = record.entries
    assert (second.supersedes, plain(second.payload.reverses)) == (
        first.id,
        {"1": "60.00", "2": "70.00", "3": "130.00"},
    )
    assert (record.original.result.won[3], record.paid.won[3]) == (130_00, 125_00)
    assert owed(record.debts) == [(1, HOUSE, 5), (3, HOUSE, 5)]
    assert shift_report(ledger).totals[0].deducted == 10_00


def test_the_first_board_alone_is_the_signers_word(ledger, record, staff):
    proposal = what_if(record, replace(record.hand, floor=FloorRuling("Somebody else", first_board=True)))
    record = post_correction(ledger, staff.supervisor, proposal, "No clear yes")
    assert dollars(record.paid.won) == {1: 120, 2: 140}
    assert (record.hand.floor, record.current.approval) == (FloorRuling("Supervisor 1", "No clear yes", True), "pin")


def test_a_what_if_is_judged_under_the_rules_of_its_day(record):
    with pytest.raises(RunTwiceError, match="WSOP 210"):
        what_if(record, two_pots(rules="house", blinds=[1, 2]))


def test_where_the_entry_was_right_the_figures_stand_and_the_chips_are_owed(ledger, record):
    with pytest.raises(RunTwiceError, match="must add up to 260"):
        what_if_pushed(record, {1: 60_00})
    record = post_correction(ledger, FLOOR, what_if_pushed(record, {1: 130_00, 2: 70_00, 3: 60_00}), "Wrong seat")
    assert (dollars(record.paid.won), owed(record.debts)) == ({1: 60, 2: 70, 3: 130}, [(1, 3, 70)])
    assert record.concerns == ("debt",)
    assert settle_debt(ledger, FLOOR, record, 1, DebtState.COLLECTED).concerns == ()


@pytest.mark.parametrize(
    ("state", "to_undo"),
    [(DebtState.OUTSTANDING, []), (DebtState.COLLECTED, [(2, 3, 130)]), (DebtState.PAID_BY_HOUSE, [(2, HOUSE, 130)])],
)
def test_undoing_a_correction_asks_back_only_what_really_moved(ledger, record, state, to_undo):
    record = correct(ledger, record, SEAT_2_WINS_BOARD_2, {1: state})
    assert owed(correct(ledger, record, two_pots()).debts) == to_undo


def test_what_the_house_paid_for_a_seat_is_not_asked_of_it_again(ledger, record):
    record = correct(ledger, record, SEAT_2_WINS_BOARD_2, {1: DebtState.PAID_BY_HOUSE})
    assert correct(ledger, record, replace(SEAT_2_WINS_BOARD_2, button=1)).debts == ()


def heads_up(each, winners=([[1]], [[2]]), **keys):
    return declared(each, each, winners=winners, id="one", **keys)


COUNTED = heads_up(50, middle=[{"amount": 96}], deductions=[{"amount": 4, "taken": True}])
IN_FULL = heads_up(100, deductions=[{"amount": 4}])


@pytest.mark.parametrize(
    ("entered", "corrected", "debts"),
    [
        (COUNTED, IN_FULL, []),
        (IN_FULL, COUNTED, []),
        (COUNTED, heads_up(100, ([[1]], [[1]]), deductions=[{"amount": 4}]), [(2, 1, 98)]),
        (heads_up(50, middle=[{"amount": 100}]), heads_up(60, middle=[{"amount": 80}]), []),
        (
            heads_up(50, middle=[{"amount": 100}]),
            heads_up(50, middle=[{"amount": 110}]),
            [(HOUSE, 1, 5), (HOUSE, 2, 5)],
        ),
        (heads_up(50), heads_up(50, middle=[{"amount": 10}]), [(HOUSE, 1, 5), (HOUSE, 2, 5)]),
        (declared(50, 50, 50, winners=[[[1]], [[3]]], id="one"), heads_up(50, middle=[{"amount": 50}]), [(3, 2, 75)]),
    ],
)
def test_the_same_chips_counted_in_the_middle_or_at_the_seats_are_owed_to_nobody(ledger, entered, corrected, debts):
    assert owed(correct(ledger, record_hand(ledger, entered), corrected).debts) == debts
    assert verify_ledger(ledger).ok


@pytest.mark.parametrize(("entered", "corrected"), [(COUNTED, heads_up(110)), (heads_up(110), COUNTED)])
def test_a_middle_that_is_recounted_and_changed_at_once_is_refused(ledger, entered, corrected):
    with pytest.raises(RunTwiceError, match="who owes what is unknown"):
        what_if(record_hand(ledger, entered), corrected)


def test_a_correction_that_changes_nothing_is_refused(ledger, record):
    with pytest.raises(RunTwiceError, match="changes nothing"):
        correct(ledger, record, two_pots())


@pytest.mark.parametrize(
    "finish",
    [lambda record: what_if(record, two_pots()), lambda record: what_if_awarded(record, {1: 130_00, 3: 130_00})],
)
def test_the_floor_finishes_a_parked_hand_and_the_table_cannot_pay_it_again(ledger, finish):
    parked = park_hand(ledger, two_pots(id="parked", runs=["2s 4d", "Qh"]))
    record = post_correction(ledger, FLOOR, finish(parked), "Dealt out by the floor")
    assert (record.status, record.paid.won[3], record.debts, record.concerns) == ("settled", 130_00, (), ())
    with pytest.raises(RunTwiceError, match="already settled"):
        record_hand(ledger, replace(SEAT_2_WINS_BOARD_2, id="parked"))


def test_of_two_supervisors_who_correct_at_once_one_succeeds(ledger, record):
    def attempt(seat):
        with open_ledger(ledger.location) as own:
            try:
                return post_correction(own, FLOOR, what_if_awarded(record, {seat: 260_00}), "Ruling").status
            except RunTwiceError as error:
                return error.code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(attempt, [1, 2, 3])) == ["changed-meanwhile", "changed-meanwhile", "corrected"]


def test_a_void_needs_a_second_person_keeps_its_number_and_leaves_the_totals(ledger, record, staff):
    with pytest.raises(RunTwiceError, match="second, different person"):
        void_hand(ledger, staff.supervisor, staff.supervisor, record, "Entered twice")
    voided = void_hand(ledger, staff.supervisor, staff.dealer, record, "Entered twice")
    assert (voided.status, voided.number, voided.paid) == ("void", record.number, None)
    (total,) = shift_report(ledger).totals
    assert (total.hands, total.money, total.voids) == (0, 0, 1)
    with pytest.raises(RunTwiceError, match="is void"):
        what_if(voided, two_pots())


def test_corrections_made_apart_are_a_conflict_until_one_is_chosen(ledger, record, tmp_path):
    def copy(source, target):
        with source.reading() as read, target.writing() as write:
            for body in chain.bodies(read):
                receive(write, [body])

    with open_ledger(tmp_path / "podium.db") as podium:
        copy(ledger, podium)
        correct(ledger, record, SEAT_2_WINS_BOARD_2, {1: DebtState.COLLECTED})
        kept = post_correction(podium, FLOOR, what_if_awarded(record, {1: 60_00, 2: 100_00, 3: 100_00}), "Ruling")
        copy(podium, ledger)
    record = find_hand(ledger, "one")
    assert "conflict" in record.concerns
    with pytest.raises(RunTwiceError, match="two places"):
        what_if(record, two_pots())

    record = post_correction(ledger, FLOOR, what_if_kept(record, kept.current.entry.id), "The podium saw the camera")
    assert (len(record.rivals), len(record.corrections), dollars(record.paid.won)) == (1, 3, {1: 60, 2: 100, 3: 100})
    assert owed(record.debts) == [(2, 3, 100)]  # the 130 that was collected really moved

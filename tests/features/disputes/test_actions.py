from dataclasses import replace
from pathlib import Path

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if, what_if_pushed
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import post_correction
from runtwice.features.disputes.actions import advance_dispute, open_dispute, patron_details
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.hands.recording import record_hand
from tests.support.hands import declared, two_pots, uncounted
from tests.support.people import FLOOR


@pytest.fixture(autouse=True)
def hand(ledger):
    record_hand(ledger, two_pots(id="one"))


def test_a_dispute_from_its_opening_to_the_managers_final_word(ledger, staff):
    def step(by, stage, **more):
        record = advance_dispute(ledger, by, "one", stage, "As the camera shows.", **more)
        return record.disputes[0].stage, record.held, record.concerns

    open_dispute(ledger, staff.supervisor, "one", Complaint("Short-paid", 70_00, seat=2))
    assert step(staff.supervisor, DisputeStage.HELD) == ("held", 260_00, ("held", "open-dispute"))
    assert step(staff.supervisor, DisputeStage.RULED, cite="WSOP 210", release=True) == ("ruled", 0, ())
    assert step(staff.supervisor, DisputeStage.APPEALED) == ("appealed", 0, ("open-dispute",))
    assert step(staff.supervisor, DisputeStage.HELD, held=70_00) == ("appealed", 70_00, ("held", "open-dispute"))
    with pytest.raises(RunTwiceError, match="takes a manager to decide an appeal"):
        step(staff.supervisor, DisputeStage.FINAL)
    assert step(staff.manager, DisputeStage.FINAL) == ("final", 70_00, ("held",))
    with pytest.raises(RunTwiceError, match="is final"):
        step(staff.manager, DisputeStage.APPEALED)


def test_neither_a_dealers_pin_nor_a_bare_name_can_rule(ledger, staff):
    open_dispute(ledger, staff.supervisor, "one", Complaint("Short-paid"))
    for badge in (staff.dealer, FLOOR):
        with pytest.raises(RunTwiceError) as raised:
            advance_dispute(ledger, badge, "one", DisputeStage.RULED, "It stands.")
        assert raised.value.code == "not-allowed"


def test_two_disputes_cannot_hold_more_than_the_pot(ledger):
    for _ in range(2):
        open_dispute(ledger, FLOOR, "one", Complaint("Short-paid"))
    with pytest.raises(RunTwiceError, match="Say which"):
        advance_dispute(ledger, FLOOR, "one", DisputeStage.HELD)
    advance_dispute(ledger, FLOOR, "one", DisputeStage.HELD, held=200_00, dispute_id="1")
    with pytest.raises(RunTwiceError, match="at most the 60"):
        advance_dispute(ledger, FLOOR, "one", DisputeStage.HELD, held=60_01, dispute_id="2")


@pytest.mark.parametrize(("amount", "flagged"), [(499_99, False), (500_00, True)])
def test_a_claim_of_at_least_the_rooms_threshold_is_to_be_reported(ledger, amount, flagged):
    assert open_dispute(ledger, FLOOR, "one", Complaint("Short-paid", amount)).disputes[0].over_threshold == flagged


def test_a_patron_is_erased_to_the_last_byte_and_the_ledger_still_verifies(ledger, staff):
    def on_disk():
        return b"".join(file.read_bytes() for file in Path(ledger.location).parent.glob("ledger.db*"))

    patron = Patron("Patron Zq", "zq@example.com")
    record = open_dispute(ledger, staff.supervisor, "one", Complaint("Short-paid"), patron)
    dispute = record.disputes[0].id
    assert patron_details(ledger, staff.supervisor, dispute) == patron and b"zq@example" in on_disk()
    assert "Zq" not in str(record.entries)
    with pytest.raises(RunTwiceError, match="takes a supervisor"):
        patron_details(ledger, staff.dealer, dispute)

    assert erase_patron(ledger, staff.manager, "one").record.disputes[0].erased
    assert patron_details(ledger, staff.supervisor, dispute) is None and b"zq@example" not in on_disk()
    assert verify_ledger(ledger).ok


def test_what_the_house_has_yet_to_pay_a_seat_cannot_be_held(ledger):
    record = record_hand(ledger, declared(100, 100, winners=([[1]], [[2]]), deductions=[{"amount": 20}]))
    post_correction(ledger, FLOOR, what_if(record, replace(record.hand, deductions=())), "No rake was due.")
    open_dispute(ledger, FLOOR, record.id, Complaint("Short-paid."))
    record = advance_dispute(ledger, FLOOR, record.id, DisputeStage.HELD, seat=1)
    assert (record.held, record.owed, record.custody.held_and_owed) == (90_00, 20_00, {})


def test_holding_winnings_that_went_astray_leaves_only_the_uncalled_bet_owed(ledger):
    seats = [{"seat": 1, "put_in": 150}, {"seat": 2, "put_in": 100, "all_in": True}]
    record = record_hand(ledger, uncounted(seats=seats, middle=[], agreement=None, runs=[{"high": [[1]]}]))
    post_correction(ledger, FLOOR, what_if_pushed(record, {2: 250_00}), "Pushed to the wrong seat.")
    open_dispute(ledger, FLOOR, record.id, Complaint("Short-paid"))
    for held, owed in ((30_00, 220_00), (60_00, 190_00), (200_00, 50_00)):
        record = advance_dispute(ledger, FLOOR, record.id, DisputeStage.HELD, held=held)
        assert (record.held, record.owed) == (held, owed) and "overlap" not in record.concerns

"""A receipt for each payment of a debt, by a seat or by the house."""

import jwt
import pytest
from pypdf import PdfReader

from runtwice.books.debts import DebtState
from runtwice.books.proposal import what_if_awarded
from runtwice.features.corrections.actions import post_correction
from runtwice.features.debts.actions import name_player
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.output.signing import tokens
from tests.support.books import all_to_seat_1, chopped, pay
from tests.support.commands import said
from tests.support.people import FLOOR
from tests.support.sheets import scanned


@pytest.fixture
def receipt(ledger, tmp_path):
    def printed(*options):
        said("receipt", "hand", *options, "--out", tmp_path / "receipt.pdf", "--db", ledger.location)
        [page] = PdfReader(tmp_path / "receipt.pdf").pages
        return " ".join(page.extract_text().split())

    record_hand(ledger, chopped("hand"))
    return printed


def test_each_payment_has_its_receipt_and_a_write_off_has_none(ledger, receipt, tmp_path):
    name_player(ledger, FLOOR, "hand", 2, "Zebedee")
    all_to_seat_1(ledger, "hand")
    db = "--out", tmp_path / "none.pdf", "--db", ledger.location
    assert "No debt on hand" in said("receipt", "hand", *db, status=2)
    told = said("debt", "hand", 1, "collected", "--amount", 40, "--by", FLOOR.name, "--db", ledger.location)
    assert "To print the receipt: runtwice receipt" in told
    pay(ledger, "hand", DebtState.PAID_BY_HOUSE, 30)
    pay(ledger, "hand", DebtState.WRITTEN_OFF)

    first, last = receipt("--payment", 1), receipt()
    assert "Seat 2 paid $40 to seat 1." in first and "This payment $40 Still owed after this payment $56" in first
    assert "The payout was corrected. On camera." in first and "Zebedee" not in first
    assert "The house paid $30 to seat 1, in place of seat 2." in last and "Paid by the house" in last
    assert "Settled earlier $40 This payment $30 Still owed after this payment $26" in last
    assert "has payments 1 to 2" in said("receipt", "hand", "--payment", 3, *db, status=2)
    code = jwt.decode(tokens.token_in(scanned(tmp_path / "receipt.pdf")), options={"verify_signature": False})
    assert code["payment"] == {"debtor": 2, "creditor": 1, "amount": "30.00", "state": "paid-by-house"}


def test_a_debt_that_was_paid_as_the_correction_was_posted_has_a_receipt(ledger, receipt):
    proposal = what_if_awarded(find_hand(ledger, "hand"), {1: 192_00})
    post_correction(ledger, FLOOR, proposal, "On camera.", {1: DebtState.COLLECTED})
    assert "Seat 2 paid $96 to seat 1." in receipt()


def test_a_payment_that_was_taken_back_says_so_and_the_others_do_not(ledger, receipt):
    all_to_seat_1(ledger, "hand")
    pay(ledger, "hand", DebtState.COLLECTED, 40)
    pay(ledger, "hand", DebtState.COLLECTED)
    pay(ledger, "hand", DebtState.PAID_BY_HOUSE)  # the rest was the house's after all
    assert ["taken back" in receipt("--payment", each) for each in (1, 2, 3)] == [False, True, False]
    assert "This payment $56 Still owed after this payment $0" in receipt()
    pay(ledger, "hand", DebtState.OUTSTANDING)
    assert all(each.taken_back for each in find_hand(ledger, "hand").custody.payments)

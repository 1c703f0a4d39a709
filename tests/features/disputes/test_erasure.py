"""A patron whose name is also on a seat."""

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage, PlayerNamed
from runtwice.books.proposal import what_if_awarded
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import post_correction
from runtwice.features.debts.actions import name_player
from runtwice.features.debts.book import debts_of
from runtwice.features.disputes.actions import advance_dispute, erase_patron, open_dispute, release_held
from runtwice.features.exports.actions import Format, export
from runtwice.features.exports.printing import print_dispute, print_hand, print_receipt
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import add_to, record_hand
from tests.support.commands import run
from tests.support.hands import example, two_pots
from tests.support.people import FLOOR
from tests.support.records import pages

MANAGER = Signer("Manager 1", Role.MANAGER, None)
PATRON = Patron("Zq Ortega")


def play(ledger, *names):
    seats = [seat | {"name": name} for seat, name in zip(example()["seats"], names, strict=True)]
    return record_hand(ledger, two_pots(id="one", seats=seats))


def every_sheet(ledger, out):
    print_dispute(ledger, find_hand(ledger, "one").disputes[0].id, out, FLOOR)
    yield " ".join(pages(out))
    print_hand(ledger, "one", out)
    yield " ".join(pages(out))
    print_receipt(ledger, "one", None, out)
    yield " ".join(pages(out))
    export(ledger, Format.PDF, out)
    yield " ".join(pages(out))


@pytest.mark.parametrize(
    ("name", "seat", "named"),
    [("ZQ  ortega", None, ""), ("Zq", None, ""), ("Big Zq", 2, ""), ("", None, "before"), ("", 2, "after")],
)
def test_no_sheet_and_no_debt_bears_the_name(ledger, tmp_path, name, seat, named):
    play(ledger, "Player A", name, "Player C")
    open_dispute(ledger, FLOOR, "one", Complaint("Short-paid.", seat=seat), PATRON)
    advance_dispute(ledger, FLOOR, "one", DisputeStage.HELD)
    record = release_held(ledger, FLOOR, "one", note=f"Counted out to {name or 'them'}.")
    record = post_correction(ledger, FLOOR, what_if_awarded(record, {1: 130_00, 3: 130_00}), "Ruled.")
    if named == "before":
        name_player(ledger, FLOOR, "one", 2, PATRON.name)
    record = erase_patron(ledger, MANAGER, "one").record
    with pytest.raises(RunTwiceError, match="seat 2 was erased"):
        name_player(ledger, FLOOR, "one", 2, PATRON.name)
    if named == "after":  # at a station that has yet to hear of the erasure
        with ledger.writing() as tx:
            record = add_to(tx, record, PlayerNamed(2, PATRON.name), FLOOR.name)

    assert [(debt.debtor.name, debt.creditor.name) for debt in debts_of(record)] == [("", "Player A")]
    for sheet in every_sheet(ledger, tmp_path / "sheet.pdf"):
        assert "zq" not in sheet.lower().replace(record.number.lower(), "") and "Player C" in sheet
    assert verify_ledger(ledger).ok


@pytest.mark.parametrize(
    ("name", "summary", "on_a_seat", "in_a_note"),
    [
        ("Zq Ortega", "Zq Ortega was short.", True, False),
        ("Al", "Zq Ortega was short.", False, True),
        ("Al", "Short.", False, False),
    ],
)
def test_the_command_says_where_the_name_stays(ledger, name, summary, on_a_seat, in_a_note):
    play(ledger, "", name, "")
    open_dispute(ledger, FLOOR, "one", Complaint(summary), PATRON)
    said = run("dispute", "erase", "one", "--by", "Manager 1", "--db", ledger.location).output
    assert ("also on seat 2 of this hand" in said, "also typed" in said) == (on_a_seat, in_a_note)

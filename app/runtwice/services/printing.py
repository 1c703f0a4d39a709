"""The documents that are printed and signed, each as a PDF file."""

from pathlib import Path
from typing import BinaryIO

from runtwice.books.closing import SignedClose
from runtwice.books.erasure import masked
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.books.shift import ShiftReport
from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.ledger.store.chain import hand_of_entry
from runtwice.ledger.store.database import Ledger
from runtwice.pdf.close_sheet import close_sheet
from runtwice.pdf.dispute_sheet import dispute_sheet
from runtwice.pdf.hand_sheet import hand_sheet
from runtwice.pdf.paper import Sheet, write_pdf
from runtwice.pdf.placard import placard
from runtwice.pdf.receipt import receipt
from runtwice.pdf.shift_sheet import shift_sheet
from runtwice.saving import saving
from runtwice.services.disputes import dispute_of, patron_details
from runtwice.services.hands import find_hand
from runtwice.services.settings import ledger_info


def print_hand(ledger: Ledger, hand: str, out: Path) -> None:
    _print(out, hand_sheet(find_hand(ledger, hand), ledger_info(ledger)))


def print_dispute(ledger: Ledger, dispute_id: str, out: Path, by: Signer | None) -> None:
    """The form, then the hand. It shows the patron's details, so it takes a supervisor."""
    patron = patron_details(ledger, by, dispute_id)
    with ledger.reading() as tx:
        hand = hand_of_entry(tx, dispute_id)
    if hand is None:
        raise RunTwiceError("not-found", "There is no such dispute.", "dispute")
    record, room = masked(find_hand(ledger, hand)), ledger_info(ledger)
    _print(out, dispute_sheet(record, dispute_of(record, dispute_id), patron, room), hand_sheet(record, room))


def print_receipt(ledger: Ledger, hand: str, which: str | None, out: Path) -> None:
    with saving(out) as file:
        write_receipt(ledger, hand, which, file)


def write_receipt(ledger: Ledger, hand: str, which: str | None, out: BinaryIO) -> None:
    """For a release of held chips: by its entry's id or its number on the hand, from 1, or else the last."""
    record = masked(find_hand(ledger, hand))
    releases = enumerate(record.custody.releases, 1)
    found = [each for number, each in releases if which in (None, each.entry.id, str(number))]
    if not found:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such release of held chips.", "release")
    sheet = receipt(record, found[-1], ledger_info(ledger))
    write_pdf(out, sheet.name, [sheet])


def print_shift_report(report: ShiftReport, out: Path) -> None:
    _print(out, shift_sheet(report))


def print_close(signed: SignedClose, room: LedgerInfo, out: Path) -> None:
    _print(out, close_sheet(signed, room))


def print_placard(rules: RuleSet, out: Path, room: Settings | None = None, currency: str = "") -> None:
    rules.refuse_if_newer()
    _print(out, placard(rules, room or Settings(), currency))


def _print(out: Path, *sheets: Sheet) -> None:
    with saving(out) as file:
        write_pdf(file, sheets[0].name, sheets)

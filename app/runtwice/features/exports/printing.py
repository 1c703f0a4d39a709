"""The documents that are printed and signed, each as a PDF file."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import structs

from runtwice.books.record import HandRecord, Status
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.rule_set import RuleSet
from runtwice.core.validation import strangers
from runtwice.features.debts.sheets import payment_sheet
from runtwice.features.disputes.actions import dispute_of, patron_details
from runtwice.features.disputes.sheets import dispute_sheet, letter, receipt
from runtwice.features.exports.certificates import key_to_sign_with, signing_key
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.players import ENGLISH
from runtwice.features.hands.sheets import hand_sheet, slip
from runtwice.features.rules.placard import placard
from runtwice.features.staff.settings import ledger_info, logo_of
from runtwice.formats.stored.values import rewritten
from runtwice.ledger.opening import CANNOT_WRITE
from runtwice.ledger.store.chain import hand_of_entry
from runtwice.ledger.store.database import Ledger
from runtwice.output.pdf.fonts import set_apart
from runtwice.output.pdf.paper import Sheet, write_pdf
from runtwice.output.signing.keys import SigningKey, fingerprint, new_key
from runtwice.saving import saving

log = logging.getLogger(__name__)


class Stationery(NamedTuple):
    """What every sheet of one ledger is printed and signed with."""

    room: LedgerInfo
    key: SigningKey

    def write(self, out: BinaryIO, *sheets: Sheet) -> None:
        write_pdf(out, sheets[0].name, sheets, self.key)

    def save(self, out: Path, *sheets: Sheet) -> None:
        with saving(out) as file:
            self.write(file, *sheets)


def stationery(ledger: Ledger | None) -> Stationery:
    """The ledger's letterhead and key. If it has no key and cannot store one, a key is made for this one file."""
    room = replace(ledger_info(ledger), logo=logo_of(ledger)) if ledger else LedgerInfo(Settings())
    try:
        if ledger:
            key = key_to_sign_with(ledger)
            return Stationery(replace(room, fingerprint=fingerprint(signing_key(ledger).certificate)), key)
    except RunTwiceError as error:
        if error.code not in CANNOT_WRITE:
            raise
    log.warning("This PDF is signed by a key of its own, which no certificate of the room's vouches for.")
    return Stationery(room, new_key("One-off key, not a room's"))


def for_paper(record: HandRecord) -> HandRecord:
    """The record with its names and notes set apart, so that one in Hebrew or Arabic turns no sentence round."""
    payloads = (rewritten(each.payload, lambda _holds, text, _form: set_apart(text)) for each in record.entries)
    entries = [structs.replace(each, payload=said) for each, said in zip(record.entries, payloads, strict=True)]
    return record if entries == record.entries else HandRecord(entries)


def _hand_to_print(ledger: Ledger, hand: str) -> HandRecord:
    return for_paper(find_hand(ledger, hand))


def print_hand(ledger: Ledger, hand: str, out: Path) -> None:
    record, paper = _hand_to_print(ledger, hand), stationery(ledger)
    paper.save(out, hand_sheet(record, paper.room))


def print_slip(ledger: Ledger, hand: str, seat: int, out: Path, language: str = ENGLISH) -> None:
    refuse(strangers((record := _hand_to_print(ledger, hand)).hand, [seat], "seat"))
    paper = stationery(ledger)
    paper.save(out, slip(record, seat, paper.room, language))


def print_dispute(ledger: Ledger, dispute_id: str, out: Path, by: Signer | None) -> None:
    """Prints the dispute's form and its hand. That shows the patron's details, so it takes a supervisor."""
    patron = patron_details(ledger, by, dispute_id)
    with ledger.reading() as tx:
        hand = hand_of_entry(tx, dispute_id)
    if hand is None:
        raise RunTwiceError("not-found", "There is no such dispute.", "dispute")
    record, paper = _hand_to_print(ledger, hand), stationery(ledger)
    form = dispute_sheet(record, dispute_of(record, dispute_id), patron, paper.room)
    paper.save(out, form, *([] if record.status is Status.NO_HAND else [hand_sheet(record, paper.room)]))


def print_letter(ledger: Ledger, hand: str, dispute_id: str | None, out: Path, by: Signer | None) -> None:
    """Prints the letter to a dispute's patron. That shows their details, so it takes a supervisor."""
    dispute = dispute_of(record := _hand_to_print(ledger, hand), dispute_id)
    patron, paper = patron_details(ledger, by, dispute.id), stationery(ledger)
    paper.save(out, letter(record, dispute, patron, paper.room))


def print_receipt(ledger: Ledger, hand: str, which: str | None, out: Path) -> None:
    with saving(out) as file:
        write_receipt(ledger, hand, which, file)


def write_receipt(ledger: Ledger, hand: str, which: str | None, out: BinaryIO) -> None:
    """Writes the receipt for a release, given by its entry's id or its number on the hand, or for the last."""
    record = _hand_to_print(ledger, hand)
    releases = enumerate(record.custody.releases, 1)
    found = [each for number, each in releases if which in (None, each.entry.id, str(number))]
    if not found:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such release of held chips.", "release")
    paper = stationery(ledger)
    paper.write(out, receipt(record, found[-1], paper.room))


def print_payment(ledger: Ledger, hand: str, which: int | None, out: Path) -> None:
    """Writes the receipt for one of a hand's payments of a debt, counted from 1, or for the last."""
    payments = (record := _hand_to_print(ledger, hand)).custody.payments
    if not payments:
        raise RunTwiceError("not-found", f"No debt on hand {record.number} has been paid.")
    if which is not None and not 1 <= which <= len(payments):
        raise RunTwiceError("not-found", f"Hand {record.number} has payments 1 to {len(payments)}.", "payment")
    paper = stationery(ledger)
    paper.save(out, payment_sheet(record, payments[which - 1 if which else -1], paper.room))


def print_placard(ledger: Ledger | None, rules: RuleSet, out: Path, currency: str = "") -> None:
    paper = stationery(ledger)
    paper.save(out, placard(rules, paper.room, currency))

"""Records for the tests of exports and documents."""

import io
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from hypothesis import strategies as st
from pypdf import PdfReader

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.entry import GENESIS, Entry, seal, unseal
from runtwice.books.payloads import DisputeStage, Settled
from runtwice.books.proposal import what_if, what_if_awarded
from runtwice.books.record import HandRecord, hand_fields
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.books.staff import Role, Signer
from runtwice.core.hand import FloorRuling
from runtwice.core.settlement import settle
from runtwice.features.corrections.actions import post_correction, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import advance_dispute, open_dispute
from runtwice.features.hands.recording import call_floor, record_hand
from runtwice.features.hands.sheets import write_hands
from runtwice.formats.stored.result import StoredResult
from runtwice.output.signing.keys import new_key
from tests.support.hands import awkward_hands
from tests.support.people import FLOOR, floor_of

ROOM = LedgerInfo(Settings(time_zone="UTC"))
PATRON = Patron("Patron Q", "q@example.com")


def payment(hand, result):
    return Settled(**hand_fields(hand), result=StoredResult.of(result))


def settled(hand):
    """The record of a hand, with no ledger behind it."""
    now = datetime(2026, 6, 1, 21, 30, tzinfo=UTC)
    hand = replace(hand, id="h1", played_at=hand.played_at or now)
    place = {"station": "TEST-1", "sequence": 1, "previous": GENESIS, "revision": 1, "supersedes": None, "version": 1}
    about = {"id": "e1", "kind": "settled", "hand_id": "h1", "number": "TEST-1", "actor": hand.dealer}
    return HandRecord([unseal(seal(Entry(**place, **about, time=now, payload=payment(hand, settle(hand)))))])


def written(writer, *hands):
    """The bytes of an export, and why any hand was left out."""
    out = io.BytesIO()
    left_out = writer(out, map(settled, hands), ROOM)
    return out.getvalue(), [each.message for each in left_out or ()]


def hand_sheets(*hands):
    return written(partial(write_hands, key=new_key("Card room 1")), *hands)[0]


def pages(pdf):
    reader = PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf, strict=True)
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def cancel_at_the_second_step(done, _total):
    if done == 2:
        raise KeyboardInterrupt


def dispute(ledger, record):
    complaint = Complaint("Says it was short.", 25_00, witnesses="Witness W")
    open_dispute(ledger, floor_of(ledger), record.id, complaint, PATRON)
    return advance_dispute(
        ledger, floor_of(ledger), record.id, DisputeStage.RULED, "The camera agrees.", cite="House 16"
    )


def first_board(ledger, record):
    proposal = what_if(record, replace(record.hand, floor=FloorRuling(FLOOR.name, first_board=True)))
    return post_correction(ledger, floor_of(ledger), proposal, "No clear yes.")


def award(ledger, record):
    everything = {record.hand.live[0].seat: sum(record.paid.won.values())}
    record = post_correction(ledger, floor_of(ledger), what_if_awarded(record, everything), "A dead hand.")
    return settle_debt(ledger, floor_of(ledger), record, 1, DebtState.COLLECTED) if record.debts else record


def void(ledger, record):
    return void_hand(ledger, floor_of(ledger), Signer("Manager 1", Role.MANAGER, None), record, "Entered twice.")


def unpaid(ledger, record):
    call_floor(ledger, replace(record.hand, id="", floor=None, action_pending=True), "Too early.")
    return record


# Hands, each with some of the things that can then happen to it.
stories = st.lists(
    st.tuples(awkward_hands(), st.sets(st.sampled_from(range(5))), st.text(st.characters(categories=["L", "P"]))),
    min_size=1,
    max_size=4,
)


def tell(ledger, story):
    for hand, events, name in story:
        record = record_hand(ledger, replace(hand, dealer=name))
        for event in sorted(events):
            record = (unpaid, dispute, first_board, award, void)[event](ledger, record)

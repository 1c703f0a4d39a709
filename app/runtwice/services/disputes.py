"""Taking a dispute from its opening to its final ruling."""

from runtwice.books.disputes import NEXT_STAGES, Complaint, Dispute, Patron
from runtwice.books.payloads import DisputeAdvanced, DisputeOpened, DisputeStage, Erasure
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import strangers
from runtwice.ledger.store import private
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import require
from runtwice.services.hands import hand_called
from runtwice.services.recording import add_to
from runtwice.services.settings import settings_in_force
from runtwice.services.typed_input import typed, typed_amount

_ACTIONS = {
    DisputeStage.HELD: "hold a pot",
    DisputeStage.RULED: "rule on a dispute",
    DisputeStage.APPEALED: "enter an appeal",
    DisputeStage.FINAL: "make a ruling final",
}


def open_dispute(
    ledger: Ledger, by: Signer, hand: str, complaint: Complaint, patron: Patron | None = None
) -> HandRecord:
    """The new dispute is the last of the record's."""
    details = patron and Patron(typed(patron.name, "patron"), typed(patron.contact, "contact"))
    salted = private.salted(details) if details and details != Patron() else None
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "open a dispute")
        record = hand_called(tx, hand)
        refuse(strangers(record.hand, [complaint.seat] if complaint.seat else [], "seat"))
        occurred_at = complaint.occurred_at or record.hand.played_at or record.entries[0].time
        opened = DisputeOpened(
            stage="open",
            summary=typed(complaint.summary, "summary", required=True),
            amount=decimal(typed_amount(complaint.amount, "amount")),
            occurred_at=occurred_at.isoformat(),
            seat=complaint.seat,
            staff=typed(complaint.staff, "staff"),
            witnesses=typed(complaint.witnesses, "witnesses"),
            attempts=typed(complaint.attempts, "attempts"),
            over_threshold=complaint.amount > settings_in_force(tx).dispute_threshold,
            patron_digest=salted.digest if salted else "",
        )
        record = add_to(tx, record, opened, by.name)
        if salted:
            private.keep_patron(tx, record.id, record.disputes[-1].id, salted)
    return record


def advance_dispute(
    ledger: Ledger,
    by: Signer,
    hand: str,
    stage: DisputeStage,
    note: str = "",
    *,
    cite: str = "",
    held: Cents | None = None,
    dispute_id: str | None = None,
) -> HandRecord:
    """Holds the pot (all of it, unless `held` says), rules, appeals, or makes it final.

    A ruling moves no money by itself: post a correction for that.
    """
    with ledger.writing() as tx:
        record = hand_called(tx, hand)
        dispute = dispute_of(record, dispute_id)
        if stage not in NEXT_STAGES[dispute.stage]:
            raise RunTwiceError("wrong-stage", f"This dispute is {dispute.stage}, so it cannot be {stage} now.")
        deciding_appeal = stage is DisputeStage.FINAL and dispute.stage is DisputeStage.APPEALED
        if deciding_appeal:
            require(tx, by, Role.MANAGER, "decide an appeal")
        else:
            require(tx, by, Role.SUPERVISOR, _ACTIONS[stage])
        step = DisputeAdvanced(
            dispute=dispute.id,
            stage=stage,
            note=typed(note, "note", required=deciding_appeal or stage in (DisputeStage.RULED, DisputeStage.APPEALED)),
            cite=typed(cite, "cite"),
            held=decimal(_to_hold(record, dispute, held)) if stage is DisputeStage.HELD else None,
        )
        return add_to(tx, record, step, by.name)


def _to_hold(record: HandRecord, dispute: Dispute, asked: Cents | None) -> Cents:
    if not record.hand.counted:
        if not asked:
            raise RunTwiceError("count-needed", "The hand was not counted, so give the amount that is held.", "held")
        return typed_amount(asked, "held")
    in_the_pots = sum(pot.amount for pot in record.paid.pots) if record.paid else record.hand.total
    free = in_the_pots - (record.held - dispute.held)
    amount = free if asked is None else asked
    if not 0 < amount <= free:
        message = f"The amount held must be more than 0, and at most the {record.hand.money(free)} in the pot."
        raise RunTwiceError("bad-value", message, "held")
    return amount


def dispute_of(record: HandRecord, dispute_id: str | None = None) -> Dispute:
    """By its id or its number on the hand, from 1. Neither is needed where only one is still going on."""
    if dispute_id is None:
        found = [each for each in record.disputes if each.stage is not DisputeStage.FINAL] or list(record.disputes)
    else:
        found = [each for place, each in enumerate(record.disputes, 1) if dispute_id in (each.id, str(place))]
    if not found:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such dispute.", "dispute")
    if len(found) > 1:
        raise RunTwiceError(
            "bad-value", f"Hand {record.number} has {len(record.disputes)} disputes. Say which.", "dispute"
        )
    return found[0]


def patron_details(ledger: Ledger, by: Signer | None, dispute_id: str) -> Patron | None:
    """None if none were given, they were erased, or they were given at another station."""
    with ledger.reading() as tx:
        require(tx, by, Role.SUPERVISOR, "see a patron's details")
        return private.patron_of(tx, dispute_id)


def erase_patron(ledger: Ledger, by: Signer, hand: str, dispute_id: str | None = None) -> HandRecord:
    """The chain keeps only the salted digest, so it still verifies."""
    with ledger.writing() as tx:
        require(tx, by, Role.MANAGER, "erase a patron's details")
        record = hand_called(tx, hand)
        dispute = dispute_of(record, dispute_id)
        if not dispute.patron_digest:
            raise RunTwiceError("not-found", "This dispute holds no personal details.", "dispute")
        private.erase_patron(tx, dispute.id)
        if not dispute.erased:
            record = add_to(tx, record, Erasure(dispute.id), by.name)
    ledger.scrub()
    return record

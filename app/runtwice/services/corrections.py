"""Putting a hand right. Nothing is edited: a new entry reverses the old, and states the new."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import TypedDict

from runtwice.books.debts import DebtState, StoredDebt, write_amounts
from runtwice.books.payloads import Correction, Review, Settled, Void
from runtwice.books.proposal import Proposal
from runtwice.books.record import HandRecord, Status
from runtwice.books.rulings import under_review
from runtwice.books.staff import ApprovalProof, Role, Signer
from runtwice.books.statement import HandFields, Statement, hand_fields
from runtwice.core.hand import FloorRuling
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import balances
from runtwice.features.hands.lookup import changed_meanwhile, hand_called
from runtwice.features.hands.recording import add_to
from runtwice.features.typed_input import storable, typed
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import approval_by, require
from runtwice.services.controls import countersigned, kept_for_review, refuse_own_ruling, second_if_over


def post_correction(
    ledger: Ledger,
    by: Signer,
    proposal: Proposal,
    reason: str,
    debts: Mapping[int, DebtState] | None = None,
    second: Signer | None = None,
) -> HandRecord:
    """Accepts a "what if". A hand that was never paid is finished by it.

    `debts` gives the state of any that are not left outstanding, by their number from 1.
    """
    reason = typed(reason, "reason", required=True)
    states = debts or {}
    if unknown := set(states) - set(range(1, len(proposal.debts) + 1)):
        raise RunTwiceError("not-found", f"This correction has no debt {min(unknown)}.", "debt")
    if DebtState.WRITTEN_OFF in states.values():
        raise RunTwiceError("bad-value", "Post the correction first, and then write the debt off.", "debt")
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "correct a hand")
        record = hand_called(tx, proposal.hand_id)
        _refuse_if_stale(record, proposal)
        old = next(each for each in record.statements if each.entry.id == proposal.replaces[0])
        hand, result = _restated(old, proposal, by, reason), StoredResult.of(proposal.result)
        if not record.rivals:
            finished = Settled(**hand, result=result, reason=reason, signed=approval_by(by))
            return kept_for_review(tx, by, record, add_to(tx, record, finished, by.name, old.entry.id))
        size = proposal.size(record, states)
        correction = Correction(
            **hand,
            **_reversal(old, record, by, reason),
            result=result,
            pushed=write_amounts(proposal.pushed),
            debts=tuple(map(StoredDebt.of, proposal.debts_marked(states))),
            held_for=_held_for(proposal),
            second=second_if_over(tx, by, second, "a correction", size, proposal.hand.currency),
        )
        return kept_for_review(tx, by, record, add_to(tx, record, correction, by.name, old.entry.id))


def _held_for(proposal: Proposal) -> dict[str, dict[int, str]] | None:
    held: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for chips in proposal.held:
        if chips.seat is not None:
            held[chips.dispute][chips.seat] += chips.amount
    return {dispute: write_amounts(amounts) for dispute, amounts in held.items()} or None


def _refuse_if_stale(record: HandRecord, proposal: Proposal) -> None:
    """Of two supervisors who correct one hand at once, the second is sent back to look again."""
    if proposal.is_stale(record):
        raise changed_meanwhile(record)
    if proposal.changes_nothing(record):
        raise RunTwiceError("no-change", "This changes nothing.")


def _restated(old: Statement, proposal: Proposal, by: Signer, reason: str) -> HandFields:
    hand, approval = storable(proposal.hand), old.approval
    if hand.called_off and not old.hand.called_off and hand.floor == old.hand.floor:
        hand = replace(hand, floor=FloorRuling(by.name, reason))  # whoever approved the deal did not call it off
        approval = approval_by(by)
    elif hand.floor and hand.floor != old.hand.floor:
        # A new approval is this supervisor's, whatever name came with it.
        hand = replace(hand, floor=replace(hand.floor, by=by.name, reason=hand.floor.reason or reason))
        approval = approval_by(by)
    if not (proposal.result.decided and (not hand.counted or balances(hand, proposal.result))):
        raise RunTwiceError("unbalanced", "The payouts do not add up to the money on the table.")
    return hand_fields(hand, approval if hand.floor else None, old.earlier_dealers)


class _ReversalFields(TypedDict):
    reason: str
    signed: ApprovalProof
    reverses: dict[int, str]
    sets_aside: tuple[str, ...]


def _reversal(old: Statement, record: HandRecord, by: Signer, reason: str) -> _ReversalFields:
    paid = old.payload.result.pushes if old.payload.result and old in record.payments else {}
    others = tuple(each.entry.id for each in record.rivals if each is not old)
    return {"reason": reason, "signed": approval_by(by), "reverses": write_amounts(paid), "sets_aside": others}


def void_hand(ledger: Ledger, by: Signer, second: Signer, seen: HandRecord, reason: str) -> HandRecord:
    """Takes the hand, as it was `seen`, out of every total. It keeps its number, and no chips move."""
    reason = typed(reason, "reason", required=True)
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "void a hand")
        countersigned(tx, by, second, "a void")
        record = hand_called(tx, seen.id)
        if (record.current.entry.id, len(record.rivals)) != (seen.current.entry.id, len(seen.rivals)):
            raise changed_meanwhile(record)
        if record.status is Status.VOID and len(record.rivals) == 1:
            raise RunTwiceError("void", f"Hand {record.number} is already void.")
        old = record.current
        hand = hand_fields(old.hand, None, old.earlier_dealers)
        void = Void(**hand, **_reversal(old, record, by, reason), second=second.name)
        return kept_for_review(tx, by, record, add_to(tx, record, void, by.name, old.entry.id))


def mark_reviewed(ledger: Ledger, by: Signer, hand: str, note: str = "") -> HandRecord:
    """Takes an override or a flag off the list of what needs attention."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "review a hand")
        record = hand_called(tx, hand)
        refuse_own_ruling(tx, by, under_review(record), Role.SUPERVISOR, "review it")
        return add_to(tx, record, Review(typed(note, "note")), by.name)

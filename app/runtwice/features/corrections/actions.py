"""Putting a hand right. Nothing is edited: a new entry reverses the old, and states the new."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypedDict

from runtwice.books.agreement import count_queries, refuse_other_terms, refuse_unsigned_change
from runtwice.books.controls import correction_size, under_review
from runtwice.books.debts import DebtState, StoredDebt, write_amounts
from runtwice.books.payloads import Correction, Counted, Review, Settled, Void
from runtwice.books.proposal import Proposal, refuse_conflict
from runtwice.books.record import HandFields, HandRecord, Statement, Status, hand_fields, pushes
from runtwice.books.staff import ApprovalProof, Signer
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import balances
from runtwice.core.validation import with_count
from runtwice.features.hands.lookup import changed_meanwhile, hand_called
from runtwice.features.hands.recording import add_to, flag_all, settle_to_store
from runtwice.features.staff.access import approval_by, refuse_auditor
from runtwice.features.staff.controls import HandAction, acting_on, controls_on, countersigned
from runtwice.features.typed_input import storable, typed
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store.database import Ledger

# The table offers it for a minute after Record. The rest is the time that the dealer has to finish it.
LONGEST_TO_PUT_RIGHT = timedelta(minutes=5)


def post_correction(
    ledger: Ledger,
    by: Signer,
    proposal: Proposal,
    reason: str,
    debts: Mapping[int, DebtState] | None = None,
    second: Signer | None = None,
) -> HandRecord:
    with acting_on(ledger, by, proposal.hand_id, Correction.signing) as action:
        return correct(action, proposal, reason, debts or {}, second)


def correct(
    action: HandAction, proposal: Proposal, reason: str, debts: Mapping[int, DebtState], second: Signer | None
) -> HandRecord:
    """Pays the hand as proposed. A hand that was never paid is finished by it.

    `debts` gives the state of any that are not left outstanding, by their number from 1.
    """
    record, by, reason = action.record, action.by, typed(reason, "reason", required=True)
    if unknown := set(debts) - set(range(1, len(proposal.debts) + 1)):
        raise RunTwiceError("not-found", f"This correction has no debt {min(unknown)}.", "debt")
    if DebtState.WRITTEN_OFF in debts.values():
        raise RunTwiceError("bad-value", "Post the correction first, and then write the debt off.", "debt")
    if proposal.is_stale(record):
        raise changed_meanwhile(record)
    if proposal.changes_nothing(record):
        raise RunTwiceError("no-change", "This changes nothing.")
    old = next(each for each in record.statements if each.entry.id == proposal.replaces[0])
    hand, result = _restated(old, proposal, by, reason), StoredResult.of(proposal.result)
    if not record.rivals:
        finished = Settled(**hand, result=result, reason=reason, signed=approval_by(by))
        return action.add(finished, old.entry.id)
    correction = Correction(
        **hand,
        **_reversal(old, record, by, reason),
        result=result,
        pushed=write_amounts(proposal.pushed),
        debts=tuple(map(StoredDebt.of, proposal.debts_marked(debts))),
        held_for=_held_for(proposal),
        second=action.second_if_over(second, "a correction", proposal.size(record, debts), proposal.hand.currency),
    )
    return action.add(correction, old.entry.id)


def _held_for(proposal: Proposal) -> dict[str, dict[int, str]] | None:
    held: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for chips in proposal.held:
        if chips.seat is not None:
            held[chips.dispute][chips.seat] += chips.amount
    return {dispute: write_amounts(amounts) for dispute, amounts in held.items()} or None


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
    with acting_on(ledger, by, seen.id, Void.signing) as action:
        countersigned(action.tx, by, second, "a void", Void.signing)
        record = action.record
        if (record.current.entry.id, len(record.rivals)) != (seen.current.entry.id, len(seen.rivals)):
            raise changed_meanwhile(record)
        if record.status is Status.VOID and len(record.rivals) == 1:
            raise RunTwiceError("void", f"Hand {record.number} is already void.")
        old = record.current
        hand = hand_fields(old.hand, None, old.earlier_dealers)
        void = Void(**hand, **_reversal(old, record, by, reason), second=second.name)
        return action.add(void, old.entry.id)


def mark_reviewed(ledger: Ledger, by: Signer, hand: str, note: str = "") -> HandRecord:
    """Takes an override or a flag off the list of what needs attention."""
    with acting_on(ledger, by, hand, Review.signing) as action:
        action.refuse_own_ruling(under_review(action.record), Review.signing.role, "review it")
        return action.add(Review(typed(note, "note")))


def count_hand(
    ledger: Ledger, name: str, amounts: Sequence[Cents], button: int | None = None, by: str = ""
) -> HandRecord:
    """Gives an uncounted hand its amounts, once. It changes no winner and no verdict."""
    with ledger.writing() as tx:
        refuse_auditor(tx, by)
        record = hand_called(tx, name)
        old, shared = record.current, record.current.result
        refuse_conflict(record)
        if record.status is not Status.UNCOUNTED or shared is None:
            why = "To change its amounts, correct it" if record.counts else "Only an uncounted hand can be counted"
            raise RunTwiceError("not-uncounted", f"Hand {record.number} is {record.status}. {why}.")
        hand = storable(with_count(old.hand, amounts, button))
        result = replace(settle_to_store(hand), verdict=shared.verdict, reasons=shared.reasons)
        counted = Counted(**hand_fields(hand, old.approval, old.earlier_dealers), result=StoredResult.of(result))
        record = add_to(tx, record, counted, typed(by, "by"), old.entry.id)
        queries = list(count_queries(result))
        if any(not each.payload.by_dealer for each in record.corrections if isinstance(each.payload, Correction)):
            queries.append("It was corrected before it was counted. If chips went astray, say what was really pushed.")
        return flag_all(tx, record, queries)


def put_right(ledger: Ledger, hand: Hand, dealer: str, withdrawn: Sequence[str] = ()) -> HandRecord:
    """The dealer's one correction. The chips are still on the table, so nobody owes anything. The floor reviews it."""
    with ledger.writing() as tx:
        record = hand_called(tx, hand.id)
        old = record.current
        hand = storable(replace(hand, rules=old.hand.rules, played_at=old.hand.played_at, floor=old.hand.floor))
        if hand == old.hand:
            return record  # a retry, or nothing was changed
        untouched = isinstance(old.payload, Settled) and not old.payload.reason and not record.disputes
        if not untouched or abs(datetime.now(UTC) - old.entry.time) > LONGEST_TO_PUT_RIGHT:
            raise RunTwiceError("not-allowed", f"Only the floor can change hand {record.number} now.")
        refuse_other_terms(old.hand, hand)
        result = settle_to_store(hand)
        if controls_on(tx, "").needs_second(correction_size(record, hand, pushes(result), pushes(result))):
            raise RunTwiceError("second-needed", "This is over the room's limit for a correction. Call the floor.")
        refuse_unsigned_change(record, hand, result)
        correction = Correction(
            **hand_fields(hand, old.approval, old.earlier_dealers),
            withdrawn=tuple(withdrawn),
            reason="A slip at the table.",
            signed=ApprovalProof.STATED,
            by_dealer=True,
            reverses=write_amounts(old.payload.result.pushes if old.payload.result else {}),
            result=StoredResult.of(result),
            pushed=write_amounts(pushes(result)),
            debts=(),
        )
        record = add_to(tx, record, correction, typed(dealer, "dealer"), old.entry.id)
        return flag_all(tx, record, ["The dealer corrected the hand, with no signature.", *count_queries(result)])

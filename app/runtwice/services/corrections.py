"""Putting a hand right. Nothing is edited: a new entry reverses the old, and states the new."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypedDict

from runtwice.books.debts import DebtState, StoredDebt, write_amounts
from runtwice.books.payloads import Correction, DebtMarked, Review, Settled, Void
from runtwice.books.proposal import Proposal, debts_for
from runtwice.books.record import HandRecord, Status
from runtwice.books.staff import ApprovalProof, Role, Signer, same_name
from runtwice.books.statement import HandFields, Statement, hand_fields
from runtwice.core.hand import FloorRuling
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import balances
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import approval_by, require
from runtwice.services.hands import hand_called, hand_to_change
from runtwice.services.recording import add_to
from runtwice.services.typed_input import storable, typed


def post_correction(
    ledger: Ledger, by: Signer, proposal: Proposal, reason: str, debts: Mapping[int, DebtState] | None = None
) -> HandRecord:
    """Accepts a "what if". A hand that was never paid is finished by it.

    `debts` gives the state of any that are not left outstanding, by their number from 1.
    """
    reason = typed(reason, "reason", required=True)
    states = debts or {}
    if unknown := set(states) - set(range(1, len(proposal.debts) + 1)):
        raise RunTwiceError("not-found", f"This correction has no debt {min(unknown)}.", "debt")
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "correct a hand")
        record = hand_to_change(tx, proposal.hand_id)
        _refuse_if_stale(record, proposal)
        old = next(each for each in record.statements if each.entry.id == proposal.replaces[0])
        hand, result = _restated(old, proposal, by, reason), StoredResult.of(proposal.result)
        if not record.rivals:
            finished = Settled(**hand, result=result, reason=reason, signed=approval_by(by))
            return add_to(tx, record, finished, by.name, old.entry.id)
        owed = (replace(debt, state=states.get(place, debt.state)) for place, debt in enumerate(proposal.debts, 1))
        correction = Correction(
            **hand,
            **_reversal(old, record, by, reason),
            result=result,
            pushed=write_amounts(proposal.pushed),
            debts=tuple(map(StoredDebt.of, owed)),
        )
        return add_to(tx, record, correction, by.name, old.entry.id)


def _refuse_if_stale(record: HandRecord, proposal: Proposal) -> None:
    """Of two supervisors who correct one hand at once, the second is sent back to look again."""
    standing = {each.entry.id for each in record.rivals or [record.current]}
    debts = debts_for(record, proposal.hand, proposal.result, proposal.pushed) if record.rivals else ()
    if standing != set(proposal.replaces) or debts != proposal.debts:
        raise _changed_meanwhile(record)
    as_it_stands = record.hand, record.decided, record.really_pushed
    if len(record.rivals) == 1 and (proposal.hand, proposal.result, proposal.pushed) == as_it_stands:
        raise RunTwiceError("no-change", "This changes nothing.")


def _changed_meanwhile(record: HandRecord) -> RunTwiceError:
    who = record.entries[-1].actor or "Somebody"
    return RunTwiceError("changed-meanwhile", f"{who} has just changed hand {record.number}. Look at it again.")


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
    if same_name(by.name, second.name):
        raise RunTwiceError("not-allowed", "A void needs a second, different person.", "second")
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "void a hand")
        require(tx, second, Role.DEALER, "sign for a void")
        record = hand_to_change(tx, seen.id)
        if (record.current.entry.id, len(record.rivals)) != (seen.current.entry.id, len(seen.rivals)):
            raise _changed_meanwhile(record)
        if record.status is Status.VOID and len(record.rivals) == 1:
            raise RunTwiceError("void", f"Hand {record.number} is already void.")
        old = record.current
        hand = hand_fields(old.hand, None, old.earlier_dealers)
        void = Void(**hand, **_reversal(old, record, by, reason), second=second.name)
        return add_to(tx, record, void, by.name, old.entry.id)


def settle_debt(
    ledger: Ledger, by: Signer, seen: HandRecord, number: int, how: DebtState, note: str = ""
) -> HandRecord:
    """Marks one of the standing correction's debts, by its number from 1."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "settle a debt")
        record = hand_to_change(tx, seen.id)
        if (record.current.entry.id, record.debts) != (seen.current.entry.id, seen.debts):
            raise _changed_meanwhile(record)
        if not 1 <= number <= len(record.debts):
            raise RunTwiceError("not-found", f"Hand {record.number} has no debt {number}.", "debt")
        if record.debts[number - 1].state is how:
            return record
        return add_to(tx, record, DebtMarked(record.current.entry.id, number, how, typed(note, "note")), by.name)


def mark_reviewed(ledger: Ledger, by: Signer, hand: str, note: str = "") -> HandRecord:
    """Takes an override or a flag off the list of what needs attention."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "review a hand")
        return add_to(tx, hand_called(tx, hand), Review(typed(note, "note")), by.name)

"""Putting a hand right. Nothing is edited: a new entry reverses the old, and states the new."""

from collections.abc import Mapping
from dataclasses import replace

from runtwice.books.debts import DebtState, write_amounts, write_debt
from runtwice.books.entry import EntryKind
from runtwice.books.proposal import Proposal, debts_for
from runtwice.books.record import HandRecord, Status
from runtwice.books.staff import Role, Signer, same_name
from runtwice.books.statement import Statement, pushes, state
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import balances
from runtwice.formats.input.fields import Document
from runtwice.ledger.store import chain
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import approval_by, require
from runtwice.services.hands import hand_called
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
        record = hand_called(tx, proposal.hand_id)
        _refuse_if_stale(record, proposal)
        old = next(each for each in record.statements if each.entry.id == proposal.replaces[0])
        payload = _restated(old, proposal, by, reason)
        if record.rivals:
            owed = [replace(debt, state=states.get(place, debt.state)) for place, debt in enumerate(proposal.debts, 1)]
            payload |= _reversal(old, record) | {"pushed": write_amounts(proposal.pushed)}
            payload["debts"] = list(map(write_debt, owed))
        kind = EntryKind.CORRECTION if record.rivals else EntryKind.SETTLED
        return HandRecord([*record.entries, chain.append(tx, kind, by.name, payload, record.id, old.entry.id)])


def _refuse_if_stale(record: HandRecord, proposal: Proposal) -> None:
    """Of two supervisors who correct one hand at once, the second is sent back to look again."""
    standing = {each.entry.id for each in record.rivals or [record.current]}
    debts = debts_for(record, proposal.hand, proposal.result, proposal.pushed) if record.rivals else ()
    if standing != set(proposal.replaces) or debts != proposal.debts:
        raise _changed_meanwhile(record)
    as_it_stands = record.hand, record.paid, record.really_pushed
    if len(record.rivals) == 1 and (proposal.hand, proposal.result, proposal.pushed) == as_it_stands:
        raise RunTwiceError("no-change", "This changes nothing.")


def _changed_meanwhile(record: HandRecord) -> RunTwiceError:
    who = record.entries[-1].actor or "Somebody"
    return RunTwiceError("changed-meanwhile", f"{who} has just changed hand {record.number}. Look at it again.")


def _restated(old: Statement, proposal: Proposal, by: Signer, reason: str) -> Document:
    hand, approval = storable(proposal.hand), old.approval
    if hand.floor and hand.floor != old.hand.floor:
        # A new word from the floor is this supervisor's, whatever name came with it.
        hand = replace(hand, floor=replace(hand.floor, by=by.name, reason=hand.floor.reason or reason))
        approval = approval_by(by)
    if not (proposal.result.paid and balances(hand, proposal.result)):
        raise RunTwiceError("unbalanced", "The payouts do not add up to the money on the table.")
    payload = state(hand, proposal.result, approval if hand.floor else None, old.earlier_dealers)
    return payload | {"reason": reason, "signed": str(approval_by(by))}


def _reversal(old: Statement, record: HandRecord) -> Document:
    paid = old.result if old.result and old.result.paid else None
    others = [each.entry.id for each in record.rivals if each is not old]
    return {"reverses": write_amounts(pushes(paid) if paid else {})} | ({"sets_aside": others} if others else {})


def void_hand(ledger: Ledger, by: Signer, second: Signer, seen: HandRecord, reason: str) -> HandRecord:
    """Takes the hand, as it was `seen`, out of every total. It keeps its number, and no chips move."""
    reason = typed(reason, "reason", required=True)
    if same_name(by.name, second.name):
        raise RunTwiceError("not-allowed", "A void needs a second, different person.", "second")
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "void a hand")
        require(tx, second, Role.DEALER, "sign for a void")
        record = hand_called(tx, seen.id)
        if (record.current.entry.id, len(record.rivals)) != (seen.current.entry.id, len(seen.rivals)):
            raise _changed_meanwhile(record)
        if record.status is Status.VOID and len(record.rivals) == 1:
            raise RunTwiceError("void", f"Hand {record.number} is already void.")
        old = record.current
        payload = state(old.hand, None, None, old.earlier_dealers) | _reversal(old, record)
        payload |= {"reason": reason, "signed": str(approval_by(by)), "second": second.name}
        entry = chain.append(tx, EntryKind.VOID, by.name, payload, record.id, old.entry.id)
        return HandRecord([*record.entries, entry])


def settle_debt(
    ledger: Ledger, by: Signer, seen: HandRecord, number: int, how: DebtState, note: str = ""
) -> HandRecord:
    """Marks one of the standing correction's debts, by its number from 1."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "settle a debt")
        record = hand_called(tx, seen.id)
        if (record.current.entry.id, record.debts) != (seen.current.entry.id, seen.debts):
            raise _changed_meanwhile(record)
        if not 1 <= number <= len(record.debts):
            raise RunTwiceError("not-found", f"Hand {record.number} has no debt {number}.", "debt")
        if record.debts[number - 1].state is how:
            return record
        payload = {
            "correction": record.current.entry.id,
            "debt": number,
            "state": str(how),
            "note": typed(note, "note"),
        }
        return add_to(tx, record, EntryKind.DEBT, by.name, payload)


def mark_reviewed(ledger: Ledger, by: Signer, hand: str, note: str = "") -> HandRecord:
    """Takes an override or a flag off the list of what needs attention."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "review a hand")
        return add_to(tx, hand_called(tx, hand), EntryKind.REVIEW, by.name, {"note": typed(note, "note")})

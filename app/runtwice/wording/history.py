"""A hand's history in words, and its whole record as JSON."""

from collections.abc import Iterable

from runtwice.books.debts import Debt, DebtState, party
from runtwice.books.disputes import DisputeStage
from runtwice.books.entry import Entry, EntryKind
from runtwice.books.record import HandRecord
from runtwice.books.statement import Statement, pushes
from runtwice.core.hand import Hand
from runtwice.core.language import sentence
from runtwice.formats.stored.result import cents
from runtwice.wording.terms import debt_state_name, proof_name

_PLAIN = {
    EntryKind.FLOOR_CALL: "Floor called.",
    EntryKind.PARKED: "Parked, unpaid.",
    EntryKind.ABANDONED: "Abandoned.",
    EntryKind.FLAG: "Flagged for the floor.",
    EntryKind.REVIEW: "Reviewed.",
    EntryKind.ERASURE: "The patron's details were erased.",
}
_STAGES = {
    DisputeStage.OPEN: "Dispute opened{over}: {summary}",
    DisputeStage.HELD: "{held} of the pot held.",
    DisputeStage.RULED: "Ruled{cite}.",
    DisputeStage.APPEALED: "Appealed.",
    DisputeStage.FINAL: "Made final{cite}.",
}


def in_words(record: HandRecord, entry: Entry) -> str:
    payload = entry.payload
    remark = payload.get("note") or (f"Reason: {payload['reason']}" if "reason" in payload else "")
    return f"{_what_happened(record, entry)} {remark}".strip()


def debt_in_words(hand: Hand, debt: Debt) -> str:
    debtor, creditor, amount = party(debt.debtor), party(debt.creditor), hand.money(debt.amount)
    # With no currency sign, "owes seat 1 60" would run two numbers together.
    return sentence(f"{debtor} owes {creditor} {amount}" if hand.currency else f"{debtor} owes {amount} to {creditor}")


def lapsing(hand: Hand, debts: Iterable[Debt]) -> str:
    """What a void does to these debts, if anything."""
    owed = "; ".join(debt_in_words(hand, debt) for debt in debts if debt.state is DebtState.OUTSTANDING)
    return f"Outstanding debts lapse: {owed}." if owed else ""


def _what_happened(record: HandRecord, entry: Entry) -> str:
    payload, hand = entry.payload, record.hand
    match entry.kind:
        case EntryKind.SETTLED:
            return f"Settled: {_payouts(Statement(entry))}.{_floor_word(Statement(entry))}"
        case EntryKind.APPROVAL:
            return _floor_word(Statement(entry)).strip()
        case EntryKind.CORRECTION:
            debts = record.debts_by_entry[entry.id]
            owed = "".join(f" {debt_in_words(hand, debt)}." for debt in debts)
            conflict = " This ends a conflict." if "sets_aside" in payload else ""
            return f"Corrected: {_payouts(Statement(entry))}.{owed}{conflict}"
        case EntryKind.VOID:
            lapsed = lapsing(hand, record.debts_by_entry.get(entry.supersedes or "", ()))
            return f"Voided, with {payload['second']} as the second signature. {lapsed}".strip()
        case EntryKind.DEBT if payload["correction"] in record.debts_by_entry:
            debt = record.debts_by_entry[payload["correction"]][payload["debt"] - 1]
            return f"{debt_in_words(hand, debt)}: {debt_state_name(DebtState(payload['state']))}."
        case EntryKind.DISPUTE:
            amount, held = (cents(payload.get(key, "0")) for key in ("amount", "held"))
            amounts = {"over": f" over {hand.money(amount)}" if amount else "", "held": hand.money(held)}
            cite = f" under {payload['cite']}" if payload.get("cite") else ""
            return _STAGES[DisputeStage(payload["stage"])].format(summary=payload.get("summary"), cite=cite, **amounts)
    return _PLAIN.get(entry.kind, f"{sentence(entry.kind)}.")


def _payouts(statement: Statement) -> str:
    paid = pushes(statement.result) if statement.result else {}
    return ", ".join(f"{statement.hand.money(amount)} to seat {seat}" for seat, amount in paid.items() if amount)


def _floor_word(statement: Statement) -> str:
    if not (floor := statement.hand.floor) or not statement.approval:
        return ""
    word = "ruled on the first board alone" if floor.first_board else "approved"
    return f" {floor.by} {word} ({proof_name(statement.approval)})" + (f": {floor.reason}" if floor.reason else ".")


def office_entry_in_words(entry: Entry) -> str:
    """An entry about the room, and not about a hand."""
    payload = entry.payload
    match entry.kind:
        case EntryKind.STAFF:
            return f"{payload['name']} ({payload['role']}): {payload['change']}."
        case EntryKind.WRONG_PIN:
            return "A wrong PIN was tried."
        case EntryKind.HOUSE_RULES:
            return f"Saved version {payload['rules']['version']} of the rule set {payload['rules']['name']}."
        case EntryKind.TABLE_RULES:
            before = f" from {payload['from']}" if payload["from"] else ""
            return f"Changed the rule set of {payload['table'] or 'the table'}{before} to {payload['to']}."
        case EntryKind.ENROLMENT:
            return f"{payload['table']}: {payload['change']}."
        case EntryKind.SET_ASIDE:
            return f"Set aside entry {payload['sequence']} of station {payload['station']}. {payload['why']}"
        case EntryKind.RESOLUTION:
            outcome = "counted" if payload["counted"] else "left out"
            return f"Resolved conflict {payload['about'][:12]}: {outcome}. Reason: {payload['reason']}"
    return "Changed the settings."

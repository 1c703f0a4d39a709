"""A hand's history in words, and its whole record as JSON."""

from collections.abc import Iterable
from dataclasses import asdict

from runtwice.books.debts import Debt, DebtState, party, write_debt
from runtwice.books.disputes import Dispute, Stage
from runtwice.books.entry import Entry, EntryKind
from runtwice.books.record import HandRecord
from runtwice.books.statement import Approval, Statement, pushes
from runtwice.core.hand import Hand
from runtwice.core.language import sentence
from runtwice.core.money import decimal
from runtwice.formats.fields import Document
from runtwice.formats.hand_file import write_hand
from runtwice.formats.result_json import cents, write_result
from runtwice.formats.rule_file import built_in, built_in_names, write_rules

DEBT_STATES = {
    DebtState.OUTSTANDING: "outstanding",
    DebtState.COLLECTED: "collected",
    DebtState.PAID_BY_HOUSE: "paid by the house",
}
APPROVALS = {Approval.PIN: "given by PIN", Approval.STATED: "stated, with no PIN"}

_PLAIN = {
    EntryKind.FLOOR_CALL: "Floor called.",
    EntryKind.PARKED: "Parked, unpaid.",
    EntryKind.ABANDONED: "Abandoned.",
    EntryKind.FLAG: "Flagged for the floor.",
    EntryKind.REVIEW: "Reviewed.",
    EntryKind.ERASURE: "The patron's details were erased.",
}
_STAGES = {
    Stage.OPEN: "Dispute opened{over}: {summary}",
    Stage.HELD: "{held} of the pot held.",
    Stage.RULED: "Ruled{cite}.",
    Stage.APPEALED: "Appealed.",
    Stage.FINAL: "Made final{cite}.",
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
            return f"{debt_in_words(hand, debt)}: {DEBT_STATES[DebtState(payload['state'])]}."
        case EntryKind.DISPUTE:
            amount, held = (cents(payload.get(key, "0")) for key in ("amount", "held"))
            amounts = {"over": f" over {hand.money(amount)}" if amount else "", "held": hand.money(held)}
            cite = f" under {payload['cite']}" if payload.get("cite") else ""
            return _STAGES[Stage(payload["stage"])].format(summary=payload.get("summary"), cite=cite, **amounts)
    return _PLAIN.get(entry.kind, f"{sentence(entry.kind)}.")


def _payouts(statement: Statement) -> str:
    paid = pushes(statement.result) if statement.result else {}
    return ", ".join(f"{statement.hand.money(amount)} to seat {seat}" for seat, amount in paid.items() if amount)


def _floor_word(statement: Statement) -> str:
    if not (floor := statement.hand.floor) or not statement.approval:
        return ""
    word = "ruled on the first board alone" if floor.first_board else "approved"
    return f" {floor.by} {word} ({APPROVALS[statement.approval]})" + (f": {floor.reason}" if floor.reason else ".")


def write_record(record: HandRecord) -> Document:
    """The result that stands, with the hand under `hand` in a form that `settle` takes again."""
    hand, result = record.hand, record.current.result
    shipped = hand.rules.name in built_in_names() and hand.rules == built_in(hand.rules.name)
    return (write_result(result) if result else {}) | {
        "id": record.id,
        "number": record.number,
        "status": str(record.status),
        "concerns": list(map(str, record.concerns)),
        "approval": record.original and record.original.approval,
        "hand": write_hand(hand) | ({} if shipped else {"rules": write_rules(hand.rules)}),
        "rule_set": write_rules(hand.rules),
        "disputes": list(map(write_dispute, record.disputes)),
        "debts": list(map(write_debt, record.debts)),
        "history": [
            {"entry": entry.id, "kind": str(entry.kind), "time": entry.time.isoformat(), "by": entry.actor}
            | {"text": in_words(record, entry), "digest": entry.digest}
            for entry in record.entries
        ],
    }


def write_dispute(dispute: Dispute) -> Document:
    complaint = dispute.complaint
    return asdict(complaint) | {
        "id": dispute.id,
        "stage": str(dispute.stage),
        "amount": decimal(complaint.amount),
        "occurred_at": complaint.occurred_at and complaint.occurred_at.isoformat(),
        "held": decimal(dispute.held),
        "over_threshold": dispute.over_threshold,
        "erased": dispute.erased,
        "steps": [
            asdict(step) | {"stage": str(step.stage), "time": step.time.isoformat(), "held": decimal(step.held)}
            for step in dispute.steps
        ],
    }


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

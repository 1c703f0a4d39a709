"""A hand's whole record as JSON: what `show --json` prints, and an export's line."""

from dataclasses import asdict

from runtwice.books.debts import write_debt
from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord
from runtwice.core.money import decimal
from runtwice.formats.input.fields import Document
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.result import write_result
from runtwice.formats.stored.rules import write_rules
from runtwice.wording.history import in_words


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

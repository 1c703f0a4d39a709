"""A hand's whole record as JSON: what `show --json` prints, and an export's line."""

from collections.abc import Mapping
from dataclasses import asdict

import msgspec

from runtwice.books.custody import by_seat
from runtwice.books.debts import Debt, StoredDebt
from runtwice.books.disputes import Dispute
from runtwice.books.payloads import Correction, Settled
from runtwice.books.record import HandRecord, Statement
from runtwice.core.money import Cents, decimal
from runtwice.core.rule_set import RuleSet
from runtwice.features.corrections.words import changes_made
from runtwice.features.hands.history import in_words
from runtwice.formats.input.fields import Document
from runtwice.formats.input.rule_file import built_in_names, built_in_versions
from runtwice.formats.stored.result import printed
from runtwice.formats.stored.values import plain


def write_record(record: HandRecord) -> Document:
    """The result that stands, with the hand under `hand` in a form that `settle` takes again."""
    written: Document = plain(_standing(record))
    return written


def whole_record(record: HandRecord) -> Document:
    """The standing result, with the figures from before each correction or void. It holds structs, for msgspec."""
    superseded = record.original if record.original is not record.current else None
    corrections = [_stated(record, each) for each in record.corrections]
    return _standing(record) | {"original": superseded and _stated(record, superseded), "corrections": corrections}


def _standing(record: HandRecord) -> Document:
    payload = record.current.payload
    rules = msgspec.json.decode(payload.rules)
    return (printed(payload.result) if payload.result else {}) | {
        "id": record.id,
        "number": record.number,
        "status": record.status,
        "counted": payload.hand.counted,
        "concerns": record.concerns,
        "approval": record.original and record.original.approval,
        "hand": payload.hand if _is_shipped(payload.rule_set) else msgspec.to_builtins(payload.hand) | {"rules": rules},
        "rule_set": rules,
        "disputes": [write_dispute(record, each) for each in record.disputes],
        "debts": list(map(write_debt, record.debts)),
        "names": {str(seat): name for seat, name in sorted(record.names.items())},
        "history": [
            {"entry": entry.id, "kind": entry.kind, "time": entry.time.isoformat(), "by": entry.actor}
            | {"text": in_words(record, entry), "digest": entry.digest, "unsigned": entry.unsigned}
            | ({"changes": [each._asdict() for each in changes]} if (changes := changes_made(record, entry)) else {})
            for entry in record.entries
        ],
    }


def write_debt(debt: Debt) -> Document:
    written: Document = plain(StoredDebt.of(debt))
    return written | {"outstanding": decimal(debt.outstanding)}


def _is_shipped(rules: RuleSet) -> bool:
    """Whether RunTwice ships these rules, now or in an earlier version, so that their name can stand for them."""
    return rules.name in built_in_names() and rules in built_in_versions(rules.name)


def _stated(record: HandRecord, statement: Statement) -> Document:
    entry, payload = statement.entry, statement.payload
    written: Document = {
        "entry": entry.id,
        "time": entry.time.isoformat(),
        "by": entry.actor,
        "unsigned": entry.unsigned,
    }
    if isinstance(payload, Settled | Correction) and payload.reason:
        written["reason"] = payload.reason
    written |= {"hand": payload.hand, "result": printed(payload.result) if payload.result else None}
    if isinstance(payload, Correction):
        written["pushed"] = {str(seat): amount for seat, amount in payload.pushed.items()}
        written["debts"] = list(map(write_debt, record.debts_by_entry[entry.id]))
        written["second"] = payload.second
    return written


def write_dispute(record: HandRecord, dispute: Dispute) -> Document:
    complaint, filed = dispute.complaint, dispute.filing
    return asdict(complaint) | {
        "id": dispute.id,
        "stage": dispute.stage,
        "amount": decimal(complaint.amount),
        "occurred_at": complaint.occurred_at and complaint.occurred_at.isoformat(),
        "held": decimal(dispute.held),
        "over_threshold": dispute.over_threshold,
        "erased": dispute.erased,
        "steps": [asdict(step) | {"time": step.time.isoformat(), "held": decimal(step.held)} for step in dispute.steps],
        "held_for": _amounts(by_seat(record.custody.held_in(dispute.id))),
        "releases": [
            {
                "number": number,
                "time": each.entry.time.isoformat(),
                "by": each.entry.actor,
                "unsigned": each.entry.unsigned,
                "to": _amounts(each.to),
            }
            for number, each in enumerate(record.custody.releases, 1)
            if each.dispute == dispute.id
        ],
        "acknowledged": filed.acknowledged,
        "reported_at": filed.reported_at and filed.reported_at.isoformat(),
        "case_number": filed.case_number,
        "camera": filed.camera,
        "video": "saved" if filed.video_saved else "none" if filed.no_video else "unsaved",
        "erased_seats": dispute.erased_seats,
    }


def _amounts(amounts: Mapping[int | None, Cents]) -> list[Document]:
    return [{"seat": seat, "amount": decimal(amounts[seat])} for seat in sorted(amounts, key=lambda seat: seat or 0)]

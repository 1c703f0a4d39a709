"""A hand's whole record as JSON: what `show --json` prints, and an export's line."""

import msgspec

from runtwice.books.debts import Debt, StoredDebt
from runtwice.books.payloads import Correction, Settled
from runtwice.books.record import HandRecord
from runtwice.books.statement import Statement
from runtwice.core.money import decimal
from runtwice.core.rule_set import RuleSet
from runtwice.exports.dispute_json import write_dispute
from runtwice.formats.input.fields import Document
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.stored.result import printed
from runtwice.formats.stored.values import plain
from runtwice.wording.changes import changes_made
from runtwice.wording.history import in_words


def write_record(record: HandRecord) -> Document:
    """The result that stands, with the hand under `hand` in a form that `settle` takes again."""
    written: Document = plain(_standing(record))
    return written


def whole_record(record: HandRecord) -> Document:
    """That, and the figures from before each correction or void. It holds structs, for msgspec to encode."""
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
    return rules.name in built_in_names() and rules == built_in(rules.name)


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

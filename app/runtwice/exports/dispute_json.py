"""A dispute as JSON: within its hand, and as a line of the register."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime

from runtwice.books.custody import by_seat
from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.money import Cents, decimal
from runtwice.formats.input.fields import Document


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
        "reported_at": filed.reported_at and filed.reported_at.isoformat(),
        "case_number": filed.case_number,
        "camera": filed.camera,
        "video": "saved" if filed.video_saved else "none" if filed.no_video else "unsaved",
        "erased_seats": dispute.erased_seats,
    }


def write_register_line(record: HandRecord, number: int, dispute: Dispute, settings: Settings) -> Document:
    """With what depends on the room's settings and the time, which a hand's own JSON never does."""
    hand = record.current.payload.hand
    where = {"hand": record.id, "number": record.number, "dispute": number, "table": hand.table}
    return (
        where
        | write_dispute(record, dispute)
        | {
            "currency": hand.currency,
            "unreported": dispute.unreported,
            "video_due": dispute.video_due(settings.video_days).isoformat(),
            "video_overdue": dispute.video_overdue(settings.video_days, datetime.now(UTC)),
            "to_do": dispute.needs_something,
        }
    )


def _amounts(amounts: Mapping[int | None, Cents]) -> list[Document]:
    return [{"seat": seat, "amount": decimal(amounts[seat])} for seat in sorted(amounts, key=lambda seat: seat or 0)]

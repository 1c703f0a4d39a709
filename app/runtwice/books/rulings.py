"""Who has ruled on a hand, so that a room can keep them from judging their own rulings."""

from collections.abc import Iterable, Sequence

from runtwice.books import payloads
from runtwice.books.disputes import Dispute
from runtwice.books.entry import Entry
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord


def under_review(record: HandRecord) -> set[str]:
    """Those whose rulings a review of the hand would pass. A new flag on a reviewed hand questions the old ones."""
    reviews = [place for place, entry in enumerate(record.entries) if isinstance(entry.payload, payloads.Review)]
    return _rulers(record.entries[max(reviews, default=0) :]) or _rulers(record.entries)


def disputed(record: HandRecord, dispute: Dispute) -> set[str]:
    """Those whose rulings came before the complaint, or once there is an appeal, before that."""
    last = max(place for place, entry in enumerate(record.entries) if _contests(entry, dispute))
    return _rulers(record.entries[:last])


def _contests(entry: Entry, dispute: Dispute) -> bool:
    if isinstance(step := entry.payload, payloads.DisputeAdvanced):
        return step.dispute == dispute.id and step.stage is DisputeStage.APPEALED
    return entry.id == dispute.id


def _rulers(entries: Sequence[Entry]) -> set[str]:
    return {name for entry in entries for name in _ruled_by(entry)}


def _ruled_by(entry: Entry) -> Iterable[str]:
    if entry.moves_house_money:
        return [entry.actor]
    match said := entry.payload:
        case payloads.Settled():
            rulings = said.hand.floor, *(incident.ruling for incident in said.hand.incidents)
            return [*([entry.actor] if said.reason else []), *(each.by for each in rulings if each)]
        case payloads.Approved() | payloads.Void():
            return [entry.actor]
        case payloads.Agreed() if said.signed:
            return [entry.actor]
        case payloads.Correction() if not said.by_dealer:
            return [entry.actor]
        case payloads.DisputeAdvanced() if said.stage is DisputeStage.RULED:
            return [entry.actor]
    return []

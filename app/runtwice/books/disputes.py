"""A dispute over a hand: open, pot held, ruled, appealed, final."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from runtwice.books.entry import Entry, EntryKind
from runtwice.core.money import Cents
from runtwice.formats.stored.result import cents


class DisputeStage(StrEnum):
    OPEN = "open"
    HELD = "held"
    RULED = "ruled"
    APPEALED = "appealed"
    FINAL = "final"


NEXT_STAGES = {
    DisputeStage.OPEN: (DisputeStage.HELD, DisputeStage.RULED),
    DisputeStage.HELD: (DisputeStage.HELD, DisputeStage.RULED),
    DisputeStage.RULED: (DisputeStage.APPEALED, DisputeStage.FINAL),
    DisputeStage.APPEALED: (DisputeStage.HELD, DisputeStage.FINAL),
    DisputeStage.FINAL: (),
}


@dataclass(frozen=True, slots=True)
class Patron:
    """Personal details. They are kept outside the chain, so that they can be erased."""

    name: str = ""
    contact: str = ""


@dataclass(frozen=True, slots=True)
class Complaint:
    """What regulators ask to be written down, but for the patron. The action taken is each later step's note."""

    summary: str
    amount: Cents = 0
    occurred_at: datetime | None = None  # None: when the hand was played
    seat: int | None = None
    staff: str = ""
    witnesses: str = ""
    attempts: str = ""  # to resolve it


@dataclass(frozen=True, slots=True)
class DisputeStep:
    stage: DisputeStage
    by: str
    time: datetime
    note: str = ""
    cite: str = ""
    held: Cents = 0


@dataclass(frozen=True, slots=True)
class Dispute:
    id: str
    complaint: Complaint
    over_threshold: bool  # by the room's threshold on the day
    patron_digest: str
    steps: tuple[DisputeStep, ...]
    erased: bool = False

    @property
    def stage(self) -> DisputeStage:
        stages = [step.stage for step in self.steps]
        if DisputeStage.FINAL in stages:
            return DisputeStage.FINAL
        # A pot may be held again during an appeal, which does not end the appeal.
        return DisputeStage.APPEALED if DisputeStage.APPEALED in stages else stages[-1]

    @property
    def is_open(self) -> bool:
        return self.stage not in (DisputeStage.RULED, DisputeStage.FINAL)

    @property
    def held(self) -> Cents:
        """A ruling releases the pot."""
        return self.steps[-1].held if self.is_open else 0


def disputes_in(entries: Iterable[Entry]) -> tuple[Dispute, ...]:
    found: dict[str, Dispute] = {}
    for entry in entries:
        if entry.kind not in (EntryKind.DISPUTE, EntryKind.ERASURE):
            continue
        if entry.payload.get("stage") == DisputeStage.OPEN:
            found[entry.id] = _opened(entry)
        elif dispute := found.get(entry.payload["dispute"]):  # its opening may not have synced yet
            if entry.kind is EntryKind.ERASURE:
                found[dispute.id] = replace(dispute, erased=True)
            else:
                found[dispute.id] = replace(dispute, steps=(*dispute.steps, _step(entry)))
    return tuple(found.values())


def _opened(entry: Entry) -> Dispute:
    form = entry.payload
    complaint = Complaint(
        summary=form["summary"],
        amount=cents(form["amount"]),
        occurred_at=datetime.fromisoformat(form["occurred_at"]),
        seat=form["seat"],
        staff=form["staff"],
        witnesses=form["witnesses"],
        attempts=form["attempts"],
    )
    return Dispute(entry.id, complaint, form["over_threshold"], form["patron_digest"], (_step(entry),))


def _step(entry: Entry) -> DisputeStep:
    step = entry.payload
    held = cents(step.get("held", "0"))
    return DisputeStep(
        DisputeStage(step["stage"]), entry.actor, entry.time, step.get("note", ""), step.get("cite", ""), held
    )

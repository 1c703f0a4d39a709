"""A dispute over a hand: open, pot held, ruled, appealed, final."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto

from runtwice.books import payloads
from runtwice.books.custody import HeldChips
from runtwice.books.debts import stored_amounts
from runtwice.books.entry import Entry
from runtwice.books.payloads import DisputeAdvanced, DisputeFiled, DisputeOpened, DisputeOutcome, DisputeStage
from runtwice.books.second_thoughts import chips_moved
from runtwice.books.settings import Settings
from runtwice.core.money import Cents
from runtwice.formats.stored.values import cents, moment_of, optional_cents

_NEXT_STAGES = {
    DisputeStage.OPEN: (DisputeStage.HELD, DisputeStage.RULED),
    DisputeStage.HELD: (DisputeStage.HELD, DisputeStage.RULED),
    DisputeStage.RULED: (DisputeStage.APPEALED, DisputeStage.FINAL),
    DisputeStage.APPEALED: (DisputeStage.HELD, DisputeStage.FINAL),
    DisputeStage.FINAL: (DisputeStage.APPEALED,),
}


class Duty(Enum):
    """Something that the room has still to do about a dispute."""

    ACKNOWLEDGE = auto()
    REPORT = auto()
    DECIDE = auto()


@dataclass(frozen=True, slots=True)
class Patron:
    """A patron's personal details. They are kept outside the chain, so that they can be erased."""

    name: str = ""
    contact: str = ""


@dataclass(frozen=True, slots=True)
class Complaint:
    """What regulators ask to be written down of a dispute, but for the patron's details."""

    summary: str
    amount: Cents = 0
    occurred_at: datetime | None = None  # None: when the hand was played
    seat: int | None = None
    staff: str = ""
    witnesses: str = ""
    attempts: str = ""  # to resolve it


@dataclass(frozen=True, slots=True)
class DisputeStep:
    """One step of a dispute, and who took it."""

    stage: DisputeStage
    by: str
    time: datetime
    note: str = ""
    cite: str = ""
    held: Cents = 0
    unsigned: bool = False
    outcome: DisputeOutcome | None = None
    rule: str = ""


@dataclass(frozen=True, slots=True)
class Dispute:
    """A patron's complaint, with every step since."""

    id: str
    complaint: Complaint
    over_threshold: bool  # the most that was claimed, held or moved has reached the room's threshold
    patron_digest: str
    steps: tuple[DisputeStep, ...]
    filing: DisputeFiled  # empty until something is filed
    erased: bool = False
    appealed_at: int = 0  # the revision of its first appeal
    appeal_decided: bool = False
    erased_seats: tuple[int, ...] = ()  # the seats that were known to be the patron's
    held: Cents = 0
    threshold: Cents | None = None  # the room's, on the day
    corrected: bool = False  # the floor has corrected or finished the hand over it

    @property
    def stage(self) -> DisputeStage:
        if self.appealed_at:  # a pot may be held again during an appeal, which does not end it
            return DisputeStage.FINAL if self.appeal_decided else DisputeStage.APPEALED
        stages = [step.stage for step in self.steps]
        return DisputeStage.FINAL if DisputeStage.FINAL in stages else stages[-1]

    @property
    def next_stages(self) -> tuple[DisputeStage, ...]:
        """The stages that may follow. The patron has one appeal, even after the ruling was called final."""
        return () if self.appeal_decided else _NEXT_STAGES[self.stage]

    @property
    def is_open(self) -> bool:
        return self.stage not in (DisputeStage.RULED, DisputeStage.FINAL)

    @property
    def decisions(self) -> list[DisputeStep]:
        """Its ruling or withdrawal, any appeal, and the answer to that. To make a ruling final decides nothing anew."""
        rulings = [step for step in self.steps if step.stage is DisputeStage.RULED]
        finals = [step for step in self.steps if step.stage is DisputeStage.FINAL]
        appeal = [self.appeal] if self.appeal else []
        return [*(rulings or finals[:1]), *appeal, *(finals[-1:] if self.appeal_decided else ())]

    @property
    def ruling(self) -> DisputeStep | None:
        """The step that decided it, unless it waits for a decision."""
        return None if self.is_open else self.decisions[-1]

    @property
    def appeal(self) -> DisputeStep | None:
        return next((step for step in self.steps if step.stage is DisputeStage.APPEALED), None)

    @property
    def is_withdrawn(self) -> bool:
        return self.ruling is not None and self.ruling.outcome is DisputeOutcome.WITHDRAWN

    @property
    def happened(self) -> datetime:
        """When it happened, but no later than the complaint, so that a mistyped date cannot put off the video."""
        opened = self.steps[0].time
        return min(self.complaint.occurred_at or opened, opened)

    @property
    def unreported(self) -> bool:
        return self.over_threshold and self.filing.reported_at is None

    @property
    def video_unsaved(self) -> bool:
        return not (self.filing.video_saved or self.filing.no_video)

    @property
    def needs_something(self) -> bool:
        return self.is_open or self.held > 0 or self.unreported or self.video_unsaved

    def duties(self, settings: Settings) -> dict[Duty, datetime | None]:
        """What is still to be done, and by when if the room has set a time. A decision acknowledges the complaint."""

        def due(minutes: int | None, since: DisputeStep = self.steps[0]) -> datetime | None:
            return since.time + timedelta(minutes=minutes) if minutes else None

        duties = {}
        if settings.acknowledge_within and self.is_open and not (self.filing.acknowledged or self.appeal):
            duties[Duty.ACKNOWLEDGE] = due(settings.acknowledge_within)
        if self.unreported:
            duties[Duty.REPORT] = due(settings.report_within)
        if self.is_open:
            duties[Duty.DECIDE] = due(settings.decide_within, self.appeal or self.steps[0])
        return duties

    def involving(self, amount: Cents) -> "Dispute":
        """The dispute once this much is claimed, held or moved. It stays over the threshold whatever follows."""
        reached = self.threshold is not None and amount >= self.threshold
        return replace(self, over_threshold=self.over_threshold or reached)

    def video_due(self, video_days: int) -> datetime:
        return self.happened + timedelta(days=video_days)

    def video_overdue(self, video_days: int, now: datetime) -> bool:
        return self.video_unsaved and now > self.video_due(video_days)


def disputes_in(entries: Iterable[Entry], held_chips: Iterable[HeldChips]) -> tuple[Dispute, ...]:
    """The disputes among a hand's entries. A step whose opening has not synced yet is passed over."""
    found: dict[str, Dispute] = {}
    complained_of: dict[str, dict[int, Cents]] = {}  # the payouts, so that small corrections add up
    for entry in entries:
        match said := entry.payload:
            case DisputeOpened():
                found[entry.id] = _opened(entry, said)
            case DisputeAdvanced() if dispute := found.get(said.dispute):
                found[dispute.id] = _advanced(dispute, entry, said)
            case payloads.Settled() | payloads.Correction() if said.reason:
                replaced = stored_amounts(said.reverses) if isinstance(said, payloads.Correction) else {}
                owed = sum(cents(debt.amount) for debt in said.debts) if isinstance(said, payloads.Correction) else 0
                # It answers the disputes that are open, or else the latest, which may have been ruled on first.
                for dispute in [each for each in found.values() if each.is_open] or list(found.values())[-1:]:
                    moved = chips_moved(complained_of.setdefault(dispute.id, replaced), said.result.pushes)
                    found[dispute.id] = replace(dispute.involving(max(moved, owed)), corrected=True)
            case payloads.Erasure() if dispute := found.get(said.dispute):
                own = [dispute.complaint.seat] if dispute.complaint.seat else []  # it may be given a name later
                seats = tuple(sorted({*dispute.erased_seats, *said.seats, *own}))
                found[dispute.id] = replace(dispute, erased=True, erased_seats=seats)
            case DisputeFiled() if dispute := found.get(said.dispute):
                complaint = replace(dispute.complaint, seat=dispute.complaint.seat or said.seat)
                found[dispute.id] = replace(dispute, complaint=complaint, filing=said)
    for chips in held_chips:
        if dispute := found.get(chips.dispute):
            found[dispute.id] = replace(dispute, held=dispute.held + chips.amount)
    return tuple(found.values())


def _opened(entry: Entry, said: DisputeOpened) -> Dispute:
    people = said.seat, said.staff, said.witnesses, said.attempts
    return Dispute(
        entry.id,
        Complaint(said.summary, cents(said.amount), moment_of(said.occurred_at), *people),
        said.over_threshold,
        said.patron_digest,
        (DisputeStep(DisputeStage.OPEN, entry.actor, entry.time, unsigned=entry.unsigned),),
        DisputeFiled(entry.id),
        threshold=optional_cents(said.threshold),
    )


def _advanced(dispute: Dispute, entry: Entry, said: DisputeAdvanced) -> Dispute:
    held = cents(said.held or "0")
    step = DisputeStep(
        said.stage, entry.actor, entry.time, said.note, said.cite, held, entry.unsigned, said.outcome, said.rule
    )
    appealed_at = dispute.appealed_at or (entry.revision if said.stage is DisputeStage.APPEALED else 0)
    # A final word from a station that had not heard of the appeal does not decide it.
    decides = said.stage is DisputeStage.FINAL and 0 < appealed_at < entry.revision
    return replace(
        dispute,
        steps=(*dispute.steps, step),
        appealed_at=appealed_at,
        appeal_decided=dispute.appeal_decided or decides,
        threshold=optional_cents(said.threshold) if dispute.threshold is None else dispute.threshold,
    ).involving(max(held, dispute.complaint.amount))

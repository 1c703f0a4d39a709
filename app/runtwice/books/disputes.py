"""A dispute over a hand: open, pot held, ruled, appealed, final."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from runtwice.books.custody import HeldChips
from runtwice.books.entry import Entry
from runtwice.books.payloads import DisputeAdvanced, DisputeFiled, DisputeOpened, DisputeStage, Erasure
from runtwice.core.money import Cents
from runtwice.formats.stored.values import cents, moment_of

_NEXT_STAGES = {
    DisputeStage.OPEN: (DisputeStage.HELD, DisputeStage.RULED),
    DisputeStage.HELD: (DisputeStage.HELD, DisputeStage.RULED),
    DisputeStage.RULED: (DisputeStage.APPEALED, DisputeStage.FINAL),
    DisputeStage.APPEALED: (DisputeStage.HELD, DisputeStage.FINAL),
    DisputeStage.FINAL: (DisputeStage.APPEALED,),
}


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


@dataclass(frozen=True, slots=True)
class Dispute:
    """A patron's complaint, with every step since."""

    id: str
    complaint: Complaint
    over_threshold: bool  # by the room's threshold on the day
    patron_digest: str
    steps: tuple[DisputeStep, ...]
    filing: DisputeFiled  # empty until something is filed
    erased: bool = False
    appealed_at: int = 0  # the revision of its first appeal
    appeal_decided: bool = False
    erased_seats: tuple[int, ...] = ()  # whose names are masked since
    held: Cents = 0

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

    def video_due(self, video_days: int) -> datetime:
        return self.happened + timedelta(days=video_days)

    def video_overdue(self, video_days: int, now: datetime) -> bool:
        return self.video_unsaved and now > self.video_due(video_days)


def disputes_in(entries: Iterable[Entry], held_chips: Iterable[HeldChips]) -> tuple[Dispute, ...]:
    """The disputes among a hand's entries. A step whose opening has not synced yet is passed over."""
    found: dict[str, Dispute] = {}
    for entry in entries:
        match said := entry.payload:
            case DisputeOpened():
                people = said.seat, said.staff, said.witnesses, said.attempts
                complaint = Complaint(said.summary, cents(said.amount), moment_of(said.occurred_at), *people)
                opening = DisputeStep(DisputeStage.OPEN, entry.actor, entry.time, unsigned=entry.unsigned)
                found[entry.id] = Dispute(
                    entry.id, complaint, said.over_threshold, said.patron_digest, (opening,), DisputeFiled(entry.id)
                )
            case DisputeAdvanced() if dispute := found.get(said.dispute):
                held = cents(said.held or "0")
                step = DisputeStep(said.stage, entry.actor, entry.time, said.note, said.cite, held, entry.unsigned)
                appealed_at = dispute.appealed_at or (entry.revision if said.stage is DisputeStage.APPEALED else 0)
                # A final word from a station that had not heard of the appeal does not decide it.
                decides = said.stage is DisputeStage.FINAL and 0 < appealed_at < entry.revision
                found[dispute.id] = replace(
                    dispute,
                    steps=(*dispute.steps, step),
                    appealed_at=appealed_at,
                    appeal_decided=dispute.appeal_decided or decides,
                )
            case Erasure() if dispute := found.get(said.dispute):
                own = [dispute.complaint.seat] if dispute.complaint.seat else []  # it may be given a name later
                seats = tuple(sorted({*dispute.erased_seats, *said.seats, *own}))
                found[dispute.id] = replace(dispute, erased=True, erased_seats=seats)
            case DisputeFiled() if dispute := found.get(said.dispute):
                found[dispute.id] = replace(dispute, filing=said)
    for chips in held_chips:
        if dispute := found.get(chips.dispute):
            found[dispute.id] = replace(dispute, held=dispute.held + chips.amount)
    return tuple(found.values())

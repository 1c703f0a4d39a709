"""A dispute in words: its stage, what the register keeps of it, and what an erasure leaves."""

from collections.abc import Iterator
from datetime import UTC, datetime

from runtwice.books.disputes import Dispute, Patron
from runtwice.books.erasure import is_also_typed, seats_bearing
from runtwice.books.payloads import DisputeFiled, DisputeStage
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.language import _, seats_named
from runtwice.output.terms import on_the_clock, stage_name
from runtwice.output.text import Tone


def standing(dispute: Dispute) -> str:
    """Its stage. One whose hold has all been released is open again."""
    released = dispute.stage is DisputeStage.HELD and not dispute.held
    return stage_name(DisputeStage.OPEN if released else dispute.stage)


def report_state(dispute: Dispute, settings: Settings) -> str:
    if reported_at := dispute.filing.reported_at:
        return on_the_clock(settings, reported_at)
    return _("Not reported") if dispute.over_threshold else _("No")


def video_state(dispute: Dispute, settings: Settings) -> str:
    if not dispute.video_unsaved:
        return _("Saved") if dispute.filing.video_saved else _("None to save")
    return _("Overdue") if dispute.video_overdue(settings.video_days, datetime.now(UTC)) else _("Not saved yet")


def register_facts(dispute: Dispute, settings: Settings) -> dict[str, str]:
    return {
        _("Reported"): report_state(dispute, settings),
        _("Case number"): dispute.filing.case_number,
        _("Camera"): dispute.filing.camera,
        _("Save the video by"): on_the_clock(settings, dispute.video_due(settings.video_days)),
        _("Video"): video_state(dispute, settings),
    }


def still_to_do(dispute: Dispute, settings: Settings) -> Iterator[tuple[str, Tone]]:
    """What the register lacks, the most pressing first."""
    overdue = dispute.video_overdue(settings.video_days, datetime.now(UTC))
    if overdue:
        yield _("Video overdue"), Tone.BAD
    if dispute.unreported:
        yield _("Not reported"), Tone.BAD
    if dispute.video_unsaved and not overdue:
        yield _("Video to save"), Tone.WARN


def filing_in_words(before: DisputeFiled, after: DisputeFiled) -> str:
    """What an entry changed. A history has no time zone of its own, so the time says which it is in."""

    def parts(filed: DisputeFiled) -> dict[str, str]:
        return {
            "Reported": f"{filed.reported_at:%Y-%m-%d %H:%M %Z}" if filed.reported_at else "",
            "Case number": filed.case_number,
            "Camera": filed.camera,
            "Video": "saved" if filed.video_saved else "none to save" if filed.no_video else "",
        }

    old, new = parts(before), parts(after)
    changes = [
        f"{name}: {new[name] or 'taken out'}" + (f" (was {was})." if was else ".")
        for name, was in old.items()
        if was != new[name]
    ]
    return " ".join(["Filed in the dispute register.", *changes])


def erasure_leaves(record: HandRecord, dispute: Dispute, patron: Patron | None) -> Iterator[str]:
    """Where the patron's name stays, since no entry is ever edited."""
    if seats := seats_bearing(record, dispute, patron):
        yield _(
            "The patron's name is also on {seats} of this hand, where it cannot be erased. This hand's sheets and "
            "receipts, and the debt book, mask it. Its page, search, exported data and other hands still show it."
        ).format(seats=seats_named(seats))
    if is_also_typed(record, dispute, patron):
        yield _("The name was also typed into the complaint or a note. It stays there, on the sheets too.")

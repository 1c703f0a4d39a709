"""What the register keeps of one dispute, and the form that files it."""

from datetime import UTC, datetime

from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.output.form import Answers, Field, Form, choice, first_answers, moment_field
from runtwice.output.notes import Note, NoteAction
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.services.dispute_register import Filing, file_dispute
from runtwice.wording.disputes import register_facts, still_to_do


def register_note(session: Session, record: HandRecord, dispute: Dispute) -> Note:
    to_do = dict(still_to_do(dispute, session.settings))
    return Note(
        dotted(*to_do) or _("In the register"),
        tone=next(iter(to_do.values()), Tone.PLAIN),
        facts=[fact for fact in register_facts(dispute, session.settings).items() if fact[1]],
        actions=[NoteAction(_("Report and video…"), filing_form(session, record, dispute))],
    )


def filing_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    filed, settings = dispute.filing, session.settings
    reported_at = settings.local(filed.reported_at or datetime.now(UTC))
    videos = {"": _("Not saved yet"), "saved": _("Saved"), "none": _("Gone, or not needed")}
    fields = [
        choice(
            "reported", _("Has it been reported?"), {"": _("No"), "yes": _("Yes")}, "yes" if filed.reported_at else ""
        ),
        moment_field("reported_at", _("Reported on"), reported_at, ("reported", "yes")),
        Field("case_number", _("Case number"), value=filed.case_number),
        Field("camera", _("Camera reference"), value=filed.camera, span=2),
        choice("video", _("The video"), videos, "saved" if filed.video_saved else "none" * filed.no_video),
    ]

    def submit(answers: Answers) -> HandRecord:
        """Only what was changed here, so that it undoes nothing that was filed meanwhile."""
        changed, changes = {key for key, was in first_answers(fields).items() if answers[key] != was}, Filing()
        if changed & {"reported", "reported_at"}:
            changes["reported_at"] = (
                settings.on_the_clock(answers.moment("reported_at")) if answers["reported"] else None
            )
        if "case_number" in changed:
            changes["case_number"] = answers["case_number"]
        if "camera" in changed:
            changes["camera"] = answers["camera"]
        if "video" in changed:
            changes |= Filing(video_saved=answers["video"] == "saved", no_video=answers["video"] == "none")
        return file_dispute(session.ledger, session.signer, record.id, dispute.id, **changes)

    due = _("The video must be saved by {when}.").format(when=session.when(dispute.video_due(settings.video_days)))
    return Form(_("Report and video"), fields, _("File it"), submit, due, columns=3)

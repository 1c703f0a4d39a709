"""A hand's disputes: what was written down, each step since, and the steps that can come next."""

from collections.abc import Iterator
from functools import partial

from runtwice.books.disputes import NEXT_STAGES, Dispute, DisputeStep
from runtwice.core.language import _
from runtwice.services.printing import print_dispute
from runtwice.ui.floor.hand.details import HandDetails
from runtwice.ui.floor.hand.dispute_forms import erase_form, step_form
from runtwice.ui.kit.notes import Note, NoteAction, Printout, Section
from runtwice.wording.terms import dotted, seat_name, stage_name
from runtwice.wording.tone import Tone


def dispute_sections(details: HandDetails) -> Iterator[Section]:
    if not details.record.disputes:
        yield Section("", [Note(text=_("Nobody has disputed this hand."))])
    for number, dispute in reversed(list(enumerate(details.record.disputes, 1))):
        steps = [_step(details, step) for step in reversed(dispute.steps[1:])]
        title = _("Dispute {number}").format(number=number)
        yield Section(title, [_standing(details, dispute), *steps, _complaint(details, dispute)])


def _standing(details: HandDetails, dispute: Dispute) -> Note:
    amount = details.record.hand.money(dispute.complaint.amount)
    forms = [step_form(details.session, details.record, dispute, stage) for stage in NEXT_STAGES[dispute.stage]]
    return Note(
        dotted(
            stage_name(dispute.stage),
            _("{amount} in dispute").format(amount=amount) if dispute.complaint.amount else "",
        ),
        dispute.complaint.summary,
        _("⚠ Over the room's threshold for reporting.") if dispute.over_threshold else "",
        tone=Tone.WARN if dispute.is_open else Tone.GOOD,
        actions=[NoteAction(f"{form.title}…", form, leading=form is forms[-1] and dispute.is_open) for form in forms],
    )


def _step(details: HandDetails, step: DisputeStep) -> Note:
    held = details.record.hand.money(step.held) if step.held else ""
    return Note(
        dotted(stage_name(step.stage), step.cite), step.note, dotted(details.session.when(step.time), step.by), held
    )


def _complaint(details: HandDetails, dispute: Dispute) -> Note:
    session, complaint, patron, opening = (
        details.session,
        dispute.complaint,
        details.patrons[dispute.id],
        dispute.steps[0],
    )
    unknown = _("Erased") if dispute.erased else _("Not kept at this station") if dispute.patron_digest else ""
    facts = {
        _("Patron"): patron.name if patron else unknown,
        _("Contact"): patron.contact if patron else "",
        _("Seat"): seat_name(details.record.hand, complaint.seat) if complaint.seat else "",
        _("It happened"): session.when(complaint.occurred_at) if complaint.occurred_at else "",
        _("Staff involved"): complaint.staff,
        _("Witnesses"): complaint.witnesses,
        _("Tried so far"): complaint.attempts,
    }
    write = partial(print_dispute, session.ledger, dispute.id, by=session.signer)
    actions = [
        NoteAction(_("Print the form…"), Printout(_("Print the dispute"), f"dispute-{details.record.number}", write))
    ]
    if patron and session.is_manager:
        actions.append(NoteAction(_("Erase the patron's details…"), erase_form(session, details.record, dispute)))
    signed = dotted(session.when(opening.time), opening.by)
    return Note(_("Opened"), detail=signed, facts=[fact for fact in facts.items() if fact[1]], actions=actions)

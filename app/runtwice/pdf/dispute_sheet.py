"""A dispute's form, with the fields that regulators ask for. No other document holds a patron's details."""

from collections.abc import Iterator

from reportlab.platypus import Flowable

from runtwice.books.disputes import Dispute, Patron
from runtwice.books.entry import name_as_signed
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _
from runtwice.features.hands.sheets import history
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import ALERT, SMALL, facts, heading, masthead, signatures, text, when
from runtwice.output.terms import dotted, stage_name
from runtwice.wording.disputes import register_facts, standing
from runtwice.wording.holds import whose


def dispute_sheet(record: HandRecord, dispute: Dispute, patron: Patron | None, room: LedgerInfo) -> Sheet:
    name = _("Dispute {id}").format(id=dispute.id)
    return Sheet(name, lambda: _parts(record, dispute, patron, room), room.settings, smallest_print=80)


def _parts(record: HandRecord, dispute: Dispute, patron: Patron | None, room: LedgerInfo) -> list[Flowable]:
    place = record.disputes.index(dispute) + 1
    number = record.number if len(record.disputes) == 1 else f"{record.number} ({place})"
    return [
        *masthead(_("Dispute"), number, room),
        *([text(_("The amount is over the room's threshold."), ALERT)] if dispute.over_threshold else []),
        _particulars(record, dispute, room),
        *([text(whose(record, dispute))] if dispute.held else []),
        *_patron(dispute, patron),
        *_complaint(dispute),
        *_action_taken(dispute, room),
        heading(_("Report and video")),
        facts(register_facts(dispute, room.settings), across=5),
        *history(record, room),
        signatures(_("Patron"), _("Supervisor"), _("Manager")),
    ]


def _particulars(record: HandRecord, dispute: Dispute, room: LedgerInfo) -> Flowable:
    hand, complaint = record.hand, dispute.complaint
    return facts(
        {
            _("Happened"): when(room.settings.local(complaint.occurred_at)) if complaint.occurred_at else "",
            _("Table"): hand.table,
            _("Dealer"): hand.dealer,
            _("Amount in dispute"): hand.money(complaint.amount) if complaint.amount or hand.counted else "",
            _("Held"): hand.money(dispute.held) if dispute.held else "",
            _("Stage"): standing(dispute),
        },
        across=3,
    )


def _patron(dispute: Dispute, patron: Patron | None) -> Iterator[Flowable]:
    given = patron or Patron()
    yield heading(_("Patron"))
    yield facts({_("Name"): given.name, _("Contact"): given.contact, _("Seat"): str(dispute.complaint.seat or "")}, 3)
    if dispute.erased:
        yield text(_("The patron's details were erased."), SMALL)
    elif dispute.patron_digest and patron is None:
        yield text(_("The patron's details are kept only at the station where they were given."), SMALL)


def _complaint(dispute: Dispute) -> Iterator[Flowable]:
    complaint = dispute.complaint
    yield heading(_("Complaint"))
    yield facts({_("Summary"): complaint.summary, _("Attempts to resolve it"): complaint.attempts}, 1)
    yield facts({_("Staff involved"): complaint.staff, _("Witnesses"): complaint.witnesses}, 3)


def _action_taken(dispute: Dispute, room: LedgerInfo) -> Iterator[Flowable]:
    decisions = {
        dotted(
            stage_name(step.stage), when(room.settings.local(step.time)), name_as_signed(step.by, step.unsigned)
        ): " ".join(filter(None, [step.note, step.cite and f"({step.cite})"]))
        for step in dispute.steps
        if step.stage in (DisputeStage.RULED, DisputeStage.APPEALED, DisputeStage.FINAL)
    }
    yield heading(_("Action taken"))
    yield facts(decisions, 1) if decisions else text(_("There is no ruling yet."))

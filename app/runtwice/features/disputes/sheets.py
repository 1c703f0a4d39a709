"""A dispute's form, and the receipt for held chips. No other document has the patron's details."""

from collections.abc import Iterator

from reportlab.platypus import Flowable

from runtwice.books.custody import Release
from runtwice.books.disputes import Dispute, Patron
from runtwice.books.entry import name_as_signed
from runtwice.books.payloads import DisputeAdvanced, DisputeStage, Released
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _
from runtwice.features.disputes.words import receiver, register_facts, standing, whose
from runtwice.features.hands.sheets import history
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import ALERT, SMALL, facts, heading, masthead, signatures, table, text, when
from runtwice.output.signing import tokens
from runtwice.output.terms import dotted, seat_label, stage_name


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


def receipt(record: HandRecord, release: Release, room: LedgerInfo) -> Sheet:
    number = f"{record.number} / {record.custody.releases.index(release) + 1}"
    name = _("Receipt {number}").format(number=number)
    stated, roles = tokens.code_for(record, release), (_("Supervisor"), _("Witness"))
    return Sheet(name, lambda: _receipt_parts(record, release, number, room), room.settings, 80, stated, roles)


def _receipt_parts(record: HandRecord, release: Release, number: str, room: LedgerInfo) -> list[Flowable]:
    hand, entry = record.hand, release.entry
    seats = sorted(release.to, key=lambda seat: seat or 0)
    note = entry.payload.note if isinstance(entry.payload, Released | DisputeAdvanced) else ""
    particulars = {
        _("Hand"): record.number,
        _("Table"): hand.table,
        _("Played"): when(room.settings.local(hand.played_at)) if hand.played_at else "",
        _("Dispute"): str([each.id for each in record.disputes].index(release.dispute) + 1),
        _("Released by"): entry.by,
        _("Released"): when(room.settings.local(entry.time)),
    }
    return [
        *masthead(_("Receipt for chips"), number, room),
        facts(particulars, across=3),
        *([facts({_("Note"): note}, across=1)] if note else []),
        heading(_("Held chips handed over")),
        table(
            {_("To"): 4, f">{_('Amount')}": 1},
            ([receiver(record, seat), hand.money(release.to[seat])] for seat in seats),
            [[_("In all"), hand.money(sum(release.to.values()))]],
        ),
        text(_("Still held for this dispute after that: {amount}.").format(amount=hand.money(release.left))),
        heading(_("Signatures")),
        *(
            signatures(_("{seat}, for {amount}").format(seat=seat_label(seat), amount=hand.money(release.to[seat])))
            for seat in seats
            if seat
        ),
        heading(_("In the ledger")),
        text(_("Chain digest (SHA-256) of {place}:").format(place=entry.place), SMALL),
        text(entry.digest),
    ]

"""What a case asks of a supervisor, apart from the decision, and the papers that it prints."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from runtwice.books.custody import Release
from runtwice.books.disputes import Complaint, Dispute, Patron
from runtwice.books.holding import free_to_hold, held_for, left_in_pots, left_with_seats
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord
from runtwice.core.language import _, sentence
from runtwice.core.money import Cents, spoken
from runtwice.core.pots import pot_name
from runtwice.features.corrections.hand_form import EVERY_SEAT
from runtwice.features.disputes.actions import (
    RegisterChange,
    advance_dispute,
    file_dispute,
    open_dispute,
    open_without_a_hand,
    release_held,
)
from runtwice.features.disputes.words import case_name, receiver
from runtwice.features.exports.printing import print_dispute, print_letter, print_receipt
from runtwice.features.session import Session
from runtwice.output.form import (
    Answers,
    Field,
    Form,
    Remark,
    amount_field,
    choice,
    first_answers,
    moment_field,
    suggested,
)
from runtwice.output.notes import Printout
from runtwice.output.terms import dotted, seat_label
from runtwice.output.text import Tone


def complaint_form(session: Session, record: HandRecord | None) -> Form:
    """Asks first for what the letter needs. With no `record`, the complaint is about no recorded hand."""
    usual = [_("I was short-paid."), _("I did not agree to run it again."), _("A card was misread.")]
    played = (record.hand.played_at or record.entries[0].time) if record else datetime.now(UTC)
    occurred = moment_field("occurred_at", _("When it happened"), session.settings.local(played))

    def submit(answers: Answers) -> HandRecord:
        retimed = answers["occurred_at"] != occurred.value  # else the hand's own time, to the second
        complaint = Complaint(
            answers["summary"],
            answers.amount("amount") or 0,
            session.settings.on_the_clock(answers.moment("occurred_at")) if retimed else None,
            int(answers["seat"]) if answers["seat"] else None,
            answers["staff"],
            answers["witnesses"],
            answers["attempts"],
        )
        ledger, by, patron = session.ledger, session.signer, Patron(answers["patron"], answers["contact"])
        if record is None:
            return open_without_a_hand(ledger, by, complaint, patron, answers["table"])
        return open_dispute(ledger, by, record.id, complaint, patron)

    fields = [
        suggested("summary", _("What the patron says"), usual, hint=_("Leave the name out of this"), span=2),
        amount_field("amount", _("Amount in dispute"), hint=_("If any")),
        seat_field(record),
        Field("patron", _("Patron's name")),
        Field("contact", _("Patron's address, phone or email")),
        occurred,
        Field("staff", _("Staff involved"), value=record.hand.dealer if record else ""),
        Field("witnesses", _("Witnesses")),
        Field("attempts", _("What was tried to resolve it")),
        *([] if record else [Field("table", _("Table"), hint=_("If it was at one"))]),
    ]
    currency = record.hand.currency if record else ""
    return Form(
        _("Hear it"),
        fields,
        _("Open the case"),
        submit,
        remark=lambda answers: _if_to_report(answers.amount("amount"), session.settings.dispute_threshold, currency),
    )


def seat_field(record: HandRecord | None) -> Field:
    seats = [seat.seat for seat in record.hand.seats] if record and record.hand.seats else EVERY_SEAT
    names = {"": _("Not known")} | {str(seat): receiver(record, seat) if record else seat_label(seat) for seat in seats}
    return choice("seat", _("The patron's seat"), names)


def to_report(threshold: Cents, currency: str) -> str:
    return _("At {threshold} or more, the case must be reported.").format(threshold=spoken(threshold, currency))


def _if_to_report(amount: Cents | None, threshold: Cents, currency: str) -> Remark:
    return Remark(to_report(threshold, currency), Tone.WARN) if amount and amount >= threshold else Remark()


def hold_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    """Adds to what the dispute holds. To hold less, a supervisor hands some over."""
    money, sources = record.hand.money, _sources(record)

    def hold(answers: Answers) -> HandRecord:
        kind, _space, number = answers["source"].partition(" ")
        return advance_dispute(
            session.ledger,
            session.signer,
            record.id,
            DisputeStage.HELD,
            held=answers.amount("held"),
            pot=int(number) if kind == "pot" else None,
            seat=int(number) if kind == "seat" else None,
            on_top=True,
            dispute_id=dispute.id,
        )

    def remark(answers: Answers) -> Remark:
        most = sources[answers["source"]][1] if sources else None
        if not (amount := answers.amount("held") or most):
            return Remark()
        if most and amount > most:
            return Remark(_("Only {amount} can be held from there.").format(amount=money(most)), Tone.BAD)
        words = _("You will hold {amount} in all.").format(amount=money(dispute.held + amount))
        threshold = session.settings.dispute_threshold if dispute.threshold is None else dispute.threshold
        report = _if_to_report(dispute.held + amount, threshold, record.hand.currency)
        return Remark(f"{words} {report.words}".strip(), report.tone)

    choices = {key: dotted(name, money(left)) for key, (name, left) in sources.items()}
    fields = [choice("source", _("Take the chips from"), choices)] if sources else []
    fields.append(amount_field("held", _("Amount to hold"), hint=_("All of it") if sources else ""))
    intro = _("Hold only chips that you take into your keeping until this is decided.")
    return Form(_("Hold the chips"), fields, _("Hold them"), hold, intro, remark)


def _sources(record: HandRecord) -> dict[str, tuple[str, Cents]]:
    """Where chips can be taken from, each with its name and how much is left there."""
    if record.has_no_pot:
        return {}
    pots = left_in_pots(record)
    sources = {"": (_("All the pots") if len(pots) > 1 else _("The pot"), free_to_hold(record))}
    if len(pots) > 1:
        sources |= {f"pot {pot}": (sentence(pot_name(pot, len(pots))), left) for pot, left in pots.items() if left}
    seats = left_with_seats(record)
    return sources | {f"seat {seat}": (receiver(record, seat), left) for seat, left in seats.items() if left}


def release_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    """Has an amount for each seat that chips are held for. It has none if they go back to an unpaid pot."""
    money, due = record.hand.money, held_for(record, dispute)
    if record.has_no_pot:
        due = dict.fromkeys([each.seat for each in record.hand.seats] or EVERY_SEAT, 0)
    amounts = {
        seat: amount_field(f"seat {seat}", receiver(record, seat), amount or None, _("Nothing now"))
        for seat, amount in due.items()
    }

    def given(answers: Answers) -> dict[int, Cents]:
        return {seat: answers.amount(field.key) or 0 for seat, field in amounts.items()}

    def what_is_left(answers: Answers) -> Remark:
        left = dispute.held - sum(given(answers).values()) if amounts else 0
        if left < 0:
            return Remark(_("Only {amount} is held.").format(amount=money(dispute.held)), Tone.BAD)
        return Remark(_("{amount} stays held.").format(amount=money(left)), Tone.WARN) if left else Remark()

    def release(answers: Answers) -> HandRecord:
        to = given(answers) if amounts else None
        return release_held(session.ledger, session.signer, record.id, to, dispute_id=dispute.id)

    action = _("Hand them over") if amounts else _("Put them back in the pot")
    return Form(action, list(amounts.values()), action, release, remark=what_is_left)


def appeal_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    def appeal(answers: Answers) -> HandRecord:
        ledger, by, note = session.ledger, session.signer, answers["note"]
        return advance_dispute(ledger, by, record.id, DisputeStage.APPEALED, note, dispute_id=dispute.id)

    grounds = suggested("note", _("Why the patron appeals"), [_("The patron does not accept the decision.")])
    return Form(_("Enter an appeal"), [grounds], _("Enter it"), appeal, _("A manager decides an appeal, once."))


def acknowledge_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    def acknowledge(_answers: Answers) -> Printout:
        file_dispute(session.ledger, session.signer, record.id, dispute.id, acknowledged=True)
        return replace(letter(session, record, dispute), occasion=_("The letter says that the room has the complaint."))

    intro = _("This records that the patron has been told that the room has the complaint. You can then print that.")
    return Form(_("Acknowledge the complaint"), [], _("Acknowledge it"), acknowledge, intro)


def filing_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    filed, settings = dispute.filing, session.settings
    reported, reported_at = "yes" if filed.reported_at else "", settings.local(filed.reported_at or datetime.now(UTC))
    videos = {"": _("Not saved yet"), "saved": _("Saved"), "none": _("Gone, or not needed")}
    video = "saved" if filed.video_saved else "none" if filed.no_video else ""
    fields = [
        choice("reported", _("Has it been reported?"), {"": _("No"), "yes": _("Yes")}, reported),
        moment_field("reported_at", _("Reported on"), reported_at, ("reported", "yes")),
        Field("case_number", _("Case number"), value=filed.case_number),
        Field("camera", _("Camera reference"), value=filed.camera, span=2),
        choice("video", _("The video"), videos, video),
    ]

    def submit(answers: Answers) -> HandRecord:
        """Files only the fields that were changed, so as not to undo what somebody else filed meanwhile."""
        changed, changes = {key for key, was in first_answers(fields).items() if answers[key] != was}, RegisterChange()
        if changed & {"reported", "reported_at"}:
            moment = settings.on_the_clock(answers.moment("reported_at")) if answers["reported"] else None
            changes["reported_at"] = moment
        if "case_number" in changed:
            changes["case_number"] = answers["case_number"]
        if "camera" in changed:
            changes["camera"] = answers["camera"]
        if "video" in changed:
            changes |= RegisterChange(video_saved=answers["video"] == "saved", no_video=answers["video"] == "none")
        return file_dispute(session.ledger, session.signer, record.id, dispute.id, **changes)

    due = _("The video must be saved by {when}.").format(when=session.when(dispute.video_due(settings.video_days)))
    return Form(_("Report and video"), fields, _("File it"), submit, due, columns=3)


def letter(session: Session, record: HandRecord, dispute: Dispute) -> Printout:
    write = partial(print_letter, session.ledger, record.id, dispute.id, by=session.signer)
    return Printout(_("Print the letter"), f"letter-{case_name(record, dispute)}", write)


def case_file(session: Session, record: HandRecord, dispute: Dispute) -> Printout:
    write = partial(print_dispute, session.ledger, dispute.id, by=session.signer)
    return Printout(_("Print the case file"), f"dispute-{case_name(record, dispute)}", write)


def receipt(session: Session, record: HandRecord, release: Release) -> Printout:
    number = record.custody.releases.index(release) + 1
    write = partial(print_receipt, session.ledger, record.id, release.entry.id)
    return Printout(_("Print the receipt"), f"receipt-{record.number}-{number}", write)

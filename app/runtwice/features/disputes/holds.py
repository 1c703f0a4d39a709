"""Holding a hand's chips and releasing them: the forms, and the receipt."""

from dataclasses import replace
from functools import partial

from runtwice.books.custody import Release, by_seat
from runtwice.books.disputes import Dispute
from runtwice.books.holding import free_to_hold, held_for, left_in_pots, left_with_seats
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord, Status
from runtwice.core.language import _, sentence
from runtwice.core.pots import pot_name
from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.actions import advance_dispute, release_held
from runtwice.features.disputes.words import handed, held_and_whose, receiver, released
from runtwice.features.exports.printing import print_receipt
from runtwice.features.session import Session
from runtwice.output.form import Answers, Field, Form, Remark, amount_field, choice, suggested
from runtwice.output.notes import Printout
from runtwice.output.terms import dotted
from runtwice.output.text import Tone

KEEP, RELEASE = "keep", "release"


def hold_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    """It only ever adds to the hold. To hold less is to release some."""
    money, pots, seats = record.hand.money, left_in_pots(record), left_with_seats(record)
    whole = _("All the pots") if len(pots) > 1 else _("The pot")
    sources = {"": dotted(whole, money(free_to_hold(record)))}
    if len(pots) > 1:
        sources |= {
            f"pot {pot}": dotted(sentence(pot_name(pot, len(pots))), money(left)) for pot, left in pots.items() if left
        }
    sources |= {f"seat {seat}": dotted(receiver(record, seat), money(left)) for seat, left in seats.items() if left}

    def hold(answers: Answers) -> HandRecord:
        kind, _space, number = answers["source"].partition(" ")
        return advance_dispute(
            session.ledger,
            session.signer,
            record.id,
            DisputeStage.HELD,
            answers["note"],
            held=answers.amount("held"),
            pot=int(number) if kind == "pot" else None,
            seat=int(number) if kind == "seat" else None,
            on_top=True,
            dispute_id=dispute.id,
        )

    so_far = _("This is on top of the {amount} that is held.").format(amount=money(dispute.held))
    return Form(
        _("Hold more") if dispute.held else _("Hold the pot"),
        [
            choice("source", _("Take the chips from"), sources),
            amount_field("held", _("Amount to hold"), None, _("All of it")),
            suggested("note", _("Note"), [_("Waiting for the camera."), _("Waiting for the manager.")]),
        ],
        _("Hold it"),
        hold,
        so_far if dispute.held else _("Hold only chips that you have in your keeping."),
    )


def release_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    """Its outcome is the receipt, which `Page.ask` offers at once."""
    money, is_void, due = record.hand.money, record.status is Status.VOID, held_for(record, dispute)
    seats = [each.seat for each in record.hand.seats] if is_void else list(due)
    amounts = {
        seat: amount_field(f"seat {seat}", receiver(record, seat), None if is_void else due[seat], _("Nothing now"))
        for seat in seats
    }

    def given(answers: Answers) -> dict[int, int]:
        return {seat: answers.amount(field.key) or 0 for seat, field in amounts.items()}

    def what_is_left(answers: Answers) -> Remark:
        try:
            left = dispute.held - sum(given(answers).values()) if amounts else 0
        except RunTwiceError:  # half typed
            return Remark()
        if left < 0:
            return Remark(_("Only {amount} is held.").format(amount=money(dispute.held)), Tone.BAD)
        return Remark(_("{amount} stays held.").format(amount=money(left)), Tone.WARN) if left else Remark()

    def release(answers: Answers) -> Printout | None:
        to = given(answers) if amounts else None
        return new_receipt(
            session, record, release_held(session.ledger, session.signer, record.id, to, answers["note"], dispute.id)
        )

    advice = _("If the payout is wrong, correct it first.") if amounts else _("This puts them back in the pot.")
    intro = held_and_whose(record, dispute)
    return Form(
        _("Release the held chips"),
        [*amounts.values(), Field("note", _("Note"), hint=_("Optional"), span=3)],
        _("Release them"),
        release,
        intro if is_void else f"{intro} {advice}",
        what_is_left,
        columns=3 if len(amounts) > 4 else 2,
    )


def held_chips_question(record: HandRecord, dispute: Dispute) -> list[Field]:
    """For a ruling. It has no answer to start with, since chips that go to the wrong seat may never come back."""
    if not dispute.held or record.status is Status.VOID:
        return []
    to = handed(record, by_seat(record.custody.held_in(dispute.id)))
    answers = {
        "": _("Choose…"),
        KEEP: _("Keep them held, to correct the payout first or until the patron is back"),
        RELEASE: _("Hand them over now: {amounts}").format(amounts=to),
    }
    caption = _("The {amount} that is held").format(amount=record.hand.money(dispute.held))
    return [replace(choice("chips", caption, answers), span=2)]


def keeps_held(answers: Answers) -> bool:
    """Chips that the form did not ask about stay held."""
    if answers.get("chips") == "":
        raise RunTwiceError("bad-value", _("Say whether to hand it over or keep it held."), "chips")
    return answers["chips"] != RELEASE


def receipt(session: Session, record: HandRecord, release: Release) -> Printout:
    number = record.custody.releases.index(release) + 1
    write = partial(print_receipt, session.ledger, record.id, release.entry.id)
    return Printout(_("Print the receipt"), f"receipt-{record.number}-{number}", write, released(record, release))


def new_receipt(session: Session, before: HandRecord, after: HandRecord) -> Printout | None:
    """For the chips that a change has just released, if it released any."""
    release = after.custody.release_since(before.entries)
    return receipt(session, after, release) if release else None

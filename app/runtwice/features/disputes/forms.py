"""A hand's disputes on its page: what was written down, each step since, and a form for each step."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import partial

from runtwice.books.custody import Release, by_seat
from runtwice.books.disputes import Complaint, Dispute, Patron
from runtwice.books.entry import name_as_signed
from runtwice.books.holding import free_to_hold, held_for, left_in_pots, left_with_seats
from runtwice.books.payloads import DisputeAdvanced, DisputeStage, Released
from runtwice.books.record import HandRecord, Status
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence
from runtwice.core.pots import pot_name
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.commands import count_form
from runtwice.features.disputes.actions import (
    RegisterChange,
    advance_dispute,
    file_dispute,
    open_dispute,
    release_held,
)
from runtwice.features.disputes.erasing import erase_form
from runtwice.features.disputes.words import (
    handed,
    held_and_whose,
    receiver,
    register_facts,
    released,
    standing,
    still_to_do,
    whose,
)
from runtwice.features.exports.printing import print_dispute, print_receipt
from runtwice.features.rules.words import rule_book
from runtwice.features.session import Session
from runtwice.formats.stored.values import cents
from runtwice.output.form import (
    Answers,
    Ask,
    Field,
    Form,
    Remark,
    amount_field,
    choice,
    first_answers,
    moment_field,
    suggested,
)
from runtwice.output.notes import Note, NoteAction, Printout, Section
from runtwice.output.terms import dotted, edition, seat_name, stage_name
from runtwice.output.text import Tone

_OTHER_RULE = "other"
_KEEP, _RELEASE = "keep", "release"


def dispute_sections(session: Session, record: HandRecord, patrons: Mapping[str, Patron | None]) -> Iterator[Section]:
    """A section for each dispute, the latest first. `patrons` is by the dispute's id."""
    if not record.disputes:
        yield Section("", [Note(text=_("Nobody has disputed this hand."))])
    for number, dispute in reversed(list(enumerate(record.disputes, 1))):
        notes = [
            _standing(session, record, dispute),
            *_held(session, record, dispute),
            _register_note(session, record, dispute),
            *_steps(session, record, dispute),
            _complaint(session, record, dispute, patrons[dispute.id]),
        ]
        yield Section(_("Dispute {number}").format(number=number), notes)


def _standing(session: Session, record: HandRecord, dispute: Dispute) -> Note:
    amount = record.hand.money(dispute.complaint.amount)
    return Note(
        dotted(standing(dispute), _("{amount} in dispute").format(amount=amount) if dispute.complaint.amount else ""),
        dispute.complaint.summary,
        _("⚠ Over the room's threshold for reporting.") if dispute.over_threshold else "",
        tone=Tone.WARN if dispute.is_open else Tone.GOOD,
        actions=list(_next_steps(session, record, dispute)),
    )


def _next_steps(session: Session, record: HandRecord, dispute: Dispute) -> Iterator[NoteAction]:
    for stage in dispute.next_stages:
        if stage is not DisputeStage.HELD:
            form = _step_form(session, record, dispute, stage)
            yield NoteAction(f"{form.title}…", form, leading=dispute.is_open)
        elif record.status is Status.UNCOUNTED:
            yield NoteAction(_("Count, to hold it…"), count_form(session, record))
        elif record.hand.counted and record.status is not Status.VOID and free_to_hold(record):
            form = _hold_form(session, record, dispute)
            yield NoteAction(f"{form.title}…", form)


def held_note(session: Session, record: HandRecord, dispute: Dispute, *, leading: bool = False) -> Note:
    held = _("{amount} is held").format(amount=record.hand.money(dispute.held))
    release = NoteAction(_("Release…"), _release_form(session, record, dispute), leading)
    return Note(held, whose(record, dispute), tone=Tone.WARN, actions=[release])


def _held(session: Session, record: HandRecord, dispute: Dispute) -> Iterator[Note]:
    if dispute.held:
        yield held_note(session, record, dispute, leading=not dispute.is_open)
    elif dispute.is_open and not (record.hand.counted or record.payments):
        yield Note(detail=_("Nothing can be held until it is counted. At the table, tap Call floor and Hold chips."))


def _steps(session: Session, record: HandRecord, dispute: Dispute) -> Iterator[Note]:
    """A note for each step since the dispute was opened, the latest first."""
    releases = {each.entry.id: each for each in record.custody.releases}
    for entry in reversed(record.entries):
        step = entry.payload
        if not isinstance(step, DisputeAdvanced | Released) or step.dispute != dispute.id:
            continue
        release, signed = releases.get(entry.id), dotted(session.when(entry.time), entry.by)
        given = _("Released: {amounts}.").format(amounts=handed(record, release.to)) if release else ""
        actions = [NoteAction(_("Print the receipt…"), _receipt(session, record, release))] if release else []
        if isinstance(step, Released) or (release and step.stage is DisputeStage.HELD):
            yield Note(_("Chips released"), f"{step.note}\n{given}".strip(), signed, actions=actions)
        else:
            title, held = dotted(stage_name(step.stage), step.cite), step.held and record.hand.money(cents(step.held))
            yield Note(title, f"{step.note}\n{given}".strip(), signed, held or "", actions=actions)


def _complaint(session: Session, record: HandRecord, dispute: Dispute, patron: Patron | None) -> Note:
    complaint, opening = dispute.complaint, dispute.steps[0]
    unknown = _("Erased") if dispute.erased else _("Not kept on this computer") if dispute.patron_digest else ""
    facts = {
        _("Patron"): patron.name if patron else unknown,
        _("Contact"): patron.contact if patron else "",
        _("Seat"): seat_name(record.hand, complaint.seat) if complaint.seat else "",
        _("It happened"): session.when(complaint.occurred_at) if complaint.occurred_at else "",
        _("Staff involved"): complaint.staff,
        _("Witnesses"): complaint.witnesses,
        _("Tried so far"): complaint.attempts,
    }
    write = partial(print_dispute, session.ledger, dispute.id, by=session.signer)
    actions = [NoteAction(_("Print the form…"), Printout(_("Print the dispute"), f"dispute-{record.number}", write))]
    if session.is_manager:
        erase = _("Erase again…") if dispute.erased else _("Erase the patron's details…")
        actions.append(NoteAction(erase, erase_form(session, record, dispute, patron)))
    signed = dotted(session.when(opening.time), name_as_signed(opening.by, opening.unsigned))
    return Note(_("Opened"), detail=signed, facts=[fact for fact in facts.items() if fact[1]], actions=actions)


def dispute_form(session: Session, record: HandRecord) -> Form:
    hand, threshold = record.hand, session.settings.dispute_threshold
    seats = {"": _("None")} | {str(seat.seat): seat_name(hand, seat.seat) for seat in hand.seats}
    usual = [_("Says that the payout was short."), _("Says that they did not agree."), _("Says a card was misread.")]
    played = session.settings.local(hand.played_at or record.entries[0].time)
    kept = _("Kept for good, so leave the name out")
    occurred = moment_field("occurred_at", _("When it happened"), played)

    def flag(answers: Answers) -> Remark:
        over = (answers.amount("amount") or 0) > threshold
        words = _("⚠ Over the room's threshold of {amount}. It will be flagged for reporting.")
        return Remark(words.format(amount=hand.money(threshold)), Tone.WARN) if over else Remark()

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
        return open_dispute(
            session.ledger, session.signer, record.id, complaint, Patron(answers["patron"], answers["contact"])
        )

    return Form(
        _("Dispute hand {number}").format(number=record.number),
        [
            suggested("summary", _("What the patron says"), usual, hint=kept, span=3),
            amount_field("amount", _("Amount in dispute")),
            Field("seat", _("The patron's seat"), Ask.CHOICE, choices=seats),
            occurred,
            Field("patron", _("Patron's name"), hint=_("Can be erased later")),
            Field("contact", _("Patron's address, phone or email"), hint=_("Can be erased later"), span=2),
            Field("staff", _("Staff involved"), value=hand.dealer),
            Field("witnesses", _("Witnesses"), span=2),
            Field("attempts", _("What was tried to resolve it"), Ask.PARAGRAPH, span=3),
        ],
        _("Open the dispute"),
        submit,
        remark=flag,
        columns=3,
    )


def _citable(hand: Hand) -> dict[str, tuple[str, str]]:
    """Each citation with its text: the rule book, the room's other rules, and the remedies for what went wrong."""
    rules = hand.table_rules
    book = {str(topic): rule for topic, rule in rule_book(rules, hand.currency).items()}
    book |= {f"own {place}": (own.cite or rules.title, own.text) for place, own in enumerate(rules.own_rules, 1)}
    remedies = (rules.remedy(each.kind, each.street) for each in hand.incidents)
    return book | {f"remedy {each.kind}": (each.cite, each.text) for each in remedies}


def _step_form(session: Session, record: HandRecord, dispute: Dispute, stage: DisputeStage) -> Form:
    """The form for a ruling, an appeal or making it final."""
    book, chips = _citable(record.hand), _held_chips_question(record, dispute)
    held = f" {held_and_whose(record, dispute)}" if dispute.held else ""

    def advance(answers: Answers) -> Printout | None:
        cite = book[rule][0] if (rule := answers["rule"]) in book else answers["cite"] if rule else ""
        release = stage is not DisputeStage.APPEALED and not _keeps_held(answers)
        ledger, by, note = session.ledger, session.signer, answers["note"]
        after = advance_dispute(ledger, by, record.id, stage, note, cite=cite, release=release, dispute_id=dispute.id)
        return _new_receipt(session, record, after)

    def remark(answers: Answers) -> Remark:
        corrected = any(each.entry.time > dispute.steps[0].time for each in record.payments)
        if answers["chips"] == _RELEASE and answers["note"] in _rulings_that_move_money() and not corrected:
            return Remark(_("⚠ The payout is not corrected yet, so the chips may go to the wrong seat."), Tone.BAD)
        if answers["rule"] not in book:
            return Remark()
        cite, text = book[answers["rule"]]
        return Remark(f"{cite}: {text} ({edition(record.hand.rules)})", Tone.GOOD)

    if stage is DisputeStage.APPEALED:
        grounds = suggested("note", _("Grounds"), [_("The patron does not accept the ruling.")])
        return Form(_("Enter an appeal"), [grounds], _("Enter it"), advance, _("A manager decides an appeal."))
    if stage is DisputeStage.FINAL and dispute.stage is not DisputeStage.APPEALED:
        note = Field("note", _("Note"), hint=_("Optional"), span=2)
        title, effect = _("Make it final"), _("This closes the dispute. The patron can still appeal it to a manager.")
        return Form(title, [note, *chips], title, advance, effect + held, columns=1 + len(chips))

    rules = {"": _("None")} | {key: dotted(*rule) for key, rule in book.items()} | {_OTHER_RULE: _("Another rule")}
    usual = [_("The payout stands."), *_rulings_that_move_money()]
    return Form(
        _("Rule on it") if stage is DisputeStage.RULED else _("Decide the appeal"),
        [
            suggested("note", _("The ruling, and the action taken"), usual, span=2),
            Field("rule", _("Under the rule"), Ask.CHOICE, choices=rules, span=2),
            Field("cite", _("Its number"), span=2, when=("rule", _OTHER_RULE)),
            *chips,
        ],
        _("Record the ruling"),
        advance,
        _("A ruling changes no payout. To pay the hand another way, go on to What if.") + held,
        remark,
        columns=2,
    )


def _rulings_that_move_money() -> list[str]:
    return [_("The payout is to be corrected."), _("Only the first board counts.")]


def _register_note(session: Session, record: HandRecord, dispute: Dispute) -> Note:
    to_do = dict(still_to_do(dispute, session.settings))
    return Note(
        dotted(*to_do) or _("In the register"),
        tone=next(iter(to_do.values()), Tone.PLAIN),
        facts=[fact for fact in register_facts(dispute, session.settings).items() if fact[1]],
        actions=[NoteAction(_("Report and video…"), _filing_form(session, record, dispute))],
    )


def _filing_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    filed, settings = dispute.filing, session.settings
    reported_at = settings.local(filed.reported_at or datetime.now(UTC))
    videos = {"": _("Not saved yet"), "saved": _("Saved"), "none": _("Gone, or not needed")}
    video = "saved" if filed.video_saved else "none" if filed.no_video else ""
    fields = [
        choice(
            "reported", _("Has it been reported?"), {"": _("No"), "yes": _("Yes")}, "yes" if filed.reported_at else ""
        ),
        moment_field("reported_at", _("Reported on"), reported_at, ("reported", "yes")),
        Field("case_number", _("Case number"), value=filed.case_number),
        Field("camera", _("Camera reference"), value=filed.camera, span=2),
        choice("video", _("The video"), videos, video),
    ]

    def submit(answers: Answers) -> HandRecord:
        """Files only the fields that were changed, so as not to undo what somebody else filed meanwhile."""
        changed, changes = {key for key, was in first_answers(fields).items() if answers[key] != was}, RegisterChange()
        if changed & {"reported", "reported_at"}:
            changes["reported_at"] = (
                settings.on_the_clock(answers.moment("reported_at")) if answers["reported"] else None
            )
        if "case_number" in changed:
            changes["case_number"] = answers["case_number"]
        if "camera" in changed:
            changes["camera"] = answers["camera"]
        if "video" in changed:
            changes |= RegisterChange(video_saved=answers["video"] == "saved", no_video=answers["video"] == "none")
        return file_dispute(session.ledger, session.signer, record.id, dispute.id, **changes)

    due = _("The video must be saved by {when}.").format(when=session.when(dispute.video_due(settings.video_days)))
    return Form(_("Report and video"), fields, _("File it"), submit, due, columns=3)


def _hold_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    """Adds to what the dispute holds. To hold less, a supervisor releases some."""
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


def _release_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    """Hands held chips over, and returns the receipt, which the page then offers to print."""
    money, is_void, due = record.hand.money, record.status is Status.VOID, held_for(record, dispute)
    seats = [each.seat for each in record.hand.seats] if is_void else list(due)
    amounts = {
        seat: amount_field(f"seat {seat}", receiver(record, seat), None if is_void else due[seat], _("Nothing now"))
        for seat in seats
    }

    def given(answers: Answers) -> dict[int, int]:
        return {seat: answers.amount(field.key) or 0 for seat, field in amounts.items()}

    def what_is_left(answers: Answers) -> Remark:
        left = dispute.held - sum(given(answers).values()) if amounts else 0
        if left < 0:
            return Remark(_("Only {amount} is held.").format(amount=money(dispute.held)), Tone.BAD)
        return Remark(_("{amount} stays held.").format(amount=money(left)), Tone.WARN) if left else Remark()

    def release(answers: Answers) -> Printout | None:
        to = given(answers) if amounts else None
        return _new_receipt(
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


def _held_chips_question(record: HandRecord, dispute: Dispute) -> list[Field]:
    """Asks at a ruling whether to hand held chips over. There is no default: a wrong seat may never give them back."""
    if not dispute.held or record.status is Status.VOID:
        return []
    to = handed(record, by_seat(record.custody.held_in(dispute.id)))
    answers = {
        "": _("Choose…"),
        _KEEP: _("Keep them held, to correct the payout first or until the patron is back"),
        _RELEASE: _("Hand them over now: {amounts}").format(amounts=to),
    }
    caption = _("The {amount} that is held").format(amount=record.hand.money(dispute.held))
    return [choice("chips", caption, answers, span=2)]


def _keeps_held(answers: Answers) -> bool:
    """Chips that the form did not ask about stay held."""
    if answers.get("chips") == "":
        raise RunTwiceError("bad-value", _("Say whether to hand it over or keep it held."), "chips")
    return answers["chips"] != _RELEASE


def _receipt(session: Session, record: HandRecord, release: Release) -> Printout:
    number = record.custody.releases.index(release) + 1
    write = partial(print_receipt, session.ledger, record.id, release.entry.id)
    return Printout(_("Print the receipt"), f"receipt-{record.number}-{number}", write, released(record, release))


def _new_receipt(session: Session, before: HandRecord, after: HandRecord) -> Printout | None:
    """The receipt for the chips that a change has just released, or None if it released none."""
    release = after.custody.release_since(before.entries)
    return _receipt(session, after, release) if release else None

"""A hand's disputes: what was written down, each step since, and a form for each step."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from runtwice.books.disputes import NEXT_STAGES, Complaint, Dispute, DisputeStep, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.services.disputes import advance_dispute, erase_patron, open_dispute
from runtwice.services.printing import print_dispute
from runtwice.ui.floor.hand.details import HandDetails
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Answers, Ask, Field, Form, Remark, amount_field, moment_field, suggested
from runtwice.ui.kit.notes import Note, NoteAction, Printout, Section
from runtwice.wording.rules import rule_book
from runtwice.wording.terms import dotted, edition, seat_name, stage_name
from runtwice.wording.tone import Tone

_OTHER_RULE = "other"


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


def dispute_form(session: Session, record: HandRecord) -> Form:
    hand, threshold = record.hand, session.settings.dispute_threshold
    seats = {"": _("None")} | {str(seat.seat): seat_name(hand, seat.seat) for seat in hand.seats}
    usual = [_("Says that the payout was short."), _("Says that they did not agree."), _("Says a card was misread.")]
    played = session.settings.local(hand.played_at or record.entries[0].time)
    occurred = moment_field("occurred_at", _("When it happened"), played)

    def flag(answers: Answers) -> Remark:
        try:
            over = (answers.amount("amount") or 0) > threshold
        except RunTwiceError:  # half typed
            over = False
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
            replace(
                suggested("summary", _("What the patron says"), usual, hint=_("Kept for good, so leave the name out")),
                span=3,
            ),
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


def step_form(session: Session, record: HandRecord, dispute: Dispute, stage: DisputeStage) -> Form:
    book = _citable(record.hand)

    def advance(answers: Answers) -> HandRecord:
        cite = book[rule][0] if (rule := answers["rule"]) in book else answers["cite"] if rule else ""
        note, held = answers["note"], answers.amount("held")
        return advance_dispute(
            session.ledger, session.signer, record.id, stage, note, cite=cite, held=held, dispute_id=dispute.id
        )

    def rule_at_hand(answers: Answers) -> Remark:
        if answers["rule"] not in book:
            return Remark()
        cite, text = book[answers["rule"]]
        return Remark(f"{cite}: {text} ({edition(record.hand.rules)})", Tone.GOOD)

    if stage is DisputeStage.HELD:
        hint = _("All of the pot") if record.hand.counted else _("Count what is held")
        held = amount_field("held", _("Amount to hold"), dispute.held or None, hint)
        why = suggested("note", _("Note"), [_("Waiting for the camera."), _("Waiting for the manager.")])
        title = _("Change the hold") if dispute.held else _("Hold the pot")
        return Form(title, [held, why], _("Hold it"), advance, _("It stays held until there is a ruling."))
    if stage is DisputeStage.APPEALED:
        grounds = suggested("note", _("Grounds"), [_("The patron does not accept the ruling.")])
        return Form(_("Enter an appeal"), [grounds], _("Enter it"), advance, _("A manager decides an appeal."))
    if stage is DisputeStage.FINAL and dispute.stage is not DisputeStage.APPEALED:
        note = Field("note", _("Note"), hint=_("Optional"))
        return Form(_("Make it final"), [note], _("Make it final"), advance, _("It can then no longer be appealed."))

    rules = {"": _("None")} | {key: dotted(*rule) for key, rule in book.items()} | {_OTHER_RULE: _("Another rule")}
    usual = [_("The payout stands."), _("The payout is to be corrected."), _("Only the first board counts.")]
    return Form(
        _("Rule on it") if stage is DisputeStage.RULED else _("Decide the appeal"),
        [
            replace(suggested("note", _("The ruling, and the action taken"), usual), span=2),
            Field("rule", _("Under the rule"), Ask.CHOICE, choices=rules, span=2),
            Field("cite", _("Its number"), span=2, when=("rule", _OTHER_RULE)),
        ],
        _("Record the ruling"),
        advance,
        _("A ruling releases any hold, but moves no money. To pay the hand another way, go on to What if."),
        rule_at_hand,
        columns=2,
    )


def erase_form(session: Session, record: HandRecord, dispute: Dispute) -> Form:
    return Form(
        _("Erase the patron's details"),
        [],
        _("Erase them"),
        lambda _answers: erase_patron(session.ledger, session.signer, record.id, dispute.id),
        _("The name and contact go for good. The dispute stays, and so do any backups and printed copies."),
        grave=True,
    )

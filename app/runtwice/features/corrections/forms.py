"""The forms for a count, a void, a correction, a review and a conflict."""

from dataclasses import replace
from functools import partial

from runtwice.books.debts import DebtState
from runtwice.books.proposal import Proposal, what_if_kept, what_if_paid_the_same
from runtwice.books.record import HandRecord, Statement
from runtwice.core.language import _, sentence
from runtwice.features.corrections.actions import count_hand, mark_reviewed, post_correction, void_hand
from runtwice.features.corrections.count_form import form_to_count
from runtwice.features.corrections.words import told
from runtwice.features.debts.words import debts_after, held_after
from runtwice.features.exports.printing import print_slip
from runtwice.features.hands.history import debt_in_words, lapsing
from runtwice.features.session import Session, limit_remark, second_over_the_limit, second_person, second_person_fields
from runtwice.output.form import Answers, Field, Form, Remark, choice, heading, suggested
from runtwice.output.notes import Printout
from runtwice.output.terms import debt_state_name, dotted, party_name


def count_form(session: Session, record: HandRecord) -> Form:
    return form_to_count(
        record.hand, record.number, partial(count_hand, session.ledger, record.id, by=session.signer.name)
    )


def void_form(session: Session, record: HandRecord) -> Form:
    def void(answers: Answers) -> HandRecord:
        return void_hand(session.ledger, session.signer, second_person(session, answers), record, answers["reason"])

    effect = _("It leaves every total, but keeps its number and its history. No chips move. A void cannot be undone.")
    return Form(
        _("Void hand {number}").format(number=record.number),
        [
            suggested("reason", _("Reason"), [_("Entered twice."), _("Entered in error."), _("A misdeal.")]),
            *second_person_fields(session),
        ],
        _("Void the hand"),
        void,
        f"{effect}\n\n{lapsing(record.hand, record.debts)}".strip(),
        grave=True,
    )


def review_form(session: Session, record: HandRecord) -> Form:
    return Form(
        _("Review hand {number}").format(number=record.number),
        [Field("note", _("Note"), hint=_("Optional"))],
        _("Mark reviewed"),
        lambda answers: mark_reviewed(session.ledger, session.signer, record.id, answers["note"]),
        _("It will no longer come up for review."),
    )


def correction_form(
    session: Session, record: HandRecord, proposal: Proposal, title: str, action: str, intro: str, reasons: list[str]
) -> Form:
    """Posts it, with a reason, what became of each debt, and a second person if the room's limit asks for one."""
    numbers = range(1, len(proposal.debts) + 1)

    def states(answers: Answers) -> dict[int, DebtState]:
        return {number: DebtState(answers[f"debt {number}"]) for number in numbers}

    def post(answers: Answers) -> HandRecord:
        second = second_over_the_limit(session, answers, proposal.size(record, states(answers)))
        return post_correction(session.ledger, session.signer, proposal, answers["reason"], states(answers), second)

    def remark(answers: Answers) -> Remark:
        return limit_remark(session, proposal.size(record, states(answers)), proposal.hand.currency)

    choices = {state: sentence(debt_state_name(state)) for state in DebtState if state is not DebtState.WRITTEN_OFF}
    fields = [replace(suggested("reason", _("Reason"), reasons), span=2)]
    for number, debt in enumerate(proposal.debts, 1):
        fields.append(choice(f"debt {number}", debt_in_words(proposal.hand, debt), choices, debt.state))
    if session.controls.needs_second(proposal.size(record, dict.fromkeys(numbers, DebtState.PAID_BY_HOUSE))):
        fields += [heading(_("Second signature")), *second_person_fields(session)]
    return Form(title, fields, action, post, intro, remark, columns=2 if len(fields) > 2 else 1)


def keep_form(session: Session, record: HandRecord, rival: Statement) -> Form:
    proposal = what_if_kept(record, rival.entry.id)
    set_aside = _("The other is set aside, and stays in the history.")
    intro = f"{told(record, rival.entry, session.settings)}\n\n{set_aside} {_what_follows(record, proposal)}"
    reasons = [_("The camera bears it out."), _("The manager decided.")]
    return correction_form(session, record, proposal, _("Let this one stand"), _("Keep it"), intro, reasons)


def debts_again_form(session: Session, record: HandRecord) -> Form:
    proposal = what_if_paid_the_same(record, record.hand)
    intro = f"{_('No payout changes.')} {_what_follows(record, proposal)}"
    title, reasons = _("Work the debts out again"), [_("The chips were held.")]
    return correction_form(session, record, proposal, title, _("Post the correction"), intro, reasons)


def _what_follows(record: HandRecord, proposal: Proposal) -> str:
    return " ".join([held_after(record, proposal), *(f"{words}." for words in debts_after(record, proposal))]).strip()


def slip_form(session: Session, record: HandRecord) -> Form:
    def printout(answers: Answers) -> Printout:
        seat = int(answers["seat"])
        write = partial(print_slip, session.ledger, record.id, seat)
        return Printout(title, f"slip-{record.number}-seat-{seat}", write, _("It names no other player."))

    title = _("Print a player's slip")
    seats = {
        each.seat: dotted(sentence(party_name(each.seat)), record.names.get(each.seat, ""))
        for each in record.hand.seats
    }
    whose = choice("seat", _("Whose?"), seats, next(iter(seats)))
    return Form(title, [whose], _("Go on"), printout, for_auditors=True)

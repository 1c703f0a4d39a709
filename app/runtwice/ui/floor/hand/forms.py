"""The forms for a count, a void, a debt, a review and a conflict."""

from functools import partial

from runtwice.books.debts import DebtState
from runtwice.books.proposal import what_if_kept
from runtwice.books.record import HandRecord
from runtwice.books.statement import Statement
from runtwice.core.language import _, sentence
from runtwice.services.corrections import mark_reviewed, post_correction, void_hand
from runtwice.services.dealer_changes import count_hand
from runtwice.services.debts import settle_debt
from runtwice.ui.felt.count_form import form_to_count
from runtwice.ui.floor.second_person import second_person, second_person_fields
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Answers, Ask, Field, Form, suggested
from runtwice.wording.history import debt_in_words, in_words, lapsing
from runtwice.wording.terms import debt_state_name


def debt_states() -> dict[str, str]:
    return {str(state): sentence(debt_state_name(state)) for state in DebtState if state is not DebtState.WRITTEN_OFF}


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


def debt_form(session: Session, record: HandRecord, number: int) -> Form:
    debt = record.debts[number - 1]
    likely = DebtState.COLLECTED if debt.state is DebtState.OUTSTANDING else debt.state
    return Form(
        debt_in_words(record.hand, debt),
        [Field("state", _("This debt is"), Ask.CHOICE, likely, debt_states()), Field("note", _("Note"))],
        _("Record it"),
        lambda said: settle_debt(
            session.ledger, session.signer, record, number, DebtState(said["state"]), said["note"]
        ),
    )


def review_form(session: Session, record: HandRecord) -> Form:
    return Form(
        _("Review hand {number}").format(number=record.number),
        [Field("note", _("Note"), hint=_("Optional"))],
        _("Mark reviewed"),
        lambda answers: mark_reviewed(session.ledger, session.signer, record.id, answers["note"]),
        _("Its flag or override will no longer need attention."),
    )


def keep_form(session: Session, record: HandRecord, rival: Statement) -> Form:
    proposal = what_if_kept(record, rival.entry.id)
    owed = " ".join(f"{debt_in_words(proposal.hand, debt)}." for debt in proposal.debts) or _("Nobody owes anything.")
    return Form(
        _("Let this one stand"),
        [suggested("reason", _("Reason"), [_("The camera bears it out."), _("The manager decided.")])],
        _("Keep it"),
        lambda answers: post_correction(session.ledger, session.signer, proposal, answers["reason"]),
        f"{in_words(record, rival.entry)}\n\n{_('The other is set aside, and stays in the history.')} {owed}",
    )

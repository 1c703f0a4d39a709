"""A floor call at the podium: its row, what it is about, and the forms that answer it."""

from dataclasses import replace

from runtwice.books.listing import listing_of
from runtwice.books.payloads import CallAnswered, CallReply
from runtwice.books.record import Concern
from runtwice.core.incidents import Decision
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.core.result import Verdict
from runtwice.features.hands.explanation import grounds
from runtwice.features.hands.search import concern_tag
from runtwice.features.hands.words import incident_in_words, remedy_in_words
from runtwice.features.session import Session
from runtwice.output.form import Answers, Form, Remark, choice, suggested
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.services.floor_calls import WaitingCall, answer_call, approve_call, rule_on_call
from runtwice.services.podium import Podium
from runtwice.wording.tables import wait_in_words

_APPROVE, _FIRST_BOARD, _NO = "approve", "first-board-only", "no"


def call_row(podium: Podium, waiting: WaitingCall) -> Row:
    """Its key is its call."""
    record, hand, total = waiting.record, waiting.record.hand, listing_of(waiting.record).total
    waited = _("waiting {time}").format(time=wait_in_words(podium.now - waiting.since)) if waiting.call.is_open else ""
    about = _causes(waiting)[0]
    return Row(
        waiting,
        dotted(podium.name_of(waiting.table), waited),
        dotted(waiting.call.note, about, record.number, hand.dealer),
        spoken(total, hand.currency) if total and waiting.call.is_about_play else "",
        (call_tag(waiting),),
    )


def call_tag(waiting: WaitingCall) -> Remark:
    if (answer := waiting.call.answer) is None:
        return concern_tag(Concern.FLOOR_CALL)
    if isinstance(answer.payload, CallAnswered) and answer.payload.reply is CallReply.ON_MY_WAY:
        return Remark(_("{by} is on the way").format(by=answer.actor), Tone.WARN)
    return Remark(_("Answered by {by}").format(by=answer.actor), Tone.GOOD)


def about_call(waiting: WaitingCall) -> str:
    hand = waiting.record.hand
    lines = [dotted(waiting.record.number, hand.game_label, hand.dealer), waiting.call.note, *_causes(waiting)]
    return "\n".join(filter(None, lines))


def _causes(waiting: WaitingCall) -> list[str]:
    hand, result = waiting.record.hand, waiting.record.current.result
    if not waiting.call.is_about_play:
        return [_("The dealer called between hands.")]
    if waiting.incident:
        return [incident_in_words(hand, waiting.incident), remedy_in_words(hand, waiting.incident)]
    return list(grounds(hand, result)) if result else [_("The dealer has not finished entering the hand.")]


def decision_form(session: Session, podium: Podium, waiting: WaitingCall) -> Form | None:
    """None if there is nothing that can be decided from here."""
    if not (decisions := _decisions(waiting)):
        return None

    def decide(answers: Answers) -> None:
        signed, decision, reason = (session.ledger, session.signer, waiting), answers["decision"], answers["reason"]
        if decision == _NO:
            answer_call(*signed, CallReply.NO, reason)
        elif decision in (_APPROVE, _FIRST_BOARD):
            approve_call(*signed, reason, first_board=decision == _FIRST_BOARD)
        else:
            rule_on_call(*signed, Decision(decision), reason)

    reasons = [_("Every player agreed"), _("It is how this game is played here"), _("Run it once")]
    if waiting.incident:
        reasons = [_("As the room's remedy says"), _("The cards could not have been seen")]
    fields = [
        choice("decision", _("Decision"), decisions, next(iter(decisions))),
        replace(suggested("reason", _("Reason"), reasons), hint=_("It goes in the record")),
    ]
    return Form(podium.name_of(waiting.table), fields, _("Send to the table"), decide, about_call(waiting))


def _decisions(waiting: WaitingCall) -> dict[str, str]:
    if incident := waiting.incident:
        return {each: each.label() for each in Decision if incident.allows(each, has_later_runs=waiting.has_later_runs)}
    is_refused = (result := waiting.record.current.result) and result.verdict is Verdict.REFUSED
    offered = {
        _APPROVE: waiting.may_be_approved and (_("Override the rules") if is_refused else _("Approve the runs")),
        _NO: waiting.may_be_approved and _("Say no"),
        _FIRST_BOARD: waiting.has_later_runs and _("First board only"),
    }
    return {key: words for key, words in offered.items() if isinstance(words, str)}

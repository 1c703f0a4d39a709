"""What the podium page says of its tables and floor calls, and the forms that answer a call."""

from dataclasses import replace

from runtwice.books.listing import listing_of
from runtwice.books.payloads import CallAnswered, CallReply
from runtwice.books.record import Concern
from runtwice.core.incidents import Decision
from runtwice.core.language import _, ngettext
from runtwice.core.money import spoken
from runtwice.core.result import Verdict
from runtwice.features.hands.explanation import grounds
from runtwice.features.hands.search import concern_tag
from runtwice.features.hands.words import incident_in_words, remedy_in_words
from runtwice.features.room.calls import WaitingCall, answer_call, approve_call, rule_on_call
from runtwice.features.room.podium import (
    Conflict,
    ConflictKind,
    Podium,
    clock_in_words,
    contact_in_words,
    is_silent,
    resolve,
)
from runtwice.features.room.words import wait_in_words
from runtwice.features.session import Session
from runtwice.ledger.sync.roster import RoomTable
from runtwice.output.form import Answers, Ask, Field, Form, Remark, choice, suggested
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone

_COUNT, _LEAVE_OUT = "count", "leave-out"
_MOST_LINES = 3
_OUT_OF_STEP = (ConflictKind.FORK, ConflictKind.NO_EFFECT, ConflictKind.UNREADABLE)
_APPROVE, _FIRST_BOARD, _NO = "approve", "first-board-only", "no"


def waiting_rows(podium: Podium) -> list[Row]:
    """A row's key is a WaitingCall, a hand's id, or a Conflict."""
    return [*(call_row(podium, call) for call in podium.calls), *map(conflict_row, podium.conflicts)]


def conflict_row(conflict: Conflict) -> Row:
    key = conflict.id if conflict.kind is ConflictKind.HAND else conflict
    return Row(key, conflict.table or _("An entry"), conflict.words, tags=(_tag(conflict.kind),))


def _tag(kind: ConflictKind) -> Remark:
    return {
        ConflictKind.FORK: Remark(_("Forked"), Tone.WARN),
        ConflictKind.HAND: Remark(_("Changed twice"), Tone.WARN),
        ConflictKind.NO_EFFECT: Remark(_("No effect"), Tone.WARN),
        ConflictKind.EXCUSED: Remark(_("To review"), Tone.WARN),
        ConflictKind.UNREADABLE: Remark(_("Cannot be read"), Tone.BAD),
        ConflictKind.LEFT_OUT: Remark(_("Left out")),
    }[kind]


def tiles(podium: Podium) -> list[Row]:
    """A tile's key is its table's name."""
    shown = (each for each in podium.tables if not each.retired)
    return [Row(each.name, podium.name_of(each.name), "", tags=(table_tag(each, podium),)) for each in shown]


def call_from(name: str, podium: Podium) -> WaitingCall | None:
    return next((each for each in podium.calls if each.table == name and each.call.is_open), None)


def table_tag(table: RoomTable, podium: Podium) -> Remark:
    if waiting := call_from(table.name, podium):
        return Remark(_("On the way"), Tone.WARN) if waiting.call.answer else concern_tag(Concern.FLOOR_CALL)
    if table.runs_another_version:
        return Remark(_("Runs {version}").format(version=table.version), Tone.BAD)
    if table.trouble or any(each.table == table.name and each.kind in _OUT_OF_STEP for each in podium.conflicts):
        return Remark(_("Not in step"), Tone.WARN)
    if is_silent(table):
        return Remark(contact_in_words(table), Tone.WARN)
    return Remark(clock, Tone.WARN) if (clock := clock_in_words(table)) else Remark(contact_in_words(table))


def summary(podium: Podium) -> str:
    tables = [table for table in podium.tables if not table.retired]
    words = ngettext("{heard} of {count} table in touch", "{heard} of {count} tables in touch", len(tables))
    heard = sum(not (is_silent(table) or table.runs_another_version) for table in tables)
    others = [podium.name_of(table.name) for table in tables if table.runs_another_version]
    named = _("Cut off until upgraded: {tables}").format(tables=", ".join(others)) if others else ""
    return dotted(words.format(heard=heard, count=len(tables)), named)


def resolution_form(session: Session, conflict: Conflict) -> Form:
    sides = _side(_("Counted:"), conflict.counted), _side(_("Not counted:"), conflict.waiting)
    choices = {_COUNT: _("Count both sides"), _LEAVE_OUT: _("Keep this side, but do not count it")}
    is_fork = conflict.kind not in (ConflictKind.NO_EFFECT, ConflictKind.EXCUSED)
    decision = [Field("decision", _("Decision"), Ask.CHOICE, _COUNT, choices)] if is_fork else []
    return Form(
        dotted(conflict.table, _tag(conflict.kind).words),
        [*decision, Field("reason", _("Reason"))],
        _("Resolve") if is_fork else _("Sign as seen"),
        lambda said: resolve(
            session.ledger, session.signer, conflict.id, said["reason"], count=said["decision"] == _COUNT
        ),
        "\n\n".join(filter(None, [conflict.words, *sides])),
    )


def _side(heading: str, lines: tuple[str, ...]) -> str:
    more = [_("and more")] if len(lines) > _MOST_LINES else []
    return "\n".join([heading, *lines[:_MOST_LINES], *more]) if lines else ""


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

"""What the podium shows of its tables and floor calls, and the forms that answer a call or change a table."""

from dataclasses import replace
from functools import partial

from runtwice.books.listing import listing_of
from runtwice.books.payloads import CallAnswered, CallReply
from runtwice.books.record import Concern
from runtwice.books.settings import TablePlan
from runtwice.core.games import MOST_SEATS, Game, Kind, Limit, game_choices, game_key, game_with_key
from runtwice.core.incidents import Decision
from runtwice.core.language import _, ngettext, sentence
from runtwice.core.money import spoken
from runtwice.core.result import Verdict
from runtwice.features.hands.explanation import grounds
from runtwice.features.hands.rows import concern_tag
from runtwice.features.hands.words import incident_in_words, remedy_in_words
from runtwice.features.room.calls import WaitingCall, answer_call, approve_call, rule_on_call
from runtwice.features.room.joining import Invitation, Retired, invite_table, retire_table, server_for_tables
from runtwice.features.room.podium import (
    Conflict,
    ConflictKind,
    Podium,
    clock_in_words,
    contact_in_words,
    copy_in_words,
    is_silent,
    resolve,
    version_in_words,
)
from runtwice.features.room.tables import TableState, checked_plan, set_up_table, table_states
from runtwice.features.room.words import games_in_words, wait_in_words
from runtwice.features.rules.actions import rule_sets
from runtwice.features.session import Session
from runtwice.formats.input import fields as game_names
from runtwice.formats.input.hand_file import GIVEN_KEYS
from runtwice.formats.input.rule_file import DEFAULT_RULES
from runtwice.formats.input.table_file import Variant
from runtwice.ledger.sync.roster import RoomTable
from runtwice.output.form import Answers, Ask, Field, Form, Remark, amount_field, choice, suggested, tick
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone

_COUNT, _LEAVE_OUT = "count", "leave-out"
_MOST_LINES = 3
_STILL_IN_STEP = (ConflictKind.LEFT_OUT, ConflictKind.EXCUSED, ConflictKind.HAND)
_APPROVE, _FIRST_BOARD, _NO = "approve", "first-board-only", "no"
_GAMES_ON_THE_FORM = 8


def waiting_rows(podium: Podium) -> list[Row]:
    """The floor calls and then the conflicts. A row's key is a WaitingCall, a hand's id, or a Conflict."""
    return [*(_call_row(podium, call) for call in podium.calls), *map(conflict_row, podium.conflicts)]


def conflict_row(conflict: Conflict) -> Row:
    key = conflict.id if conflict.kind is ConflictKind.HAND else conflict
    return Row(key, conflict.table or _("An entry"), conflict.words, tags=(_tag(conflict.kind),))


def _tag(kind: ConflictKind) -> Remark:
    return {
        ConflictKind.FORK: Remark(_("Forked"), Tone.WARN),
        ConflictKind.INCOMPLETE: Remark(_("Waiting"), Tone.WARN),
        ConflictKind.RETURNED: Remark(_("Given back"), Tone.WARN),
        ConflictKind.UNPROVEN: Remark(_("Not the room's"), Tone.BAD),
        ConflictKind.HAND: Remark(_("Changed twice"), Tone.WARN),
        ConflictKind.NO_EFFECT: Remark(_("No effect"), Tone.WARN),
        ConflictKind.EXCUSED: Remark(_("To review"), Tone.WARN),
        ConflictKind.UNREADABLE: Remark(_("Cannot be read"), Tone.BAD),
        ConflictKind.LEFT_OUT: Remark(_("Left out")),
    }[kind]


def tiles(podium: Podium) -> list[Row]:
    """A tile for each table in use, with the table's name as the key."""
    shown = (each for each in podium.tables if not each.retired)
    return [Row(each.name, podium.name_of(each.name), "", tags=(_table_tag(each, podium),)) for each in shown]


def call_from(name: str, podium: Podium) -> WaitingCall | None:
    return next((each for each in podium.calls if each.table == name and each.call.is_open), None)


def _table_tag(table: RoomTable, podium: Podium) -> Remark:
    if waiting := call_from(table.name, podium):
        return Remark(_("On the way"), Tone.WARN) if waiting.call.answer else concern_tag(Concern.FLOOR_CALL)
    if table.runs_another_version:
        return Remark(_("Runs {version}").format(version=table.version), Tone.BAD)
    if table.is_copied:
        return Remark(_("Two computers"), Tone.BAD)
    name = podium.name_of(table.name)
    if table.trouble or any(each.table == name and each.kind not in _STILL_IN_STEP for each in podium.conflicts):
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
    is_fork = conflict.kind in (ConflictKind.FORK, ConflictKind.LEFT_OUT)
    is_waiting = conflict.kind in (ConflictKind.INCOMPLETE, ConflictKind.UNPROVEN)
    then = _("Once you sign, it counts nowhere. If chips really moved, enter that again on the hand.")
    advice = "" if is_fork or conflict.kind is ConflictKind.EXCUSED else then
    decision = [Field("decision", _("Decision"), Ask.CHOICE, _COUNT, choices)] if is_fork else []
    return Form(
        dotted(conflict.table, _tag(conflict.kind).words),
        [*decision, Field("reason", _("Reason"))],
        _("Resolve") if is_fork else _("Give it up") if is_waiting else _("Sign as seen"),
        lambda said: resolve(
            session.ledger, session.signer, conflict.id, said["reason"], count=said["decision"] == _COUNT
        ),
        "\n\n".join(filter(None, [conflict.words, *sides, advice])),
    )


def _side(heading: str, lines: tuple[str, ...]) -> str:
    more = [_("and more")] if len(lines) > _MOST_LINES else []
    return "\n".join([heading, *lines[:_MOST_LINES], *more]) if lines else ""


def _call_row(podium: Podium, waiting: WaitingCall) -> Row:
    record, hand, total = waiting.record, waiting.record.hand, listing_of(waiting.record).total
    waited = _("waiting {time}").format(time=wait_in_words(podium.now - waiting.since)) if waiting.call.is_open else ""
    about = _causes(waiting)[0]
    return Row(
        waiting,
        dotted(podium.name_of(waiting.table), waited),
        dotted(waiting.call.note, about, record.number, hand.dealer),
        spoken(total, hand.currency) if total and waiting.call.is_about_play else "",
        (_call_tag(waiting),),
    )


def _call_tag(waiting: WaitingCall) -> Remark:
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
    """The form that approves or rules on a floor call, or None if it cannot be decided from the podium."""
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
        suggested("reason", _("Reason"), reasons, hint=_("It goes in the record")),
    ]
    return Form(podium.name_of(waiting.table), fields, _("Send to the table"), decide, about_call(waiting))


def _decisions(waiting: WaitingCall) -> dict[str, str]:
    if incident := waiting.incident:
        return {each: each.label() for each in Decision if incident.allows(each, has_later_runs=waiting.has_later_runs)}
    is_refused = (result := waiting.record.current.result) and result.verdict is Verdict.REFUSED
    offered = {}
    if waiting.may_be_approved:
        offered = {_APPROVE: _("Override the rules") if is_refused else _("Approve the runs"), _NO: _("Say no")}
    if waiting.has_later_runs:
        offered[_FIRST_BOARD] = _("First board only")
    return offered


def table_rows(session: Session) -> list[Row]:
    """A row for each table, with its TableState as the key. Retired tables come last."""
    states = sorted(table_states(session.ledger), key=lambda each: _is_retired(each) and not each.invited_until)
    return [Row(each, each.shown_name, _detail(each), tags=tuple(_tags(each))) for each in states]


def _is_retired(table: TableState) -> bool:
    return bool(table.enrolled and table.enrolled.retired)


def _detail(table: TableState) -> str:
    version = table.enrolled and table.enrolled.version
    rules = table.rules or (table.plan.rules if table.plan else "")
    return dotted(f"RunTwice {version}" if version else "", rules, games_in_words(table.plan) if table.plan else "")


def _tags(table: TableState) -> list[Remark]:
    tags = [Remark(_("Invited"), Tone.GOOD)] if table.invited_until else []
    if enrolled := table.enrolled:
        tags.append(Remark(contact_in_words(enrolled), Tone.WARN if is_silent(enrolled) else Tone.PLAIN))
        if enrolled.runs_another_version:
            tags.append(Remark(_("Another version"), Tone.BAD))
    return tags


def about_table(session: Session, table: TableState) -> str:
    lines = [_("It is set up to play {games}.").format(games=games_in_words(table.plan))] if table.plan else []
    if table.invited_until:
        lines.append(_("Its invitation lasts until {when}.").format(when=session.when(table.invited_until)))
    if enrolled := table.enrolled:
        seen, clock = enrolled.last_contact, clock_in_words(enrolled)
        lines += [
            _("Last contact: {when}.").format(when=session.when(seen) if seen else _("never")),
            version_in_words(enrolled)
            or (enrolled.version and _("It runs RunTwice {version}.").format(version=enrolled.version)),
            table.rules and _("The rules that it last used: {rules}.").format(rules=table.rules),
            copy_in_words(enrolled),
            _("Its hand numbers start with {codes}.").format(codes=", ".join(enrolled.codes)),
            clock and _("{clock}. Its hands are safe, but show that time.").format(clock=clock),
        ]
    return "\n".join(filter(None, lines))


def invitation_form(session: Session, table: TableState | None = None) -> Form:
    """Invites a new table, or `table` again. A new one starts with the last table's set-up, to save typing."""

    def invite(answers: Answers) -> Invitation:
        plan = None if table else checked_plan(session.ledger, _plan_in(answers))
        invited = invite_table(session.ledger, session.signer, answers["name"], answers["server"])
        if plan:
            set_up_table(session.ledger, session.signer, invited.name, plan)
        return invited

    server = Field("server", _("The server's address, for the tables"), value=server_for_tables(session.ledger))
    if table:
        fields = [Field("name", _("Table"), value=table.shown_name), server]
        intro = _("The computer that uses the code takes this table's place, and gets its hands back from the room.")
        return Form(_("Invite {table} again").format(table=table.shown_name), fields, _("Make the code"), invite, intro)
    like = next((each.plan for each in reversed(table_states(session.ledger)) if each.plan), None)
    name, *others = _plan_fields(session, replace(like or _usual_plan(""), name=""))
    return Form(_("Invite a table"), [name, replace(server, span=2), *others], _("Make the code"), invite, columns=3)


def set_up_form(session: Session, table: TableState) -> Form:
    def set_up(answers: Answers) -> None:
        set_up_table(session.ledger, session.signer, table.name, _plan_in(answers))

    name, *others = _plan_fields(session, table.plan or _usual_plan(table.name))
    title, intro = _("Set up {table}").format(table=table.shown_name), _("The table takes it up from its next hand.")
    return Form(title, [replace(name, span=3), *others], _("Send to the table"), set_up, intro, columns=3)


def retirement_form(session: Session, table: TableState) -> Form:
    def retire(answers: Answers) -> Retired:
        return retire_table(session.ledger, session.signer, table.name, lost=bool(answers["lost"]))

    lost = tick("lost", _("It is lost or stolen: everyone whose PIN it held must choose a new one"))
    intro = _("It is shut out of the room at once, and any invitation stops working. Its hands stay.")
    return Form(_("Retire {table}").format(table=table.shown_name), [lost], _("Retire it"), retire, intro, grave=True)


def _usual_plan(name: str) -> TablePlan:
    return TablePlan(name, (Variant(Game.HOLDEM, Limit.NO_LIMIT, ()),), DEFAULT_RULES)


def _plan_fields(session: Session, plan: TablePlan) -> list[Field]:
    titles = {each.name: sentence(each.title) for each in rule_sets(session.ledger)}
    most = max(_GAMES_ON_THE_FORM, len(plan.games))
    counts = {1: _("One game")} | {n: _("A rotation of {count}").format(count=n) for n in range(2, most + 1)}
    fields = [
        Field("name", _("The table's name"), value=plan.name, hint=_("such as Table 12")),
        choice("rules", _("Rule set"), titles, plan.rules),
        choice("kind", _("Play"), {Kind.CASH: _("Cash game"), Kind.TOURNAMENT: _("Tournament")}, plan.kind),
        choice("games", _("Games"), counts, len(plan.games)),
    ]
    for number in range(1, most + 1):
        game, limit, blinds, layout = plan.games[min(number, len(plan.games)) - 1]
        own = [
            choice(
                _key("game", number),
                _("Game {number}").format(number=number) if number > 1 else _("Game"),
                game_choices(game, layout),
                game_key(game, layout),
            ),
            choice(_key("limit", number), _("Limit"), {each: sentence(each.label) for each in Limit}, limit),
            Field(_key("blinds", number), _("Stakes"), value="/".join(map(spoken, blinds)), hint=_("such as 5/10")),
        ]
        fields += map(partial(replace, when=("games", *map(str, range(number, most + 1)))), own)
    return [
        *fields,
        amount_field("unit", _("Smallest chip"), plan.unit, _("such as 5")),
        Field("currency", _("Currency"), value=plan.currency, hint=_("such as $")),
        choice("seats", _("Seats"), {count: str(count) for count in range(2, MOST_SEATS + 1)}, plan.seats),
        tick("time_raked", _("Pays time, not rake"), plan.time_raked),
    ]


def _key(field: str, number: int) -> str:
    """The first game's fields have no number, so that an action's errors can point at them."""
    return field if number == 1 else f"{field} {number}"


def _plan_in(answers: Answers) -> TablePlan:
    def variant(number: int) -> Variant:
        game, limit, blinds = (_key(field, number) for field in ("game", "limit", "blinds"))
        stakes = answers.read(blinds, game_names.blinds) if answers[blinds].strip() else ()
        played, layout = game_with_key(answers[game])
        return Variant(played, Limit(answers[limit]), stakes, layout)

    return TablePlan(
        answers["name"],
        tuple(map(variant, range(1, int(answers["games"]) + 1))),
        answers["rules"],
        int(answers["seats"]),
        answers.read("currency", GIVEN_KEYS["currency"]),
        answers.amount("unit"),
        Kind(answers["kind"]),
        bool(answers["time_raked"]),
    )

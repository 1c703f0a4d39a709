"""The table's forms: whatever needs letters. Each hands what it collects to the presenter."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from runtwice.background import ignore
from runtwice.core.cards import write_cards
from runtwice.core.games import MOST_SEATS, Limit, game_choices, game_key, game_with_key
from runtwice.core.incidents import Decision, Incident
from runtwice.core.language import _, sentence
from runtwice.core.money import spoken
from runtwice.core.pots import pot_name
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.result import Result, Verdict
from runtwice.features.corrections.count_form import form_to_count
from runtwice.features.hands.explanation import grounds
from runtwice.features.hands.words import incident_in_words
from runtwice.features.staff.first_manager import first_manager_form
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import text
from runtwice.formats.input.table_file import TableSetup, read_table
from runtwice.output.form import Answers, Ask, Field, Form, Reply, amount_field, choice, suggested, tick
from runtwice.output.terms import no_manager_yet, seat_label
from runtwice.output.text import Tone
from runtwice.ui.table.draft.floor import change_incident, total_held
from runtwice.ui.table.ledger_client import RoomFacts, TypedSignature
from runtwice.ui.table.presenter import TablePresenter
from runtwice.ui.table.steps.prompt import Action, Command, Request
from runtwice.ui.table.view.parts import RecordedHand

_FIRST_BLINDS = (1_00, 2_00)
_MOST_SHOWN = 300  # characters of what is being signed


def form_for(table: TablePresenter, request: Request, ask: Callable[[Form], object]) -> Form | None:
    """The form that a request asks for, or None if its subject has gone meanwhile."""
    shown = table.hands.shown
    match request.command:
        case Command.NEW_DEALER:
            send = partial(_handle, table, lambda name: Request(Command.DEALER, name))
            return _text_form(_("New dealer"), _("Name or badge number"), "", _("Save"), send)
        case Command.NOTE if shown and not table.draft.putting_right:
            title = _("Note on hand {number}").format(number=shown.number)
            flag = partial(table.hands.flag, shown.hand.id)
            return _text_form(title, _("The floor will see it"), "", _("Save"), flag)
        case Command.FLAG if shown:
            title = _("Flag hand {number} for the floor").format(number=shown.number)
            flag = partial(table.hands.flag, shown.hand.id)
            return _text_form(title, _("Why? (may be left empty)"), "", _("Flag"), flag)
        case Command.COUNT if shown:
            return _count_form(table, shown)
        case Command.JOIN:
            return _joining_form(table)
        case Command.SET_UP:
            return _setup_form(table, ask)
    form = _form_about_the_draft(table, request)
    return _for_this_hand_only(table, form) if form else None


def _form_about_the_draft(table: TablePresenter, request: Request) -> Form | None:
    now = table.hands.play.now
    match request.command:
        case Command.NAME:
            number = request.about
            send = partial(_handle, table, lambda name: partial(replace, names=table.draft.names | {number: name}))
            return _text_form(seat_label(number), _("Player's name"), now.hand.seat(number).name, _("Save"), send)
        case Command.NOTE:
            send = partial(_handle, table, lambda note: partial(replace, note=note))
            return _text_form(_("Note"), _("It is kept with the hand"), table.draft.note, _("Save"), send)
        case Command.APPROVE if now.result:
            return _approval_form(table, now.result, request.about)
        case Command.SIGN_CHANGE if table.hands.play.pending:
            about = _("The players' agreement is opened again. The record keeps the first one.")
            reasons = (
                _("The dealer entered it wrongly"),
                _("A player misunderstood the question"),
                _("The count changed the pots"),
            )
            return _signing_form(_("Change the agreement"), about, table.room, table.hands.sign_change, reasons)
        case Command.INCIDENT if now.incident:
            return _incident_form(table, now.incident)
        case Command.RULE if now.incident:
            return _ruling_form(table, now.incident, request.about)
        case Command.HOLD if now.result and (request.about or 1) <= len(now.result.pots):
            return _hold_form(table, now.result, request.about)
        case Command.HOLD_AMOUNT if now.result:
            return _hold_amount_form(table, now.result)
        case Command.PUT_BACK if held := total_held(table.draft.kept.held):
            return _put_back_form(table, now.hand.money(held))
    return None


def _for_this_hand_only(table: TablePresenter, form: Form) -> Form:
    """The floor may close the hand while the form is open, and its answers must not land on the next one."""
    hand_id = table.draft.id

    def submit(answers: Answers) -> object:
        if table.draft.id != hand_id:
            raise RunTwiceError("hand-closed", _("The floor has closed this hand meanwhile. Tap Cancel."))
        return form.submit(answers)

    return replace(form, submit=submit)


def _count_form(table: TablePresenter, stored: RecordedHand) -> Form:
    form = form_to_count(stored.hand, stored.number, lambda *count: partial(table.hands.count, stored.hand.id, *count))
    return replace(form, send=lambda count, reply: count(reply))


def _incident_form(table: TablePresenter, incident: Incident) -> Form:
    def submit(answers: Answers) -> Action:
        return partial(change_incident, cards=answers.cards("cards"), note=answers.read("note", text))

    fields = [
        Field("cards", _("The cards"), Ask.CARDS, write_cards(incident.cards)),
        Field("note", _("Note"), value=incident.note),
    ]
    return Form(incident.kind.label(), fields, _("Save"), submit, send=partial(_handle, table, lambda edit: edit))


def _ruling_form(table: TablePresenter, incident: Incident, decision: Decision) -> Form:
    """The floor's form for ruling on an incident, with the usual reason filled in and the room's rules on offer."""
    hand = table.hands.play.now.hand
    usual = f"{incident.kind.label()} ({hand.table_rules.remedy(incident.kind, incident.street).cite})"
    own = (f"{rule.text} ({rule.cite})" if rule.cite else rule.text for rule in hand.rules.own_rules)
    reasons = usual, _("The cards could not have been seen"), _("The right cards could not be told"), *own
    send, about = partial(table.hands.rule, decision), incident_in_words(hand, incident)
    return _signing_form(decision.label(), about, table.room, send, reasons, usual)


def _approval_form(table: TablePresenter, result: Result, first_board: bool) -> Form:
    title = _("Override the rules") if result.verdict is Verdict.REFUSED else _("Approve the runs")
    about = " ".join(grounds(table.hands.play.now.hand, result))
    reasons = _("Every player agreed"), _("It is how this game is played here"), _("The boards were already dealt")
    if first_board:
        title, about = _("Rule on the first board alone"), _("Every pot goes to its winner on board 1.")
        reasons = _("Not every player had agreed"), _("The next board could not be dealt"), _("The stub was mucked")
    send = partial(table.hands.approve, first_board=first_board)
    return _signing_form(title, about, table.room, send, reasons)


def _hold_form(table: TablePresenter, result: Result, pot: int | None) -> Form:
    title = _("Hold the {pot}").format(pot=pot_name(pot, len(result.pots))) if pot else _("Hold everything")
    about = _("This opens a dispute. The chips stay with the floor until they are released in the floor view.")
    reasons = _("The winner is disputed"), _("The agreement is disputed"), _("Waiting for the camera")
    return _signing_form(title, about, table.room, partial(table.hands.hold, pot=pot), reasons)


def _hold_amount_form(table: TablePresenter, result: Result) -> Form:
    if not (signing := _hold_form(table, result, None)).fields:
        return signing

    def submit(answers: Answers) -> Callable[[Reply], None]:
        hand, amount = table.hands.play.now.hand, answers.read("held", read_amount)
        if amount % hand.chip:  # the rest could not be pushed
            words = _("The smallest chip is {chip}.").format(chip=hand.money(hand.chip))
            raise RunTwiceError("bad-value", words, "held")
        return partial(table.hands.hold, signing.submit(answers), amount=amount)

    *who, reason = signing.fields
    fields = [*who, amount_field("held", _("Amount to hold")), replace(reason, span=1)]
    return replace(
        signing, title=_("Hold an amount"), fields=fields, submit=submit, send=lambda hold, reply: hold(reply)
    )


def _put_back_form(table: TablePresenter, amount: str) -> Form:
    about = _("{amount} goes back, to be pushed as usual.").format(amount=amount)
    reasons = _("It was sorted out at the table"), _("The wrong chips were held")
    return _signing_form(_("Put the chips back"), about, table.room, table.hands.put_back, reasons)


def rule_change_form(table: TablePresenter, setup: TableSetup, changed: Reply = ignore) -> Form:
    def send(by: TypedSignature, reply: Reply) -> None:
        def replied(error: RunTwiceError | None) -> None:
            reply(error)
            if error is None:
                changed(None)

        table.change_setup(setup, by, replied)

    about = _("From {old} to {new}. The change is logged.")
    about = about.format(old=table.setup.hand.rules.title, new=setup.hand.rules.title)
    return _signing_form(_("Change the table's rule set"), about, table.room, send)


def _joining_form(table: TablePresenter) -> Form:
    return Form(
        _("Join the room"),
        [Field("code", _("Invitation code"), hint="K7FQ-2MXB-9TRD-W4HC@server/room")],
        _("Join"),
        lambda said: table.client.join(said["code"]),
        _("A manager makes the code at the podium. If you were given a file, type its path."),
    )


def _setup_form(table: TablePresenter, ask: Callable[[Form], object]) -> Form:
    """The table's set-up, read like a set-up file. `ask` opens the signing that another rule set may need."""
    setup, hand = table.setup, table.setup.hand
    offered = table.room.rule_sets
    rule_sets = offered if hand.rules in offered else (hand.rules, *offered)

    def submit(answers: Answers) -> TableSetup:
        typed = {key: answer.strip() or None for key, answer in answers.items() if key != "rules"}
        problems = []
        if not typed["table"]:
            problems.append(Problem("bad-value", _("Give the table a name, such as Table 12."), "table"))
        if not typed["blinds"] and answers["kind"] == "cash":
            problems.append(Problem("bad-value", _("Give the blinds, such as 5/10."), "blinds"))
        game, layout = game_with_key(answers["game"])
        chosen = {"game": str(game), "seats": int(answers["seats"]), "time_raked": bool(answers["time_raked"])}
        try:
            read = read_table({**typed, **chosen})
        except RunTwiceError as error:
            problems += error.problems
        refuse(problems)
        rules = rule_sets[int(answers["rules"])]
        return TableSetup(replace(read.hand, rules=rules, layout=layout), read.seats, setup.names)

    def send(wanted: TableSetup, reply: Reply) -> None:
        def replied(error: RunTwiceError | None) -> None:
            reply(error)
            if error and error.code == "not-allowed":
                ask(rule_change_form(table, wanted, reply))
            elif not error and table.room.needs_manager and table.client.opened:
                ask(first_manager_form(table.client.opened, table.room.time_zone))

        table.change_setup(wanted, None, replied)

    blinds, unit = (_FIRST_BLINDS, _FIRST_BLINDS[0]) if table.settings.is_new else (hand.blinds, hand.unit)
    titles = {place: sentence(rules.title) for place, rules in enumerate(rule_sets)}
    fields = [
        Field("dealer", _("Dealer"), value=hand.dealer),
        Field("table", _("Table"), value=hand.table or table.room.enrolled_as or _("Table 1")),
        choice("game", _("Game"), game_choices(hand.game, hand.layout), game_key(hand.game, hand.layout)),
        choice("limit", _("Limit"), {limit: sentence(limit.label) for limit in Limit}, hand.limit),
        Field("blinds", _("Stakes"), value="/".join(map(spoken, blinds)), hint=_("such as 5/10")),
        amount_field("unit", _("Smallest chip"), unit or None, _("such as 5")),
        Field("currency", _("Currency"), value=hand.currency, hint=_("such as $")),
        choice("seats", _("Seats"), {count: str(count) for count in range(2, MOST_SEATS + 1)}, setup.seats),
        choice("rules", _("Rule set"), titles, rule_sets.index(hand.rules)),
        choice("kind", _("Play"), {"cash": _("Cash game"), "tournament": _("Tournament")}, hand.kind),
        tick("time_raked", _("Pays time, not rake"), hand.time_raked),
    ]
    return Form(_("Table set-up"), fields, _("Save"), submit, columns=4, send=send)


def _handle(table: TablePresenter, action_for: Callable[[Any], Action], submitted: object, reply: Reply) -> None:
    table.handle(action_for(submitted))
    reply(None)


def _text_form(title: str, caption: str, words: str, action: str, send: Callable[[str, Reply], object]) -> Form:
    return Form(title, [Field("text", caption, value=words)], action, lambda said: said.read("text", text), send=send)


def _signing_form(
    title: str,
    about: str,
    room: RoomFacts,
    send: Callable[[TypedSignature, Reply], object],
    reasons: Sequence[str] = (),
    usual: str = "",
) -> Form:
    """Asks for a supervisor's name and PIN. In a ledger with no staff, it only says why nobody can sign."""
    if room.supervisors is None:
        why = f"{no_manager_yet(bool(room.enrolled_as))} {_('Meanwhile, a hand that needs the floor can be parked.')}"
        return Form(
            title, [], _("OK"), lambda _answers: None, why, intro_tone=Tone.WARN, send=lambda _none, reply: reply(None)
        )

    def submit(answers: Answers) -> TypedSignature:
        name, reason = answers.read("name", text), answers.read("reason", text)
        if "reason" in answers and name and not reason:
            raise RunTwiceError("bad-value", _("The record needs one."), "reason")
        return TypedSignature(name, answers["pin"], reason)

    who = [choice("name", _("Supervisor"), {name: name for name in room.supervisors}), Field("pin", _("PIN"), Ask.PIN)]
    more = [replace(suggested("reason", _("Reason"), reasons, usual), span=2)] if reasons else []
    about = about if len(about) <= _MOST_SHOWN else about[:_MOST_SHOWN] + "…"
    return Form(title, [*who, *more], _("Sign"), submit, about, columns=2, intro_tone=Tone.WARN, send=send)

"""A room's tables as rows, and the forms that invite, set up and retire one."""

from dataclasses import replace
from functools import partial

from runtwice.books.settings import TablePlan
from runtwice.core.games import MOST_SEATS, Game, Kind, Limit, game_choices, game_key, game_with_key
from runtwice.core.language import _, sentence
from runtwice.core.money import spoken
from runtwice.features.room.joining import Invitation, Retired, invite_table, retire_table, server_for_tables
from runtwice.features.room.podium import clock_in_words, contact_in_words, is_silent, version_in_words
from runtwice.features.room.tables import TableState, checked_plan, set_up_table, table_states
from runtwice.features.room.words import games_in_words
from runtwice.features.rules.actions import rule_sets
from runtwice.features.session import Session
from runtwice.formats.input import fields as game_names
from runtwice.formats.input.hand_file import HAND_KEYS
from runtwice.formats.input.rule_file import DEFAULT_RULES
from runtwice.formats.input.table_file import Variant
from runtwice.output.form import Answers, Field, Form, Remark, amount_field, choice, tick
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone

_GAMES_ON_THE_FORM = 8


def table_rows(session: Session) -> list[Row]:
    """A row's key is its TableState. Retired tables come last."""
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
            _("Its hands' numbers start with {codes}.").format(codes=", ".join(enrolled.codes)),
            clock and _("{clock}. Its hands are safe, but bear that time.").format(clock=clock),
        ]
    return "\n".join(filter(None, lines))


def invitation_form(session: Session, table: TableState | None = None) -> Form:
    """It reads the ledger. A new table starts like the last one that was set up, so that thirty take little typing."""

    def invite(answers: Answers) -> Invitation:
        plan = None if table else checked_plan(session.ledger, _plan_in(answers))
        invited = invite_table(session.ledger, session.signer, answers["name"], answers["server"])
        if plan:
            set_up_table(session.ledger, session.signer, invited.name, plan)
        return invited

    server = Field("server", _("The server, as the tables reach it"), value=server_for_tables(session.ledger))
    if table:
        fields = [Field("name", _("Table"), value=table.shown_name), server]
        intro = _("The computer that uses the code takes this table's place, and gets its hands back from the room.")
        return Form(_("Invite {table} again").format(table=table.shown_name), fields, _("Make the code"), invite, intro)
    like = next((each.plan for each in reversed(table_states(session.ledger)) if each.plan), None)
    name, *others = _plan_fields(session, replace(like or _usual_plan(""), name=""))
    return Form(_("Invite a table"), [name, replace(server, span=2), *others], _("Make the code"), invite, columns=3)


def set_up_form(session: Session, table: TableState) -> Form:
    """It reads the ledger."""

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
    """The first game's fields go by the keys that a service's errors name."""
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
        answers.read("currency", HAND_KEYS["currency"]),
        answers.amount("unit"),
        Kind(answers["kind"]),
        bool(answers["time_raked"]),
    )

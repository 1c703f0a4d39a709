"""A rule set as tabs of fields, and the rule set that the answers make. Both follow the declared settings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from runtwice.books.settings import Settings
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import N_, _, sentence
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.rule_book import Rule, Topic
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_settings import Several, YesNo, settings_of
from runtwice.features.session import Session
from runtwice.formats.input.fields import text
from runtwice.formats.input.rule_file import based_on, built_in
from runtwice.output.form import Answers, Field, Form, heading
from runtwice.output.terms import on_the_clock
from runtwice.services.house_rules import save_rules
from runtwice.ui.floor.rules.setting_fields import COLUMNS, THIRD, SettingFields, field_key, heading_key
from runtwice.ui.floor.rules.versions import is_built_in


class Tab(NamedTuple):
    """One tab of the editor, with its words not yet translated."""

    title: str
    advice: str
    keys: tuple[str, ...]


_FIRST = Tab(N_("Settings"), "", ("starts", "max_runs", "double_board_runs", "min_pot", "min_pot_big_blinds"))
_REMEDIES = Tab(
    N_("Incidents"),
    N_(
        "What the dealer is told when the deal goes wrong. Whatever you leave empty stays as the house has it, in grey."
    ),
    ("remedies",),
)
_BOOK = Tab(
    N_("Rule book"),
    N_("Your other rules stand on the placard. A setting that you change loses its old number and words."),
    ("own_rules",),
)
TABS = (
    _FIRST,  # also has every setting that no tab names
    Tab(N_("Drop"), "", ("run_fee", "deduct_from", "currency", "rake", "jackpot")),
    Tab(N_("Games"), N_("A table qualifies if its game is of any one kind."), ("games",)),
    Tab(
        N_("By game"),
        N_("Certain games or stakes can have other settings. Where two exceptions fit a game, the later one wins."),
        ("by_game",),
    ),
    _REMEDIES,
    _BOOK,
)


def to_edit(rules: RuleSet) -> RuleSet:
    """A start that has passed was that version's own."""
    return rules if rules.starts and rules.starts > datetime.now(UTC) else replace(rules, starts=None)


def tab_fields(tab: Tab, base: RuleSet, room: Settings, answers: Answers) -> list[Field]:
    """Each list is as long as the answers say."""
    declared, form = {each.key: each for each in settings_of(base)}, SettingFields(base, room, answers)
    settings, fields = [declared[key] for key in tab.keys], []
    if tab is _FIRST:
        name = "" if is_built_in(base) else base.name
        fields.append(Field("name", _("Name"), value=name, hint=_("Your room's own"), span=COLUMNS))
        rest = (each for each in declared.values() if not any(each.key in other.keys for other in TABS))
        settings += sorted(rest, key=lambda each: (isinstance(each.kind, Several), isinstance(each.kind, YesNo)))
    for each in settings:
        fields += form.asking(each, each.key, getattr(base, each.key))
    if tab is _BOOK:
        fields += _book_fields(base)
    return _with_house_remedies(fields, answers) if tab is _REMEDIES else fields


def _book_fields(base: RuleSet) -> Iterator[Field]:
    yield heading(_("The rules that verdicts cite"))
    for topic in Topic:
        yield Field(f"cite {topic}", sentence(topic.replace("_", " ")), value=base.book[topic].cite, span=THIRD)
        yield Field(f"text {topic}", _("Its words"), value=base.book[topic].text, span=COLUMNS - THIRD)


def _with_house_remedies(fields: list[Field], answers: Answers) -> list[Field]:
    hints: dict[str, str] = {}
    for each in fields:
        item, _dot, key = each.key.rpartition(".")
        if key == "kind":
            house = built_in().remedy(IncidentKind(answers.get(each.key, each.value)))
            hints |= {f"{item}.cite": house.cite, f"{item}.text": house.text}
    return [replace(each, hint=hints.get(each.key, each.hint)) for each in fields]


def rules_from(base: RuleSet, room: Settings, answers: Answers) -> RuleSet:
    name, form = answers.read("name", text) or _("New rules"), SettingFields(base, room, answers)
    settings = {each.key: form.answered(each, each.key, getattr(base, each.key)) for each in settings_of(base)}
    if not is_built_in(base):
        settings |= {"source": base.source} | ({"title": base.title} if name == base.name else {})
    rules = based_on(base, name, settings)
    return replace(rules, book={topic: _rule(base, rules, answers, topic) for topic in Topic})


def _rule(base: RuleSet, changed: RuleSet, answers: Answers, topic: Topic) -> Rule:
    """What was not retyped comes from `changed`, where a changed setting has lost its old number and words."""
    cite, words = answers.read(f"cite {topic}", text), answers.read(f"text {topic}", text)
    old, new = base.book[topic], changed.book[topic]
    return Rule(cite if cite not in (old.cite, "") else new.cite, words if words != old.text else new.text)


def problem_in_words(problem: Problem, fields: Iterable[Field], answers: Answers) -> str:
    """With the captions that lead to its field, such as "Exception 2, Smallest chip"."""
    captions = {each.key: each.caption for each in fields}
    parts = field_key(problem.where, answers).split(".")
    paths = [".".join(parts[:length]) for length in range(1, len(parts) + 1)]
    items = [captions.get(heading_key(path)) for path in paths[:-1] if path[-1].isdigit()]
    own = (captions.get(key) for key in (f"{paths[-1]} is", paths[-1], heading_key(paths[-1])))
    way = ", ".join(filter(None, [*items, next(filter(None, own), captions.get(paths[-1].rpartition(" ")[0]))]))
    return f"{way}: {problem.message}" if way else problem.message


def save_form(session: Session, base: RuleSet, answers: Answers) -> Form:
    if not answers["name"].strip():
        raise RunTwiceError("bad-value", _("Give the rules a name of their own."), "name")
    rules = rules_from(base, session.settings, answers)
    refuse(rule_faults(rules))
    intro = _("{name} gets a new version. Hands already settled keep the rules that they were settled under.")
    start = ""
    if rules.starts:
        if rules.starts <= datetime.now(UTC):
            raise RunTwiceError("bad-value", _("That time has passed."), "starts")
        start = _("Tables take it up from {time}.").format(time=on_the_clock(session.settings, rules.starts, zone=True))
    return Form(
        _("Save the rules"),
        [],
        _("Save"),
        lambda _answers: save_rules(session.ledger, session.signer, rules),
        f"{intro.format(name=rules.name)} {start}".strip(),
    )

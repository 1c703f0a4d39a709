"""A rule set as a form, and the rule set that the answers make. Both follow the declared settings, and name none."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, assert_never

from runtwice.core.language import _, sentence
from runtwice.core.money import spoken
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_book import Rule, Topic
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_settings import (
    ANY,
    Amount,
    Blinds,
    Count,
    Group,
    ListOf,
    OneOf,
    Percent,
    Setting,
    Several,
    YesNo,
    settings_of,
)
from runtwice.formats.input.fields import Document, text
from runtwice.formats.input.rule_file import based_on
from runtwice.formats.input.rule_keys import setting_reader
from runtwice.services.house_rules import save_rules
from runtwice.ui.floor.rules.versions import is_built_in
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Answers, Ask, Field, Form, amount_field, choice, heading, tick

COLUMNS = 6  # of the grid that every tab is laid out on
_THIRD, _HALF = COLUMNS // 3, COLUMNS // 2
_MOST_ITEMS = 12


def setting_fields(base: RuleSet) -> list[Field]:
    """Every setting but the lists. Those with a heading come last, so that it stands over nothing else."""
    name = "" if is_built_in(base) else base.name
    fields = [Field("name", _("Name"), value=name, hint=_("Your room's own"), span=COLUMNS)]
    for each in sorted(settings_of(base), key=lambda each: isinstance(each.kind, Several | Group)):
        if not isinstance(each.kind, ListOf):
            fields += _fields(each, each.key, getattr(base, each.key), Answers())
    return fields


def game_fields(base: RuleSet, answers: Answers) -> Iterator[Field]:
    """The lists, each as long as the answers say."""
    for each in settings_of(base):
        if isinstance(each.kind, ListOf):
            yield from _fields(each, each.key, getattr(base, each.key), answers)


def book_fields(base: RuleSet) -> Iterator[Field]:
    for topic in Topic:
        yield Field(f"cite {topic}", sentence(topic.replace("_", " ")), value=base.book[topic].cite, span=_THIRD)
        yield Field(f"text {topic}", _("Its words"), value=base.book[topic].text, span=COLUMNS - _THIRD)


def _fields(setting: Setting, key: str, value: Any, answers: Answers) -> Iterator[Field]:
    caption = _(setting.caption)
    match kind := setting.kind:
        case Count():
            counts = sorted({*range(kind.least, kind.most_offered + 1), kind.least if value is None else value})
            limits = {str(count): sentence(kind.label(count)) for count in counts} | {ANY: _("No limit")}
            yield choice(key, caption, limits, ANY if value is None else value, _THIRD)
        case Amount(if_empty):
            shown = None if if_empty and value == setting.default else value
            yield replace(amount_field(key, caption, shown, if_empty and _(if_empty)), span=_THIRD)
        case Percent():
            yield Field(key, caption, Ask.AMOUNT, f"{value.normalize():f}", span=_THIRD)
        case Blinds():
            yield Field(key, caption, value="/".join(map(spoken, value)), hint=_("Any, or 5/10"), span=_THIRD)
        case YesNo(yes, no) if setting.default is None:
            yield choice(key, caption, {None: _("Either"), True: _(yes), False: _(no)}, value, _THIRD)
        case YesNo():
            yield tick(key, caption, value, COLUMNS)
        case OneOf(words, label):
            left_open = {"": _("Any")} if setting.default is None else {}
            yield choice(key, caption, left_open | {word: sentence(label(word)) for word in words}, value or "", _HALF)
        case Several(_words, label, offered):
            yield heading(caption)
            yield from (tick(f"{key} {word}", sentence(label(word)), word in value, _THIRD) for word in offered)
        case Group(of):
            yield heading(caption)
            for each in settings_of(of):
                yield from _fields(each, f"{key}.{each.key}", getattr(value, each.key), answers)
        case ListOf(of):
            lengths = {count: str(count) for count in range(max(_MOST_ITEMS, len(value)) + 1)}
            yield choice(_length_key(kind), caption, lengths, len(value), COLUMNS)
            for place, item in enumerate(_items(kind, value, answers)):
                yield heading(_("Kind {number}").format(number=place + 1))
                for each in settings_of(of):
                    yield from _fields(each, f"{each.key} {place}", getattr(item, each.key), answers)
        case _:
            assert_never(kind)


def _answered(setting: Setting, key: str, before: Any, answers: Answers) -> Any:
    """The value that the setting's fields now hold."""
    match kind := setting.kind:
        case YesNo() if setting.default is None:
            return {"True": True, "False": False}.get(answers[key])
        case YesNo():
            return bool(answers[key])
        case Several(offered=offered):
            ticked = tuple(word for word in offered if answers[f"{key} {word}"])
            return before if set(ticked) == set(before) & set(offered) else ticked
        case Group():
            return _filled_in(before, f"{key}.{{}}", answers)
        case ListOf():
            items = enumerate(_items(kind, before, answers))
            return tuple(_filled_in(item, f"{{}} {place}", answers) for place, item in items)
        case Amount(if_empty="") | Percent() if not answers[key].strip():
            return setting_reader(kind)("0")
        case _:
            return answers.read(key, setting_reader(kind)) if answers[key].strip() else setting.default


def _values(group: Any, keys: str, answers: Answers) -> Document:
    """`keys` is the pattern that makes a field's key from a setting's."""
    return {
        each.key: _answered(each, keys.format(each.key), getattr(group, each.key), answers)
        for each in settings_of(group)
    }


def _filled_in(group: Any, keys: str, answers: Answers) -> Any:
    return replace(group, **_values(group, keys, answers))


def _length_key(kind: ListOf) -> str:
    return f"{kind.of.__name__.lower()}s"


def _items(kind: ListOf, before: tuple[Any, ...], answers: Answers) -> list[Any]:
    length = int(answers[_length_key(kind)] or len(before))
    return [before[place] if place < len(before) else kind.of() for place in range(length)]


def rules_from(base: RuleSet, answers: Answers) -> RuleSet:
    name = answers.read("name", text) or _("New rules")
    settings = _values(base, "{}", answers)
    if not is_built_in(base):
        settings |= {"source": base.source} | ({"title": base.title} if name == base.name else {})
    rules = based_on(base, name, settings)
    return replace(rules, book={topic: _rule(base, rules, answers, topic) for topic in Topic})


def _rule(base: RuleSet, changed: RuleSet, answers: Answers, topic: Topic) -> Rule:
    """What was not retyped comes from `changed`, where a changed setting has lost its old number and words."""
    cite, words = answers.read(f"cite {topic}", text), answers.read(f"text {topic}", text)
    old, new = base.book[topic], changed.book[topic]
    return Rule(cite if cite not in (old.cite, "") else new.cite, words if words != old.text else new.text)


def save_form(session: Session, base: RuleSet, answers: Answers) -> Form:
    if not answers["name"].strip():
        raise RunTwiceError("bad-value", _("Give the rules a name of their own."), "name")
    rules = rules_from(base, answers)
    intro = _("{name} gets a new version. Hands already settled keep the rules that they were settled under.")
    return Form(
        _("Save the rules"),
        [],
        _("Save"),
        lambda _answers: save_rules(session.ledger, session.signer, rules),
        intro.format(name=rules.name),
    )

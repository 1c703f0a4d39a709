"""A whole rule set as it is stored. It inherits nothing, so it reads the same in every release.

A setting that it lacks takes its default.
"""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, assert_never

import msgspec
from msgspec import Meta, convert

from runtwice.core import rule_settings as kinds
from runtwice.core.money import decimal
from runtwice.core.rule_set import RuleSet, settings_by_game
from runtwice.core.rule_settings import ANY, Rule, Setting, Topic, ValueKind, settings_of, unnumbered_rule
from runtwice.formats.input.fields import Document, bad, printable
from runtwice.formats.input.rule_file import built_in
from runtwice.formats.stored.values import Decimals, Printable, cents

_NAMES = ("name", "title", "version", "source")
_Percentage = Annotated[str, Meta(pattern=r"\A[0-9]{1,3}(\.[0-9]{1,2})?\Z")]


def stored_rules(document: object) -> RuleSet:
    try:
        rest = dict(convert(document, dict[Printable, Any]))
        found: Document = {key: convert(rest.pop(key, None), Printable) for key in _NAMES}
        book = convert(rest.pop("book", None), dict[Topic, Rule])
        found["book"] = {topic: book.get(topic) or unnumbered_rule(found["title"], topic) for topic in Topic}
        convert([text for rule in book.values() for text in (rule.cite, rule.text)], list[Printable])
        return RuleSet(**found, **_values(settings_of(RuleSet), rest), house_remedies=built_in().house_remedies)
    except msgspec.ValidationError as error:
        raise bad(f"A stored rule set is damaged: {printable(str(error))}.") from None


def _read(kind: ValueKind, value: object) -> object:
    match kind:
        case kinds.Count(least, most):
            return None if value == ANY else convert(value, Annotated[int, Meta(ge=least, le=most)])
        case kinds.Number(least, most):
            return convert(value, Annotated[int, Meta(ge=least, le=most)])
        case kinds.Text():
            return convert(value, Printable)
        case kinds.Moment():
            return convert(value, Annotated[datetime, Meta(tz=True)])
        case kinds.Overrides():
            return tuple(sorted(_values(settings_by_game().values(), convert(value, dict[str, Any])).items()))
        case kinds.Amount(or_word=word):
            return word if word and value == word else cents(convert(value, Decimals))
        case kinds.Percent():
            return Decimal(convert(value, _Percentage))
        case kinds.Blinds():
            return tuple(map(cents, convert(value, list[Decimals])))
        case kinds.YesNo():
            return convert(value, bool)
        case kinds.OneOf(words):
            return convert(value, words)
        case kinds.Several(words):
            return tuple(convert(each, words) for each in convert(value, list[str]))
        case kinds.Group(of):
            return of(**_values(settings_of(of), convert(value, dict[str, Any])))
        case kinds.ListOf(of):
            return tuple(of(**_values(settings_of(of), each)) for each in convert(value, list[dict[str, Any]]))
    assert_never(kind)


def _values(settings: Iterable[Setting], written: Document) -> Document:
    known = {each.written: each for each in settings}
    if unknown := written.keys() - known:
        raise msgspec.ValidationError(f"this RunTwice knows no setting `{min(unknown)[:60]}`")
    return {known[key].key: _read(known[key].kind, value) for key, value in written.items()}


def write_rules(rules: RuleSet) -> Document:
    """A rule set as it is stored, with every setting that has a value."""
    written: Document = {key: getattr(rules, key) for key in _NAMES}
    for each in settings_of(rules):
        if (value := getattr(rules, each.key)) is not None or isinstance(each.kind, kinds.Count):
            written[each.key] = _write_setting(each.kind, value)
    written["book"] = {str(topic): {"cite": rules.book[topic].cite, "text": rules.book[topic].text} for topic in Topic}
    return written


def _write_setting(kind: ValueKind, value: Any) -> Any:
    match kind:
        case kinds.Count():
            return ANY if value is None else value
        case kinds.Amount():
            return decimal(value) if isinstance(value, int) else value
        case kinds.Moment():
            return value.isoformat()
        case kinds.Overrides():
            return {key: _write_setting(settings_by_game()[key].kind, each) for key, each in value}
        case kinds.Percent() | kinds.OneOf():
            return str(value)
        case kinds.Blinds():
            return list(map(decimal, value))
        case kinds.YesNo() | kinds.Number() | kinds.Text():
            return value
        case kinds.Several():
            return list(map(str, value))
        case kinds.Group():
            return _write_group(value)
        case kinds.ListOf():
            return list(map(_write_group, value))
    assert_never(kind)


def _write_group(group: object) -> Document:
    """The settings of a group that differ from their defaults or are needed, and any percentage."""
    return {
        each.written: _write_setting(each.kind, value)
        for each in settings_of(group)
        if (value := getattr(group, each.key)) != each.default or each.needed or isinstance(each.kind, kinds.Percent)
    }

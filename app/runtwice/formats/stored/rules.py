"""A whole rule set as it is stored. It inherits nothing, so it reads the same in every release.

A setting that it lacks takes its default. One that this version does not understand is kept, as `RuleSet.newer`.
"""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, assert_never

import msgspec
from msgspec import Meta, convert

from runtwice.core.money import decimal
from runtwice.core.rule_book import Rule, Topic, unnumbered_rule
from runtwice.core.rule_set import RuleSet, settings_by_game
from runtwice.core.rule_settings import (
    ANY,
    Amount,
    Blinds,
    Count,
    Group,
    ListOf,
    Moment,
    Number,
    OneOf,
    Overrides,
    Percent,
    Setting,
    Several,
    Text,
    ValueKind,
    YesNo,
    settings_of,
)
from runtwice.formats.input.fields import Document, bad, printable
from runtwice.formats.stored.values import Decimals, Printable, cents

_NAMES = ("name", "title", "version", "source")
_Percentage = Annotated[str, Meta(pattern=r"\A[0-9]{1,3}(\.[0-9]{1,2})?\Z")]


class _NewerSetting(Exception):
    """A setting holds a word or a key that a later release added."""


def stored_rules(document: object) -> RuleSet:
    try:
        rest = dict(convert(document, dict[Printable, Any]))
        found: Document = {key: convert(rest.pop(key, None), Printable) for key in _NAMES}
        written = convert(rest.get("book"), dict[str, dict[str, Printable]])
        found["book"] = {
            topic: convert(written[topic], Rule) if topic in written else unnumbered_rule(found["title"], topic)
            for topic in Topic
        }
        if written.keys() <= set(Topic):
            del rest["book"]
        for each in settings_of(RuleSet):
            try:
                found |= {each.key: _read(each.kind, rest[each.key])} if each.key in rest else {}
                rest.pop(each.key, None)
            except _NewerSetting:
                continue
    except msgspec.ValidationError as error:
        raise bad(f"A stored rule set is damaged: {printable(str(error))}.") from None
    return RuleSet(**found, newer=rest)


def _read(kind: ValueKind, value: object) -> object:
    match kind:
        case Count(least, most):
            return None if value == ANY else convert(value, Annotated[int, Meta(ge=least, le=most)])
        case Number(least, most):
            return convert(value, Annotated[int, Meta(ge=least, le=most)])
        case Text():
            return convert(value, Printable)
        case Moment():
            return convert(value, Annotated[datetime, Meta(tz=True)])
        case Overrides():
            return tuple(sorted(_values(settings_by_game().values(), convert(value, dict[str, Any])).items()))
        case Amount(or_word=word):
            return word if word and value == word else cents(convert(value, Decimals))
        case Percent():
            return Decimal(convert(value, _Percentage))
        case Blinds():
            return tuple(map(cents, convert(value, list[Decimals])))
        case YesNo():
            return convert(value, bool)
        case OneOf(words):
            return _word(words, convert(value, str))
        case Several(words):
            return tuple(_word(words, each) for each in convert(value, list[str]))
        case Group(of):
            return of(**_values(settings_of(of), convert(value, dict[str, Any])))
        case ListOf(of):
            return tuple(of(**_values(settings_of(of), each)) for each in convert(value, list[dict[str, Any]]))
    assert_never(kind)


def _word(words: type[StrEnum], word: str) -> StrEnum:
    if word not in list(words):
        raise _NewerSetting
    return words(word)


def _values(settings: Iterable[Setting], written: Document) -> Document:
    known = {each.written: each for each in settings}
    if written.keys() - known:
        raise _NewerSetting
    return {known[key].key: _read(known[key].kind, value) for key, value in written.items()}


def write_rules(rules: RuleSet) -> Document:
    """A setting that version 0.1.0 does not know is left out until a room sets it, so that it can read the rest."""
    written: Document = {key: getattr(rules, key) for key in _NAMES}
    for each in settings_of(rules):
        if (value := getattr(rules, each.key)) != each.default or each.released:
            written[each.key] = write_setting(each.kind, value)
    written["book"] = {str(topic): {"cite": rules.book[topic].cite, "text": rules.book[topic].text} for topic in Topic}
    return written | dict(rules.newer)


def write_setting(kind: ValueKind, value: Any) -> Any:
    match kind:
        case Count():
            return ANY if value is None else value
        case Amount():
            return decimal(value) if isinstance(value, int) else value
        case Moment():
            return value.isoformat()
        case Overrides():
            return {key: write_setting(settings_by_game()[key].kind, each) for key, each in value}
        case Percent() | OneOf():
            return str(value)
        case Blinds():
            return list(map(decimal, value))
        case YesNo() | Number() | Text():
            return value
        case Several():
            return list(map(str, value))
        case Group():
            return _write_group(value)
        case ListOf():
            return list(map(_write_group, value))
    assert_never(kind)


def _write_group(group: object) -> Document:
    """Those that are set. A percentage is always there, as 0.1.0 printed it."""
    return {
        each.written: write_setting(each.kind, value)
        for each in settings_of(group)
        if (value := getattr(group, each.key)) != each.default
        or each.needed
        or (each.released and isinstance(each.kind, Percent))
    }

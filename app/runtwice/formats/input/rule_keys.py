"""The keys of a rule file, read as people type them. They follow the settings that `core.rule_set` declares."""

from collections.abc import Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Any, assert_never

from runtwice.core.games import Game, Limit
from runtwice.core.rule_book import Rule, Topic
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
    Several,
    Text,
    ValueKind,
    YesNo,
    settings_of,
)
from runtwice.formats.input import game_names
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import (
    Reader,
    bad,
    choice,
    flag,
    list_of,
    moment,
    record,
    squeezed,
    table,
    text,
    whole,
)

NAME_KEYS = ("extends", "name", "title", "version", "source")
_WITH_NICKNAMES: Mapping[type[StrEnum], Reader[Any]] = {Game: game_names.game, Limit: game_names.limit}


def setting_reader(kind: ValueKind) -> Reader[Any]:
    match kind:
        case Count(least, most):
            return _or_word(ANY, whole(least, most), None)
        case Number(least, most):
            return whole(least, most)
        case Text():
            return text
        case Moment():
            return moment
        case Overrides():
            read = table({key: setting_reader(each.kind) for key, each in settings_by_game().items()})
            return lambda value: tuple(sorted(read(value).items()))
        case Amount(or_word=word):
            return _or_word(word, read_amount, word) if word else read_amount
        case Percent():
            return _percent
        case Blinds():
            return game_names.blinds
        case YesNo():
            return flag
        case OneOf(words):
            return _WITH_NICKNAMES.get(words) or choice(words)
        case Several(words):
            return list_of(choice(words))
        case Group(of):
            return _group_reader(of)
        case ListOf(of, or_any=or_any):
            item, first = _group_reader(of), next(settings_of(of)).written
            items = list_of(lambda value: item({first: value} if isinstance(value, str) else value))
            return _or_word(ANY, items, (of(),)) if or_any else items
    assert_never(kind)


def _readers(group: type) -> dict[str, Reader[Any]]:
    return {each.written: setting_reader(each.kind) for each in settings_of(group)}


def _group_reader(group: type) -> Reader[Any]:
    read = table(_readers(group), [each.written for each in settings_of(group) if each.needed])
    keys = {each.written: each.key for each in settings_of(group)}
    return lambda value: group(**{keys[written]: found for written, found in read(value).items()})


def _or_word(word: str, reader: Reader[Any], meaning: object) -> Reader[Any]:
    return lambda value: meaning if isinstance(value, str) and squeezed(value) == word else reader(value)


def _percent(value: object) -> Decimal:
    hundredths = read_amount(value.removesuffix("%") if isinstance(value, str) else value)
    if hundredths > 100 * 100:
        raise bad("A percentage is 100 at most.")
    return Decimal(hundredths) / 100


def _rule(value: object) -> Rule:
    return record(Rule, {"cite": text, "text": text}, ["cite"])(
        value if isinstance(value, Mapping) else {"cite": value}
    )


read_rule_keys = table(
    dict.fromkeys(NAME_KEYS, text) | _readers(RuleSet) | {"book": table(dict.fromkeys(map(str, Topic), _rule))}
)

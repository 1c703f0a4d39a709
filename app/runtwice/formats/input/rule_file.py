"""Rule sets as files: the built-in ones, and a room's own that extend them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, assert_never

from runtwice.core import rule_settings as kinds
from runtwice.core.games import Game, Limit
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet, settings_by_game
from runtwice.core.rule_settings import ANY, Rule, Topic, ValueKind, settings_of, unnumbered_rule
from runtwice.formats.input import fields
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.documents import read_document
from runtwice.formats.input.fields import (
    Document,
    Reader,
    bad,
    choice,
    flag,
    in_one_currency,
    list_of,
    moment,
    quoted,
    record,
    squeezed,
    suggestion,
    table,
    text,
    whole,
)
from runtwice.paths import bundled

DEFAULT_RULES = "house"
_LONGEST_LINEAGE = 8
# Finds a rule set that is neither built in nor a file, such as one saved in a ledger.
SavedRules: TypeAlias = Callable[[str], RuleSet | None]
NAME_KEYS = ("extends", "name", "title", "version", "source")
_WITH_NICKNAMES: Mapping[type[StrEnum], Reader[Any]] = {Game: fields.game, Limit: fields.limit}


@cache
def built_in_names() -> tuple[str, ...]:
    names = sorted(path.stem for path in (bundled("resources") / "rule_sets").glob("*.toml"))
    return tuple(sorted(names, key=lambda name: name != DEFAULT_RULES))


@cache
def built_in(name: str = DEFAULT_RULES) -> RuleSet:
    return _shipped(bundled("resources") / "rule_sets" / f"{name}.toml")


@cache
def built_in_versions(name: str) -> tuple[RuleSet, ...]:
    """Every version that RunTwice has shipped under a name, oldest first. Only the last can be chosen."""
    earlier = sorted((bundled("resources") / "rule_sets" / "earlier").glob(f"{name}.*.toml"))
    return *map(_shipped, earlier), built_in(name)


def _shipped(path: Path) -> RuleSet:
    settings = read_rule_keys(read_document(path))
    if settings["name"] == DEFAULT_RULES:
        return _extended(None, settings | {"remedies": (), "house_remedies": settings["remedies"]})
    return _extended(built_in(settings.pop("extends")), settings)


def find_rules(
    value: object, folder: Path = Path(), saved_rules: SavedRules | None = None, lineage: tuple[Path, ...] = ()
) -> RuleSet:
    """The rule set given by a built-in name, a file's path from `folder`, a saved name, or a table of settings.

    `lineage` has the files that extend it, so that a circle of them is refused.
    """
    if isinstance(value, Mapping):
        return _own_rules(read_rule_keys(value), "room", folder, saved_rules, lineage)
    name = text(str(value) if isinstance(value, Path) else value)
    for known in built_in_names():
        if squeezed(known) == squeezed(name) and not any(mark in name for mark in "./\\"):
            return built_in(known)
    if _is_file(path := folder / name.replace("\\", "/")):
        return _from_file(path.resolve(), saved_rules, lineage)
    if saved_rules and (saved := saved_rules(name)):
        return saved
    code = "bad-file" if Path(name).suffix else "bad-value"
    raise bad(f"{quoted(name)} is neither a rule set nor a file. {suggestion(name.lower(), built_in_names())}", code)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _from_file(path: Path, saved_rules: SavedRules | None, lineage: tuple[Path, ...]) -> RuleSet:
    if path in lineage:
        raise bad(f"{path.name} extends itself.", "bad-file")
    if len(lineage) >= _LONGEST_LINEAGE:
        raise bad(f"Rule files can extend one another {_LONGEST_LINEAGE} deep at most.", "bad-file")
    try:
        return _own_rules(read_rule_keys(read_document(path)), path.stem, path.parent, saved_rules, (*lineage, path))
    except RunTwiceError as error:
        refuse(Problem(problem.code, f"In {path.name}: {problem}") for problem in error.problems)
        raise


def _own_rules(
    settings: Document, name: str, folder: Path, saved_rules: SavedRules | None, lineage: tuple[Path, ...]
) -> RuleSet:
    base = find_rules(settings.pop("extends", DEFAULT_RULES), folder, saved_rules, lineage)
    rules = based_on(base, settings.get("name") or name, settings)
    refuse(rule_faults(rules))
    return rules


def based_on(base: RuleSet, name: str, settings: Document) -> RuleSet:
    """A room's own rules: `base`, with these settings in place of its own."""
    if settings.get("currency") != base.currency:  # rules that are already stored must still open
        table({"currency": fields.currency})({"currency": settings.get("currency")})
    defaults = {"title": name, "version": "1", "source": f"The room's own rules, based on {base.title}."}
    return _extended(base, defaults | {"starts": None} | settings | {"name": name})


def _extended(base: RuleSet | None, settings: Document) -> RuleSet:
    book = dict(base.book) if base else {}
    if base:
        for each in settings_of(base):
            # A changed setting must not be passed off under the old rule's number.
            if each.topic and each.key in settings and settings[each.key] != getattr(base, each.key):
                book[each.topic] = unnumbered_rule(settings["title"], each.topic)
    book |= {Topic(topic): rule for topic, rule in settings.get("book", {}).items()}
    merged: Document = settings | {"book": book}
    return replace(base, **merged) if base else RuleSet(**merged)


def setting_reader(kind: ValueKind) -> Reader[Any]:
    match kind:
        case kinds.Count(least, most):
            return _or_word(ANY, whole(least, most), None)
        case kinds.Number(least, most):
            return whole(least, most)
        case kinds.Text():
            return text
        case kinds.Moment():
            return moment
        case kinds.Overrides():
            read = table({key: setting_reader(each.kind) for key, each in settings_by_game().items()})
            return lambda value: tuple(sorted(read(value).items()))
        case kinds.Amount(or_word=word):
            return _or_word(word, read_amount, word) if word else read_amount
        case kinds.Percent():
            return _percent
        case kinds.Blinds():
            return fields.blinds
        case kinds.YesNo():
            return flag
        case kinds.OneOf(words):
            return _WITH_NICKNAMES.get(words) or choice(words)
        case kinds.Several(words):
            return list_of(choice(words))
        case kinds.Group(of):
            return _group_reader(of)
        case kinds.ListOf(of, or_any=or_any):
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
    if isinstance(value, str) and not re.fullmatch(r"[\d.,-]+", value := value.strip().removesuffix("%").strip()):
        raise bad("A percentage is needed here, such as 10 or 2.5.")
    hundredths = read_amount(value)
    if hundredths > 100 * 100:
        raise bad("A percentage is 100 at most.")
    return Decimal(hundredths) / 100


def _rule(value: object) -> Rule:
    read = record(Rule, {"cite": text, "text": text}, ["cite"])
    return read(value if isinstance(value, Mapping) else {"cite": value})


read_rule_keys = in_one_currency(
    table(dict.fromkeys(NAME_KEYS, text) | _readers(RuleSet) | {"book": table(dict.fromkeys(map(str, Topic), _rule))})
)

"""Rule sets as files: the built-in ones, and a room's own that extend them."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from runtwice.core.hand import MOST_SEATS
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.rule_set import DeductFrom, Offer, Rake, Rule, RuleSet, SidePotsAlone, SpareChips, Topic
from runtwice.formats.input import game_names
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.documents import read_document
from runtwice.formats.input.fields import (
    LONGEST_LIST,
    Document,
    Reader,
    bad,
    choice,
    flag,
    list_of,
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
LONGEST_LINEAGE = 8

# Finds a rule set that is neither built in nor a file, such as one saved in a ledger.
SavedRules: TypeAlias = Callable[[str], RuleSet | None]

_ANY = "any"
_TOPIC_OF = {
    "games": Topic.GAMES,
    "max_runs": Topic.RUNS,
    "max_players": Topic.PLAYERS,
    "min_pot": Topic.POT_SIZE,
    "streets": Topic.STREETS,
    "side_pots_alone": Topic.SIDE_POTS,
    "main_follows_side": Topic.SIDE_POTS,
    "spare_chips": Topic.BOARD_CHIP,
    "deduct_from": Topic.DEDUCTIONS,
}


def _or_any(reader: Reader[Any], meaning: object) -> Reader[Any]:
    return lambda value: meaning if isinstance(value, str) and squeezed(value) == _ANY else reader(value)


def _percent(value: object) -> Decimal:
    hundredths = read_amount(value.removesuffix("%") if isinstance(value, str) else value)
    if hundredths > 100 * 100:
        raise bad("A percentage is 100 at most.")
    return Decimal(hundredths) / 100


def _rule(value: object) -> Rule:
    return record(Rule, {"cite": text, "text": text}, ["cite"])(
        value if isinstance(value, Mapping) else {"cite": value}
    )


_offer = record(
    Offer,
    {
        "game": game_names.game,
        "limit": game_names.limit,
        "time_raked": flag,
        "blinds": game_names.blinds,
        "min_big_blind": read_amount,
    },
)
_settings = table(
    {
        "extends": text,
        "name": text,
        "title": text,
        "version": text,
        "source": text,
        "max_runs": _or_any(whole(1, LONGEST_LIST), None),
        "max_players": _or_any(whole(2, MOST_SEATS), None),
        "min_pot": read_amount,
        "streets": list_of(game_names.street),
        "games": _or_any(
            list_of(lambda value: _offer({"game": value} if isinstance(value, str) else value)), (Offer(),)
        ),
        "side_pots_alone": choice(SidePotsAlone),
        "main_follows_side": flag,
        "spare_chips": choice(SpareChips),
        "deduct_from": choice(DeductFrom),
        "rake": record(Rake, {"percent": _percent, "cap": read_amount}),
        "book": table(dict.fromkeys(map(str, Topic), _rule)),
    }
)


@cache
def built_in_names() -> tuple[str, ...]:
    names = sorted(path.stem for path in (bundled("resources") / "rule_sets").glob("*.toml"))
    return tuple(sorted(names, key=lambda name: name != DEFAULT_RULES))


@cache
def built_in(name: str = DEFAULT_RULES) -> RuleSet:
    settings = _settings(read_document(bundled("resources") / "rule_sets" / f"{name}.toml"))
    return _extended(None if name == DEFAULT_RULES else built_in(settings.pop("extends")), settings)


def find_rules(value: object, folder: Path = Path(), saved_rules: SavedRules | None = None) -> RuleSet:
    """A built-in name, a file's path from `folder`, a name on the `saved_rules`, or a table of settings."""
    return _find(value, folder, saved_rules, ())


def _find(value: object, folder: Path, saved_rules: SavedRules | None, lineage: tuple[Path, ...]) -> RuleSet:
    if isinstance(value, Mapping):
        return _own_rules(_settings(value), "room", folder, saved_rules, lineage)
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
    if len(lineage) >= LONGEST_LINEAGE:
        raise bad(f"Rule files can extend one another {LONGEST_LINEAGE} deep at most.", "bad-file")
    try:
        return _own_rules(_settings(read_document(path)), path.stem, path.parent, saved_rules, (*lineage, path))
    except RunTwiceError as error:
        refuse(Problem(problem.code, f"In {path.name}: {problem}") for problem in error.problems)
        raise


def _own_rules(
    settings: Document, name: str, folder: Path, saved_rules: SavedRules | None, lineage: tuple[Path, ...]
) -> RuleSet:
    base = _find(settings.pop("extends", DEFAULT_RULES), folder, saved_rules, lineage)
    name = settings.get("name") or name
    defaults = {"title": name, "version": "1", "source": f"The room's own rules, based on {base.title}."}
    return _extended(base, defaults | settings | {"name": name})


def _extended(base: RuleSet | None, settings: Document) -> RuleSet:
    inherited = {field.name: getattr(base, field.name) for field in fields(RuleSet)} if base else {}
    book = dict(inherited.get("book", {}))
    for key, topic in _TOPIC_OF.items():
        # A changed setting must not be passed off under the old rule's number.
        if base and key in settings and settings[key] != inherited[key]:
            book[topic] = Rule(f"{settings['title']}: {topic.replace('_', ' ')}")
    book |= {Topic(topic): rule for topic, rule in settings.get("book", {}).items()}
    merged: Document = inherited | settings | {"book": book}
    return RuleSet(**merged)

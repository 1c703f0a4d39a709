"""How a rule setting is declared. The reader, the stored form, the editor, the schema and the placard follow it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, TypeAlias, TypeVar

from runtwice.core.language import N_
from runtwice.core.money import Cents

_T = TypeVar("_T")
ANY = "any"  # in a file, in place of a limit or a list
Money: TypeAlias = Callable[[Cents], str]  # writes an amount in the room's currency


class Topic(StrEnum):
    """What a rule can be about. A rule set has one rule for each."""

    CASH = "cash"
    GAMES = "games"
    RUNS = "runs"
    PLAYERS = "players"
    POT_SIZE = "pot_size"
    STREETS = "streets"
    ALL_IN = "all_in"
    CHECK_DOWN = "check_down"
    CONSENT = "consent"
    SIDE_POTS = "side_pots"
    STUB = "stub"
    BOARD_CHIP = "board_chip"
    HILO_CHIP = "hilo_chip"
    TIE_CHIP = "tie_chip"
    DEDUCTIONS = "deductions"
    FIRST_BOARD = "first_board"


@dataclass(frozen=True, slots=True)
class Rule:
    """One rule of the room's book: its number, and its words."""

    cite: str
    text: str = ""


def unnumbered_rule(title: str, topic: Topic) -> Rule:
    """A citation by title, for a topic on which the room's book has no rule of its own."""
    return Rule(f"{title}: {topic.replace('_', ' ')}")


@dataclass(frozen=True, slots=True)
class Count:
    """A setting that is a whole number, or None for no limit."""

    least: int
    most: int
    most_offered: int  # in the editor
    label: Callable[[int], str] = str


@dataclass(frozen=True, slots=True)
class Amount:
    """An amount of money."""

    if_empty: str = ""  # what it means to leave it out
    or_word: str = ""  # a word that may stand in its place
    word_means: str = ""


@dataclass(frozen=True, slots=True)
class Number:
    """A whole number that is typed."""

    least: int
    most: int


@dataclass(frozen=True, slots=True)
class Text:
    """The room's own words."""

    sentences: bool = False  # as against a name or a number


@dataclass(frozen=True, slots=True)
class Moment:
    """A date and a time, with its offset."""

    if_empty: str


@dataclass(frozen=True, slots=True)
class Percent:
    """A percentage, with at most two decimals."""


@dataclass(frozen=True, slots=True)
class Blinds:
    """A game's stakes, the small blind first."""


@dataclass(frozen=True, slots=True)
class YesNo:
    """A switch. One that may also be left open has words for its two sides."""

    yes: str = ""
    no: str = ""
    left_open: str = N_("Either")


@dataclass(frozen=True, slots=True)
class OneOf:
    """A choice of one member of an enum."""

    words: type[StrEnum]
    label: Callable[[Any], str]
    left_open: str = N_("Any")  # if its default is None


@dataclass(frozen=True, slots=True)
class Several:
    """A choice of any members of an enum."""

    words: type[StrEnum]
    label: Callable[[Any], str]
    offered: tuple[StrEnum, ...]  # in the editor


@dataclass(frozen=True, slots=True)
class Group:
    """A dataclass of settings that go together."""

    of: type


@dataclass(frozen=True, slots=True)
class ListOf:
    """A list of dataclasses of settings. In a file, a lone word stands for an item's first setting."""

    of: type
    item: str  # what one is called, not yet translated
    or_any: bool = False  # `any` stands for one item with nothing set


@dataclass(frozen=True, slots=True)
class Overrides:
    """Some of the rule set's own settings, as pairs of a key and another value."""


ValueKind: TypeAlias = (
    Count | Number | Text | Moment | Overrides | Amount | Percent | Blinds | YesNo | OneOf | Several | Group | ListOf
)


@dataclass(frozen=True, slots=True)
class Setting:
    """One key of a rule set, with all that is known about it."""

    key: str
    default: Any  # what a rule set that was stored without it means
    kind: ValueKind
    caption: str  # not yet translated
    topic: Topic | None  # the rule under which it is cited
    says: Callable[[Any, Money], str] | None  # given the whole rule set, this setting as a sentence
    needed: bool  # a file must give it, since its default would be a guess

    @property
    def written(self) -> str:
        """Its key in a file. Python needs `from_` for `from`."""
        return self.key.rstrip("_")


def setting(
    default: _T,
    kind: ValueKind,
    caption: str,
    topic: Topic | None = None,
    says: Callable[[Any, Money], str] | None = None,
    *,
    needed: bool = False,
) -> _T:
    """Declares a dataclass's field as a setting."""
    return field(default=default, metadata={"setting": (kind, caption, topic, says, needed)})


def settings_of(group: Any) -> Iterator[Setting]:
    """The settings that a dataclass, or an instance of one, declares."""
    for each in fields(group):
        if "setting" in each.metadata:
            yield Setting(each.name, each.default, *each.metadata["setting"])

"""A form as plain values, so that a presenter can ask for things without Qt."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias, TypeVar

from runtwice.core.cards import Card, read_cards
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.output.text import Tone

_T = TypeVar("_T")
# Tells a form how it went: None, or what was wrong.
Reply: TypeAlias = Callable[[RunTwiceError | None], object]
# Another field's key, and then some answers. The field is shown only while that one has one of those answers.
When: TypeAlias = tuple[str, ...] | None
TICKED = "yes"


class Remark(NamedTuple):
    words: str = ""
    tone: Tone = Tone.PLAIN


class Ask(Enum):
    """The kinds of answer that a field can ask for."""

    HEADING = auto()  # asks nothing
    LINE = auto()
    PARAGRAPH = auto()
    AMOUNT = auto()
    PIN = auto()
    PASSWORD = auto()
    CARDS = auto()
    MOMENT = auto()  # on the room's clock, in ISO 8601
    CHOICE = auto()
    SUGGESTED = auto()  # one of the choices, or anything typed
    TICK = auto()


@dataclass(frozen=True, slots=True)
class Field:
    """One question on a form."""

    key: str  # the `where` of an action's error, so that the error can point at the field
    caption: str
    ask: Ask = Ask.LINE
    value: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # each answer, and its words
    hint: str = ""
    span: int = 1  # columns
    when: When = None


class Answers(dict[str, str]):
    """The text in each field, by the field's key."""

    def __missing__(self, key: str) -> str:
        return ""

    def amount(self, key: str) -> Cents | None:
        return self.read(key, read_amount) if self[key].strip() else None

    def cards(self, key: str) -> tuple[Card, ...]:
        return self.read(key, read_cards)

    def moment(self, key: str) -> datetime:
        return datetime.fromisoformat(self[key])

    def read(self, key: str, reader: Callable[[str], _T]) -> _T:
        try:
            return reader(self[key])
        except RunTwiceError as error:
            raise RunTwiceError(error.code, error.problems[0].message, key) from None


@dataclass(frozen=True, slots=True)
class Form:
    """Some fields, and what to do with their answers."""

    title: str
    fields: Sequence[Field]
    action: str
    submit: Callable[[Answers], Any]  # run off the window's thread, unless there is a `send`
    intro: str = ""
    remark: Callable[[Answers], Remark] = lambda _answers: Remark()  # asked after every change
    columns: int = 1
    grave: bool = False  # it cannot be undone
    intro_tone: Tone = Tone.PLAIN
    send: Callable[[Any, Reply], object] | None = None  # takes what `submit` read, and replies sooner or later
    dismiss: str = ""  # in place of Cancel
    for_auditors: bool = False  # it changes nothing in the books

    def remark_on(self, answers: Answers) -> Remark:
        """The form's live advice. There is none while an answer is half typed, and so cannot be read."""
        try:
            return self.remark(answers)
        except RunTwiceError:
            return Remark()


def heading(words: str) -> Field:
    return Field(f"heading {words}", words, Ask.HEADING)


def tick(key: str, caption: str, ticked: bool = False, span: int = 1) -> Field:
    return Field(key, caption, Ask.TICK, TICKED if ticked else "", span=span)


def amount_field(key: str, caption: str, amount: Cents | None = None, hint: str = "", when: When = None) -> Field:
    return Field(key, caption, Ask.AMOUNT, "" if amount is None else spoken(amount), hint=hint, when=when)


def moment_field(key: str, caption: str, local: datetime, when: When = None, span: int = 1) -> Field:
    return Field(key, caption, Ask.MOMENT, f"{local:%Y-%m-%dT%H:%M}", when=when, span=span)


def choice(key: str, caption: str, choices: Mapping[Any, str], value: object = "", span: int = 1) -> Field:
    """A pick from a list. The keys of `choices`, and `value`, are turned into text with `str`."""
    return Field(key, caption, Ask.CHOICE, str(value), {str(each): choices[each] for each in choices}, span=span)


def suggested(
    key: str,
    caption: str,
    suggestions: Iterable[str],
    value: str = "",
    hint: str = "",
    span: int = 1,
    when: When = None,
) -> Field:
    return Field(key, caption, Ask.SUGGESTED, value, {each: each for each in suggestions}, hint, span, when)


def first_answers(fields: Iterable[Field]) -> Answers:
    return Answers({each.key: each.value for each in fields})


def explained(error: RunTwiceError, fields: Iterable[Field] = ()) -> str:
    """The error's problems, one to a line, each after the caption of the field that it is about."""
    captions = {each.key: f"{each.caption}: " for each in fields}
    return "\n".join(captions.get(problem.where.partition("[")[0], "") + problem.message for problem in error.problems)

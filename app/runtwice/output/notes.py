"""What a page says, as plain values: sections of notes, and rows of a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from runtwice.core.cards import Card
from runtwice.output.form import Form, Remark
from runtwice.output.text import Tone


@dataclass(frozen=True, slots=True)
class Printout:
    """A PDF that can be printed or saved."""

    title: str
    name: str  # for the file
    write: Callable[[Path], object]
    occasion: str = ""  # what has just happened, where a form's outcome offers it
    is_table: bool = False  # so that it can be written as a workbook too


@dataclass(frozen=True, slots=True)
class NoteAction:
    """A note's button. Its target is a Form, a Printout, or something that its own page can show."""

    words: str
    target: object
    leading: bool = False

    @property
    def changes_something(self) -> bool:
        return isinstance(self.target, Form) and not self.target.for_auditors


@dataclass(frozen=True, slots=True)
class Note:
    """One card of text on a page."""

    heading: str = ""
    text: str = ""
    detail: str = ""  # in small print
    figure: str = ""
    tone: Tone = Tone.PLAIN
    cards: tuple[Card, ...] = ()
    facts: Sequence[tuple[str, str]] = ()
    actions: Sequence[NoteAction] = ()


@dataclass(frozen=True, slots=True)
class Section:
    """Some notes under a title."""

    title: str
    notes: Sequence[Note]
    figure: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    """One item of a list."""

    key: Any
    title: str
    detail: str
    figure: str = ""
    tags: tuple[Remark, ...] = ()


@dataclass(frozen=True, slots=True)
class Announcement:
    """A headline with a sentence under it, in a box of its tone."""

    headline: str
    words: str
    tone: Tone

    @property
    def read_out(self) -> str:
        return f"{self.headline}. {self.words}"


class Series(Enum):
    """Three colours that colour-blind readers can tell apart. None of them means good or bad."""

    BLUE = auto()
    AMBER = auto()
    GREY = auto()


@dataclass(frozen=True, slots=True)
class Segment:
    """One series' part of a bar."""

    series: Series
    length: float  # as a share of the chart's width
    words: str = ""  # written on it, if there is room


@dataclass(frozen=True, slots=True)
class Bar:
    """One line of a chart."""

    name: str
    segments: tuple[Segment, ...]
    figure: str  # written after it
    starts_group: bool = False


@dataclass(frozen=True, slots=True)
class Chart:
    """A title, its bars and their legend."""

    title: str
    bars: tuple[Bar, ...]
    legend: tuple[tuple[Series, str], ...] = ()

    def in_words(self) -> str:
        """The whole chart as a screen reader says it."""
        return "\n".join(map(self.bar_in_words, self.bars))

    def bar_in_words(self, bar: Bar) -> str:
        names = dict(self.legend)
        parts = [f"{names[each.series]} {each.words}" for each in bar.segments if each.words and each.series in names]
        return f"{bar.name}: {', '.join(filter(None, [*parts, bar.figure]))}"

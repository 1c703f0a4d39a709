"""What a page says, as plain values: sections of notes, and rows of a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runtwice.core.cards import Card
from runtwice.output.form import Form, Remark
from runtwice.output.text import Tone


@dataclass(frozen=True, slots=True)
class Printout:
    """A printout is a PDF that can be printed or saved."""

    title: str
    name: str  # for the file
    write: Callable[[Path], object]
    occasion: str = ""  # what has just happened, where a form's outcome offers it
    is_table: bool = False  # so that it can be written as a workbook too


@dataclass(frozen=True, slots=True)
class NoteAction:
    """An action is a note's button. Its target is a Form, a Printout, or something that its own page can show."""

    words: str
    target: object
    leading: bool = False

    @property
    def changes_something(self) -> bool:
        return isinstance(self.target, Form) and not self.target.for_auditors


@dataclass(frozen=True, slots=True)
class Note:
    """A note is one card of text on a page."""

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
    """A section is some notes under a title."""

    title: str
    notes: Sequence[Note]
    figure: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    """A row is one item of a list."""

    key: Any
    title: str
    detail: str
    figure: str = ""
    tags: tuple[Remark, ...] = ()


@dataclass(frozen=True, slots=True)
class Announcement:
    """An announcement is a headline with a sentence under it, in a box of its tone."""

    headline: str
    words: str
    tone: Tone

    @property
    def read_out(self) -> str:
        return f"{self.headline}. {self.words}"

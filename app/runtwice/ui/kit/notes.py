"""What a page says, as plain values: sections of notes, and rows of a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runtwice.core.cards import Card
from runtwice.ui.kit.form import Remark
from runtwice.wording.tone import Tone


@dataclass(frozen=True, slots=True)
class Printout:
    title: str
    name: str  # for the file
    write: Callable[[Path], object]


@dataclass(frozen=True, slots=True)
class NoteAction:
    """A button. Its target is a Form, a Printout, or something that its own page knows how to show."""

    words: str
    target: object
    leading: bool = False


@dataclass(frozen=True, slots=True)
class Note:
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
    title: str
    notes: Sequence[Note]
    figure: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    key: Any
    title: str
    detail: str
    figure: str = ""
    tags: tuple[Remark, ...] = ()

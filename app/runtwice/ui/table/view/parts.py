"""The parts of the screen."""

from dataclasses import dataclass
from typing import TypeAlias

from runtwice.books.record import Status
from runtwice.core.hand import Hand
from runtwice.core.result import Result
from runtwice.ui.table.steps.prompt import Action, ChoiceRow
from runtwice.wording.tone import Tone


@dataclass(frozen=True, slots=True)
class RecordedHand:
    """A hand that is in the ledger. The table shows it, and never edits it."""

    hand: Hand
    result: Result | None
    number: str
    status: Status
    flagged: bool = False


@dataclass(frozen=True, slots=True)
class VerdictBanner:
    headline: str
    words: str
    tone: Tone


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    amount: str = ""


@dataclass(frozen=True, slots=True)
class ListItem:
    title: str
    detail: str = ""
    amount: str = ""
    action: Action | None = None
    chosen: bool = False
    key: str = ""
    large: bool = False  # something to push


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    tone: Tone = Tone.PLAIN
    key: str = ""


Line: TypeAlias = Heading | ListItem | TextLine


@dataclass(frozen=True, slots=True)
class Overlay:
    """A page that covers the table for a moment."""

    title: str
    lines: tuple[Line, ...]
    choices: ChoiceRow
    columns: int = 1
    large: bool = False  # to be read from across the table

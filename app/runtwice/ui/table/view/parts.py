"""The parts of the screen."""

from dataclasses import dataclass
from typing import TypeAlias

from runtwice.books.custody import HeldChips
from runtwice.books.payloads import CallReply
from runtwice.books.record import Status
from runtwice.core.hand import Hand
from runtwice.core.result import Result
from runtwice.output.text import Tone
from runtwice.ui.table.steps.prompt import Action, ChoiceRow


@dataclass(frozen=True, slots=True)
class PodiumAnswer:
    """The podium's answer to a floor call: a reply, or else the hand as it was signed for."""

    id: str
    by: str
    reply: CallReply | None = None
    note: str = ""
    signed_for: Hand | None = None


@dataclass(frozen=True, slots=True)
class RecordedHand:
    """A hand that is in the ledger. The table shows it, and never edits it."""

    hand: Hand
    result: Result | None
    number: str
    status: Status
    flagged: bool = False
    called: bool = False  # the floor was called after it was stored
    agreed: Hand | None = None  # as it stood when the agreement that binds it was stored
    held: tuple[HeldChips, ...] = ()
    disputed: bool = False
    answer: PodiumAnswer | None = None


@dataclass(frozen=True, slots=True)
class Heading:
    """The start of a group of lines in a list."""

    text: str
    amount: str = ""


@dataclass(frozen=True, slots=True)
class ListItem:
    """A boxed line of a list, such as a pot or a stored hand."""

    title: str
    detail: str = ""
    amount: str = ""
    action: Action | None = None
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class TextLine:
    """A sentence in a list."""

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
    large: bool = False

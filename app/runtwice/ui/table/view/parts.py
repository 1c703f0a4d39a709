"""The parts of the screen."""

from dataclasses import dataclass
from typing import TypeAlias

from runtwice.core.cards import Card
from runtwice.core.hand import Hand
from runtwice.core.result import Result
from runtwice.ui.table.draft.model import Slot
from runtwice.ui.table.steps.prompt import Action, Row
from runtwice.wording.tone import Tone


@dataclass(frozen=True, slots=True)
class Stored:
    """A hand that is in the ledger. The table shows it, and never edits it."""

    hand: Hand
    result: Result | None
    number: str
    status: str
    flagged: bool = False


@dataclass(frozen=True, slots=True)
class Badge:
    text: str
    short: str  # for a seat with little room
    tone: Tone


@dataclass(frozen=True, slots=True)
class CardSpot:
    slot: Slot
    card: Card | None = None
    lit: bool = False
    dimmed: bool = False
    cursor: bool = False
    typed: str = ""


@dataclass(frozen=True, slots=True)
class SeatSpot:
    number: int
    in_hand: bool = False
    name: str = ""
    amount: str = ""
    badges: tuple[Badge, ...] = ()
    cards: tuple[CardSpot, ...] = ()
    asked: bool = False
    button: bool = False


@dataclass(frozen=True, slots=True)
class BoardRow:
    title: str
    winner: str
    cards: tuple[CardSpot, ...]


@dataclass(frozen=True, slots=True)
class Felt:
    seats: tuple[SeatSpot, ...]
    shared: tuple[CardSpot, ...] = ()
    rows: tuple[BoardRow, ...] = ()
    pots: tuple[str, ...] = ()  # the same thing, said ever more briefly


@dataclass(frozen=True, slots=True)
class Banner:
    headline: str
    words: str
    tone: Tone


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    amount: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    detail: str = ""
    amount: str = ""
    action: Action | None = None
    chosen: bool = False
    key: str = ""
    large: bool = False  # something to push


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    tone: Tone = Tone.PLAIN
    key: str = ""


Line: TypeAlias = Heading | Item | Words


@dataclass(frozen=True, slots=True)
class Sheet:
    """A page that covers the table for a moment."""

    title: str
    lines: tuple[Line, ...]
    choices: Row
    columns: int = 1
    large: bool = False  # to be read from across the table

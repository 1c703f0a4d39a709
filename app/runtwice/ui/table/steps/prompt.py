"""A question for the dealer, and the choices that answer it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from runtwice.core.games import MOST_SEATS
from runtwice.core.language import _
from runtwice.output.terms import seat_label
from runtwice.output.text import Tone
from runtwice.ui.table.draft.model import Edit, close

ENTER = "Return"


class Command(Enum):
    """What a choice can do beyond changing the draft. The presenter carries it out."""

    UNDO = auto()
    REDO = auto()
    RECORD = auto()  # and if a seat is given, start the next hand with it
    AGREE = auto()
    KEEP = auto()  # the agreement, in place of the change that was tried
    STATE = auto()  # that no card is out
    SIGN_CHANGE = auto()
    REOPEN_RECORD = auto()  # to put a slip right
    PUT_RIGHT = auto()
    LEAVE_RECORD = auto()
    COUNT = auto()
    TAKE_UP = auto()
    DEALER = auto()
    NEW_DEALER = auto()
    GAME = auto()
    INCIDENT = auto()  # its cards and its note
    RULE = auto()
    CALL_FLOOR = auto()
    APPROVE = auto()
    HOLD = auto()  # one pot, or all of them
    HOLD_AMOUNT = auto()
    PUT_BACK = auto()  # what is held
    PARK = auto()
    ABANDON = auto()
    RETRY = auto()
    NAME = auto()
    NOTE = auto()
    SET_UP = auto()
    JOIN = auto()  # a room
    PRACTISE = auto()  # or leave practice
    ANSWER = auto()  # a question of practice
    HINT = auto()  # in practice, after a tap on the wrong button
    FLOOR_VIEW = auto()
    THEME = auto()
    ABOUT = auto()
    QUIT = auto()
    OVERLAY = auto()
    EXPLAIN = auto()  # opens the players' view
    SHOW = auto()
    FLAG = auto()
    LIGHT = auto()  # a line of an overlay
    TURN = auto()  # to another part of the push


class Request(NamedTuple):
    """A command, and what it is about."""

    command: Command
    about: Any = None


Action: TypeAlias = Edit | Request


@dataclass(frozen=True, slots=True)
class Choice:
    """One thing that a key or a tap can do."""

    name: str  # unique on the screen
    label: str
    action: Action | None  # None: shown, but not on offer now
    keys: tuple[str, ...] = ()  # the first is printed on the button
    tone: Tone = Tone.PLAIN
    chosen: bool = False
    detail: str = ""
    seat: int = 0  # whose colour it wears


ChoiceRow: TypeAlias = tuple[Choice, ...]


@dataclass(frozen=True, slots=True)
class Prompt:
    """A question, and the choices that answer it."""

    question: str
    hint: str = ""
    rows: tuple[ChoiceRow, ...] = ()
    aside: ChoiceRow = ()  # small buttons beside the question
    keys: ChoiceRow = ()  # choices that have a key and no button of their own
    pad: ChoiceRow = ()  # the number pad's twelve keys
    entry: str = ""  # the amount that the pad is typing
    picker: bool = False
    on_seat: Callable[[int], Action | None] | None = None  # by default, a seat joins the hand, or opens
    seats: tuple[int, ...] = ()  # the seats that it is about
    missing: str = ""  # for the verdict, while this question holds it up
    insists: bool = False  # nothing else can be done first

    @property
    def choices(self) -> Iterator[Choice]:
        for row in (*self.rows, self.aside, self.pad, self.keys):
            yield from row


def back() -> Choice:
    return Choice("back", _("Back"), close, ("Escape",))


def seat_key(seat: int) -> str:
    """The digit that stands for a seat. Seat 10 is 0."""
    return str(seat % MOST_SEATS)


def seat_choice(kind: str, seat: int, action: Action | None, *, chosen: bool = False) -> Choice:
    """A seat's button. Give every live seat one, in order, so that each keeps its place from question to question."""
    label = f"✓ {seat_label(seat)}" if chosen else seat_label(seat)
    return Choice(f"{kind}-{seat}", label, action, (seat_key(seat),), Tone.ASKING, chosen, seat=seat)


def in_rows(choices: list[Choice], most: int = 5) -> tuple[ChoiceRow, ...]:
    """One row of up to `most` choices, or else two of about the same length."""
    half = len(choices) if len(choices) <= most else (len(choices) + 1) // 2
    return tuple(row for row in (tuple(choices[:half]), tuple(choices[half:])) if row)


def park() -> Choice:
    return Choice("park", _("Park it unpaid"), Request(Command.PARK), ("p",))

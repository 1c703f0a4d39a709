"""The pages that cover the table for a moment: the arithmetic, the keys and the recent hands."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from runtwice.books.listing import Listing
from runtwice.books.record import Concern
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence, times
from runtwice.core.money import spoken
from runtwice.core.pots import pot_name
from runtwice.core.result import Result
from runtwice.ui.table.steps.prompt import ENTER, Choice, Command, Request
from runtwice.ui.table.view.parts import Heading, Line, ListItem, Overlay, TextLine
from runtwice.wording.explanation import arithmetic, grounds, pot_arithmetic
from runtwice.wording.terms import concern_name, dotted, status_name
from runtwice.wording.tone import Tone


class OverlayKind(Enum):
    """One of these can cover the table."""

    ARITHMETIC = auto()
    KEYS = auto()
    RECENT = auto()


def _close(*keys: str) -> Choice:
    return Choice("close", _("Close"), Request(Command.OVERLAY), ("Escape", *keys), Tone.PRIMARY)


def arithmetic_overlay(hand: Hand, result: Result) -> Overlay:
    lines: list[Line] = [TextLine(words, Tone.ASKING) for words in grounds(hand, result)]
    lines += map(TextLine, arithmetic(hand, replace(result, pots=())))  # what is given back
    for pot in reversed(result.pots):
        lines += [Heading(pot_name(pot.number, len(result.pots))), *map(TextLine, pot_arithmetic(hand, result, pot))]
    return Overlay(_("How it adds up"), tuple(lines), (_close("e", ENTER),), large=True)


def recent_overlay(hands: Sequence[Listing] | None, chosen: int) -> Overlay:
    def item(place: int, hand: Listing) -> ListItem:
        title = f"{hand.played_at.astimezone():%H:%M} · {hand.number}"
        state = dotted(
            status_name(hand.status), concern_name(Concern.FLAGGED) if Concern.FLAGGED in hand.concerns else ""
        )
        detail = dotted(state, sentence(times(hand.runs)), hand.dealer)
        return ListItem(
            title, detail, spoken(hand.total, hand.currency), Request(Command.SHOW, hand.id), place == chosen
        )

    choices = (Choice("floor-view", _("Floor view"), Request(Command.FLOOR_VIEW), ("f",)), _close("l"))
    if not hands:
        words = _("Looking…") if hands is None else _("This table has no hands in the last 24 hours.")
        return Overlay(_("Last hands"), (TextLine(words),), choices)
    return Overlay(_("Last hands"), tuple(item(*each) for each in enumerate(hands)), choices, columns=2)


def keys_overlay() -> Overlay:
    groups = {
        _("Amounts"): {
            "1 … 0": _("Open a seat; 0 is seat 10"),
            "F1 … F10": _("The same, also while typing"),
            "=": _("Same amount as the biggest bet"),
            "⏎  C  F": _("All-in, has chips, folded"),
            "M  R": _("Pot in the middle, rake"),
        },
        _("Agreement"): {
            "P  F  T  V": _("Preflop, flop, turn, river"),
            "Y  N": _("Yes or no, for the seat that is lit"),
            "G  X": _("Change the street, or the runs"),
        },
        _("Showdown"): {
            "as  10h": _("A card: the rank, then s, h, d or c"),
            "←  →  ⌫": _("Go to a card, rub one out"),
            "W": _("Name the winners instead"),
            "↑  ↓": _("Light the five cards of a push"),
            "E": _("Explain the arithmetic"),
            "⏎": _("Record the hand"),
        },
        _("At any time"): {
            "Z  Shift+Z": _("Undo, redo"),
            "!": _("Call the floor"),
            "L  O  U": _("Last hands, more, table set-up"),
            "PgUp  PgDn": _("Turn the page of a list"),
        },
    }
    lines: list[Line] = []
    for name, keys in groups.items():
        lines += [Heading(name), *(TextLine(meaning, key=key) for key, meaning in keys.items())]
    choices = (
        Choice("theme", _("Light or dark"), Request(Command.THEME), ("t",)),
        Choice("about", _("About"), Request(Command.ABOUT), ("a",)),
        _close("?", ENTER),
    )
    return Overlay(_("Keys"), tuple(lines), choices, columns=2)

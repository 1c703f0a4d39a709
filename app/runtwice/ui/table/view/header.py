"""The strip along the top: the table, its dealer and its game, and what can be done at any time."""

from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.ui.table.draft.editing import open_field
from runtwice.ui.table.draft.model import DraftField
from runtwice.ui.table.steps.prompt import Choice, ChoiceRow, Command, Request
from runtwice.ui.table.view.overlays import OverlayKind


def header_of(hand: Hand, *, undo: bool, redo: bool, called: bool, call_trouble: str) -> ChoiceRow:
    chips = _("{amount} chips").format(amount=hand.money(hand.chip))
    details = dotted(hand.rules.title, _("time rake") if hand.time_raked else "", chips)
    dealer, tone = (hand.dealer, Tone.PLAIN) if hand.dealer else (_("Who is dealing?"), Tone.ASKING)
    return (
        Choice("set-up-table", hand.table or _("Table"), Request(Command.SET_UP), ("u",), detail=details),
        Choice("dealer", dealer, Request(Command.OVERLAY, OverlayKind.DEALER), ("Ctrl+d",), tone),
        Choice("game", sentence(hand.game_label), Request(Command.OVERLAY, OverlayKind.GAME), ("Ctrl+g",)),
        Choice("undo", _("Undo"), Request(Command.UNDO) if undo else None, ("z", "Ctrl+z")),
        Choice("redo", _("Redo"), Request(Command.REDO) if redo else None, ("Z", "Ctrl+Z", "Ctrl+y")),
        Choice("recent", _("Last hands"), Request(Command.OVERLAY, OverlayKind.RECENT), ("l",)),
        Choice("more", _("More"), lambda draft: open_field(draft, DraftField.MORE), ("o",)),
        Choice("keys", "?", Request(Command.OVERLAY, OverlayKind.KEYS), ("?",)),
        Choice(
            "call-floor",
            (call_trouble or _("Floor called")) if called else _("Call floor"),
            Request(Command.CALL_FLOOR),
            ("!",),
            Tone.ALERT,
        ),
    )

"""The pages that cover the table for a moment: the steps, the keys, the recent hands, the dealers and the games."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import starmap

from runtwice.books.payloads import CallReply
from runtwice.books.record import Concern, Status
from runtwice.books.settings import Settings
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.incidents import IncidentRuling
from runtwice.core.language import _, listed, ngettext, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Result, UncountedPot
from runtwice.features.hands.explanation import cutting_steps, pot_arithmetic
from runtwice.formats.input.table_file import Variant, variant_of
from runtwice.output.notes import Announcement
from runtwice.output.terms import concern_name, counted_amount, dotted, status_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft.model import DraftField, open_field
from runtwice.ui.table.steps.prompt import ENTER, Choice, ChoiceRow, Command, Request
from runtwice.ui.table.view.parts import Heading, Line, ListItem, Overlay, PodiumAnswer, RecordedHand, TextLine


class OverlayKind(Enum):
    """The pages that can cover the table."""

    STEPS = auto()
    KEYS = auto()
    RECENT = auto()
    DEALER = auto()
    GAME = auto()


def _close(*keys: str) -> Choice:
    return Choice("close", _("Close"), Request(Command.OVERLAY), ("Escape", *keys), Tone.PRIMARY)


def steps_overlay(hand: Hand, result: Result, pot: int) -> Overlay:
    """Every cut of one pot, as `settle` makes them."""
    own = result.each_pot[pot - 1]
    steps = list(cutting_steps(hand, own)) if isinstance(own, UncountedPot) else []
    lines: list[Line] = [TextLine(step, key=str(number)) for number, step in enumerate(steps, 1)]
    lines += (TextLine(words) for words in pot_arithmetic(hand, result, own) if words not in steps)
    title = _("The {pot}, step by step").format(pot=pot_name(pot, len(result.each_pot)))
    return Overlay(title, tuple(lines), (_close("t", ENTER),), large=True)


def recent_overlay(hands: Sequence[RecordedHand] | None, chosen: int, zone: str) -> Overlay:
    def item(place: int, stored: RecordedHand) -> ListItem:
        hand, result = stored.hand, stored.result
        time = f"{Settings(time_zone=zone).local(hand.played_at):%H:%M}" if hand.played_at else ""
        winners = {award.seat for pot in result.each_pot for award in pot.awards} if result else set()
        detail = dotted(
            "" if stored.status in (Status.SETTLED, Status.UNCOUNTED) else status_name(stored.status),
            concern_name(Concern.HELD) if stored.held else "",
            concern_name(Concern.FLAGGED) if stored.flagged else "",
            sentence(seats_named(seat.seat for seat in hand.live)) if hand.live else "",
            _("won by {seats}").format(seats=listed(sorted(winners))) if winners else "",
        )
        pots = sum(pot.amount + pot.deducted for pot in result.pots) if result else hand.total
        amount = counted_amount(pots if hand.counted else None, hand.currency) if hand.seats else ""
        return ListItem(dotted(time, stored.number), detail, amount, Request(Command.SHOW, hand.id), place == chosen)

    choices = (Choice("floor-view", _("Floor view"), Request(Command.FLOOR_VIEW), ("f",)), _close("l"))
    if not hands:
        words = _("Looking…") if hands is None else _("This table has no hands in the last 24 hours.")
        return Overlay(_("Last hands"), (TextLine(words),), choices)
    return Overlay(_("Last hands"), tuple(item(*each) for each in enumerate(hands)), choices, columns=2)


def dealer_overlay(recent: Sequence[str], typed: str, chosen: int) -> Overlay:
    lines: list[Line] = [
        ListItem(name, action=Request(Command.DEALER, name), chosen=place == chosen and not typed)
        for place, name in enumerate(recent)
    ]
    lines = lines or [TextLine(_("Nobody else has dealt here yet. Swipe a badge, or tap Someone else."))]
    title = _("Dealer: {typed}").format(typed=typed) if typed else _("Who is dealing? Tap a name, or swipe a badge")
    other = Choice("new-dealer", _("Someone else"), Request(Command.NEW_DEALER))
    return Overlay(title, tuple(lines), (other, _close()), columns=2)


def game_overlay(hand: Hand, games: Sequence[Variant], chosen: int, *, rotates: bool) -> Overlay:
    """Lists the games that this table spreads. Any other is chosen in the set-up."""

    def item(place: int, game: Variant) -> ListItem:
        detail = _("Next in the rotation") if rotates and not place else ""
        detail = _("Being played") if game == variant_of(hand) else detail
        return ListItem(sentence(game.label(hand.currency)), detail, "", Request(Command.GAME, game), place == chosen)

    lines = starmap(item, enumerate(games))
    other = Choice("set-up", _("Another game"), Request(Command.SET_UP), ("u",))
    return Overlay(_("Which game is next?"), tuple(lines), (other, _close()), columns=2)


def keys_overlay() -> Overlay:
    groups = {
        _("Ask"): {
            "1 … 0": _("A seat, the shortest first; 0 is seat 10"),
            "=": _("The same stack as the seat before"),
            "P  F  T  V": _("Preflop, flop, turn, river"),
            "A  Y  N": _("All agree; yes or no for the lit seat"),
            "G  X": _("Change the street, or the runs"),
        },
        _("Deal"): {
            "W  C": _("Name the winners, or enter cards"),
            "as  10h": _("A card: the rank, then s, h, d or c"),
            "←  →  ⌫": _("Go to a card, rub one out"),
            "I": _("Something went wrong"),
            "F1 … F10": _("A seat, also while typing"),
        },
        _("Push"): {
            "M  R": _("Count, rake"),
            "N  B  T": _("The next pot, the one before, its steps"),
            "↑  ↓": _("Light the five cards of a push"),
            "E": _("Explain it to the players"),
            "⏎": _("Record the hand"),
        },
        _("At any time"): {
            "Z  Shift+Z": _("Undo, redo"),
            "!": _("Call the floor"),
            "L  O  U": _("Last hands, more, table set-up"),
            "Ctrl+D": _("Change the dealer"),
            "Ctrl+G": _("Change the game"),
        },
    }
    lines: list[Line] = []
    for name, keys in groups.items():
        lines += [Heading(name), *(TextLine(meaning, key=key) for key, meaning in keys.items())]
    choices = (
        Choice("theme", _("Light or dark"), Request(Command.THEME), ("t",)),
        Choice("about", _("About"), Request(Command.ABOUT), ("a",)),
        Choice("quit", _("Quit RunTwice"), Request(Command.QUIT)),
        _close("?", ENTER),
    )
    return Overlay(_("Keys"), tuple(lines), choices, columns=2)


def header_of(hand: Hand, *, undo: bool, redo: bool, called: bool, call_trouble: str, unpaid: int) -> ChoiceRow:
    chips = _("{amount} chips").format(amount=hand.money(hand.chip))
    details = dotted(hand.rules.title, _("time rake") if hand.time_raked else "", chips)
    dealer, tone = (hand.dealer, Tone.PLAIN) if hand.dealer else (_("Who is dealing?"), Tone.ASKING)
    recent = Choice("recent", _("Last hands"), Request(Command.OVERLAY, OverlayKind.RECENT), ("l",))
    waiting = ngettext("{count} pot unpaid", "{count} pots unpaid", unpaid).format(count=unpaid)
    call = (call_trouble or _("Floor called")) if called else _("Call floor")
    return (
        Choice("set-up-table", hand.table or _("Table"), Request(Command.SET_UP), ("u",), detail=details),
        Choice("dealer", dealer, Request(Command.OVERLAY, OverlayKind.DEALER), ("Ctrl+d",), tone),
        Choice("game", sentence(hand.game_label), Request(Command.OVERLAY, OverlayKind.GAME), ("Ctrl+g",)),
        Choice("undo", _("Undo"), Request(Command.UNDO) if undo else None, ("z", "Ctrl+z")),
        Choice("redo", _("Redo"), Request(Command.REDO) if redo else None, ("Z", "Ctrl+Z", "Ctrl+y")),
        replace(recent, label=waiting, tone=Tone.BAD) if unpaid else recent,
        Choice("more", _("More"), lambda draft: open_field(draft, DraftField.MORE), ("o",)),
        Choice("keys", "?", Request(Command.OVERLAY, OverlayKind.KEYS), ("?",)),
        Choice("call-floor", call, Request(Command.CALL_FLOOR), ("!",), Tone.ALERT),
    )


def news_of_call(trouble: str, answer: PodiumAnswer | None, *, in_a_room: bool) -> Announcement | None:
    if answer is None:
        words = _("This call has not reached anybody at the podium. Call out for the floor.")
        words = words if in_a_room else _("This screen rings nowhere, so call the floor by voice.")
        return Announcement(f"⚠ {trouble}", words, Tone.BAD) if trouble else None
    if answer.reply is CallReply.ON_MY_WAY:
        return Announcement(_("✓ {by} is on the way").format(by=answer.by), _("Leave everything as it is."), Tone.GOOD)
    if answer.reply is CallReply.NO:
        return Announcement(_("✗ {by} says no").format(by=answer.by), answer.note, Tone.BAD)
    return None


def podium_ruling_in_words(by: str, on_incident: IncidentRuling | None, floor: FloorRuling | None) -> str:
    if on_incident:
        what = on_incident.decision.label()
    else:
        what = _("First board only") if floor and floor.first_board else _("Approved")
    return _("{by}, at the podium: {ruling}.").format(by=by, ruling=what)

"""What a dealer does about each incident: the room's own remedy, or else the house's."""

from dataclasses import dataclass

from runtwice.core.games import Street
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import N_, _
from runtwice.core.rule_settings import OneOf, Text, YesNo, setting


@dataclass(frozen=True, slots=True)
class Remedy:
    """A room's remedy for one kind of incident. Whatever it leaves out is the house's."""

    kind: IncidentKind = setting(
        IncidentKind.EXPOSED_CARD, OneOf(IncidentKind, IncidentKind.label), N_("Incident"), needed=True
    )
    cite: str = setting("", Text(), N_("Rule number"))
    text: str = setting("", Text(sentences=True), N_("What to do, one sentence for each step"))
    floor: bool | None = setting(
        None, YesNo(N_("Must be called"), N_("Need not be called"), N_("As the house has it")), N_("The floor")
    )


# They are here and not in `house.toml`, since version 0.1.0 must go on reading the built-in rule sets as stored.
_HOUSE = {
    IncidentKind.EXPOSED_CARD: (17, False, N_("Put the card back in the stub. Shuffle the stub and cut it. Deal on.")),
    IncidentKind.BOXED_CARD: (18, False, N_("Show the card, and set it aside. Use the next card in its place.")),
    IncidentKind.PREMATURE_CARD: (
        19,
        True,
        N_("Leave the burn where it is. Shuffle the early cards back into the stub. Deal again, with no new burn."),
    ),
    IncidentKind.EXTRA_CARD: (
        20,
        True,
        N_("Leave the burn where it is. Shuffle that street back into the stub. Deal it again, with no new burn."),
    ),
    IncidentKind.MISSED_BURN: (
        21,
        False,
        N_("Do not push the pot yet. The first card dealt becomes the burn. Deal the next card to fill the board."),
    ),
    IncidentKind.EXTRA_BURN: (
        21,
        False,
        N_(
            "Do not push the pot yet. The second burn goes on the board. Move each later card along to its right place."
        ),
    ),
    IncidentKind.STUB_DROPPED: (
        22,
        False,
        N_("Gather the unused cards, and leave the muck alone. Shuffle them and cut. Deal on."),
    ),
    IncidentKind.STUB_MUCKED: (
        22,
        True,
        N_("Stop, and touch nothing. Only unused cards may be shuffled for a new stub, never the muck."),
    ),
    IncidentKind.CHANGED_MIND: (
        23,
        True,
        N_("Once a card of the runs is out, the agreement stands. Before that, it changes only if everyone agrees."),
    ),
    IncidentKind.FOULED_DECK: (
        24,
        True,
        N_("Stop, and leave every card and chip where it is. If the floor finds the deck fouled, every bet goes back."),
    ),
}
_PREMATURE_TURN = N_(
    "Set the card aside. Burn, and deal what would have been the river as the turn. "
    "Shuffle the card back into the stub. Deal the river, with no new burn."
)


def remedy_for(own: tuple[Remedy, ...], title: str, kind: IncidentKind, street: Street | None = None) -> Remedy:
    number, floor, text = _HOUSE[kind]
    text = _PREMATURE_TURN if (kind, street) == (IncidentKind.PREMATURE_CARD, Street.TURN) else text
    room = next((remedy for remedy in own if remedy.kind is kind), Remedy(kind))
    # The room's words must not be passed off under the house's number.
    cite = room.cite or (f"{title}: {kind.replace('-', ' ')}" if room.text else f"House {number}")
    return Remedy(kind, cite, room.text or _(text), floor if room.floor is None else room.floor)

"""What a dealer does about each incident: the room's own remedy, or else the house's."""

from collections.abc import Sequence
from dataclasses import dataclass

from runtwice.core.games import Street
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import N_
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
    street: Street | None = setting(
        None, OneOf(Street, lambda street: street.when, N_("Any")), N_("Only on this street")
    )

    @property
    def label(self) -> str:
        return f"{self.kind.label()} {self.street.when}" if self.street else self.kind.label()


def remedy_for(
    own: Sequence[Remedy], house: Sequence[Remedy], title: str, kind: IncidentKind, street: Street | None = None
) -> Remedy:
    room, usual = _closest(own, kind, street), _closest(house, kind, street)
    # The room's words must not be passed off under the house's number.
    cite = room.cite or (f"{title}: {kind.replace('-', ' ')}" if room.text else usual.cite)
    return Remedy(kind, cite, room.text or usual.text, usual.floor if room.floor is None else room.floor, room.street)


def _closest(remedies: Sequence[Remedy], kind: IncidentKind, street: Street | None) -> Remedy:
    """The one for that street, or else the one for any."""
    by_street = {remedy.street: remedy for remedy in reversed(remedies) if remedy.kind is kind}
    return by_street.get(street) or by_street.get(None) or Remedy(kind)

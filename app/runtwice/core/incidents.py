"""What can go wrong in a deal, and what the floor can rule."""

from dataclasses import dataclass
from enum import StrEnum

from runtwice.core.cards import Card
from runtwice.core.games import Street
from runtwice.core.language import _


class IncidentKind(StrEnum):
    """What went wrong."""

    EXPOSED_CARD = "exposed-card"
    BOXED_CARD = "boxed-card"
    PREMATURE_CARD = "premature-card"
    EXTRA_CARD = "extra-card"
    MISSED_BURN = "missed-burn"
    EXTRA_BURN = "extra-burn"
    STUB_DROPPED = "stub-dropped"
    STUB_MUCKED = "stub-mucked"
    CHANGED_MIND = "changed-mind"
    FOULED_DECK = "fouled-deck"

    def label(self) -> str:
        return {
            self.EXPOSED_CARD: _("A card was exposed"),
            self.BOXED_CARD: _("A boxed card"),
            self.PREMATURE_CARD: _("A card came too soon"),
            self.EXTRA_CARD: _("An extra card"),
            self.MISSED_BURN: _("A missed burn"),
            self.EXTRA_BURN: _("An extra burn"),
            self.STUB_DROPPED: _("The stub was dropped"),
            self.STUB_MUCKED: _("The stub was mucked"),
            self.CHANGED_MIND: _("A changed mind"),
            self.FOULED_DECK: _("A fouled deck"),
        }[self]


class Decision(StrEnum):
    """What the floor can rule after an incident."""

    STANDS = "board-stands"
    STREET_AGAIN = "street-again"
    BOARD_AGAIN = "board-again"
    FIRST_BOARD = "first-board"
    FOULED_DECK = "fouled-deck"

    @property
    def changes_who_is_paid(self) -> bool:
        """Whether the ruling moves money. Such a ruling also counts as the floor's approval of the hand."""
        return self in (Decision.FIRST_BOARD, Decision.FOULED_DECK)

    def label(self) -> str:
        return {
            self.STANDS: _("The board stands"),
            self.STREET_AGAIN: _("Deal this street again"),
            self.BOARD_AGAIN: _("Deal this board again"),
            self.FIRST_BOARD: _("First board only"),
            self.FOULED_DECK: _("Fouled deck: return every bet"),
        }[self]


@dataclass(frozen=True, slots=True)
class IncidentRuling:
    """A supervisor's decision on one incident."""

    decision: Decision
    by: str
    reason: str = ""
    replaced: tuple[Card, ...] = ()  # first dealt, and then dealt again


@dataclass(frozen=True, slots=True)
class Incident:
    """Something that went wrong in the deal. Only a fouled deck moves money."""

    kind: IncidentKind
    run: int | None = None
    street: Street | None = None
    cards: tuple[Card, ...] = ()
    note: str = ""
    ruling: IncidentRuling | None = None

    def allows(self, decision: Decision, *, has_later_runs: bool) -> bool:
        """Whether the floor can rule so. A double board has no later runs, since both boards always count."""
        needs = {
            Decision.STREET_AGAIN: self.street,
            Decision.BOARD_AGAIN: self.run,
            Decision.FIRST_BOARD: has_later_runs,
        }
        return bool(needs.get(decision, True))

    @property
    def fouls_the_deck(self) -> bool:
        """Whether every bet goes back. The floor's ruling outweighs what the dealer took the incident for."""
        return self.ruling.decision is Decision.FOULED_DECK if self.ruling else self.kind is IncidentKind.FOULED_DECK

"""A room's rule book: one numbered rule for each topic."""

from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    """What a rule can be about. A rule set has one rule for each."""

    CASH = "cash"
    GAMES = "games"
    RUNS = "runs"
    PLAYERS = "players"
    POT_SIZE = "pot_size"
    STREETS = "streets"
    ALL_IN = "all_in"
    CHECK_DOWN = "check_down"
    CONSENT = "consent"
    SIDE_POTS = "side_pots"
    STUB = "stub"
    BOARD_CHIP = "board_chip"
    HILO_CHIP = "hilo_chip"
    TIE_CHIP = "tie_chip"
    DEDUCTIONS = "deductions"
    FIRST_BOARD = "first_board"


@dataclass(frozen=True, slots=True)
class Rule:
    """One rule of the room's book: its number, and its words."""

    cite: str
    text: str = ""


def unnumbered_rule(title: str, topic: Topic) -> Rule:
    """For a topic on which the room's book has no rule of its own."""
    return Rule(f"{title}: {topic.replace('_', ' ')}")

"""A room's rules are data. No code asks for a rule set by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from runtwice.core.games import Game, Limit, Street
from runtwice.core.money import Cents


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


class SidePotsAlone(StrEnum):
    REFUSE = "refuse"
    FLOOR = "floor"
    ALLOW = "allow"


class SpareChips(StrEnum):
    SPREAD = "spread"
    FIRST = "first"


class DeductFrom(StrEnum):
    MAIN_FIRST = "main-first"
    PROPORTIONAL = "proportional"


@dataclass(frozen=True, slots=True)
class Rule:
    cite: str
    text: str = ""


@dataclass(frozen=True, slots=True)
class Offer:
    """Games in which the room runs it twice. Whatever is left out does not matter."""

    game: Game | None = None
    limit: Limit | None = None
    time_raked: bool | None = None
    blinds: tuple[Cents, ...] = ()
    min_big_blind: Cents = 0


@dataclass(frozen=True, slots=True)
class Rake:
    """What the table screen suggests. Settlement takes only what the hand states."""

    percent: Decimal = Decimal(0)
    cap: Cents | None = None


@dataclass(frozen=True, slots=True)
class RuleSet:
    name: str
    title: str
    version: str
    source: str
    max_runs: int | None  # None: as many as the deck allows
    max_players: int | None
    min_pot: Cents
    streets: tuple[Street, ...]
    games: tuple[Offer, ...]
    side_pots_alone: SidePotsAlone
    main_follows_side: bool
    spare_chips: SpareChips
    deduct_from: DeductFrom
    rake: Rake
    book: Mapping[Topic, Rule]

    def cite(self, topic: Topic) -> str:
        return self.book[topic].cite

    def __hash__(self) -> int:
        return hash((self.name, self.version))

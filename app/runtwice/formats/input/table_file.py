"""A table's set-up: the keys of a hand file that stay the same from one hand to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from runtwice.core.games import MOST_SEATS, ONE_BOARD, Game, Layout, Limit, game_label
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.problems import refuse
from runtwice.core.validation import faults
from runtwice.formats.input import fields
from runtwice.formats.input.documents import read_document
from runtwice.formats.input.fields import bad, in_one_currency, list_of, table, text, whole
from runtwice.formats.input.hand_file import GIVEN_KEYS, seat_number, with_layout
from runtwice.formats.input.rule_file import SavedRules, built_in, find_rules

USUAL_SEATS = 9

TABLE_HAND_KEYS = (
    *("table", "dealer", "game", "limit", "kind", "blinds", "time_raked", "unit", "currency"),
    *("double_board", "triple_board", "split"),
)


class Variant(NamedTuple):
    """What changes from one orbit of a mixed game to the next."""

    game: Game
    limit: Limit
    blinds: tuple[Cents, ...]
    layout: Layout = ONE_BOARD

    def label(self, currency: str) -> str:
        return game_label(self.game, self.limit, self.blinds, currency, self.layout)


@dataclass(frozen=True, slots=True)
class TableSetup:
    """What stays the same at a table from one hand to the next."""

    hand: Hand  # what every hand at this table starts as
    seats: int = USUAL_SEATS
    names: Mapping[int, str] = field(default_factory=dict)
    games: tuple[Variant, ...] = field(default=(), compare=False)  # the games that its file lists


def variant_of(hand: Hand) -> Variant:
    return Variant(hand.game, hand.limit, hand.blinds, hand.layout)


def with_variant(setup: TableSetup, variant: Variant) -> TableSetup:
    return replace(setup, hand=replace(setup.hand, **variant._asdict()))


def read_variant(value: object) -> Variant:
    """Reads `2/5 no-limit holdem` or `$2/$5 PLO`. A tournament may leave out the blinds."""
    named = fields.game(value)
    if not isinstance(named, fields.Implied) or "limit" not in named.values:
        raise bad('Give the blinds, the limit and the game, as in "2/5 no-limit holdem".')
    return Variant(**with_layout({"blinds": ()} | named.values))


_named_seat = table({"seat": seat_number, "name": text}, ["seat"])


def _seats(value: object) -> tuple[int, dict[int, str]]:
    """Reads the number of seats, or a list of seats, whose highest is the last at the table."""
    if not isinstance(value, list):
        return whole(2, MOST_SEATS)(value), {}
    seats = list_of(lambda seat: _named_seat(seat if isinstance(seat, Mapping) else {"seat": seat}))(value)
    numbers = [seat["seat"] for seat in seats]
    if len(set(numbers)) < len(numbers):
        raise bad(f"Seat {max(numbers, key=numbers.count)} is listed more than once.")
    if max(numbers, default=0) < 2:
        raise bad("A table has at least two seats.")
    return max(numbers), {seat["seat"]: seat["name"] for seat in seats if seat.get("name")}


_TABLE_KEYS = {key: GIVEN_KEYS[key] for key in TABLE_HAND_KEYS} | {"seats": _seats, "games": list_of(read_variant)}


def read_table(document: object, folder: Path = Path(), saved_rules: SavedRules | None = None) -> TableSetup:
    keys = {"rules": lambda value: find_rules(value, folder, saved_rules), **_TABLE_KEYS}
    found = in_one_currency(table(keys))(document)
    seats, names = found.pop("seats", (USUAL_SEATS, {}))
    games = found.pop("games", ())
    hand = Hand(rules=found.pop("rules", None) or built_in(), **with_layout(found))
    refuse(fault for fault in faults(hand) if fault.where in TABLE_HAND_KEYS)
    return TableSetup(hand, seats, names, games)


def read_table_file(path: Path, saved_rules: SavedRules | None = None) -> TableSetup:
    return read_table(read_document(path), path.parent, saved_rules)

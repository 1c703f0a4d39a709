"""A table's set-up as the podium gives it. Who is dealing, and who is in each seat, stay the table's own."""

from dataclasses import dataclass, replace

from runtwice.books.payloads import StoredVariant, TablePlanned
from runtwice.core.games import Kind
from runtwice.core.hand import Hand
from runtwice.core.money import Cents, decimal
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.table_file import USUAL_SEATS, TableSetup, Variant, with_variant
from runtwice.formats.stored.values import cents, optional_cents, optional_decimal


@dataclass(frozen=True, slots=True)
class TablePlan:
    """What a table is to be called and to play. More than one game is a rotation."""

    name: str
    games: tuple[Variant, ...]
    rules: str  # by name, so that the table follows its later versions
    seats: int = USUAL_SEATS
    currency: str = "$"
    unit: Cents | None = None
    kind: Kind = Kind.CASH
    time_raked: bool = False

    def setup_under(self, rules: RuleSet) -> TableSetup:
        """On its first game."""
        hand = Hand(rules=rules, table=self.name, currency=self.currency, kind=self.kind, time_raked=self.time_raked)
        return with_variant(TableSetup(replace(hand, unit=self.unit or hand.unit), self.seats), self.games[0])


def write_plan(table: str, plan: TablePlan) -> TablePlanned:
    games = tuple(StoredVariant(game, limit, tuple(map(decimal, blinds))) for game, limit, blinds in plan.games)
    unit, tournament = optional_decimal(plan.unit), plan.kind is Kind.TOURNAMENT
    return TablePlanned(
        table, plan.name, games, plan.rules, plan.seats, plan.currency, unit, tournament, plan.time_raked
    )


def stored_plan(saved: TablePlanned) -> TablePlan:
    games = tuple(Variant(each.game, each.limit, tuple(map(cents, each.blinds))) for each in saved.games)
    unit, kind = optional_cents(saved.unit), Kind.TOURNAMENT if saved.tournament else Kind.CASH
    return TablePlan(saved.name, games, saved.rules, saved.seats, saved.currency, unit, kind, saved.time_raked)

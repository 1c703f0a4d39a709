"""What a table remembers beside its set-up, so that the usual change takes two taps."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from string import punctuation, whitespace
from typing import NamedTuple

from runtwice.core.games import Game, Limit
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.formats.input.table_file import TableSetup

MOST_REMEMBERED = 8


class Variant(NamedTuple):
    """A variant is what changes from one orbit of a mixed game to the next."""

    game: Game
    limit: Limit
    blinds: tuple[Cents, ...]


def variant_of(hand: Hand) -> Variant:
    return Variant(hand.game, hand.limit, hand.blinds)


def with_variant(setup: TableSetup, variant: Variant) -> TableSetup:
    return replace(setup, hand=replace(setup.hand, game=variant.game, limit=variant.limit, blinds=variant.blinds))


def with_dealer(setup: TableSetup, dealer: str) -> TableSetup:
    return replace(setup, hand=replace(setup.hand, dealer=dealer))


@dataclass(frozen=True, slots=True)
class Habits:
    """The habits are how this table enters a showdown, and its latest dealers and games."""

    declaring: bool = True
    dealers: tuple[str, ...] = ()
    games: tuple[Variant, ...] = ()
    in_file: tuple[str, str, Variant] | None = None  # the table, dealer and game that its set-up file last gave

    def after(self, hand: Hand) -> "Habits":
        dealers, games = dict.fromkeys([hand.dealer, *self.dealers]), dict.fromkeys([variant_of(hand), *self.games])
        return replace(
            self, dealers=tuple(filter(None, dealers))[:MOST_REMEMBERED], games=tuple(games)[:MOST_REMEMBERED]
        )


def from_file(setup: TableSetup, remembered: TableSetup | None, habits: Habits) -> tuple[TableSetup, Habits]:
    """A dealer or a game that was changed at the table stays, until the file itself says something new."""
    said = table, dealer, variant = setup.hand.table, setup.hand.dealer, variant_of(setup.hand)
    if remembered and habits.in_file and habits.in_file[0] == table:
        setup = with_dealer(setup, remembered.hand.dealer) if habits.in_file[1] == dealer else setup
        setup = with_variant(setup, variant_of(remembered.hand)) if habits.in_file[2] == variant else setup
    return setup, replace(habits, in_file=said)


def dealer_with_badge(typed: str, known: Iterable[str]) -> str:
    """A reader may wrap the number in marks, as in `;0417?`. A name that ends with that number is its owner's."""
    badge = typed.strip(punctuation + whitespace)
    owners = {name for name in known if badge.casefold() in (name.casefold(), *name.casefold().split()[-1:])}
    return owners.pop() if len(owners) == 1 else badge

"""What a table remembers beside its set-up, so that the usual change takes two taps."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from string import punctuation, whitespace

from runtwice.core.hand import Hand
from runtwice.formats.input.table_file import TableSetup, Variant, variant_of, with_variant

MOST_REMEMBERED = 8


def with_dealer(setup: TableSetup, dealer: str) -> TableSetup:
    return replace(setup, hand=replace(setup.hand, dealer=dealer))


@dataclass(frozen=True, slots=True)
class Habits:
    """The habits are how this table enters a showdown, and its latest dealers and games."""

    declaring: bool = True
    dealers: tuple[str, ...] = ()
    games: tuple[Variant, ...] = ()
    in_file: tuple[str, str, Variant] | None = None  # the table, dealer and game that its set-up file last gave
    plan: str = ""  # the id of the last set-up that it took from the podium
    rotation: tuple[Variant, ...] = ()

    def games_after(self, game: Variant) -> tuple[Variant, ...]:
        """The rest of the rotation in its order, and then the latest others."""
        place = self.rotation.index(game) + 1 if game in self.rotation else 0
        return tuple(dict.fromkeys([*self.rotation[place:], *self.rotation[:place], *self.games]))

    def after(self, hand: Hand) -> "Habits":
        dealers, games = dict.fromkeys([hand.dealer, *self.dealers]), dict.fromkeys([variant_of(hand), *self.games])
        return replace(
            self, dealers=tuple(filter(None, dealers))[:MOST_REMEMBERED], games=tuple(games)[:MOST_REMEMBERED]
        )


def from_file(setup: TableSetup, remembered: TableSetup | None, habits: Habits) -> tuple[TableSetup, Habits]:
    """What was changed at the table or at the podium stays, until the file itself says something new."""
    said = table, dealer, variant = setup.hand.table, setup.hand.dealer, variant_of(setup.hand)
    if remembered and habits.plan and habits.in_file == said:
        return remembered, habits
    if remembered and habits.in_file and habits.in_file[0] == table:
        setup = with_dealer(setup, remembered.hand.dealer) if habits.in_file[1] == dealer else setup
        setup = with_variant(setup, variant_of(remembered.hand)) if habits.in_file[2] == variant else setup
    return setup, replace(habits, in_file=said)


def dealer_with_badge(typed: str, known: Iterable[str]) -> str:
    """A reader may wrap the number in marks, as in `;0417?`. A name that ends with that number is its owner's."""
    badge = typed.strip(punctuation + whitespace)
    owners = {name for name in known if badge.casefold() in (name.casefold(), *name.casefold().split()[-1:])}
    return owners.pop() if len(owners) == 1 else badge

"""Who runs it together. These are counts, and nothing here scores anyone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import combinations
from typing import NamedTuple

import msgspec

from runtwice.analysis.spool import Spool
from runtwice.books.outcome import Outcome, as_one_name
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.money import Cents


class TableDay(NamedTuple):
    """One table through one gaming day."""

    table: str
    day: date


class Regular(NamedTuple):
    """A name, wherever it turns up. With no name, a seat is taken for one player through one table's day."""

    key: str
    seat: int
    name: str = ""
    shift: TableDay | None = None


class HandTogether(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A hand that two players ran more than once."""

    id: str
    number: str
    played_at: datetime
    table: str
    currency: str
    runs: int
    both_paid: bool  # out of one pot that they ran
    folded: Cents  # left by folded seats in the pots that the two ran
    shared: Cents  # the part of that in pots that paid them both
    counted_middle: bool  # so there may be more folded money than is known
    uncounted: bool


@dataclass(slots=True)
class Pair:
    """Two players' counts. Money is by currency, since different ones are never added up."""

    players: tuple[Regular, Regular]
    _spool: Spool[HandTogether]
    _number: int
    met: int = 0  # hands in which both were in at the end, however it was run
    ran: int = 0
    both_paid: int = 0
    counted_middles: int = 0
    uncounted: int = 0  # of the hands that they ran
    folded: dict[str, Cents] = field(default_factory=dict)
    shared: dict[str, Cents] = field(default_factory=dict)

    @property
    def hands(self) -> list[HandTogether]:
        return list(self.each_hand())

    def each_hand(self) -> Iterator[HandTogether]:
        return self._spool.read(self._number)

    def add(self, hand: Outcome, first: int, second: int) -> None:
        """A hand that the two ran again, from these seats."""
        folded, shared, both_paid = 0, 0, False
        for pot in hand.pots:
            if first in pot.seats and second in pot.seats:
                folded += pot.folded
                if first in pot.winners and second in pot.winners:
                    shared, both_paid = shared + pot.folded, True
        self.ran += 1
        self.both_paid += both_paid
        self.counted_middles += hand.counted_middle
        self.uncounted += hand.uncounted
        self.folded[hand.currency] = self.folded.get(hand.currency, 0) + folded
        self.shared[hand.currency] = self.shared.get(hand.currency, 0) + shared
        about = hand.id, hand.number, hand.played_at, hand.table, hand.currency, hand.runs
        self._spool.add(
            self._number, HandTogether(*about, both_paid, folded, shared, hand.counted_middle, hand.uncounted)
        )


def pairs_in(hands: Iterable[Outcome | Status], settings: Settings) -> list[Pair]:
    """Every two who ran it together, the most frequent first."""
    pairs: dict[tuple[str, str], Pair] = {}
    spool = Spool(HandTogether)
    for hand in hands:
        if isinstance(hand, Outcome):
            for first, second in combinations(sorted(_players(hand, settings)), 2):
                if (pair := pairs.get(keys := (first.key, second.key))) is None:
                    pair = pairs[keys] = Pair((first, second), spool, len(pairs))
                pair.met += 1
                if first.seat in hand.runners and second.seat in hand.runners:
                    pair.add(hand, first.seat, second.seat)
    return [pairs[keys] for keys in sorted(pairs, key=lambda keys: (-pairs[keys].ran, keys)) if pairs[keys].ran]


def _players(hand: Outcome, settings: Settings) -> Iterator[Regular]:
    at: TableDay | None = None
    for seat, name in hand.players:
        if name:
            yield Regular(f"name {as_one_name(name)}", seat, name)
        else:
            at = at or TableDay(hand.table, settings.day_of(hand.played_at))
            yield Regular(f"seat {at.day} {as_one_name(hand.table) or hand.station} {seat:02}", seat, shift=at)

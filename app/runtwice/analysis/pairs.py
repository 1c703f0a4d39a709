"""Who runs it together. These are counts, and nothing here scores anyone."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import combinations
from typing import NamedTuple

from runtwice.books.played import as_one_name, folded_money, pots_run_again, runners
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.money import Cents
from runtwice.core.result import Result


class TableDay(NamedTuple):
    table: str
    day: date  # the gaming day


@dataclass(frozen=True, slots=True, order=True)
class Player:
    """A name, wherever it turns up. With no name, a seat is taken for one player through one table's shift."""

    key: str
    name: str = field(default="", compare=False)
    seat: int | None = field(default=None, compare=False)
    shift: TableDay | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class HandTogether:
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


@dataclass(slots=True)
class Pair:
    players: tuple[Player, Player]
    met: int = 0  # hands in which both were in at the end, however it was run
    hands: list[HandTogether] = field(default_factory=list)  # those that they ran more than once

    @property
    def both_paid(self) -> int:
        return sum(hand.both_paid for hand in self.hands)

    @property
    def counted_middles(self) -> int:
        return sum(hand.counted_middle for hand in self.hands)

    def _by_currency(self, amount: Callable[[HandTogether], Cents]) -> dict[str, Cents]:
        """Money in different currencies is never added up."""
        totals: Counter[str] = Counter()
        for hand in self.hands:
            totals[hand.currency] += amount(hand)
        return dict(totals)

    @property
    def folded(self) -> dict[str, Cents]:
        return self._by_currency(lambda hand: hand.folded)

    @property
    def shared(self) -> dict[str, Cents]:
        return self._by_currency(lambda hand: hand.shared)


def pairs_in(records: Iterable[HandRecord], settings: Settings) -> list[Pair]:
    """Every two who ran it together, the most frequent first."""
    pairs: dict[tuple[Player, Player], Pair] = {}
    for record in records:
        if not (paid := record.paid):
            continue
        played_at = record.hand.played_at or record.entries[0].time
        players = _players(record, settings.day_of(played_at))
        agreed = runners(pots_run_again(record.hand, paid))
        for first, second in combinations(sorted(players, key=players.__getitem__), 2):
            two = players[first], players[second]
            pair = pairs.setdefault(two, Pair(two))
            pair.met += 1
            if first in agreed and second in agreed:
                pair.hands.append(_together(record, paid, played_at, {first, second}))
    return sorted((pair for pair in pairs.values() if pair.hands), key=lambda pair: (-len(pair.hands), pair.players))


def _players(record: HandRecord, day: date) -> dict[int, Player]:
    """By seat, those who were in at the end."""
    hand = record.hand
    table = as_one_name(hand.table) or record.entries[0].station
    names = Counter(as_one_name(seat.name) for seat in hand.seats)
    players = {}
    for seat in hand.live:
        name = as_one_name(seat.name)
        if name and names[name] == 1:  # a name that two seats share tells neither apart
            players[seat.seat] = Player(f"name {name}", seat.name)
        else:
            players[seat.seat] = Player(f"seat {day} {table} {seat.seat:02}", "", seat.seat, TableDay(hand.table, day))
    return players


def _together(record: HandRecord, paid: Result, played_at: datetime, two: set[int]) -> HandTogether:
    hand = record.hand
    run_again = pots_run_again(hand, paid)
    theirs = [(pot, cents) for pot, cents in folded_money(hand, paid) if pot in run_again and two <= set(pot.seats)]
    shared = [cents for pot, cents in theirs if two <= {award.seat for award in pot.awards}]
    return HandTogether(
        id=record.id,
        number=record.number,
        played_at=played_at,
        table=hand.table,
        currency=hand.currency,
        runs=paid.runs,
        both_paid=bool(shared),
        folded=sum(cents for _pot, cents in theirs),
        shared=sum(shared),
        counted_middle=bool(hand.middle),
    )

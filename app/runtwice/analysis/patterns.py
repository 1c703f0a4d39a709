"""Patterns across hands: how often they are run more than once, and who runs it together. It scores nobody."""

import re
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

import msgspec

from runtwice.books.outcome import Outcome, as_one_name
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.games import Game, Limit, game_label
from runtwice.core.language import _
from runtwice.core.money import Cents

_T = TypeVar("_T")
MOST_IN_MEMORY = 20_000  # items, of all the lists together


@dataclass(slots=True)
class RunCounts:
    """The figures for a table, a game at its stakes, or the whole room."""

    name: str = ""
    hands: int = 0
    twice: int = 0
    more: int = 0  # run three times or more
    split: int = 0  # of the hands run again
    all_in_seats: int = 0  # that ran it again
    kept_chips: int = 0  # of those seats
    uncounted: int = 0  # of the `hands`

    @property
    def run_again(self) -> int:
        return self.twice + self.more

    def add(self, hand: Outcome) -> None:
        self.hands += 1
        self.uncounted += hand.uncounted
        if hand.pots:
            self.twice += hand.runs == 2
            self.more += hand.runs > 2
            self.split += hand.split
            self.all_in_seats += hand.all_in_seats
            self.kept_chips += hand.kept_chips


@dataclass(frozen=True, slots=True)
class RoomReport:
    """The figures for a period, by table and by stakes."""

    room: RunCounts
    tables: tuple[RunCounts, ...]
    stakes: tuple[RunCounts, ...]
    void: int  # these two are left out of every other figure
    unpaid: int


def report_on(hands: Iterable[Outcome | Status]) -> RoomReport:
    """A hand that is not paid comes as its status."""
    room, void, unpaid = RunCounts(), 0, 0
    tables: dict[str, RunCounts] = {}
    games: dict[tuple[Game, Limit, tuple[Cents, ...], str], RunCounts] = {}
    for hand in hands:
        if isinstance(hand, Status):
            void, unpaid = void + (hand is Status.VOID), unpaid + (hand is not Status.VOID)
            continue
        table, game = (
            as_one_name(hand.table),
            (hand.game, hand.limit, hand.blinds, hand.currency if hand.blinds else ""),
        )
        if table not in tables:
            tables[table] = RunCounts(hand.table or _("No table entered"))
        if game not in games:
            games[game] = RunCounts((("{}") if hand.blinds else _("No stakes entered: {}")).format(game_label(*game)))
        for counts in (room, tables[table], games[game]):
            counts.add(hand)
    by_table = tuple(tables[name] for name in sorted(tables, key=_numbers_in_order))
    by_stakes = tuple(games[game] for game in sorted(games, key=lambda game: (game[2][::-1], games[game].name)))
    return RoomReport(room, by_table, by_stakes, void, unpaid)


def _numbers_in_order(name: str) -> str:
    """Table 2 comes before table 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


class Spool(Generic[_T]):
    """Numbered lists that grow side by side, and are read back one at a time."""

    def __init__(self, item: type[_T]) -> None:
        self._decoder = msgspec.msgpack.Decoder(list[item])  # type: ignore[valid-type]
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 - closed when the spool is collected
        weakref.finalize(self, self._file.close)
        self._written: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # offsets and lengths
        self._waiting: defaultdict[int, list[_T]] = defaultdict(list)
        self._count = 0

    def add(self, number: int, item: _T) -> None:
        self._waiting[number].append(item)
        self._count += 1
        if self._count % MOST_IN_MEMORY == 0:
            for each, items in self._waiting.items():
                self._written[each].append((self._file.seek(0, 2), self._file.write(msgspec.msgpack.encode(items))))
            self._waiting.clear()

    def read(self, number: int) -> Iterator[_T]:
        for offset, length in self._written.get(number, ()):
            self._file.seek(offset)
            yield from self._decoder.decode(self._file.read(length))
        yield from self._waiting.get(number, ())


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

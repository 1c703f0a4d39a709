"""Patterns across hands: how often they are run more than once, and who runs it together. It scores nobody."""

import re
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

import msgspec

from runtwice.books.outcome import Outcome, as_one_name
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.games import Game, Limit, game_label
from runtwice.core.language import _
from runtwice.core.money import Cents

_MOST_IN_MEMORY = 8_000_000  # bytes of the pairs' hands. Beyond that they go to a temporary file


@dataclass(slots=True)
class RunCounts:
    """The figures for a table, a game at its stakes, or the whole room."""

    name: str = ""
    hands: int = 0
    twice: int = 0
    more: int = 0  # run three times or more
    split: int = 0  # of the hands run again
    all_in_seats: int = 0  # in the hands run again
    kept_chips: int = 0  # how many of those seats were saved by a later board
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
    """Counts the paid hands. For a hand that is void or unpaid, `hands` has only its status."""
    room, void, unpaid = RunCounts(), 0, 0
    tables: dict[str, RunCounts] = {}
    games: dict[tuple[Game, Limit, tuple[Cents, ...], str], RunCounts] = {}
    for hand in hands:
        if isinstance(hand, Status):
            if hand is Status.VOID:
                void += 1
            elif hand is not Status.NO_HAND:
                unpaid += 1
            continue
        table = as_one_name(hand.table)
        game = hand.game, hand.limit, hand.blinds, hand.currency if hand.blinds else ""
        if table not in tables:
            tables[table] = RunCounts(hand.table or _("No table entered"))
        if game not in games:
            label = game_label(*game)
            games[game] = RunCounts(label if hand.blinds else _("No stakes entered: {}").format(label))
        for counts in (room, tables[table], games[game]):
            counts.add(hand)
    by_table = tuple(tables[name] for name in sorted(tables, key=_numbers_in_order))
    by_stakes = tuple(games[game] for game in sorted(games, key=lambda game: (game[2][::-1], games[game].name)))
    return RoomReport(room, by_table, by_stakes, void, unpaid)


def _numbers_in_order(name: str) -> str:
    """Table 2 comes before table 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


class TableDay(NamedTuple):
    """One table through one gaming day."""

    table: str
    day: date


class Regular(msgspec.Struct, frozen=True, gc=False):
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


class _Spool:
    """Every pair's hands in one file, so that a long period needs no more memory than its pairs do.

    Each hand is stored with the place of its pair's previous one, so a pair has only one place to remember.
    """

    _encode = msgspec.msgpack.Encoder().encode
    _decode = msgspec.msgpack.Decoder(tuple[HandTogether, int, int]).decode

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115 - closed when this is collected
        weakref.finalize(self, self._file.close)
        self._end = 0

    def add(self, hand: HandTogether, offset: int, length: int) -> tuple[int, int]:
        """Takes the previous hand's place, and returns this one's. All adding comes before any reading."""
        start = self._end
        length = self._file.write(self._encode((hand, offset, length)))
        self._end += length
        return start, length

    def read(self, offset: int, length: int) -> list[HandTogether]:
        """The hand at this place and all before it, in the order in which they were added."""
        hands = []
        while length:
            self._file.seek(offset)
            hand, offset, length = self._decode(self._file.read(length))
            hands.append(hand)
        return hands[::-1]


class Pair(msgspec.Struct, gc=False):
    """Two players' counts. Money is by currency, since different ones are never added up."""

    players: tuple[Regular, Regular]
    _spool: _Spool
    _offset: int = 0
    _length: int = 0
    met: int = 0  # hands in which both were in at the end, however it was run
    ran: int = 0
    both_paid: int = 0
    counted_middles: int = 0
    uncounted: int = 0  # of the hands that they ran
    folded: dict[str, Cents] = {}
    shared: dict[str, Cents] = {}

    @property
    def hands(self) -> list[HandTogether]:
        return self._spool.read(self._offset, self._length)

    def add(self, hand: Outcome, first: int, second: int) -> None:
        """Counts a hand that the two ran more than once, from these seats."""
        folded, shared, both_paid, currency = 0, 0, False, hand.currency
        for pot in hand.pots:
            if first in pot.seats and second in pot.seats:
                folded += pot.folded
                if first in pot.winners and second in pot.winners:
                    shared, both_paid = shared + pot.folded, True
        self.ran += 1
        self.both_paid += both_paid
        self.counted_middles += hand.counted_middle
        self.uncounted += hand.uncounted
        self.folded[currency] = self.folded.get(currency, 0) + folded
        self.shared[currency] = self.shared.get(currency, 0) + shared
        about = hand.id, hand.number, hand.played_at, hand.table, currency, hand.runs
        together = HandTogether(*about, both_paid, folded, shared, hand.counted_middle, hand.uncounted)
        self._offset, self._length = self._spool.add(together, self._offset, self._length)


def pairs_in(hands: Iterable[Outcome | Status], settings: Settings) -> list[Pair]:
    """Every two who ran it together, the most frequent first."""
    pairs: dict[str, Pair] = {}
    spool = _Spool()
    for hand in hands:
        if isinstance(hand, Outcome):
            for first, second in combinations(_players(hand, settings), 2):
                # One text is quicker to look up and to sort than two. No name holds a NUL, so the order is the same.
                if (pair := pairs.get(key := f"{first.key}\0{second.key}")) is None:
                    pair = pairs[key] = Pair((first, second), spool)
                pair.met += 1
                if first.seat in hand.runners and second.seat in hand.runners:
                    pair.add(hand, first.seat, second.seat)
    by_name = [pairs[key] for key in sorted(key for key, pair in pairs.items() if pair.ran)]
    return sorted(by_name, key=attrgetter("ran"), reverse=True)


def _players(hand: Outcome, settings: Settings) -> list[Regular]:
    """Those who were in at the end, in the order of their keys."""
    players, at = [], None
    for seat, name in hand.players:
        if name:
            players.append(Regular(f"name {as_one_name(name)}", seat, name))
        else:
            at = at or TableDay(hand.table, settings.day_of(hand.played_at))
            key = f"seat {at.day} {as_one_name(hand.table) or hand.station} {seat:02}"
            players.append(Regular(key, seat, shift=at))
    return sorted(players, key=attrgetter("key"))

"""The room report: how often hands are run more than once, and what comes of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from runtwice.books.outcome import Outcome, as_one_name
from runtwice.books.record import Status
from runtwice.core.games import Game, Limit, game_label
from runtwice.core.language import _
from runtwice.core.money import Cents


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

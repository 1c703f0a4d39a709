"""The room report: how often hands are run more than once, and what comes of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from runtwice.books.played import as_one_name, pots_run_again, runners, saved_by_a_later_board, was_split
from runtwice.books.record import HandRecord, Status
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.result import Result


@dataclass(slots=True)
class RunCounts:
    """For a table, a game at its stakes, or the whole room."""

    name: str = ""
    hands: int = 0
    twice: int = 0
    more: int = 0  # run three times or more
    split: int = 0  # of the hands run again
    all_in_seats: int = 0  # that ran it again
    kept_chips: int = 0  # of those seats

    @property
    def run_again(self) -> int:
        return self.twice + self.more

    def add(self, hand: Hand, paid: Result) -> None:
        self.hands += 1
        if pots := pots_run_again(hand, paid):
            all_in = {seat for seat in runners(pots) if hand.seat(seat).all_in}
            self.twice += paid.runs == 2
            self.more += paid.runs > 2
            self.split += any(map(was_split, pots))
            self.all_in_seats += len(all_in)
            self.kept_chips += len(all_in & saved_by_a_later_board(paid))


@dataclass(frozen=True, slots=True)
class RoomReport:
    room: RunCounts
    tables: tuple[RunCounts, ...]
    stakes: tuple[RunCounts, ...]
    void: int  # these two are left out of every other figure
    unpaid: int


def report_on(records: Iterable[HandRecord]) -> RoomReport:
    room, void, unpaid = RunCounts(), 0, 0
    tables: dict[str, RunCounts] = {}
    stakes: dict[tuple[object, ...], RunCounts] = {}
    for record in records:
        if paid := record.paid:
            hand = record.hand
            table = tables.setdefault(as_one_name(hand.table), RunCounts(hand.table or _("No table entered")))
            game = stakes.setdefault((hand.blinds[1::-1], hand.game_label), RunCounts(_stakes_of(hand)))
            for counts in (room, table, game):
                counts.add(hand, paid)
        elif record.status is Status.VOID:
            void += 1
        else:
            unpaid += 1
    by_table = tuple(tables[name] for name in sorted(tables, key=_numbers_in_order))
    return RoomReport(room, by_table, tuple(stakes[size] for size in sorted(stakes)), void, unpaid)


def _stakes_of(hand: Hand) -> str:
    return hand.game_label if hand.blinds else _("No stakes entered: {game}").format(game=hand.game_label)


def _numbers_in_order(name: str) -> str:
    """Table 2 comes before table 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)

"""Putting a PokerNow log back in the order of its `order` column, however a spreadsheet has sorted it."""

import re
import sqlite3  # noqa: TID251 - ours keeps temporary databases in memory
from collections.abc import Iterable, Iterator
from contextlib import closing
from decimal import Decimal
from itertools import groupby, pairwise

from runtwice.core.problems import RunTwiceError
from runtwice.formats.histories.pokernow import LogRow

_GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3}){1,5}")
_NUMBER = re.compile(r"\d{1,18}(?:[.,]\d{1,18})?(?:[Ee]\+?\d\d?)?")
_MOVE_WITH_NO_PLACE = """SELECT line FROM log WHERE place IS NULL AND entry GLOB '["-]*'"""
_LARGEST = 10**18


def in_order(rows: Iterable[LogRow]) -> Iterator[LogRow]:
    """Logs that were pasted one under another stay apart, since their games may have overlapped."""
    for is_heading, log in groupby(rows, lambda row: row.entry.lower() == "entry"):
        if not is_heading:
            yield from _sorted(log)


def _sorted(rows: Iterable[LogRow]) -> Iterator[LogRow]:
    """The rows wait in a temporary database, so memory stays flat."""
    with closing(sqlite3.connect("")) as kept:
        kept.execute("CREATE TABLE log (line, entry, at, place)")
        kept.executemany("INSERT INTO log VALUES (?, ?, ?, ?)", ((*row[:3], _place(row)) for row in rows))
        way = _way_of(place for (place,) in kept.execute("SELECT place FROM log WHERE place NOT NULL ORDER BY line"))
        if way and (unplaced := kept.execute(_MOVE_WITH_NO_PLACE).fetchone()):
            message = f"Its rows were sorted, and line {unplaced[0]} has no number under order. Download the log again."
            raise RunTwiceError("bad-file", message)
        by = f"place {way}, line" if way else "line"
        yield from map(LogRow._make, kept.execute(f"SELECT line, entry, at, '' FROM log ORDER BY {by}"))


def _way_of(places: Iterable[int]) -> str:
    """Newest first if it ends earlier than it starts. Empty if every row is newest first, as PokerNow writes them."""
    rises, net = False, 0
    for before, after in pairwise(places):
        rises, net = rises or after > before, net + after - before
    return ("DESC" if net < 0 else "ASC") if rises else ""


def _place(row: LogRow) -> int | None:
    """As a spreadsheet may have saved it."""
    digits = re.sub(r"\D", "", row.order) if _GROUPED.fullmatch(row.order) else row.order
    return min(int(Decimal(digits.replace(",", "."))), _LARGEST) if _NUMBER.fullmatch(digits) else None

"""Putting a PokerNow log back in the order of its `order` column, however a spreadsheet has sorted it."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby

from runtwice.formats.histories.pokernow import LogRow

_WHOLE = re.compile(r"(\d{1,18})(?:[.,]0+)?")


def in_order(rows: Iterable[LogRow]) -> Iterator[LogRow]:
    """Logs that were pasted one under another stay apart, since their games may have overlapped."""
    for is_heading, log in groupby(rows, lambda row: row.entry.lower() == "entry"):
        if not is_heading:
            yield from _sorted(log)


def _sorted(rows: Iterable[LogRow]) -> Iterator[LogRow]:
    """Newest first if it ends earlier than it starts. The rows wait in a temporary database, so memory stays flat."""
    with closing(sqlite3.connect("")) as kept:
        kept.execute("CREATE TABLE log (line, entry, at, place)")
        kept.executemany("INSERT INTO log VALUES (?, ?, ?, ?)", ((*row[:3], _place(row)) for row in rows))
        first, last = (
            kept.execute(f"SELECT place FROM log WHERE place ORDER BY line {way} LIMIT 1").fetchone()
            for way in ("ASC", "DESC")
        )
        # A spreadsheet may have saved the column as 1.78E+14. The file's own order is then all that there is.
        (lost,) = kept.execute("SELECT avg(place IS NULL) > 0.5 FROM log").fetchone()
        by = "line" if lost or not first else f"place {'DESC' if first > last else 'ASC'} NULLS LAST, line"
        yield from map(LogRow._make, kept.execute(f"SELECT line, entry, at, '' FROM log ORDER BY {by}"))


def _place(row: LogRow) -> int | None:
    return int(whole[1]) if (whole := _WHOLE.fullmatch(row.order)) else None

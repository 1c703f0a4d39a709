"""Any report that is a table, on paper."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from reportlab.platypus import Flowable

from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import SMALL, masthead, table, text
from runtwice.output.report import Report, Value

MOST_ROWS = 10_000
_ROWS_AT_ONCE = 200  # reportlab lays a table out again for each of its pages


def report_sheet(report: Report, room: LedgerInfo) -> Sheet:
    rows = [row for _number, row in zip(range(MOST_ROWS + 1), report.table.rows, strict=False)]
    if len(rows) > MOST_ROWS:
        message = _("It has over {most:,} rows. Print a shorter period, or save it as a workbook.")
        raise RunTwiceError("too-long", message.format(most=MOST_ROWS))
    report = report._replace(table=report.table._replace(rows=rows))
    return Sheet(
        report.table.name,
        lambda: _parts(report, room),
        room.settings,
        largest_print=80 if len(report.table.headings) > 8 else 100,
    )


def _parts(report: Report, room: LedgerInfo) -> Iterator[Flowable]:
    name, headings, rows = report.table.name, report.table.headings, list(report.table.rows)
    cells = [list(map(_written, row)) for row in rows]
    columns = {}
    for place, heading in enumerate(headings):
        is_figure = any(isinstance(row[place], int | Decimal) for row in rows)
        longest = max(map(len, [*heading.split(), *(row[place] for row in cells)]))
        columns[">" * is_figure + heading] = min(longest, 24) + 3.0
    yield from masthead(name, "", room)
    yield from map(text, filter(None, [report.period, "" if rows else _("There were none.")]))
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        yield table(columns, cells[start : start + _ROWS_AT_ONCE])
    yield from (text(note, SMALL) for note in report.notes)


def _written(value: Value) -> str:
    if isinstance(value, int | Decimal):
        return f"{value:,}"
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else str(value or "")

"""CSV files and .xlsx workbooks, in which text is never a formula. A workbook reads the same in any locale."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from typing import Any, BinaryIO

from runtwice.output.report import Cell, Grid
from runtwice.output.text import visible

MOST_ROWS = 1_048_575  # on one sheet, under its headings
_FORMATS = {Decimal: "#,##0.00", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", str: "@"}
_WIDTH = 19
# Where a spreadsheet would find a formula: as a cell begins, also if it splits the lines at semicolons or tabs.
_BEFORE_A_FORMULA = re.compile(r'\A(?=[\t\n])|(?:\A|(?<=[;\t\n]))(?=[ "]*[-=+@＝＋－＠])')


class Workbook:
    """A workbook that is being written. Rows may be added to its sheets in any order, and take no memory."""

    def __init__(self, book: Any) -> None:
        self._book, self._bold = book, book.add_format({"bold": True})
        self._formats = {kind: book.add_format({"num_format": form}) for kind, form in _FORMATS.items()}
        self._sheets: dict[str, Any] = {}
        self._rows: dict[str, int] = {}

    def add(self, grid: Grid) -> None:
        """Adds the rows to the sheet of the grid's name, which is begun if it is not there."""
        if grid.name not in self._sheets:
            self._begin(grid.name, grid.name, grid.headings)
        for row in grid.rows:
            full_sheets, above = divmod(self._rows[grid.name], MOST_ROWS)
            if full_sheets and not above:
                self._begin(grid.name, f"{grid.name} {full_sheets + 1}", grid.headings)
            self._rows[grid.name] += 1
            for column, value in enumerate(row):
                if value is not None and value != "":
                    self._write_cell(self._sheets[grid.name], above + 1, column, value)

    def _begin(self, name: str, title: str, headings: Sequence[str]) -> None:
        self._sheets[name] = sheet = self._book.add_worksheet(title[:31])
        self._rows.setdefault(name, 0)
        sheet.set_column(0, len(headings) - 1, _WIDTH)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, headings, self._bold)

    def _write_cell(self, sheet: Any, row: int, column: int, value: Cell) -> None:
        form = self._formats.get(type(value))
        if isinstance(value, date):
            sheet.write_datetime(row, column, value, form)
        elif not isinstance(value, str):
            sheet.write_number(row, column, value, form)
        elif value.startswith("<r>"):  # XlsxWriter would take it for markup of its own
            sheet.write_rich_string(row, column, "<", self._formats[str], visible(value[1:]), self._formats[str])
        else:
            sheet.write_string(row, column, visible(value), self._formats[str])


@contextmanager
def workbook_in(out: BinaryIO) -> Iterator[Workbook]:
    import xlsxwriter  # few commands need it
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(out, options) as book:
            yield Workbook(book)
    except FileCreateError as error:
        raise error.args[0] from None


def write_csv(out: BinaryIO, grid: Grid) -> None:
    """Writes UTF-8 with a byte-order mark, without which Excel garbles names."""

    def written(cell: Cell) -> object:
        return as_text(cell) if isinstance(cell, str) else cell.isoformat() if isinstance(cell, date) else cell

    rows = csv.writer(codecs.getwriter("utf-8-sig")(out))
    rows.writerow(grid.headings)
    rows.writerows(map(written, row) for row in grid.rows)


def as_text(cell: str) -> str:
    return _BEFORE_A_FORMULA.sub("'", visible(cell))

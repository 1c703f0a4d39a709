"""An .xlsx workbook, whose dates and numbers read the same in any locale, and whose text is never a formula."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from runtwice.output.report import Table, Value, Values
from runtwice.output.text import visible

MOST_ROWS = 1_048_575  # on one sheet, under its headings
_FORMATS = {Decimal: "#,##0.00", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", str: "@"}
_WIDTH = 19


class Workbook:
    """Rows may be added to its sheets in any turn, and take no memory."""

    def __init__(self, book: Any) -> None:
        self._book, self._bold = book, book.add_format({"bold": True})
        self._formats = {kind: book.add_format({"num_format": form}) for kind, form in _FORMATS.items()}
        self._sheets: dict[str, Any] = {}
        self._rows: dict[str, int] = {}

    def add(self, table: Table) -> None:
        """Below the rows that a table of its name has already."""
        if table.name not in self._sheets:
            self._begin(table.name, table.name, table.headings)
        for row in table.rows:
            full_sheets, above = divmod(self._rows[table.name], MOST_ROWS)
            if full_sheets and not above:
                self._begin(table.name, f"{table.name} {full_sheets + 1}", table.headings)
            self._rows[table.name] += 1
            self._write(self._sheets[table.name], above + 1, row)

    def _begin(self, name: str, title: str, headings: Sequence[str]) -> None:
        self._sheets[name] = sheet = self._book.add_worksheet(title[:31])
        self._rows.setdefault(name, 0)
        sheet.set_column(0, len(headings) - 1, _WIDTH)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, headings, self._bold)

    def _write(self, sheet: Any, row: int, values: Values) -> None:
        for column, value in enumerate(values):
            if value is not None and value != "":
                self._write_cell(sheet, row, column, value)

    def _write_cell(self, sheet: Any, row: int, column: int, value: Value) -> None:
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
    options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(out, options) as book:
            yield Workbook(book)
    except FileCreateError as error:
        raise error.args[0] from None


def write_workbook(out: BinaryIO, tables: Iterable[Table]) -> None:
    with workbook_in(out) as book:
        for table in tables:
            book.add(table)

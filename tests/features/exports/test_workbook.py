from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from runtwice.features.hands.recording import record_hand
from tests.support.books import postings, work_a_day
from tests.support.commands import answer, run
from tests.support.hands import two_pots
from tests.support.records import pages


def sheets(path):
    book = openpyxl.load_workbook(path)
    return {
        sheet.title: [dict(zip(next(sheet.values), row, strict=True)) for row in list(sheet.values)[1:]]
        for sheet in book
    }


def test_the_workbook_has_the_journal_in_dates_and_numbers(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    answer("export", "--db", ledger.location, "--out", out := tmp_path / "Books.XLSX")
    book = sheets(out)
    assert list(book) == ["Awards", "Journal", "Debts", "Disputes", "Exceptions"] and all(book.values())
    assert [Decimal(str(row["Amount"])) for row in book["Journal"]] == [Decimal(each[3]) for each in postings(ledger)]
    assert {row["Day"] for row in book["Journal"]} == {datetime.fromisoformat("2026-06-01")}


@pytest.mark.parametrize("name", ["=1+1", "0417", "https://example.org", "1/2", "@SUM(A1)", "李"])
def test_a_name_stays_text(ledger, tmp_path, name):
    record_hand(ledger, two_pots(dealer=name))
    answer("export", "--db", ledger.location, "--out", out := tmp_path / "books.xlsx")
    cells = [cell for row in openpyxl.load_workbook(out)["Awards"] for cell in row if cell.value == name]
    assert cells and all(cell.data_type == "s" and not cell.hyperlink for cell in cells)


@pytest.mark.parametrize("report", ["room-report", "pairs", "journal", "exceptions", "debts", "dispute list"])
def test_each_report_is_printed_and_exported(ledger, clock, tmp_path, report):
    work_a_day(ledger, clock)
    for ending in ("pdf", "xlsx", "csv"):
        answer(*report.split(), "--db", ledger.location, "--out", tmp_path / f"report.{ending}")
    name, rows = next(iter(sheets(tmp_path / "report.xlsx").items()))
    assert rows and name in pages(tmp_path / "report.pdf")[0]
    assert len((tmp_path / "report.csv").read_text("utf-8").splitlines()) == len(rows) + 1
    assert answer("verify-file", tmp_path / "report.pdf", "--db", ledger.location)["ok"]


def test_an_ending_that_says_nothing_is_refused(ledger, tmp_path):
    assert "--format" in run("export", "--db", ledger.location, "--out", tmp_path / "all.txt").output
    assert ".xlsx" in run("journal", "--db", ledger.location, "--out", tmp_path / "all.txt").output
    assert not (tmp_path / "all.txt").exists()

"""Every report says the same in each of its forms, and every report and export gives the journal's drop."""

import csv
import json
import re
from collections import Counter
from decimal import Decimal

import openpyxl
import pytest

from runtwice.books.debts import DebtState
from runtwice.features.debts.actions import settle_debt
from runtwice.features.hands.recording import record_hand
from runtwice.features.reporting import Asked, every_report
from runtwice.features.staff.settings import ledger_info
from runtwice.output.report import Column, Count, Money, Shown, Tally, in_words
from runtwice.ui.floor.widgets.figures import take_rows
from tests.support.books import work_a_day
from tests.support.commands import answer, answers, run
from tests.support.hands import two_pots, uncounted
from tests.support.people import FLOOR
from tests.support.records import first_board, pages

COMMANDS = {
    "Journal": ["journal"],
    "Exceptions": ["exceptions"],
    "Day's report": ["shift"],
    "Debt book": ["debts"],
    "Dispute register": ["dispute", "list"],
    "Room report": ["room-report"],
    "Who runs it together": ["pairs"],
}


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.reader(file))


def squeezed(text):
    return "".join(text.split())


def as_written(cell):
    """A workbook's cell, or a CSV file's, as the two can be compared."""
    text = "" if cell is None else cell.isoformat() if hasattr(cell, "isoformat") else str(cell)
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return text[:19].removesuffix("T00:00:00")
    return Decimal(text) if re.fullmatch(r"-?[\d.]+", text) else text


@pytest.mark.parametrize("report", every_report(), ids=lambda each: each.title)
def test_the_forms_of_a_report_agree(report, ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    command, room = [*COMMANDS[report.title], "--db", ledger.location], ledger_info(ledger)

    def drawn():
        return report.draw(report.read(Asked(ledger, room.settings)), room)

    printed, lines = squeezed(run(*command).stdout), answers(*command)
    files = {ending: answer(*command, "--out", tmp_path / f"out.{ending}") for ending in ("pdf", "xlsx", "csv")}
    paper, book = squeezed("".join(pages(tmp_path / "out.pdf"))), openpyxl.load_workbook(tmp_path / "out.xlsx")
    in_csv = map(csv_rows, [files["csv"]["path"], *files["csv"].get("also", [])])
    sheets = {each.title: [list(map(as_written, row)) for row in each.values] for each in book.worksheets[:-1]}
    assert list(sheets.values()) == [[list(map(as_written, row)) for row in rows] for rows in in_csv]

    on_the_page = take_rows(drawn()).rows
    assert list(drawn().rows(report.tables[report.main]))
    for table in report.tables:
        rows = list(drawn().rows(table))
        assert len(on_the_page.get(table, rows)) == len(rows)
        figures = [each for each in table.for_people if each.is_figure and not isinstance(each, Tally)]
        if Shown.PRINT in table.shown:
            said = (squeezed(words) for row in rows for words in in_words(figures, row, room.settings))
            in_order = ".*?".join(map(re.escape, said))
            assert re.search(in_order, printed) and re.search(in_order, paper)
        if table.key:
            written = lines[0][table.key] if report.document else lines
            headings, *cells = sheets[table.title[:31]]
            assert len(written) == len(cells) == len(rows)
            for column in (each for each in table.columns if each.key and each.heading):
                if type(column) in (Column, Count, Money, Tally):
                    place = headings.index(column.heading)
                    assert [row[place] for row in cells] == [as_written(each[column.key]) for each in written]


def test_a_limit_and_a_name_hold_for_a_file_too(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    db, out = ("--db", ledger.location), tmp_path / "out.csv"
    assert len(answers("dispute", "list", *db)) > 1
    answer("dispute", "list", "--limit", 1, "--out", out, *db)
    assert len(csv_rows(out)) == 2
    answer("debts", "nobody", "--out", out, *db)
    assert len(csv_rows(out)) == 1


def test_a_settled_debt_is_in_no_form_of_the_debt_book(ledger, tmp_path):
    record = first_board(ledger, record_hand(ledger, two_pots()))
    settle_debt(ledger, FLOOR, record, 1, DebtState.COLLECTED)
    answer("debts", "--out", tmp_path / "out.csv", "--db", ledger.location)
    assert len(csv_rows(tmp_path / "out.csv")) - 1 == len(answer("debts", "--db", ledger.location)["debts"]) == 1


FEES = [{"amount": 5}, {"kind": "time", "amount": 10}, {"kind": "run-fee", "amount": 5}]


@pytest.mark.parametrize(
    ("hand", "drop"),
    [
        (uncounted(middle=[{"amount": 200}], button=3, deductions=[{"amount": 5, "taken": True}]), {"rake": 5}),
        (uncounted(deductions=[{"amount": 4}]), {"rake": 4}),
        (two_pots(deductions=FEES), {"rake": 5, "time": 10, "run-fee": 5}),
    ],
    ids=["taken before the count", "uncounted", "three kinds"],
)
def test_the_drop_is_the_journals_everywhere(ledger, tmp_path, hand, drop):
    def by_kind(amounts):
        sums = Counter()
        for kind, amount in amounts:
            sums[kind] += Decimal(str(amount))
        return {kind: sums[kind] for kind in ("rake", "jackpot", "time", "run-fee") if sums[kind]}

    db = "--db", ledger.location
    record_hand(ledger, hand)
    assert by_kind((each["account"], each["amount"]) for each in answers("journal", *db)) == drop
    assert by_kind(answer("close", "preview", "--shift", "current", *db)["figures"][0]["played"].items()) == drop
    deducted = answer("shift", *db)["totals"][0]["deducted"], answer("list", *db)["deducted"]
    assert set(map(Decimal, deducted)) == {sum(drop.values())}
    for ending in ("csv", "xlsx", "ohh"):
        exported = answer("export", "--out", tmp_path / f"out.{ending}", *db)
    for headings, *rows in (
        csv_rows(tmp_path / "out.csv"),
        openpyxl.load_workbook(tmp_path / "out.xlsx")["Awards"].values,
    ):
        named = (dict(zip(headings, row, strict=True)) for row in rows)
        assert by_kind((row["detail"], row["amount"]) for row in named if row["kind"] == "deduction") == drop
    if not exported["left_out"]:
        pots = json.loads((tmp_path / "out.ohh").read_text())["ohh"]["pots"]
        fees = ((key.strip("_").replace("_", "-"), pot[key]) for pot in pots for key in pot if key != "player_wins")
        assert by_kind(fees) == drop

"""Whatever a name holds, it is shown as text: at a terminal, in a label, on a sheet, in the log and in the CSV."""

import csv
import io
import logging
import re

import pytest
from msgspec.structs import replace

from runtwice.books.entry import GENESIS, seal
from runtwice.books.payloads import Flag
from runtwice.features.exports.actions import Format, export
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.actions import make_first_manager
from runtwice.ledger.store.receiving import Source, receive
from runtwice.ui.kit.widgets.app import log, log_file, make_app, watch_for_faults
from runtwice.ui.kit.widgets.basics import Banner, OneLine, button, label
from runtwice.ui.kit.widgets.fitting import Lettering, fitted
from tests.support.commands import run
from tests.support.hands import two_pots

NAME = "Al\u202e\nFORGED"
WITH_ESCAPES = f"\x1b[2J\x9b{NAME}"
STEERS = re.compile("[\x1b\x9b\u202e]|^FORGED", re.MULTILINE)


@pytest.fixture
def hand(ledger):
    record = record_hand(ledger, two_pots(id="hand", dealer=NAME, table=NAME, note=NAME))
    place = {"station": "BBBB-000000000000", "sequence": 1, "previous": GENESIS, "id": "flag", "digest": ""}
    flag = replace(
        record.entries[0], **place, kind="flag", version=1, revision=2, actor=NAME, payload=Flag(WITH_ESCAPES)
    )
    with ledger.writing() as tx:  # as the release took them in from a table
        assert not receive(tx, [seal(flag)], Source(excuses_all=True)).set_aside
    return record


@pytest.mark.parametrize("command", ["show hand", "list", "staff list", "staff log", "room-report", f"show {NAME}"])
def test_no_command_prints_what_would_steer_a_terminal(ledger, hand, command):
    make_first_manager(ledger, NAME, "8305")
    printed = run(*command.split(" "), "--db", ledger.location, color=True).output
    assert "FORGED" in printed and not STEERS.search(printed)


def test_a_sheet_has_none_of_them(ledger, hand, tmp_path):
    from pypdf import PdfReader

    export(ledger, Format.PDF, out := tmp_path / "hand.pdf")
    printed = "".join(page.extract_text() for page in PdfReader(out).pages)
    assert "Al\ufffd" in printed and not re.search("[\x1b\x9b\u202e]", printed)


def test_a_label_has_none_of_them(qtbot):
    make_app()
    (banner := Banner()).setText(WITH_ESCAPES)
    shown = [each.text() for each in (label(WITH_ESCAPES), OneLine(WITH_ESCAPES), button(WITH_ESCAPES), banner)]
    shown.append(fitted(WITH_ESCAPES, 900, 90, Lettering(20, 10))[0])
    assert all(words.startswith("\ufffd[2J\ufffdAl\ufffd") for words in shown)


def test_a_name_begins_no_line_of_the_log(monkeypatch):
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr("sys.excepthook", None)
    watch_for_faults()
    logging.getLogger("runtwice.sync").warning("From %s", WITH_ESCAPES)
    log.handlers[0].close()
    assert "FORGED" in (logged := log_file().read_text(encoding="utf-8")) and not STEERS.search(logged)


@pytest.mark.parametrize("name", ["x;=3+3;", "x\t=3+3", "x\n=3+3", 'x;"=3+3', "x; @3+3", "x,=3+3", "=3+3"])
def test_the_csv_holds_no_formula_however_it_is_split(ledger, tmp_path, name):
    record_hand(ledger, two_pots(dealer=name))
    export(ledger, Format.CSV, out := tmp_path / "hands.csv")
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(out.read_text(encoding="utf-8-sig")), delimiter=delimiter)
        cells = [cell.lstrip() for row in rows for cell in row if "3+3" in cell]
        assert cells and not any(cell.startswith(("=", "@")) for cell in cells)

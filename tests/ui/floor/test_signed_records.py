import threading
from functools import partial

import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QDialog

from runtwice.features.exports.actions import Format, export
from runtwice.features.exports.certificates import present_fingerprint
from runtwice.features.exports.printing import print_hand
from runtwice.output.notes import Printout
from runtwice.ui.floor.widgets.files import offer_to_print
from tests.support.floor import PATIENCE, played, until
from tests.support.records import first_board, pages
from tests.support.sheets import scanned


@pytest.fixture
def record(ledger):
    return played(ledger)


@pytest.fixture
def sheet(ledger, record, tmp_path):
    print_hand(ledger, record.id, tmp_path / "hand.pdf")
    return tmp_path / "hand.pdf"


def test_a_scanner_types_one_code_after_another(ledger, record, sheet, floor):
    def scan(text):
        floor.type("Scanned code", text)
        floor.key(Qt.Key.Key_Return)

    floor.go("Search")
    floor.type("words", code := scanned(sheet))
    floor.key(Qt.Key.Key_Return)
    floor.sees("Genuine.", "still has it as signed")
    scan(code[:-9] + code[-8:])
    floor.sees("NOT genuine.")
    scan("4006381333931")
    floor.sees("not the text of a RunTwice QR code")
    first_board(ledger, record)
    floor.press("Check a file…")
    floor.name_file(sheet)
    floor.sees("Genuine, but out of date.", "Corrected: $120 to seat 1", "$70 from seat 3 to seat 2")
    floor.press("Open the hand")
    floor.sees(f"Hand {record.number}", "More…")


def test_the_page_for_phones_is_asked_for_until_it_is_written(ledger, floor, tmp_path):
    floor.go("Settings")
    floor.type("check_page", "room.example/check.html")
    floor.press("Save the settings")
    floor.sees("none → https://room.example/check.html")
    floor.go("Signed records")
    floor.sees("No phone page was written here yet", "Page for phones…")
    floor.go("Needs attention")
    floor.open_row("No phone page was written here yet")
    floor.name_file(tmp_path / "check")
    floor.sees("Put it at https://room.example/check.html")
    floor.key(Qt.Key.Key_Escape)
    floor.stops_seeing("No phone page")
    assert '"alg": "ES256"' in (tmp_path / "check.html").read_text("utf-8")


def test_a_manager_replaces_the_key_and_sets_the_logo(ledger, record, sheet, floor, tmp_path):
    floor.go("Signed records")
    floor.sees(old := present_fingerprint(ledger))
    floor.press("Key…")
    floor.press("Take a new key…")
    floor.submit("Replace the key")
    floor.stops_seeing(old)
    floor.sees(present_fingerprint(ledger))

    Image.new("RGB", (300, 100), "navy").save(logo := tmp_path / "logo.png")
    floor.press("Logo…")
    floor.press("Choose a picture…")
    floor.name_file(logo)
    floor.wait_for_workers()
    print_hand(ledger, record.id, sheet)
    assert [each.image.size for each in PdfReader(sheet).pages[0].images] == [(300, 100)]


def test_print_sends_the_sheet_to_the_printer(record, floor, tmp_path):
    floor.open_hand(record)
    floor.press("More…")
    floor.pick_from_menu("Print the hand…")
    floor.press("Print…")
    dialog = until(lambda: isinstance(floor.front, QPrintDialog) and floor.front, "the print dialog")
    dialog.printer().setOutputFileName(str(paper := tmp_path / "printed.pdf"))  # the one printer that is always there
    QDialog.accept(dialog)
    until(lambda: paper.exists() and not floor.dialogs)
    floor.wait_for_workers()
    assert scanned(paper).startswith("ey")


def test_a_print_that_is_cancelled_part_of_the_way_sends_nothing(ledger, record, floor, tmp_path, monkeypatch):
    def waits_at_the_second_page(page, **options):
        drawn.append(page)
        if len(drawn) == 2:
            cancelled.wait(PATIENCE)
        return render(page, **options)

    drawn, cancelled, render = [], threading.Event(), pypdfium2.PdfPage.render
    monkeypatch.setattr(pypdfium2.PdfPage, "render", waits_at_the_second_page)
    played(ledger), played(ledger)
    offer_to_print(floor.page, Printout("Three hands", "hands", partial(export, ledger, Format.PDF)))
    floor.press("Print…")
    dialog = until(lambda: isinstance(floor.front, QPrintDialog) and floor.front, "the print dialog")
    dialog.printer().setOutputFileName(str(paper := tmp_path / "printed.pdf"))
    QDialog.accept(dialog)
    until(lambda: len(drawn) == 2, "the second page")
    floor.submit("Cancel")
    cancelled.set()
    floor.wait_for_workers()
    assert len(drawn) == 2 and not paper.exists()


@pytest.mark.parametrize(
    "page", ["Journal", "Exceptions", "Debt book", "Dispute register", "Room report", "Who runs it together"]
)
def test_each_report_is_printed(record, floor, tmp_path, page):
    floor.go(page)
    floor.press("Print…")
    floor.sees("Save as workbook…")
    floor.save_pdf(tmp_path / "report")
    floor.sees("Saved")
    assert "Page 1 of 1" in pages(tmp_path / "report.pdf")[0]


def test_a_slip_is_for_the_seat_and_in_the_language_that_were_chosen(record, floor, tmp_path):
    floor.open_hand(record)
    floor.press("More…")
    floor.pick_from_menu("Print a player's slip…")
    floor.choose("seat", "Seat 2")
    floor.choose("language", "Deutsch")
    floor.press("Go on")
    floor.save_pdf(tmp_path / "slip")
    floor.sees("Saved")
    (slip,) = pages(tmp_path / "slip.pdf")
    assert "Seat 2" in slip and "Your share Ihr Anteil" in slip

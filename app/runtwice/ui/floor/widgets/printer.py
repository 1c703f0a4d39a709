"""Sending a sheet to a printer, or saving it."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageLayout, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.notes import Printout
from runtwice.progress import Progress, StepCounter
from runtwice.ui.floor.widgets.files import save_as
from runtwice.ui.kit.widgets.dialogs import offer
from runtwice.ui.kit.widgets.tasks import with_progress

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

_DOTS = 300  # to the inch
_POINTS = 72


def offer_to_print(owner: QWidget, printout: Printout, *, just_done: bool = False) -> None:
    choices = {
        _("Print…"): partial(_choose_printer, owner, printout),
        _("Save as PDF…"): partial(save_as, owner, printout, ".pdf"),
    }
    if printout.is_table:
        choices[_("Save as workbook…")] = partial(save_as, owner, printout, ".xlsx")
    words = printout.occasion if just_done else _("A saved PDF is signed, so that any change to it shows.")
    offer(owner, printout.title, words, choices)


def _choose_printer(owner: QWidget, printout: Printout) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(printout.name)
    dialog = QPrintDialog(printer, owner)
    dialog.setMinimumWidth(640)  # or our large buttons lose their words
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.finished.connect(
        lambda chosen: chosen and with_progress(owner, printout.title, partial(_print, printout, printer), id)
    )
    QDialog.open(dialog)  # its own `open` wants a slot


def _print(printout: Printout, printer: QPrinter, progress: Progress) -> None:
    """The pages of the very PDF that would be saved, so that paper and file cannot differ."""
    import pypdfium2  # every floor page imports this module, and few people print

    with TemporaryDirectory() as folder:
        printout.write(path := Path(folder, "sheet.pdf"))
        document = pypdfium2.PdfDocument(path.read_bytes())
    wide, high = document[0].get_size()
    if wide > high:
        printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    painter = QPainter()
    if not painter.begin(printer):
        raise RunTwiceError("cannot-write", _("The printer did not take the job. Save it as a PDF instead."))
    try:
        for number, page in enumerate(StepCounter(len(document), progress).through(document)):
            if number:
                printer.newPage()
            _draw(painter, page, printer.resolution())
    except BaseException:
        printer.abort()
        raise
    finally:
        painter.end()


def _draw(painter: QPainter, page: "PdfPage", resolution: int) -> None:
    """At its own size, or smaller where the paper is."""
    drawn = page.render(scale=_DOTS / _POINTS, rev_byteorder=True)
    image = QImage(drawn.buffer, drawn.width, drawn.height, drawn.stride, QImage.Format.Format_RGB888)
    size = QSizeF(*page.get_size()) * (resolution / _POINTS)
    size.scale(size.boundedTo(painter.viewport().size()), Qt.AspectRatioMode.KeepAspectRatio)
    painter.drawImage(QRectF(0, 0, size.width(), size.height()), image.copy())

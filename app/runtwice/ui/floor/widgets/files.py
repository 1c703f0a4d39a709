"""Asking where a file goes or comes from, and writing it off the window's thread."""

import re
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PySide6.QtCore import QFileInfo, QRectF, QSizeF, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QAbstractFileIconProvider, QDesktopServices, QIcon, QImage, QPageLayout, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QStyle, QWidget

from runtwice.background import Progress, StepCounter, ignore
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.notes import Printout
from runtwice.paths import bundled
from runtwice.ui.kit.widgets.basics import button
from runtwice.ui.kit.widgets.dialogs import offer, tell
from runtwice.ui.kit.widgets.tasks import Task, with_progress

_DOTS = 300  # to the inch
_POINTS = 72


def choose_file(owner: QWidget, title: str, suffixes: tuple[str, ...], chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(owner, title, suffixes, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_new_file(owner: QWidget, title: str, name: str, suffix: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(owner, title, (suffix,), chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(re.sub(r"[^\w-]+", "-", name)[:60] + suffix)
    dialog.open()


class _IconsByName(QAbstractFileIconProvider):
    """Picks icons without opening files. Qt's own provider reads each file, which drops SQLite's locks on a ledger."""

    def __init__(self) -> None:
        super().__init__()
        style = QApplication.style()
        self._folder = style.standardIcon(QStyle.StandardPixmap.SP_DirIcon)
        self._file = style.standardIcon(QStyle.StandardPixmap.SP_FileIcon)

    def icon(self, about: QFileInfo | QAbstractFileIconProvider.IconType, /) -> QIcon:
        return self._file if isinstance(about, QFileInfo) and not about.isDir() else self._folder

    def type(self, about: QFileInfo, /) -> str:
        return _("Folder") if about.isDir() else about.suffix().upper()


_icons = cache(_IconsByName)  # a dialog does not own its provider


def _file_dialog(
    owner: QWidget, title: str, suffixes: tuple[str, ...], chosen: Callable[[Path], object]
) -> QFileDialog:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(owner, title, str(bundled("resources")))  # it lists its first folder with Qt's own icons
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)  # the lock can hide only a dialog of our own
    dialog.setIconProvider(_icons())
    dialog.setDirectory(folder if Path(folder).is_dir() else str(Path.home()))
    dialog.setNameFilters([" ".join(f"*{suffix}" for suffix in suffixes), "*"])
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(820, 540)
    dialog.fileSelected.connect(lambda path: chosen(Path(path)))
    return dialog


def save_file(
    owner: QWidget,
    title: str,
    name: str,
    suffix: str,
    write: Callable[[Path, Progress], str | None],
    then: Callable[[], object] | None = None,
) -> None:
    """Asks where a file goes, writes it in the background, and says so in any words that `write` returns."""

    def done(path: Path, words: str | None) -> None:
        if then:
            then()
        saved(owner, path, words or "")

    def start(path: Path) -> None:
        with_progress(owner, title, partial(write, path), partial(done, path), writes=True)

    choose_new_file(owner, title, name, suffix, start)


def saved(owner: QWidget, path: Path, words: str = "") -> None:
    show = button(_("Open the file"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
    tell(owner, _("Saved"), words or str(path), show)


def offer_to_print(owner: QWidget, printout: Printout, *, just_done: bool = False) -> None:
    def write(path: Path, _progress: Progress) -> None:
        printout.write(path)

    save_as = partial(save_file, owner, printout.title, printout.name, write=write)
    choices = {_("Print…"): partial(_choose_printer, owner, printout), _("Save as PDF…"): partial(save_as, ".pdf")}
    if printout.is_table:
        choices[_("Save as workbook…")] = partial(save_as, ".xlsx")
    words = printout.occasion if just_done else _("A saved PDF is signed, so that any change to it shows.")
    offer(owner, printout.title, words, choices)


def _choose_printer(owner: QWidget, printout: Printout) -> None:
    """On Linux, Qt cannot take back a job that it has begun. So none begins until it is too late to cancel."""

    def send(pages: list[_Page]) -> None:
        job = partial(_print, pages, printer)
        Task(owner).start(job, ignore, lambda error: tell(owner, _("Not printed"), str(error)))

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(printout.name)
    dialog = QPrintDialog(printer, owner)
    dialog.setMinimumWidth(640)  # or our large buttons lose their words
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.finished.connect(
        lambda chosen: chosen and with_progress(owner, printout.title, partial(_pages_of, printout), send)
    )
    QDialog.open(dialog)  # its own `open` wants a slot


class _Page(NamedTuple):
    size: QSizeF  # in points
    shape: tuple[int, int, int]  # its width and height in dots, and the bytes in a row
    dots: bytes  # compressed, since a report may have hundreds of pages


def _pages_of(printout: Printout, progress: Progress) -> list[_Page]:
    """Draws the pages of the very PDF that would be saved, so that paper and file cannot differ."""
    import pypdfium2  # every floor page imports this module, and few people print

    with TemporaryDirectory() as folder:
        printout.write(path := Path(folder, "sheet.pdf"))
        document, pages = pypdfium2.PdfDocument(path.read_bytes()), []
    for page in StepCounter(len(document), progress).through(document):
        drawn = page.render(scale=_DOTS / _POINTS, rev_byteorder=True)
        shape = drawn.width, drawn.height, drawn.stride
        pages.append(_Page(QSizeF(*page.get_size()), shape, zlib.compress(drawn.buffer, 1)))
    return pages


def _print(pages: list[_Page], printer: QPrinter) -> None:
    """Prints each page at its own size, or smaller if the paper is smaller."""
    if pages[0].size.width() > pages[0].size.height():
        printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    painter = QPainter()
    if not painter.begin(printer):
        raise RunTwiceError("cannot-write", _("The printer did not take the job. Save it as a PDF instead."))
    for number, page in enumerate(pages):
        if number:
            printer.newPage()
        image = QImage(zlib.decompress(page.dots), *page.shape, QImage.Format.Format_RGB888)
        size = page.size * (printer.resolution() / _POINTS)
        size.scale(size.boundedTo(painter.viewport().size()), Qt.AspectRatioMode.KeepAspectRatio)
        painter.drawImage(QRectF(0, 0, size.width(), size.height()), image.copy())
    painter.end()

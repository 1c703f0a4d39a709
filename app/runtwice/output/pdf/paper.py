"""Puts sheets on paper: the page, its footer, and making a sheet fit."""

import locale
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from math import inf
from tempfile import TemporaryFile
from typing import BinaryIO

import segno
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFStream
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame

from runtwice import __version__
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.pdf.fonts import REGULAR, embedded_letters
from runtwice.output.pdf.parts import HEADING, MUTED, SMALL, grid, signatures, text, when
from runtwice.output.signing import pdfs
from runtwice.output.signing.keys import SigningKey
from runtwice.output.signing.tokens import Claims, token_for
from runtwice.output.terms import dotted

MARGIN, _ROLL_MARGIN = 42, 12
_LETTER_COUNTRIES = ("_US", "_CA", "_MX", "United States", "Canada", "Mexico")
_ROOM_UNDER_A_HEADING = 60
_PAGE_COUNT = "pages"  # a form, which is filled in once the pages are counted
MODULE = 1.5  # points. At 150 dots to the inch that is three, which a scanner needs
_QUIET = 4  # modules of white around it


@dataclass(frozen=True, slots=True)
class Sheet:
    """One document, which starts on a page of its own."""

    name: str
    parts: Callable[[], Iterable[Flowable]]  # made anew for each size that is tried: a table remembers its width
    settings: Settings | None = None  # for the room's clock, and the page that its code opens
    smallest_print: int = 100  # per cent, to keep it on one page
    claims: Claims | None = None  # for its QR code, from `tokens.code_for`
    signed_by: Sequence[str] = ()  # the roles that sign beside the code
    largest_print: int = 100  # per cent, for a wide table
    roll: float = 0  # the width of a roll of paper, which is cut where the sheet ends


def write_pdf(out: BinaryIO, title: str, sheets: Iterable[Sheet], key: SigningKey) -> None:
    with TemporaryFile() as unsigned, TemporaryFile() as signed:
        tokens = _write_unsigned(unsigned, title, sheets, key)
        pdfs.sign(unsigned, signed, key, tokens)
        signed.seek(0)
        shutil.copyfileobj(signed, out)


def _write_unsigned(out: BinaryIO, title: str, sheets: Iterable[Sheet], key: SigningKey) -> list[str]:
    """Writes the sheets as a PDF, and gives the tokens of their QR codes."""
    embedded_letters()
    canvas = Canvas(out, page_size(), initialFontName=REGULAR)  # type: ignore[arg-type]
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator(f"RunTwice {__version__}")
    now, tokens = datetime.now(UTC), []
    for sheet in sheets:
        tokens.append(token := token_for(sheet.claims, key) if sheet.claims else "")
        (_draw_on_roll if sheet.roll else _draw)(canvas, sheet, token, now)
    canvas.beginForm(_PAGE_COUNT)
    canvas.setFont(REGULAR, SMALL.fontSize)
    canvas.setFillColor(MUTED)
    canvas.drawString(page_size()[0] - MARGIN - 4, MARGIN - 14, str(canvas.getPageNumber() - 1))
    canvas.endForm()
    canvas.save()
    return tokens


def page_size() -> tuple[float, float]:
    place = os.environ.get("LC_ALL") or os.environ.get("LC_PAPER") or locale.setlocale(locale.LC_CTYPE)
    return LETTER if any(country in place for country in _LETTER_COUNTRIES) else A4


def _footer(sheet: Sheet, now: datetime) -> Flowable:
    printed = _("printed {time}").format(time=when((sheet.settings or Settings()).local(now)))
    return text(dotted(sheet.name, printed, f"RunTwice {__version__}"), SMALL)


def _code(sheet: Sheet, token: str) -> tuple[str, Flowable]:
    """Gives what the sheet's QR code holds, and the words that go with it."""
    if page := sheet.settings and sheet.settings.check_page:
        # A browser keeps what follows the # to itself, so the room's site never sees the token.
        about = _("To check this paper, point a phone's camera at the code. It must open {address}")
        return f"{page}#{token}", text(about.format(address=page), SMALL)
    about = _("This code is signed by the room. Anybody with its certificate can check it: runtwice verify-file")
    return token, text(about, SMALL)


def _parts_at(sheet: Sheet, token: str, scale: float, width: float) -> list[Flowable]:
    if not token:
        return list(sheet.parts())
    held, about = _code(sheet, token)
    code, beside = QrCode(held, scale), [signatures(*sheet.signed_by), about] if sheet.signed_by else [about]
    foot = grid([[beside, code]], [width / scale - code.width, code.width], ("VALIGN", (0, 0), (-1, -1), "BOTTOM"))
    foot.splitByRow = foot.splitInRow = 0
    return [*sheet.parts(), foot]


def _draw_on_roll(canvas: Canvas, sheet: Sheet, token: str, now: datetime) -> None:
    width, (held, about) = sheet.roll - 2 * _ROLL_MARGIN, _code(sheet, token)
    code = QrCode(held, QrCode(held).width / width)  # a receipt printer is coarse, so it takes the whole width
    parts = [*sheet.parts(), code, about, _footer(sheet, now)]
    height = _height(canvas, parts, width) + 1
    canvas.setPageSize((sheet.roll, height + 2 * _ROLL_MARGIN))
    _fill(canvas, Frame(_ROLL_MARGIN, _ROLL_MARGIN, width + 0.1, height, 0, 0, 0, 0), parts)
    _end_page(canvas)


def _height(canvas: Canvas, parts: Iterable[Flowable], width: float) -> float:
    return sum(each.wrapOn(canvas, width, inf)[1] + each.getSpaceBefore() + each.getSpaceAfter() for each in parts)


def _draw(canvas: Canvas, sheet: Sheet, token: str, now: datetime) -> None:
    width, height = (side - 2 * MARGIN for side in page_size())
    (scale, parts), footer = _fitted(canvas, sheet, token, width, height), _footer(sheet, now)
    while parts:
        canvas.saveState()
        canvas.translate(MARGIN, MARGIN)
        canvas.scale(scale, scale)
        _fill(canvas, Frame(0, 0, width / scale, height / scale, 0, 0, 0, 0), parts)
        canvas.restoreState()
        footer.drawOn(canvas, MARGIN, MARGIN - 7 - footer.wrapOn(canvas, width - 70, MARGIN)[1])
        canvas.setFont(REGULAR, SMALL.fontSize)
        canvas.setFillColor(MUTED)
        canvas.drawRightString(MARGIN + width - 6, MARGIN - 14, _("Page {page} of").format(page=canvas.getPageNumber()))
        canvas.doForm(_PAGE_COUNT)
        _end_page(canvas)


def _end_page(canvas: Canvas) -> None:
    """Ends a page and compresses it at once. reportlab would hold every page uncompressed until the file is saved."""
    canvas.showPage()
    page = canvas._doc.Pages.pages[-1]  # type: ignore[attr-defined]
    page.Contents = PDFStream(PDFDictionary({"Filter": PDFName("FlateDecode")}), zlib.compress(page.stream.encode()))
    page.stream = None


def _fitted(canvas: Canvas, sheet: Sheet, token: str, width: float, height: float) -> tuple[float, list[Flowable]]:
    """Finds the largest print at which the sheet takes one page. Failing that, it runs on at its largest print."""
    for percent in range(sheet.largest_print, sheet.smallest_print - 1, -5):
        parts = _parts_at(sheet, token, scale := percent / 100, width)
        if _height(canvas, parts, width / scale) * scale <= height:
            return scale, parts
    return sheet.largest_print / 100, _parts_at(sheet, token, sheet.largest_print / 100, width)


def _fill(canvas: Canvas, frame: Frame, parts: list[Flowable]) -> None:
    """Takes from `parts` what fits on this page."""
    first = parts[0]
    while parts:
        room = frame._y  # type: ignore[attr-defined]
        if getattr(parts[0], "style", None) is HEADING and room < _ROOM_UNDER_A_HEADING:
            return
        if frame.add(parts[0], canvas, trySplit=1):
            del parts[0]
        elif (pieces := frame.split(parts[0], canvas)) and frame.add(pieces[0], canvas, trySplit=1):
            parts[:1] = pieces[1:]
            return
        elif parts[0] is first:
            raise RunTwiceError("too-long", _("A text is too long to be set on a page."))
        else:
            return


class QrCode(Flowable):
    """A QR code. Its size is divided by the sheet's `scale`, so that it prints the same however small the sheet is."""

    def __init__(self, words: str, scale: float = 1) -> None:
        super().__init__()
        self._rows, self._module = _rows(words), MODULE / scale
        self.width = self.height = (len(self._rows) + 2 * _QUIET) * self._module

    def draw(self) -> None:
        self.canv.scale(self._module, self._module)
        self.canv.setFillColorRGB(0, 0, 0)
        dark = (
            f"{run.start() + _QUIET} {y + _QUIET} {len(run[0])} 1 re"
            for y, row in enumerate(reversed(self._rows))
            for run in re.finditer(b"\1+", row)
        )
        self.canv.addLiteral(" ".join([*dark, "f"]))


@lru_cache(2)
def _rows(words: str) -> list[bytes]:
    """Encodes with one fixed mask. Any serves for a token, and trying all eight would take most of a sheet's time."""
    return list(map(bytes, segno.make_qr(words, error="L", mask=4).matrix))

"""Puts sheets on paper: the page, its footer, and making a sheet fit."""

import io
import locale
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from math import inf
from typing import BinaryIO

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame

from runtwice import __version__
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.pdf.binding import bind
from runtwice.pdf.fonts import REGULAR, load_fonts
from runtwice.pdf.parts import HEADING, MUTED, SMALL, text, when

MARGIN = 42
SHEETS_AT_A_TIME = 100

_LETTER_COUNTRIES = ("_US", "_CA", "_MX", "United States", "Canada", "Mexico")
_ROOM_UNDER_A_HEADING = 60


@dataclass(frozen=True, slots=True)
class Sheet:
    """One document, which starts on a page of its own."""

    name: str
    parts: Callable[[], Iterable[Flowable]]  # made anew for each size that is tried: a table remembers its width
    smallest_print: int = 100  # per cent, to keep it on one page


def write_pdf(out: BinaryIO, title: str, sheets: Iterable[Sheet]) -> None:
    """There must be a sheet. reportlab holds a file in memory, so a long one is set in batches and then bound."""
    load_fonts()
    bind(_batches(title, iter(sheets)), out)


def page_size() -> tuple[float, float]:
    place = locale.setlocale(locale.LC_CTYPE)
    return LETTER if any(country in place for country in _LETTER_COUNTRIES) else A4


def _batches(title: str, sheets: Iterator[Sheet]) -> Iterator[bytes]:
    printed = when(datetime.now(UTC).astimezone())
    while True:
        pdf = io.BytesIO()
        canvas = Canvas(pdf, page_size(), initialFontName=REGULAR)  # type: ignore[arg-type]
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setCreator(f"RunTwice {__version__}")
        for sheet in islice(sheets, SHEETS_AT_A_TIME):
            _draw(canvas, sheet, printed)
        if canvas.getPageNumber() == 1:
            return
        canvas.save()
        yield pdf.getvalue()


def _draw(canvas: Canvas, sheet: Sheet, printed: str) -> None:
    width, height = (side - 2 * MARGIN for side in page_size())
    scale, parts = _fitted(canvas, sheet, width, height)
    footer = text(f"{sheet.name} · {_('printed {time}').format(time=printed)} · RunTwice {__version__}", SMALL)
    last_page = f"last{canvas.getPageNumber()}"  # a form, which can be filled in once the pages are counted
    page = 0
    while parts:
        page += 1
        canvas.saveState()
        canvas.translate(MARGIN, MARGIN)
        canvas.scale(scale, scale)
        _fill(canvas, Frame(0, 0, width / scale, height / scale, 0, 0, 0, 0), parts)
        canvas.restoreState()
        footer.drawOn(canvas, MARGIN, MARGIN - 7 - footer.wrapOn(canvas, width - 70, MARGIN)[1])
        _set_small(canvas)
        canvas.drawRightString(MARGIN + width - 6, MARGIN - 14, _("Page {page} of").format(page=page))
        canvas.doForm(last_page)
        canvas.showPage()
    canvas.beginForm(last_page)
    _set_small(canvas)
    canvas.drawString(MARGIN + width - 4, MARGIN - 14, str(page))
    canvas.endForm()


def _set_small(canvas: Canvas) -> None:
    canvas.setFont(REGULAR, SMALL.fontSize)
    canvas.setFillColor(MUTED)


def _fitted(canvas: Canvas, sheet: Sheet, width: float, height: float) -> tuple[float, list[Flowable]]:
    """The largest print at which the sheet takes one page. Failing that, full size, on as many as it takes."""
    for percent in range(100, sheet.smallest_print - 1, -5):
        scale, parts = percent / 100, list(sheet.parts())
        heights = (
            each.wrapOn(canvas, width / scale, inf)[1] + each.getSpaceBefore() + each.getSpaceAfter() for each in parts
        )
        if sum(heights) * scale <= height:
            return scale, parts
    return 1, list(sheet.parts())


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

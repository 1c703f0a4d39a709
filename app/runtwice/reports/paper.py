"""Puts sheets on paper: the page, its footer, and making a sheet fit."""

import io
import locale
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import BinaryIO

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, KeepInFrame

from runtwice import __version__
from runtwice.core.language import _
from runtwice.reports.binding import bind
from runtwice.reports.lettering import REGULAR, load_fonts
from runtwice.reports.parts import HEADING, MUTED, SMALL, text, when

MARGIN = 42
SHEETS_AT_A_TIME = 100

_LETTER_COUNTRIES = ("_US", "_CA", "_MX", "United States", "Canada", "Mexico")
_ROOM_UNDER_A_HEADING = 60


@dataclass(frozen=True, slots=True)
class Sheet:
    """One document, which starts on a page of its own."""

    name: str
    parts: list[Flowable]
    squeeze: float = 1  # up to this many pages' worth is set smaller, to keep it on one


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
    parts = _fitted(canvas, sheet, width, height)
    last_page = f"last{canvas.getPageNumber()}"  # a form, which can be filled in once the pages are counted
    page = 0
    while parts:
        page += 1
        _fill(canvas, Frame(MARGIN, MARGIN, width, height, 0, 0, 0, 0), parts)
        footer = text(
            _("{name} · printed {time} · RunTwice {version}").format(
                name=sheet.name, time=printed, version=__version__
            ),
            SMALL,
        )
        footer.drawOn(canvas, MARGIN, MARGIN - 7 - footer.wrapOn(canvas, width - 70, MARGIN)[1])
        _set_small(canvas)
        canvas.drawRightString(MARGIN + width - 10, MARGIN - 14, _("Page {page} of").format(page=page))
        canvas.doForm(last_page)
        canvas.showPage()
    canvas.beginForm(last_page)
    _set_small(canvas)
    canvas.drawString(MARGIN + width - 8, MARGIN - 14, str(page))
    canvas.endForm()


def _set_small(canvas: Canvas) -> None:
    canvas.setFont(REGULAR, SMALL.fontSize)
    canvas.setFillColor(MUTED)


def _fitted(canvas: Canvas, sheet: Sheet, width: float, height: float) -> list[Flowable]:
    needed = sum(
        part.wrapOn(canvas, width, 1e9)[1] + part.getSpaceBefore() + part.getSpaceAfter() for part in sheet.parts
    )
    if height < needed <= height * sheet.squeeze:
        return [KeepInFrame(width, height, sheet.parts, mode="shrink")]
    return list(sheet.parts)


def _fill(canvas: Canvas, frame: Frame, parts: list[Flowable]) -> None:
    """Takes from `parts` what fits on this page."""
    first = parts[0]
    while parts:
        room = frame._y - MARGIN  # type: ignore[attr-defined]
        if getattr(parts[0], "style", None) is HEADING and room < _ROOM_UNDER_A_HEADING:
            return
        if frame.add(parts[0], canvas, trySplit=1):
            del parts[0]
        elif (pieces := frame.split(parts[0], canvas)) and frame.add(pieces[0], canvas, trySplit=1):
            parts[:1] = pieces[1:]
            return
        elif parts[0] is first:
            parts[0] = KeepInFrame(0, 0, [first], mode="shrink")  # it cannot be split, and no page would hold it
        else:
            return

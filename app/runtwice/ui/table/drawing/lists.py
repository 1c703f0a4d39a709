"""Lists of headings, items and sentences. Items shrink a little to fit, and then the list turns pages, pot by pot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from runtwice.core.language import _
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.canvas import Drawing, Element, drawn
from runtwice.ui.kit.widgets.painted_text import (
    SMALLEST_AMOUNT,
    amount_width,
    band,
    draw_amount,
    draw_wrapped,
    split_across,
    wrapped_height,
)
from runtwice.ui.kit.widgets.painting import BOLD, LEFT, RIGHT, draw_box, draw_text, fitting_size, text_width
from runtwice.ui.table.drawing.buttons import ButtonDrawing
from runtwice.ui.table.view.parts import Heading, Line, ListItem, TextLine
from runtwice.ui.table.view.screen import line_name
from runtwice.wording.tone import Tone

PAGE_BACK, PAGE_ON = "page-back", "page-on"
_HEADING, _SHORTEST, _USUAL, _TALLEST, _GAP = 28, 52, 58, 116, 5


def _draw_heading(painter: QPainter, box: QRectF, heading: Heading) -> None:
    colour, box = theme.current().muted, box.adjusted(6, 2, -6, 0)
    taken = amount_width(heading.amount, box.width() / 2, SMALLEST_AMOUNT)
    draw_amount(painter, box.adjusted(box.width() / 2, 0, 0, 0), heading.amount, SMALLEST_AMOUNT, colour, RIGHT)
    text, box = heading.text.upper(), box.adjusted(0, 0, -taken - 4, 0)
    draw_text(painter, box, text, fitting_size(text, box.width(), 14, 11, BOLD), colour, BOLD, LEFT)


def _draw_item(painter: QPainter, box: QRectF, item: ListItem) -> None:
    colours = theme.current()
    ring = colours.warn if item.large else colours.focus
    draw_box(painter, box, 10, colours.raised, ring if item.chosen else None, 2)
    inner = box.adjusted(12, 0, -12, 0)
    title, figure = (min(28, int(box.height() * 0.4)), min(56, int(box.height() * 0.68))) if item.large else (18, 26)
    room = inner.width() * 0.55
    # A long amount stands beside the title alone, and leaves the whole line below to the detail.
    beside_both = text_width(item.detail, 13) <= inner.width() - amount_width(item.amount, room, figure) - 8
    figure = figure if beside_both else min(figure, title + 6)
    left = inner.adjusted(0, 0, -amount_width(item.amount, room, figure) - 8, 0)
    inner = left if beside_both else inner
    detail = fitting_size(item.detail, inner.width(), 17 if box.height() > 90 else 15, 12) if item.detail else 0
    top = (box.height() - title * 1.25 - detail * 1.3) / 2
    right = QRectF(box.right() - 12 - room, 0, room, box.height())
    draw_amount(
        painter, right if beside_both else band(right, top, title * 1.25), item.amount, figure, colours.text, RIGHT
    )
    size = fitting_size(item.title, left.width(), title, 16, BOLD)
    draw_text(painter, band(left, top, title * 1.25), item.title, size, colours.text, BOLD, LEFT)
    draw_text(painter, band(inner, top + title * 1.25, detail * 1.3), item.detail, detail, colours.muted, align=LEFT)


def _draw_text_line(painter: QPainter, box: QRectF, line: TextLine, size: int, indent: float) -> None:
    draw_text(painter, box.adjusted(6, 0, 0, 0), line.key, size, theme.current().focus, BOLD, LEFT)
    draw_wrapped(painter, box.adjusted(indent, 0, -6, 0), line.text, size, tone_colours(line.tone)[0])


class PagedList:
    """This list divides its lines into columns and pages."""

    def __init__(self, lines: Sequence[Line], area: QRectF, columns: int = 1, text: int = 16) -> None:
        self.lines, self.area, self.text = lines, area, text
        self.across = columns
        self.width = split_across(area, columns, 16)[0].width()
        longest_key = max((len(line.key) for line in lines if isinstance(line, TextLine)), default=0)
        self.key_width = 28 if longest_key < 3 else 130

        large = sum(isinstance(line, ListItem) and line.large for line in lines)
        self.tall = 0.0
        spare = area.height() + _GAP - sum(self._height(line) + _GAP for line in lines)
        self.tall = max(_SHORTEST, min(_TALLEST, spare // max(1, large)))
        self.columns = self._columns(area.height())
        if len(self.columns) > columns:
            self.columns = self._columns(area.height() - theme.TOUCH - _GAP)
        self.pages = -(-len(self.columns) // columns)

    @property
    def page_of_chosen(self) -> int | None:
        chosen = {place for place, line in enumerate(self.lines) if isinstance(line, ListItem) and line.chosen}
        return next((n // self.across for n, column in enumerate(self.columns) if chosen & set(column)), None)

    def elements(self, page: int) -> Iterator[Element]:
        shown = self.columns[page * self.across :]
        for column, box in zip(shown, split_across(self.area, self.across, 16), strict=False):
            top = 0.0
            for place in column:
                line = self.lines[place]
                live = True if isinstance(line, ListItem) and line.action else None
                yield Element(line_name(place), band(box, top, self._height(line)), self._drawing(line), live)
                top += self._height(line) + _GAP
        if self.pages > 1:
            yield from self._pager(page)

    def _pager(self, page: int) -> Iterator[Element]:
        back, on = split_across(band(self.area, self.area.height() - theme.TOUCH, theme.TOUCH), 2, _GAP)
        more = page + 1 < self.pages
        label = (_("Next ({page} of {pages}) →") if more else _("{page} of {pages}")).format(
            page=page + 1, pages=self.pages
        )
        yield Element(PAGE_BACK, back, ButtonDrawing(_("← Before"), live=page > 0), page > 0)
        yield Element(PAGE_ON, on, ButtonDrawing(label, tone=Tone.ASKING, live=more), more)

    def _columns(self, height: float) -> list[list[int]]:
        """A heading and its lines stay together, unless they are too long for any column."""
        groups: list[list[int]] = []
        for place, line in enumerate(self.lines):
            if isinstance(line, Heading) or not groups:
                groups.append([])
            groups[-1].append(place)

        def fits(places: list[int]) -> bool:
            return sum(self._height(self.lines[place]) + _GAP for place in places) - _GAP <= height

        columns: list[list[int]] = [[]]
        for group in groups:
            for part in [group] if fits(group) else [group[:2], *([place] for place in group[2:])]:
                if columns[-1] and not fits(columns[-1] + part):
                    columns.append([])
                columns[-1] += part
        return columns

    def _height(self, line: Line) -> float:
        if isinstance(line, TextLine):
            needed = wrapped_height(line.text, self.width - self._indent(line) - 6, self.text) + self.text // 4
            return min(round(needed) + 1, self.area.height() - theme.TOUCH - _HEADING - 2 * _GAP)
        return _HEADING if isinstance(line, Heading) else self.tall if line.large else _USUAL

    def _indent(self, line: TextLine) -> float:
        return self.key_width if line.key else 6

    def _drawing(self, line: Line) -> Drawing:
        if isinstance(line, TextLine):
            return drawn(f"{line.key} {line.text}".strip(), _draw_text_line, line, self.text, self._indent(line))
        if isinstance(line, Heading):
            return drawn(f"{line.text} {line.amount}".strip(), _draw_heading, line)
        words = ", ".join(filter(None, [line.title, line.amount, line.detail]))
        return drawn(words, _draw_item, replace(line, action=None))

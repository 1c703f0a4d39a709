"""The whole window: the header, the table with its dock, and the verdict over the push list.

It is laid out for 1024×600 to 1280×800. A larger window gets the same layout, magnified.
"""

from collections.abc import Iterator

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.ui.felt.drawing.table import felt_elements
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.canvas import Element, drawn
from runtwice.ui.kit.widgets.painted_text import (
    BANNER_TEXT,
    band,
    draw_banner,
    split_across,
    wrapped_height,
)
from runtwice.ui.kit.widgets.painting import BOLD, LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, fitting_size, text_width
from runtwice.ui.table.drawing.buttons import button, buttons_from_right
from runtwice.ui.table.drawing.dock import KEY_GAP, dock_elements, question_drawing
from runtwice.ui.table.drawing.lists import PagedList
from runtwice.ui.table.view.parts import Overlay
from runtwice.ui.table.view.screen import Screen
from runtwice.wording.terms import dotted

SMALLEST = QSize(1024, 600)
USUAL = QSize(1280, 800)


def _draw_panel(painter: QPainter, box: QRectF) -> None:
    draw_box(painter, box, 12, theme.current().panel)


def _draw_title(painter: QPainter, box: QRectF, name: str, details: str, status: str) -> None:
    colours, inner = theme.current(), box.adjusted(10, 0, -8, 0)
    draw_box(painter, box, 9, colours.panel)
    left = band(inner, 2, 23)
    left.setWidth(min(inner.width() * 0.6, text_width(name, 18, BOLD) + 1))
    draw_text(painter, left, name, 18, colours.text, BOLD, LEFT)
    beside = band(inner, 3, 23).adjusted(left.width() + 10, 0, 0, 0)
    draw_text(painter, beside, _("Change"), 13, colours.focus, SEMIBOLD, LEFT)
    beside.adjust(text_width(_("Change"), 13, SEMIBOLD) + 10, 0, 0, 0)
    draw_text(painter, beside, status, 13, colours.muted, align=RIGHT)
    size = fitting_size(details, inner.width(), 14, 12)
    draw_text(painter, band(inner, 24, 18), details, size, colours.muted, align=LEFT)


class TableLayout:
    """This layout places a screen's elements in a window of a given size."""

    def __init__(self, screen: Screen, size: QSize, status: str = "") -> None:
        self.screen, self.status = screen, status
        self.scale = max(1, min(size.width() / USUAL.width(), size.height() / USUAL.height()))
        width, height = int(size.width() / self.scale), int(size.height() / self.scale)
        self.gap = gap = 6 if height < 700 else 10
        whole = QRectF(0, 0, width, height).adjusted(gap + 2, gap, -gap - 2, -gap)
        self.header = band(whole, 0, theme.TOUCH)
        self.body = whole.adjusted(0, theme.TOUCH + gap, 0, 0)

        side = round(width * 0.35)
        table = self.body.adjusted(0, 0, -side - gap - 2, 0)
        self.side = self.body.adjusted(self.body.width() - side, 0, 0, 0)
        keys = 4 * max(theme.TOUCH, min(52, height // 15)) + 3 * KEY_GAP
        dock = keys + KEY_GAP + (46 if height < 700 else 54)
        self.keys = band(table, table.height() - keys, keys)
        self.dock = band(table, table.height() - dock, dock)
        self.felt = band(table, 0, table.height() - dock - gap + 2)

        self._fixed = [*self._header(), *(self._overlay(screen.overlay) if screen.overlay else self._table())]

    def elements(self, page: int) -> list[Element]:
        return [*self._fixed, *self.listed.elements(page)]

    def _header(self) -> Iterator[Element]:
        set_up, *others = self.screen.header
        buttons = list(buttons_from_right(self.screen, others, self.header))
        yield from buttons
        box = QRectF(self.header)
        box.setRight(buttons[-1].box.x() - 6)
        hand = self.screen.hand
        live = self.screen.offers(set_up.name)
        said = hand.table or _("Table"), _details(hand), self.status
        yield Element(set_up.name, box, drawn(dotted(set_up.label, *said), _draw_title, *said), live)

    def _table(self) -> Iterator[Element]:
        screen, side, gap = self.screen, self.side, self.gap
        yield from felt_elements(screen.felt, self.felt, screen.offers)
        # While chips are being pushed, the facts make way for the push list.
        pushing = screen.totals and not (screen.prompt.rows or screen.prompt.picker)
        low = theme.TOUCH + 8 if pushing and screen.facts else 0
        yield from dock_elements(screen, self.dock.adjusted(0, 0, 0, -low), self.keys.adjusted(0, 0, 0, -low))

        grounds = wrapped_height(screen.banner.words, side.width() - 28, BANNER_TEXT)
        banner = band(side, 0, 49 + round(max(19, min(grounds, 112))))
        yield Element("verdict", banner, drawn(screen.banner.read_out, draw_banner, screen.banner))
        top = banner.height() + gap
        if screen.facts:
            strip = (
                band(self.dock, self.dock.height() - theme.TOUCH, theme.TOUCH) if low else band(side, top, theme.TOUCH)
            )
            boxes = split_across(strip, len(screen.facts), KEY_GAP)
            yield from (button(screen, fact, box, 15) for fact, box in zip(screen.facts, boxes, strict=True))
            top += 0 if low else theme.TOUCH + gap

        tall = 48 if gap < 10 else 62
        main = band(side, side.height() - tall, tall)
        for choice in screen.main[:-1]:
            yield button(screen, choice, QRectF(main.x(), main.y(), 104, tall), 17)
            main.adjust(104 + gap, 0, 0, 0)
        yield button(screen, screen.main[-1], main, 22)

        panel = side.adjusted(0, top, 0, -tall - gap)
        yield Element("panel", panel, drawn("", _draw_panel), behind=True)
        self.listed = PagedList(screen.lines, panel.adjusted(8, gap - 2, -8, -8))

    def _overlay(self, overlay: Overlay) -> Iterator[Element]:
        yield Element("panel", self.body, drawn("", _draw_panel), behind=True)
        inner = self.body.adjusted(16, 12, -16, -12)
        strip = band(inner, 0, 48)
        buttons = list(buttons_from_right(self.screen, overlay.choices, strip, 17))
        yield from buttons
        strip.setRight(buttons[-1].box.x() - 8)
        yield Element("question", strip.adjusted(6, 0, 0, 0), question_drawing(overlay.title))
        area = inner.adjusted(0, 56, 0, 0)
        for text in (28, 25, 22, 20) if overlay.large else (19, 17):
            self.listed = PagedList(overlay.lines, area, overlay.columns, text)
            if self.listed.pages == 1:
                break


def _details(hand: Hand) -> str:
    chips = _("{amount} chips").format(amount=hand.money(hand.chip))
    return dotted(hand.game_label, hand.rules.title, _("time rake") if hand.time_raked else "", chips, hand.dealer)

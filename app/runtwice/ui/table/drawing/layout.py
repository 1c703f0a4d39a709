"""The whole window: the header, the table with its dock, and the verdict over the push list.

It is laid out for 1024×600 to 1280×800. A larger window gets the same layout, magnified.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.ui import theme
from runtwice.ui.table.drawing.buttons import button, buttons_from_right
from runtwice.ui.table.drawing.dock import KEY_GAP, Question, dock_pieces
from runtwice.ui.table.drawing.felt import felt_pieces
from runtwice.ui.table.drawing.ink import band, draw_wrapped, side_by_side, tone_colours, wrapped_height
from runtwice.ui.table.drawing.lists import Listed
from runtwice.ui.table.drawing.stage import Piece
from runtwice.ui.table.view.parts import Banner, Sheet
from runtwice.ui.table.view.screen import Screen
from runtwice.ui.widgets.painting import BOLD, LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, fitting_size, text_width
from runtwice.wording.tone import Tone

SMALLEST = QSize(1024, 600)
USUAL = QSize(1280, 800)

_GROUNDS = 15  # the size of the verdict's sentence


@dataclass(frozen=True, slots=True)
class Panel:
    words = ""

    def paint(self, painter: QPainter, box: QRectF) -> None:
        draw_box(painter, box, 12, theme.current().panel)


@dataclass(frozen=True, slots=True)
class Title:
    """The table's name and set-up. Tapping it changes them."""

    name: str
    details: str
    status: str

    @property
    def words(self) -> str:
        return " · ".join(filter(None, [_("Table set-up"), self.name, self.details, self.status]))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours, inner = theme.current(), box.adjusted(10, 0, -8, 0)
        draw_box(painter, box, 9, colours.panel)
        name = band(inner, 2, 23)
        name.setWidth(min(inner.width() * 0.6, text_width(self.name, 18, BOLD) + 1))
        draw_text(painter, name, self.name, 18, colours.text, BOLD, LEFT)
        beside = band(inner, 3, 23).adjusted(name.width() + 10, 0, 0, 0)
        draw_text(painter, beside, _("Change"), 13, colours.focus, SEMIBOLD, LEFT)
        beside.adjust(text_width(_("Change"), 13, SEMIBOLD) + 10, 0, 0, 0)
        draw_text(painter, beside, self.status, 13, colours.muted, align=RIGHT)
        size = fitting_size(self.details, inner.width(), 14, 12)
        draw_text(painter, band(inner, 24, 18), self.details, size, colours.muted, align=LEFT)


@dataclass(frozen=True, slots=True)
class BannerFace:
    banner: Banner

    @property
    def words(self) -> str:
        return f"{self.banner.headline}. {self.banner.words}"

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours, banner, inner = theme.current(), self.banner, box.adjusted(14, 6, -14, -8)
        ink, fill = tone_colours(banner.tone)
        draw_box(painter, box, 12, *((colours.panel, colours.line) if banner.tone is Tone.PLAIN else (fill, ink)), 2)
        size = fitting_size(banner.headline, inner.width(), 26, 16, BOLD)
        draw_text(painter, band(inner, 0, 34), banner.headline, size, ink, BOLD, LEFT)
        draw_wrapped(painter, inner.adjusted(0, 34, 0, 0), banner.words, _GROUNDS, colours.text)


class Layout:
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

        self._fixed = [*self._header(), *(self._sheet(screen.sheet) if screen.sheet else self._table())]

    def pieces(self, page: int) -> list[Piece]:
        return [*self._fixed, *self.listed.pieces(page)]

    def _header(self) -> Iterator[Piece]:
        set_up, *others = self.screen.header
        buttons = list(buttons_from_right(self.screen, others, self.header))
        yield from buttons
        box = QRectF(self.header)
        box.setRight(buttons[-1].box.x() - 6)
        hand = self.screen.hand
        live = self.screen.offers(set_up.name)
        yield Piece(set_up.name, box, Title(hand.table or _("Table"), _details(hand), self.status), live)

    def _table(self) -> Iterator[Piece]:
        screen, side, gap = self.screen, self.side, self.gap
        yield from felt_pieces(screen.felt, self.felt, screen.offers)
        # While chips are being pushed, the facts make way for the push list.
        pushing = screen.totals and not (screen.prompt.rows or screen.prompt.picker)
        low = theme.TOUCH + 8 if pushing and screen.facts else 0
        yield from dock_pieces(screen, self.dock.adjusted(0, 0, 0, -low), self.keys.adjusted(0, 0, 0, -low))

        grounds = wrapped_height(screen.banner.words, side.width() - 28, _GROUNDS)
        banner = band(side, 0, 49 + round(max(19, min(grounds, 112))))
        yield Piece("verdict", banner, BannerFace(screen.banner))
        top = banner.height() + gap
        if screen.facts:
            strip = (
                band(self.dock, self.dock.height() - theme.TOUCH, theme.TOUCH) if low else band(side, top, theme.TOUCH)
            )
            boxes = side_by_side(strip, len(screen.facts), KEY_GAP)
            yield from (button(screen, fact, box, 15) for fact, box in zip(screen.facts, boxes, strict=True))
            top += 0 if low else theme.TOUCH + gap

        tall = 48 if gap < 10 else 62
        main = band(side, side.height() - tall, tall)
        for choice in screen.main[:-1]:
            yield button(screen, choice, QRectF(main.x(), main.y(), 104, tall), 17)
            main.adjust(104 + gap, 0, 0, 0)
        yield button(screen, screen.main[-1], main, 22)

        panel = side.adjusted(0, top, 0, -tall - gap)
        yield Piece("panel", panel, Panel(), behind=True)
        self.listed = Listed(screen.lines, panel.adjusted(8, gap - 2, -8, -8))

    def _sheet(self, sheet: Sheet) -> Iterator[Piece]:
        yield Piece("panel", self.body, Panel(), behind=True)
        inner = self.body.adjusted(16, 12, -16, -12)
        strip = band(inner, 0, 48)
        buttons = list(buttons_from_right(self.screen, sheet.choices, strip, 17))
        yield from buttons
        strip.setRight(buttons[-1].box.x() - 8)
        yield Piece("question", strip.adjusted(6, 0, 0, 0), Question(sheet.title, "", False))
        area = inner.adjusted(0, 56, 0, 0)
        for text in (28, 25, 22, 20) if sheet.large else (19, 17):
            self.listed = Listed(sheet.lines, area, sheet.columns, text)
            if self.listed.pages == 1:
                break


def _details(hand: Hand) -> str:
    parts = [
        hand.game_label,
        hand.rules.title,
        _("time rake") if hand.time_raked else "",
        _("{amount} chips").format(amount=hand.money(hand.chip)),
        hand.dealer,
    ]
    return " · ".join(filter(None, parts))

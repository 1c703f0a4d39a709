"""How a seat looks. With little room, its cards take the place of its tags, and then of its amount."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from runtwice.core.language import _
from runtwice.ui.felt.model import CardSpot, SeatSpot
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.canvas import Drawing, drawn
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card
from runtwice.ui.kit.widgets.painted_text import SMALLEST_AMOUNT, band, draw_amount
from runtwice.ui.kit.widgets.painting import BOLD, LEFT, RIGHT, SEMIBOLD, draw_box, draw_pill, draw_text, text_width
from runtwice.wording.terms import seat_label

_LABEL = 18  # the height of the top line
_BUTTON = 18


def seat_drawing(seat: SeatSpot) -> Drawing:
    words = f"{seat_label(seat.number)} {seat.name}".strip()
    return PlayingSeat(seat) if seat.in_hand else drawn(words, _draw_empty_seat, seat)


def _draw_empty_seat(painter: QPainter, box: QRectF, seat: SeatSpot) -> None:
    colours = theme.current()
    draw_box(painter, box, box.width() / 2, colours.raised, colours.edge, 1.5)
    draw_text(painter, box, str(seat.number), 22, colours.text, SEMIBOLD)
    if seat.button:
        _draw_button(painter, QRectF(box.right() - _BUTTON, 0, _BUTTON, _BUTTON))


@dataclass(frozen=True, slots=True)
class PlayingSeat:
    """This drawing is of a seat that is in the hand."""

    seat: SeatSpot

    @property
    def words(self) -> str:
        seat = self.seat
        cards = [card_name(spot.card) for spot in seat.cards if spot.card]
        parts = [seat_label(seat.number), seat.name, seat.amount, *(tag.text for tag in seat.tags), *cards]
        return ", ".join(filter(None, parts))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours, seat = theme.current(), self.seat
        draw_box(painter, box, 12, colours.panel, *((colours.focus, 3) if seat.asked else (colours.edge, 1)))
        margin = 9 if box.height() > 84 else 5
        inner = box.adjusted(margin + 1, margin - 1, -margin - 1, -margin)
        pills = min(24, inner.height() - _LABEL - 23)
        above = band(inner, 0, inner.height() - (pills + 4 if pills >= 18 else 0))
        card_width = min(above.height(), 60) * CARD_SHAPE + 3
        spare = inner.width() - max(text_width(seat.amount, SMALLEST_AMOUNT, BOLD), 52) - 4
        if pills >= 18 and spare >= len(seat.cards) * min(card_width, 27):
            cards_width = min(spare, len(seat.cards) * card_width)
            self._cards(painter, QRectF(above.right() - cards_width, above.y() + 1, cards_width, above.height() - 1))
            left = above.adjusted(0, 0, -cards_width - 2, 0)
            self._label(painter, left)
            draw_amount(
                painter, left.adjusted(0, _LABEL, 0, 0), seat.amount, min(30, int(left.height() - _LABEL)), colours.text
            )
            self._pills(painter, band(inner, inner.height() - pills, pills))
            return
        self._label(painter, inner.adjusted(0, 0, -self._short_tags(painter, inner), 0))
        below = inner.adjusted(0, _LABEL, 0, 0)
        if not seat.cards or below.height() >= 58:
            draw_amount(painter, band(below, 0, 24) if seat.cards else below, seat.amount, 22, colours.text)
            below.adjust(0, 25, 0, 0)
        self._cards(painter, below)

    def _label(self, painter: QPainter, box: QRectF) -> None:
        seat, line = self.seat, band(box, 0, _LABEL)
        if seat.button:
            _draw_button(painter, QRectF(line.x(), line.y(), _BUTTON, _BUTTON))
            line.adjust(_BUTTON + 3, 0, 0, 0)
        words = seat_label(seat.number)
        room = line.width() - text_width(words, 14, SEMIBOLD)
        words = str(seat.number) if room < 0 else f"{words} · {seat.name}" if seat.name and room > 28 else words
        draw_text(painter, line, words, 14, theme.current().muted, SEMIBOLD, LEFT)

    def _pills(self, painter: QPainter, box: QRectF) -> None:
        texts = [tag.text for tag in self.seat.tags]
        if sum(text_width(text, 13, SEMIBOLD) + 18 for text in texts) > box.width() + 4:
            texts[1:] = [tag.short for tag in self.seat.tags[1:]]
        left = box.x()
        for tag, text in zip(self.seat.tags, texts, strict=True):
            pill = QRectF(left, box.y(), text_width(text, 13, SEMIBOLD) + 14, box.height())
            draw_pill(painter, pill, text, tag.tone)
            left = pill.right() + 4

    def _short_tags(self, painter: QPainter, box: QRectF) -> float:
        """On the top line, from the right. Gives the width that they took."""
        line = band(box, 0, _LABEL)
        for tag in reversed(self.seat.tags):
            draw_text(painter, line, tag.short, 13, tone_colours(tag.tone)[0], SEMIBOLD, RIGHT)
            line.adjust(0, 0, -text_width(tag.short, 13, SEMIBOLD) - 4, 0)
        return box.width() - line.width()

    def _cards(self, painter: QPainter, box: QRectF) -> None:
        if cards := self.seat.cards:
            step = min(box.width() / len(cards), box.height() * CARD_SHAPE + 3)
            gap = 3 if step > 26 else 1
            for place, spot in enumerate(cards):
                draw_spot(painter, QRectF(box.x() + place * step + gap, box.y(), step - gap, box.height()), spot)


def draw_spot(painter: QPainter, box: QRectF, spot: CardSpot, *, on_felt: bool = False) -> None:
    colours = theme.current()
    radius = box.width() * 0.13
    if spot.card and not spot.typed:
        draw_card(painter, box, spot.card, lit=spot.lit, dimmed=spot.dimmed)
    elif spot.cursor:
        draw_box(painter, box, radius, colours.focus_fill)
        draw_text(painter, box, spot.typed or "?", round(box.width() * 0.6), colours.focus, BOLD)
    else:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colours.on_felt_muted if on_felt else colours.edge), 1, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    if spot.cursor:
        draw_box(painter, box.adjusted(-1, -1, 1, 1), radius, None, colours.focus, 3)


def _draw_button(painter: QPainter, box: QRectF) -> None:
    draw_box(painter, box, _BUTTON / 2, theme.CARD_FACE, theme.current().edge)
    draw_text(painter, box, _("D"), 12, theme.SUIT_COLOURS["s"], BOLD)

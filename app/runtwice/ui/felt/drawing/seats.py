"""How a seat looks. With little room, its tags are cut short and its amount goes up beside its number."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from runtwice.core.language import _
from runtwice.output.terms import seat_label
from runtwice.ui.felt.model import CardSpot, SeatSpot
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.canvas import Drawing, drawn
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card
from runtwice.ui.kit.widgets.painted_text import SMALLEST_AMOUNT, band, draw_amount
from runtwice.ui.kit.widgets.painting import (
    BOLD,
    CENTRE,
    LEFT,
    RIGHT,
    SEMIBOLD,
    draw_box,
    draw_pill,
    draw_text,
    text_width,
)

_LABEL = 18  # the height of the top line
_TOP = 22  # and its height when the amount is on it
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
        wins = _("gets {share}").format(share=seat.wins) if seat.wins else ""
        parts = [seat_label(seat.number), seat.name, seat.amount, wins, *(tag.text for tag in seat.tags), *cards]
        return ", ".join(filter(None, parts))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours, seat = theme.current(), self.seat
        ring = (colours.focus, 3) if seat.asked else (colours.winning, 3) if seat.wins else (colours.edge, 1)
        draw_box(painter, box, 12, colours.panel, *ring)
        margin = 8 if box.height() > 96 else 5
        inner = box.adjusted(margin + 1, margin - 1, -margin - 1, -margin)
        spare = inner.width() - max(text_width(seat.amount, SMALLEST_AMOUNT, BOLD), 58) - 4
        foot = min(30 if seat.wins else 24, inner.height() - 50) if seat.cards or seat.amount else 26
        if foot >= 18 and spare >= len(seat.cards) * 27:
            self._paint_roomy(painter, inner.adjusted(0, 0, 0, -foot - 3), spare)
            self._foot(painter, band(inner, inner.height() - foot, foot))
        else:
            self._paint_tight(painter, inner)

    def _paint_roomy(self, painter: QPainter, box: QRectF, spare: float) -> None:
        """The cards stand beside the number and the amount."""
        seat = self.seat
        cards = min(spare, len(seat.cards) * (min(box.height(), 60) * CARD_SHAPE + 3))
        self._cards(painter, QRectF(box.right() - cards, box.y() + 1, cards, box.height() - 1))
        left = box.adjusted(0, 0, -cards - 2, 0)
        if seat.amount:
            self._label(painter, band(left, 0, _LABEL))
            below = left.adjusted(0, _LABEL, 0, 0)
            colours = theme.current()  # once there is a push, the bet must not be taken for it
            size, colour = (
                (SMALLEST_AMOUNT, colours.muted) if seat.wins else (min(30, int(below.height())), colours.text)
            )
            draw_amount(painter, below, seat.amount, size, colour)
        else:
            name = _LABEL if seat.name else 0
            self._label(painter, left.adjusted(0, 0, 0, -name), 24 if left.width() > 100 else 18, named=False)
            line = band(left, left.height() - name, name)
            draw_text(painter, line, seat.name, 14, theme.current().muted, SEMIBOLD, LEFT)

    def _paint_tight(self, painter: QPainter, box: QRectF) -> None:
        """The amount shares the top line, and the cards have the width. What is won comes before what was bet."""
        seat, top, below = self.seat, band(box, 0, _TOP), box.adjusted(0, _TOP + 1, 0, 0)
        has_foot = not seat.cards or below.height() >= 50
        figure = seat.amount if has_foot or not seat.wins else seat.wins
        taken = min(text_width(figure, SMALLEST_AMOUNT, BOLD) + 2, top.width() - 20 - _BUTTON * seat.button)
        colour = theme.current().text if figure == seat.amount else theme.current().warn
        draw_amount(painter, top.adjusted(top.width() - taken, 0, 0, 0), figure, SMALLEST_AMOUNT, colour, RIGHT)
        top.adjust(0, 0, -taken - 3, 0)
        if has_foot:
            foot = min(24, below.height() - 31 * bool(seat.cards))
            self._foot(painter, band(below, below.height() - foot, foot))
            below.adjust(0, 0, 0, -foot - 2)
        else:
            self._short_tags(painter, top)
        self._label(painter, top)
        self._cards(painter, below)

    def _label(self, painter: QPainter, line: QRectF, size: int = 14, *, named: bool = True) -> None:
        seat, colours = self.seat, theme.current()
        if seat.button:
            _draw_button(painter, QRectF(line.x(), line.center().y() - _BUTTON / 2, _BUTTON, _BUTTON))
            line = line.adjusted(_BUTTON + 3, 0, 0, 0)
        words = seat_label(seat.number)
        room = line.width() - text_width(words, size, SEMIBOLD)
        words = (
            str(seat.number) if room < 0 else f"{words} · {seat.name}" if named and seat.name and room > 28 else words
        )
        draw_text(painter, line, words, size, colours.text if size > 14 else colours.muted, SEMIBOLD, LEFT)

    def _foot(self, painter: QPainter, box: QRectF) -> None:
        """What the seat wins, or until then its tags, as many of them in full as there is room for."""
        colours, seat = theme.current(), self.seat
        if seat.wins:
            draw_box(painter, box, 7, colours.winning)
            size = max(SMALLEST_AMOUNT, int(box.height() - 5))
            draw_amount(painter, box.adjusted(4, 0, -4, 0), seat.wins, size, colours.on_alert, CENTRE)
            return
        texts = [tag.text for tag in seat.tags]
        for place in reversed(range(len(texts))):
            if sum(text_width(text, 13, SEMIBOLD) + 15 for text in texts) > box.width() + 3:
                texts[place] = seat.tags[place].short
        left = box.x()
        for tag, text in zip(seat.tags, texts, strict=True):
            pill = QRectF(left, box.y(), text_width(text, 13, SEMIBOLD) + 12, box.height())
            if pill.right() <= box.right() + 4:
                draw_pill(painter, pill, text, tag.tone)
            left = pill.right() + 3

    def _short_tags(self, painter: QPainter, line: QRectF) -> None:
        """From the right of the line, which is shortened by what they take. The seat's number keeps its room."""
        for tag in reversed(self.seat.tags):
            if (width := text_width(tag.short, 13, SEMIBOLD) + 4) < line.width() - 18 - _BUTTON * self.seat.button:
                draw_text(painter, line, tag.short, 13, tone_colours(tag.tone)[0], SEMIBOLD, RIGHT)
                line.adjust(0, 0, -width, 0)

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

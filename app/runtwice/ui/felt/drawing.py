"""Drawing the table as the dealer sees it: seat 1 at the left hand, and the rest clockwise."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from runtwice.core.games import FULL_BOARD
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.result import Award, Result, Share
from runtwice.output.terms import seat_label
from runtwice.ui.felt.model import CardSpot, Felt, FeltMarks, SeatSpot, cards_in, felt_of, slot_name, slots_of
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.canvas import Drawing, Element, drawn
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    CENTRE,
    LEFT,
    RIGHT,
    SEMIBOLD,
    SMALLEST_AMOUNT,
    Lettering,
    band,
    draw_amount,
    draw_box,
    draw_pill,
    draw_text,
    draw_wrapped,
    fitting_size,
    smooth_painter,
    text_width,
    wrapped_height,
)

SEAT_LABEL = 20  # the largest size of a seat's name
_CHAIR = 54  # the width of an empty seat
_RAIL = 12
_DEALER = 76  # the width of the dealer's place
_POTS = 26  # the height of the line under the boards
_WIDEST_SEAT = 212
_NARROWEST_BOARD = FULL_BOARD * theme.TOUCH + 110
# For each size of table: the seats on each side of the dealer, and those opposite. There is also one at each end.
_SIDES = {2: (0, 0), 3: (0, 1), 4: (0, 2), 5: (1, 1), 6: (1, 2), 7: (1, 3), 8: (1, 4), 9: (2, 3), 10: (2, 4)}
_LABEL = 18  # the height of a seat's top line
_TOP = 22  # and its height when the amount is on it
_BUTTON = 18
_SEATS = 9  # a record does not say how many the table had
_LEAST = QSizeF(640, 360)  # with less room, the whole picture shrinks
_ROWS = 4  # a double board that is run twice
_TALLEST = 0.68  # the picture's height, as a part of its width


def _draw_cloth(painter: QPainter, box: QRectF, is_practice: bool) -> None:
    colours = theme.current()
    cloth, rail = (theme.PRACTICE_FELT, colours.alert) if is_practice else (colours.felt, colours.rail)
    draw_box(painter, box, box.height() / 2, cloth, rail, _RAIL)
    notch = QRectF(box.center().x() - _DEALER / 2 + 4, box.bottom() - 28, _DEALER - 8, 40)
    draw_box(painter, notch, 10, colours.window)
    draw_text(painter, band(notch, 4, 22), _("Practice") if is_practice else _("Dealer"), 13, colours.muted, SEMIBOLD)


def _draw_board_card(painter: QPainter, box: QRectF, spot: CardSpot) -> None:
    height = box.height() - 5
    width = min(box.width() - 5, height * 0.88)
    _draw_spot(painter, QRectF((box.width() - width) / 2, 2.5, width, height), spot, on_felt=True)


def _draw_board_label(painter: QPainter, box: QRectF, title: str, winner: str) -> None:
    colours = theme.current()
    if not winner:
        draw_text(painter, box, title, 15, colours.on_felt_muted, SEMIBOLD, LEFT)
        return
    title_height = 18 if box.height() > 54 else 15
    top = max(0, (box.height() - 58) / 2)
    draw_text(painter, band(box, top, title_height), title, 13, colours.on_felt_muted, SEMIBOLD, LEFT)
    below = box.adjusted(0, top + title_height, 0, 0)
    lines = winner.split("\n")
    size = min(fitting_size(line, box.width(), min(17, int(below.height() / 2.4)), 10, SEMIBOLD) for line in lines)
    if lines[1:] and size > 10:  # each pot has a line, where there is room
        for place, line in enumerate(lines):
            draw_text(painter, band(below, place * size * 1.2, size * 1.2), line, size, colours.on_felt, SEMIBOLD, LEFT)
        return
    winner = ". ".join(lines)
    fits = wrapped_height(winner, box.width(), 14, SEMIBOLD) <= below.height()
    words = winner if fits else winner.partition(" · ")[0]  # the seats, without the hand
    draw_wrapped(painter, below, words, Lettering(17, 11, SEMIBOLD), colours.on_felt, Qt.AlignmentFlag.AlignTop)


def _draw_pots(painter: QPainter, box: QRectF, words: str) -> None:
    draw_amount(painter, box, words, int(box.height() - 6), theme.current().on_felt, CENTRE)


def felt_elements(felt: Felt, size: QSizeF, live: Callable[[str], bool]) -> Iterator[Element]:
    """Everything on the felt, placed. `live` says whether a tap on the element of that name does anything."""
    playing = tuple(seat.in_hand for seat in felt.seats)
    cloth, boxes, middle = _places(playing, max(2, len(felt.rows)), size.width(), size.height())
    yield Element("cloth", cloth, drawn("", _draw_cloth, felt.is_practice), behind=True)
    for seat, box in zip(felt.seats, boxes, strict=True):
        name = f"seat-{seat.number}"
        yield Element(name, box, _seat_drawing(seat), live(name), recurs=not (seat.amount or seat.cards))
    yield from _boards(felt, middle, live)


@lru_cache(maxsize=64)
def _places(playing: tuple[bool, ...], rows: int, width: float, height: float) -> tuple[QRectF, list[QRectF], QRectF]:
    """The boxes of the cloth, of each seat, and of the boards."""
    area = QRectF(0, 0, width, height)
    tall = max(64, min(108, (height - rows * (theme.TOUCH + 2) - _POTS) // 2))
    end = min(_WIDEST_SEAT, (width - max(_NARROWEST_BOARD, width * 0.54)) // 2)
    inset = min(tall / 2, 40) - _RAIL / 2
    cloth = area.adjusted(_CHAIR / 2 - _RAIL / 2, inset, _RAIL / 2 - _CHAIR / 2, -inset)
    middle = area.adjusted(_CHAIR + 4, tall + 2, -_CHAIR - 4, -tall - 2)
    boxes = []
    for in_hand, box in zip(playing, _seat_boxes(playing, area, tall, end), strict=True):
        if box.intersects(middle):  # a seat at one end of the table moves the boards along
            taken = box.width() - _CHAIR
            middle.adjust(*((taken, 0, 0, 0) if box.x() < middle.x() else (0, 0, -taken, 0)))
        boxes.append(box if in_hand else _chair(box, cloth, area))
    return cloth, boxes, middle


def _seat_boxes(playing: Sequence[bool], area: QRectF, tall: float, end: float) -> Iterator[QRectF]:
    near, far = _SIDES[len(playing)]
    half = (area.width() - _DEALER) / 2
    bottom, middle = area.bottom() - tall, area.center().y() - tall / 2
    yield from reversed(_along(playing[:near][::-1], QRectF(area.x(), bottom, half, tall), area.width() * 0.04, 0))
    yield QRectF(area.x(), middle, end if playing[near] else _CHAIR, tall)
    yield from _along(playing[near + 1 : near + 1 + far], band(area, 0, tall), area.width() * 0.07, area.width() * 0.07)
    width = end if playing[near + 1 + far] else _CHAIR
    yield QRectF(area.right() - width, middle, width, tall)
    strip = QRectF(area.right() - half, bottom, half, tall)
    yield from reversed(_along(playing[near + 2 + far :][::-1], strip, 0, area.width() * 0.04))


def _along(playing: Sequence[bool], strip: QRectF, before: float, after: float) -> list[QRectF]:
    """Boxes for the seats along one side, from left to right, each as near its own place as its neighbours allow."""
    room = strip.width() - 6 * (len(playing) - 1) - _CHAIR * playing.count(False)
    widths = [min(_WIDEST_SEAT, room // sum(playing)) if in_hand else _CHAIR for in_hand in playing]
    step = (strip.width() - before - after) / max(1, len(playing))
    free, boxes = strip.x(), []
    for place, width in enumerate(widths):
        last = strip.right() - sum(each + 6 for each in widths[place:]) + 6
        left = max(free, min(last, strip.x() + before + step * (place + 0.5) - width / 2))
        boxes.append(QRectF(left, strip.y(), width, strip.height()))
        free = left + width + 6
    return boxes


def _chair(place: QRectF, cloth: QRectF, area: QRectF) -> QRectF:
    """An empty seat sits on the rail, as far as its place allows."""
    radius = (cloth.height() - _RAIL) / 2
    past_the_straight = max(0, abs(place.center().x() - area.center().x()) - (cloth.width() - cloth.height()) / 2)
    rise = sqrt(max(0, radius**2 - past_the_straight**2))
    offset = place.center().y() - area.center().y()
    top = area.center().y() + (0 if abs(offset) < 1 else rise if offset > 0 else -rise) - _CHAIR / 2
    return QRectF(place.x(), max(place.y(), min(top, place.bottom() - _CHAIR)), _CHAIR, _CHAIR)


def _boards(felt: Felt, area: QRectF, live: Callable[[str], bool]) -> Iterator[Element]:
    """The cards that are out stand at the left, and each run has a row beside them."""
    rows = max(1, len(felt.rows)) if felt.shared or felt.rows else 0
    tall = max(theme.TOUCH, min(82, (area.height() - _POTS) // max(1, rows)))
    wide = max(theme.TOUCH, min(round(tall * CARD_SHAPE), (area.width() - 130) // FULL_BOARD))
    tall = min(tall, round(wide / CARD_SHAPE) + 4)
    pots = min(32, area.height() - rows * tall)
    top = area.y() + (area.height() - rows * tall - pots) // 2
    label = min(236, area.width() - wide * FULL_BOARD) if felt.rows else 0
    left = area.x() + (area.width() - wide * FULL_BOARD - label) // 2

    def card(spot: CardSpot, y: float) -> Element:
        name = slot_name(spot.slot)
        box = QRectF(left + spot.slot.place * wide, y, wide, tall)
        words = card_name(spot.card) if spot.card else _("Empty place for a board card")
        return Element(name, box, drawn(words, _draw_board_card, spot), live(name), recurs=True)

    yield from (card(spot, top + (rows - 1) * tall // 2) for spot in felt.shared)
    for place, row in enumerate(felt.rows):
        yield from (card(spot, top + place * tall) for spot in row.cards)
        box = QRectF(left + wide * FULL_BOARD + 8, top + place * tall, label - 8, tall)
        said = drawn(f"{row.title} {row.winner}".strip(), _draw_board_label, row.title, row.winner)
        yield Element(f"board-label-{place}", box, said)
    if felt.pots:
        words = next((w for w in felt.pots if text_width(w, SMALLEST_AMOUNT, BOLD) <= area.width()), felt.pots[-1])
        yield Element("pots", QRectF(area.x(), top + rows * tall, area.width(), pots), drawn(words, _draw_pots, words))


def _seat_drawing(seat: SeatSpot) -> Drawing:
    words = f"{seat_label(seat.number)} {seat.name}".strip()
    return PlayingSeat(seat) if seat.in_hand else drawn(words, _draw_empty_seat, seat)


def _draw_empty_seat(painter: QPainter, box: QRectF, seat: SeatSpot) -> None:
    colours = theme.current()
    draw_box(painter, box, box.width() / 2, colours.raised, colours.edge, 1.5)
    draw_text(painter, box, str(seat.number), SEAT_LABEL, colours.text, SEMIBOLD)
    if seat.button:
        _draw_button(painter, QRectF(box.right() - _BUTTON, 0, _BUTTON, _BUTTON))


@dataclass(frozen=True, slots=True)
class PlayingSeat:
    """The drawing of a seat that is in the hand."""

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
        if seat.asked or seat.wins or seat.pushed_to:
            draw_box(painter, box, 12, colours.panel, colours.focus if seat.asked else colours.winning, 3)
        else:
            draw_box(painter, box, 12, colours.panel, colours.edge, 1)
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
            if seat.wins:  # the bet must not be taken for the push
                draw_amount(painter, below, seat.amount, SMALLEST_AMOUNT, theme.current().muted)
            else:
                draw_amount(painter, below, seat.amount, min(30, int(below.height())), theme.current().text)
        else:
            name = _LABEL if seat.name else 0
            self._label(painter, left.adjusted(0, 0, 0, -name), SEAT_LABEL if left.width() > 100 else 17, named=False)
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
        words = words if text_width(words, size, BOLD) + size <= line.width() else str(seat.number)
        width, height = text_width(words, size, BOLD) + size * 0.7, min(line.height(), size * 1.4)
        plate = QRectF(line.x(), line.center().y() - height / 2, width, height)
        draw_seat_plate(painter, plate, seat.number, words, size)
        if named and (rest := line.adjusted(width + 4, 0, 0, 0)).width() > 24:
            draw_text(painter, rest, seat.name, size, colours.muted, SEMIBOLD, LEFT)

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
        """Draws the tags at the right of the line, and shortens the line by what they take."""
        for tag in reversed(self.seat.tags):
            if (width := text_width(tag.short, 13, SEMIBOLD) + 4) < line.width() - 18 - _BUTTON * self.seat.button:
                draw_text(painter, line, tag.short, 13, tone_colours(tag.tone)[0], SEMIBOLD, RIGHT)
                line.adjust(0, 0, -width, 0)

    def _cards(self, painter: QPainter, box: QRectF) -> None:
        if cards := self.seat.cards:
            step = min(box.width() / len(cards), box.height() * CARD_SHAPE + 3)
            gap = 3 if step > 26 else 1
            for place, spot in enumerate(cards):
                _draw_spot(painter, QRectF(box.x() + place * step + gap, box.y(), step - gap, box.height()), spot)


def draw_seat_plate(painter: QPainter, box: QRectF, seat: int, words: str, pixels: int) -> None:
    """Draws a seat's name on its own colour."""
    draw_box(painter, box, min(8, box.height() / 4), theme.seat_colour(seat))
    draw_text(painter, box, words, pixels, theme.ON_SEAT, BOLD)


def _draw_spot(painter: QPainter, box: QRectF, spot: CardSpot, *, on_felt: bool = False) -> None:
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


class TablePicture(QWidget):
    """Paints a stored hand on the felt."""

    def __init__(self) -> None:
        super().__init__()
        self._felt: Felt | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_hand(self, hand: Hand, result: Result | None, lit: Award | Share | None = None) -> None:
        cards = cards_in(hand)  # a mucked hand's too
        slots = sorted({*cards, *slots_of(hand, len(hand.runs))})
        marks = FeltMarks(slots=slots, cards=cards, lit=lit.cards if lit else (), run=lit.run if lit else 1, rows=_ROWS)
        # A ruling's one pot was won on no board.
        self._felt = felt_of(hand, None if result and result.by_ruling else result, _SEATS, marks)
        self.setAccessibleName(". ".join(filter(None, (element.drawing.words for element in self._elements(_LEAST)))))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(1, self.width() / _LEAST.width(), self.height() / _LEAST.height())
        scale = max(scale, min(self.width() / 860, self.height() / 480))
        width = self.width() / scale
        size = QSizeF(width, min(self.height() / scale, width * _TALLEST))
        with smooth_painter(self) as painter:
            painter.scale(scale, scale)
            painter.translate(0, (self.height() / scale - size.height()) / 2)
            for element in self._elements(size):
                painter.save()
                painter.translate(element.box.topLeft())
                element.drawing.paint(painter, QRectF(0, 0, element.box.width(), element.box.height()))
                painter.restore()

    def _elements(self, size: QSizeF) -> list[Element]:
        if self._felt is None:
            return []
        return list(felt_elements(self._felt, size, lambda _name: False))

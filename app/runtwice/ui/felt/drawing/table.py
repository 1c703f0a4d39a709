"""The table as the dealer sees it: seat 1 at the left hand, and the rest clockwise."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import sqrt

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from runtwice.core.games import FULL_BOARD
from runtwice.core.language import _
from runtwice.ui.felt.drawing.seats import draw_spot, seat_drawing
from runtwice.ui.felt.model import CardSpot, Felt
from runtwice.ui.felt.slots import slot_name
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.canvas import Element, drawn
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name
from runtwice.ui.kit.widgets.fitting import Lettering, wrapped_height
from runtwice.ui.kit.widgets.painted_text import SMALLEST_AMOUNT, band, draw_amount, draw_wrapped
from runtwice.ui.kit.widgets.painting import BOLD, CENTRE, LEFT, SEMIBOLD, draw_box, draw_text, text_width

_CHAIR = 54  # an empty seat
_RAIL = 12
_DEALER = 76
_POTS = 26
_WIDEST_SEAT = 212
_NARROWEST_BOARD = FULL_BOARD * theme.TOUCH + 110
# For each size of table: the seats on each side of the dealer, at each end, and opposite.
_ROUND = {
    2: (0, 1, 0),
    3: (0, 1, 1),
    4: (0, 1, 2),
    5: (1, 1, 1),
    6: (1, 1, 2),
    7: (1, 1, 3),
    8: (1, 1, 4),
    9: (2, 1, 3),
    10: (2, 1, 4),
}


def _draw_cloth(painter: QPainter, box: QRectF) -> None:
    colours = theme.current()
    draw_box(painter, box, box.height() / 2, colours.felt, colours.rail, _RAIL)
    notch = QRectF(box.center().x() - _DEALER / 2 + 4, box.bottom() - 28, _DEALER - 8, 40)
    draw_box(painter, notch, 10, colours.window)
    draw_text(painter, band(notch, 4, 22), _("Dealer"), 13, colours.muted, SEMIBOLD)


def _draw_board_card(painter: QPainter, box: QRectF, spot: CardSpot) -> None:
    height = box.height() - 5
    width = min(box.width() - 5, height * 0.88)
    draw_spot(painter, QRectF((box.width() - width) / 2, 2.5, width, height), spot, on_felt=True)


def _draw_board_label(painter: QPainter, box: QRectF, title: str, winner: str) -> None:
    colours = theme.current()
    if not winner:
        draw_text(painter, box, title, 15, colours.on_felt_muted, SEMIBOLD, LEFT)
        return
    title_height = 18 if box.height() > 54 else 15
    top = max(0, (box.height() - 58) / 2)
    draw_text(painter, band(box, top, title_height), title, 13, colours.on_felt_muted, SEMIBOLD, LEFT)
    below = box.adjusted(0, top + title_height, 0, 0)
    fits = wrapped_height(winner, box.width(), 14, SEMIBOLD) <= below.height()
    words = winner if fits else winner.partition(" · ")[0]  # the seats, without the hand
    draw_wrapped(painter, below, words, Lettering(17, 11, SEMIBOLD), colours.on_felt, Qt.AlignmentFlag.AlignTop)


def _draw_pots(painter: QPainter, box: QRectF, words: str) -> None:
    draw_amount(painter, box, words, int(box.height() - 6), theme.current().on_felt, CENTRE)


def felt_elements(felt: Felt, size: QSizeF, live: Callable[[str], bool]) -> Iterator[Element]:
    """`live` says whether a tap on the element of that name does anything."""
    playing = tuple(seat.in_hand for seat in felt.seats)
    cloth, boxes, middle = _places(playing, max(2, len(felt.rows)), size.width(), size.height())
    yield Element("cloth", cloth, drawn("", _draw_cloth), behind=True)
    for seat, box in zip(felt.seats, boxes, strict=True):
        name = f"seat-{seat.number}"
        yield Element(name, box, seat_drawing(seat), live(name), recurs=not (seat.amount or seat.cards))
    yield from _boards(felt, middle, live)


@lru_cache(maxsize=64)
def _places(playing: tuple[bool, ...], rows: int, width: float, height: float) -> tuple[QRectF, list[QRectF], QRectF]:
    """Of the cloth, of each seat, and of the boards."""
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
    near, _ends, far = _ROUND[len(playing)]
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
    """From left to right. Each seat stays as near its own place as its neighbours allow."""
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

"""Four-colour cards. The suits are drawn, so they look the same whatever fonts a machine has."""

from collections.abc import Collection, Sequence
from functools import cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from runtwice.core.cards import ACE, DECK, SUITS, Card
from runtwice.core.language import _
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import fill
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    draw_box,
    draw_text,
    fitting_size,
    picture_for,
    smooth_painter,
    text_width,
)

CARD_SHAPE = 0.76  # width over height
# The right half of each suit in a square of 100: where it starts, then cubic curves. The left half mirrors it.
_HALVES = {
    "s": (
        0,
        [(62, 22, 96, 38, 96, 62), (96, 84, 68, 88, 55, 72), (56, 84, 60, 93, 68, 100), (60, 100, 55, 100, 50, 100)],
    ),
    "h": (24, [(60, -6, 98, 0, 98, 29), (98, 56, 62, 76, 50, 98)]),
    "d": (0, [(62, 18, 76, 36, 92, 50), (76, 64, 62, 82, 50, 100)]),
    "c": (
        0,
        [
            (72, 0, 80, 24, 65, 39),
            (84, 30, 99, 43, 99, 59),
            (99, 85, 66, 89, 55, 68),
            (56, 84, 60, 93, 68, 100),
            (60, 100, 55, 100, 50, 100),
        ],
    ),
}


@cache
def _suit_path(suit: str) -> QPainterPath:
    top, curves = _HALVES[suit]
    halves = []
    for side in (1, -1):
        half = QPainterPath(QPointF(50, top))
        for curve in curves:
            first, second, end = (QPointF(50 + side * (curve[at] - 50), curve[at + 1]) for at in (0, 2, 4))
            half.cubicTo(first, second, end)
        halves.append(half)
    halves[0].connectPath(halves[1].toReversed())
    return halves[0]


def draw_suit(painter: QPainter, centre: QPointF, size: float, suit: str, colour: str | None = None) -> None:
    painter.save()
    painter.translate(centre.x() - size / 2, centre.y() - size / 2)
    painter.scale(size / 100, size / 100)
    painter.fillPath(_suit_path(suit), QColor(colour or theme.SUIT_COLOURS[suit]))
    painter.restore()


def draw_card(painter: QPainter, box: QRectF, card: Card, *, lit: bool = False, dimmed: bool = False) -> None:
    """Draws the rank over the suit in a tall box, and side by side in a wide one."""
    colours = theme.current()
    radius = min(box.width(), box.height()) * 0.13
    foreground = theme.SUIT_COLOURS[card.suit]
    draw_box(
        painter,
        box,
        radius,
        theme.CARD_DIMMED if dimmed else theme.CARD_FACE,
        colours.line if colours is theme.LIGHT else None,
    )
    if lit:
        ring = max(2.5, box.height() / 15)
        draw_box(painter, box.adjusted(-1, -1, 1, 1), radius, None, colours.winning, ring)
    draw_index(painter, box, card, foreground)


def draw_index(painter: QPainter, box: QRectF, card: Card, foreground: str) -> None:
    """Draws a card's rank and suit with no background."""
    middle, height = box.center(), box.height()
    if box.width() < height * 0.95:
        size = fitting_size(card.face, box.width() * 0.86, round(min(height * 0.44, box.width() * 0.8)), 6, BOLD)
        draw_text(
            painter,
            QRectF(box.x(), box.y() + height * 0.05, box.width(), height / 2),
            card.face,
            size,
            foreground,
            BOLD,
        )
        pip = min(height * 0.32, box.width() * 0.62)
        draw_suit(painter, QPointF(middle.x(), box.y() + height * 0.73), pip, card.suit, foreground)
        return
    size = round(min(height * 0.46, box.width() * 0.41))
    rank, pip = text_width(card.face, size, BOLD), size * 0.8
    left = middle.x() - (rank + pip + 2) / 2
    draw_text(painter, QRectF(left, box.y(), rank, height), card.face, size, foreground, BOLD)
    draw_suit(painter, QPointF(left + rank + 2 + pip / 2, middle.y()), pip, card.suit, foreground)


def card_name(card: Card) -> str:
    """Names a card for a screen reader, as in `queen of hearts`."""
    rank = {11: _("jack"), 12: _("queen"), 13: _("king"), 14: _("ace")}.get(card.rank, card.face)
    suit = {"s": _("spades"), "h": _("hearts"), "d": _("diamonds"), "c": _("clubs")}[card.suit]
    return _("{rank} of {suit}").format(rank=rank, suit=suit)


class CardRow(QWidget):
    """Cards side by side. If any are lit, the others are dimmed."""

    def __init__(self, cards: Sequence[Card] = (), height: int = 56, lit: Collection[Card] = ()) -> None:
        super().__init__()
        self._height = height
        self._step = round(height * CARD_SHAPE) + 4
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_cards(cards, lit)

    def set_cards(self, cards: Sequence[Card], lit: Collection[Card] = ()) -> None:
        self.cards, self.lit = tuple(cards), frozenset(lit)
        self.setAccessibleName(", ".join(map(card_name, cards)))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._step * len(self.cards), self._height + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for place, card in enumerate(self.cards):
                box = QRectF(2 + place * self._step, 2, self._step - 4, self._height)
                draw_card(painter, box, card, lit=card in self.lit, dimmed=bool(self.lit) and card not in self.lit)


class CardButton(QAbstractButton):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        self._pictures: dict[tuple[bool, ...], QPixmap] = {}  # one for each state that it has been in
        self._drawn_for: object = None
        self.setObjectName(f"card-{card}")
        self.setAccessibleName(card_name(card))
        self.setMinimumSize(theme.TOUCH, theme.TOUCH)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(54, theme.TOUCH)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (wanted := (self.width(), self.height(), self.devicePixelRatioF(), theme.current())) != self._drawn_for:
            self._pictures, self._drawn_for = {}, wanted
        if (state := (self.isEnabled(), self.hasFocus(), self.isDown())) not in self._pictures:
            self._pictures[state] = picture_for(self, self._draw)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._pictures[state])

    def _draw(self, painter: QPainter) -> None:
        colours, box = theme.current(), QRectF(self.rect())
        if self.isEnabled():
            draw_card(painter, box, self.card, lit=self.hasFocus(), dimmed=self.isDown())
        else:
            draw_box(painter, box, 6, None, colours.line)
            draw_index(painter, box, self.card, colours.line if colours is theme.LIGHT else colours.edge)


class CardPicker(QWidget):
    """The whole deck as buttons, a suit to a row."""

    picked = Signal(object)  # a Card

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {card: CardButton(card) for card in DECK}
        fill(self, grid := QGridLayout())
        grid.setSpacing(4)
        for card, each in self.buttons.items():
            grid.addWidget(each, SUITS.index(card.suit), ACE - card.rank)
            each.clicked.connect(self._pick)

    def disable(self, used: Collection[Card]) -> None:
        for card, each in self.buttons.items():
            each.setEnabled(card not in used)

    def _pick(self) -> None:
        if isinstance(pressed := self.sender(), CardButton):
            self.picked.emit(pressed.card)

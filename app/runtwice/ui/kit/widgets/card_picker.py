"""The whole deck, a suit to a row, so that any card is one tap."""

from collections.abc import Collection

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from runtwice.core.cards import ACE, DECK, SUITS, Card
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import fill
from runtwice.ui.kit.widgets.cards import card_name, draw_card, draw_index
from runtwice.ui.kit.widgets.painting import draw_box, picture_for


class CardButton(QAbstractButton):
    """This button is one card of the picker."""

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
    """The picker lays out the whole deck."""

    picked = Signal(object)  # a Card

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {card: CardButton(card) for card in DECK}
        fill(self, grid := QGridLayout())
        grid.setSpacing(4)
        for card, each in self.buttons.items():
            grid.addWidget(each, SUITS.index(card.suit), ACE - card.rank)
            each.clicked.connect(self._pick)

    def offer(self, deck: Collection[Card] = DECK, used: Collection[Card] = ()) -> None:
        """A card that is used, or is not in this game's deck, cannot be picked."""
        for card, each in self.buttons.items():
            each.setEnabled(card in deck and card not in used)

    def _pick(self) -> None:
        if isinstance(pressed := self.sender(), CardButton):
            self.picked.emit(pressed.card)

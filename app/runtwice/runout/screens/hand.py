"""A player's own cards, of which two can be raised."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from runtwice.core.cards import Card
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import fill, row
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card
from runtwice.ui.kit.widgets.painting import SEMIBOLD, draw_box, draw_text, smooth_painter

KEYS = "1234567890"
_LIFT, _KEY_HEIGHT = 14, 22


class HeldCard(QAbstractButton):
    """This button is one card of the player's hand."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.card: Card | None = None
        self._key = key
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(theme.TOUCH)

    def hold(self, card: Card | None) -> None:
        self.card = card
        self.setAccessibleName(card_name(card) if card else "")
        self.setVisible(card is not None)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(82, 142)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.card:
            return
        colours = theme.current()
        height = min((self.width() - 4) / CARD_SHAPE, self.height() - _LIFT - _KEY_HEIGHT - 4)
        key = QRectF(self.width() / 2 - 14, self.height() - _KEY_HEIGHT, 28, _KEY_HEIGHT)
        box = QRectF(0, key.top() - 2 - height - (_LIFT if self.isChecked() else 0), height * CARD_SHAPE, height)
        box.moveLeft((self.width() - box.width()) / 2)
        with smooth_painter(self) as painter:
            draw_card(painter, box, self.card, lit=self.isChecked(), dimmed=not self.isEnabled())
            if self.hasFocus():
                draw_box(painter, key, 6, colours.focus_fill, colours.focus, 2)
            if self.isEnabled():
                draw_text(painter, key, self._key, 13, colours.muted, SEMIBOLD)


class HeldCards(QWidget):
    """This row shows the player's hand, and keeps which two cards are chosen."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [HeldCard(key) for key in KEYS]
        self.cards: tuple[Card, ...] = ()
        self.chosen: list[Card] = []
        fill(self, row(None, *self.buttons, None, spacing=2))
        for each in self.buttons:
            each.clicked.connect(self._toggle)

    def hold(self, cards: Sequence[Card], *, choosing: bool) -> None:
        """A choice in the making survives news of the other players."""
        if tuple(cards) != self.cards or not choosing:
            self.chosen = []
        self.cards = tuple(cards)
        if choosing and len(cards) == 2:
            self.chosen = list(cards)
        for place, each in enumerate(self.buttons):
            each.hold(cards[place] if place < len(cards) else None)
            each.setEnabled(choosing and place < len(cards))
        self._raise_chosen()

    def _toggle(self) -> None:
        if isinstance(pressed := self.sender(), HeldCard) and (card := pressed.card):
            # A third card takes the place of the one that was chosen first.
            self.chosen = [c for c in self.chosen if c != card] if card in self.chosen else [*self.chosen[-1:], card]
            self._raise_chosen()
            self.changed.emit()

    def _raise_chosen(self) -> None:
        for each in self.buttons:
            each.setChecked(each.card in self.chosen)

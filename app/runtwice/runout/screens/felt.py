"""The oval: the seats round it, and the board or the game's code in the middle."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from runtwice.core.cards import Card
from runtwice.core.language import _, ngettext
from runtwice.runout.game import FLOP, FULL_BOARD, GameView, Phase, PlayerView
from runtwice.runout.screens import words
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import fill, row
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card, draw_suit
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    LEFT,
    SEMIBOLD,
    draw_box,
    draw_pill,
    draw_text,
    fitting_size,
    smooth_painter,
)

# Everything is placed on a canvas of this size, which is then scaled to fit.
_WIDTH, _HEIGHT = 860, 540
_PLATE = QRectF(0, 0, 224, 114)
# Clockwise from the bottom, where a guest or a host sees their own seat.
_BOTTOM, _TOP = (318, 424), (318, 2)
KEYS = "1234567890"
_LIFT, _KEY_HEIGHT = 14, 22


_CORNERS = {
    1: [_BOTTOM],
    2: [_BOTTOM, _TOP],
    3: [_BOTTOM, (30, 50), (606, 50)],
    4: [_BOTTOM, (0, 213), _TOP, (636, 213)],
    5: [_BOTTOM, (0, 290), (130, 14), (506, 14), (636, 290)],
    6: [_BOTTOM, (0, 322), (0, 104), _TOP, (636, 104), (636, 322)],
}


class GameFelt(QWidget):
    """This widget paints the oval, the seats and the board."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.view: GameView | None = None
        self._bottom_seat = 0
        self._code = ""
        self._addresses: Sequence[str] = ()

    def show_view(self, view: GameView, code: str, addresses: Sequence[str]) -> None:
        self.view, self._code, self._addresses = view, code, addresses
        self._bottom_seat = (view.you or 0) if code else 0  # on one device, the seats stay where they are
        seats = [f"{player.name}: {words.standing(view, player)[0]}" for player in view.players]
        self.setAccessibleName(", ".join([*map(card_name, view.board), *seats]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (view := self.view):
            return
        colours, scale = theme.current(), min(self.width() / _WIDTH, self.height() / _HEIGHT)
        with smooth_painter(self) as painter:
            painter.translate((self.width() - _WIDTH * scale) / 2, (self.height() - _HEIGHT * scale) / 2)
            painter.scale(scale, scale)
            draw_box(painter, QRectF(40, 50, 780, 440), 220, colours.rail)
            draw_box(painter, QRectF(56, 66, 748, 408), 204, colours.felt)
            if view.phase is Phase.GATHERING:
                self._draw_code(painter)
            else:
                _draw_board(painter, view)
            for place, corner in enumerate(_CORNERS[len(view.players)]):
                player = view.players[(self._bottom_seat + place) % len(view.players)]
                _draw_seat(painter, QPointF(*corner), view, player)

    def _draw_code(self, painter: QPainter) -> None:
        colours = theme.current()
        draw_text(painter, _line(186), _("JOIN WITH THE CODE"), 15, colours.on_felt_muted, SEMIBOLD)
        for place, letter in enumerate(self._code):
            box = QRectF(243 + place * 63, 222, 58, 78)
            draw_box(painter, box, 9, theme.CARD_FACE)
            draw_text(painter, box, letter, 44, theme.SUIT_COLOURS["s"], BOLD)
        for place, address in enumerate(self._addresses[:3]):
            told = _("Address, if it is needed: {address}").format(address=address)
            draw_text(painter, _line(314 + place * 24), told, 16, colours.on_felt_muted)


def _line(top: float) -> QRectF:
    return QRectF(232, top, 396, 28)


def _draw_among(painter: QPainter, box: QRectF, card: Card, view: GameView) -> None:
    """Lit if it is in a winning five, and dimmed if there is one that it is not in."""
    winning = {each for winner in view.winners for each in winner.five}
    draw_card(painter, box, card, lit=card in winning, dimmed=bool(winning) and card not in winning)


def _draw_board(painter: QPainter, view: GameView) -> None:
    colours = theme.current()
    for place in range(FULL_BOARD):
        box = QRectF(242 + place * 75 + (8 if place >= FLOP else 0), 218, 68, 92)
        if place < len(view.board):
            _draw_among(painter, box, view.board[place], view)
        else:
            draw_box(painter, box, 9, None, colours.on_felt_muted)
            draw_text(painter, box, _("Turn") if place == FLOP else _("River"), 15, colours.on_felt_muted)
    if view.winners:
        takes = ngettext("{names} takes the point", "A point each, {count} ways", len(view.winners))
        takes = takes.format(names=words.names(view.winners), count=len(view.winners))
        draw_text(painter, _line(176), takes, 17, colours.on_felt_muted, SEMIBOLD)
        called = words.winning_hand(view)
        draw_text(painter, _line(326), called, fitting_size(called, 396, 24, 14, BOLD), colours.on_felt, BOLD)
    elif view.reshuffled:
        draw_text(painter, _line(326), _("The deck ran low: old boards are back in"), 17, colours.on_felt_muted)
    elif view.deal > 1 and not view.spent:
        draw_text(painter, _line(326), _("A new deal. The scores stand."), 17, colours.on_felt_muted)


def _draw_seat(painter: QPainter, corner: QPointF, view: GameView, player: PlayerView) -> None:
    colours = theme.current()
    painter.save()
    painter.translate(corner)
    outline = colours.winning if player.won else colours.focus if player is view.me else colours.line
    thickness = 1 if outline == colours.line else 2.5
    draw_box(painter, _PLATE, 14, colours.panel, outline, thickness)
    if view.phase is Phase.GATHERING:
        draw_text(painter, QRectF(12, 12, 200, 56), player.name, 22, colours.text, BOLD)
    else:
        size = fitting_size(player.name, 100, 16, 12, SEMIBOLD)
        draw_text(painter, QRectF(14, 10, 100, 22), player.name, size, colours.muted, SEMIBOLD, LEFT)
        draw_text(painter, QRectF(14, 32, 100, 38), str(player.score), 32, colours.text, BOLD, LEFT)
        _draw_two(painter, view, player)
    standing, tone = words.standing(view, player)
    draw_pill(painter, QRectF(12, 78, 200, 26), standing, tone, fitting_size(standing, 188, 14, 10, SEMIBOLD))
    painter.restore()


def _draw_two(painter: QPainter, view: GameView, player: PlayerView) -> None:
    for place in range(2):
        box = QRectF(118 + place * 49, 11, 45, 60)
        if place < len(player.cards):
            _draw_among(painter, box, player.cards[place], view)
        elif player.awaited or player.sitting_out:
            draw_box(painter, box, 6, None, theme.current().edge)
        else:
            _draw_back(painter, box)


def _draw_back(painter: QPainter, box: QRectF) -> None:
    blue, radius = theme.SUIT_COLOURS["d"], box.width() * 0.13
    draw_box(painter, box, radius, theme.CARD_FACE, theme.current().line)
    draw_box(painter, box.adjusted(3, 3, -3, -3), radius - 2, blue)
    draw_suit(painter, box.center(), box.width() * 0.4, "s", theme.CARD_FACE)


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

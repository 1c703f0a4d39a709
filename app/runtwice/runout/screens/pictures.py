"""What the game's screen paints: the felt, the player's hand, the news, the scores and the spent cards."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from runtwice.core.cards import ACE, DECK, RANKS, SUITS, Card
from runtwice.core.language import _, ngettext
from runtwice.output.notes import Announcement
from runtwice.runout.game import FLOP, FULL_BOARD, GameView, Phase, PlayerView
from runtwice.runout.screens import words
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import fill, row
from runtwice.ui.kit.widgets.canvas import Drawing, Picture, drawn
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card, draw_index, draw_suit
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    LEFT,
    RIGHT,
    SEMIBOLD,
    band,
    draw_banner,
    draw_box,
    draw_pill,
    draw_text,
    fitting_size,
    smooth_painter,
)

# Everything is placed on a canvas of this size, which is then scaled to fit.
_WIDTH, _HEIGHT = 860, 540
_PLATE = QRectF(0, 0, 224, 114)
KEYS = "1234567890"
_LIFT, _KEY_HEIGHT = 14, 22
_BOTTOM, _TOP = (318, 424), (318, 2)
_MARGIN, _CAPTION = 14, 36
# Clockwise from the bottom, where a guest or a host sees their own seat.
_CORNERS = {
    1: [_BOTTOM],
    2: [_BOTTOM, _TOP],
    3: [_BOTTOM, (30, 50), (606, 50)],
    4: [_BOTTOM, (0, 213), _TOP, (636, 213)],
    5: [_BOTTOM, (0, 290), (130, 14), (506, 14), (636, 290)],
    6: [_BOTTOM, (0, 322), (0, 104), _TOP, (636, 104), (636, 322)],
}


class GameFelt(Picture):
    """Shows the oval with the seats round it, and the board or the game's code in the middle."""

    def show_view(self, view: GameView, code: str, addresses: Sequence[str]) -> None:
        self.view = view
        seats = [f"{player.name}: {words.standing(view, player)[0]}" for player in view.players]
        self.show_drawing(drawn(", ".join([*map(card_name, view.board), *seats]), _draw_felt, view, code, addresses))


def _draw_felt(painter: QPainter, box: QRectF, view: GameView, code: str, addresses: Sequence[str]) -> None:
    colours, scale = theme.current(), min(box.width() / _WIDTH, box.height() / _HEIGHT)
    painter.translate((box.width() - _WIDTH * scale) / 2, (box.height() - _HEIGHT * scale) / 2)
    painter.scale(scale, scale)
    draw_box(painter, QRectF(40, 50, 780, 440), 220, colours.rail)
    draw_box(painter, QRectF(56, 66, 748, 408), 204, colours.felt)
    if view.phase is Phase.GATHERING:
        _draw_code(painter, code, addresses)
    else:
        _draw_board(painter, view)
    bottom_seat = (view.you or 0) if code else 0  # on one device, the seats stay where they are
    for place, corner in enumerate(_CORNERS[len(view.players)]):
        _draw_seat(painter, QPointF(*corner), view, view.players[(bottom_seat + place) % len(view.players)])


def _draw_code(painter: QPainter, code: str, addresses: Sequence[str]) -> None:
    colours = theme.current()
    draw_text(painter, _line(186), _("JOIN WITH THE CODE"), 15, colours.on_felt_muted, SEMIBOLD)
    for place, letter in enumerate(code):
        box = QRectF(243 + place * 63, 222, 58, 78)
        draw_box(painter, box, 9, theme.CARD_FACE)
        draw_text(painter, box, letter, 44, theme.SUIT_COLOURS["s"], BOLD)
    for place, address in enumerate(addresses[:3]):
        told = _("Address, if it is needed: {address}").format(address=address)
        draw_text(painter, _line(314 + place * 24), told, 16, colours.on_felt_muted)


def _line(top: float) -> QRectF:
    return QRectF(232, top, 396, 28)


def _draw_among(painter: QPainter, box: QRectF, card: Card, view: GameView) -> None:
    """Draws a card, lit if it is in a winning five, and dimmed if there is a winner and it is not."""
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
    if view.reshuffled:
        draw_text(painter, _line(326), _("The deck ran low: old boards are back in"), 17, colours.on_felt_muted)
    elif view.deal > 1 and not view.spent and not view.face_up:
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


class _HeldCard(QAbstractButton):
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
    """The player's hand, which keeps track of the two cards that are chosen."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [_HeldCard(key) for key in KEYS]
        self.cards: tuple[Card, ...] = ()
        self.chosen: list[Card] = []
        fill(self, row(None, *self.buttons, None, spacing=2))
        for each in self.buttons:
            each.clicked.connect(self._toggle)

    def hold(self, cards: Sequence[Card], *, choosing: bool) -> None:
        """Shows the hand. Cards already chosen stay chosen when news of the other players arrives."""
        if tuple(cards) != self.cards or not choosing:
            self.chosen = []
        self.cards = tuple(cards)
        for place, each in enumerate(self.buttons):
            each.hold(cards[place] if place < len(cards) else None)
            each.setEnabled(choosing and place < len(cards))
        self._raise_chosen()

    def _toggle(self) -> None:
        if isinstance(pressed := self.sender(), _HeldCard) and (card := pressed.card):
            # A third card takes the place of the one that was chosen first.
            self.chosen = [c for c in self.chosen if c != card] if card in self.chosen else [*self.chosen[-1:], card]
            self._raise_chosen()
            self.changed.emit()

    def _raise_chosen(self) -> None:
        for each in self.buttons:
            each.setChecked(each.card in self.chosen)


class NewsBanner(Picture):
    """Says what is happening now."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(88)

    def announce(self, news: Announcement) -> None:
        self.news = news
        self.show_drawing(drawn(news.read_out, draw_banner, news))


def _draw_panel(painter: QPainter, box: QRectF, left: str, right: str) -> QRectF:
    """Draws a box with a caption at each top corner, and gives the room inside it."""
    colours, caption = theme.current(), QRectF(_MARGIN + 4, 4, box.width() - 2 * _MARGIN - 8, _CAPTION - 4)
    draw_box(painter, box, 12, colours.panel)
    draw_text(painter, caption, left, 13, colours.muted, SEMIBOLD, LEFT)
    draw_text(painter, caption, right, 13, colours.muted, align=RIGHT)
    return box.adjusted(_MARGIN, _CAPTION, -_MARGIN, -10)


def scores_panel(view: GameView) -> Drawing:
    return drawn(", ".join(f"{player.name} {player.score}" for player in view.players), _draw_scores, view)


def _draw_scores(painter: QPainter, whole: QRectF, view: GameView) -> None:
    over = view.phase is Phase.OVER
    played = ngettext("After {count} runout", "After {count} runouts", view.runout).format(count=view.runout)
    target = _("First to {target}").format(target=view.target)
    inside = _draw_panel(painter, whole, _("FINAL STANDINGS") if over else _("SCORES"), played if over else target)
    pitch = min(68, inside.height() / len(view.players))
    for place, player in enumerate(sorted(view.players, key=lambda player: -player.score)):
        lit = player in (view.champions or view.winners)
        _draw_score(painter, band(inside, place * pitch, pitch * 0.9), player, view.target, lit=lit)


def _draw_score(painter: QPainter, box: QRectF, player: PlayerView, target: int, *, lit: bool) -> None:
    colours, size = theme.current(), round(min(18, box.height() * 0.62))
    draw_box(painter, box, min(10, box.height() / 4), colours.good_fill if lit else colours.raised)
    left = box.x() + box.width() * 0.5
    draw_text(painter, box.adjusted(12, 0, -box.width() * 0.5 - 6, 0), player.name, size, colours.text, SEMIBOLD, LEFT)
    pitch = (box.right() - 56 - left) / target
    for point in range(target):
        pip = QRectF(left + point * pitch, box.center().y() - 4, pitch - min(4, pitch / 4), 8)
        draw_box(painter, pip, min(4, pitch / 4), colours.primary if point < player.score else colours.line)
    foreground = colours.good if lit else colours.text
    draw_text(painter, box.adjusted(0, 0, -12, 0), str(player.score), round(size * 1.4), foreground, BOLD, RIGHT)


def spent_panel(view: GameView) -> Drawing:
    """Shows the whole deck, a suit to a row, with the cards that are out of play face up."""
    spent = [*view.spent, *(card for player in view.players for card in player.cards if view.face_up)]
    return drawn(_("Spent: {cards}").format(cards=", ".join(map(card_name, spent))), _draw_spent, spent, view.discards)


def _draw_spent(painter: QPainter, whole: QRectF, spent: Sequence[Card], discards: Sequence[Card]) -> None:
    inside = _draw_panel(painter, whole, _("SPENT THIS DEAL"), _("Old boards in grey"))
    width, height = inside.width() / len(RANKS), inside.height() / len(SUITS)
    for card in DECK:
        left, top = inside.x() + (ACE - card.rank) * width, inside.y() + SUITS.index(card.suit) * height
        box = QRectF(left + 1, top + 1, width - 2, height - 2)
        if card in spent or card in discards:
            draw_card(painter, box, card, dimmed=card not in spent)
        else:
            draw_index(painter, box, card, theme.current().line)

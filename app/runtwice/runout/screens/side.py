"""The column beside the felt: the news, the scores and the cards that are gone."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from runtwice.core.cards import ACE, DECK, RANKS, SUITS, Card
from runtwice.core.language import _, ngettext
from runtwice.output.notes import Announcement
from runtwice.output.text import Tone
from runtwice.runout.game import GameView, PlayerView
from runtwice.runout.screens import words
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.cards import card_name, draw_card, draw_index
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    LEFT,
    RIGHT,
    SEMIBOLD,
    draw_banner,
    draw_box,
    draw_text,
    fitting_size,
    smooth_painter,
)

_MARGIN, _CAPTION = 14, 36


class NewsBanner(QWidget):
    """This banner says what is happening now."""

    def __init__(self) -> None:
        super().__init__()
        self.news = Announcement("", "", Tone.PLAIN)
        self.setFixedHeight(88)

    def announce(self, news: Announcement) -> None:
        self.news = news
        self.setAccessibleName(news.read_out)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            draw_banner(painter, QRectF(self.rect()), self.news)


class GamePanel(QWidget):
    """A captioned box that shows something of a view."""

    def __init__(self) -> None:
        super().__init__()
        self.view: GameView | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_view(self, view: GameView) -> None:
        self.view = view
        self.setAccessibleName(self.read_out(view))
        self.update()

    def read_out(self, view: GameView) -> str:
        raise NotImplementedError

    def draw(self, painter: QPainter, inside: QRectF, view: GameView) -> None:
        raise NotImplementedError

    def caption(self, painter: QPainter, left: str, right: str) -> None:
        box = QRectF(_MARGIN + 4, 4, self.width() - 2 * _MARGIN - 8, _CAPTION - 4)
        draw_text(painter, box, left, 13, theme.current().muted, SEMIBOLD, LEFT)
        draw_text(painter, box, right, 13, theme.current().muted, align=RIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.view:
            with smooth_painter(self) as painter:
                draw_box(painter, QRectF(self.rect()), 12, theme.current().panel)
                self.draw(painter, QRectF(self.rect()).adjusted(_MARGIN, _CAPTION, -_MARGIN, -10), self.view)


class Scores(GamePanel):
    """This panel ranks the players by points."""

    def read_out(self, view: GameView) -> str:
        return ", ".join(f"{player.name} {player.score}" for player in view.players)

    def draw(self, painter: QPainter, inside: QRectF, view: GameView) -> None:
        self.caption(painter, _("SCORES"), _("First to {target}").format(target=view.target))
        pitch = min(68, inside.height() / len(view.players))
        for place, player in enumerate(sorted(view.players, key=lambda player: -player.score)):
            box = QRectF(inside.x(), inside.y() + place * pitch, inside.width(), pitch * 0.9)
            _draw_score(painter, box, player, view.target)


def _draw_score(painter: QPainter, box: QRectF, player: PlayerView, target: int) -> None:
    colours, size = theme.current(), round(min(18, box.height() * 0.62))
    draw_box(painter, box, min(10, box.height() / 4), colours.good_fill if player.won else colours.raised)
    left = box.x() + box.width() * 0.5
    draw_text(painter, box.adjusted(12, 0, -box.width() * 0.5 - 6, 0), player.name, size, colours.text, SEMIBOLD, LEFT)
    pitch = (box.right() - 56 - left) / target
    for point in range(target):
        pip = QRectF(left + point * pitch, box.center().y() - 4, pitch - min(4, pitch / 4), 8)
        draw_box(painter, pip, min(4, pitch / 4), colours.primary if point < player.score else colours.line)
    foreground = colours.good if player.won else colours.text
    draw_text(painter, box.adjusted(0, 0, -12, 0), str(player.score), round(size * 1.4), foreground, BOLD, RIGHT)


class SpentCards(GamePanel):
    """This panel shows the whole deck, a suit to a row, with the cards that are out of play face up."""

    def read_out(self, view: GameView) -> str:
        return _("Spent: {cards}").format(cards=", ".join(map(card_name, _spent(view))))

    def draw(self, painter: QPainter, inside: QRectF, view: GameView) -> None:
        self.caption(painter, _("SPENT THIS DEAL"), _("Old boards in grey"))
        colours, spent = theme.current(), _spent(view)
        width, height = inside.width() / len(RANKS), inside.height() / len(SUITS)
        for card in DECK:
            left, top = inside.x() + (ACE - card.rank) * width, inside.y() + SUITS.index(card.suit) * height
            box = QRectF(left + 1, top + 1, width - 2, height - 2)
            if card in spent or card in view.discards:
                draw_card(painter, box, card, dimmed=card not in spent)
            else:
                draw_index(painter, box, card, colours.line)


def _spent(view: GameView) -> list[Card]:
    return [*view.spent, *(card for player in view.players for card in player.cards if view.face_up)]


class Ending(GamePanel):
    """This panel names the winner, over the final standings."""

    def read_out(self, view: GameView) -> str:
        return words.ending(view).read_out

    def draw(self, painter: QPainter, inside: QRectF, view: GameView) -> None:
        played = ngettext("After {count} runout", "After {count} runouts", view.runout).format(count=view.runout)
        self.caption(painter, _("GAME OVER"), played)
        colours, headline = theme.current(), words.ending(view).headline
        top = QRectF(inside.x(), inside.y(), inside.width(), inside.height() * 0.28)
        draw_box(painter, top, 18, colours.felt, colours.winning, 3)
        draw_text(painter, top, headline, fitting_size(headline, top.width() - 40, 52, 18, BOLD), colours.on_felt, BOLD)
        pitch = min(64, (inside.height() - top.height() - 12) / len(view.players))
        for line, player in enumerate(sorted(view.players, key=lambda player: -player.score)):
            box = QRectF(inside.x(), top.bottom() + 12 + line * pitch, inside.width(), pitch - 6)
            won, size = player in view.champions, round(min(26, pitch / 2))
            draw_box(painter, box, 10, colours.good_fill if won else colours.raised)
            place = 1 + sum(other.score > player.score for other in view.players)
            points = ngettext("{count} point", "{count} points", player.score).format(count=player.score)
            box.adjust(18, 0, -18, 0)
            draw_text(painter, box, f"{place}.  {player.name}", size, colours.text, SEMIBOLD, LEFT)
            draw_text(painter, box, points, size, colours.good if won else colours.muted, BOLD, RIGHT)

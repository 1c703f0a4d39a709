"""What takes the felt's place when the game is over."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from runtwice.core.language import _, ngettext
from runtwice.runout.screens import words
from runtwice.runout.screens.side import GamePanel
from runtwice.runout.view import GameView
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.painting import BOLD, LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, fitting_size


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

"""Drawing that the parts of the table share."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from runtwice.runout.screens.words import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.cards import draw_suit
from runtwice.ui.kit.widgets.painting import draw_box


def tone_colours(tone: Tone) -> tuple[str, str]:
    """The foreground, and the fill to put behind it."""
    colours = theme.current()
    return {
        "focus": (colours.focus, colours.focus_fill),
        "good": (colours.good, colours.good_fill),
        "warn": (colours.warn, colours.warn_fill),
        "muted": (colours.muted, colours.raised),
    }[tone]


def draw_back(painter: QPainter, box: QRectF) -> None:
    blue, radius = theme.SUIT_COLOURS["d"], box.width() * 0.13
    draw_box(painter, box, radius, theme.CARD_FACE, theme.current().line)
    draw_box(painter, box.adjusted(3, 3, -3, -3), radius - 2, blue)
    draw_suit(painter, box.center(), box.width() * 0.4, "s", theme.CARD_FACE)

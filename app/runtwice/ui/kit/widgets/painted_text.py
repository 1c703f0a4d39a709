"""Painted amounts, sentences and banners that fit their boxes, and ways to divide a box."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from runtwice.output.notes import Announcement
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.fitting import Lettering, fitted
from runtwice.ui.kit.widgets.painting import BOLD, LEFT, draw_box, draw_text, fitting_size, font, text_width

SMALLEST_AMOUNT = 20
GAP = 8


def draw_amount(
    painter: QPainter, box: QRectF, amount: str, most: int, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """An amount is never cut short, and never small. One that still does not fit is set narrower."""
    size = fitting_size(amount, box.width(), most, SMALLEST_AMOUNT, BOLD)
    squeeze = box.width() / max(1, text_width(amount, size, BOLD))
    if squeeze >= 1:
        draw_text(painter, box, amount, size, colour, BOLD, align)
        return
    painter.save()
    painter.translate(box.x(), box.y())
    painter.scale(squeeze, 1)
    draw_text(painter, QRectF(0, 0, box.width() / squeeze, box.height()), amount, size, colour, BOLD, align)
    painter.restore()


def draw_wrapped(
    painter: QPainter, box: QRectF, words: str, lettering: Lettering, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    text, pixels = fitted(words, box.width(), box.height() + 1, lettering)
    painter.setFont(font(pixels, lettering.weight))
    painter.setPen(QColor(colour))
    painter.drawText(box, int(align) | int(Qt.TextFlag.TextDontClip), text)


def draw_banner(painter: QPainter, box: QRectF, said: Announcement) -> None:
    colours, inner, (foreground, fill) = theme.current(), box.adjusted(14, 6, -14, -8), tone_colours(said.tone)
    draw_box(painter, box, 12, *((colours.panel, colours.line) if said.tone is Tone.PLAIN else (fill, foreground)), 2)
    size = fitting_size(said.headline, inner.width(), 26, 16, BOLD)
    draw_text(painter, band(inner, 0, 34), said.headline, size, foreground, BOLD, LEFT)
    draw_wrapped(painter, inner.adjusted(0, 34, 0, 0), said.words, Lettering(15, 13), colours.text)


def split_across(box: QRectF, count: int, gap: float = GAP) -> list[QRectF]:
    width = (box.width() - gap * (count - 1)) / max(1, count)
    return [QRectF(box.x() + place * (width + gap), box.y(), width, box.height()) for place in range(count)]


def band(box: QRectF, top: float, height: float) -> QRectF:
    return QRectF(box.x(), box.y() + top, box.width(), height)

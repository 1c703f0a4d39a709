"""Painted amounts, sentences and banners that fit their boxes, and ways to divide a box."""

import re
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextOption

from runtwice.ui.kit import theme
from runtwice.ui.kit.notes import Announcement
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.painting import BOLD, LEFT, REGULAR, draw_box, draw_text, fitting_size, font, text_width
from runtwice.wording.tone import Tone

SMALLEST_AMOUNT = 20
GAP = 8
BANNER_TEXT = 15  # the size of the sentence under a headline

_WRAP = int(Qt.TextFlag.TextWordWrap)


def amount_width(amount: str, room: float, most: int) -> float:
    return min(room, text_width(amount, fitting_size(amount, room, most, SMALLEST_AMOUNT, BOLD), BOLD))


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


@lru_cache(maxsize=1024)
def wrapped_height(words: str, width: float, pixels: int, weight: QFont.Weight = REGULAR) -> float:
    if not words:
        return 0
    return (
        QFontMetricsF(font(pixels, weight))
        .boundingRect(QRectF(0, 0, width, 1e4), _WRAP, _cites_unbroken(words))
        .height()
    )


def wrapped_size(words: str, width: float, height: float, most: int, least: int, weight: QFont.Weight = REGULAR) -> int:
    return next(
        (size for size in range(most, least, -1) if wrapped_height(words, width, size, weight) <= height), least
    )


def draw_wrapped(
    painter: QPainter,
    box: QRectF,
    words: str,
    pixels: int,
    colour: str,
    weight: QFont.Weight = REGULAR,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """Words that people typed can be of any length, so what does not fit ends in …"""
    while len(words) > 2 and wrapped_height(words, box.width(), pixels, weight) > box.height() + 1:
        words = words[: len(words) * 9 // 10 - 1] + "…"
    option = QTextOption(align)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    painter.setFont(font(pixels, weight))
    painter.setPen(QColor(colour))
    painter.drawText(box, _cites_unbroken(words), option)


def draw_banner(painter: QPainter, box: QRectF, said: Announcement) -> None:
    colours, inner, (foreground, fill) = theme.current(), box.adjusted(14, 6, -14, -8), tone_colours(said.tone)
    draw_box(painter, box, 12, *((colours.panel, colours.line) if said.tone is Tone.PLAIN else (fill, foreground)), 2)
    size = fitting_size(said.headline, inner.width(), 26, 16, BOLD)
    draw_text(painter, band(inner, 0, 34), said.headline, size, foreground, BOLD, LEFT)
    draw_wrapped(painter, inner.adjusted(0, 34, 0, 0), said.words, BANNER_TEXT, colours.text)


def _cites_unbroken(words: str) -> str:
    return re.sub(r"\([^()]{1,30}\)", lambda cite: cite[0].replace(" ", "\N{NO-BREAK SPACE}"), words)


def split_across(box: QRectF, count: int, gap: float = GAP) -> list[QRectF]:
    width = (box.width() - gap * (count - 1)) / max(1, count)
    return [QRectF(box.x() + place * (width + gap), box.y(), width, box.height()) for place in range(count)]


def split_down(box: QRectF, count: int, gap: float = GAP) -> list[QRectF]:
    height = (box.height() - gap * (count - 1)) / max(1, count)
    return [QRectF(box.x(), box.y() + place * (height + gap), box.width(), height) for place in range(count)]


def band(box: QRectF, top: float, height: float) -> QRectF:
    return QRectF(box.x(), box.y() + top, box.width(), height)

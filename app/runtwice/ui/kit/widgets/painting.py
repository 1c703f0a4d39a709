"""Small helpers for widgets that paint themselves."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPaintDevice, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from runtwice.output.text import Tone, one_line
from runtwice.ui.kit.theme import FONT, tone_colours

REGULAR, SEMIBOLD, BOLD = QFont.Weight.Normal, QFont.Weight.DemiBold, QFont.Weight.Bold
CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_ONE_LINE = int(Qt.TextFlag.TextSingleLine) | int(Qt.TextFlag.TextDontClip)


def smooth_painter(device: QPaintDevice) -> QPainter:
    """Use it in a `with`."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


@lru_cache(maxsize=256)
def font(pixels: int, weight: QFont.Weight = REGULAR) -> QFont:
    made = QFont(FONT)
    made.setPixelSize(max(1, pixels))
    made.setWeight(weight)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that text scales evenly
    return made


@lru_cache(maxsize=256)
def _pen(colour: str | None, thickness: float = 1) -> QPen:
    return QPen(QColor(colour), thickness) if colour else QPen(Qt.PenStyle.NoPen)


@lru_cache(maxsize=256)
def _brush(colour: str | None) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


@lru_cache(maxsize=4096)
def text_width(words: str, pixels: int, weight: QFont.Weight = REGULAR) -> float:
    return QFontMetricsF(font(pixels, weight)).horizontalAdvance(words)


def fitting_size(words: str, width: float, most: int, least: int, weight: QFont.Weight = REGULAR) -> int:
    """The largest size at which the words fit on one line, but never under `least`."""
    return next((size for size in range(most, least, -1) if text_width(words, size, weight) <= width), least)


def draw_text(
    painter: QPainter,
    box: QRectF,
    words: str,
    pixels: int,
    colour: str,
    weight: QFont.Weight = REGULAR,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """One line, which ends in … if it is too long."""
    if not (words := one_line(words)):
        return
    if text_width(words, pixels, weight) > box.width() + 0.5:
        words = QFontMetricsF(font(pixels, weight)).elidedText(words, Qt.TextElideMode.ElideRight, box.width())
    painter.setFont(font(pixels, weight))
    painter.setPen(_pen(colour))
    painter.drawText(box, int(align) | _ONE_LINE, words)


def draw_box(
    painter: QPainter, box: QRectF, radius: float, fill: str | None, outline: str | None = None, thickness: float = 1
) -> None:
    """A rounded box, with its outline inside it."""
    painter.setBrush(_brush(fill))
    painter.setPen(_pen(outline, thickness))
    inset = thickness / 2 if outline else 0
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius)


def picture_for(widget: QWidget, draw: Callable[[QPainter], object]) -> QPixmap:
    """Drawn once, to be copied on every repaint."""
    picture = QPixmap(widget.size() * widget.devicePixelRatioF())
    picture.setDevicePixelRatio(widget.devicePixelRatioF())
    picture.fill(Qt.GlobalColor.transparent)
    with smooth_painter(picture) as painter:
        draw(painter)
    return picture


def draw_pill(painter: QPainter, box: QRectF, words: str, tone: Tone, pixels: int = 13) -> None:
    foreground, fill = tone_colours(tone)
    draw_box(painter, box, box.height() / 2, fill)
    draw_text(painter, box, words, pixels, foreground, SEMIBOLD)

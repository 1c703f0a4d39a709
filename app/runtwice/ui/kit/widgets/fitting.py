"""Words that fit their room: they shrink, then wrap, and at the last end in …"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPaintDevice,
    QPainter,
    QPalette,
    QPen,
    QPixmap,
    QResizeEvent,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from runtwice.output.notes import Announcement
from runtwice.output.text import Tone, one_line, visible
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import FONT, tone_colours

REGULAR, SEMIBOLD, BOLD = QFont.Weight.Normal, QFont.Weight.DemiBold, QFont.Weight.Bold
CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ONE_LINE = int(Qt.TextFlag.TextSingleLine) | int(Qt.TextFlag.TextDontClip)
Ink: TypeAlias = Tone | Literal["muted"]
SMALLEST_AMOUNT = 20
GAP = 8


def smooth_painter(device: QPaintDevice) -> QPainter:
    """Gives an antialiased painter, for use in a `with` statement."""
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
    """Finds the largest size at which the words fit on one line, but never less than `least`."""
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
    """Draws one line of text, which ends in … if it is too long."""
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
    """Draws a rounded box, with its outline inside it."""
    painter.setBrush(_brush(fill))
    painter.setPen(_pen(outline, thickness))
    inset = thickness / 2 if outline else 0
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius)


def picture_for(widget: QWidget, draw: Callable[[QPainter], object]) -> QPixmap:
    """Draws into a picture of the widget's size, which can be copied on every repaint."""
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


class Lettering(NamedTuple):
    """The largest and smallest size, in pixels, at which some words may be set."""

    most: int
    least: int
    weight: QFont.Weight = REGULAR

    def scaled(self, scale: float) -> "Lettering":
        return Lettering(round(self.most * scale), round(self.least * scale), self.weight)


@lru_cache(maxsize=256)
def line_height(pixels: int) -> int:
    return round(QFontMetricsF(font(pixels)).height() + 0.5)


@lru_cache(maxsize=2048)
def wrapped(words: str, width: float, pixels: int, weight: QFont.Weight = REGULAR) -> tuple[str, ...]:
    """Breaks words into lines. A short citation in brackets is kept on one line, and so is a seat with its number."""
    if text_width(words, pixels, weight) <= width:
        return (words,) if words else ()
    words = re.sub(r"\([^()]{1,30}\)|\bseat \d", lambda kept: kept[0].replace(" ", "\N{NO-BREAK SPACE}"), words)
    layout, option = QTextLayout(words, font(pixels, weight)), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    units, lines = words.encode("utf-16-le", "replace"), []  # Qt counts in these
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start, length = 2 * line.textStart(), 2 * line.textLength()
        lines.append(units[start : start + length].decode("utf-16-le", "replace").strip())
    layout.endLayout()
    return tuple(lines)


def wrapped_height(words: str, width: float, pixels: int, weight: QFont.Weight = REGULAR) -> int:
    return len(wrapped(words, width, pixels, weight)) * line_height(pixels)


@lru_cache(maxsize=2048)
def fitted(words: str, width: float, height: float, lettering: Lettering) -> tuple[str, int]:
    """Gives the words with line breaks, and the largest size at which they fit with no word broken."""
    most, least, weight = lettering
    words = visible(" ".join(words.split()))
    longest = max(words.split(), key=len, default="")
    for pixels in range(most, least, -1):
        whole = line_height(pixels) <= height and text_width(longest, pixels, weight) <= width
        if whole and wrapped_height(words, width, pixels, weight) <= height:
            return "\n".join(wrapped(words, width, pixels, weight)), pixels
    lines, room = list(wrapped(words, width, least, weight)), max(1, int(height // line_height(least)))
    if len(lines) > room:
        rest = " ".join(lines[room - 1 :])
        lines[room - 1 :] = [QFontMetricsF(font(least, weight)).elidedText(rest, Qt.TextElideMode.ElideRight, width)]
    return "\n".join(lines), least


class FittedLabel(QLabel):
    """A label that takes the room its layout gives it, and fits plain text to that."""

    def __init__(self, lettering: Lettering, align: Qt.AlignmentFlag = LEFT) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, alignment=align, indent=0)
        self.lettering, self.words = lettering, ""
        self._colour = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def say(self, words: str, lettering: Lettering | None = None) -> None:
        if (words, lettering or self.lettering) != (self.words, self.lettering):
            self.words, self.lettering = words, lettering or self.lettering
            self.setAccessibleName(words)
            self._refit()

    def set_ink(self, ink: Ink) -> None:
        """Sets the colour through the palette, which is far quicker than through the style sheet."""
        colour = theme.current().muted if ink == "muted" else theme.tone_colours(ink)[0]
        if colour != self._colour:
            self._colour, palette = colour, QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, colour)
            self.setPalette(palette)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def _refit(self) -> None:
        text, pixels = fitted(self.words, self.width(), self.height(), self.lettering)
        if pixels != self.font().pixelSize():
            self.setFont(font(pixels, self.lettering.weight))
        self.setText(text)


def draw_amount(
    painter: QPainter, box: QRectF, amount: str, most: int, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """Draws an amount whole. If it does not fit at the smallest size, it is squeezed narrower."""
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
    if not words:
        return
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

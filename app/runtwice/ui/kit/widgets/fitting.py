"""Words that fit their room: they shrink, then wrap, and at the last end in …"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPalette, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy

from runtwice.output.text import Tone, visible
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.painting import LEFT, REGULAR, font, text_width

Ink: TypeAlias = Tone | Literal["muted"]


class Lettering(NamedTuple):
    """Lettering gives the sizes, in pixels, between which some words may be set."""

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
    """The lines. A short citation in brackets stays on one."""
    if text_width(words, pixels, weight) <= width:
        return (words,) if words else ()
    words = re.sub(r"\([^()]{1,30}\)", lambda cite: cite[0].replace(" ", "\N{NO-BREAK SPACE}"), words)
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
    """The words with their line breaks, and the largest size at which they fit with no word broken."""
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
    """This label takes the room that its layout gives it, and fits plain text to that."""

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
        """By the palette, which is far quicker than by the style sheet."""
        colour = theme.current().muted if ink == "muted" else theme.tone_colours(ink)[0]
        if colour != self._colour:
            self._colour, palette = colour, QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, colour)
            palette.setColor(QPalette.ColorRole.ButtonText, colour)
            self.setPalette(palette)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def _refit(self) -> None:
        text, pixels = fitted(self.words, self.width(), self.height(), self.lettering)
        if pixels != self.font().pixelSize():
            self.setFont(font(pixels, self.lettering.weight))
        self.setText(text)

"""Text for a PDF: the embedded font, and the computer's own fonts for the scripts that it lacks."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz
from bidi import get_base_level, get_display
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfbase.ttfonts import TTFont, shapeStr
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas  # type: ignore[attr-defined]
from reportlab.platypus import Flowable

from runtwice.paths import bundled, expanded

REGULAR = "Inter-Regular"
BOLD = "Inter-SemiBold"
_SYSTEM_FOLDERS = (
    *(Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), "~/AppData/Local/Microsoft/Windows/Fonts"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
)
# These are tried first: they can be embedded, and an ornamental font may draw something else for a letter.
_SYSTEM_FONTS = (
    *("segoeui.ttf", "Nirmala.tt?", "msyh.ttc", "msgothic.ttc", "malgun.ttf", "LeelawUI.ttf", "seguisym.ttf"),
    *("Arial Unicode.ttf", "DejaVuSans.ttf", "NotoSans*-Regular.ttf", "Lohit-*.ttf"),
    *("wqy-*.ttc", "DroidSansFallbackFull.ttf", "NanumGothic.ttf"),
)
# This is matched against the letters' kinds, which `_kind` gives. A word is cut at 30 letters, so that it can wrap.
_WORD = re.compile(r"([RLX])(?:m*\1){0,29}m*|N(?:\.?N){0,29}|.m*")
_OPENS, _CLOSES = "\u200f", "\u200e"  # the invisible marks between which `set_apart` puts a text
# What reads in a direction of its own: a text that was set apart, a quotation, and what is between dots or on a line.
_PHRASE = re.compile(f"({_OPENS}[^{_CLOSES}]*{_CLOSES}|(?<=“)[^”{_OPENS}]*(?=”)| · |\n)")


@cache
def embedded_letters() -> frozenset[str]:
    """Registers the embedded font, and gives the letters that it has: Latin, Greek and Cyrillic."""
    regular, bold = (TTFont(name, bundled("resources") / "fonts" / f"{name}.ttf") for name in (REGULAR, BOLD))
    pdfmetrics.registerFont(regular)
    pdfmetrics.registerFont(bold)
    drawn = (chr(code) for code, glyph in regular.face.charToGlyph.items() if glyph and code <= 0xFFFF)
    return frozenset([*filter(str.isprintable, drawn), *"\t\n\xa0"])


def _system_font_with(word: str) -> str | None:
    """Finds one font to embed for the whole word, so that its letters join. reportlab embeds none past U+FFFF."""
    codes = set(map(ord, word))
    fonts = (_registered(path) for path in _installed() if max(codes) <= 0xFFFF and codes <= _codes_in(path))
    return next(filter(None, fonts), None)


def _any_font_with(word: str) -> uharfbuzz.Font | None:
    """Finds a font to trace the word's outlines from, even one that cannot be embedded."""
    codes = set(map(ord, word))
    return next((_font(path) for path in _every_font() if codes <= _codes_in(path)), None)


@cache
def _every_font() -> list[Path]:
    found = (path for folder in _SYSTEM_FOLDERS for path in expanded(folder).rglob("*.[otOT][tT][fcFC]"))
    is_drawn = (path for path in found if "Color" not in path.name and "LastResort" not in path.name)
    return sorted(is_drawn, key=lambda path: ("Sans" not in path.name, "Regular" not in path.name, path))


@cache
def _installed() -> list[Path]:
    """The fonts to embed from, in order. The last is ours, and has only the Chinese of the players' slip."""
    found = (path for name in _SYSTEM_FONTS for path in _every_font() if path.match(name))
    return [*found, bundled("resources") / "fonts" / "RunTwiceChinese.ttf"]


@cache
def _font(path: Path) -> uharfbuzz.Font:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)))


@cache
def _codes_in(path: Path) -> set[int]:
    with suppress(uharfbuzz.HarfBuzzError):
        return set(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)).unicodes)
    return set()


@cache
def _registered(path: Path) -> str | None:
    with suppress(Exception):  # a font that is damaged, or may not be embedded, is as good as absent
        pdfmetrics.registerFont(TTFont(path.stem, path))
        return path.stem
    return None


class _OutlinedWord:
    """A word drawn as filled shapes, because its font cannot be embedded."""

    def __init__(self, word: str, font: uharfbuzz.Font, size: float) -> None:
        self._word, self._font, self._size, self._scale = word, font, size, size / font.face.upem
        self._glyphs = uharfbuzz.Buffer()
        self._glyphs.add_str(word)
        self._glyphs.guess_segment_properties()
        uharfbuzz.shape(font, self._glyphs)
        self.width: float = sum(each.x_advance for each in self._glyphs.glyph_positions) * self._scale

    def draw(self, canvas: Canvas, x: float, y: float) -> None:
        # A reader that copies or searches the text gets the word in place of the space.
        canvas.addLiteral(f"/Span <</ActualText <FEFF{self._word.encode('utf-16-be').hex()}>>> BDC")
        canvas.setFont(REGULAR, self._size)
        canvas.drawString(x, y, " ", charSpace=self.width - canvas.stringWidth(" "))
        canvas.addLiteral("EMC")
        for glyph, place in zip(self._glyphs.glyph_infos, self._glyphs.glyph_positions, strict=True):
            canvas.saveState()
            canvas.transform(
                self._scale, 0, 0, self._scale, x + place.x_offset * self._scale, y + place.y_offset * self._scale
            )
            self._font.draw_glyph_with_pen(glyph.codepoint, pen := _Pen(canvas))
            if pen.at:
                canvas.drawPath(pen.path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
            canvas.restoreState()
            x += place.x_advance * self._scale


class _Pen:
    def __init__(self, canvas: Canvas) -> None:
        self.path = canvas.beginPath()
        self.at: Any = None

    def moveTo(self, point: Any) -> None:
        self.path.moveTo(*point)
        self.at = point

    def lineTo(self, point: Any) -> None:
        self.path.lineTo(*point)
        self.at = point

    def curveTo(self, first: Any, second: Any, end: Any) -> None:
        self.path.curveTo(first[0], first[1], second[0], second[1], end[0], end[1])
        self.at = end

    def qCurveTo(self, control: Any, end: Any) -> None:
        """Raises a quadratic curve to a cubic one, which is the only kind that PDF has."""
        first, second = ([(a + 2 * b) / 3 for a, b in zip(each, control, strict=True)] for each in (self.at, end))
        self.curveTo(first, second, end)

    def closePath(self) -> None:
        self.path.close()


class _Word(NamedTuple):
    text: str
    glyphs: str
    font: str
    width: float
    outlined: _OutlinedWord | None = None
    phrase: tuple[int, str] = 0, "L"  # which of its paragraph's, and the side that this reads from


class ShapedText(Flowable):
    """A paragraph with words in the computer's fonts. What none can draw is given by its number: [U+0645]."""

    def __init__(self, words: list[_Word], style: ParagraphStyle) -> None:
        super().__init__()
        self._words, self.style = words, style

    def minWidth(self) -> float:
        return max(word.width for word in self._words)

    def wrap(self, width: float, _height: float) -> tuple[float, float]:
        self._scale = min(1, width / max(1, self.minWidth()))  # rather than break a word
        self._lines: list[list[_Word]] = [[]]
        room = width / self._scale
        for word in self._words:
            if self._lines[-1] and (self._lines[-1][-1].glyphs == "\n" or (word.width > room and word.glyphs != " ")):
                self._lines.append([])
                room = width / self._scale
            self._lines[-1].append(word)
            room -= word.width
        self.width, self.height = width, len(self._lines) * self.style.leading
        return self.width, self.height

    def split(self, width: float, height: float) -> list[Flowable]:
        if not self.height:  # else keep the lines: a table asks with a width that includes its padding
            self.wrap(width, height)
        fit = sum(map(len, self._lines[:-1][: max(0, int(height / self.style.leading))]))
        return [ShapedText(part, self.style) for part in (self._words[:fit], self._words[fit:])] if fit else []

    def draw(self) -> None:
        self.canv.setFillColor(self.style.textColor)
        self.canv.scale(self._scale, 1)
        for number, line in enumerate(self._lines):
            phrases = groupby(line, attrgetter("phrase"))
            words = [word for (_number, side), own in phrases for word in _left_to_right(list(own), side, self.style)]
            x = self.width / self._scale - sum(word.width for word in words) if self.style.alignment == TA_RIGHT else 0
            y = self.height - number * self.style.leading - self.style.fontSize
            for word in words:
                if word.outlined:
                    word.outlined.draw(self.canv, x, y)
                else:
                    self.canv.setFont(word.font, self.style.fontSize)
                    self.canv.drawString(x, y, " " if word.glyphs == "\n" else word.glyphs)
                x += word.width


def shaped(text: str, style: ParagraphStyle) -> ShapedText:
    """Each phrase reads from the side of its first letter, and the phrases follow one another from the left."""
    words: list[_Word] = []
    for number, marked in enumerate(_PHRASE.split(text.replace("\t", " "))):
        if phrase := marked.replace(_OPENS, "").replace(_CLOSES, ""):
            place = number, "R" if get_base_level(phrase) else "L"
            words += (word._replace(phrase=place) for each in _split(phrase) for word in _set(each, style))
    return ShapedText(words or list(_set(" ", style)), style)


def set_apart(typed: str) -> str:
    """Marks a name or a note that has letters from the right, so that it keeps its own order inside a sentence."""
    if "R" not in map(_kind, typed):
        return typed
    return "\n".join(f"{_OPENS}{line.replace(_CLOSES, '')}{_CLOSES}" for line in typed.split("\n"))


def _left_to_right(words: list[_Word], side: str, style: ParagraphStyle) -> list[_Word]:
    """Orders the words that one line has of a phrase, by Unicode's bidirectional algorithm."""
    text = "".join(word.text for word in words)
    if (shown := str(get_display(text, base_dir=side))) == text:
        return words
    # HarfBuzz needs a word's letters in reading order, so each word is turned back.
    turned = (str(get_display(each)) if _kind(each[0]) == "R" else each for each in _split(shown))
    return [word for each in turned for word in _set(each, style)]


def _split(text: str) -> Iterator[str]:
    for found in _WORD.finditer("".join(map(_kind, text))):
        word = text[found.start() : found.end()]
        if found[0][0] == "N" and not embedded_letters().issuperset(word):
            yield from word  # HarfBuzz would turn Arabic digits round, and they read from the left
        else:
            yield word


def _set(word: str, style: ParagraphStyle) -> Iterator[_Word]:
    """Sets a word in the first font that has it, or else as its code points."""
    size, may_be_drawn = style.fontSize, _kind(word[0]) != "?"
    if embedded_letters().issuperset(word):
        yield _Word(word, word, style.fontName, stringWidth(word, style.fontName, size))
    elif may_be_drawn and (font := _system_font_with(word)):
        glyphs: Any = shapeStr(word, font, size, force=True)
        yield _Word(word, glyphs, font, sum(each.x_advance for each in glyphs.__shapeData__) * size / 1000)
    elif may_be_drawn and (shapes := _any_font_with(word)):
        outlined = _OutlinedWord(word, shapes, size)
        yield _Word(word, word, style.fontName, outlined.width, outlined)
    else:
        for piece in re.findall(r"\S+ ?", f"[{' '.join(f'U+{ord(letter):04X}' for letter in word)}]"):
            yield from _set(piece, style)


def _kind(letter: str) -> str:
    """Sorts a character for `_WORD`.

    R is a letter that reads from the right, L an embedded letter, W a word by itself, and X any other letter.
    N is a digit, m a mark, and a dot is punctuation. ? is a control character, which is never drawn.
    """
    category, direction = unicodedata.category(letter), unicodedata.bidirectional(letter)
    if category[0] == "M" or letter in "\u200c\u200d":
        return "m"
    if letter == " ":
        return letter
    if category[0] == "C" and letter != "\n":
        return "?"
    if direction == "L":
        return "L" if letter in embedded_letters() else "W" if unicodedata.east_asian_width(letter) == "W" else "X"
    return {"R": "R", "AL": "R", "EN": "N", "AN": "N", "B": "W"}.get(direction, ".")

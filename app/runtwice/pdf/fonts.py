"""Fonts, and users' text made safe to print: it is never markup, and no character of it is ever left blank."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from runtwice.paths import bundled

REGULAR = "Inter-Regular"
BOLD = "Inter-SemiBold"

# Inter has Latin, Greek and Cyrillic. For the rest, these are tried if the computer has them.
_SYSTEM_FOLDERS = (
    Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
    Path("/usr/share/fonts"),
    Path("/System/Library/Fonts"),
)
_SYSTEM_FONTS = (
    "msyh.ttc",
    "msgothic.ttc",
    "malgun.ttf",
    "LeelawUI.ttf",
    "seguisym.ttf",
    "Arial Unicode.ttf",
    "DejaVuSans.ttf",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "DroidSansFallbackFull.ttf",
    "NanumGothic.ttf",
)
_MOST_LINES = 40  # past this the lines run on, so that no note fills pages with a word on each line
_INDIC = range(0x0900, 0x0E00)


@cache
def load_fonts() -> dict[str, TTFont]:
    fonts = {name: TTFont(name, bundled("resources") / "fonts" / f"{name}.ttf") for name in (REGULAR, BOLD)}
    for font in fonts.values():
        pdfmetrics.registerFont(font)
    return fonts


def markup(words: str) -> str:
    """`words` for a reportlab paragraph. A character that no font can draw is given by its number: [U+0645]."""
    load_fonts()
    marked = escape(words) if words.isascii() and words.isprintable() else "".join(_runs(words))
    return marked.replace("\n", "<br/>" if words.count("\n") < _MOST_LINES else " ")


def _runs(words: str) -> Iterator[str]:
    for font, letters in groupby(words, _font_with):
        run = "".join(letters)
        if font is None:
            yield f"[{' '.join(f'U+{ord(letter):04X}' for letter in run)}]"
        else:
            yield escape(run) if font == REGULAR else f'<font name="{font}">{escape(run)}</font>'


@cache
def _font_with(letter: str) -> str | None:
    if letter in " \t\n":
        return REGULAR
    # Set letter by letter, a script that joins up or runs from the right would spell another name.
    needs_shaping = unicodedata.bidirectional(letter) in ("R", "AL") or ord(letter) in _INDIC
    if needs_shaping or unicodedata.category(letter).startswith("C"):
        return None
    if _has(load_fonts()[REGULAR], letter):
        return REGULAR
    fonts = filter(None, map(_system_font, _installed()))
    return next((font.fontName for font in fonts if _has(font, letter)), None)


def _has(font: TTFont, letter: str) -> bool:
    return ord(letter) <= 0xFFFF and bool(font.face.charToGlyph.get(ord(letter)))


@cache
def _installed() -> list[Path]:
    found = {path.name: path for folder in _SYSTEM_FOLDERS for path in folder.rglob("*.tt[fc]")}
    return [found[name] for name in _SYSTEM_FONTS if name in found]


@cache
def _system_font(path: Path) -> TTFont | None:
    with suppress(Exception):  # a font that is damaged, or may not be embedded, is as good as absent
        font = TTFont(path.stem.replace(" ", ""), path)
        pdfmetrics.registerFont(font)
        return font
    return None

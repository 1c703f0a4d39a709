"""The embedded font, and the computer's own for the scripts that it lacks."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import uharfbuzz
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from runtwice.paths import bundled

REGULAR = "Inter-Regular"
BOLD = "Inter-SemiBold"

_SYSTEM_FOLDERS = (Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), "/usr/share/fonts", "/System/Library/Fonts")
# Only known fonts are tried: an ornamental one may draw something else for a letter.
_SYSTEM_FONTS = (
    *("segoeui.ttf", "Nirmala.tt?", "msyh.ttc", "msgothic.ttc", "malgun.ttf", "LeelawUI.ttf", "seguisym.ttf"),
    *("Arial Unicode.ttf", "DejaVuSans.ttf", "NotoSans*-Regular.ttf", "Lohit-*.ttf"),
    *("wqy-*.ttc", "DroidSansFallbackFull.ttf", "NanumGothic.ttf"),
)


@cache
def embedded_letters() -> frozenset[str]:
    """Latin, Greek and Cyrillic. Asking for them loads the embedded font."""
    regular, bold = (TTFont(name, bundled("resources") / "fonts" / f"{name}.ttf") for name in (REGULAR, BOLD))
    pdfmetrics.registerFont(regular)
    pdfmetrics.registerFont(bold)
    drawn = (chr(code) for code, glyph in regular.face.charToGlyph.items() if glyph and code <= 0xFFFF)
    return frozenset([*filter(str.isprintable, drawn), *"\t\n\xa0"])


def system_font_with(word: str) -> str | None:
    """One font for the whole word, since letters from two would not join. reportlab embeds none past U+FFFF."""
    codes = set(map(ord, word))
    fonts = (_registered(path) for path in _installed() if max(codes) <= 0xFFFF and codes <= _codes_in(path))
    return next(filter(None, fonts), None)


@cache
def _installed() -> list[Path]:
    found = sorted(path for folder in _SYSTEM_FOLDERS for path in Path(folder).rglob("*.tt[fc]"))
    return [path for name in _SYSTEM_FONTS for path in found if path.match(name)]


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

"""The embedded font, and the computer's own for the scripts that it lacks."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import uharfbuzz
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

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


def any_font_with(word: str) -> uharfbuzz.Font | None:
    """Of whatever kind, to draw the word's outlines from. Plain sans-serif ones come first."""
    codes = set(map(ord, word))
    return next((_font(path) for path in _every_font() if codes <= _codes_in(path)), None)


@cache
def _every_font() -> list[Path]:
    found = (path for folder in _SYSTEM_FOLDERS for path in expanded(folder).rglob("*.[otOT][tT][fcFC]"))
    is_drawn = (path for path in found if "Color" not in path.name and "LastResort" not in path.name)
    return sorted(is_drawn, key=lambda path: ("Sans" not in path.name, "Regular" not in path.name, path))


@cache
def _installed() -> list[Path]:
    return [path for name in _SYSTEM_FONTS for path in _every_font() if path.match(name)]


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

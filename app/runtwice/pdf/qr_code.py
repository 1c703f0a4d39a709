"""A QR code, drawn."""

import re
from functools import lru_cache

import segno
from reportlab.platypus import Flowable

MODULE = 1.5  # points. At 150 dots to the inch that is three, which a scanner needs
_QUIET = 4  # modules of white around it


class QrCode(Flowable):
    """It is divided by the sheet's `scale`, so that it prints at one size however small the sheet is set."""

    def __init__(self, words: str, scale: float = 1) -> None:
        super().__init__()
        self._rows, self._module = _rows(words), MODULE / scale
        self.width = self.height = (len(self._rows) + 2 * _QUIET) * self._module

    def draw(self) -> None:
        self.canv.scale(self._module, self._module)
        self.canv.setFillColorRGB(0, 0, 0)
        dark = (
            f"{run.start() + _QUIET} {y + _QUIET} {len(run[0])} 1 re"
            for y, row in enumerate(reversed(self._rows))
            for run in re.finditer(b"\1+", row)
        )
        self.canv.addLiteral(" ".join([*dark, "f"]))


@lru_cache(2)
def _rows(words: str) -> list[bytes]:
    """A token is as good as random, so any mask serves, and trying all eight would take most of a sheet's time."""
    return list(map(bytes, segno.make_qr(words, error="L", mask=4).matrix))

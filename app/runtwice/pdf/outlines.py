"""A word drawn as shapes, from a font that reportlab cannot embed, such as Noto's for Chinese, Japanese and Korean."""

from typing import Any

import uharfbuzz
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas  # type: ignore[attr-defined]

from runtwice.pdf.fonts import REGULAR


class OutlinedWord:
    """It is shaped once, and can then be drawn anywhere."""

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
        """PDF has only cubic curves."""
        first, second = ([(a + 2 * b) / 3 for a, b in zip(each, control, strict=True)] for each in (self.at, end))
        self.curveTo(first, second, end)

    def closePath(self) -> None:
        self.path.close()

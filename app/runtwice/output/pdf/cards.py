"""Playing cards, drawn. The font has no suits, and drawn ones print the same everywhere."""

from collections.abc import Sequence
from typing import Final

from reportlab.lib.colors import white
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from runtwice.core.cards import Card
from runtwice.output.pdf.fonts import BOLD
from runtwice.output.pdf.parts import INK, MUTED, RED, WASH

_WIDTH, _HEIGHT, _GAP = 23, 16, 2
_INVISIBLE: Final = 3


class DrawnCards(Flowable):
    """A row of cards. The first `shared` are shaded: they were out before the board was run."""

    def __init__(self, cards: Sequence[Card], scale: float = 1, shared: int = 0) -> None:
        super().__init__()
        self._cards, self._scale, self._shared = cards, scale, shared
        self.width, self.height = len(cards) * (_WIDTH + _GAP) * scale, _HEIGHT * scale

    def draw(self) -> None:
        self.canv.scale(self._scale, self._scale)
        for place, card in enumerate(self._cards):
            _draw_card(self.canv, card, shaded=place < self._shared)
            self.canv.translate(_WIDTH + _GAP, 0)


def _draw_card(canvas: Canvas, card: Card, *, shaded: bool) -> None:
    canvas.saveState()
    canvas.setLineWidth(0.4)
    canvas.setStrokeColor(MUTED)
    canvas.setFillColor(WASH if shaded else white)
    canvas.roundRect(0, 0, _WIDTH, _HEIGHT, 2.2, fill=1)
    canvas.setFillColor(RED if card.suit in "hd" else INK)
    face = canvas.beginText(7.3 - canvas.stringWidth(card.face, BOLD, 9.5) / 2, 4.6)
    face.setFont(BOLD, 9.5)
    face.textOut(card.face)
    face.setTextRenderMode(_INVISIBLE)  # the suit's letter, for searching and for screen readers
    face.textOut(f"{card.suit} ")
    canvas.drawText(face)
    canvas.translate(17.2, 8)
    canvas.scale(3.8, 4.1)
    _draw_suit(canvas, card.suit)
    canvas.restoreState()


def _draw_suit(canvas: Canvas, suit: str) -> None:
    """Within a square from -1 to 1."""
    if suit == "d":
        _polygon(canvas, (0, 1.05), (0.85, 0), (0, -1.05), (-0.85, 0))
    elif suit == "h":
        _heart(canvas)
    else:
        _polygon(canvas, (0, 0.1), (0.32, -1), (-0.32, -1))
        if suit == "c":
            for x, y in ((0, 0.54), (-0.54, -0.18), (0.54, -0.18)):
                canvas.circle(x, y, 0.46, stroke=0, fill=1)
        else:
            canvas.translate(0, 0.2)
            canvas.scale(0.95, -0.85)
            _heart(canvas)


def _heart(canvas: Canvas) -> None:
    path = canvas.beginPath()
    path.moveTo(0, -1)
    path.curveTo(-1.9, 0.55, -0.45, 1.45, 0, 0.5)
    path.curveTo(0.45, 1.45, 1.9, 0.55, 0, -1)
    canvas.drawPath(path, stroke=0, fill=1)


def _polygon(canvas: Canvas, *corners: tuple[float, float]) -> None:
    path = canvas.beginPath()
    path.moveTo(*corners[0])
    for corner in corners[1:]:
        path.lineTo(*corner)
    path.close()
    canvas.drawPath(path, stroke=0, fill=1)

"""How a window of a given size is laid out, and how much it is magnified."""

from typing import NamedTuple

from PySide6.QtCore import QSize

SMALLEST = QSize(800, 560)
USUAL = QSize(1280, 800)
# Between the two sizes of each pair the parts stretch. Beyond them, everything is scaled.
_WIDE, _UPRIGHT = (QSize(1024, 560), USUAL), (QSize(800, 1120), USUAL.transposed())
_STEPS = 20  # so that dragging a corner does not build the screen anew at every pixel


class Shape(NamedTuple):
    """A shape is all that the screen's widgets need to know of the window when they are made."""

    scale: float
    upright: bool
    low: bool  # with no height to spare

    def px(self, length: float) -> int:
        return round(length * self.scale)

    @property
    def gap(self) -> int:
        return self.px(6 if self.low else 10)


def shape_of(size: QSize) -> Shape:
    upright = size.height() > size.width()
    shrunk, magnified = (
        min(size.width() * _STEPS // each.width(), size.height() * _STEPS // each.height()) / _STEPS
        for each in (_UPRIGHT if upright else _WIDE)
    )
    scale = min(shrunk, max(1.0, magnified))
    return Shape(scale, upright, size.height() < 700 * scale)

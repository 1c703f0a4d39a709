"""Choices as buttons, and the sizes that a window of each shape gives them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.canvas import Canvas, Element, drawn
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    CENTRE,
    RIGHT,
    SEMIBOLD,
    Lettering,
    band,
    draw_box,
    draw_text,
    draw_wrapped,
    text_width,
)
from runtwice.ui.table.steps.prompt import ENTER, Choice
from runtwice.ui.table.view.screen import Screen

Tapped: TypeAlias = Callable[[str], object]
_KEY_SIGNS = {ENTER: "⏎", "Escape": "Esc", "Delete": "Del", "Left": "←", "Right": "→", "Z": "⇧Z", "BackSpace": ""}
_SMALLEST, _TALLEST, _ROUND = 13, 120, 8
SMALLEST = QSize(800, 560)
USUAL = QSize(1280, 800)


class Face(NamedTuple):
    """Everything that a button shows of its choice."""

    name: str = ""
    label: str = ""
    detail: str = ""
    key: str = ""
    tone: Tone = Tone.PLAIN
    live: bool = False
    chosen: bool = False
    seat: int = 0


def face_of(screen: Screen, choice: Choice) -> Face:
    """How a choice's button looks. Once a keyboard has been used it shows its key, unless another choice has it."""
    live = screen.offers(choice.name)
    has_key = screen.shows_keys and live and choice.keys and screen.choice_for(choice.keys[0]) is choice
    key = choice.keys[0] if has_key else ""
    sign = "" if key == choice.label else _KEY_SIGNS.get(key, key.title())
    return Face(choice.name, choice.label, choice.detail, sign, choice.tone, live, choice.chosen, choice.seat)


def _draw_button(painter: QPainter, box: QRectF, face: Face, pixels: int, titled: bool) -> None:
    """`titled` sets the label at the left, over its detail in small print. Otherwise the detail is the larger."""
    colours = theme.current()
    ink, fill = theme.tone_colours(face.tone)
    is_solid = face.tone in (Tone.PRIMARY, Tone.ALERT)
    if face.seat and not face.detail:
        ink, fill, is_solid = theme.ON_SEAT, theme.seat_colour(face.seat), True
    if not (face.live or face.chosen):
        ink = colours.edge
        draw_box(painter, box, _ROUND, None, colours.line, 2)
    elif face.chosen and face.live:
        draw_box(painter, box, _ROUND, fill, colours.text if is_solid else ink, 3)
    else:
        draw_box(painter, box, _ROUND, fill, None if is_solid else colours.line, 2)

    inside = box.adjusted(5, 3, -5, -3)
    if titled:
        if not face.detail and text_width(face.label, _SMALLEST, BOLD) > inside.width() - 10:
            face = face._replace(key="")  # the label needs its room for a second line
        inside.adjust(5, 0 if face.detail or not face.key else 11, -5, 0)
        upper = inside.height() * 0.56 if face.detail else inside.height()
        draw_wrapped(painter, band(inside, 0, upper), face.label, Lettering(17, _SMALLEST, BOLD), ink)
        below = inside.adjusted(0, upper, 0, 0)
        draw_wrapped(painter, below, face.detail, Lettering(14, 12, SEMIBOLD), ink if is_solid else colours.muted)
    elif face.detail:
        upper = min(inside.height() * 0.42, 34)
        name = band(inside, max(0, inside.height() - 80) / 2, upper)
        if face.seat and face.live:
            draw_box(painter, name, 5, theme.seat_colour(face.seat))
        over = theme.ON_SEAT if face.seat and face.live else ink
        draw_wrapped(painter, name, face.label, Lettering(17, 12, SEMIBOLD), over, CENTRE)
        below = QRectF(inside.x(), name.bottom(), inside.width(), min(46, inside.bottom() - name.bottom()))
        draw_wrapped(painter, below, face.detail, Lettering(26, _SMALLEST, BOLD), ink, CENTRE)
    else:
        draw_wrapped(painter, inside, face.label, Lettering(pixels, _SMALLEST, SEMIBOLD), ink, CENTRE)
    corner = QRectF(box.right() - 50, 3, 44, 14)
    draw_text(painter, corner, face.key, 11, colours.muted if ink == colours.text else ink, SEMIBOLD, RIGHT)


class Buttons(Canvas):
    """Rows of buttons that share their room equally. A `snug` row is only as wide as their words."""

    def __init__(
        self, tapped: Tapped, pixels: int, scale: float, *, snug: bool = False, titled: bool = False, gap: int = 6
    ) -> None:
        super().__init__(scale)
        self.tapped.connect(tapped)
        self._pixels, self._snug, self._titled, self._gap = pixels, snug, titled, gap
        self._asked: object = None
        self.hide()

    def show_choices(self, screen: Screen, *rows: Sequence[Choice], parts: Sequence[int] = ()) -> None:
        self.show_faces(*([face_of(screen, choice) for choice in row] for row in rows), parts=parts)

    def show_faces(self, *rows: Sequence[Face], parts: Sequence[int] = ()) -> None:
        """`parts` shares the width of a single row unequally."""
        if (rows, parts) == self._asked:
            return
        self._asked = rows, parts
        if self._snug or self._titled:
            parts = [self._width_for(face) for face in rows[0]]
        self._lay_out = partial(self._elements, rows, parts)  # now, since showing the buttons lays them out
        if self._snug:
            self.setFixedWidth(round(max(0, sum(parts) + self._gap * (len(parts) - 1)) * self._scale) + 1)
        self.setVisible(any(rows))
        self.show_fitted(self._lay_out)

    def named(self) -> Iterator[QWidget]:
        return iter(()) if self.isHidden() else super().named()

    def _elements(self, rows: Sequence[Sequence[Face]], parts: Sequence[int], size: QSizeF) -> Iterator[Element]:
        gap = self._gap
        height = min(_TALLEST, (size.height() + gap) // max(1, len(rows)) - gap)
        for line, faces in enumerate(rows):
            shares = parts or [1] * len(faces)
            room, left = size.width() - gap * (len(faces) - 1), 0.0
            for face, share in zip(faces, shares, strict=True):
                box = QRectF(round(left), line * (height + gap), int(room * share / sum(shares)), height)
                words = f"{face.label} {face.detail}".strip()
                drawing = drawn(words, _draw_button, face, self._pixels, self._titled)
                yield Element(face.name, box, drawing, face.live, recurs=True)
                left += room * share / sum(shares) + gap

    def _width_for(self, face: Face) -> int:
        words = max(text_width(face.label, self._pixels, SEMIBOLD), text_width(face.detail, 14, BOLD))
        return round(max(TOUCH + 1, min(words, 200) + (40 if len(face.key) > 2 else 28)))


# Between the two sizes of each pair the parts stretch. Beyond them, everything is scaled.
_WIDE, _UPRIGHT = (QSize(1024, 560), USUAL), (QSize(800, 1120), USUAL.transposed())

_STEPS = 20  # so that dragging a corner does not build the screen anew at every pixel


class Shape(NamedTuple):
    """What the screen's widgets need to know of the window when they are made."""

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

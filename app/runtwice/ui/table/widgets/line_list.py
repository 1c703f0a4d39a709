"""A list of lines. They shrink to fit, and if that is not enough they scroll, over a bar that says what is hidden."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from runtwice.core.language import _
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import TOUCH, tone_colours
from runtwice.ui.kit.widgets.basics import Scrolling, column, fill
from runtwice.ui.kit.widgets.canvas import Canvas, Drawing, Element, drawn, scaled
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    RIGHT,
    Lettering,
    band,
    draw_box,
    draw_text,
    draw_wrapped,
    fitting_size,
    text_width,
    wrapped_height,
)
from runtwice.ui.table.view.parts import Heading, Line, ListItem, TextLine
from runtwice.ui.table.view.screen import line_name
from runtwice.ui.table.widgets.buttons import Buttons, Face, Shape, Tapped

SCROLL = "scroll"
_BETWEEN_COLUMNS, _INSET, _ITEM_INSET = 16, 6, 12
_AMOUNT = 20  # the smallest size of an amount, in pixels
_TOP = Qt.AlignmentFlag.AlignTop


class _Measured(NamedTuple):
    """A line's drawing, with the least height that it needs and the most that it can use."""

    drawing: Drawing
    least: int
    most: int
    live: bool | None = None  # as in an `Element`


class LineList(QFrame):
    """Lays lines out in one or two columns on a `Canvas`, which makes each a widget to tap or to read out."""

    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._shape, self._gap, self._margin = shape, 3 if shape.low else 5, shape.px(5 if shape.low else 8)
        self._asked: tuple[Sequence[Line], int, Sequence[int]] = (), 1, (16,)
        self._spans: list[tuple[int, int]] = []  # the top and bottom of each line, while the list scrolls
        self._room = 0

        self._canvas = Canvas(shape.scale)
        self._canvas.tapped.connect(tapped)
        self._area = Scrolling(self._canvas)
        self._canvas.setAutoFillBackground(False)
        self._area.viewport().setAutoFillBackground(False)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bar = self._area.verticalScrollBar()
        self._bar.valueChanged.connect(self._say_what_is_hidden)
        self._more = Buttons(lambda _name: self._scroll_on(), 18, shape.scale)
        self._more.setFixedHeight(shape.px(TOUCH))
        fill(self, column(self._area, self._more, spacing=shape.px(self._gap)), self._margin)
        self.setProperty("role", "panel")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_lines(self, lines: Sequence[Line], columns: int = 1, sizes: Sequence[int] = (16, 14)) -> None:
        """Sentences are set in the first of `sizes` at which everything fits."""
        if (lines, columns, sizes) == self._asked:
            return
        if list(map(type, lines)) != list(map(type, self._asked[0])):
            self._bar.setValue(0)
        self._asked = lines, columns, sizes
        self._arrange()
        for line, (top, bottom) in zip(lines, self._spans, strict=False):
            if isinstance(line, ListItem) and line.chosen:
                self._bar.setValue(0 if bottom <= self._room else min(top, max(self._bar.value(), bottom - self._room)))

    def turn(self, pages: int) -> None:
        self._bar.setValue(self._bar.value() + pages * (self._room - self._shape.px(TOUCH)))

    def bring_into_sight(self, widget: QWidget) -> None:
        if widget.parent() is self._canvas:
            self._area.ensureWidgetVisible(widget, 0, 0)

    def named(self) -> Iterator[QWidget]:
        yield from self._canvas.named()
        yield from self._more.named()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _scroll_on(self) -> None:
        if self._bar.value() < self._bar.maximum():
            self.turn(1)
        else:
            self._bar.setValue(0)

    def _arrange(self) -> None:
        (lines, columns, sizes), scale, gap = self._asked, self._shape.scale, self._gap
        self._room = self.height() - 2 * self._margin
        width = int((self.width() - 2 * self._margin) / scale - _BETWEEN_COLUMNS * (columns - 1)) // columns
        for size in sizes:
            measured = _measure(lines, width, size)
            cut = _middle(lines, [each.least + gap for each in measured]) if columns > 1 else len(lines)
            parts = measured[:cut], measured[cut:]
            needed = self._shape.px(max(sum(each.least + gap for each in part) for part in parts) - gap)
            if needed <= self._room:
                break
        scrolls = needed > self._room
        if scrolls:
            self._room -= self._more.height() + self._shape.px(gap)

        room = max(needed, self._room) / scale
        boxes = [
            box
            for place, part in enumerate(parts)
            for box in _stacked(part, QRectF(place * (width + _BETWEEN_COLUMNS), 0, width, room), gap)
        ]
        self._canvas.show_elements(
            Element(line_name(place), box, each.drawing, each.live)
            for place, (each, box) in enumerate(zip(measured, boxes, strict=True))
        )
        placed = [scaled(box, scale) for box in boxes] if scrolls else []
        self._spans = [(box.y(), box.y() + box.height()) for box in placed]
        height = max(needed, self._room, *(bottom for _top, bottom in self._spans))
        self._canvas.setFixedHeight(height)
        self._bar.setRange(0, height - self._room)
        self._say_what_is_hidden()

    def _say_what_is_hidden(self) -> None:
        words = _("↓ More below") if self._bar.value() < self._bar.maximum() else _("↑ Back to the top")
        self._more.show_faces([Face(SCROLL, words, tone=Tone.ASKING, live=True)] if self._spans else [])


def _middle(lines: Sequence[Line], heights: Sequence[int]) -> int:
    """Finds where the second column should start, which is at a heading if there are several."""
    starts = [place for place, line in enumerate(lines) if place and isinstance(line, Heading)]
    places = starts or range(len(lines), 0, -1)
    return min(places, key=lambda place: max(sum(heights[:place]), sum(heights[place:])), default=0)


def _stacked(lines: Sequence[_Measured], room: QRectF, gap: int) -> Iterator[QRectF]:
    """Places lines down a column. Spare height goes to the lowest first, until each has the most that it can use."""

    def heights(level: int) -> list[int]:
        return [max(each.least, min(each.most, level)) for each in lines]

    levels = range(max((each.most for each in lines), default=0) + 1)
    level = bisect(levels, room.height() - gap * (len(lines) - 1), key=lambda level: sum(heights(level))) - 1
    top = 0
    for height in heights(level):
        yield band(room, top, height)
        top += height + gap


def _measure(lines: Sequence[Line], width: int, pixels: int) -> list[_Measured]:
    widest_key = max((text_width(line.key, pixels, BOLD) for line in lines if isinstance(line, TextLine)), default=0)

    def measure(line: Line) -> _Measured:
        match line:
            case Heading():
                words = wrapped_height(line.text.upper(), _heading_room(line, width) - 1, 11, BOLD)
                least = max(25 if line.amount else 20, words)
                drawing = drawn(f"{line.text} {line.amount}".strip(), _draw_heading, line)
                return _Measured(drawing, least, max(least, 30))
            case TextLine():
                indent = int(widest_key) + 2 * _INSET if line.key else 0
                least = wrapped_height(line.text, width - indent - 2 * _INSET - 1, pixels)
                drawing = drawn(f"{line.key} {line.text}".strip(), _draw_sentence, line, pixels, indent)
                return _Measured(drawing, least, least + pixels // 3)
            case ListItem():
                least = max(TOUCH, sum(_word_heights(line, width)) + 6)
                drawing = drawn(", ".join(filter(None, [line.title, line.amount, line.detail])), _draw_item, line)
                return _Measured(drawing, least, max(least, 64), line.action is not None)

    return list(map(measure, lines))


def _heading_room(heading: Heading, width: float) -> float:
    return width - text_width(heading.amount, _AMOUNT, BOLD) - 2 * _INSET - 10


def _draw_heading(painter: QPainter, box: QRectF, heading: Heading) -> None:
    words, muted = QRectF(_INSET, 0, _heading_room(heading, box.width()), box.height()), theme.current().muted
    draw_wrapped(painter, words, heading.text.upper(), Lettering(14, 11, BOLD), muted)
    draw_text(painter, box.adjusted(0, 0, -_INSET, 0), heading.amount, _AMOUNT, muted, BOLD, RIGHT)


def _draw_sentence(painter: QPainter, box: QRectF, line: TextLine, pixels: int, indent: int) -> None:
    box = box.adjusted(_INSET, 0, -_INSET, 0)
    draw_text(painter, box, line.key, pixels, theme.current().focus, BOLD, _TOP)
    words = box.adjusted(indent, 0, 0, 0)
    draw_wrapped(painter, words, line.text, Lettering(pixels, pixels), tone_colours(line.tone)[0], _TOP)


def _amount_room(item: ListItem, width: float) -> int:
    """Gives an amount what its smallest figures need, and more only while the words beside it can spare it."""
    words = max(text_width(item.detail, 14), text_width(item.title, 20, BOLD))
    spare = min(width / 2, width - words - 3 * _ITEM_INSET, text_width(item.amount, 26, BOLD))
    return int(max(text_width(item.amount, _AMOUNT, BOLD), spare)) + 1


def _word_heights(item: ListItem, width: float) -> tuple[int, int]:
    """Gives the least heights of the title and the detail, which wrap beside the amount and never under it."""
    room = width - _amount_room(item, width) - 34
    return wrapped_height(item.title, room, 16, BOLD), wrapped_height(item.detail, room, 13)


def _draw_item(painter: QPainter, box: QRectF, item: ListItem) -> None:
    """Draws a boxed line, such as a pot. Its words grow with its height."""
    colours, inside = theme.current(), box.adjusted(_ITEM_INSET, 2, -_ITEM_INSET, -2)
    draw_box(painter, box, 8, colours.raised, colours.focus if item.chosen else None, 2)
    largest = min(26, int(box.height() * 0.68))
    size = fitting_size(item.amount, _amount_room(item, box.width()), largest, _AMOUNT, BOLD)
    draw_text(painter, inside, item.amount, size, colours.text, BOLD, RIGHT)

    words = inside.adjusted(0, 0, -text_width(item.amount, size, BOLD) - 9, 0)
    title, detail = _word_heights(item, box.width())
    below = min(max(detail, 24), words.height() * detail / (title + detail + 2))
    above = min(max(title, 36), words.height() - below)
    gap = (words.height() - above - below) / (3 if detail else 2)
    lettering = Lettering(20, 14, BOLD)
    draw_wrapped(painter, band(words, gap, above), item.title, lettering, colours.text)
    draw_wrapped(painter, band(words, above + 2 * gap, below), item.detail, Lettering(16, 12), colours.muted)

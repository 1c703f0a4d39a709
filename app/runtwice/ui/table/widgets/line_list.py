"""A list of lines. They shrink to fit, and if that is not enough they scroll, over a bar that says what is hidden."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from runtwice.core.language import _
from runtwice.output.text import Tone
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import Scrolling, column, fill, held_still, row
from runtwice.ui.kit.widgets.painting import BOLD, text_width
from runtwice.ui.table.view.parts import CutPot, Heading, Line, ListItem, TextLine
from runtwice.ui.table.view.screen import line_name
from runtwice.ui.table.widgets.buttons import ButtonRow, Face, Tapped
from runtwice.ui.table.widgets.lines import HeadingLine, ItemLine, SentenceLine
from runtwice.ui.table.widgets.shape import Shape
from runtwice.ui.table.widgets.stacks import StacksPicture

SCROLL = "scroll"
_MOST_COLUMNS = 2


def is_push(line: Line) -> bool:
    return isinstance(line, CutPot) or (isinstance(line, ListItem) and line.large)


class LineList(QFrame):
    """This list keeps the widgets of its lines, and uses them again for the next."""

    scrolled = Signal()

    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._tapped, self._shape = tapped, shape
        self._gap, self._margin = shape.px(3 if shape.low else 5), shape.px(5 if shape.low else 8)
        self._asked: tuple[Sequence[Line], int, Sequence[int]] = (), 1, (16,)
        self._kept: dict[type, list[Any]] = defaultdict(list)
        self._widgets: list[QWidget] = []
        self._placed: list[list[QWidget]] = []
        self._spans: list[tuple[int, int]] = []  # the top and bottom of each line, while the list scrolls
        self._room = 0
        self.pushes_below = False

        self._columns = [column(None, spacing=self._gap) for _column in range(_MOST_COLUMNS)]
        self._across = row(*self._columns, spacing=0)
        self._content = fill(QWidget(), self._across)
        self._area = Scrolling(self._content)
        self._content.setAutoFillBackground(False)
        self._area.viewport().setAutoFillBackground(False)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bar = self._area.verticalScrollBar()
        self._bar.valueChanged.connect(self._say_what_is_hidden)
        self._more = ButtonRow(lambda _name: self.scroll_on(), 18, shape.scale)
        self._more.setFixedHeight(shape.px(TOUCH))
        fill(self, column(self._area, self._more, spacing=self._gap), self._margin)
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

    def scroll_on(self) -> None:
        """From the end, it goes back to the top."""
        self.turn(1) if self._bar.value() < self._bar.maximum() else self._bar.setValue(0)

    def bring_into_sight(self, widget: QWidget) -> None:
        if widget in self._widgets:
            self._area.ensureWidgetVisible(widget, 0, 0)

    def named(self) -> Iterator[QWidget]:
        yield from self._widgets
        yield from self._more.named()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        lines, columns, sizes = self._asked
        self._take_widgets(lines)
        between = self._shape.px(16) * (columns - 1)
        width, self._room = (self.width() - 2 * self._margin - between) // columns, self.height() - 2 * self._margin
        for size in sizes:
            heights = self._show_each(lines, width, self._shape.px(size))
            steps = [least + self._gap for least, _most in heights]
            cut = _middle(lines, steps) if columns > 1 else len(lines)
            needed = max(sum(steps[:cut]), sum(steps[cut:])) - self._gap
            if needed <= self._room:
                break
        for widget, (least, most) in zip(self._widgets, heights, strict=True):
            widget.setMinimumHeight(least)
            widget.setMaximumHeight(most)
        self._across.setSpacing(between)
        with held_still(self._across):
            self._place([self._widgets[:cut], self._widgets[cut:]], columns)

        self._spans = []
        if needed > self._room:
            self._room -= self._more.height() + self._gap
            for part in (steps[:cut], steps[cut:]):
                self._spans += [(end - step, end - self._gap) for step, end in zip(part, accumulate(part), strict=True)]
        self._content.setFixedHeight(max(needed, self._room))
        self._bar.setRange(0, max(0, needed - self._room))
        self._say_what_is_hidden()

    def _take_widgets(self, lines: Sequence[Line]) -> None:
        spare = {kind: iter(list(widgets)) for kind, widgets in self._kept.items()}
        taken = [next(spare.get(type(line), iter(())), None) or self._make(line) for line in lines]
        for widget in set(self._widgets) - set(taken):
            widget.hide()
            widget.setObjectName("")
        for place, widget in enumerate(taken):
            widget.setObjectName(line_name(place))
        self._widgets = taken

    def _make(self, line: Line) -> QWidget:
        scale = self._shape.scale
        if isinstance(line, ListItem):
            made: QWidget = ItemLine(self._tapped, scale)
        else:
            made = {Heading: HeadingLine, TextLine: SentenceLine, CutPot: StacksPicture}[type(line)](scale)
        made.setParent(self._content)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._kept[type(line)].append(made)
        return made

    def _show_each(self, lines: Sequence[Line], width: int, pixels: int) -> list[tuple[int, int]]:
        key = max(
            (line.key for line in lines if isinstance(line, TextLine)),
            key=lambda key: text_width(key, pixels, BOLD),
            default="",
        )
        widgets: list[Any] = self._widgets
        return [
            widget.show_line(line, width, pixels, *([key] if isinstance(line, TextLine) else []))
            for line, widget in zip(lines, widgets, strict=True)
        ]

    def _place(self, parts: list[list[QWidget]], columns: int) -> None:
        if parts == self._placed:
            return
        for layout, part in zip(self._columns, self._placed, strict=False):
            for widget in part:
                layout.removeWidget(widget)
        self._placed = parts
        for number, (layout, part) in enumerate(zip(self._columns, parts, strict=True)):
            self._across.setStretch(number, int(number < columns))
            for place, widget in enumerate(part):
                layout.insertWidget(place, widget, 1)
                widget.show()

    def _say_what_is_hidden(self) -> None:
        top, faces = self._bar.value(), []
        pushes = [span for line, span in zip(self._asked[0], self._spans, strict=False) if is_push(line)]
        below = any(bottom > top + self._room for _top, bottom in pushes)
        if below:
            faces = [Face(SCROLL, _("↓ More to push below"), key="PgDn", tone=Tone.ALERT, live=True)]
        elif self._spans and top < self._bar.maximum():
            faces = [Face(SCROLL, _("↓ More below"), key="PgDn", tone=Tone.ASKING, live=True)]
        elif any(start < top for start, _bottom in pushes):
            faces = [Face(SCROLL, _("↑ Earlier pushes above"), key="PgUp", tone=Tone.WARN, live=True)]
        elif self._spans:
            faces = [Face(SCROLL, _("↑ Back to the top"), key="PgUp", tone=Tone.ASKING, live=True)]
        if below != self.pushes_below:
            self.pushes_below = below
            self.scrolled.emit()
        self._more.show_faces(faces)  # last, since showing it may resize the list


def _middle(lines: Sequence[Line], heights: Sequence[int]) -> int:
    """Where the second column starts: at a heading, if there are several."""
    starts = [place for place, line in enumerate(lines) if place and isinstance(line, Heading)]
    places = starts or range(len(lines), 0, -1)
    return min(places, key=lambda place: max(sum(heights[:place]), sum(heights[place:])), default=0)

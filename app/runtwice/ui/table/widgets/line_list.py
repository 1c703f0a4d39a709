"""A list of lines. They shrink to fit, and if that is not enough they scroll, over a bar that says what is hidden."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from runtwice.core.language import _
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import Scrolling, column, fill, held_still, row, set_look, sharing
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    CENTRE,
    LEFT,
    RIGHT,
    FittedLabel,
    Lettering,
    band,
    draw_box,
    draw_text,
    draw_wrapped,
    fitting_size,
    smooth_painter,
    split_across,
    text_width,
    wrapped_height,
)
from runtwice.ui.table.view.parts import ChipStack, CutPot, Heading, Line, ListItem, TextLine
from runtwice.ui.table.view.screen import line_name
from runtwice.ui.table.widgets.buttons import ButtonRow, Face, Shape, TapButton, Tapped

SCROLL = "scroll"
_MOST_COLUMNS = 2
_TALLEST = 8  # chips: it halves, and halves again
_ODD_CHIP = 15  # the height that it takes, with its mark
_ROOMY = 150  # a stack with this much width has its words beside it
_TOP = Qt.AlignmentFlag.AlignTop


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


def _show_amount(target: FittedLabel, amount: str, room: float, most: int) -> None:
    """An amount is given all the width that it needs, so it is never cut short."""
    size = fitting_size(amount, room, most, target.lettering.least, BOLD)
    target.setFixedWidth(int(text_width(amount, size, BOLD)) + 2)
    target.say(amount, target.lettering._replace(most=size))


class HeadingLine(QWidget):
    """This line starts a group, and may have the group's amount."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._scale = scale
        self._text = FittedLabel(Lettering(14, 11, BOLD).scaled(scale))
        self._amount = FittedLabel(Lettering(20, 20, BOLD).scaled(scale), RIGHT)
        for each in (self._text, self._amount):
            each.set_ink("muted")
        fill(self, both := sharing(row(self._text, self._amount), 1, 1))
        both.setContentsMargins(round(6 * scale), 0, round(6 * scale), 0)

    def show_line(self, heading: Heading, width: int, pixels: int) -> tuple[int, int]:
        self._text.say(heading.text.upper())
        _show_amount(self._amount, heading.amount, width / 2, self._amount.lettering.least)
        self.setAccessibleName(f"{heading.text} {heading.amount}".strip())
        room = width - self._amount.width() - round(20 * self._scale)
        least = max(
            round((25 if heading.amount else 20) * self._scale),
            wrapped_height(self._text.words, room, self._text.lettering.least, BOLD),
        )
        return least, max(least, round(30 * self._scale))


class SentenceLine(QWidget):
    """This line is a sentence, perhaps after a key or a step's number."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._margin = round(6 * scale)
        self._key = FittedLabel(Lettering(16, 16, BOLD), Qt.AlignmentFlag.AlignTop)
        self._text = FittedLabel(Lettering(16, 16), Qt.AlignmentFlag.AlignTop)
        self._key.set_ink(Tone.ASKING)
        fill(self, both := sharing(row(self._key, self._text, spacing=0), 1, 1))
        both.setContentsMargins(self._margin, 0, self._margin, 0)

    def show_line(self, line: TextLine, width: int, pixels: int, longest_key: str = "") -> tuple[int, int]:
        indent = int(text_width(longest_key, pixels, BOLD)) + 2 * self._margin if line.key else 0
        self._key.setFixedWidth(indent)
        self._key.say(line.key, Lettering(pixels, pixels, BOLD))
        self._text.say(line.text, Lettering(pixels, pixels))
        self._text.set_ink(line.tone)
        self.setAccessibleName(f"{line.key} {line.text}".strip())
        least = wrapped_height(self._text.words, width - indent - 2 * self._margin, pixels)
        return least, least + pixels // 3


class ItemLine(TapButton):
    """This line is boxed, as a push is. Its words grow with its height."""

    def __init__(self, tapped: Tapped, scale: float) -> None:
        super().__init__(tapped)
        self._scale, self._item = scale, ListItem("")
        self._title = FittedLabel(Lettering(18, 14, BOLD).scaled(scale))
        self._detail = FittedLabel(Lettering(16, 12).scaled(scale))
        self._amount = FittedLabel(Lettering(26, 20, BOLD).scaled(scale), RIGHT)
        self._detail.set_ink("muted")
        for each in (self._title, self._amount):
            each.set_ink(Tone.PLAIN)  # as clear when the line cannot be tapped
        self._words = column(self._title, self._detail, spacing=0)
        fill(self, both := sharing(row(self._words, self._amount), 1, 1))
        both.setContentsMargins(round(12 * scale), 2, round(12 * scale), 2)

    def show_line(self, item: ListItem, width: int, pixels: int) -> tuple[int, int]:
        self._item = item
        self.setEnabled(item.action is not None)
        self.setAccessibleName(", ".join(filter(None, [item.title, item.amount, item.detail])))
        set_look(self, "choice item" + (" lit" if item.large else " chosen") * item.chosen)
        self._title.say(item.title, Lettering(28 if item.large else 18, 14, BOLD).scaled(self._scale))
        self._detail.say(item.detail)
        self._detail.setVisible(bool(item.detail))
        self._fit_amount()
        # A long detail goes on to more lines, and never under the amount.
        room = width - self._amount_room(width) - round(34 * self._scale)
        detail = wrapped_height(item.detail, room, self._detail.lettering.least + 1)
        title = wrapped_height(item.title, room, round(16 * self._scale), BOLD)
        sharing(self._words, title + 2, detail)
        self._title.setMaximumHeight(max(title, round(36 * self._scale)))
        self._detail.setMaximumHeight(max(detail, round(24 * self._scale)))
        least = max(round(TOUCH * self._scale), title + detail + 6)
        return least, max(least, round((110 if item.large else 58) * self._scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_amount()

    def _amount_room(self, width: int) -> int:
        """At least what the smallest figures need, and more only while the words can spare it."""
        item, scale = self._item, self._scale
        least = text_width(item.amount, self._amount.lettering.least, BOLD)
        words = max(text_width(item.detail, round(14 * scale)), text_width(item.title, round(20 * scale), BOLD))
        spare = min(width / 2, width - words - 36 * scale, text_width(item.amount, round(56 * scale), BOLD))
        return int(max(least, spare)) + 1

    def _fit_amount(self) -> None:
        most = min(round((56 if self._item.large else 26) * self._scale), int(self.height() * 0.68))
        _show_amount(self._amount, self._item.amount, self._amount_room(self.width()), most)


class StacksPicture(QLabel):
    """This picture shows each stack as tall as its share, in the colour of the seat that gets it."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._scale, self._pot = scale, CutPot(())
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_line(self, pot: CutPot, width: int, pixels: int) -> tuple[int, int]:
        if pot != self._pot:
            self._pot = pot
            said = (dotted(each.to, each.why, _("Odd chip") if each.odd_chip else "") for each in pot.stacks)
            self.setAccessibleName("; ".join(said))
            self.update()
        least, most = (46, 190) if self._is_roomy(width) else (92, 200)
        return round(least * self._scale), round(most * self._scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        stacks, roomy = self._pot.stacks, self._is_roomy(self.width())
        seats = list(dict.fromkeys(stack.to for stack in stacks))
        largest = max(stack.share for stack in stacks)
        whole = QRectF(0, 0, self.width() / self._scale, self.height() / self._scale)
        with smooth_painter(self) as painter:
            painter.scale(self._scale, self._scale)
            for stack, box in zip(stacks, split_across(whole, len(stacks), 4), strict=True):
                draw_box(painter, box, 10, theme.current().raised)
                pile = (_words_beside if roomy else _words_below)(painter, box.adjusted(2, 3, -2, -4), stack)
                colour = theme.CHIP_COLOURS[seats.index(stack.to) % len(theme.CHIP_COLOURS)]
                _draw_pile(painter, pile, max(1, round(_TALLEST * stack.share / largest)), colour, odd=stack.odd_chip)

    def _is_roomy(self, width: int) -> bool:
        return width / self._scale >= _ROOMY * len(self._pot.stacks)


def _words_beside(painter: QPainter, box: QRectF, stack: ChipStack) -> QRectF:
    """Gives the room that is left for the chips."""
    colours, pile = theme.current(), min(box.width() * 0.36, 96)
    words = box.adjusted(pile + 14, 0, 0, 0)
    half = box.height() / 2
    seat = min(half, 38)
    draw_wrapped(painter, band(words, half - seat, seat), stack.to, Lettering(30, 14, BOLD), colours.text, LEFT)
    draw_wrapped(painter, band(words, half, half + 4), stack.why, Lettering(17, 11), colours.muted, _TOP)
    return QRectF(box.x() + 6, box.y(), pile, box.height())


def _words_below(painter: QPainter, box: QRectF, stack: ChipStack) -> QRectF:
    colours, narrow = theme.current(), box.width() < 110
    seat, why = 22, 28 if narrow else 18
    top = box.height() - seat - why
    draw_wrapped(painter, band(box, top, seat), stack.to, Lettering(18, 11, BOLD), colours.text, CENTRE)
    below = band(box, top + seat - 1, why + 3)
    draw_wrapped(painter, below, stack.why, Lettering(14, 10), colours.muted, _TOP | Qt.AlignmentFlag.AlignHCenter)
    width = min(box.width() - 6, 70)
    return QRectF(box.center().x() - width / 2, box.y(), width, top)


def _draw_pile(painter: QPainter, box: QRectF, chips: int, colour: str, *, odd: bool) -> None:
    colours = theme.current()
    thick = min(box.width() / 3.5, (box.height() - _ODD_CHIP) / _TALLEST)
    for chip in range(1, chips + 1):
        side = band(box, box.height() - chip * thick, thick - 0.8)
        draw_box(painter, side, thick / 4, colour)
        for spot in (0.14, 0.54) if chip % 2 else (0.34, 0.74):
            painter.fillRect(
                QRectF(side.x() + side.width() * spot, side.y(), side.width() * 0.12, side.height()), "white"
            )
    if odd:
        mark = band(box, box.height() - chips * thick - _ODD_CHIP, _ODD_CHIP - 1)
        draw_box(painter, mark, 5, colours.alert)
        draw_text(painter, mark, _("+ odd") if box.width() < 64 else _("+ odd chip"), 11, colours.on_alert, BOLD)

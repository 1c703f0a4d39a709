"""The part of the push that is in view, drawn as large as its room allows: the words, over each seat's chips."""

from collections.abc import Iterator
from itertools import product

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from runtwice.output.terms import seat_label
from runtwice.ui.felt.drawing import SEAT_LABEL, draw_seat_plate
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.canvas import Element, drawn
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    CENTRE,
    REGULAR,
    SEMIBOLD,
    Lettering,
    band,
    draw_amount,
    draw_box,
    draw_wrapped,
    fitting_size,
    split_across,
    text_width,
    wrapped_height,
)
from runtwice.ui.table.view.push import Pile, Push

# The sizes of the shortest cut and of the other sentences. The last few are only for very many pots or ties.
_SIZES = ((44, 28), (40, 26), (36, 24), (32, 22), (28, SEAT_LABEL), (24, SEAT_LABEL), (20, 17), (17, 14), (14, 12))
_GAP, _INSET = 6, 4
_ONWARD = 124  # the width of the button to the next pot
_CHIPS = 6  # in a stack
_LARGEST_AMOUNT = 63  # Qt keeps no picture of a larger letter, and draws it anew each time
_MOST_STACKS = 12


def push_elements(push: Push | None, size: QSizeF) -> Iterator[Element]:
    if push is None:
        return
    width = size.width() - 2 * _INSET
    for largest, others in _SIZES:
        sentences = [("lead", push.lead, Lettering(largest, largest, BOLD))] if push.lead else []
        sentences += [(f"order-{n}", words, Lettering(others, others, REGULAR)) for n, words in enumerate(push.orders)]
        heights = [wrapped_height(words, width, each.most, each.weight) + _GAP for _name, words, each in sentences]
        # Larger words are not worth squeezing the piles for.
        for_piles = 0.4 * size.height() if push.piles and others > SEAT_LABEL else theme.TOUCH
        if sum(heights) + for_piles <= size.height():
            break
    top = 0
    for (name, words, lettering), height in zip(sentences, heights, strict=True):
        box = QRectF(_INSET, top, width + 1, height - _GAP)
        yield Element(name, box, drawn(words, _draw_sentence, words, lettering))
        top += height

    top = min(top, int(size.height()) - theme.TOUCH) if push.piles else int(size.height()) - theme.TOUCH
    below = QRectF(0, top, size.width() - (_ONWARD + _GAP if push.onward else 0), size.height() - top)
    most = max((pile.stacks for pile in push.piles), default=0)
    for pile, box in zip(push.piles, split_across(below, len(push.piles), _GAP), strict=True):
        said = ", ".join(filter(None, [seat_label(pile.seat), pile.amount]))
        yield Element(f"pile-{pile.seat}", box, drawn(said, _draw_pile, pile, most))
    if onward := push.onward:
        left = below.right() + _GAP if push.piles else 0
        box = QRectF(left, top, size.width() - left, below.height())
        said = f"{onward.label}: {onward.detail}"
        yield Element(onward.name, box, drawn(said, _draw_onward, said), live=True, recurs=True)


def _draw_sentence(painter: QPainter, box: QRectF, words: str, lettering: Lettering) -> None:
    draw_wrapped(painter, box, words, lettering, theme.current().text, Qt.AlignmentFlag.AlignTop)


def _draw_onward(painter: QPainter, box: QRectF, words: str) -> None:
    colours = theme.current()
    draw_box(painter, box, 10, colours.primary)
    draw_wrapped(painter, box.adjusted(6, 0, -6, 0), words, Lettering(24, 13, SEMIBOLD), colours.on_primary, CENTRE)


def _draw_pile(painter: QPainter, box: QRectF, pile: Pile, most: int) -> None:
    """The seat's name in its colour, over its chips, or beside them where the box is low."""
    colours, name = theme.current(), seat_label(pile.seat)
    draw_box(painter, box, 10, colours.panel)
    if box.height() < 90 and box.width() > 150:
        plate = QRectF(0, 0, min(box.width() / 2, 110), box.height())
        chips = box.adjusted(plate.width() + 6, 5, -6, -5)
    else:
        plate = band(box, 0, min(52, box.height() * 0.34))
        chips = box.adjusted(6, plate.height() + 6, -6, -6)
    name = name if text_width(name, SEAT_LABEL, BOLD) < plate.width() else str(pile.seat)
    pixels = fitting_size(name, plate.width() - 12, min(32, int(plate.height() * 0.75)), 13, BOLD)
    draw_seat_plate(painter, plate, pile.seat, name, pixels)
    if pile.amount:
        draw_amount(painter, chips, pile.amount, min(_LARGEST_AMOUNT, int(chips.height() * 0.8)), colours.text, CENTRE)
    elif most <= _MOST_STACKS:
        _draw_stacks(painter, chips, pile.stacks, most)


def _draw_stacks(painter: QPainter, box: QRectF, stacks: int, most: int) -> None:
    """Every pile's stacks are of one size, at which the `most` fit. They are grey, so as to be no denomination."""
    step = min(box.width() / most, box.height() * 0.8, 84)
    thick = min(step / 4.5, box.height() / _CHIPS)
    left, top = box.center().x() - step * stacks / 2, box.center().y() - thick * _CHIPS / 2
    for stack, chip in product(range(stacks), range(_CHIPS)):
        side = QRectF(left + step * (stack + 0.08), top + chip * thick, step * 0.84, thick - 1)
        painter.fillRect(side, theme.current().muted if chip % 2 else theme.current().edge)

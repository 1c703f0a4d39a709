"""The picture of a pot that has been cut into stacks of chips."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from runtwice.core.language import _
from runtwice.output.terms import dotted
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.fitting import Lettering
from runtwice.ui.kit.widgets.painted_text import band, draw_wrapped, split_across
from runtwice.ui.kit.widgets.painting import BOLD, CENTRE, LEFT, draw_box, draw_text, smooth_painter
from runtwice.ui.table.view.parts import ChipStack, CutPot

_TALLEST = 8  # chips: it halves, and halves again
_ODD_CHIP = 15  # the height that it takes, with its mark
_ROOMY = 150  # a stack with this much width has its words beside it
_TOP = Qt.AlignmentFlag.AlignTop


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

"""The table as it stood, drawn as the dealer's own window draws it."""

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from runtwice.core.hand import Hand
from runtwice.core.result import Award, Result, Share
from runtwice.ui.felt.drawing.table import felt_elements
from runtwice.ui.felt.model import Felt, FeltMarks, felt_of
from runtwice.ui.felt.slots import cards_in, slots_of
from runtwice.ui.kit.widgets.canvas import Element
from runtwice.ui.kit.widgets.painting import smooth_painter

_SEATS = 9  # a record does not say how many the table had
_LEAST = QSizeF(640, 360)  # with less room, the whole picture shrinks
_ROWS = 4  # a double board that is run twice
_TALLEST = 0.68  # of its width


class TablePicture(QWidget):
    """This widget paints a stored hand on the felt."""

    def __init__(self) -> None:
        super().__init__()
        self._felt: Felt | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_hand(self, hand: Hand, result: Result | None, lit: Award | Share | None = None) -> None:
        cards = cards_in(hand)  # a mucked hand's too
        slots = sorted({*cards, *slots_of(hand, len(hand.runs))})
        marks = FeltMarks(
            slots=slots, cards=cards, lit=lit.cards if lit else (), run=lit.run if lit else 1, names={}, rows=_ROWS
        )
        # A ruling's one pot was won on no board.
        self._felt = felt_of(hand, None if result and result.by_ruling else result, _SEATS, marks)
        self.setAccessibleName(". ".join(filter(None, (element.drawing.words for element in self._elements(_LEAST)))))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(1, self.width() / _LEAST.width(), self.height() / _LEAST.height())
        scale = max(scale, min(self.width() / 860, self.height() / 480))
        width = self.width() / scale
        size = QSizeF(width, min(self.height() / scale, width * _TALLEST))
        with smooth_painter(self) as painter:
            painter.scale(scale, scale)
            painter.translate(0, (self.height() / scale - size.height()) / 2)
            for element in self._elements(size):
                painter.save()
                painter.translate(element.box.topLeft())
                element.drawing.paint(painter, QRectF(0, 0, element.box.width(), element.box.height()))
                painter.restore()

    def _elements(self, size: QSizeF) -> list[Element]:
        if self._felt is None:
            return []
        return list(felt_elements(self._felt, size, lambda _name: False))

"""That a table's screen is whole: nothing clipped or overlapping, and all of it large enough to hit."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication

from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets import fitting
from runtwice.ui.kit.widgets.canvas import _Painted
from runtwice.ui.kit.widgets.fitting import FittedLabel

MAY_BE_CUT = ("set-up-table", "dealer", "game")  # a tap on any of them shows it all


def is_large_enough(widget):
    return min(widget.width(), widget.height()) >= theme.TOUCH


def settled(dealer):
    for _round in range(3):
        QApplication.processEvents()
    return dealer


def painted(widget):
    """What a widget on a canvas paints, as it was fitted to its room, and at what size. No kept picture is used."""
    words, fit = [], fitting.fitted
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "fitted", lambda *given: words.append(fit(*given)) or fit(*given))
        patch.setattr(_Painted, "_kept_picture", lambda own, _drawing: fitting.picture_for(own.widget, own._draw))
        widget.grab()
    return words


def check_screen(dealer, way_out="call-floor"):
    window, boxes = dealer.window, {}
    for name, widget in settled(dealer).shown.items():
        assert widget.isVisible() and widget.accessibleName(), name
        assert not isinstance(widget, QAbstractButton) or is_large_enough(widget), name
        words = [each.text() for each in (widget, *widget.findChildren(FittedLabel)) if hasattr(each, "text")]
        if not name.startswith(("card-", "seat-", "board-")):
            words += [text for text, _pixels in painted(widget)]
        assert name in MAY_BE_CUT or not any(each.endswith("…") for each in words), (name, words)
        if not (name.startswith("line-") and "scroll" in dealer.shown):
            boxes[name] = QRect(widget.mapTo(window, QPoint()), widget.size())
            assert window.rect().contains(boxes[name]), name
            assert widget.visibleRegion().boundingRect() == widget.rect(), name
    assert way_out in boxes
    for (one, first), (other, second) in combinations(boxes.items(), 2):
        assert not first.intersects(second), (one, other)

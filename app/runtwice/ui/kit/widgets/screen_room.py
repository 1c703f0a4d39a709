"""How large a window may open."""

from PySide6.QtCore import QMargins, QSize
from PySide6.QtWidgets import QWidget

_FRAME = QMargins(4, 48, 4, 4)  # a title bar's height is known only once the window is shown


def room_for(window: QWidget) -> QSize:
    return window.screen().availableSize().shrunkBy(_FRAME)

"""The top of the window: whose table it is, and what can be done at any time."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from runtwice.output.terms import dotted
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import column, fill, row
from runtwice.ui.table.view.screen import Screen
from runtwice.ui.table.widgets.buttons import ButtonRow, Tapped, face_of
from runtwice.ui.table.widgets.shape import Shape

_SET_UP = "set-up-table"
_TITLED = (_SET_UP, "dealer", "game")


class Header(QWidget):
    """The header is one row of buttons, or two on an upright screen."""

    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._titles = ButtonRow(tapped, 17, shape.scale, titled=True)
        self._actions = ButtonRow(tapped, 15, shape.scale, snug=not shape.upright)
        gap = shape.px(6)
        both = (column if shape.upright else row)(self._titles, self._actions, spacing=gap)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        fill(self, both)
        self.setFixedHeight(2 * shape.px(TOUCH + 4) + gap if shape.upright else shape.px(TOUCH))

    def show_screen(self, screen: Screen, status: str) -> None:
        faces = [face_of(screen, choice) for choice in screen.header]
        titles = [
            face._replace(detail=dotted(status, face.detail)) if face.name == _SET_UP else face
            for face in faces
            if face.name in _TITLED
        ]
        self._titles.show_faces(titles)
        self._titles.share([self._titles.width_for(face) for face in titles])
        self._actions.show_faces([face for face in faces if face.name not in _TITLED])

    def named(self) -> Iterator[QWidget]:
        yield from self._titles.named()
        yield from self._actions.named()

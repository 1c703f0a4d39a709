"""A whole screen: the header, the felt with its dock, and the verdict over the list."""

from collections.abc import Iterator

from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.ui.felt.drawing import felt_elements
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import column, fill, held_still, holding, row, set_look, sharing
from runtwice.ui.kit.widgets.canvas import Canvas
from runtwice.ui.kit.widgets.fitting import BOLD, Lettering
from runtwice.ui.table.view.parts import Heading
from runtwice.ui.table.view.screen import Screen
from runtwice.ui.table.widgets.buttons import Buttons, Shape, Tapped, face_of
from runtwice.ui.table.widgets.dock import Dock, HeadlinedText
from runtwice.ui.table.widgets.line_list import LineList

_SIDE = 0.36  # of a wide window's width
_FELT = 0.33  # of an upright window's height
_SEATS_ALONE = 204  # the height of a felt with no cards
_LIST_SIZES = (20, 18, 16, 14)
_SET_UP = "set-up-table"
_TITLED = (_SET_UP, "dealer", "game")  # the header's buttons that have small print


class ScreenView(QWidget):
    """Shows one screen after another. It is built for one shape of window, and replaced when that changes."""

    def __init__(self, parent: QWidget, tapped: Tapped, shape: Shape) -> None:
        super().__init__(parent)
        self.shape, self._tapped = shape, tapped
        self._header, self._table = Header(tapped, shape), _TablePage(tapped, shape)
        self._overlay: _OverlayPage | None = None
        self._page: _TablePage | _OverlayPage = self._table
        self._column = column(self._header, self._table, spacing=shape.gap)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        fill(self, self._column, shape.gap)

    @property
    def listed(self) -> LineList:
        return self._page.listed

    def show_screen(self, screen: Screen, status: str) -> None:
        self._header.show_screen(screen, status)
        if screen.overlay and not self._overlay:
            self._overlay = _OverlayPage(self._tapped, self.shape)
            self._column.addWidget(self._overlay)
        page = self._overlay if screen.overlay and self._overlay else self._table
        if page is not self._page:
            self._page.hide()
            self._page.fall_silent()
        self._page = page
        page.show_screen(screen, self.width() - 2 * self.shape.gap, self.height())
        page.show()

    def named(self) -> dict[str, QWidget]:
        """Gives every widget on show by its name, in the order that Tab goes through them."""
        return {widget.objectName(): widget for widget in (*self._page.named(), *self._header.named())}


class _TablePage(QWidget):
    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._shape = shape
        scale, gap = shape.scale, shape.gap
        self._felt, self._dock, self.listed = Canvas(scale), Dock(tapped, shape), LineList(tapped, shape)
        self._felt.tapped.connect(tapped)
        self._verdict = HeadlinedText("verdict", Lettering(26, 16, BOLD).scaled(scale), Lettering(15, 12).scaled(scale))
        self._verdict.pad(shape.px(12), shape.px(3 if shape.low else 6))
        self._facts, self._main = Buttons(tapped, 15, scale, gap=4), Buttons(tapped, 22, scale)
        self._facts.setFixedHeight(shape.px(TOUCH))
        self._main.setFixedHeight(shape.px(48 if shape.low else 62))
        self._dock.setFixedHeight(self._dock.usual_height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        if shape.upright:
            parts = self._felt, self._verdict, self._dock, self._facts, self.listed, self._main
            self._column = column(*parts, spacing=gap)
            fill(self, self._column)
        else:
            self._column = column(self._verdict, self._facts, self.listed, self._main, spacing=gap)
            self._side = fill(QWidget(), self._column)
            fill(self, row(holding(self._felt, self._dock, spacing=gap), self._side, spacing=gap))

    def show_screen(self, screen: Screen, width: int, height: int) -> None:
        with held_still(self._column, self._dock.column):
            self._show_parts(screen, width, height)

    def _show_parts(self, screen: Screen, width: int, height: int) -> None:
        shape, banner = self._shape, screen.banner
        side = width if shape.upright else round(width * _SIDE)
        self._share_height(screen, height)
        self._felt.show_fitted(lambda size: felt_elements(screen.felt, size, screen.offers))
        self._dock.show_screen(screen, width if shape.upright else width - side - shape.gap)
        self._facts.show_choices(screen, screen.facts)
        set_look(self._verdict, f"verdict {banner.tone}")
        self._verdict.say(banner.headline, banner.words, banner.read_out, (banner.tone, Tone.PLAIN))
        if shape.upright:  # nothing above the answers changes its height, so they stay under the finger
            self._verdict.setFixedHeight(shape.px(88))
        else:
            self._side.setFixedWidth(side)
            self._verdict.setFixedHeight(min(self._verdict.height_at(side), shape.px(160)))

        groups = sum(isinstance(line, Heading) for line in screen.lines)
        self.listed.show_lines(screen.lines, 2 if shape.upright and groups > 1 else 1, _LIST_SIZES)
        parts = [*(3 for _choice in screen.main[:-1]), 5 if len(screen.main) > 2 else 7]  # the last is the widest
        self._main.show_choices(screen, screen.main, parts=parts if screen.main else ())

    def _share_height(self, screen: Screen, height: int) -> None:
        """With no cards on it, the felt needs room only for its seats, and the push has the rest."""
        shape, dock = self._shape, self._dock.usual_height
        felt = round(height * _FELT) if shape.upright else height - shape.px(TOUCH) - 4 * shape.gap - dock
        spare = max(0, felt - shape.px(_SEATS_ALONE if shape.low else _SEATS_ALONE + 30))
        spare = spare if screen.push and not screen.felt.rows else 0
        self._dock.setFixedHeight(dock + (spare // 2 if shape.upright else spare))  # upright, the list shares it
        if shape.upright:
            self._felt.setFixedHeight(felt - spare)

    def fall_silent(self) -> None:
        """Forgets the question, so that a screen reader says it again when this page comes back."""
        self._dock.question.setAccessibleName("")

    def named(self) -> Iterator[QWidget]:
        yield self._verdict
        for part in (self._dock, self._main, self._felt, self.listed, self._facts):
            yield from part.named()


class _OverlayPage(QWidget):
    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._title = HeadlinedText("question", Lettering(24, 14, BOLD).scaled(shape.scale), Lettering(15, 12))
        self._title.pad(shape.px(8), 0)
        self._choices, self.listed = Buttons(tapped, 17, shape.scale, snug=True), LineList(tapped, shape)
        (strip := fill(QWidget(), row(self._title, self._choices))).setFixedHeight(shape.px(48))
        fill(self, column(strip, self.listed, spacing=shape.gap))
        self._upright = shape.upright

    def show_screen(self, screen: Screen, width: int, height: int) -> None:
        if overlay := screen.overlay:
            self._title.say(overlay.title, "", overlay.title)
            self._choices.show_choices(screen, overlay.choices)
            sizes = (28, 25, 22, 20, 17) if overlay.large else (19, 17, 15)
            self.listed.show_lines(overlay.lines, 1 if self._upright else overlay.columns, sizes)

    def fall_silent(self) -> None:
        self._title.setAccessibleName("")

    def named(self) -> Iterator[QWidget]:
        yield self._title
        yield from self._choices.named()
        yield from self.listed.named()


class Header(QWidget):
    """The row of buttons at the top, or two rows on an upright screen."""

    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._titles = Buttons(tapped, 17, shape.scale, titled=True)
        self._actions = Buttons(tapped, 15, shape.scale, snug=not shape.upright)
        gap = shape.px(6)
        if shape.upright:
            fill(self, sharing(column(self._titles, self._actions, spacing=gap), 1, 1))
        else:
            fill(self, sharing(row(self._titles, self._actions, spacing=gap), 1, 1))
        self.setFixedHeight(2 * shape.px(TOUCH + 4) + gap if shape.upright else shape.px(TOUCH))

    def show_screen(self, screen: Screen, status: str) -> None:
        faces = [face_of(screen, choice) for choice in screen.header]
        titles = [
            face._replace(detail=dotted(status, face.detail)) if face.name == _SET_UP else face
            for face in faces
            if face.name in _TITLED
        ]
        self._titles.show_faces(titles)
        self._actions.show_faces([face for face in faces if face.name not in _TITLED])

    def named(self) -> Iterator[QWidget]:
        yield from self._titles.named()
        yield from self._actions.named()

"""The room's tables as a grid of tiles. One tap, or Enter, chooses a tile."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from runtwice.core.language import _
from runtwice.ui.floor.lists.podium import Tile
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import scroll_by_touch
from runtwice.ui.kit.widgets.note_view import tone_colours
from runtwice.ui.kit.widgets.painting import SEMIBOLD, draw_box, draw_text, smooth_painter
from runtwice.wording.terms import dotted

_TILE = QSize(110, 54)


class _TilePainter(QStyledItemDelegate):
    def __init__(self, grid: "TileGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return _TILE

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        tile, colours = self._grid.tiles[index.row()], theme.current()
        foreground, fill = tone_colours(tile.tone) if tile.tone else (colours.muted, colours.raised)
        box = QRectF(option.rect).adjusted(3, 3, -3, -3)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_box(painter, box.adjusted(-2, -2, 2, 2), 10, colours.focus)
        draw_box(painter, box, 8, fill)
        draw_text(painter, box.adjusted(4, 4, -4, -22), tile.name, 15, colours.text, SEMIBOLD)
        draw_text(painter, box.adjusted(4, 25, -4, -4), tile.words, 13, foreground)
        painter.restore()


class TileGrid(QListWidget):
    chosen = Signal(object)  # the Tile

    def __init__(self) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self.if_empty = ""
        self.setAccessibleName(_("Tables"))
        self.setItemDelegate(_TilePainter(self))
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        scroll_by_touch(self)
        self.clicked.connect(self._choose)

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        """Changed in place, so that a refresh takes away neither a tap nor the reader's place."""
        while self.count() > len(tiles):
            self.takeItem(self.count() - 1)
        self.tiles = tiles
        self.addItems([""] * (len(tiles) - self.count()))
        for place, tile in enumerate(tiles):
            self.item(place).setText(dotted(tile.name, tile.words))  # for a screen reader
        self.if_empty = _("No table is enrolled yet")
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.tiles:
            with smooth_painter(self.viewport()) as painter:
                draw_text(painter, QRectF(self.viewport().rect()), self.if_empty, 18, theme.current().muted)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.tiles[index.row()])

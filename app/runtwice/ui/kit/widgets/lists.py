"""A list of two-line rows. One tap, or Enter, chooses a row."""

from collections.abc import Sequence
from typing import TypeAlias

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from runtwice.ui.kit import theme
from runtwice.ui.kit.notes import Row
from runtwice.ui.kit.widgets.basics import scroll_by_touch
from runtwice.ui.kit.widgets.note_view import tone_colours
from runtwice.ui.kit.widgets.painting import (
    BOLD,
    LEFT,
    RIGHT,
    SEMIBOLD,
    draw_box,
    draw_text,
    smooth_painter,
    text_width,
)
from runtwice.wording.terms import dotted

_Index: TypeAlias = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 62
_ROWS_IN_HAND = 20  # more are asked for when only these are left below


class _Rows(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        row = self.rows[index.row()]
        return dotted(row.title, row.detail, *(tag.words for tag in row.tags), row.figure)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, parent: QListView, model: _Rows) -> None:
        super().__init__(parent)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(200, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, colours, box = self._model.rows[index.row()], theme.current(), QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_box(painter, box.adjusted(3, 3, -3, -3), 6, colours.focus_fill)
        draw_box(painter, QRectF(box.x() + 12, box.bottom() - 1, box.width() - 24, 1), 0, colours.line)
        box.adjust(16, 0, -16, 0)
        if row.figure:
            draw_text(painter, box, row.figure, 21, colours.text, BOLD, RIGHT)
            box.setRight(box.right() - max(96, text_width(row.figure, 21, BOLD) + 16))
        top, below = QRectF(box.x(), box.y() + 8, box.width(), 25), QRectF(box.x(), box.y() + 34, box.width(), 20)
        draw_text(painter, below, " ".join(row.detail.split()), 14, colours.muted, align=LEFT)
        widths = [text_width(tag.words, 13, SEMIBOLD) + 20 for tag in row.tags]
        room = max(120, top.width() - sum(widths) - 6 * len(widths) - 6)
        top.setWidth(min(room, text_width(row.title, 17, SEMIBOLD) + 1))
        draw_text(painter, top, " ".join(row.title.split()), 17, colours.text, SEMIBOLD, LEFT)
        left = top.right() + 12
        for tag, width in zip(row.tags, widths, strict=True):
            (foreground, fill), pill = tone_colours(tag.tone), QRectF(left, top.y() + 1, width, 23)
            draw_box(painter, pill, 11, fill)
            draw_text(painter, pill, tag.words, 13, foreground, SEMIBOLD)
            left += width + 6
        painter.restore()


class RowList(QListView):
    chosen = Signal(object)  # the row's key
    near_end = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.if_empty = ""
        self._model = _Rows(self)
        self.setModel(self._model)
        self.setItemDelegate(_RowPainter(self, self._model))
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll_by_touch(self)
        self.clicked.connect(self._choose)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.rows

    def show_rows(self, rows: Sequence[Row], if_empty: str = "") -> None:
        """The reader's place, and the row that the keyboard is on, are kept."""
        self.if_empty = if_empty
        self.viewport().update()
        if list(rows) == self._model.rows:
            return
        place, current = self.verticalScrollBar().value(), self.currentIndex()
        key = self.rows[current.row()].key if current.isValid() else None
        self._model.beginResetModel()
        self._model.rows = list(rows)
        self._model.endResetModel()
        self.setCurrentIndex(self._model.index(next((at for at, row in enumerate(rows) if row.key == key), 0)))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)

    def add_rows(self, rows: Sequence[Row]) -> None:
        if rows:
            self._model.beginInsertRows(QModelIndex(), len(self.rows), len(self.rows) + len(rows) - 1)
            self._model.rows += rows
            self._model.endInsertRows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with smooth_painter(self.viewport()) as painter:
                draw_text(painter, QRectF(self.viewport().rect()), self.if_empty, 18, theme.current().muted)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.rows[index.row()].key)

    def _scrolled(self, place: int) -> None:
        if self.verticalScrollBar().maximum() - place < _ROWS_IN_HAND * ROW_HEIGHT:
            self.near_end.emit()

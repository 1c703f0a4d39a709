"""Lists in which one tap, or Enter, chooses: rows of two lines, tiles, and a table with columns."""

from collections.abc import Callable, Container, Sequence
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import TOUCH, tone_colours
from runtwice.ui.kit.widgets.basics import ENTER_KEYS, scroll_by_touch
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    LEFT,
    RIGHT,
    SEMIBOLD,
    band,
    draw_box,
    draw_pill,
    draw_text,
    smooth_painter,
    text_width,
)

_T = TypeVar("_T")
_Index: TypeAlias = QModelIndex | QPersistentModelIndex
FetchMore: TypeAlias = Callable[[], object] | None
_Role = Qt.ItemDataRole
ROW_HEIGHT = 62


class ItemModel(QAbstractTableModel, Generic[_T]):
    """The model behind every list. It formats an item only when it comes into view, and reports the one chosen."""

    chosen = Signal(object)  # the item

    def __init__(
        self,
        view: QAbstractItemView,
        name: str,
        write: Callable[[_T], Sequence[str]],
        headings: Sequence[str] = ("",),
        figures: Container[int] = (),
    ) -> None:
        super().__init__(view)
        self.items: list[_T] = []
        self.more: FetchMore = None
        self._write, self._headings, self._figures = write, headings, figures
        self._written: dict[int, Sequence[str]] = {}
        view.setModel(self)
        view.setAccessibleName(name)
        view.setVerticalScrollMode(view.ScrollMode.ScrollPerPixel)
        view.clicked.connect(self._choose)
        view.installEventFilter(self)
        scroll_by_touch(view)

    def replace(self, items: Sequence[_T], *, in_place: bool = False) -> None:
        """`in_place` skips the reset of the view, which would lose the scroll position and a tap that has begun."""
        if not in_place:
            self.beginResetModel()
        before, self.items, self._written = self.items, list(items), {}
        if not in_place:
            self.endResetModel()
            return
        for place, (old, new) in enumerate(zip(before, items, strict=True)):
            if old != new:
                self.dataChanged.emit(self.index(place, 0), self.index(place, self.columnCount() - 1))

    def extend(self, items: Sequence[_T]) -> None:
        if items:
            self.beginInsertRows(QModelIndex(), len(self.items), len(self.items) + len(items) - 1)
            self.items += items
            self.endInsertRows()

    def canFetchMore(self, parent: _Index) -> bool:
        return self.more is not None

    def fetchMore(self, parent: _Index) -> None:
        if self.more:
            self.more()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.items)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self._headings)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole:
            return self._alignment(index.column(), role)
        if index.row() not in self._written:
            self._written[index.row()] = self._write(self.items[index.row()])
        return self._written[index.row()][index.column()]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        return self._headings[section] if role == _Role.DisplayRole else self._alignment(section, role)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in ENTER_KEYS:
            assert isinstance(watched, QAbstractItemView)
            self._choose(watched.currentIndex())
            return True
        return False

    def _alignment(self, column: int, role: int) -> object:
        return (RIGHT if column in self._figures else LEFT) if role == _Role.TextAlignmentRole else None

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.items[index.row()])


class ItemTable(QTableView, Generic[_T]):
    """A table whose columns of `figures` are right-aligned. The last of the others takes the spare width."""

    def __init__(
        self, name: str, headings: Sequence[str], write: Callable[[_T], Sequence[str]], figures: Container[int]
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._model = ItemModel(self, name, write, headings, figures)
        self.chosen = self._model.chosen
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(TOUCH)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(2 * TOUCH)
        header.setResizeContentsPrecision(50)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(
            max(at for at in range(len(headings)) if at not in figures), QHeaderView.ResizeMode.Stretch
        )

    def show_rows(self, items: Sequence[_T]) -> None:
        """The same rows keep the reader's place. Other rows are shown from the first."""
        is_same = list(items) == self._model.items
        self._model.replace(items, in_place=is_same)
        if not is_same:
            self.selectRow(0)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "RowList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._view.row_size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        self._view.draw_row(painter, QRectF(option.rect), self._view.rows[index.row()], focused)
        painter.restore()


class RowList(QListView):
    """A list that draws each `Row` on two lines, with its tags and its figure."""

    chosen = Signal(object)  # the row's key
    row_size = QSize(200, ROW_HEIGHT)

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.if_empty = ""
        self._model = ItemModel(self, name, _read_out)
        self._model.chosen.connect(self._choose)
        self.setItemDelegate(_Delegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.items

    def show_rows(self, rows: Sequence[Row], if_empty: str = "", more: FetchMore = None) -> None:
        """Keeps the scroll position and the current row. Qt calls `more` when the reader reaches the last row."""
        self.if_empty, self._model.more = if_empty, more
        if not rows:
            self.viewport().update()
        old, new = [row.key for row in self.rows], [row.key for row in rows]
        place, current = self.verticalScrollBar().value(), self.currentIndex()
        key = old[current.row()] if current.isValid() else None
        self._model.replace(rows, in_place=old == new)
        if old != new:
            self.setCurrentIndex(self._model.index(new.index(key) if key in new else 0, 0))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)

    def add_rows(self, rows: Sequence[Row], more: FetchMore = None) -> None:
        self._model.more = more
        self._model.extend(rows)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with smooth_painter(self.viewport()) as painter:
                draw_text(painter, QRectF(self.viewport().rect()), self.if_empty, 18, theme.current().muted)

    def draw_row(self, painter: QPainter, box: QRectF, row: Row, focused: bool) -> None:
        colours = theme.current()
        if focused:
            draw_box(painter, box.adjusted(3, 3, -3, -3), 6, colours.focus_fill)
        draw_box(painter, QRectF(box.x() + 12, box.bottom() - 1, box.width() - 24, 1), 0, colours.line)
        box.adjust(16, 0, -16, 0)
        if row.figure:
            draw_text(painter, box, row.figure, 21, colours.text, BOLD, RIGHT)
            box.setRight(box.right() - max(96, text_width(row.figure, 21, BOLD) + 16))
        top, below = band(box, 8, 25), band(box, 34, 20)
        draw_text(painter, below, " ".join(row.detail.split()), 14, colours.muted, align=LEFT)
        widths = [text_width(tag.words, 13, SEMIBOLD) + 20 for tag in row.tags]
        room = max(120, top.width() - sum(widths) - 6 * len(widths) - 6)
        top.setWidth(min(room, text_width(row.title, 17, SEMIBOLD) + 1))
        draw_text(painter, top, " ".join(row.title.split()), 17, colours.text, SEMIBOLD, LEFT)
        left = top.right() + 12
        for tag, width in zip(row.tags, widths, strict=True):
            draw_pill(painter, QRectF(left, top.y() + 1, width, 23), tag.words, tag.tone)
            left += width + 6

    def _choose(self, row: Row) -> None:
        self.chosen.emit(row.key)


class TileGrid(RowList):
    """A list that draws each `Row` as a small tile, with its title over its first tag."""

    row_size = QSize(110, 54)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(self.ResizeMode.Adjust)

    def draw_row(self, painter: QPainter, box: QRectF, row: Row, focused: bool) -> None:
        colours, (foreground, fill) = theme.current(), tone_colours(row.tags[0].tone)
        if focused:
            draw_box(painter, box.adjusted(1, 1, -1, -1), 10, colours.focus)
        draw_box(painter, box.adjusted(3, 3, -3, -3), 8, fill)
        draw_text(painter, box.adjusted(7, 7, -7, -25), row.title, 15, colours.text, SEMIBOLD)
        draw_text(painter, box.adjusted(7, 28, -7, -7), row.tags[0].words, 13, foreground)


def _read_out(row: Row) -> list[str]:
    return [dotted(row.title, row.detail, *(tag.words for tag in row.tags), row.figure)]

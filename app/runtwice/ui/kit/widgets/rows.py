"""A plain table of things, each written out only when its row comes into view."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import scroll_by_touch
from runtwice.ui.kit.widgets.painting import LEFT, RIGHT

_T = TypeVar("_T")
_Index: TypeAlias = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel, Generic[_T]):
    def __init__(self, headings: Sequence[str], write: Callable[[_T], Sequence[str]], figures_from: int) -> None:
        super().__init__()
        self.things: Sequence[_T] = ()
        self._headings, self._write, self._figures_from = headings, write, figures_from
        self._written: dict[int, Sequence[str]] = {}

    def replace(self, things: Sequence[_T]) -> None:
        self.beginResetModel()
        self.things, self._written = things, {}
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.things)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self._headings)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole:
            return self._alignment(index.column(), role)
        if index.row() not in self._written:
            self._written[index.row()] = self._write(self.things[index.row()])
        return self._written[index.row()][index.column()]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        return self._headings[section] if role == _Role.DisplayRole else self._alignment(section, role)

    def _alignment(self, column: int, role: int) -> object:
        return (RIGHT if column >= self._figures_from else LEFT) if role == _Role.TextAlignmentRole else None


class ItemTable(QTableView, Generic[_T]):
    """The columns from `figures_from` on are figures. The one before them takes up the spare width."""

    chosen = Signal(object)  # the thing, by one tap or Enter

    def __init__(self, name: str, headings: Sequence[str], write: Callable[[_T], Sequence[str]], figures_from: int):
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _Model(headings, write, figures_from)
        self.setModel(self._model)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(TOUCH)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(2 * TOUCH)
        header.setResizeContentsPrecision(50)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(figures_from - 1, QHeaderView.ResizeMode.Stretch)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        scroll_by_touch(self)
        self.clicked.connect(self._choose)

    def show_rows(self, things: Sequence[_T]) -> None:
        self._model.replace(things)
        self.selectRow(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self._model.things[index.row()])

"""The books on a page: where the chips went, rows that lead to hands, and columns of small counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any, Generic, TypeAlias, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QLayout, QTabWidget, QWidget

from runtwice.books.close import Figures
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.features.close.words import figure_facts, figure_rows, figures_meaning, nothing_posted
from runtwice.output.notes import Row
from runtwice.output.terms import BetweenDays, LastDays, usual_periods
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import (
    Scrolling,
    button,
    column,
    figure,
    figure_grid,
    fill,
    holding,
    label,
    panel,
    paragraph,
    row,
    set_role,
    sharing,
)
from runtwice.ui.kit.widgets.fitting import SEMIBOLD, text_width
from runtwice.ui.kit.widgets.inputs import ChoiceBox, DayBox
from runtwice.ui.kit.widgets.lists import RowList

_T = TypeVar("_T")
_Rows: TypeAlias = Sequence[Sequence[str]]
_ROWS_AT_ONCE = 60


class FiguresView(Scrolling):
    """This area has a panel for each currency."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._shown: object = None

    def show_figures(self, figures: Sequence[tuple[Figures, _Rows]]) -> None:
        """Each with the rows of what is held and owed, if it has any."""
        if figures != self._shown:
            self._shown = figures
            meaning = paragraph(figures_meaning(), "caption") if figures else paragraph(nothing_posted(), "muted")
            self.replace(holding(*(_panel(*each) for each in figures), meaning, None, spacing=8))


class LinkList(RowList, Generic[_T]):
    """This list's rows each lead to a hand. A day has thousands, so they are written as the reader nears them."""

    def __init__(self, name: str, write: Callable[[_T], Row], open_hand: Callable[[str], object]) -> None:
        super().__init__(name)
        self.items: Sequence[_T] = ()
        self._write = write
        self.chosen.connect(lambda key: open_hand(self._write(self.items[key]).key))

    def show_items(self, items: Sequence[_T], if_empty: str = "") -> None:
        self.items = items
        self.show_rows(self._rows(0, max(_ROWS_AT_ONCE, len(self.rows))), if_empty, self._more)

    def _more(self) -> None:
        self.add_rows(self._rows(len(self.rows), len(self.rows) + _ROWS_AT_ONCE), self._more)

    def _rows(self, start: int, end: int) -> list[Row]:
        """Keyed by their places, since one hand may have several."""
        return [replace(self._write(item), key=place) for place, item in enumerate(self.items[start:end], start)]


def count_on_tab(tabs: QTabWidget, links: LinkList[Any]) -> None:
    tabs.setTabText(tabs.indexOf(links.parentWidget() or links), f"{links.accessibleName()} ({len(links.items):,})")


def _panel(figures: Figures, balances: _Rows) -> QWidget:
    facts = (row(label(name, "muted"), None, figure(fact, "")) for name, fact in figure_facts(figures).items())
    beside = column(*([_totalled(balances)] if balances else []), None, *facts, *([] if balances else [None]))
    return panel(sharing(row(column(_totalled(figure_rows(figures)), None), beside, spacing=32), 3, 2))


def _totalled(rows: _Rows) -> QLayout:
    """The first row is the headings, and the last is the total."""
    grid = figure_grid(rows)
    grid.setVerticalSpacing(4)
    grid.setColumnMinimumWidth(0, round(max(text_width(name, 17, SEMIBOLD) for name, *_figures in rows)) + 8)
    for place in range(grid.columnCount()):
        if (item := grid.itemAtPosition(len(rows) - 1, place)) and (total := item.widget()):
            set_role(total, "heading")
    return grid


def squeeze_counts(header: QHeaderView, headings: Sequence[str], columns: Iterable[int]) -> None:
    """Ten columns must fit the smallest window, so those of small counts are no wider than their headings."""
    header.setStyleSheet("QHeaderView::section { font-size: 13px; padding: 8px 6px; }")
    header.setMinimumSectionSize(TOUCH)
    for place in columns:
        widest = max(text_width(line, 13, SEMIBOLD) for line in headings[place].splitlines())
        header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(place, round(widest) + 16)


class DayPicker(QWidget):
    """This picker starts on today, and steps a day back or on."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._box = DayBox(_("Gaming day"), settings.day_of(datetime.now(UTC)))
        self._box.dateChanged.connect(self.changed)
        fill(self, row(self._step("←", -1), self._box, self._step("→", 1)))

    @property
    def day(self) -> date:
        return self._box.day

    def _step(self, arrow: str, days: int) -> QWidget:
        made = button(arrow, lambda: self._box.setDate(self._box.date().addDays(days)))
        made.setAccessibleName(_("Next day") if days > 0 else _("Day before"))
        return made


class PeriodPicker(QWidget):
    """This picker offers the usual periods, or any two days. It starts on the last seven."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._usual = usual_periods()
        self.periods = ChoiceBox(_("Period"), {name: name for name in (*self._usual, _("Between two days"))})
        self.periods.setSizeAdjustPolicy(ChoiceBox.SizeAdjustPolicy.AdjustToContents)
        self.periods.setCurrentIndex(1)
        today = settings.day_of(datetime.now(UTC))
        self.first_day, self.last_day = DayBox(_("First day"), today - timedelta(days=6)), DayBox(_("Last day"), today)
        fill(self, row(self.first_day, self.last_day, self.periods))
        self._show_days()
        self.periods.currentIndexChanged.connect(self._show_days)
        for changed in (self.periods.currentIndexChanged, self.first_day.dateChanged, self.last_day.dateChanged):
            changed.connect(self.changed)

    @property
    def period(self) -> LastDays | BetweenDays:
        return self._usual.get(self.periods.answer) or BetweenDays(self.first_day.day, self.last_day.day)

    def _show_days(self) -> None:
        for box in (self.first_day, self.last_day):
            box.setVisible(isinstance(self.period, BetweenDays))

"""A report on a page, its charts, and the pickers of its period."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QRectF, QSize, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLayout, QSizePolicy, QTabWidget, QToolTip, QWidget

from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.language import _
from runtwice.features.reporting import shifts_by_start
from runtwice.output.form import Remark
from runtwice.output.notes import Bar, Chart, Note, Row, Series
from runtwice.output.report import Count, Drawn, HandLink, Look, Overview, Shown, Table, in_words
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import (
    Banner,
    Scrolling,
    button,
    column,
    empty,
    figure_grid,
    fill,
    holding,
    label,
    panel,
    paragraph,
    row,
    set_role,
)
from runtwice.ui.kit.widgets.fitting import LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, smooth_painter, text_width
from runtwice.ui.kit.widgets.inputs import ChoiceBox, DayBox
from runtwice.ui.kit.widgets.lists import FetchMore, ItemTable, RowList

TEXT, TITLE = 14, 16
LINE, BAR, GROUP_GAP, GAP = 30, 24, 10, 12  # of a chart, in pixels
_ROWS_AT_ONCE = 60


class ReportWithRows(NamedTuple):
    """A report whose rows have been read, so that showing it need not wait for the ledger."""

    drawn: Drawn
    rows: dict[Table[Any], list[Any]]


def take_rows(drawn: Drawn) -> ReportWithRows:
    return ReportWithRows(drawn, {table: list(drawn.rows(table)) for table in drawn.tables(Shown.PAGE)})


class ReportView(QWidget):
    """A report, with a tab for each table. Tables of figures share one. A refresh keeps the reader's place."""

    wants_more = Signal()  # the reader has reached the end of rows that were cut short

    def __init__(self, open_row: Callable[[object], object]) -> None:
        super().__init__()
        self._open_row = open_row
        self._summary, self._warning = paragraph("", "muted"), Banner()
        self._totals, self._notes = row(spacing=10), paragraph("", "muted")
        self._totals_panel, self._overview, self._figures = panel(self._totals), Scrolling(), Scrolling()
        self.tabs = QTabWidget(tabBarAutoHide=True)
        self.tables: dict[Table[Any], _Listed | _Gridded] = {}
        self._figures_shown: object = None
        layout = column(self._summary, self._warning, self._totals_panel, self.tabs, self._notes)
        layout.setStretchFactor(self.tabs, 1)
        fill(self, layout)
        self._totals_panel.hide()
        self.setFocusProxy(self.tabs)

    def show_report(self, report: ReportWithRows) -> None:
        drawn, rows = report
        plain = " ".join(words for words, tone in drawn.summary if tone is Tone.PLAIN)
        _say(self._summary, [dotted(drawn.period, plain)])
        warnings = [each for each in drawn.summary if each.tone is not Tone.PLAIN]
        self._warning.say(
            Remark(" ".join(each.words for each in warnings), warnings[0].tone if warnings else Tone.WARN)
        )
        tabs: dict[QWidget, str] = {}
        notes = list(drawn.layout.notes(drawn.found))
        if overview := drawn.layout.overview(drawn.found):
            self._overview.replace(_overview(overview, notes))
            tabs, notes = {self._overview: _("Charts")}, []
        for table, own in rows.items():
            if table.look is Look.FIGURES:
                tabs.setdefault(self._figures, _(table.title))
            elif own or table.if_empty:
                count = f" ({len(own):,})" if table.look is Look.LIST and not drawn.is_cut_short else ""
                tabs[self._table(table, own, drawn)] = _(table.title) + count
        _say(self._notes, notes)
        self._show_figures(report)
        self._show_totals(drawn)
        self._show_tabs(tabs)

    def _table(self, table: Table[Any], rows: list[Any], drawn: Drawn) -> QWidget:
        if table not in self.tables:
            self.tables[table] = (_Listed if table.look is Look.LIST else _Gridded)(table, self._open_row)
        self.tables[table].show_rows(rows, drawn, self.wants_more.emit if drawn.is_cut_short else None)
        return self.tables[table]

    def _show_tabs(self, tabs: Mapping[QWidget, str]) -> None:
        if list(tabs) != [self.tabs.widget(place) for place in range(self.tabs.count())]:
            current = self.tabs.currentWidget()
            self.tabs.clear()
            for each in tabs:
                self.tabs.addTab(each, "")
            self.tabs.setCurrentIndex(max(0, self.tabs.indexOf(current)))
            self.setFocusProxy(self.tabs.currentWidget() if len(tabs) == 1 else self.tabs)  # one tab has no bar
        for place, title in enumerate(tabs.values()):
            self.tabs.setTabText(place, title)

    def _show_figures(self, report: ReportWithRows) -> None:
        drawn, tables = report.drawn, [each for each in report.rows if each.look is Look.FIGURES]
        grids = [list(each.by_currency(report.rows[each], drawn.room.settings)) for each in tables]
        under = [
            words
            for each in tables
            for words in (each.under(drawn.found) if report.rows[each] else [_(each.if_empty) if each.if_empty else ""])
        ]
        if (grids, under) != self._figures_shown:
            self._figures_shown = grids, under
            panels = [
                panel(row(*(column(_totalled(each), None) for each in side_by_side), spacing=32))
                for side_by_side in zip(*grids, strict=False)
            ]
            self._figures.replace(holding(*panels, paragraph("\n".join(filter(None, under)), "muted"), None, spacing=8))

    def _show_totals(self, drawn: Drawn) -> None:
        """A count is added up over the currencies, and money has a line for each."""
        totals = drawn.main.totals(drawn.found)
        self._totals_panel.setVisible(bool(totals))
        empty(self._totals)
        for each in (each for each in drawn.main.for_people if each.is_figure and totals):
            figures = [each.words(total, drawn.room.settings) for total in totals]
            if isinstance(each, Count):
                figures = [f"{sum(map(each.value, totals)):,}"]
            amounts = [label(figure, "amount" if len(figures) == 1 else "heading") for figure in figures]
            self._totals.addWidget(holding(label(_(each.heading), "caption"), *amounts, None, spacing=0))
            self._totals.addStretch()


class _TableTab(QWidget):
    """A table's rows, with its remarks below them. A tap on a row opens that row's details or its hand."""

    def __init__(self, table: Table[Any], open_row: Callable[[object], object], view: QWidget) -> None:
        super().__init__()
        self._table, self._open_row, self._under = table, open_row, paragraph("", "muted")
        self._rows: list[Any] = []
        self._room = LedgerInfo(Settings())
        fill(self, layout := column(view, self._under))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setFocusProxy(view)

    def _keep(self, rows: list[Any], drawn: Drawn, *also_say: str) -> None:
        self._rows, self._room = rows, drawn.room
        _say(self._under, [*also_say, *self._table.under(drawn.found)])

    def _open(self, row: Any) -> None:
        if self._table.opens:
            self._open_row(self._table.opens(row, self._room))
        elif any(isinstance(each, HandLink) for each in self._table.columns):
            self._open_row(row.hand_id)


class _Listed(_TableTab):
    """Each row on two lines. A day has thousands, so they are put into words as the reader nears them."""

    def __init__(self, table: Table[Any], open_row: Callable[[object], object]) -> None:
        self.view = RowList(_(table.title))
        super().__init__(table, open_row, self.view)
        self._read_more: FetchMore = None
        self.view.chosen.connect(lambda place: self._open(self._rows[place]))

    def show_rows(self, rows: list[Any], drawn: Drawn, read_more: FetchMore) -> None:
        self._keep(rows, drawn)
        self._read_more, if_empty = read_more, self._table.if_empty and _(self._table.if_empty)
        self.view.show_rows(self._worded(0, max(_ROWS_AT_ONCE, len(self.view.rows))), if_empty, self._more)

    def _more(self) -> None:
        if (start := len(self.view.rows)) < len(self._rows):
            self.view.add_rows(self._worded(start, start + _ROWS_AT_ONCE), self._more)
        elif self._read_more:
            self._read_more()

    def _worded(self, start: int, end: int) -> list[Row]:
        rows = enumerate(self._rows[start:end], start)
        return [self._table.on_two_lines(each, self._room.settings, place) for place, each in rows]


class _Gridded(_TableTab):
    """Rows under headings."""

    def __init__(self, table: Table[Any], open_row: Callable[[object], object]) -> None:
        columns = table.for_a_screen
        figures = [place for place, each in enumerate(columns) if each.is_figure]
        headings = [_(each.heading) for each in columns]
        self.view: ItemTable[Any] = ItemTable(
            _(table.title), headings, lambda row: in_words(columns, row, self._room.settings), figures
        )
        super().__init__(table, open_row, self.view)
        self.view.chosen.connect(self._open)

    def show_rows(self, rows: list[Any], drawn: Drawn, _read_more: FetchMore) -> None:
        self._keep(rows, drawn, "" if rows else _(self._table.if_empty))
        self.view.show_rows(rows)


def _say(where: QLabel, sentences: Iterable[str]) -> None:
    # Qt would break a line between an amount and its sign.
    where.setText(re.sub(r"(?<=\s)[+-](?=\S)", "\\g<0>\N{WORD JOINER}", " ".join(filter(None, sentences))))
    where.setVisible(bool(where.text()))


def _overview(overview: Overview, notes: Sequence[str]) -> QWidget:
    def tile(note: Note) -> QWidget:
        parts = label(note.heading, "caption"), label(note.figure, "amount"), paragraph(note.detail, "muted")
        return panel(column(*parts, None, spacing=2))

    sections = (
        panel(column(label(heading, "heading"), *map(BarChart, charts), None, spacing=16))
        for heading, charts in overview.charts.items()
    )
    return holding(row(*map(tile, overview.tiles), spacing=12), *sections, paragraph("\n".join(notes), "muted"), None)


def _totalled(rows: Sequence[Sequence[str]]) -> QLayout:
    """The first row is the headings, and the last is the total."""
    grid = figure_grid(rows)
    grid.setVerticalSpacing(4)
    grid.setColumnMinimumWidth(0, round(max(text_width(name, 17, SEMIBOLD) for name, *_figures in rows)) + 8)
    for place in range(grid.columnCount()):
        if (item := grid.itemAtPosition(len(rows) - 1, place)) and (total := item.widget()):
            set_role(total, "heading")
    return grid


class DayPicker(QWidget):
    """Starts on today, and steps a day back or on. It can also pick one of the day's shifts."""

    changed = Signal()

    def __init__(self, settings: Settings, *, with_shifts: bool = False) -> None:
        super().__init__()
        self._box = DayBox(_("Gaming day"), today := settings.day_of(datetime.now(UTC)))
        shifts = {start: f"{each.name} {start}" for start, each in shifts_by_start(settings, today).items()}
        self._shifts = ChoiceBox(_("Shift"), {"": _("Whole day")} | shifts, fits_words=True)
        for changed in (self._box.dateChanged, self._shifts.currentIndexChanged):
            changed.connect(self.changed)
        fill(self, row(self._step("←", -1), self._box, self._step("→", 1), self._shifts))
        self._shifts.setVisible(with_shifts and len(shifts) > 1)

    @property
    def typed(self) -> dict[str, str]:
        """The day and any shift, as a command's options."""
        return {"day": str(self._box.day)} | ({"shift": self._shifts.answer} if self._shifts.answer else {})

    def _step(self, arrow: str, days: int) -> QWidget:
        made = button(arrow, lambda: self._box.setDate(self._box.date().addDays(days)))
        made.setAccessibleName(_("Next day") if days > 0 else _("Day before"))
        return made


class PeriodPicker(QWidget):
    """Offers the usual periods, or any two days. It starts on the last seven."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._usual = {_("Today"): 1, _("Last 7 days"): 7, _("Last 30 days"): 30, _("The whole ledger"): None}
        names = *self._usual, _("Between two days")
        self.periods = ChoiceBox(_("Period"), {name: name for name in names}, fits_words=True)
        self.periods.setCurrentIndex(1)
        today = settings.day_of(datetime.now(UTC))
        self.first_day, self.last_day = DayBox(_("First day"), today - timedelta(days=6)), DayBox(_("Last day"), today)
        self.days = holding(row(None, self.first_day, self.last_day))  # for the page to put on a line of its own
        fill(self, row(self.periods))
        self._show_days()
        self.periods.currentIndexChanged.connect(self._show_days)
        for changed in (self.periods.currentIndexChanged, self.first_day.dateChanged, self.last_day.dateChanged):
            changed.connect(self.changed)

    @property
    def typed(self) -> dict[str, str]:
        """The period, as a command's options. The last days have no end, since an early close posts on tomorrow."""
        if self.periods.answer not in self._usual:
            return {"since": str(self.first_day.day), "until": str(self.last_day.day)}
        if days := self._usual[self.periods.answer]:
            return {"since": str(self._settings.day_of(datetime.now(UTC)) - timedelta(days=days - 1))}
        return {}

    def _show_days(self) -> None:
        self.days.setVisible(self.periods.answer not in self._usual)


def _colours(series: Series) -> tuple[str, str]:
    """Gives a series' fill, and a colour for text that can be read on it."""
    now = theme.current()
    return {
        Series.BLUE: (now.focus, now.panel),
        Series.AMBER: (now.alert, now.on_alert),
        Series.GREY: (now.line, now.text),
    }[series]


class BarChart(QWidget):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.in_words())
        self._tops: list[int] = []
        top = 2 * LINE  # under the title and the legend
        for bar in chart.bars:
            top += GROUP_GAP if bar.starts_group and self._tops else 0
            self._tops.append(top)
            top += LINE
        self.setFixedHeight(top)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self.height())

    def event(self, event: QEvent) -> bool:
        """Shows a bar's words in a tooltip, since a thin segment or a long name has no room for them."""
        if not (isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip):
            return super().event(event)
        under = [bar for bar, top in zip(self.chart.bars, self._tops, strict=True) if 0 <= event.y() - top < LINE]
        words = "".join(f"<p>{escape(self.chart.bar_in_words(bar))}</p>" for bar in under)
        QToolTip.showText(event.globalPos(), words, self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        bars, colours = self.chart.bars, theme.current()
        names = max((text_width(bar.name, TEXT) + GAP for bar in bars), default=0)
        names = min(names, self.width() * 0.45)
        figures = max((text_width(bar.figure, TEXT) + GAP for bar in bars if bar.figure), default=0)
        with smooth_painter(self) as painter:
            draw_text(painter, QRectF(0, 0, self.width(), LINE), self.chart.title, TITLE, colours.text, SEMIBOLD, LEFT)
            self._paint_legend(painter)
            for bar, top in zip(bars, self._tops, strict=True):
                draw_text(painter, QRectF(0, top, names - GAP, LINE), bar.name, TEXT, colours.text, align=LEFT)
                draw_text(painter, QRectF(0, top, self.width(), LINE), bar.figure, TEXT, colours.text, align=RIGHT)
                room = QRectF(names, top + (LINE - BAR) / 2, self.width() - names - figures, BAR)
                _paint_segments(painter, room, bar)

    def _paint_legend(self, painter: QPainter) -> None:
        left = 0.0
        for series, words in self.chart.legend:
            draw_box(painter, QRectF(left, LINE + 6, TEXT, TEXT), 3, _colours(series)[0])
            box = QRectF(left + TEXT + 6, LINE - 2, text_width(words, TEXT), LINE)
            draw_text(painter, box, words, TEXT, theme.current().muted, align=LEFT)
            left = box.right() + 1.5 * GAP


def _paint_segments(painter: QPainter, room: QRectF, bar: Bar) -> None:
    left = room.left()
    for segment in (each for each in bar.segments if each.length):
        width = segment.length * room.width()
        fill, foreground = _colours(segment.series)
        box = QRectF(left, room.top(), max(1.5, width - 2), room.height())  # a slim chance still shows
        draw_box(painter, box, 3, fill)
        if text_width(segment.words, TEXT - 1, SEMIBOLD) + 4 <= box.width():
            draw_text(painter, box, segment.words, TEXT - 1, foreground, SEMIBOLD)
        left += width

"""Horizontal bars, and the odds panel that uses them. They are painted by hand, since QtCharts is under the GPL."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QLayout, QSizePolicy, QToolTip, QWidget

from runtwice.analysis.odds import Swing
from runtwice.core.cards import Card
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence, times
from runtwice.core.result import Result
from runtwice.features.reports.odds import (
    HandOdds,
    PotLines,
    compare_runs,
    comparison,
    hand_odds,
    payout_table,
    pot_lines,
    runs_to_offer,
)
from runtwice.output.notes import Bar, Chart, Series
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import (
    OneLine,
    button,
    column,
    figure,
    figure_grid,
    fill,
    holding,
    label,
    panel,
    row,
)
from runtwice.ui.kit.widgets.cards import CardRow
from runtwice.ui.kit.widgets.fitting import LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, smooth_painter, text_width
from runtwice.ui.kit.widgets.tasks import LoadingPanel

TEXT, TITLE = 14, 16
LINE, BAR, GROUP_GAP, GAP = 30, 24, 10, 12
OUTS_IN_A_ROW = 14
EQUITY_WIDTH, CAPTION_WIDTH = 88, 128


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


class OddsPanel(LoadingPanel[HandOdds]):
    """Counts a hand's odds only once they are on show, since most hands are opened for something else."""

    def __init__(self) -> None:
        super().__init__(_("Counting the boards…"), _odds_view)
        self._waiting: tuple[Hand, Result | None] | None = None

    def show_hand(self, hand: Hand, result: Result | None) -> None:
        self.clear()
        self._waiting = hand, result
        if self.isVisible():
            self._count()

    def showEvent(self, event: QShowEvent) -> None:
        self._count()

    def _count(self) -> None:
        if self._waiting:
            self.start(partial(hand_odds, *self._waiting))
        self._waiting = None


def _odds_view(found: HandOdds) -> QWidget:
    chances = column(
        row(label(_("Odds at the agreement"), "heading"), CardRow(found.hand.board, 40), None, spacing=24),
        label(" ".join(found.notes), "muted", wrap=True),
        *map(_chances, pot_lines(found)),
        spacing=14,
    )
    basis = (
        _("From all the pots, after deductions. An uncalled bet is left out.")
        if found.hand.counted
        else _("The hand was not counted, so these are shares of each pot.")
    )
    payouts = column(
        label(_("Expected payout"), "heading"),
        label(basis, "muted", wrap=True),
        figure_grid(payout_table(found.hand, found.odds, found.paid)),
    )
    return holding(panel(chances), panel(payouts), *([RunsCompared(found)] if found.left_to_chance else []), None)


def _chances(pot: PotLines) -> QLayout:
    lines = column(row(label(pot.title, "caption"), None, label(_("Equity"), "caption")), spacing=4)
    for line in pot.lines:
        equity = figure(line.equity, "heading")
        equity.setMinimumWidth(EQUITY_WIDTH)
        seat = row(OneLine(line.who), label(line.standing, "muted"), CardRow(line.cards, 40), equity, spacing=12)
        seat.setStretch(0, 1)
        lines.addLayout(seat)
        for caption, cards in line.outs:
            lines.addLayout(_outs(caption, cards))
    return lines


def _outs(caption: str, cards: Sequence[Card]) -> QLayout:
    words = figure(caption, "muted")
    words.setMinimumWidth(CAPTION_WIDTH)
    rows = (CardRow(cards[start : start + OUTS_IN_A_ROW], 32) for start in range(0, len(cards), OUTS_IN_A_ROW))
    return row(words, column(*rows, spacing=0), None)


class RunsCompared(QWidget):
    """Compares one run with as many as were agreed, or with two."""

    def __init__(self, found: HandOdds) -> None:
        super().__init__()
        self._hand = found.hand
        self.charts = LoadingPanel(_("Counting the deals…"), self._charts)
        choices = QButtonGroup(self)
        for runs in runs_to_offer(found.runs):
            choice = button(sentence(times(runs)), partial(self._compare, runs))
            choice.setCheckable(True)
            choices.addButton(choice, runs)
        heading = row(label(_("Run once, against"), "heading"), *choices.buttons(), None)
        fill(self, column(panel(column(heading, self.charts, spacing=12))))
        choices.button(max(2, found.runs)).click()

    def _compare(self, runs: int) -> None:
        self.charts.start(partial(compare_runs, self._hand, runs))

    def _charts(self, compared: Sequence[Mapping[int, Swing]]) -> QWidget:
        shown = comparison(self._hand, compared)
        charts = (BarChart(chart) for chart in (shown.taken, shown.spread) if chart)
        return holding(*charts, label("\n".join(shown.notes), "muted", wrap=True))

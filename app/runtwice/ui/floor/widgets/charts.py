"""Horizontal bars. They are painted by hand, since QtCharts is under the GPL."""

from html import escape

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from runtwice.output.notes import Bar, Chart, Series
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.fitting import LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, smooth_painter, text_width

TEXT, TITLE = 14, 16
LINE, BAR, GROUP_GAP, GAP = 30, 24, 10, 12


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

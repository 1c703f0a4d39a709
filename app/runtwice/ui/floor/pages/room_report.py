"""The room report, with its charts."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from runtwice.analysis.room_report import RoomReport, RunCounts
from runtwice.core.language import _
from runtwice.services.reports import OverPeriod, room_report
from runtwice.ui.floor.pages.period import PeriodPage
from runtwice.ui.floor.reports.room_report import Headline, charts, headlines
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.widgets.bar_chart import BarChart
from runtwice.ui.kit.widgets.basics import Scrolling, column, holding, label, panel, row
from runtwice.wording.reports import room_notes


class RoomReportPage(PeriodPage[RoomReport]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Room report"), room_report)

    def draw(self, report: OverPeriod[RoomReport]) -> QWidget:
        found = report.found
        notes = label("\n".join(room_notes(found)), "muted", wrap=True)
        if not found.room.hands:
            return holding(label(_("No hand was paid in this period."), "heading"), notes, None)
        tiles = row(*map(_tile, headlines(found.room)), spacing=12)
        sections = _section(_("By table"), found.tables), _section(_("By stakes"), found.stakes)
        return Scrolling(holding(tiles, *sections, notes, None))


def _tile(headline: Headline) -> QWidget:
    parts = (
        label(headline.caption, "caption"),
        label(headline.figure, "amount"),
        label(headline.detail, "muted", wrap=True),
    )
    return panel(column(*parts, None, spacing=2))


def _section(heading: str, lines: Sequence[RunCounts]) -> QWidget:
    return panel(column(label(heading, "heading"), *map(BarChart, charts(lines)), None, spacing=16))

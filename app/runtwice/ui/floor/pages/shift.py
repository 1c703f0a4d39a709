"""The shift report's page, one gaming day at a time."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from runtwice.core.language import _
from runtwice.features.reports import shift_page
from runtwice.features.reports.shift import ShiftReport, exception_lines, shift_headings, shift_report
from runtwice.features.session import Session
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.figures import DayPicker, squeeze_counts
from runtwice.ui.floor.widgets.files import offer_to_print
from runtwice.ui.kit.widgets.basics import OneLine, button, empty, holding, label, panel, paragraph, row
from runtwice.ui.kit.widgets.lists import ItemTable

_WIDE_ENOUGH = 920  # pixels, for every column


class ShiftPage(Page):
    """This page totals one gaming day, by table and dealer."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.report: ShiftReport | None = None
        self._day = DayPicker(session.settings)
        self._day.changed.connect(self.refresh)
        self._print = button(_("Print…"), self._print_report, "primary")
        self._period, self._heads = OneLine("", "muted"), label("", "caption")
        self._exceptions, self._adjusted = OneLine("", "muted"), paragraph()
        self._totals = row(spacing=10)
        self.lines = ItemTable(_("By table and dealer"), shift_headings(), shift_page.cells, figures_from=2)
        squeeze_counts(self.lines.horizontalHeader(), shift_headings(), shift_page.COUNT_COLUMNS)
        below = holding(self.lines, self._adjusted, self._exceptions, self._heads, spacing=8)
        self.lay_out(title_bar(_("Shift report"), self._day, self._print), self._period, panel(self._totals), below)

    def refresh(self) -> None:
        self._print.setEnabled(False)
        self.load(partial(shift_report, self.session.ledger, self._day.day), self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow window has the uncounted hands only in its totals, so that the dealers' names stay in sight."""
        self.lines.setColumnHidden(shift_page.UNCOUNTED_COLUMN, self.width() < _WIDE_ENOUGH)

    def _show(self, report: ShiftReport) -> None:
        self.report = report
        self._print.setEnabled(True)
        self._period.setText(shift_page.period(report))
        self._heads.setText(shift_page.heads(report))
        self._exceptions.setText(" ".join(exception_lines(report)))
        self._exceptions.setVisible(bool(report.over_the_cap))
        self._adjusted.setText(shift_page.adjustments(report))
        self._adjusted.setVisible(bool(report.adjusted))
        self.lines.show_rows(report.lines)
        empty(self._totals)
        for name, figures in shift_page.totals(report):
            amounts = [label(figure, "amount" if len(figures) == 1 else "heading") for figure in figures]
            self._totals.addWidget(holding(label(name, "caption"), *amounts, None, spacing=0))
            self._totals.addStretch()

    def _print_report(self) -> None:
        if self.report:
            offer_to_print(self, shift_page.printout(self.session.ledger, self.report))

"""A page that reports on the ledger over a period that its reader picks."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QDate
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QDateEdit, QWidget

from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.ledger.store.database import Ledger
from runtwice.progress import Progress
from runtwice.services.reports import OverPeriod
from runtwice.services.settings import room_settings
from runtwice.ui.floor.reports.period import BetweenDays, LastDays, usual_periods
from runtwice.ui.kit.widgets.basics import column, label, row
from runtwice.ui.kit.widgets.loading_panel import LoadingPanel, holding
from runtwice.wording.periods import period_in_words

_T = TypeVar("_T")


class PeriodPage(QWidget, Generic[_T]):
    def __init__(
        self,
        title: str,
        ledger: Ledger,
        report: Callable[[Ledger, Search, Progress], OverPeriod[_T]],
        parent: QWidget | None,
    ) -> None:
        super().__init__(parent)
        self._ledger, self._report = ledger, report
        self._usual = usual_periods()
        self.periods = QComboBox()
        self.periods.setAccessibleName(_("Period"))
        self.periods.addItems([*self._usual, _("Between two days")])
        self.periods.setCurrentIndex(1)
        self.periods.currentIndexChanged.connect(self.refresh)
        self.first_day, self.last_day = self._day_box(_("First day"), -6), self._day_box(_("Last day"), 0)
        self.body = LoadingPanel(_("Reading the hands…"), self._with_period)
        layout = column(row(label(title, "title"), None, self.first_day, self.last_day, self.periods), spacing=12)
        layout.addWidget(self.body, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def draw(self, report: OverPeriod[_T]) -> QWidget:
        raise NotImplementedError

    def refresh(self) -> None:
        period, ledger, report = self._period(), self._ledger, self._report
        for box in (self.first_day, self.last_day):
            box.setVisible(isinstance(period, BetweenDays))
        self.body.start(
            lambda progress: report(ledger, period.search(room_settings(ledger), datetime.now(UTC)), progress)
        )

    def shown_again(self) -> None:
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.shown_again()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.body.cancel()

    def _day_box(self, name: str, days_from_now: int) -> QDateEdit:
        box = QDateEdit(QDate.currentDate().addDays(days_from_now))
        box.setAccessibleName(name)
        box.setCalendarPopup(True)
        box.setDisplayFormat("yyyy-MM-dd")
        box.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
        box.setKeyboardTracking(False)
        box.dateChanged.connect(self.refresh)
        return box

    def _period(self) -> LastDays | BetweenDays:
        days = (cast(date, box.date().toPython()) for box in (self.first_day, self.last_day))
        return self._usual.get(self.periods.currentText()) or BetweenDays(*days)

    def _with_period(self, report: OverPeriod[_T]) -> QWidget:
        return holding(label(period_in_words(report.settings, report.since, report.until), "muted"), self.draw(report))

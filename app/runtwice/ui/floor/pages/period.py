"""A page that reports on the ledger over a period that its reader picks."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.ledger.store.database import Ledger
from runtwice.progress import Progress
from runtwice.services.reports import OverPeriod
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.reports.period import BetweenDays, usual_periods
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.widgets.basics import holding, label
from runtwice.ui.kit.widgets.inputs import ChoiceBox, DayBox
from runtwice.ui.kit.widgets.loading_panel import LoadingPanel
from runtwice.wording.periods import period_in_words

_T = TypeVar("_T")


class PeriodPage(Page, Generic[_T]):
    """This page works out a report for the chosen period, and its subclass draws it."""

    def __init__(
        self, session: Session, title: str, report: Callable[[Ledger, Search, Progress], OverPeriod[_T]]
    ) -> None:
        super().__init__(session)
        self._report, self._usual = report, usual_periods()
        self.periods = ChoiceBox(_("Period"), {name: name for name in (*self._usual, _("Between two days"))})
        self.periods.setSizeAdjustPolicy(ChoiceBox.SizeAdjustPolicy.AdjustToContents)
        self.periods.setCurrentIndex(1)
        today = session.settings.day_of(datetime.now(UTC))
        self.first_day, self.last_day = DayBox(_("First day"), today - timedelta(days=6)), DayBox(_("Last day"), today)
        for changed in (self.periods.currentIndexChanged, self.first_day.dateChanged, self.last_day.dateChanged):
            changed.connect(self.refresh)
        self.body = LoadingPanel(_("Reading the hands…"), self._with_period)
        self.lay_out(title_bar(title, self.first_day, self.last_day, self.periods), self.body)

    def draw(self, report: OverPeriod[_T]) -> QWidget:
        raise NotImplementedError

    def refresh(self) -> None:
        period = self._usual.get(self.periods.answer) or BetweenDays(self.first_day.day, self.last_day.day)
        for box in (self.first_day, self.last_day):
            box.setVisible(isinstance(period, BetweenDays))
        wanted = period.search(self.session.settings, datetime.now(UTC))
        self.body.start(partial(self._report, self.session.ledger, wanted))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.body.cancel()

    def _with_period(self, report: OverPeriod[_T]) -> QWidget:
        return holding(label(period_in_words(report.settings, report.since, report.until), "muted"), self.draw(report))

"""The exceptions report: counts by dealer and by supervisor, each of which leads to its hands."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from PySide6.QtWidgets import QTabWidget

from runtwice.core.language import _
from runtwice.features.close.figures import ExceptionReport, PersonsExceptions
from runtwice.features.close.forms import count_cells, count_headings, exception_row
from runtwice.features.close.journal import exception_report
from runtwice.features.close.words import counts_in_words, exceptions_meaning, person_name, posting_period_in_words
from runtwice.features.reports import files
from runtwice.features.session import Session
from runtwice.output.report import Report
from runtwice.output.terms import dotted
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.figures import LinkList, PeriodPicker, count_on_tab, squeeze_counts
from runtwice.ui.kit.widgets.basics import OneLine, column, holding, paragraph, tab
from runtwice.ui.kit.widgets.lists import ItemTable


class ExceptionsPage(Page):
    """This page counts the exceptions of a period."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picker, self._period = PeriodPicker(session.settings), OneLine("", "muted")
        self._picker.changed.connect(self.refresh)
        self.dealers = self._counts(_("By dealer"), _("Dealer"))
        self.supervisors = self._counts(_("By supervisor"), _("Supervisor"))
        self._every = LinkList(_("Every exception"), partial(exception_row, session), self.open_hand)
        self._tabs = QTabWidget()
        for each in (self.dealers, self.supervisors, self._every):
            self._tabs.addTab(tab(each), each.accessibleName())
        body = holding(self._tabs, paragraph(exceptions_meaning(), "caption"), spacing=8)
        to_print = self.print_button(_("Exceptions"), self._report)
        self.lay_out(title_bar(_("Exceptions"), self._picker, to_print), self._period, body)

    def refresh(self) -> None:
        self.load(self._reading(), self._show)

    def _reading(self) -> Callable[[], ExceptionReport]:
        period = self._picker.period.posted(self.session.settings, datetime.now(UTC))
        return partial(exception_report, self.session.ledger, period)

    def _report(self) -> Callable[[], Report]:
        read = self._reading()
        return lambda: files.of_exceptions(read())

    def _counts(self, name: str, role: str) -> ItemTable[PersonsExceptions]:
        headings = count_headings(role)
        table = ItemTable(name, headings, count_cells, figures_from=1)
        squeeze_counts(table.horizontalHeader(), headings, range(1, len(headings)))
        table.chosen.connect(lambda person: self.opened.emit(PersonsExceptionsPage(self.session, person)))
        return table

    def _show(self, report: ExceptionReport) -> None:
        period = posting_period_in_words(report.room.settings, report.period)
        self._period.setText(dotted(period, _("Tap a name for the hands.") if report.found else _("There were none.")))
        self.dealers.show_rows(report.by_dealer)
        self.supervisors.show_rows(report.by_supervisor)
        self._every.show_items(report.found, _("There were none."))
        count_on_tab(self._tabs, self._every)


class PersonsExceptionsPage(Page):
    """This page lists the exceptions of one dealer or supervisor."""

    def __init__(self, session: Session, person: PersonsExceptions) -> None:
        super().__init__(session)
        self.first_focus = found = LinkList(_("Their exceptions"), partial(exception_row, session), self.open_hand)
        found.show_items(person.found)
        title = column(OneLine(person_name(person), "heading"), OneLine(counts_in_words(person), "muted"), spacing=0)
        self.lay_out(self.back_bar(title), found)

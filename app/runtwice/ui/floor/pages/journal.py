"""The journal's page, one gaming day at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget

from runtwice.books.journal import Period
from runtwice.core.language import _
from runtwice.features.close.forms import day_in_words, marked, posted_row
from runtwice.features.close.journal import JournalDay, journal_day
from runtwice.features.close.words import nothing_posted
from runtwice.features.reports import files
from runtwice.features.session import Session
from runtwice.output.report import Report
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.figures import DayPicker, FiguresView, LinkList, count_on_tab
from runtwice.ui.kit.widgets.basics import OneLine, tab


class JournalPage(Page):
    """This page shows what was posted on one gaming day."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picker, self._summary = DayPicker(session.settings), OneLine("", "muted")
        self._picker.changed.connect(self.refresh)
        self._figures = FiguresView(_("Totals"))
        self._marked = LinkList(_("Adjustments and late entries"), partial(posted_row, session), self.open_hand)
        self._every = LinkList(_("Every entry"), partial(posted_row, session), self.open_hand)
        self._tabs = QTabWidget()
        for each in (self._figures, self._marked, self._every):
            self._tabs.addTab(tab(each), each.accessibleName())
        to_print = self.print_button(_("Journal"), self._report)
        self.lay_out(title_bar(_("Journal"), self._picker, to_print), self._summary, self._tabs)

    def _report(self) -> Callable[[], Report]:
        return partial(files.of_the_journal, self.session.ledger, Period(self._picker.day, self._picker.day))

    def refresh(self) -> None:
        self.load(partial(journal_day, self.session.ledger, self._picker.day), self._show)

    def _show(self, day: JournalDay) -> None:
        self._summary.setText(day_in_words(day))
        self._figures.show_figures([(each, []) for each in day.figures])
        self._marked.show_items(marked(day), _("There were none."))
        self._every.show_items(day.posted, nothing_posted())
        for each in (self._marked, self._every):
            count_on_tab(self._tabs, each)

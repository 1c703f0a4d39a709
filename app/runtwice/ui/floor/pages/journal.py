"""The journal's page, one gaming day at a time."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from runtwice.core.language import _
from runtwice.ui.floor.office.journal import DayInRows, read_day
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.widgets.days import DayPicker
from runtwice.ui.floor.widgets.figures import FiguresView, LinkList, count_on_tab
from runtwice.ui.kit.widgets.basics import OneLine, tab
from runtwice.wording.close import nothing_posted


class JournalPage(Page):
    """This page shows what was posted on one gaming day."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picker, self._summary = DayPicker(session.settings), OneLine("", "muted")
        self._picker.changed.connect(self.refresh)
        self._figures = FiguresView(_("Totals"))
        self._marked = LinkList(_("Adjustments and late entries"), self.open_hand)
        self._every = LinkList(_("Every entry"), self.open_hand)
        self._tabs = QTabWidget()
        for each in (self._figures, self._marked, self._every):
            self._tabs.addTab(tab(each), each.accessibleName())
        self.lay_out(title_bar(_("Journal"), self._picker), self._summary, self._tabs)

    def refresh(self) -> None:
        self.load(partial(read_day, self.session, self._picker.day), self._show)

    def _show(self, day: DayInRows) -> None:
        self._summary.setText(day.summary)
        self._figures.show_figures([(each, []) for each in day.figures])
        self._marked.show_rows(day.marked, _("There were none."))
        self._every.show_rows(day.every, nothing_posted())
        for each in (self._marked, self._every):
            count_on_tab(self._tabs, each)

"""The dispute register, in a list that loads as it scrolls."""

from functools import partial

from runtwice.books.listing import Listing
from runtwice.core.language import _
from runtwice.features.disputes.report import PAGE, RegisterRows, register_rows
from runtwice.features.reports.files import of_disputes
from runtwice.features.session import Session
from runtwice.output.form import choice
from runtwice.ui.floor.pages.hand import HandPage
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.kit.widgets.forms import FormView
from runtwice.ui.kit.widgets.lists import RowList


class DisputesPage(Page):
    """This page lists the disputes, with what is still to be done about each."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._last: Listing | None = None
        shown = {"": _("Every dispute"), "yes": _("Only those that need something")}
        self._filter = FormView([choice("to_do", _("Show"), shown)], columns=2)
        self._filter.changed.connect(self._filter_again)
        self.list = RowList(_("Disputes"))
        self.list.chosen.connect(self._open)
        self.first_focus = self.list
        title = _("Dispute register")
        to_print = self.print_button(title, lambda: partial(of_disputes, session.ledger, to_do=self._to_do))
        self.lay_out(title_bar(title, to_print), self._filter, self.list)

    @property
    def _to_do(self) -> bool:
        return bool(self._filter.answers["to_do"])

    def refresh(self) -> None:
        """As many rows as there were, so that coming back from a hand does not lose one's place."""
        self.load(partial(register_rows, self.session, self._to_do, most=max(PAGE, len(self.list.rows))), self._show)

    def _filter_again(self) -> None:
        self.list.scrollToTop()
        self.load(partial(register_rows, self.session, self._to_do), self._show)

    def _show(self, found: RegisterRows) -> None:
        self._last = found.last
        self.list.show_rows(
            found.rows,
            _("✓ No dispute needs anything") if self._to_do else _("There are no disputes."),
            self._load_more,
        )

    def _load_more(self) -> None:
        if self._last and not self.loading:
            self.load(partial(register_rows, self.session, self._to_do, self._last), self._add)

    def _add(self, found: RegisterRows) -> None:
        self._last = found.last
        self.list.add_rows(found.rows, self._load_more)

    def _open(self, key: tuple[str, str]) -> None:
        (page := HandPage(self.session, key[0])).turn_to_disputes()
        self.opened.emit(page)

"""The lists of hands: those that need attention, and the search."""

from datetime import UTC, datetime
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.forms import restore_rows, review_form, second_place_form
from runtwice.features.backups.restores import UnreviewedRestore
from runtwice.features.exports.check_page import page_warning
from runtwice.features.hands.rows import CaseOf, needing_attention, summary
from runtwice.features.hands.search import (
    COLUMNS,
    PAGE,
    SearchResults,
    box,
    count,
    filters,
    find,
    looking_for,
    wanted_by,
)
from runtwice.features.room.forms import conflict_row, resolution_form
from runtwice.features.room.podium import Conflict, entries_to_sign_for
from runtwice.features.session import Session
from runtwice.features.staff.forms import SetUpStep, set_up_rows
from runtwice.output.form import Answers, first_answers
from runtwice.output.notes import Row
from runtwice.output.signing.tokens import token_in
from runtwice.ui.floor.pages.case import CasePage
from runtwice.ui.floor.pages.office import save_check_page
from runtwice.ui.floor.pages.page import Page, ask_to_export, title_bar
from runtwice.ui.kit.widgets.basics import OneLine, breakable, button, label, paragraph, row
from runtwice.ui.kit.widgets.forms import FormView
from runtwice.ui.kit.widgets.inputs import ChoiceBox, control_for
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.tasks import Loader

_TYPING_PAUSE = 200  # milliseconds


class AttentionPage(Page):
    """Lists the restores, entries and hands that need a supervisor, and what a manager has yet to set up."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._summary = OneLine("", "muted")
        self.list = RowList(_("Hands that need attention"))
        self.list.chosen.connect(self._open_row)
        self.first_focus = self.list
        self.lay_out(title_bar(_("Needs attention"), self._summary), self.list)

    def refresh(self) -> None:
        self.load(self._read, self._show)

    def load_failed(self, error: RunTwiceError) -> None:
        super().load_failed(error)
        self.list.show_rows(self.list.rows)  # without the words that say all is well

    def _read(self) -> list[Row]:
        entries = map(conflict_row, entries_to_sign_for(self.session.ledger))
        phones = [Row(None, _("The page for phones"), why)] if (why := page_warning(self.session.ledger)) else []
        to_do = set_up_rows(self.session)
        return [*restore_rows(self.session), *needing_attention(self.session), *entries, *phones, *to_do]

    def _open_row(self, key: str | CaseOf | UnreviewedRestore | Conflict | SetUpStep | None) -> None:
        if key is None:  # the row about the page for phones
            save_check_page(self)
        elif key is SetUpStep.BACKUPS:
            self.read_and_ask(second_place_form)
        elif isinstance(key, SetUpStep):
            pages = {SetUpStep.NAME: _("Settings"), SetUpStep.RULES: _("House rules"), SetUpStep.STAFF: _("Staff")}
            self.turned_to.emit(pages[key])
        elif isinstance(key, str):
            self.open_hand(key)
        elif isinstance(key, CaseOf):
            self.opened.emit(CasePage(self.session, key.hand))
        elif isinstance(key, Conflict):
            self.ask(resolution_form(self.session, key))
        else:
            self.ask(review_form(self.session, key))

    def _show(self, rows: list[Row]) -> None:
        self.list.show_rows(rows, _("✓ Nothing needs attention"))
        shown = sum(not isinstance(each.key, SetUpStep) for each in rows)
        self._summary.setText(summary(shown, self.session.room.waiting))


class SearchPage(Page):
    """Finds hands by what people remember of them, and by detailed filters."""

    scanned = Signal(str)  # a paper's code was typed into the box

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._counting, self._rule_sets = Loader(self), list[str]()
        self._found: SearchResults | None = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(self._search)
        self._box, self._understood = control_for(box(), list), paragraph("", "muted")
        self._box.changed.connect(self._pause.start)
        assert isinstance(self._box.widget, QLineEdit)
        self._box.widget.returnPressed.connect(self._entered)
        self.filters = FormView(filters(session.settings, datetime.now(UTC)), COLUMNS)
        self.filters.changed.connect(self._pause.start)
        self.filters.hide()
        show_filters = button(_("Filters"))
        show_filters.setCheckable(True)
        show_filters.toggled.connect(self.filters.setVisible)
        self.list = RowList(_("Hands found"))
        self.list.chosen.connect(self.open_hand)
        self._count = label("", "muted")
        self.first_focus = self._box.widget
        tools = button(_("Clear"), self._clear), button(_("Export these…"), self._export_found)
        top = row(label(_("Search"), "title"), self._count, None, *tools, spacing=10)
        self.lay_out(top, row(self._box.widget, show_filters, spacing=10), self.filters, self._understood, self.list)

    def refresh(self) -> None:
        """Reads as many rows as there were, so that coming back from a hand does not lose one's place."""
        self._search(max(PAGE, len(self.list.rows)))

    def load_failed(self, error: RunTwiceError) -> None:
        super().load_failed(error)
        if self._found is None:  # the rows are those of an earlier search
            self.list.show_rows([])

    def _entered(self) -> None:
        if token_in(code := self._box.get()):
            self._box.set("")
            self.scanned.emit(code)

    def _clear(self) -> None:
        self._box.set("")
        self.filters.fill(first_answers(filters(self.session.settings, datetime.now(UTC))))

    def _wanted(self) -> Search | None:
        answers = Answers(self.filters.answers, words=self._box.get())
        try:
            wanted = wanted_by(answers, self.session.settings, datetime.now(UTC))
        except RunTwiceError as error:
            self._understood.clear()
            self.trouble.say_error(error, self.filters.fields)
            return None
        self._understood.setText(breakable(looking_for(wanted, self.session.settings, answers, self.filters.fields)))
        return wanted

    def _search(self, kept: int = 0) -> None:
        """`kept` is how many rows to read again. Without it, this is a new search."""
        self.stop_loading()
        self._counting.cancel()
        self._count.clear()
        self._found = None
        if (wanted := self._wanted()) is None:
            self.list.show_rows([])
            return
        if not kept:
            self.list.scrollToTop()
        self.load(partial(find, self.session, wanted, kept or PAGE, quickly=not kept), self._show)

    def _show(self, found: SearchResults) -> None:
        self._found = found
        if not found.is_final:
            self._count.setText(further := _("Looking further back…"))
            self.list.show_rows(found.rows, further)
            self.load(partial(find, self.session, found.wanted), self._show)
            return
        more = None if found.is_all else self._load_more
        self.list.show_rows(found.rows, _("No hand matches. Try fewer words, or less of a name."), more)
        # After the first page, which must not wait for it.
        self._counting.new_task().start(partial(count, self.session, found), self._counted, self.load_failed)

    def _counted(self, found: tuple[str, list[str]]) -> None:
        words, rule_sets = found
        self._count.setText(words)
        if rule_sets != self._rule_sets:
            self._rule_sets = rule_sets
            self.filters.findChildren(ChoiceBox, "rules")[0].offer({name: name for name in self._rule_sets})

    def _load_more(self) -> None:
        if self._found and not self.loading:
            self.load(partial(find, self.session, self._found.wanted, 2 * len(self._found.rows)), self._show)

    def _export_found(self) -> None:
        if (wanted := self._wanted()) is not None:
            is_listed = not (self.loading or self._pause.isActive())
            ask_to_export(self, self._found.to_export if self._found and is_listed else wanted)

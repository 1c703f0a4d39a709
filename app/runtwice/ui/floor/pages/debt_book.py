"""The debt book, and one person's page of it."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QTabWidget

from runtwice.core.language import _
from runtwice.features.debts.book import DebtAccount, Party
from runtwice.features.debts.report import DebtBook, account_sections, read_account, read_book
from runtwice.features.debts.words import who
from runtwice.features.reports.files import of_debts
from runtwice.features.session import Session
from runtwice.output.notes import NoteAction
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.kit.widgets.basics import OneLine, tab
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.note_view import NotesView


class DebtBookPage(Page):
    """This page lists who owes and who is owed, the oldest debt first."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._name = QLineEdit(placeholderText=_("Find a name"), clearButtonEnabled=True)
        self._name.setAccessibleName(_("Find a name"))
        self._name.textChanged.connect(self.refresh)
        self._summary = OneLine("", "heading")
        self._owing, self._owed = RowList(_("Who owes")), RowList(_("Who is owed"))
        tabs = QTabWidget()
        for each in (self._owing, self._owed):
            tabs.addTab(tab(each), each.accessibleName())
            each.chosen.connect(lambda party: self.opened.emit(DebtAccountPage(session, party)))
        self.first_focus = self._owing
        to_print = self.print_button(_("Debt book"), lambda: partial(of_debts, session.ledger, self._name.text()))
        self.lay_out(title_bar(_("Debt book"), self._name, to_print), self._summary, tabs)

    def refresh(self) -> None:
        self.load(partial(read_book, self.session, self._name.text()), self._show)

    def _show(self, book: DebtBook) -> None:
        self._summary.setText(book.summary)
        self._owing.show_rows(book.owing, _("Nobody here owes anything"))
        self._owed.show_rows(book.owed, _("Nobody here is owed anything"))


class DebtAccountPage(Page):
    """This page has all that one person owes and is owed."""

    def __init__(self, session: Session, party: Party) -> None:
        super().__init__(session)
        self._party = party
        self._title, self._debts = OneLine(who(party), "heading"), NotesView(_("Debts"))
        self._debts.pressed.connect(self.carry_out)
        self.first_focus = self._debts
        self.lay_out(self.back_bar(self._title), self._debts)

    def refresh(self) -> None:
        self.load(partial(read_account, self.session, self._party), self._show)

    def carry_out(self, action: NoteAction) -> None:
        if isinstance(action.target, str):
            self.open_hand(action.target)
        else:
            super().carry_out(action)

    def _show(self, account: DebtAccount | None) -> None:
        self._party = account.party if account else self._party
        self._title.setText(who(self._party))
        self._debts.show_sections(account_sections(self.session, account))

"""The staff page."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from runtwice.books.staff import Person
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.features.staff.forms import LogLine, add_form, log_rows, person_forms, staff_rows
from runtwice.features.staff.log import CHANGES, SIGN_INS
from runtwice.output.terms import dotted, role_name
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.kit.widgets.basics import button, tab
from runtwice.ui.kit.widgets.dialogs import offer, tell
from runtwice.ui.kit.widgets.lists import RowList


class StaffPage(Page):
    """This page lists the staff, the log of changes, and the sign-ins."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.people, self.log, self.sign_ins = RowList(_("People")), RowList(_("Log")), RowList(_("Sign-ins"))
        self.people.chosen.connect(self._offer_changes)
        self.log.chosen.connect(self._show_in_full)
        self._tabs = QTabWidget()
        for each in (self.people, self.log, self.sign_ins):
            self._tabs.addTab(tab(each), each.accessibleName())
        self._tabs.currentChanged.connect(self.refresh)
        self._add = button(_("Add a person…"), lambda: self.ask(add_form(session)), "primary")
        self.lay_out(title_bar(_("Staff"), self._add), self._tabs)

    def refresh(self) -> None:
        self._add.setVisible(self.session.is_manager)
        shown, kinds, if_empty = [
            (self.people, None, ""),
            (self.log, CHANGES, _("Changes of staff, rules and settings show here")),
            (self.sign_ins, SIGN_INS, _("Nobody has signed in with a PIN")),
        ][self._tabs.currentIndex()]
        self.live = shown is not self.sign_ins  # years of them take too long to read every second
        read = partial(log_rows, self.session, kinds) if kinds else partial(staff_rows, self.session)
        self.load(read, partial(shown.show_rows, if_empty=if_empty))

    def _show_in_full(self, line: LogLine) -> None:
        tell(self, line.signed, line.words)

    def _offer_changes(self, person: Person) -> None:
        forms = person_forms(self.session, person)
        words = dotted(person.name, role_name(person.role))
        words += "" if forms else "\n" + _("It takes a manager to change another person.")
        offer(self, _("On the staff"), words, {each: partial(self.ask, form) for each, form in forms.items()})

"""The staff page."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from runtwice.books.staff import Person
from runtwice.core.language import _
from runtwice.ui.floor.office.staff import add_form, first_manager_form, person_forms, staff_and_log
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.notes import Row
from runtwice.ui.kit.widgets.basics import button, paragraph, row, tab
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.wording.terms import dotted, role_name


class StaffPage(Page):
    """This page lists the staff, and the log of changes."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.people, self.log = RowList(_("People")), RowList(_("Log"))
        self.people.chosen.connect(self._offer_changes)
        tabs = QTabWidget()
        for each in (self.people, self.log):
            tabs.addTab(tab(each), each.accessibleName())
        self._add = button(_("Add a person…"), lambda: self.ask(add_form(session)), "primary")
        self._first = button(_("Make the first manager…"), self._make_first_manager, "primary")
        self.lay_out(title_bar(_("Staff"), self._add, self._first), tabs)

    def refresh(self) -> None:
        self._first.setVisible(self.session.room.needs_manager and not self.session.at_table)
        self._add.setVisible(self.session.is_manager and not self.session.room.needs_manager)
        self.load(partial(staff_and_log, self.session), self._show)

    def _show(self, found: tuple[list[Row], list[Row]]) -> None:
        self.people.show_rows(found[0], _("No staff yet, so anyone can come in with a name"))
        self.log.show_rows(found[1], _("Changes of staff, rules and settings show here, and so do wrong PINs"))

    def _make_first_manager(self) -> None:
        self.ask(first_manager_form(self.session.ledger))

    def _offer_changes(self, person: Person) -> None:
        box, forms = Dialog(self, _("On the staff")), person_forms(self.session, person)
        changes = [button(words, box.accept) for words in forms]
        for each, form in zip(changes, forms.values(), strict=True):
            each.clicked.connect(lambda _checked=False, form=form: self.ask(form))
        box.present(
            paragraph(dotted(person.name, role_name(person.role)), "heading"),
            *([] if forms else [paragraph(_("It takes a manager to change another person."), "muted")]),
            row(*changes, None, button(_("Close"), box.reject)),
        )

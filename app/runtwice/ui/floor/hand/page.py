"""The page of a hand in the ledger. It follows what others do to the hand meanwhile."""

from functools import partial

from PySide6.QtWidgets import QMenu

from runtwice.books.listing import Search
from runtwice.books.record import Concern
from runtwice.books.statement import Statement
from runtwice.core.language import _
from runtwice.ui.floor.desk import Desk
from runtwice.ui.floor.hand.case import Case, read_case
from runtwice.ui.floor.hand.dispute_forms import dispute_form
from runtwice.ui.floor.hand.disputes import dispute_sections
from runtwice.ui.floor.hand.forms import void_form
from runtwice.ui.floor.hand.view import HandView
from runtwice.ui.floor.parts.export_dialog import ask_to_export
from runtwice.ui.floor.parts.files import save_pdf
from runtwice.ui.floor.parts.layout import OneLine
from runtwice.ui.floor.parts.note_view import NotesView
from runtwice.ui.floor.parts.notes import Deed
from runtwice.ui.floor.parts.page import Page
from runtwice.ui.floor.what_if.page import WhatIfPage
from runtwice.ui.widgets.plain import button, column, row
from runtwice.wording.terms import dotted, status_name


class HandPage(Page):
    live = True

    def __init__(self, desk: Desk, name: str) -> None:
        super().__init__(desk)
        self._name = name
        self.case: Case | None = None
        self._title, self._details = OneLine("", "heading"), OneLine("", "muted")
        self._disputes, self._history = NotesView(_("Disputes")), NotesView(_("History"))
        self.view = HandView([self._disputes, self._history])
        self.view.pressed.connect(self.carry_out)
        self.first_focus = self.view.tabs

        self._dispute = button(_("Open a dispute…"), self._open_dispute)
        self._what_if = button(_("What if…"), self._try_another_way, "primary")
        self._more = button(_("More…"), self._show_menu)
        top = row(self.back_button(), spacing=10)
        top.addLayout(column(self._title, self._details, spacing=0), 1)
        for each in (self._more, self._dispute, self._what_if):
            each.setEnabled(False)
            top.addWidget(each)
        self.lay_out(top, self.view)

    def refresh(self) -> None:
        self.load(partial(read_case, self.desk, self.case.record.id if self.case else self._name), self._show)

    def carry_out(self, deed: Deed) -> None:
        if isinstance(deed.target, Statement):
            self._show_version(deed.target)
            self.view.tabs.setCurrentIndex(0)
        else:
            super().carry_out(deed)

    def _show(self, case: Case) -> None:
        old, record = self.case, case.record
        if old and (old.record.entries, old.patrons) == (record.entries, case.patrons):
            return
        self.case = case
        self._title.setText(dotted(_("Hand {number}").format(number=record.number), status_name(record.status)))
        self._details.setText(case.details)
        self._what_if.setText(_("What if…") if record.rivals else _("Finish the hand…"))
        self._what_if.setEnabled(case.can_be_changed)
        self._dispute.setEnabled(True)
        self._more.setEnabled(True)
        self._disputes.show_sections(dispute_sections(case))
        self._history.show_sections(case.history())
        self._show_version(record.current)
        if Concern.OPEN_DISPUTE in record.concerns and (old is None or old.record.disputes != record.disputes):
            self.view.turn_to(self._disputes)

    def _show_version(self, shown: Statement) -> None:
        if case := self.case:
            self.view.show_hand(shown.hand, shown.result, case.notes(shown))

    def _open_dispute(self) -> None:
        if self.case:
            self.ask(dispute_form(self.desk, self.case.record))

    def _try_another_way(self) -> None:
        if self.case:
            self.opened.emit(WhatIfPage(self.desk, self.case.record))

    def _show_menu(self) -> None:
        if (case := self.case) is None:
            return
        record, menu = case.record, QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.addAction(_("Print the hand…"), lambda: save_pdf(self, case.printout))
        menu.addAction(_("Export the hand…"), lambda: ask_to_export(self, Search(number=record.id), record.number))
        if case.can_be_voided:
            menu.addAction(_("Void the hand…"), lambda: self.ask(void_form(self.desk, record)))
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

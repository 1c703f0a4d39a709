"""The page of a hand in the ledger. It follows what others do to the hand meanwhile."""

from functools import partial

from PySide6.QtWidgets import QMenu

from runtwice.books.listing import Search
from runtwice.books.proposal import as_shown
from runtwice.books.record import Concern
from runtwice.books.statement import Statement
from runtwice.core.language import _
from runtwice.features.corrections.forms import slip_form, void_form
from runtwice.features.debts.forms import name_form
from runtwice.features.disputes.forms import dispute_form, dispute_sections
from runtwice.features.hands.page import HandDetails, read_details
from runtwice.features.session import Session
from runtwice.output.notes import NoteAction
from runtwice.output.terms import dotted, status_name
from runtwice.ui.floor.pages.export import ask_to_export
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.pages.what_if import WhatIfPage
from runtwice.ui.floor.widgets.hand_view import HandView
from runtwice.ui.floor.widgets.printer import offer_to_print
from runtwice.ui.kit.widgets.basics import OneLine, button, column
from runtwice.ui.kit.widgets.note_view import NotesView


class HandPage(Page):
    """This page shows a hand of the ledger's, and offers what can be done about it."""

    live = True

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self._name = name
        self.details: HandDetails | None = None
        self._title, self._subtitle = OneLine("", "heading"), OneLine("", "muted")
        self._disputes, self._history = NotesView(_("Disputes")), NotesView(_("History"))
        self.view = HandView([self._disputes, self._history])
        self.view.pressed.connect(self.carry_out)
        self.first_focus = self.view.tabs

        self._dispute = self.change_button(_("Open a dispute…"), self._open_dispute)
        self._what_if = self.change_button(_("What if…"), self._try_another_way, "primary")
        self._more = button(_("More…"), self._show_menu)
        buttons = self._more, self._dispute, self._what_if
        for each in buttons:
            each.setEnabled(False)
        self.lay_out(self.back_bar(column(self._title, self._subtitle, spacing=0), *buttons), self.view)

    def refresh(self) -> None:
        self.load(
            partial(read_details, self.session, self.details.record.id if self.details else self._name), self._show
        )

    def turn_to_disputes(self) -> None:
        self.view.turn_to(self._disputes)

    def carry_out(self, action: NoteAction) -> None:
        if isinstance(action.target, Statement):
            self._show_version(action.target)
            self.view.tabs.setCurrentIndex(0)
        else:
            super().carry_out(action)

    def _show(self, details: HandDetails) -> None:
        old, record = self.details, details.record
        if old and (old.record.entries, old.patrons) == (record.entries, details.patrons):
            return
        self.details = details
        self._title.setText(dotted(_("Hand {number}").format(number=record.number), status_name(record.status)))
        self._subtitle.setText(details.subtitle)
        self._what_if.setText(_("What if…") if record.rivals else _("Finish the hand…"))
        self._what_if.setEnabled(details.can_be_changed)
        self._dispute.setEnabled(True)
        self._more.setEnabled(True)
        self._disputes.show_sections(dispute_sections(details))
        self._history.show_sections(details.history())
        self._show_version(record.current)
        if Concern.OPEN_DISPUTE in record.concerns and (old is None or old.record.disputes != record.disputes):
            self.view.turn_to(self._disputes)

    def _show_version(self, shown: Statement) -> None:
        if details := self.details:
            self.view.show_hand(*as_shown(details.record, shown), details.notes(shown))

    def _open_dispute(self) -> None:
        if self.details:
            self.ask(dispute_form(self.session, self.details.record))

    def _try_another_way(self) -> None:
        if self.details:
            self.opened.emit(WhatIfPage(self.session, self.details.record))

    def _show_menu(self) -> None:
        if (details := self.details) is None:
            return
        record, menu = details.record, QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.addAction(_("Print the hand…"), lambda: offer_to_print(self, details.printout))
        menu.addAction(_("Print a player's slip…"), lambda: self.ask(slip_form(self.session, record)))
        menu.addAction(_("Export the hand…"), lambda: ask_to_export(self, Search(number=record.id), record.number))
        if not self.session.reads_only:
            menu.addAction(_("Name a player…"), lambda: self.ask(name_form(self.session, record)))
        if details.can_be_voided and not self.session.reads_only:
            menu.addAction(_("Void the hand…"), lambda: self.ask(void_form(self.session, record)))
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

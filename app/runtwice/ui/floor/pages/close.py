"""Closing a shift, and the closes that were signed."""

from functools import partial

from PySide6.QtCore import QSignalBlocker

from runtwice.core.language import _
from runtwice.features.close.commands import ToClose, close_form, past_rows, read_to_close
from runtwice.features.close.figures import SignedClose
from runtwice.features.close.report import drawn_close
from runtwice.features.session import Session
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.pages.reports import DrawnPage, PageWithReport
from runtwice.ui.floor.widgets.figures import take_rows
from runtwice.ui.kit.widgets.basics import OneLine, button, holding, paragraph
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.lists import RowList


class ClosePage(PageWithReport):
    """The close of a shift as it would be signed now, with the button that signs it."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = ToClose({}, None)
        self._chosen = ""  # until the reader picks a shift, the page shows the likelier
        self._shifts = ChoiceBox(_("Shift"))
        self._shifts.setSizeAdjustPolicy(ChoiceBox.SizeAdjustPolicy.AdjustToContents)
        self._shifts.currentIndexChanged.connect(self._choose)
        self._sign = self.change_button(_("Sign…"), self._ask_to_sign, "primary")
        self._sign.setEnabled(False)
        self._closed = paragraph(_("This shift is closed. The next can be closed once it has started."), "muted")
        self._closed.hide()
        past = button(_("Past closes"), lambda: self.opened.emit(PastClosesPage(session)))
        top = title_bar(_("Close the shift"), self._shifts, past, self._sign)
        self.lay_out(top, self._closed, holding(self.view))

    def refresh(self) -> None:
        self.load(partial(read_to_close, self.session, self._chosen), self._show)

    def _choose(self) -> None:
        self._chosen = self._shifts.answer
        self._sign.setEnabled(False)  # until that shift is the one in view
        self.refresh()

    def _show(self, found: ToClose) -> None:
        old, self._shown, close = self._shown, found, found.close
        if found.shifts != old.shifts:
            self._shifts.offer(found.shifts)
        with QSignalBlocker(self._shifts):
            self._shifts.choose(close.ends.isoformat() if close else "")
        for each in (self._shifts, self.view):
            each.setVisible(close is not None)
        self._sign.setEnabled(close is not None)
        self._closed.setVisible(close is None)
        if close:
            self.view.show_report(take_rows(drawn_close(self.session.info, close)))

    def _ask_to_sign(self) -> None:
        if close := self._shown.close:
            form = close_form(self.session, close)
            self.ask(form, lambda signed: self.opened.emit(_signed_page(self.session, signed)))


class PastClosesPage(Page):
    """The latest closes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.first_focus = self._list = RowList(_("Past closes"))
        self._list.chosen.connect(lambda signed: self.opened.emit(_signed_page(session, signed)))
        self.lay_out(self.back_bar(OneLine(_("Past closes"), "heading")), self._list)

    def refresh(self) -> None:
        show = partial(self._list.show_rows, if_empty=_("No shift has been closed."))
        self.load(partial(past_rows, self.session), show)


def _signed_page(session: Session, signed: SignedClose) -> Page:
    return DrawnPage(session, drawn_close(session.info, signed), f"close-{signed.close.number}-{signed.close.day}")

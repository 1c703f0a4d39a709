"""Closing a shift, and the closes that were signed."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget, QWidget

from runtwice.books.close import Close
from runtwice.core.language import _
from runtwice.features.close import words
from runtwice.features.close.figures import SignedClose
from runtwice.features.close.forms import (
    ToClose,
    close_form,
    handed_over_row,
    line_row,
    past_rows,
    printout,
    read_to_close,
    warning,
)
from runtwice.features.session import Session
from runtwice.output.terms import dotted
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.figures import FiguresView, LinkList, count_on_tab
from runtwice.ui.floor.widgets.files import offer_to_print
from runtwice.ui.kit.widgets.basics import Banner, OneLine, button, column, fill, holding, paragraph, tab
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.lists import RowList


class CloseView(QWidget):
    """This widget shows a close, signed or not, under its warnings."""

    def __init__(self, session: Session, open_hand: Callable[[str], object]) -> None:
        super().__init__()
        self._session = session
        self._figures = FiguresView(_("Figures"))
        self._lines = LinkList(_("Exceptions and adjustments"), partial(line_row, session), open_hand)
        self._handed_over = LinkList(_("Handed over"), handed_over_row, open_hand)
        self._warning, self.tabs = Banner(), QTabWidget()
        for each in (self._figures, self._lines, self._handed_over):
            self.tabs.addTab(tab(each), each.accessibleName())
        fill(self, column(self._warning, self.tabs))

    def show_close(self, close: Close, signed_at: datetime | None = None) -> None:
        self._warning.say(warning(self._session.settings, close, signed_at))
        self._figures.show_figures([(f, words.balance_rows(close, f.currency)) for f in close.figures_by_currency])
        self._lines.show_items(close.lines, _("There were none."))
        self._handed_over.show_items(close.handed_over, words.nothing_handed_over())
        for each in (self._lines, self._handed_over):
            count_on_tab(self.tabs, each)


class ClosePage(Page):
    """This page shows the close of a shift as it would be signed now, and has it signed."""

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
        self._period, self._view = OneLine("", "muted"), CloseView(session, self.open_hand)
        past = button(_("Past closes"), lambda: self.opened.emit(PastClosesPage(session)))
        top = title_bar(_("Close the shift"), self._shifts, past, self._sign)
        self.lay_out(top, self._period, holding(self._view))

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
        for each in (self._shifts, self._view):
            each.setVisible(close is not None)
        self._sign.setEnabled(close is not None)
        if close is None:
            self._period.setText(_("This shift is closed. The next can be closed once it has started."))
        else:
            self._period.setText(words.close_period(self.session.settings, close))
            self._view.show_close(close)

    def _ask_to_sign(self) -> None:
        if close := self._shown.close:
            form = close_form(self.session, close)
            self.ask(form, lambda signed: self.opened.emit(SignedClosePage(self.session, signed)))


class PastClosesPage(Page):
    """This page lists the latest closes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.first_focus = self._list = RowList(_("Past closes"))
        self._list.chosen.connect(lambda signed: self.opened.emit(SignedClosePage(session, signed)))
        self.lay_out(self.back_bar(OneLine(_("Past closes"), "heading")), self._list)

    def refresh(self) -> None:
        show = partial(self._list.show_rows, if_empty=_("No shift has been closed."))
        self.load(partial(past_rows, self.session), show)


class SignedClosePage(Page):
    """This page shows a close as it was signed, and prints it."""

    def __init__(self, session: Session, signed: SignedClose) -> None:
        super().__init__(session)
        settings, close = session.settings, signed.close
        view = CloseView(session, self.open_hand)
        self.first_focus = view.tabs
        view.show_close(close, signed.entry.time)
        title = OneLine(words.close_title(close), "heading"), OneLine(words.close_period(settings, close), "muted")
        to_print = button(_("Print…"), lambda: offer_to_print(self, printout(session, signed)), "primary")
        said = paragraph(dotted(words.signed_in_words(settings, signed), signed.signed.note), "muted")
        self.lay_out(self.back_bar(column(*title, spacing=0), to_print), said, view)

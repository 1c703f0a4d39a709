"""The one page that shows any report, the pages that its rows open, and the close of a shift."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from runtwice.background import Progress, unwatched
from runtwice.core.language import _
from runtwice.features.close.commands import ToClose, close_form, past_rows, read_to_close
from runtwice.features.close.figures import SignedClose
from runtwice.features.close.report import drawn_close
from runtwice.features.debts.book import DebtAccount, Party
from runtwice.features.debts.report import account_sections, read_account
from runtwice.features.debts.words import who
from runtwice.features.disputes.report import REGISTER_REPORT, Registered
from runtwice.features.reporting import Asked, Report, Span, save_report
from runtwice.features.session import Session
from runtwice.output.notes import Printout
from runtwice.output.report import Drawn, Look
from runtwice.ui.floor.pages.case import CasePage
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.figures import DayPicker, PeriodPicker, ReportView, ReportWithRows, take_rows
from runtwice.ui.floor.widgets.files import offer_to_print
from runtwice.ui.kit.widgets.basics import OneLine, button, holding, paragraph
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.note_view import NotesView
from runtwice.ui.kit.widgets.tasks import LoadingPanel


class PageWithReport(Page):
    """A page that has a report's view, and opens what is tapped in it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.first_focus = self.view = ReportView(self.open_row)

    def open_row(self, target: object) -> None:
        if isinstance(target, Drawn):
            self.opened.emit(DrawnPage(self.session, target))
        elif isinstance(target, Party):
            self.opened.emit(DebtAccountPage(self.session, target))
        elif isinstance(target, Registered):
            self.opened.emit(CasePage(self.session, target.record.id, target.dispute.id))
        elif isinstance(target, str):
            self.open_hand(target)

    def offer_to_print(self, title: str, name: str, draw: Callable[[], Drawn]) -> None:
        """`draw` may be slow, and is called off the window's thread."""
        ledger = self.session.ledger
        offer_to_print(self, Printout(title, name, lambda out: save_report(ledger, draw(), out), is_table=True))


class _Read(NamedTuple):
    found: Any  # all that the report read
    name: str  # what was in the finder
    shown: ReportWithRows


class ReportPage(PageWithReport):
    """A report, under the controls for its period, its filter and a name to find."""

    def __init__(self, report: Report[Any], session: Session) -> None:
        super().__init__(session)
        self._report, self._found, self._is_covered = report, None, False
        # A list asks for more as it is scrolled. A grid is given every row, and formats only those in view.
        self._limit = report.screenful if report.tables[report.main].look is Look.LIST else None
        controls: list[QWidget] = []
        second_line: list[QWidget] = []

        self.finder = QLineEdit(placeholderText=_("Find a name"), clearButtonEnabled=True)
        if report.narrow:
            self.finder.setAccessibleName(_("Find a name"))
            self.finder.textChanged.connect(self._narrow)
            controls.append(self.finder)

        self.picker: PeriodPicker | DayPicker | None = None
        if report.span is Span.DAYS:
            self.picker = PeriodPicker(session.settings)
            second_line.append(self.picker.days)
        elif report.span:
            self.picker = DayPicker(session.settings, with_shifts=report.span is Span.DAY_OR_SHIFT)
        if self.picker:
            self.picker.changed.connect(self.refresh)
            controls.append(self.picker)

        self._filter = ChoiceBox(_("Show"), fits_words=True)
        if report.filter:
            self._filter.offer({"": _(report.filter.everything), "yes": _(report.filter.only)})
            self._filter.currentIndexChanged.connect(self.refresh)
            controls.append(self._filter)
        if report is REGISTER_REPORT:
            controls.append(self.change_button(_("A dispute with no hand…"), self._open_case_with_no_hand))

        self._progress: LoadingPanel[_Read] = LoadingPanel(_("Reading the hands…"), self._finished)
        self.view.wants_more.connect(self._load_more)
        top = title_bar(_(report.title), *controls, button(_("Print…"), self._print))
        self.lay_out(top, *second_line, self._progress, self.view)
        self._progress.hide()

    def refresh(self) -> None:
        if self._report.is_slow and self._is_covered:  # coming back from a row, the reader finds it as it was left
            self._is_covered = False
            return
        self.stop_loading()
        self._found = None
        read, draw = self._reading(), self._drawing()

        def work(progress: Progress = unwatched) -> _Read:
            return draw(read(progress))

        if self._report.is_slow:
            self.view.hide()
            self._progress.show()
            self._progress.start(work)
        else:
            self.load(work, self._show)

    def open_row(self, target: object) -> None:
        self._is_covered = True
        super().open_row(target)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._progress.cancel()

    def _open_case_with_no_hand(self) -> None:
        self.opened.emit(CasePage.for_a_complaint(self.session))

    def _reading(self) -> Callable[[Progress], Any]:
        """A function that reads the period and filter that are chosen now. Another thread may call it."""
        period: dict[str, Any] = self.picker.typed if self.picker else {}
        asked = Asked(self.session.ledger, self.session.settings, **period, filtered=bool(self._filter.answer))
        return lambda progress: self._report.read(replace(asked, progress=progress))

    def _drawing(self) -> Callable[[Any], _Read]:
        """A function that narrows what was read to the name that is typed now. Another thread may call it."""
        report, room, name, limit = self._report, self.session.info, self.finder.text(), self._limit
        return lambda found: _Read(found, name, take_rows(report.draw(found, room, name, limit)))

    def _show(self, read: _Read) -> None:
        self._found = read.found
        self.view.show_report(read.shown)
        if read.name != self.finder.text():  # it was typed while the report was being read
            self._narrow()

    def _finished(self, read: _Read) -> QWidget:
        self._show(read)
        self._progress.hide()
        self.view.show()
        return QWidget()  # the panel itself has nothing to show

    def _narrow(self) -> None:
        if self._found is not None:
            self.load(partial(self._drawing(), self._found), self._show)

    def _load_more(self) -> None:
        if self._limit and not self.loading:
            self._limit *= 2
            self.refresh()

    def _print(self) -> None:
        read, room, name, title = self._reading(), self.session.info, self.finder.text(), _(self._report.title)
        self.offer_to_print(title, title, lambda: self._report.draw(read(unwatched), room, name))


class DrawnPage(PageWithReport):
    """A report that is read already, such as one row's details or a signed close."""

    def __init__(self, session: Session, drawn: Drawn, file_name: str = "") -> None:
        super().__init__(session)
        self.view.show_report(take_rows(drawn))
        print_it = partial(self.offer_to_print, drawn.title, file_name or drawn.title, lambda: drawn)
        self.lay_out(self.back_bar(OneLine(drawn.title, "heading"), button(_("Print…"), print_it)), self.view)


class DebtAccountPage(Page):
    """All that one person owes and is owed."""

    def __init__(self, session: Session, party: Party) -> None:
        super().__init__(session)
        self._party = party
        self._title, self._debts = OneLine(who(party), "heading"), NotesView(_("Debts"))
        self._debts.pressed.connect(self.carry_out)
        self.first_focus = self._debts
        self.lay_out(self.back_bar(self._title), self._debts)

    def refresh(self) -> None:
        self.load(partial(read_account, self.session, self._party), self._show)

    def _show(self, account: DebtAccount | None) -> None:
        self._party = account.party if account else self._party
        self._title.setText(who(self._party))
        self._debts.show_sections(account_sections(self.session, account))


class ClosePage(PageWithReport):
    """The close of a shift as it would be signed now, with the button that signs it."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = ToClose({}, None)
        self._chosen = ""  # until the reader picks a shift, the page shows the one most likely meant
        self._shifts = ChoiceBox(_("Shift"), fits_words=True)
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

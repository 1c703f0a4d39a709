"""The pages that show one hand: from the ledger, or from another room's history."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from runtwice.books.disputes import Dispute
from runtwice.books.listing import Search
from runtwice.books.proposal import as_shown
from runtwice.books.record import HandRecord, Statement, Status
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.page import HandDetails, verdict, verdict_and_payouts
from runtwice.features.reports.audit import audit_summary, read_history
from runtwice.features.session import Session
from runtwice.formats.histories.audit import Audit
from runtwice.formats.histories.files import HISTORY_SUFFIXES
from runtwice.output.form import Remark
from runtwice.output.notes import Note, NoteAction, Row
from runtwice.output.terms import dotted, status_name
from runtwice.output.text import Tone
from runtwice.ui.felt.window import show_players
from runtwice.ui.floor.pages.case import CasePage, CorrectionPage
from runtwice.ui.floor.pages.page import Page, ask_to_export, title_bar
from runtwice.ui.floor.widgets.files import choose_file
from runtwice.ui.floor.widgets.hand_view import HandTabs
from runtwice.ui.kit.widgets.basics import (
    Banner,
    OneLine,
    button,
    column,
    label,
    retitle,
    set_role,
    side_by_side,
)
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.note_view import NotesView
from runtwice.ui.kit.widgets.tasks import with_progress


class HandPage(Page):
    """Shows a stored hand, follows what others do to it, and offers what can be done about it."""

    live = True

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self._name = name
        self.details: HandDetails | None = None
        self._title, self._subtitle = OneLine("", "heading"), OneLine("", "muted")
        self.first_focus = self.tabs = HandTabs()
        self._side = NotesView(_("Verdict and payouts"), narrow=True)
        for each in (self.tabs, self._side):
            each.pressed.connect(self.carry_out)
        self._dispute = self.change_button(_("Open a dispute…"), self._open_dispute)
        self._correct = self.change_button(_("Correct…"), self._open_correction)
        self._more = button(_("More…"), self._show_menu)
        self._players = button(_("Show the player"), self._show_players)
        buttons = self._more, self._players, self._correct, self._dispute
        for pressable in buttons:
            pressable.setEnabled(False)
        top = self.back_bar(column(self._title, self._subtitle, spacing=0), *buttons)
        self.lay_out(top, side_by_side(self.tabs, self._side))

    def refresh(self) -> None:
        self.load(partial(find_hand, self.session.ledger, self._name), self._show)

    def carry_out(self, action: NoteAction) -> None:
        if isinstance(action.target, Statement):
            self._show_version(action.target)
            self.tabs.setCurrentIndex(0)
        elif isinstance(action.target, Dispute) and self.details:
            self.opened.emit(CasePage(self.session, self.details.record.id, action.target.id))
        else:
            super().carry_out(action)

    def _show(self, record: HandRecord) -> None:
        if self.details and self.details.record.entries == record.entries:
            return
        self._name = record.id  # it may have been opened by its number
        self.details = details = HandDetails(self.session, record)
        self._title.setText(dotted(_("Hand {number}").format(number=record.number), status_name(record.status)))
        self._subtitle.setText(details.subtitle)
        is_in_dispute = any(dispute.is_open for dispute in record.disputes)
        is_to_finish = details.can_be_changed and not record.counts
        retitle(self._correct, _("Finish the hand…") if is_to_finish else _("Correct…"))
        set_role(self._correct, "primary" if is_to_finish and not is_in_dispute else "")
        self._correct.setEnabled(details.can_be_changed)
        retitle(self._dispute, _("Another dispute…") if record.disputes else _("Open a dispute…"))
        self._dispute.setEnabled(True)
        self._more.setEnabled(True)
        self._players.setEnabled(record.status is not Status.NO_HAND)
        self.tabs.show_history(details, versions=True)
        if record.status is Status.NO_HAND:
            self.tabs.show_no_hand()
        self._show_version(record.current)

    def _show_version(self, shown: Statement) -> None:
        if details := self.details:
            hand, result = as_shown(details.record, shown)
            self.tabs.show_hand(hand, result)
            self._side.show_sections(verdict_and_payouts(hand, result, details.notes(shown)))

    def _show_players(self) -> None:
        if self.details:
            show_players(self, self.details.record)

    def _open_dispute(self) -> None:
        if self.details:
            self.opened.emit(CasePage.for_a_complaint(self.session, self.details.record))

    def _open_correction(self) -> None:
        if self.details:
            self.opened.emit(CorrectionPage(self.session, self.details.record))

    def _show_menu(self) -> None:
        if (details := self.details) is None:
            return
        record, menu = details.record, QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for action in details.printouts():
            menu.addAction(action.words, partial(self.carry_out, action))
        menu.addAction(_("Export the hand…"), lambda: ask_to_export(self, Search(number=record.id), record.number))
        for action in details.actions():
            menu.addAction(action.words, partial(self.carry_out, action))
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))


class AuditPage(Page):
    """Lists the hands of another room's history."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._summary = Banner()
        self._summary.say(Remark(_("Each hand is settled again and compared. Nothing goes into the ledger.")))
        self.list = RowList(_("Audited hands"))
        self.list.show_rows([], _("Open a PokerStars, GGPoker or PokerNow history"))
        self.list.chosen.connect(self._open_hand)
        opener = button(_("Open a history…"), self._choose, "primary")
        self.lay_out(title_bar(_("Audit a history"), opener), self._summary, self.list)

    def _choose(self) -> None:
        choose_file(self, _("Open a history"), HISTORY_SUFFIXES, self._read)

    def _read(self, path: Path) -> None:
        title = _("Auditing the history")
        with_progress(self, title, partial(read_history, path), partial(self._show, path), self.trouble.say_error)

    def _show(self, path: Path, rows: list[Row]) -> None:
        self.trouble.clear()
        self._summary.say(audit_summary(path, rows))
        self.list.show_rows(rows)
        self.list.scrollToTop()
        self.list.setFocus()

    def _open_hand(self, audit: Audit) -> None:
        if audit.hand and audit.result:
            self.opened.emit(AuditedPage(self.session, audit, audit.hand))
        else:
            tell(self, _("Not judged"), audit.summary)


class AuditedPage(Page):
    """Shows a hand from another room's history, beside what its operator paid."""

    def __init__(self, session: Session, audit: Audit, hand: Hand) -> None:
        super().__init__(session)
        title = _("Paid as RunTwice would pay it") if audit.matches else _("Paid differently")
        finding = Note(title, "\n".join(audit.explained()), audit.note, tone=Tone.GOOD if audit.matches else Tone.BAD)
        tabs, side = HandTabs(), NotesView(_("Verdict and payouts"), narrow=True)
        tabs.show_hand(hand, audit.result)
        side.show_sections(verdict_and_payouts(hand, audit.result, [finding, verdict(hand, audit.result)]))
        self.first_focus = tabs

        place = _("{file}, line {line:,}").format(file=audit.file, line=audit.line)
        names = OneLine(dotted(audit.site, audit.id), "heading"), OneLine(dotted(hand.game_label, place), "muted")
        top = self.back_bar(column(*names, spacing=0), label(_("Not in the ledger: read only"), "warn"))
        self.lay_out(top, side_by_side(tabs, side))

"""The pages that show one hand: from the ledger, tried another way, or from another room's history."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QTabWidget

from runtwice.books.listing import Search
from runtwice.books.proposal import as_shown
from runtwice.books.record import Concern, HandRecord, Statement
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.features.corrections.hand_form import COLUMNS
from runtwice.features.corrections.what_if import WhatIf, WhatIfMode
from runtwice.features.disputes.forms import dispute_form, dispute_sections
from runtwice.features.hands.page import HandDetails, read_details, verdict
from runtwice.features.reports.audit import audit_summary, read_history
from runtwice.features.session import Session
from runtwice.formats.histories.audit import Audit
from runtwice.formats.histories.files import HISTORY_SUFFIXES
from runtwice.output.form import Answers, Remark
from runtwice.output.notes import Note, NoteAction, Row
from runtwice.output.terms import dotted, status_name
from runtwice.output.text import Tone
from runtwice.ui.felt.window import show_players
from runtwice.ui.floor.pages.page import Page, ask_to_export, title_bar
from runtwice.ui.floor.widgets.files import choose_file
from runtwice.ui.floor.widgets.hand_view import HandView
from runtwice.ui.kit.widgets.basics import (
    Banner,
    OneLine,
    Scrolling,
    button,
    column,
    figure_grid,
    form_tab,
    holding,
    label,
    panel,
    side_by_side,
)
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.forms import FormView
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.note_view import NoteCard, NotesView
from runtwice.ui.kit.widgets.tasks import with_progress


class HandPage(Page):
    """Shows a stored hand, follows what others do to it, and offers what can be done about it."""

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
        self._players = button(_("Show the player"), self._show_players)
        buttons = self._more, self._players, self._dispute, self._what_if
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
        self._players.setEnabled(True)
        self._disputes.show_sections(dispute_sections(self.session, record, details.patrons))
        self._history.show_sections(details.history())
        self._show_version(record.current)
        if Concern.OPEN_DISPUTE in record.concerns and (old is None or old.record.disputes != record.disputes):
            self.view.turn_to(self._disputes)

    def _show_version(self, shown: Statement) -> None:
        if details := self.details:
            self.view.show_hand(*as_shown(details.record, shown), details.notes(shown))

    def _show_players(self) -> None:
        if self.details:
            show_players(self, self.details.record)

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
        for action in details.printouts():
            menu.addAction(action.words, partial(self.carry_out, action))
        menu.addAction(_("Export the hand…"), lambda: ask_to_export(self, Search(number=record.id), record.number))
        for action in details.actions():
            menu.addAction(action.words, partial(self.carry_out, action))
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))


class WhatIfPage(Page):
    """Tries a hand another way, and can post that as a correction."""

    def __init__(self, session: Session, record: HandRecord) -> None:
        super().__init__(session)
        self._what_if = WhatIf(session, record)
        self._forms: list[tuple[WhatIfMode, FormView]] = []
        self.tabs = QTabWidget()
        for mode, name, advice in self._what_if.modes():
            form = FormView(self._what_if.fields(mode, Answers()), COLUMNS if mode is WhatIfMode.CHANGE else 3)
            form.changed.connect(self._work_out)
            self._forms.append((mode, form))
            self.tabs.addTab(form_tab(advice, form), name)
        self.tabs.currentChanged.connect(self._work_out)
        self.first_focus = self.tabs

        self._result = Scrolling()
        self._post = button(f"{self._what_if.action}…", self._ask_to_post, "primary")
        top = self.back_bar(OneLine(self._what_if.title, "heading"), button(_("Start again"), self._start_again))
        self.lay_out(top, side_by_side(self.tabs, holding(self._result, self._post, spacing=8)))
        self._work_out()

    def has_unsaved_work(self) -> bool:
        """Only finishing an unpaid hand counts. People try a paid hand another way just to look, and then leave."""
        return not self._what_if.paid and any(form.touched for _mode, form in self._forms)

    def _start_again(self) -> None:
        mode, form = self._forms[self.tabs.currentIndex()]
        form.start_again(self._what_if.fields(mode, Answers()))

    def _work_out(self) -> None:
        mode, form = self._forms[self.tabs.currentIndex()]
        form.show_fields(self._what_if.fields(mode, form.answers))
        self.outcome = outcome = self._what_if.outcome(mode, form.answers)
        table = [panel(figure_grid(outcome.lines, ("", "muted", "heading", "heading")))] if outcome.lines else []
        self._result.replace(holding(NoteCard(outcome.note), *table, *map(NoteCard, outcome.notes), None, spacing=6))
        self._post.setEnabled(outcome.proposal is not None)

    def _ask_to_post(self) -> None:
        if self.outcome.proposal:
            self.ask(self._what_if.posting(self.outcome.proposal), lambda _record: self.left.emit())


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
        with_progress(
            self,
            _("Auditing the history"),
            partial(read_history, path),
            partial(self._show, path),
            self.trouble.say_error,
        )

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
        view = HandView()
        view.show_hand(hand, audit.result, [finding, verdict(hand, audit.result)])
        self.first_focus = view.tabs

        place = _("{file}, line {line:,}").format(file=audit.file, line=audit.line)
        names = OneLine(dotted(audit.site, audit.id), "heading"), OneLine(dotted(hand.game_label, place), "muted")
        self.lay_out(self.back_bar(column(*names, spacing=0), label(_("Not in the ledger: read only"), "warn")), view)

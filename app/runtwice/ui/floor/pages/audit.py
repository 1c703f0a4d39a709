"""Opening a history file, and listing its hands."""

from functools import partial
from pathlib import Path

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.features.hands.page import verdict
from runtwice.features.reports.audit import audit_summary, read_history
from runtwice.features.session import Session
from runtwice.formats.histories.audit import Audit
from runtwice.formats.histories.files import HISTORY_SUFFIXES
from runtwice.output.form import Remark
from runtwice.output.notes import Note, Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.files import choose_file
from runtwice.ui.floor.widgets.hand_view import HandView
from runtwice.ui.kit.widgets.basics import Banner, OneLine, button, column, label
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.tasks import with_progress


class AuditPage(Page):
    """This page lists the hands of another room's history."""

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
    """This page shows a hand from another room's history, beside what its operator paid."""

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

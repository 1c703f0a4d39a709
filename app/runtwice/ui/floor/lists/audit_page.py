"""Opening a history file, and listing its hands."""

from functools import partial
from pathlib import Path

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.formats.histories.audit import Audit
from runtwice.formats.histories.files import HISTORY_SUFFIXES
from runtwice.ui.floor.desk import Desk
from runtwice.ui.floor.hand.audited_page import AuditedPage
from runtwice.ui.floor.lists.audit import audit_summary, read_history
from runtwice.ui.floor.parts.files import choose_file
from runtwice.ui.floor.parts.form import Remark
from runtwice.ui.floor.parts.layout import Banner
from runtwice.ui.floor.parts.notes import Row
from runtwice.ui.floor.parts.page import Page
from runtwice.ui.floor.parts.row_list import RowList
from runtwice.ui.widgets.background import with_progress
from runtwice.ui.widgets.dialogs import tell
from runtwice.ui.widgets.plain import button, label, row


class AuditPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._summary = Banner()
        self._summary.say(Remark(_("Each hand is settled again and compared. Nothing goes into the ledger.")))
        self.list = RowList(_("Audited hands"))
        self.list.show_rows([], _("Open a PokerStars, GGPoker or PokerNow history"))
        self.list.chosen.connect(self._open_hand)
        opener = button(_("Open a history…"), self._choose, "primary")
        self.lay_out(row(label(_("Audit a history"), "title"), None, opener), self._summary, self.list)

    def _choose(self) -> None:
        choose_file(self, _("Open a history"), HISTORY_SUFFIXES, self._read)

    def _read(self, path: Path) -> None:
        with_progress(
            self, _("Auditing the history"), partial(read_history, path), partial(self._show, path), self._refuse
        )

    def _show(self, path: Path, rows: list[Row]) -> None:
        self.trouble.clear()
        self._summary.say(audit_summary(path, rows))
        self.list.show_rows(rows)
        self.list.scrollToTop()
        self.list.setFocus()

    def _refuse(self, error: RunTwiceError) -> None:
        self.trouble.say(Remark(str(error), "bad"))

    def _open_hand(self, audit: Audit) -> None:
        if audit.hand and audit.result:
            self.opened.emit(AuditedPage(self.desk, audit, audit.hand))
        else:
            tell(self, _("Not judged"), audit.summary)

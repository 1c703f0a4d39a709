"""The page that the window opens on."""

from runtwice.core.language import _
from runtwice.features.backups.forms import restore_rows, review_form
from runtwice.features.backups.restores import UnreviewedRestore
from runtwice.features.hands.search import needing_attention, summary
from runtwice.features.room.podium import Conflict, entries_to_sign_for
from runtwice.features.room.podium_page import conflict_row, resolution_form
from runtwice.features.session import Session
from runtwice.output.notes import Row
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.kit.widgets.basics import OneLine
from runtwice.ui.kit.widgets.lists import RowList


class AttentionPage(Page):
    """This page lists the restores, entries and hands that need a supervisor."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._summary = OneLine("", "muted")
        self.list = RowList(_("Hands that need attention"))
        self.list.chosen.connect(self._open_row)
        self.first_focus = self.list
        self.lay_out(title_bar(_("Needs attention"), self._summary), self.list)

    def refresh(self) -> None:
        self.load(self._read, self._show)

    def _read(self) -> list[Row]:
        entries = map(conflict_row, entries_to_sign_for(self.session.ledger))
        return [*restore_rows(self.session), *needing_attention(self.session), *entries]

    def _open_row(self, key: str | UnreviewedRestore | Conflict) -> None:
        if isinstance(key, str):
            self.open_hand(key)
        elif isinstance(key, Conflict):
            self.ask(resolution_form(self.session, key))
        else:
            self.ask(review_form(self.session, key))

    def _show(self, rows: list[Row]) -> None:
        self.list.show_rows(rows, _("✓ Nothing needs attention"))
        self._summary.setText(summary(len(rows), self.session.room.waiting))

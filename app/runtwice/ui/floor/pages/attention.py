"""The page that the window opens on."""

from functools import partial

from runtwice.core.language import _
from runtwice.ui.floor.lists.hands import needing_attention, summary
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.notes import Row
from runtwice.ui.kit.widgets.basics import OneLine
from runtwice.ui.kit.widgets.lists import RowList


class AttentionPage(Page):
    """This page lists the hands that need a supervisor."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._summary = OneLine("", "muted")
        self.list = RowList(_("Hands that need attention"))
        self.list.chosen.connect(self.open_hand)
        self.first_focus = self.list
        self.lay_out(title_bar(_("Needs attention"), self._summary), self.list)

    def refresh(self) -> None:
        self.load(partial(needing_attention, self.session), self._show)

    def _show(self, rows: list[Row]) -> None:
        self.list.show_rows(rows, _("✓ Nothing needs attention"))
        self._summary.setText(summary(len(rows), self.session.room.waiting))

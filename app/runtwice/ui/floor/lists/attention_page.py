"""The page that the window opens on."""

from functools import partial

from runtwice.core.language import _
from runtwice.ui.floor.desk import Desk
from runtwice.ui.floor.lists.attention import needing_attention, summary
from runtwice.ui.floor.parts.layout import OneLine
from runtwice.ui.floor.parts.notes import Row
from runtwice.ui.floor.parts.page import Page
from runtwice.ui.floor.parts.row_list import RowList
from runtwice.ui.widgets.plain import label, row


class AttentionPage(Page):
    live = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._summary = OneLine("", "muted")
        self.list = RowList(_("Hands that need attention"))
        self.list.chosen.connect(self.open_hand)
        self.first_focus = self.list
        self.lay_out(row(label(_("Needs attention"), "title"), None, self._summary), self.list)

    def refresh(self) -> None:
        self.load(partial(needing_attention, self.desk), self._show)

    def _show(self, rows: list[Row]) -> None:
        self.list.show_rows(rows, _("✓ Nothing needs attention"))
        self._summary.setText(summary(len(rows), self.desk.room.waiting))

"""The page that stays open at the podium."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.services.podium import LOOK_EVERY, Conflict, ConflictKind, Podium, look
from runtwice.ui.floor.lists.podium import about_table, call_from, resolution_form, summary, tiles, waiting_rows
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.widgets.basics import OneLine
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.lists import ROW_HEIGHT, RowList, TileGrid

_ROWS_IN_VIEW = 3.5  # half a row shows that there are more


class PodiumPage(Page):
    """This page shows every table of a room, its floor calls and its conflicts."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._seen: Podium | None = None
        self.summary = OneLine("", "muted")
        self.waiting = RowList(_("Floor calls and conflicts"))
        # Of one height whatever it holds, so that a tile never moves from under a finger.
        self.waiting.setFixedHeight(round(ROW_HEIGHT * _ROWS_IN_VIEW))
        self.waiting.chosen.connect(self._open_row)
        self.tables = TileGrid(_("Tables"))
        self.tables.chosen.connect(self._open_tile)
        self.first_focus = self.waiting
        self.lay_out(title_bar(_("Podium"), self.summary), self.waiting, self.tables)
        self._poll_timer = QTimer(self, interval=round(LOOK_EVERY * 1000))
        self._poll_timer.timeout.connect(self._look_again)
        self._poll_timer.start()

    def refresh(self) -> None:
        self.load(partial(look, self.session.ledger, self._seen), self._show)

    def _look_again(self) -> None:
        if self.isVisible() and not self.loading:
            self.refresh()

    def _show(self, podium: Podium) -> None:
        if self._seen and {call.hand.id for call in podium.calls} - {call.hand.id for call in self._seen.calls}:
            QApplication.alert(self.window())
        self._seen = podium
        self.waiting.show_rows(waiting_rows(self.session, podium), _("✓ No floor calls"))
        self.tables.show_rows(tiles(podium), _("No table is enrolled yet"))
        self.summary.setText(summary(podium))

    def load_failed(self, error: RunTwiceError) -> None:
        """What was last seen must not pass for how things stand now."""
        super().load_failed(error)
        calls = waiting_rows(self.session, self._seen) if self._seen else []
        self.waiting.show_rows(calls, _("Floor calls cannot be seen just now"))
        self.tables.show_rows([], _("The tables cannot be seen just now"))
        self.summary.setText("")

    def _open_row(self, key: str | Conflict) -> None:
        if isinstance(key, str):
            self.open_hand(key)
        elif key.kind is ConflictKind.UNREADABLE:
            tell(self, key.table, key.words)
        else:
            self.ask(resolution_form(self.session, key))

    def _open_tile(self, name: str) -> None:
        assert self._seen
        if call := call_from(name, self._seen):
            self.open_hand(call)
        else:
            tell(self, name, about_table(name, self._seen))

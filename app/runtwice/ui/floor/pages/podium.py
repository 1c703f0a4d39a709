"""The page that stays open at the podium."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from runtwice.books.payloads import CallReply
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.calls import WaitingCall, answer_call
from runtwice.features.room.podium import LOOK_EVERY, Conflict, ConflictKind, Podium, look
from runtwice.features.room.podium_page import (
    about_call,
    call_from,
    decision_form,
    resolution_form,
    summary,
    tiles,
    waiting_rows,
)
from runtwice.features.room.tables import TableState, table_states
from runtwice.features.session import Session
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.pages.tables import open_table
from runtwice.ui.floor.widgets.bell import ring
from runtwice.ui.kit.widgets.basics import OneLine, button
from runtwice.ui.kit.widgets.dialogs import offer, tell
from runtwice.ui.kit.widgets.lists import ROW_HEIGHT, RowList, TileGrid
from runtwice.ui.kit.widgets.tasks import Task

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
        self.lay_out(title_bar(_("Podium"), self.summary, button(_("Test the sound"), ring)), self.waiting, self.tables)
        self._poll_timer = QTimer(self, interval=round(LOOK_EVERY * 1000))
        self._poll_timer.timeout.connect(self._look_again)
        self._poll_timer.start()

    def refresh(self) -> None:
        self.load(partial(look, self.session.ledger, self._seen), self._show)

    def _look_again(self) -> None:
        if self.isVisible() and not self.loading:
            self.refresh()

    def _show(self, podium: Podium) -> None:
        self._seen = podium
        self.waiting.show_rows(waiting_rows(podium), _("✓ No floor calls"))
        self.tables.show_rows(tiles(podium), _("No table has joined yet. A manager invites each one under Tables"))
        self.summary.setText(summary(podium))

    def load_failed(self, error: RunTwiceError) -> None:
        """What was last seen must not pass for how things stand now."""
        super().load_failed(error)
        calls = waiting_rows(self._seen) if self._seen else []
        self.waiting.show_rows(calls, _("Floor calls cannot be seen just now"))
        self.tables.show_rows([], _("The tables cannot be seen just now"))
        self.summary.setText("")

    def _open_row(self, key: WaitingCall | str | Conflict) -> None:
        if isinstance(key, WaitingCall):
            self._open_call(key)
        elif isinstance(key, str):
            self.open_hand(key)
        elif key.kind is ConflictKind.UNREADABLE:
            tell(self, key.table, key.words)
        else:
            self.ask(resolution_form(self.session, key))

    def _open_tile(self, name: str) -> None:
        assert self._seen
        if call := call_from(name, self._seen):
            self._open_call(call)
        else:
            Task(self).start(
                partial(table_states, self.session.ledger), partial(self._open_table, name), self.load_failed
            )

    def _open_table(self, name: str, states: list[TableState]) -> None:
        open_table(self, next(each for each in states if each.name == name))

    def _open_call(self, waiting: WaitingCall) -> None:
        assert self._seen
        choices: dict[str, Callable[[], object]] = {}
        if waiting.call.is_open and not self.session.reads_only:
            choices[_("On my way")] = partial(self._say_coming, waiting)
            if form := decision_form(self.session, self._seen, waiting):
                choices[_("Approve or rule…")] = partial(self.ask, form)
        choices[_("Open the hand")] = partial(self.open_hand, waiting.record.id)
        offer(self, self._seen.name_of(waiting.table), about_call(waiting), choices)

    def _say_coming(self, waiting: WaitingCall) -> None:
        answer = partial(answer_call, self.session.ledger, self.session.signer, waiting, CallReply.ON_MY_WAY)
        Task(self).start(answer, lambda _none: self.refresh(), lambda error: tell(self, _("Not sent"), str(error)))

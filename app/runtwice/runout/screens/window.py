"""Run Out's window: the lobby, then a table, then the lobby again."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Phase
from runtwice.runout.net.connection import NetworkScope
from runtwice.runout.net.guest import Guest
from runtwice.runout.net.host import Host
from runtwice.runout.screens.lobby import Lobby, LobbyMode
from runtwice.runout.screens.table import TableScreen
from runtwice.runout.session import GameSession, HotSeat
from runtwice.ui.kit.widgets.basics import room_for
from runtwice.ui.kit.widgets.dialogs import confirm


class RunOutWindow(QStackedWidget):
    def __init__(self, scope: NetworkScope) -> None:
        super().__init__()
        self._scope = scope
        self.session: GameSession | None = None
        self.table: TableScreen | None = None
        self.lobby = Lobby()
        self.lobby.submitted.connect(self._begin)
        self.lobby.modes.idClicked.connect(self._call_off_search)
        self.addWidget(self.lobby)
        self.lobby.start_typing()
        self.setWindowTitle(_("Run Out"))
        self.setMinimumSize(1024, 600)
        self.resize(room_for(self).boundedTo(QSize(1280, 800)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self._cost_of_leaving():
            event.ignore()
            self._confirm_leaving(self.close)
        else:
            self._back_to_lobby()

    def _begin(self) -> None:
        try:
            self.session = session = self._open_session()
        except RunTwiceError as error:
            self.lobby.reopen(str(error))
            return
        session.setParent(self)
        session.changed.connect(self._show_table)
        session.ended.connect(self._back_to_lobby)
        if isinstance(session, Guest):
            self.lobby.show_search()
            session.join()
        self._show_table()

    def _open_session(self) -> GameSession:
        lobby = self.lobby
        match lobby.mode:
            case LobbyMode.HOT_SEAT:
                return HotSeat(lobby.names, lobby.target.value())
            case LobbyMode.HOST:
                return Host(lobby.name.text(), lobby.target.value(), self._scope)
            case LobbyMode.JOIN:
                return Guest(lobby.name.text(), lobby.code.text(), lobby.address.text(), self._scope)

    def _show_table(self) -> None:
        if self.session and self.session.view and not self.table:
            self.table = TableScreen(self.session)
            self.table.leaving.connect(self._leave_table)
            self.setCurrentIndex(self.addWidget(self.table))
            self.table.setFocus()

    def _call_off_search(self) -> None:
        if self.session:
            self._back_to_lobby()

    def _leave_table(self) -> None:
        if self._cost_of_leaving():
            self._confirm_leaving(self._back_to_lobby)
        else:
            self._back_to_lobby()

    def _cost_of_leaving(self) -> str:
        view = self.session.view if self.session else None
        if view is None or view.phase in (Phase.GATHERING, Phase.OVER):
            return ""
        if isinstance(self.session, Guest):
            return _("Your seat is kept, and you can rejoin from the first page.")
        return _("The game ends for everyone.")

    def _confirm_leaving(self, leave: Callable[[], object]) -> None:
        confirm(self.table, _("Leave the game?"), self._cost_of_leaving(), _("Leave"), leave)

    def _back_to_lobby(self, why: str = "") -> None:
        session, table, self.session, self.table = self.session, self.table, None, None
        if session:
            session.leave()
            session.deleteLater()
        if table:
            self.removeWidget(table)
            table.deleteLater()
            self.lobby.start_typing()
        self.lobby.reopen(why)

"""A player who joins: finds the host, takes a seat, and gets it back if the line drops."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtNetwork import QNetworkProxy, QTcpSocket

from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Phase, clean_name
from runtwice.runout.net import protocol, tickets
from runtwice.runout.net.connection import Connection, HostAddress, HostFinder, NetworkScope
from runtwice.runout.net.protocol import JoinRequest, read_code
from runtwice.runout.session import GameSession

RETRY_MS = 1500
GIVE_UP_SECONDS = 60
_ANOTHER_HOST_MAY_DO = ("wrong-code", "too-many-tries", "other-version")
_WORTH_ANOTHER_TRY = ("too-fast", "too-long")


class Guest(GameSession):
    """A seat in a game that another computer hosts."""

    def __init__(self, name: str, code: str, address: str, scope: NetworkScope) -> None:
        super().__init__()
        self._name, self.code, self._address = clean_name(name), read_code(code), address.strip()
        self._to_try = [scope.read_address(address)] if self._address else []
        self._token = ticket.token if (ticket := tickets.find(self.code, self._name)) else ""
        self._why_not = (
            _("Nobody is hosting at {address}.").format(address=self._to_try[0])
            if self._address
            else _("No game was found on this network. Check that it is open, or give the host's address.")
        )
        self.connected = False
        self.connection: Connection | None = None
        self._request: JoinRequest | None = None
        self._place: HostAddress | None = None
        self._lost_at: float | None = None  # None until a seat has been held and lost
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self._call)
        self._finder = HostFinder(self, scope)
        self._finder.found.connect(self._found)
        self._finder.finished.connect(self._try_next)

    def join(self) -> None:
        if self._address:
            self._try_next()
        else:
            self._finder.start()

    def commit(self, cards: Sequence[Card]) -> None:
        if self.connection and self.view:
            self.connection.send(protocol.Commit(self.view.step, tuple(cards)))

    def ready(self) -> None:
        if self.connection and self.view:
            self.connection.send(protocol.Ready(self.view.step))

    def leave(self) -> None:
        if self.connected and self.view and self.view.phase in (Phase.GATHERING, Phase.OVER):
            tickets.forget(self.code, self._name)  # there is nothing to come back to
        self._disconnect()

    def _disconnect(self) -> None:
        self._finder.stop()
        self._retry.stop()
        connection, self.connection, self.connected = self.connection, None, False
        if connection:
            connection.close()

    def _end(self, why: str) -> None:
        self._disconnect()
        self.ended.emit(why)

    def _found(self, place: HostAddress) -> None:
        self._to_try.append(place)
        self._try_next()

    def _try_next(self) -> None:
        if self.connection:
            return
        if self._to_try:
            self._place = self._to_try.pop(0)
            self._call()
        elif not self._finder.seeking:
            self._end(self._why_not)

    def _call(self) -> None:
        assert self._place
        socket = QTcpSocket()
        socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        self._request = None
        self.connection = Connection(self, socket, protocol.MessageReader.of_host())
        self.connection.heard.connect(self._hear)
        self.connection.closed.connect(self._lose)
        socket.connectToHost(*self._place)

    def _hear(self, connection: Connection, message: protocol.WireMessage | RunTwiceError) -> None:
        match message:
            case protocol.Hello() if message.version != protocol.VERSION:
                self._turned_away(connection, "other-version", _("The host has a different version of Run Out."))
            case protocol.Hello() if not self._request:
                self._request = JoinRequest(message, self.code, self._name, self._token)
                connection.send(self._request.join)
            case protocol.Welcome() if self._request and self._request.trusts(message):
                self._sit_down(connection, message.token)
            case protocol.Table() if connection.trusted:
                self.view, self.trouble, self.connected = message.view, "", True
                self.changed.emit()
            case protocol.Refused() if connection.trusted:
                if message.code != "out-of-turn":  # a double tap, or a move that the table has overtaken
                    self.trouble = message.words
                    self.changed.emit()
            case protocol.Goodbye():
                self._turned_away(connection, message.code, message.words)
            case _:
                connection.close()

    def _sit_down(self, connection: Connection, token: str) -> None:
        connection.trusted = True
        self._finder.stop()
        self._token = token
        tickets.keep(tickets.Ticket(self.code, self._name, self._address, token))

    def _turned_away(self, connection: Connection, code: str, words: str) -> None:
        if code == "host-left" and connection.trusted:
            tickets.forget(self.code, self._name)
        if code in (_WORTH_ANOTHER_TRY if self.view else _ANOTHER_HOST_MAY_DO):
            self._why_not = words
            connection.close()
        else:
            self._end(words)

    def _lose(self, connection: Connection) -> None:
        if connection is not self.connection:
            return
        self.connection, self.connected = None, False
        if connection.trusted:
            self._lost_at = time.monotonic()
        if self._lost_at is None:
            self._try_next()
        elif connection.socket.error() == QTcpSocket.SocketError.ConnectionRefusedError:
            tickets.forget(self.code, self._name)
            self._end(_("The host has gone, so the game is over."))
        elif time.monotonic() - self._lost_at > GIVE_UP_SECONDS:
            self._end(_("The host cannot be reached. If the game is still on, your seat is kept."))
        else:
            self.trouble = _("The connection was lost. Trying to get your seat back…")
            self._retry.start()
            self.changed.emit()

"""The player who opens a game. Their program deals, and tells each guest only that guest's view."""

from collections.abc import Sequence
from random import Random

from PySide6.QtCore import QTimer
from PySide6.QtNetwork import QHostAddress, QNetworkProxy, QTcpServer

from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import GameView, Phase
from runtwice.runout.game_room import GameRoom, GameSeat
from runtwice.runout.net.connection import Connection, DiscoveryResponder, HostAddress, NetworkScope
from runtwice.runout.net.protocol import (
    Commit,
    Doorman,
    Hello,
    Join,
    MessageReader,
    RateLimit,
    Ready,
    Refused,
    Table,
    WireMessage,
)
from runtwice.runout.session import GameSession

MOST_UNSEATED = 16


class Host(GameSession):
    """Deals the game, and serves it to the guests."""

    def __init__(self, name: str, target: int, scope: NetworkScope, chance: Random | None = None) -> None:
        super().__init__()
        self.room = GameRoom(target, chance)
        self._seat = self.room.sit(name)
        self._doorman = Doorman(self.room)
        self.code = self._doorman.code
        self._unseated: dict[Connection, Hello] = {}
        self._guests: dict[Connection, GameSeat] = {}
        self._last_sent: dict[Connection, GameView] = {}
        self._connections = RateLimit(each=40, in_all=200, seconds=10)
        self.clock = QTimer(self, interval=1_000)
        self.clock.timeout.connect(self._tick)
        self.server = self._listen(scope)
        self.places = [HostAddress(address, self.server.serverPort()) for address in scope.own_addresses()]
        self.responder = DiscoveryResponder(self, scope, self.server.serverPort())
        if not self.responder.listening:
            self.trouble = _("The code alone cannot find this game. Give the players the address as well.")
        self._publish()

    def start(self) -> None:
        self.room.start()
        self.trouble = ""
        self._publish()

    def commit(self, cards: Sequence[Card]) -> None:
        self.room.commit(self._seat, self.room.step, cards)
        self._publish()

    def ready(self) -> None:
        self.room.ready(self._seat, self.room.step)
        self._publish()

    def stop_waiting(self, step: int) -> None:
        """Moves on after a showdown. While players are choosing, it calls the clock on them instead."""
        if self.room.phase is not Phase.CHOOSING:
            self.room.stop_waiting(step)
        elif not self.room.seconds_left:
            self.room.call_the_clock(step)
            self.clock.start()
        self._publish()

    def _tick(self) -> None:
        self.room.tick()
        if not self.room.seconds_left:
            self.clock.stop()
        self._publish()

    def leave(self) -> None:
        self.clock.stop()
        self.server.close()
        self.responder.socket.close()
        connections = [*self._unseated, *self._guests]
        self._guests.clear()
        for connection in connections:
            connection.turn_away(RunTwiceError("host-left", _("The host has left, so the game is over.")))

    def _listen(self, scope: NetworkScope) -> QTcpServer:
        server = QTcpServer(self)
        server.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        server.newConnection.connect(self._greet)
        # If the usual port is taken any other will do, because discovery says which.
        if not any(server.listen(QHostAddress(scope.bind_to), port) for port in (scope.port, 0)):
            words = _("The game could not be opened: {why}").format(why=server.errorString())
            raise RunTwiceError("cannot-host", words)
        return server

    def _greet(self) -> None:
        while socket := self.server.nextPendingConnection():
            if not self._connections.allows(socket.peerAddress().toString()):
                socket.abort()
                socket.deleteLater()
                continue
            if len(self._unseated) >= MOST_UNSEATED:
                next(iter(self._unseated)).close()  # the one that has dawdled longest
            connection = Connection(self, socket, MessageReader.of_guest(), RateLimit(each=100, in_all=100, seconds=2))
            connection.heard.connect(self._hear)
            connection.closed.connect(self._lose)
            self._unseated[connection] = self._doorman.hello()
            connection.send(self._unseated[connection])

    def _hear(self, connection: Connection, message: WireMessage | RunTwiceError) -> None:
        try:
            self._handle(connection, message)
        except RunTwiceError as error:
            if connection in self._guests:
                connection.send(Refused(error.code, str(error)))
            else:
                connection.turn_away(error)
        else:
            self._publish()

    def _handle(self, connection: Connection, message: WireMessage | RunTwiceError) -> None:
        seat = self._guests.get(connection)
        match message:
            case RunTwiceError():
                raise message
            case Join() if not seat:
                self._admit(connection, message)
            case Commit() if seat:
                self.room.commit(seat, message.step, message.cards)
            case Ready() if seat:
                self.room.ready(seat, message.step)
            case _:
                raise RunTwiceError("out-of-turn", _("That message was not expected now."))

    def _admit(self, connection: Connection, join: Join) -> None:
        address = connection.socket.peerAddress().toString()
        seat, welcome = self._doorman.admit(address, self._unseated[connection], join)
        # A player may be back before their old line is known to be dead.
        for old in [old for old, held in self._guests.items() if held is seat]:
            del self._guests[old]
            old.turn_away(RunTwiceError("seat-moved", _("You have rejoined this game in another window.")))
        del self._unseated[connection]
        self._guests[connection] = seat
        connection.trusted = True
        connection.send(welcome)

    def _lose(self, connection: Connection) -> None:
        self._unseated.pop(connection, None)
        self._last_sent.pop(connection, None)
        if seat := self._guests.pop(connection, None):
            self.room.drop(seat)
            self._publish()

    def _publish(self) -> None:
        for connection, seat in self._guests.items():
            if (view := self.room.view(seat)) != self._last_sent.get(connection):
                self._last_sent[connection] = view
                connection.send(Table(view))
        self.view = self.room.view(self._seat)
        self.changed.emit()

"""The player who opens a game. Their program deals, and tells each guest only that guest's view."""

from collections.abc import Sequence
from random import Random

from PySide6.QtNetwork import QHostAddress, QNetworkProxy, QTcpServer

from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.net.discovery import Beacon
from runtwice.runout.net.door import Door
from runtwice.runout.net.limits import RateLimit
from runtwice.runout.net.link import Link
from runtwice.runout.net.protocol import Commit, Hello, Join, Message, Reader, Ready, Refused, Table
from runtwice.runout.net.reach import Place, Reach
from runtwice.runout.room import Room, Seat
from runtwice.runout.sitting import Sitting
from runtwice.runout.view import View

MOST_STRANGERS = 16


class Host(Sitting):
    def __init__(self, name: str, target: int, reach: Reach, chance: Random | None = None) -> None:
        super().__init__()
        self.room = Room(target, chance)
        self._seat = self.room.sit(name)
        self._door = Door(self.room)
        self.code = self._door.code
        self._strangers: dict[Link, Hello] = {}
        self._guests: dict[Link, Seat] = {}
        self._last_sent: dict[Link, View] = {}
        self._connections = RateLimit(each=40, in_all=200, seconds=10)
        self.server = self._listen(reach)
        self.places = [Place(address, self.server.serverPort()) for address in reach.own_addresses()]
        self.beacon = Beacon(self, reach, self.server.serverPort())
        if not self.beacon.listening:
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
        self.room.stop_waiting(step)
        self._publish()

    def leave(self) -> None:
        self.server.close()
        self.beacon.socket.close()
        links = [*self._strangers, *self._guests]
        self._guests.clear()
        for link in links:
            link.turn_away(RunTwiceError("host-left", _("The host has left, so the game is over.")))

    def _listen(self, reach: Reach) -> QTcpServer:
        server = QTcpServer(self)
        server.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        server.newConnection.connect(self._greet)
        # If the usual port is taken any other will do, because discovery says which.
        if not any(server.listen(QHostAddress(reach.bind_to), port) for port in (reach.port, 0)):
            raise RunTwiceError(
                "cannot-host", _("The game could not be opened: {why}").format(why=server.errorString())
            )
        return server

    def _greet(self) -> None:
        while socket := self.server.nextPendingConnection():
            if not self._connections.allows(socket.peerAddress().toString()):
                socket.abort()
                socket.deleteLater()
                continue
            if len(self._strangers) >= MOST_STRANGERS:
                next(iter(self._strangers)).close()  # the one that has dawdled longest
            link = Link(self, socket, Reader.of_guest(), RateLimit(each=100, in_all=100, seconds=2))
            link.heard.connect(self._hear)
            link.closed.connect(self._lose)
            self._strangers[link] = self._door.hello()
            link.send(self._strangers[link])

    def _hear(self, link: Link, message: Message | RunTwiceError) -> None:
        try:
            self._obey(link, message)
        except RunTwiceError as error:
            if link in self._guests:
                link.send(Refused(error.code, str(error)))
            else:
                link.turn_away(error)
        else:
            self._publish()

    def _obey(self, link: Link, message: Message | RunTwiceError) -> None:
        seat = self._guests.get(link)
        match message:
            case RunTwiceError():
                raise message
            case Join() if not seat:
                self._admit(link, message)
            case Commit() if seat:
                self.room.commit(seat, message.step, message.cards)
            case Ready() if seat:
                self.room.ready(seat, message.step)
            case _:
                raise RunTwiceError("out-of-turn", _("That message was not expected now."))

    def _admit(self, link: Link, join: Join) -> None:
        seat, welcome = self._door.admit(link.socket.peerAddress().toString(), self._strangers[link], join)
        # A player may be back before their old line is known to be dead.
        for old in [old for old, held in self._guests.items() if held is seat]:
            del self._guests[old]
            old.turn_away(RunTwiceError("seat-moved", _("You have rejoined this game in another window.")))
        del self._strangers[link]
        self._guests[link] = seat
        link.trusted = True
        link.send(welcome)

    def _lose(self, link: Link) -> None:
        self._strangers.pop(link, None)
        self._last_sent.pop(link, None)
        if seat := self._guests.pop(link, None):
            self.room.drop(seat)
            self._publish()

    def _publish(self) -> None:
        for link, seat in self._guests.items():
            if (view := self.room.view(seat)) != self._last_sent.get(link):
                self._last_sent[link] = view
                link.send(Table(view))
        self.view = self.room.view(self._seat)
        self.changed.emit()

"""Finding hosts by UDP. Neither the question nor the answer has anything to do with the code.

A guest asks who is hosting, and then tries each host that answers until one knows the code.
"""

import re
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtNetwork import QHostAddress, QNetworkProxy, QUdpSocket

from runtwice.runout.net.admission import RateLimit
from runtwice.runout.net.connection import HostAddress, NetworkScope

QUESTION = b"RUNOUT? who is hosting"  # longer than the answer, so that a host is no use as an amplifier
_ANSWER = re.compile(rb"RUNOUT! ([1-9][0-9]{0,4})")
ASK_EVERY_MS, ASKS = 500, 6
_MOST_HOSTS = 8


class DiscoveryResponder(QObject):
    """The responder tells guests who ask on which port the game is."""

    def __init__(self, parent: QObject, scope: NetworkScope, game_port: int) -> None:
        super().__init__(parent)
        self._answer = b"RUNOUT! %d" % game_port
        self._answers = RateLimit(each=20, in_all=100, seconds=2)
        self.socket = _socket(self)
        self.socket.readyRead.connect(self._reply)
        shared = QUdpSocket.BindFlag.ShareAddress | QUdpSocket.BindFlag.ReuseAddressHint
        self.listening = self.socket.bind(QHostAddress(scope.bind_to), scope.port, shared)

    def _reply(self) -> None:
        for heard, sender, port in _datagrams(self.socket):
            nearby = sender.isLoopback() or sender.isPrivateUse() or sender.isLinkLocal()
            if heard == QUESTION and nearby and self._answers.allows(sender.toString()):
                self.socket.writeDatagram(self._answer, sender, port)


class HostFinder(QObject):
    """The finder asks who is hosting, several times, as any one datagram may be lost."""

    found = Signal(object)  # a Place, once each
    finished = Signal()

    def __init__(self, parent: QObject, scope: NetworkScope) -> None:
        super().__init__(parent)
        self._scope = scope
        self._seen: set[HostAddress] = set()
        self._asks_left = ASKS
        self._timer = QTimer(self, interval=ASK_EVERY_MS)
        self._timer.timeout.connect(self._ask)
        self.socket = _socket(self)
        self.socket.readyRead.connect(self._listen)

    @property
    def seeking(self) -> bool:
        return self._timer.isActive()

    def start(self) -> None:
        self.socket.bind(QHostAddress(self._scope.bind_to), 0)
        self._timer.start()
        self._ask()

    def stop(self) -> None:
        self._timer.stop()
        self.socket.close()

    def _ask(self) -> None:
        # Sending on a socket that failed to bind would bind it to every address.
        if not self._asks_left or self.socket.state() != QUdpSocket.SocketState.BoundState:
            self.stop()
            self.finished.emit()
            return
        self._asks_left -= 1
        for address in self._scope.addresses_to_ask():
            self.socket.writeDatagram(QUESTION, QHostAddress(address), self._scope.port)

    def _listen(self) -> None:
        for heard, sender, _port in _datagrams(self.socket):
            if (answer := _ANSWER.fullmatch(heard)) and int(answer[1]) < 2**16:
                place = HostAddress(sender.toString(), int(answer[1]))
                if place not in self._seen and len(self._seen) < _MOST_HOSTS:
                    self._seen.add(place)
                    self.found.emit(place)


def _socket(parent: QObject) -> QUdpSocket:
    socket = QUdpSocket(parent)
    socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
    return socket


def _datagrams(socket: QUdpSocket) -> Iterator[tuple[bytes, QHostAddress, int]]:
    """Only so many at a time, so that a flood cannot freeze the window. Qt signals again for the rest."""
    for _each in range(64):
        if not socket.isValid() or not socket.hasPendingDatagrams():
            return
        datagram = socket.receiveDatagram(64)
        yield bytes(datagram.data().data()), datagram.senderAddress(), datagram.senderPort()

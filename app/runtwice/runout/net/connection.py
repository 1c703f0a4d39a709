"""Run Out's sockets: a TCP connection that carries messages, and finding hosts by UDP.

A guest asks who is hosting, and then tries each host that answers until one knows the code. Neither the question nor
the answer has anything to do with the code.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtNetwork import (
    QAbstractSocket,
    QHostAddress,
    QNetworkAddressEntry,
    QNetworkInterface,
    QNetworkProxy,
    QTcpSocket,
    QUdpSocket,
)

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.net.protocol import Goodbye, MessageReader, Ping, RateLimit, WireMessage, encode

BEAT_MS = 2000
SILENT_BEATS = 5  # counted in beats, so that a pause of our own is not blamed on the other end
MOST_UNSENT = 64 * 1024
_LINGER_MS = 1000
DEFAULT_PORT = 47852
LOOPBACK = "127.0.0.1"
LOOPBACK_SETTING = "RUNTWICE_PLAY_LOOPBACK"
_ADDRESS = re.compile(r"([a-z0-9][a-z0-9.-]{0,252})(?::([0-9]{1,5}))?")
QUESTION = b"RUNOUT? who is hosting"  # longer than the answer, so that a host is no use as an amplifier
_ANSWER = re.compile(rb"RUNOUT! ([1-9][0-9]{0,4})")
ASK_EVERY_MS, ASKS = 500, 6
_MOST_HOSTS = 8


class Connection(QObject):
    """Carries messages both ways, and closes when the other end is silent or floods it."""

    heard = Signal(object, object)  # this connection, and a WireMessage or the RunTwiceError of a malformed one
    closed = Signal(object)  # this connection, once

    def __init__(
        self, parent: QObject, socket: QTcpSocket, reader: MessageReader, limit: RateLimit | None = None
    ) -> None:
        super().__init__(parent)
        self.socket = socket
        self.open = True
        self.trusted = False  # until it is, nothing that it says buys it more time
        self._reader, self._limit = reader, limit
        self._silent_beats = 0
        socket.setParent(self)
        socket.setReadBufferSize(16 * 1024)
        socket.readyRead.connect(self._read)
        socket.errorOccurred.connect(self._fail)
        self._ping_timer = QTimer(self, interval=BEAT_MS)
        self._ping_timer.timeout.connect(self._beat)
        self._ping_timer.start()

    def send(self, message: WireMessage) -> None:
        if self.open and self.socket.state() == QTcpSocket.SocketState.ConnectedState:
            self.socket.write(encode(message))

    def turn_away(self, error: RunTwiceError) -> None:
        self.send(Goodbye(error.code, str(error)))
        self.socket.flush()
        # Closing with input unread resets the connection, and the reason might be lost with it.
        self._finish(_LINGER_MS)

    def close(self) -> None:
        self._finish(0)

    def _finish(self, linger_ms: int) -> None:
        if self.open:
            self.open = False
            self._ping_timer.stop()
            QTimer.singleShot(linger_ms, self, self._dispose)
            self.closed.emit(self)

    def _dispose(self) -> None:
        self.socket.abort()
        self.deleteLater()

    def _fail(self) -> None:
        self._read()  # a goodbye may be waiting
        self.close()

    def _read(self) -> None:
        if not self.open or not self.socket.bytesAvailable():
            return
        for message in self._reader.feed(bytes(self.socket.readAll().data())):
            if not self.open:
                return
            if self.trusted:
                self._silent_beats = 0
            if self._limit and not self._limit.allows():
                self.turn_away(RunTwiceError("too-fast", _("Too many messages were sent at once.")))
            elif isinstance(message, RunTwiceError) and message.code == "too-long":
                self.turn_away(message)
            elif not isinstance(message, Ping):
                self.heard.emit(self, message)

    def _beat(self) -> None:
        self._silent_beats += 1
        if self._silent_beats > SILENT_BEATS or self.socket.bytesToWrite() > MOST_UNSENT:
            self.close()
        else:
            self.send(Ping())


class HostAddress(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class NetworkScope:
    """Whether games are on the local network or only on this machine, and on which port."""

    loopback: bool
    port: int

    @classmethod
    def chosen(cls, *, loopback: bool = False, port: int | None = None) -> "NetworkScope":
        return cls(loopback or os.environ.get(LOOPBACK_SETTING, "") not in ("", "0"), port or DEFAULT_PORT)

    @property
    def bind_to(self) -> str:
        return LOOPBACK if self.loopback else "0.0.0.0"

    def addresses_to_ask(self) -> list[str]:
        """Gives each network's own broadcast address, since 255.255.255.255 would leave by only one of them."""
        if self.loopback:
            return [LOOPBACK]
        broadcasts = (entry.broadcast().toString() for entry in _networks())
        return [*dict.fromkeys(filter(None, broadcasts)), LOOPBACK]

    def own_addresses(self) -> list[str]:
        return [LOOPBACK] if self.loopback else [entry.ip().toString() for entry in _networks()] or [LOOPBACK]

    def read_address(self, typed: str) -> HostAddress:
        found = _ADDRESS.fullmatch("".join(typed.split()).lower())
        if not found or not 0 < (port := int(found[2] or self.port)) < 2**16:
            raise RunTwiceError("bad-address", _("Write the address as 192.168.1.20, or as 192.168.1.20:47852."))
        host = LOOPBACK if found[1] == "localhost" else found[1]
        if self.loopback and host != LOOPBACK:
            raise RunTwiceError("bad-address", _("Games are kept on this machine, so the address must be 127.0.0.1."))
        return HostAddress(host, port)


def _networks() -> list[QNetworkAddressEntry]:
    flag = QNetworkInterface.InterfaceFlag
    return [
        entry
        for interface in QNetworkInterface.allInterfaces()
        if interface.flags() & flag.IsRunning and not interface.flags() & flag.IsLoopBack
        for entry in interface.addressEntries()
        if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
    ]


class DiscoveryResponder(QObject):
    """Tells guests who ask on which port the game is."""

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
    """Asks who is hosting, several times, as any one datagram may be lost."""

    found = Signal(object)  # a HostAddress, once each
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
    """Reads up to 64 datagrams, so that a flood cannot freeze the window. Qt signals again for the rest."""
    for _each in range(64):
        if not socket.isValid() or not socket.hasPendingDatagrams():
            return
        datagram = socket.receiveDatagram(64)
        yield bytes(datagram.data().data()), datagram.senderAddress(), datagram.senderPort()

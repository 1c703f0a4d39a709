"""One TCP connection that carries messages, and notices when the other end is gone, slow or flooding."""

import os
import re
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtNetwork import QAbstractSocket, QNetworkAddressEntry, QNetworkInterface, QTcpSocket

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.net.admission import RateLimit
from runtwice.runout.net.protocol import Goodbye, MessageReader, Ping, WireMessage, encode

BEAT_MS = 2000
SILENT_BEATS = 5  # counted in beats, so that a pause of our own is not blamed on the other end
MOST_UNSENT = 64 * 1024
_LINGER_MS = 1000
DEFAULT_PORT = 47852
LOOPBACK = "127.0.0.1"
LOOPBACK_SETTING = "RUNTWICE_PLAY_LOOPBACK"
_ADDRESS = re.compile(r"([a-z0-9][a-z0-9.-]{0,252})(?::([0-9]{1,5}))?")


class Connection(QObject):
    """A connection carries messages both ways, and closes when the other end is silent or floods it."""

    heard = Signal(object, object)  # this connection, and a Message or the RunTwiceError of a malformed one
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
    """An address says where a game is hosted."""

    host: str
    port: int

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class NetworkScope:
    """The scope is the local network or only this machine, with the port to use."""

    loopback: bool
    port: int

    @classmethod
    def chosen(cls, *, loopback: bool = False, port: int | None = None) -> "NetworkScope":
        return cls(loopback or os.environ.get(LOOPBACK_SETTING, "") not in ("", "0"), port or DEFAULT_PORT)

    @property
    def bind_to(self) -> str:
        return LOOPBACK if self.loopback else "0.0.0.0"

    def addresses_to_ask(self) -> list[str]:
        """Each network has its own broadcast address: 255.255.255.255 would leave by only one of them."""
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

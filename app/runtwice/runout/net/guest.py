"""A player who joins: finds the host, takes a seat, and gets it back if the line drops."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtNetwork import QNetworkProxy, QTcpSocket

from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Phase
from runtwice.runout.names import clean_name
from runtwice.runout.net import protocol, tickets
from runtwice.runout.net.codes import read_code
from runtwice.runout.net.discovery import Seeker
from runtwice.runout.net.door import Knock
from runtwice.runout.net.link import Link
from runtwice.runout.net.reach import Place, Reach
from runtwice.runout.sitting import Sitting

RETRY_MS = 1500
GIVE_UP_SECONDS = 60
_ANOTHER_HOST_MAY_DO = ("wrong-code", "too-many-tries", "other-version")
_WORTH_ANOTHER_TRY = ("too-fast", "too-long")


class Guest(Sitting):
    def __init__(self, name: str, code: str, address: str, reach: Reach) -> None:
        super().__init__()
        self._name, self.code, self._address = clean_name(name), read_code(code), address.strip()
        self._to_try = [reach.read_address(address)] if self._address else []
        self._token = ticket.token if (ticket := tickets.find(self.code, self._name)) else ""
        self._why_not = (
            _("Nobody is hosting at {address}.").format(address=self._to_try[0])
            if self._address
            else _("No game was found on this network. Check that it is open, or give the host's address.")
        )
        self.connected = False
        self.link: Link | None = None
        self._knock: Knock | None = None
        self._place: Place | None = None
        self._lost_at: float | None = None  # None until a seat has been held and lost
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self._call)
        self._seeker = Seeker(self, reach)
        self._seeker.found.connect(self._found)
        self._seeker.finished.connect(self._try_next)

    def join(self) -> None:
        if self._address:
            self._try_next()
        else:
            self._seeker.start()

    def commit(self, cards: Sequence[Card]) -> None:
        if self.link and self.view:
            self.link.send(protocol.Commit(self.view.step, tuple(cards)))

    def ready(self) -> None:
        if self.link and self.view:
            self.link.send(protocol.Ready(self.view.step))

    def leave(self) -> None:
        if self.connected and self.view and self.view.phase in (Phase.GATHERING, Phase.OVER):
            tickets.forget(self.code, self._name)  # there is nothing to come back to
        self._hang_up()

    def _hang_up(self) -> None:
        self._seeker.stop()
        self._retry.stop()
        link, self.link, self.connected = self.link, None, False
        if link:
            link.close()

    def _end(self, why: str) -> None:
        self._hang_up()
        self.ended.emit(why)

    def _found(self, place: Place) -> None:
        self._to_try.append(place)
        self._try_next()

    def _try_next(self) -> None:
        if self.link:
            return
        if self._to_try:
            self._place = self._to_try.pop(0)
            self._call()
        elif not self._seeker.seeking:
            self._end(self._why_not)

    def _call(self) -> None:
        assert self._place
        socket = QTcpSocket()
        socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        self._knock = None
        self.link = Link(self, socket, protocol.Reader.of_host())
        self.link.heard.connect(self._hear)
        self.link.closed.connect(self._lose)
        socket.connectToHost(*self._place)

    def _hear(self, link: Link, message: protocol.Message | RunTwiceError) -> None:
        match message:
            case protocol.Hello() if message.version != protocol.VERSION:
                self._turned_away(link, "other-version", _("The host has a different version of Run Out."))
            case protocol.Hello() if not self._knock:
                self._knock = Knock(message, self.code, self._name, self._token)
                link.send(self._knock.join)
            case protocol.Welcome() if self._knock and self._knock.trusts(message):
                self._sit_down(link, message.token)
            case protocol.Table() if link.trusted:
                self.view, self.trouble, self.connected = message.view, "", True
                self.changed.emit()
            case protocol.Refused() if link.trusted:
                if message.code != "out-of-turn":  # a double tap, or a move that the table has overtaken
                    self.trouble = message.words
                    self.changed.emit()
            case protocol.Goodbye():
                self._turned_away(link, message.code, message.words)
            case _:
                link.close()

    def _sit_down(self, link: Link, token: str) -> None:
        link.trusted = True
        self._seeker.stop()
        self._token = token
        tickets.keep(tickets.Ticket(self.code, self._name, self._address, token))

    def _turned_away(self, link: Link, code: str, words: str) -> None:
        if code == "host-left" and link.trusted:
            tickets.forget(self.code, self._name)
        if code in (_WORTH_ANOTHER_TRY if self.view else _ANOTHER_HOST_MAY_DO):
            self._why_not = words
            link.close()
        else:
            self._end(words)

    def _lose(self, link: Link) -> None:
        if link is not self.link:
            return
        self.link, self.connected = None, False
        if link.trusted:
            self._lost_at = time.monotonic()
        if self._lost_at is None:
            self._try_next()
        elif link.socket.error() == QTcpSocket.SocketError.ConnectionRefusedError:
            tickets.forget(self.code, self._name)
            self._end(_("The host has gone, so the game is over."))
        elif time.monotonic() - self._lost_at > GIVE_UP_SECONDS:
            self._end(_("The host cannot be reached. If the game is still on, your seat is kept."))
        else:
            self.trouble = _("The connection was lost. Trying to get your seat back…")
            self._retry.start()
            self.changed.emit()

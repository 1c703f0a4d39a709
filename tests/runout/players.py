"""Players for the tests: at a room, at a window, and on a bare socket."""

import json
import socket
from random import Random

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from runtwice.runout.game_room import GameRoom
from runtwice.runout.net.connection import LOOPBACK
from runtwice.runout.net.protocol import Hello, JoinRequest, encode

PATIENCE = 60  # seconds


def seated_room(players, target=5, seed=1):
    room = GameRoom(target, Random(seed))
    for letter in "ABCDEF"[:players]:
        room.sit(f"Player {letter}")
    return room


def commit_best(room, *seats):
    for seat in seats:
        room.commit(seat, room.step, room.view(seat).hand[:2])


def cards_in(document):
    """Every card anywhere in decoded JSON, whatever field it is under."""
    if isinstance(document, dict):
        document = list(document.values())
    if not isinstance(document, list):
        return set()
    if len(document) == 2 and isinstance(document[0], int) and document[1] in ("s", "h", "d", "c"):
        return {tuple(document)}
    return set().union(*map(cards_in, document))


def hidden_from(game, number):
    """The cards that this seat has no way of knowing the place of."""
    others = [seat for seat in range(len(game.hands)) if seat != number]
    face_down = [card for seat in others if seat not in game.shown for card in game.committed.get(seat, ())]
    return {*game.deck, *game.mucked, *face_down, *(card for seat in others for card in game.hands[seat])}


def tap(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def press(window, key):
    QTest.keyClick(window.focusWidget() or window, key)


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def answer(window, words):
    (box,) = [box for box in window.findChildren(QDialog) if box.isVisible()]
    tap(next(each for each in box.findChildren(QPushButton) if each.text() == words))


def fill_in(window, mode, name, code=""):
    lobby = window.lobby
    tap(lobby.modes.button(mode))
    type_into(lobby.name, name)
    if code:
        type_into(lobby.code, code)
    tap(lobby.go)


def commit_two(table):
    tap(table.hand.buttons[0])
    tap(table.hand.buttons[1])
    tap(table.action)


class BareClient:
    """Speaks to a test's own host without `Guest`, so that it can say what a guest never would."""

    def __init__(self, host, until):
        self._until = until
        self.socket = socket.create_connection((LOOPBACK, host.server.serverPort()))
        self.received, self.closed, self._taken = b"", False, 0

    def messages(self):
        self.socket.setblocking(False)
        try:
            while not self.closed:
                chunk = self.socket.recv(65536)
                self.received, self.closed = self.received + chunk, not chunk
        except BlockingIOError:
            pass
        except ConnectionError:
            self.closed = True
        return [json.loads(line) for line in self.received.split(b"\n")[:-1]]

    def send(self, message):
        self.socket.setblocking(True)
        self.socket.sendall(message if isinstance(message, bytes) else encode(message))
        QApplication.processEvents()

    def expect(self, *kinds):
        def places():
            return [at for at, each in enumerate(self.messages()) if at >= self._taken and each["type"] in kinds]

        self._until(places)
        self._taken = places()[0] + 1
        return self.messages()[self._taken - 1]

    def try_joining(self, code, name, token=""):
        self.send(JoinRequest(msgspec.convert(self.expect("hello"), Hello), code, name, token).join)
        return self.expect("welcome", "goodbye")

    def wait_to_be_cut_off(self):
        self._until(lambda: self.messages() is not None and self.closed)

"""What the table screen talks to, and the game in which everybody shares one device."""

from collections.abc import Sequence
from random import Random

from PySide6.QtCore import QObject, Signal

from runtwice.core.cards import Card
from runtwice.runout.game import GameView, Phase
from runtwice.runout.game_room import GameRoom, GameSeat


class GameSession(QObject):
    """One device's part in a game: a `HotSeat`, a `Host` or a `Guest`."""

    changed = Signal()
    ended = Signal(str)  # why, in words for the player

    def __init__(self) -> None:
        super().__init__()
        self.view: GameView | None = None  # None until there is a seat
        self.code = ""
        self.trouble = ""  # with the network, or with the last move
        self.connected = True

    def commit(self, cards: Sequence[Card]) -> None:
        raise NotImplementedError

    def ready(self) -> None:
        """Says that the player is ready for the next runout, or for a rematch."""
        raise NotImplementedError

    def leave(self) -> None:
        """Closes whatever is open. `ended` is not sent."""


class HotSeat(GameSession):
    """A game on one device. Between turns it shows an onlooker's view, so the screen holds nobody's hand."""

    def __init__(self, names: Sequence[str], target: int, chance: Random | None = None) -> None:
        super().__init__()
        self.room = GameRoom(target, chance)
        for name in names:
            self.room.sit(name)
        self.room.start()
        self._show(None)

    def look(self) -> None:
        if self.room.phase is Phase.CHOOSING:
            self._show(self.room.awaited[0])

    def commit(self, cards: Sequence[Card]) -> None:
        self.room.commit(self.room.awaited[0], self.room.step, cards)
        self._show(None)

    def ready(self) -> None:
        self.room.stop_waiting(self.room.step)
        self._show(None)

    def _show(self, viewer: GameSeat | None) -> None:
        self.view = self.room.view(viewer)
        self.changed.emit()

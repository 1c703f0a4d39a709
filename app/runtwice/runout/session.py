"""What the table screen talks to, however the game is played."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from runtwice.core.cards import Card
from runtwice.runout.view import GameView


class GameSession(QObject):
    """A session is one device's part in a game: a `HotSeat`, a `Host` or a `Guest`."""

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
        """For the next runout, or for a rematch."""
        raise NotImplementedError

    def leave(self) -> None:
        """Closes whatever is open. `ended` is not sent."""

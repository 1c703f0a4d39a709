"""Everybody on one device, passing it round."""

from collections.abc import Sequence
from random import Random

from runtwice.core.cards import Card
from runtwice.runout.game import Phase
from runtwice.runout.game_room import GameRoom, GameSeat
from runtwice.runout.session import GameSession


class HotSeat(GameSession):
    """This session shows an onlooker's view between turns, so the screen has no hand that it could show."""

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

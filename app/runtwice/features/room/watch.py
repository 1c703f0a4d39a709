"""How a podium hears of a floor call the moment that it is made."""

from collections.abc import Callable

from runtwice.background import Worker
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.podium import Podium, look
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync.calls import PODIUM

_TICK = 1  # seconds. The waits that it shows go up by the second, and a notification that is lost costs no more


class PodiumWatch:
    """Looks at the room whenever a call is made or answered, and hands on what it sees, or why it cannot see."""

    def __init__(self, room: Ledger, seen: Callable[[Podium | RunTwiceError], object]) -> None:
        assert room.address
        self._room, self._seen, self._worker = room.taking_in_only(), seen, Worker("podium")
        address = room.address
        self._worker.repeat(lambda: self._watch(address), seen, 0, _TICK)

    def stop(self) -> None:
        self._worker.stop(0)

    def _watch(self, address: Address) -> None:
        from runtwice.ledger.store import postgres  # only a room needs the driver

        with postgres.session(address) as line:
            last = None
            while not self._worker.is_stopping:
                line.listen(PODIUM)  # first, so that no call falls between a look and the listening
                self._seen(last := look(self._room, last))
                line.notices(_TICK)

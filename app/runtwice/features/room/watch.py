"""How a podium hears of a floor call the moment that it is made."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from runtwice.background import Worker, ignore
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.podium import Podium, look, look_at_calls
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync import roster
from runtwice.ledger.sync.calls import PODIUM

_TICK = 1  # seconds. The waits that it shows go up by the second, and a notification that is lost costs no more
_BEAT = 3  # seconds. The room takes its podium to be off after five that it misses


def beat(room: Ledger) -> None:
    """Tells the tables and any monitor that the podium is on. It raises if the room cannot store what they send."""
    if room.cannot_take_in:
        raise room.cannot_take_in
    with room.taking_in_only().writing() as tx:
        roster.try_the_disk(tx)
        roster.note_heartbeat(tx)


class PodiumWatch:
    """Looks at the room whenever a call is made or answered, and hands on what it sees, or why it cannot see."""

    def __init__(self, room: Ledger, seen: Callable[[Podium | RunTwiceError], object]) -> None:
        assert room.address
        self._room, self._seen, self._worker = room.taking_in_only(), seen, Worker("podium")
        address = room.address
        self._worker.repeat(lambda: self._watch(address), seen, 0, _TICK)
        # Apart, since a write waits for its turn and a look must not.
        self._heart, self._alarm, self._has_looked = Worker("heartbeat"), "", threading.Event()
        self._heart.repeat(partial(self._beat, room), self._beat_failed, 0, _BEAT)

    def stop(self) -> None:
        self._worker.stop(0)
        self._heart.stop(0)
        self._heart.submit(self._sign_off, ignore, ignore)
        self._heart.wait(0.5)  # the program may be about to end

    def _beat(self, room: Ledger) -> None:
        if self._has_looked.wait(_TICK):
            self._has_looked.clear()
            beat(room)
            self._alarm = ""

    def _beat_failed(self, error: RunTwiceError) -> None:
        if error.code not in ("ledger-locked", "room-unreachable"):  # the one passes, and a look reports the other
            words = _("The room cannot store hands or floor calls. Tell the dealers to call out. {why}")
            self._alarm = words.format(why=error.problems[0].message)

    def _sign_off(self) -> None:
        with self._room.writing() as tx:
            roster.forget_heartbeat(tx)

    def _watch(self, address: Address) -> None:
        from runtwice.ledger.store import postgres  # only a room needs the driver

        with postgres.session(address) as line:
            last = None
            while not self._worker.is_stopping:
                line.listen(PODIUM)  # first, so that no call falls between a look and the listening
                self._seen(last := replace(look(self._room, last), alarm=self._alarm))
                self._has_looked.set()
                next_tick = time.monotonic() + _TICK
                while (
                    (left := next_tick - time.monotonic()) > 0 and line.notices(left) and not self._worker.is_stopping
                ):
                    self._seen(last := look_at_calls(self._room, last))

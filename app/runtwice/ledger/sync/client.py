"""A table's connection to the room: the few functions that its role may call. The migrations define them."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from runtwice import __version__
from runtwice.books.clock import Comparison
from runtwice.ledger.store import postgres
from runtwice.ledger.store.address import Address

LONGEST_CALL = 60  # seconds


@dataclass(frozen=True, slots=True)
class Greeting:
    """Where the room stands, as it tells a table that calls in."""

    authorities: list[str]
    heads: list[tuple[str, int, str]]  # of the chains that concern this table, the room's office first
    extensions: list[tuple[str, int, str]] | None  # of their extension chains. A room of version 0.1.0 takes none
    waiting: list[str]  # why any of its entries wait
    pins: str | None  # a digest of the PIN hashes that tables hold
    unchecked: int  # how many of its entries are in the inbox. A room of version 0.1.0 gives neither of these
    clocks: Comparison | None

    @property
    def offered(self) -> list[tuple[str, int, str]]:
        return [*self.heads, *(self.extensions or ())]


class StationInRoom(NamedTuple):
    """What the room has of one station."""

    furthest: int
    forked: bool
    shares_code: bool


class RoomClient:
    """One call of a table's to its room."""

    def __init__(self, connection: Any, location: str) -> None:
        self._connection = connection
        self.location = location

    def hello(self) -> Greeting:
        answer = self._call("table_hello", __version__, int(time.time()))[0][0]
        there = datetime.fromtimestamp(answer["clock"], UTC) if "clock" in answer else None
        return Greeting(
            *(answer["authorities"], answer["heads"], answer.get("extensions"), answer["holds"], answer["pins"]),
            unchecked=answer.get("unchecked", 0),
            clocks=Comparison(there, datetime.now(UTC)) if there else None,
        )

    def has(self, station: str, sequence: int, digest: str) -> bool:
        return bool(self._call("table_has_sent", station, sequence, digest)[0][0])

    def standing(self, station: str) -> StationInRoom:
        return StationInRoom(*self._call("table_standing", station)[0])

    def send(self, station: str, bodies: list[bytes], patrons: list[str | None]) -> int:
        """How many the room did not have. They are on its disk when this returns."""
        return int(self._call("table_send", station, bodies, patrons)[0][0])

    def fetch(self, chain: str, after: int, most: int) -> list[bytes]:
        return [body for (body,) in self._call("table_fetch", chain, after, most)]

    def pins(self) -> dict[str, str]:
        return dict(self._call("table_pins"))

    def _call(self, function: str, *values: object) -> list[Any]:
        places = ", ".join(["%s"] * len(values))
        with postgres.plain_errors(self.location), self._hanging_up_if_stuck():
            rows: list[Any] = self._connection.execute(f"SELECT * FROM public.{function}({places})", values).fetchall()
        return rows

    @contextmanager
    def _hanging_up_if_stuck(self) -> Iterator[None]:
        """A server that is stuck still answers keep-alives, and the driver has no time limit of its own."""

        def hang_up() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        with socket.socket(fileno=socket.dup(self._connection.fileno())) as line:
            timer = threading.Timer(LONGEST_CALL, hang_up)
            timer.daemon = True
            timer.start()
            try:
                yield
            finally:
                timer.cancel()


@contextmanager
def connect_to_room(address: Address) -> Iterator[RoomClient]:
    """A table hangs up after each sync, so that a hundred of them fit a server's default hundred connections."""
    with postgres.session(address) as connection:
        yield RoomClient(connection, str(address))

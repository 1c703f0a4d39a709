"""A table's connection to the room: the few functions that its role may call. The migrations define them."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from runtwice import __version__
from runtwice.books.clock import ClockReading
from runtwice.books.entry import is_later_release
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import postgres
from runtwice.ledger.store.address import Address
from runtwice.ledger.sync.enrolment import JoiningDetails
from runtwice.ledger.sync.roles import verifier_of


@dataclass(frozen=True, slots=True)
class Greeting:
    """Where the room stands, as it tells a table that calls in."""

    authorities: list[str]
    offered: list[tuple[str, int, str]]  # the heads of the chains that concern this table
    waiting: list[str]  # why any of its entries wait
    pins: str | None  # a digest of the PIN hashes that tables hold
    unchecked: int  # how many of its entries are in the inbox
    clocks: ClockReading
    time_zone: str  # the room's own, for wherever its settings name none
    name: str  # that the table is enrolled under
    report: tuple[int, str]  # the table's last, as `RoomClient.report` gave it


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
        if (theirs := answer.get("version", "")) != __version__:
            which = "this table" if is_later_release(theirs) else "the podium"
            message = (
                f"The room runs {f'RunTwice {theirs}' if theirs else 'an earlier RunTwice'}, and this table "
                f"{__version__}. Upgrade {which}. Hands are kept here, and sent once both run the same."
            )
            raise RunTwiceError("other-version", message, self.location)
        return Greeting(
            authorities=answer["authorities"],
            offered=answer["heads"],
            waiting=answer["holds"],
            pins=answer["pins"],
            unchecked=answer["unchecked"],
            clocks=ClockReading(datetime.fromtimestamp(answer["clock"], UTC), datetime.now(UTC)),
            time_zone=answer["time_zone"],
            name=answer["name"],
            report=(answer["unsent"], answer["trouble"]),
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

    def report(self, unsent: int, trouble: str) -> None:
        """What the room cannot see for itself: how much this table has yet to send, and why it cannot."""
        self._call("table_report", unsent, trouble)

    def invitation_terms(self, verifier: str, own_stations: list[str]) -> JoiningDetails:
        return msgspec.convert(self._call("invitation_terms", verifier, own_stations)[0][0], JoiningDetails)

    def accept_invitation(self, verifier: str, station: str, brought: dict[str, int]) -> None:
        self._call("invitation_accept", verifier, station, json.dumps(brought))

    def verifier_of(self, password: str) -> str:
        return verifier_of(self._connection, password)

    def _call(self, function: str, *values: object) -> list[Any]:
        places = ", ".join(["%s"] * len(values))
        with postgres.plain_errors(self.location):
            rows: list[Any] = self._connection.execute(f"SELECT * FROM public.{function}({places})", values).fetchall()
        return rows


@contextmanager
def connect_to_room(address: Address) -> Iterator[RoomClient]:
    """A table hangs up after each sync, so that a hundred of them fit a server's default hundred connections."""
    with postgres.session(address) as connection:
        yield RoomClient(connection, str(address))

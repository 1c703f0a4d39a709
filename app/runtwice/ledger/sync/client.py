"""A table's connection to its room: the few functions that its role may call, and joining by invitation."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec

from runtwice import __version__
from runtwice.books.clock import ClockReading
from runtwice.books.entry import code_of, is_later_version
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import postgres, stations
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.private import safe_of
from runtwice.ledger.store.refiling import Place
from runtwice.ledger.sync import enrolment, roster
from runtwice.ledger.sync.enrolment import JOINING, JoiningDetails
from runtwice.ledger.sync.invitations import InvitationCode
from runtwice.saving import replacing

_CalledAbout: TypeAlias = Callable[[], dict[str, bytes]]
_HAS_CONNECTIONS_TO_SPARE = (
    "SELECT sum(numbackends) <= 0.7 * current_setting('max_connections')::integer FROM pg_stat_database"
)


@dataclass(frozen=True, slots=True)
class Greeting:
    """Where the room stands, as it tells a table that calls in."""

    authorities: list[str]
    offered: list[tuple[str, int, str]]  # the heads of the chains that concern this table
    own: list[str]  # the stations that the room knows as this table's, or keeps for its rulings
    waiting: list[str]  # why any of its entries wait
    held_up: list[str]  # the stations of those entries
    set_aside: list[Place]  # its entries that are in the room's ledger with no effect
    left_out: list[Place]  # and those that a supervisor keeps out of it
    stations: list[str]  # that it has written as, in turn
    is_copied: bool  # the room knows of a copy of this ledger that has its password
    podium_is_on: bool
    pins: str | None  # a digest of the PIN hashes that tables hold
    unchecked: int  # how many of its entries are in the inbox
    clocks: ClockReading
    time_zone: str  # the room's own, for wherever its settings name none
    name: str  # that the table is enrolled under
    report: tuple[int, str]  # the table's last, as `RoomClient.report` gave it
    unheard: int | None  # the position of the room's last word to this table, unless it has said that it has that


class StationInRoom(NamedTuple):
    """What the room has of one station."""

    furthest: int
    forked: bool
    shares_code: bool


class RoomClient:
    """A table's connection to its room. `called_about` gives the entries of the hands that wait for the floor."""

    def __init__(self, connection: postgres.Session, location: str, called_about: _CalledAbout) -> None:
        self._connection, self._called_about = connection, called_about
        self.location = location

    def fileno(self) -> int:
        return self._connection.fileno()

    def listen(self) -> None:
        with postgres.plain_errors(self.location):
            self._connection.listen(self._connection.info.user)

    def notices(self) -> list[str]:
        with postgres.plain_errors(self.location):
            return self._connection.notices(0)

    def may_stay_connected(self) -> bool:
        """Whether the server has connections to spare. The podium and the other tables must still get in."""
        with postgres.plain_errors(self.location):
            return self._connection.execute(_HAS_CONNECTIONS_TO_SPARE).fetchone() == (True,)

    def hello(self) -> Greeting:
        answer = self._call("table_hello", __version__, int(time.time()))[0][0]
        if (theirs := answer.get("version", "")) != __version__:
            which = "this table" if is_later_version(theirs) else "the podium"
            message = (
                f"The room runs {f'RunTwice {theirs}' if theirs else 'an earlier RunTwice'}, and this table "
                f"{__version__}. Upgrade {which}. Hands are kept here, and sent once both run the same."
            )
            raise RunTwiceError("other-version", message, self.location)
        return Greeting(
            authorities=answer["authorities"],
            offered=answer["heads"],
            own=answer["own"],
            waiting=answer["holds"],
            held_up=answer["held_up"],
            set_aside=[Place(*each) for each in answer["set_aside"]],
            left_out=[Place(*each) for each in answer["left_out"]],
            stations=answer["stations"].split(),
            is_copied=bool(answer["is_copied"]),
            podium_is_on=answer["podium_is_on"],
            pins=answer["pins"],
            unchecked=answer["unchecked"],
            clocks=ClockReading(datetime.fromtimestamp(answer["clock"], UTC), datetime.now(UTC)),
            time_zone=answer["time_zone"],
            name=answer["name"],
            report=(answer["unsent"], answer["trouble"]),
            unheard=answer["unheard"],
        )

    def has(self, station: str, sequence: int, digest: str) -> bool:
        return bool(self._call("table_has_sent", station, sequence, digest)[0][0])

    def standing(self, station: str) -> StationInRoom:
        return StationInRoom(*self._call("table_standing", station)[0])

    def send(self, station: str, bodies: list[bytes], patrons: list[str | None]) -> int:
        """Sends entries, and returns how many the room did not have. They are on its disk by then."""
        if ahead := self._called_about():
            self._call("table_call", list(ahead), list(ahead.values()))
        return int(self._call("table_send", station, bodies, patrons)[0][0])

    def fetch(self, chain: str, after: int, most: int) -> list[bytes]:
        return [body for (body,) in self._call("table_fetch", chain, after, most)]

    def pins(self) -> dict[str, str]:
        return dict(self._call("table_pins"))

    def report(self, unsent: int, trouble: str) -> None:
        """Tells the room what it cannot see: how much this table has yet to send, and why it cannot."""
        self._call("table_report", unsent, trouble)

    def has_heard(self, last_word: int) -> None:
        self._call("table_has_heard", last_word)

    def writes_as(self, station: str, *, has_a_copy: bool) -> None:
        self._call("table_writes_as", station, has_a_copy)

    def invitation_terms(self, verifier: str, own_stations: list[str]) -> JoiningDetails:
        return msgspec.convert(self._call("invitation_terms", verifier, own_stations)[0][0], JoiningDetails)

    def accept_invitation(self, verifier: str, station: str, brought: dict[str, int]) -> None:
        self._call("invitation_accept", verifier, station, json.dumps(brought))

    def verifier_of(self, password: str) -> str:
        return roster.verifier_of(self._connection, password)

    def _call(self, function: str, *values: object) -> list[Any]:
        places = ", ".join(["%s"] * len(values))
        with postgres.plain_errors(self.location):
            rows: list[Any] = self._connection.execute(f"SELECT * FROM public.{function}({places})", values).fetchall()
        return rows


@contextmanager
def connect_to_room(address: Address, called_about: _CalledAbout = dict) -> Iterator[RoomClient]:
    with postgres.session(address) as connection:
        yield RoomClient(connection, str(address), called_about)


class _Attempt(NamedTuple):
    """An attempt to join. It is kept before the room hears of it, so that a dropped link wastes no invitation."""

    invitation: str
    password: str
    verifier: str
    station: str = ""


def join_by_invitation(
    table: Ledger, code: InvitationCode, refuse_if_unfit: Callable[[Transaction, bool], None]
) -> tuple[JoiningDetails, str]:
    """Returns the room's terms and the code of the table's hand numbers. The table chooses its own password."""
    with connect_to_room(code.address) as room:
        with table.writing() as tx:
            attempt = _attempt(tx, room, code)
            terms = room.invitation_terms(attempt.verifier, enrolment.own_stations(tx))
            refuse_if_unfit(tx, terms.has_staff)
            _refuse_anothers_entries(tx, terms)
            taken = {*terms.codes, *map(code_of, terms.authorities)}
            attempt = attempt._replace(station=attempt.station or stations.new_station(taken))
            table.safe.put(JOINING, json.dumps(attempt))
        address = _own_address(table, code, terms, attempt.password)
        with table.writing() as tx:
            room.accept_invitation(attempt.verifier, attempt.station, enrolment.brought(tx))
            kept_back = enrolment.not_to_send(tx) | terms.others.keys()
            enrolment.keep_room(tx, terms.name, attempt.station, terms.authorities, kept_back, address)
    table.safe.forget(JOINING)
    return terms, code_of(attempt.station)


def _attempt(tx: Transaction, room: RoomClient, code: InvitationCode) -> _Attempt:
    if (kept := safe_of(tx).get(JOINING)) and (last := _Attempt(*json.loads(kept))).invitation == code.role:
        return last
    return _Attempt(code.role, password := roster.new_password(), room.verifier_of(password))


def _refuse_anothers_entries(tx: Transaction, terms: JoiningDetails) -> None:
    for station, whose in terms.others.items():
        enrolment.refuse_if_it_has_hands(tx, station, whose)
    rooms = set(map(code_of, enrolment.not_to_send(tx)))
    unknown = set(enrolment.own_stations(tx)) - {*terms.own, *terms.others}
    is_another_room = set(stations.authorities(tx)).isdisjoint(terms.authorities)
    if is_another_room and not rooms.isdisjoint(map(code_of, unknown)):
        message = (
            "This ledger holds the rulings of another room, and only its owner can hand those over. "
            "Use runtwice room enrol, or give this table a new ledger."
        )
        raise RunTwiceError("stranded", message)


def _own_address(table: Ledger, code: InvitationCode, terms: JoiningDetails, password: str) -> Address:
    options = terms.options | {"host": code.host, "port": code.port, "dbname": code.database}
    if terms.certificate:
        with replacing(path := Path(f"{table.location}.room.crt").absolute()) as out:
            out.write(terms.certificate.encode())
        options["sslrootcert"] = str(path)
    return Address(options | {"user": terms.role, "password": password})

"""Bringing a table in step with its room, saying whether it is, and waiting for the floor's answer."""

import select
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from runtwice.core.problems import Problem, RunTwiceError
from runtwice.features.room.calls import called_about
from runtwice.features.room.joining import address_of_room
from runtwice.ledger.store.address import Address, WrongPassword
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.calls import SIGN_IN_AGAIN
from runtwice.ledger.sync.exchange import Standing, exchange, greeted, standing_of
from runtwice.ledger.sync.intake import WaitReason

if TYPE_CHECKING:
    from runtwice.ledger.sync.client import RoomClient

_WAITS = {
    WaitReason.FORK: "Two copies of this ledger were written to. The room has both: "
    "a supervisor must resolve the fork.",
    WaitReason.RETURNED: "The room was restored, and lost rulings on this table's hands. They count there again "
    "once a supervisor reviews the restore at the podium.",
    WaitReason.UNPROVEN: "This table holds rulings that the room cannot tell for its own. "
    "A supervisor must look at them at the podium.",
    WaitReason.INCOMPLETE: "An entry of this table's builds on one that the room does not have. "
    "It waits at the podium.",
    WaitReason.UNREADABLE: "The room has entries of this table's that it cannot read yet. "
    "Upgrade RunTwice at the podium.",
}
_STRANDED = (
    "The room does not take some of these entries for this table's, as after an import. Run runtwice room enrol here."
)
_WENT_BACK = (
    "The room's database was put back to an older state, so this table cannot follow its staff, rules and settings. "
    "Hands still go up. Open the podium, which mends that. If it stays, "
    "give this table a new ledger and invite it again."
)
_CUT_OFF = (
    "The room no longer takes this table's password: it was retired, or another computer has joined under its name. "
    "Hands are kept here. Ask a manager to invite it again."
)
_NOT_ENROLLED = "This ledger is not an enrolled table's. Join a room with: runtwice room join CODE"
_NO_PASSWORD = (
    "This ledger was copied, moved or restored here, and the table's password stayed where it was. "
    "Hands are kept here. Ask a manager to invite it again."
)
_SET_ASIDE = (
    "The room gives an entry no effect, so it may show other money than this table. "
    "A supervisor must sign for it at the podium. {why}"
)
_TO_SEND = Problem("to-send", "This table has entries that the room does not have yet.")
_TO_FETCH = Problem("to-fetch", "The room has entries that this table has not taken in.")
_MOST_SET_ASIDE = 20
# With these a dealer who waits for the floor hears of a dead link in about ten seconds.
_IMPATIENT = {"keepalives_idle": "4", "keepalives_interval": "2", "keepalives_count": "3", "tcp_user_timeout": "10000"}


@dataclass(frozen=True, slots=True)
class Synced:
    """What one sync did, and what keeps the table from being in step."""

    sent: int
    received: int
    problems: tuple[Problem, ...]
    unchecked: int  # entries that are on the room's disk, and wait for a program to open the room
    podium_is_on: bool

    @property
    def in_step(self) -> bool:
        return not self.problems

    @property
    def lags(self) -> bool:
        """Whether all that is amiss is entries that the next sync should carry."""
        return bool(self.problems) and set(self.problems) <= {_TO_SEND, _TO_FETCH}

    @property
    def verdict(self) -> str:
        if self.problems:
            return "Not in step."
        return "Delivered. The room checks what was sent when the podium is open." if self.unchecked else "In step."


def room_of(table: Ledger) -> Address | None:
    with table.reading() as tx:
        return enrolment.room_address(tx)


def sync_table(table: Ledger, url: str | None = None) -> Synced:
    """Syncs once. `url` finds a room that has moved, but the table always signs in as itself."""
    address = _own_room(table)
    if url:
        given = address_of_room(url).options
        address = address.but(**{"port": "5432"} | given | {key: address.options[key] for key in ("user", "password")})
    with _connected(table, address) as link:
        return _sync(table, link)


def _sync(table: Ledger, link: "RoomClient") -> Synced:
    sent, received, standing = exchange(table, link)
    return Synced(sent, received, tuple(_problems(standing)), standing.unchecked, standing.podium_is_on)


class Line:
    """An open table's link to its room. It stays connected only while a floor call is open, to hear the answer.

    So a hundred tables fit a server's default hundred connections. Only `wake` may be called from another thread.
    """

    def __init__(self, table: Ledger) -> None:
        self._table, self._held = table, ExitStack()
        self._link: RoomClient | None = None
        self._waker, self._woken = socket.socketpair()  # so that one `select` waits for the room and for this program
        self._waker.setblocking(False)
        self.must_ask = False  # a call is open, but the server has no connection to spare for it

    def sync(self) -> Synced:
        with ExitStack() as unless_kept:
            unless_kept.callback(self._hang_up)
            if self._link is None:
                address = Address(_IMPATIENT | _own_room(self._table).options)
                self._link = self._held.enter_context(_connected(self._table, address))
            self._link.listen()  # first, so that no answer falls between the sync and the listening
            synced = _sync(self._table, self._link)
            is_calling = bool(called_about(self._table))
            self.must_ask = is_calling and not self._link.may_stay_connected()
            if is_calling and not self.must_ask:
                unless_kept.pop_all()
        return synced

    def wait(self, seconds: float) -> bool:
        """Waits for the room or for `wake`. Returns whether to sync: the room has news, or the link has dropped."""
        if self._has_news():
            return True
        woken = self._woken.fileno()
        if woken in select.select([woken, self._link.fileno()] if self._link else [woken], [], [], seconds)[0]:
            self._woken.recv(4096)
        return self._has_news()

    def wake(self) -> None:
        with suppress(OSError):  # it has been woken often enough, or is closed
            self._waker.send(b".")

    def close(self) -> None:
        self._hang_up()
        self._waker.close()
        self._woken.close()

    def _has_news(self) -> bool:
        try:
            notices = self._link.notices() if self._link else []
        except RunTwiceError:
            notices = [SIGN_IN_AGAIN]
        if SIGN_IN_AGAIN in notices:
            self._hang_up()
        return bool(notices)

    def _hang_up(self) -> None:
        self._link = None
        self._held.close()


def compare_with_room(table: Ledger) -> Synced:
    """Says whether the table is in step, and sends and fetches nothing."""
    with _connected(table, _own_room(table)) as link:
        standing = standing_of(table, link, greeted(table, link))
    return Synced(0, 0, tuple(_problems(standing)), standing.unchecked, standing.podium_is_on)


@contextmanager
def _connected(table: Ledger, address: Address) -> Iterator["RoomClient"]:
    from runtwice.ledger.sync.client import connect_to_room  # only an enrolled table needs the driver

    try:
        with connect_to_room(address, partial(called_about, table)) as link:
            yield link
    except WrongPassword as error:
        raise RunTwiceError(error.code, _CUT_OFF, str(address)) from None


def _own_room(table: Ledger) -> Address:
    with table.reading() as tx:
        address, password = enrolment.room_address(tx), enrolment.own_password(tx)
    if address and password:
        return address.but(password=password)
    raise RunTwiceError("not-enrolled", _NO_PASSWORD if address else _NOT_ENROLLED, table.location)


def _problems(standing: Standing) -> Iterator[Problem]:
    """What keeps the table out of step, in the order in which to see to it."""
    yield from (Problem(str(why), words) for why, words in _WAITS.items() if why in standing.waiting)
    yield from (Problem("stranded", _STRANDED, f"station {chain}") for chain in standing.stranded)
    if standing.room_went_back:
        yield Problem("room-went-back", _WENT_BACK)
    for aside in standing.set_aside[:_MOST_SET_ASIDE]:
        place = f"entry {aside.sequence} of station {aside.station}"
        yield Problem("set-aside", _SET_ASIDE.format(why=aside.why), place)
    if standing.to_send:
        yield _TO_SEND
    if standing.to_fetch:
        yield _TO_FETCH

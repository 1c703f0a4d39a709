"""Bringing a table in step with its room, once."""

from dataclasses import dataclass

from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.exchange import exchange
from runtwice.ledger.sync.intake import WaitReason
from runtwice.services.room_setup import address_of_room

_WAITS = {
    WaitReason.FORK: "Two copies of this ledger were written to. The room has both: "
    "a supervisor must resolve the fork.",
    WaitReason.UNREADABLE: "The room has entries of this table's that it cannot read yet. "
    "Upgrade RunTwice at the podium.",
}
_STRANDED = "The room lacks entries that this table holds but may not send. Enrol the table again to hand them over."


@dataclass(frozen=True, slots=True)
class Synced:
    """What one sync did, and what needs a person."""

    sent: int
    received: int
    problems: tuple[Problem, ...]  # that need a person

    @property
    def in_step(self) -> bool:
        return not self.problems


def room_of(table: Ledger) -> Address | None:
    with table.reading() as tx:
        return enrolment.room_address(tx)


def sync_table(table: Ledger, url: str | None = None) -> Synced:
    """`url` finds a room that has moved. The table always signs in as itself."""
    address = room_of(table)
    if address is None:
        message = "This ledger is not an enrolled table's. Enrol it with: runtwice room enrol NAME --room URL"
        raise RunTwiceError("not-enrolled", message, table.location)
    if url:
        given = address_of_room(url).options
        address = address.but(**{"port": "5432"} | given | {key: address.options[key] for key in ("user", "password")})
    from runtwice.ledger.sync.client import connect_to_room  # only an enrolled table needs the driver

    with connect_to_room(address) as link:
        done = exchange(table, link)
    problems = [Problem(str(why), words) for why, words in _WAITS.items() if why in done.waiting]
    problems += [Problem("stranded", _STRANDED, f"station {chain}") for chain in done.stranded]
    return Synced(done.sent, done.received, tuple(problems))

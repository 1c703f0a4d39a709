"""Bringing a table in step with its room, once."""

from dataclasses import dataclass

from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger import enrolment
from runtwice.ledger.address import Address
from runtwice.ledger.database import Ledger
from runtwice.ledger.intake import Hold
from runtwice.ledger.sync import exchange
from runtwice.services.room import address_of_room

_HOLDS = {
    Hold.FORK: "Two copies of this ledger were written to. The room has both: a supervisor must resolve the fork.",
    Hold.UNREADABLE: "The room has entries of this table's that it cannot read yet. Upgrade RunTwice at the podium.",
}
_STRANDED = "The room lacks entries that this table holds but may not send. Enrol the table again to hand them over."


@dataclass(frozen=True, slots=True)
class Synced:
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
    from runtwice.ledger.link import link_to  # only an enrolled table needs the driver

    with link_to(address) as link:
        done = exchange(table, link)
    problems = [Problem(str(hold), words) for hold, words in _HOLDS.items() if hold in done.holds]
    problems += [Problem("stranded", _STRANDED, f"station {chain}") for chain in done.stranded]
    return Synced(done.sent, done.received, tuple(problems))

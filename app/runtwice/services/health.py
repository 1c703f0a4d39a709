"""What `doctor` says of a ledger's room and backups. It changes nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.paths import expanded
from runtwice.services.backups import daily_backups
from runtwice.services.podium import ConflictKind, look
from runtwice.services.sync import room_of


class Finding(NamedTuple):
    name: str
    ok: bool
    words: str


def ledger_health(location: str) -> list[Finding]:
    if not is_url(location) and not expanded(location).exists():
        return []
    try:
        with open_ledger(location, patience=5) as ledger:
            return [*_room(ledger), _backups(ledger)]
    except RunTwiceError as error:
        return [Finding("ledger", False, str(error))]


def _room(ledger: Ledger) -> Iterator[Finding]:
    if ledger.is_room:
        podium = look(ledger)
        conflicts = sum(each.kind is not ConflictKind.LEFT_OUT for each in podium.conflicts)
        yield Finding("room", not conflicts, f"Tables: {len(podium.tables)}. Conflicts to resolve: {conflicts}.")
    elif address := room_of(ledger):
        try:
            from runtwice.ledger.sync.client import connect_to_room

            with connect_to_room(address) as link:
                link.hello()
            yield Finding("room", True, f"{address} answers.")
        except RunTwiceError as error:
            yield Finding("room", False, str(error))


def _backups(ledger: Ledger) -> Finding:
    if found := daily_backups(ledger):
        return Finding("backups", True, f"The newest is {found[-1]}.")
    return Finding("backups", True, f"None yet. An open window makes one each day, in {ledger.backups}.")

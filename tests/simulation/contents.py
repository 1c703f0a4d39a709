"""What a ledger holds at one moment. Looking changes nothing: it does not even take in the room's inbox."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from runtwice.books.entry import unseal
from runtwice.books.record import record_of
from runtwice.ledger.store import stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import NO_EFFECT, as_filed
from runtwice.ledger.store.sqlite import read_only_engine

read = lru_cache(1000)(unseal)


@dataclass(frozen=True)
class Contents:
    """Rows as they are stored. Entries go by their digests."""

    rows: dict = field(default_factory=dict)  # of `entries`, in the order of arrival
    inbox: dict = field(default_factory=dict)
    listed: dict = field(default_factory=dict)  # the status of each hand that searches and totals see, by id
    offices: frozenset = frozenset()

    @cached_property
    def digests(self):
        return self.rows.keys() | self.inbox.keys()

    @cached_property
    def accepted(self):
        return {digest: read(row.body) for digest, row in self.rows.items() if row.kind != NO_EFFECT}

    @cached_property
    def hands(self):
        """Each one's record, by id."""
        bodies = defaultdict(list)
        for row in self.rows.values():
            bodies[row.hand_id].append(row.body)
        records = (_record(hand_id, tuple(some)) for hand_id, some in bodies.items() if hand_id)
        return {record.id: record for record in records if record}

    def payloads(self, kind):
        return [entry.payload for entry in self.accepted.values() if isinstance(entry.payload, kind)]


@lru_cache(1000)
def _record(hand_id, bodies):
    return record_of(as_filed(read(body), hand_id) for body in bodies)


def contents_of(ledger):
    with ledger.connection() as connection:
        run = connection.exec_driver_sql
        rows = run("SELECT digest, station, kind, hand_id, body FROM entries ORDER BY position").all()
        inbox = run("SELECT digest, held, body FROM inbox ORDER BY arrival").all()
        listed = run("SELECT id, status FROM hands").all()
        offices = frozenset(stations.authorities(connection))
    return Contents({row.digest: row for row in rows}, {row.digest: row for row in inbox}, dict(listed), offices)


def contents_of_file(path):
    with Ledger(read_only_engine(Path(path)), str(path)) as ledger:
        return contents_of(ledger)

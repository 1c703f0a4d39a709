"""What a ledger holds at one moment. Looking changes nothing: it does not even take in the room's inbox."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from runtwice.books.entry import envelope_of, unseal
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
    listed: dict = field(default_factory=dict)  # each hand as searches and totals see it, by id
    offices: frozenset = frozenset()
    owners: dict = field(default_factory=dict)  # in a room, the name of each station's table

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

    @cached_property
    def no_effect(self):
        """The envelopes of what is set aside, or left out in the inbox."""
        left_out = (row for row in self.inbox.values() if row.held == "left-out")
        set_aside = (row for row in self.rows.values() if row.kind == NO_EFFECT)
        return {row.digest: envelope_of(row.body) for row in (*set_aside, *left_out)}

    def payloads(self, kind):
        return [entry.payload for entry in self.accepted.values() if isinstance(entry.payload, kind)]


@lru_cache(1000)
def _record(hand_id, bodies):
    return record_of(as_filed(read(body), hand_id) for body in bodies)


def contents_of(ledger):
    with ledger.connection() as connection:
        run = connection.exec_driver_sql
        rows = run("SELECT digest, station, kind, hand_id, body FROM entries ORDER BY position").all()
        listed = run("SELECT id, status, concerns, total, deducted, held FROM hands").all()
        offices = frozenset(stations.authorities(connection))
        inbox = run("SELECT digest, held, body FROM inbox ORDER BY arrival").all()
        owners = run("SELECT station, name FROM claims JOIN room_tables USING (role)").all() if ledger.is_room else ()
    rows, inbox = ({row.digest: row for row in some} for some in (rows, inbox))
    return Contents(rows, inbox, {row.id: row for row in listed}, offices, dict(owners))


def contents_of_file(path):
    with Ledger(read_only_engine(Path(path)), str(path)) as ledger:
        return contents_of(ledger)

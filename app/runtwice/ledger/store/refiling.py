"""A table gives an entry effect only if its room does, so that both read each hand from the same entries.

Refiling changes the columns that an entry is found by, and never its bytes or its place on a chain.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from runtwice.books.entry import Entry, unseal
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, private
from runtwice.ledger.store.heads import chains_of, with_no_effect
from runtwice.ledger.store.receiving import filed_under, filed_with_no_effect
from runtwice.ledger.store.salvage import derive_hands_again
from runtwice.ledger.store.schema import StoredRow, entries, hands, journal, outcomes, tags


class Place(NamedTuple):
    """Where an entry is on a station's chain."""

    station: str
    sequence: int
    digest: str


def counted_here(tx: Connection, places: Collection[Place]) -> list[Place]:
    """Those of these entries that count towards a hand in this ledger."""
    found = {row.digest for row in _rows_at(tx, places) if row.hand_id}
    return [place for place in places if place.digest in found]


def not_counted_here(tx: Connection) -> list[Entry]:
    """The entries about hands that have no effect in this ledger, and could have."""
    found = []
    for body in with_no_effect(tx).values():
        with suppress(RunTwiceError):
            found.append(unseal(body))
    return [entry for entry in found if entry.hand_id and not chain.ids_among(tx, [entry.id])]


def withdraw(table: Connection, places: Collection[Place]) -> None:
    """Takes away these entries' effect. A hand that is left with no statement is no longer listed."""
    for row in _rows_at(table, places):
        if row.hand_id:
            private.erase_patron(table, row.id)  # no erasure could reach the details of a dispute that is not there
            _refile(table, row.position, row.hand_id, filed_with_no_effect(table, row.digest))


def count_again(table: Connection, entry: Entry) -> None:
    hand_id = filed_under(table, entry, chain.filing_in_force(table)) or ""
    for row in _rows_at(table, [Place(entry.station, entry.sequence, entry.digest)]):
        if not chain.ids_among(table, [entry.id]):
            _refile(table, row.position, hand_id, {"id": entry.id, "kind": entry.kind, "hand_id": hand_id})


def _rows_at(tx: Connection, places: Collection[Place]) -> list[StoredRow]:
    if not places:
        return []
    stations, sequences, digests = map(set, zip(*places, strict=True))
    chains = [name for station in stations for name in chains_of(tx, station)]
    near = entries.c.station.in_(chains), entries.c.sequence.between(min(sequences), max(sequences))
    rows = tx.execute(select(*entries.c["position", "id", "hand_id", "digest"]).where(*near))
    return [row for row in rows if row.digest in digests]


def _refile(table: Connection, position: int, hand_id: str, columns: dict[str, str | None]) -> None:
    with _updates_allowed(table):
        table.execute(update(entries).where(entries.c.position == position), columns)
    table.execute(delete(journal).where(journal.c.position == position))
    key = select(hands.c.key).where(hands.c.id == hand_id).scalar_subquery()
    for derived in (tags, outcomes, hands):
        table.execute(delete(derived).where(derived.c.key == key))
    derive_hands_again(table, [hand_id])


@contextmanager
def _updates_allowed(table: Connection) -> Iterator[None]:
    """Lifts the trigger that refuses every update. No other connection sees that, since it is within a transaction."""
    made_by = table.exec_driver_sql("SELECT sql FROM sqlite_master WHERE name = 'entries_no_update'").scalar()
    table.exec_driver_sql("DROP TRIGGER IF EXISTS entries_no_update")
    yield
    if made_by:
        table.exec_driver_sql(made_by)

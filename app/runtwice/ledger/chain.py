"""Adding to the chains, and reading them back."""

import uuid
from collections.abc import Iterator
from datetime import UTC, datetime

from sqlalchemy import Connection, and_, func, insert, select

from runtwice.books.entry import GENESIS, PAYLOAD_VERSION, Entry, EntryKind, in_order, seal, unseal
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.formats.fields import Document
from runtwice.ledger import stations
from runtwice.ledger.index import index_hand
from runtwice.ledger.tables import entries


def append(
    tx: Connection,
    kind: EntryKind,
    actor: str,
    payload: Document,
    hand_id: str | None = None,
    supersedes: str | None = None,
) -> Entry:
    """A new entry on this station's chain. A hand's first entry gives it its number."""
    station = stations.this_station(tx)
    sequence, previous = head(tx, station)
    earlier = entries_of(tx, hand_id) if hand_id else room_entries(tx, kind)
    body = seal(
        Entry(
            station=station,
            sequence=sequence + 1,
            previous=previous,
            id=uuid.uuid4().hex,
            kind=kind,
            version=PAYLOAD_VERSION,
            hand_id=hand_id,
            number=hand_id and (earlier[0].number if earlier else stations.next_hand_number(tx)),
            revision=earlier[-1].revision + 1 if earlier else 1,
            supersedes=supersedes,
            actor=actor,
            time=datetime.now(UTC),
            payload=payload,
        )
    )
    entry = unseal(body)
    _store(tx, entry, body, earlier)
    return entry


def receive(tx: Connection, body: bytes) -> bool:
    """Takes in the next entry of another station's chain, byte for byte. False if it is already here."""
    entry = unseal(body)
    sequence, previous = head(tx, entry.station)
    if entry.sequence <= sequence:
        here = and_(entries.c.station == entry.station, entries.c.sequence == entry.sequence)
        if tx.scalar(select(entries.c.digest).where(here)) == entry.digest:
            return False
        raise RunTwiceError("fork", "This ledger already holds a different entry in that place.", entry.place)
    if entry.sequence != sequence + 1:
        raise RunTwiceError("bad-entry", f"Entry {sequence + 1}, which comes before it, is missing.", entry.place)
    if entry.previous != previous:
        raise RunTwiceError("fork", "It does not follow from the entry before it.", entry.place)
    if entry.station == stations.this_station(tx):
        # This ledger is an old copy of that station. To write on as it would fork its chain.
        stations.start_station(tx)
    try:
        _store(tx, entry, body, entries_of(tx, entry.hand_id) if entry.hand_id else [])
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RunTwiceError("bad-entry", f"Its contents make no sense ({error!r}).", entry.place) from error
    return True


def _store(tx: Connection, entry: Entry, body: bytes, earlier: list[Entry]) -> None:
    tx.execute(insert(entries), columns_of(entry) | {"body": body})
    if entry.hand_id and (record := record_of([*earlier, entry])):
        index_hand(tx, record)


def columns_of(entry: Entry) -> Document:
    return {
        "station": entry.station,
        "sequence": entry.sequence,
        "id": entry.id,
        "kind": str(entry.kind),
        "hand_id": entry.hand_id,
        "digest": entry.digest,
    }


def head(tx: Connection, station: str) -> tuple[int, str]:
    """The sequence and digest of a station's last entry."""
    last = select(entries.c.sequence, entries.c.digest).where(entries.c.station == station)
    row = tx.execute(last.order_by(entries.c.sequence.desc()).limit(1)).first()
    return (row.sequence, row.digest) if row else (0, GENESIS)


def heads(tx: Connection) -> dict[str, tuple[int, str]]:
    found = {}
    station = ""
    # Hops from one station to the next along the index. DISTINCT would read all of it.
    while station := tx.scalar(select(func.min(entries.c.station)).where(entries.c.station > station)):
        found[station] = head(tx, station)
    return found


def entries_of(tx: Connection, hand_id: str) -> list[Entry]:
    return in_order(map(unseal, tx.scalars(select(entries.c.body).where(entries.c.hand_id == hand_id))))


def hand_record(tx: Connection, hand_id: str) -> HandRecord | None:
    return record_of(entries_of(tx, hand_id))


def room_entries(tx: Connection, kind: EntryKind) -> list[Entry]:
    """The entries of one kind that are about no hand, from every station."""
    query = select(entries.c.body).where(entries.c.hand_id.is_(None), entries.c.kind == str(kind))
    return in_order(map(unseal, tx.scalars(query)))


def entries_in_force(tx: Connection, kind: EntryKind) -> list[Entry]:
    """Staff, house rules or settings. In a room, only the room's own take effect."""
    authority = stations.authority(tx)
    return [entry for entry in room_entries(tx, kind) if authority in (None, entry.station)]


def bodies(tx: Connection) -> Iterator[bytes]:
    """Every entry's stored bytes, in an order in which `receive` takes them."""
    yield from tx.scalars(select(entries.c.body).order_by(entries.c.position).execution_options(yield_per=500))


def count_entries(tx: Connection) -> int:
    return sum(sequence for sequence, _digest in heads(tx).values())

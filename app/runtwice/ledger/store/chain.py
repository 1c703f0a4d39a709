"""Adding to the chains, and reading them back."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime

from sqlalchemy import Connection, insert, select

from runtwice.books.entry import PAYLOAD_VERSION, Entry, EntryKind, in_order, seal, unseal
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import Document
from runtwice.ledger.store import private, stations
from runtwice.ledger.store.filing import FILING_KINDS, NO_EFFECT, Filing, alias_of, as_filed, filing_in
from runtwice.ledger.store.heads import branch_name, chains_of, has_entry
from runtwice.ledger.store.heads import count_entries as count_entries
from runtwice.ledger.store.heads import head as head
from runtwice.ledger.store.heads import heads as heads
from runtwice.ledger.store.index import index_hand
from runtwice.ledger.store.schema import entries

# What reading an entry can raise if it is not what we would have written.
NONSENSE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


def append(
    tx: Connection,
    kind: EntryKind,
    actor: str,
    payload: Document,
    hand_id: str | None = None,
    supersedes: str | None = None,
) -> Entry:
    """A new entry on this station's chain. A hand's first entry gives it its number."""
    earlier = _as_written(tx, hand_id) if hand_id else room_entries(tx, kind)
    first = earlier[0] if hand_id and earlier else None
    if hand_id and stations.is_room(tx):
        station = stations.ruling_chain(tx, first.station if first else None)
    else:
        station = stations.this_station(tx)
    sequence, previous = head(tx, station)
    body = seal(
        Entry(
            station=station,
            sequence=sequence + 1,
            previous=previous,
            id=uuid.uuid4().hex,
            kind=kind,
            version=PAYLOAD_VERSION,
            hand_id=first.hand_id if first else hand_id,
            number=first.number if first else hand_id and stations.next_hand_number(tx),
            revision=earlier[-1].revision + 1 if earlier else 1,
            supersedes=supersedes,
            actor=actor,
            time=datetime.now(UTC),
            payload=payload,
        )
    )
    entry = unseal(body)
    _store(tx, entry, body, station, hand_id, earlier)
    return as_filed(entry, hand_id) if hand_id else entry


def receive(tx: Connection, body: bytes) -> bool:
    """Takes in the next entry of another station's chain, byte for byte. False if it is already here."""
    entry = unseal(body)
    filing = filing_in_force(tx)
    if (chain := chain_for(tx, entry, filing)) is None:
        return False
    if stations.writes_on(tx, entry.station):
        # This ledger is an old copy of that station. To write on as it would fork its chain.
        stations.start_station(tx)
    if entry.digest in filing.set_aside:
        place = {"station": chain, "sequence": entry.sequence, "id": entry.digest, "kind": NO_EFFECT}
        tx.execute(insert(entries), place | {"digest": entry.digest, "body": body})
        return True
    try:
        hand_id = filed_under(tx, entry, filing)
        _store(tx, entry, body, chain, hand_id, _as_written(tx, hand_id) if hand_id else [])
        if hand_id and entry.kind is EntryKind.ERASURE:
            private.obey_erasure(tx, hand_id, str(entry.payload["dispute"]))
        if entry.kind in FILING_KINDS:
            filing_in([entry])
    except NONSENSE as error:
        raise RunTwiceError("bad-entry", f"Its contents make no sense ({error!r}).", entry.place) from error
    return True


def chain_for(tx: Connection, entry: Entry, filing: Filing) -> str | None:
    """The chain that this entry goes on with. None if it is already here."""
    before = entry.sequence - 1, entry.previous
    if (last := head(tx, entry.station)) == before:
        return entry.station
    if has_entry(tx, entry.station, entry.sequence, entry.digest):
        return None
    for branch in chains_of(tx, entry.station)[1:]:
        if head(tx, branch) == before:
            return branch
    if entry.digest in filing.branches and has_entry(tx, entry.station, *before):
        return branch_name(entry.station, entry.digest)
    if entry.sequence <= last[0]:
        raise RunTwiceError("fork", "This ledger already holds a different entry in that place.", entry.place)
    if entry.sequence != last[0] + 1:
        raise RunTwiceError("bad-entry", f"Entry {last[0] + 1}, which comes before it, is missing.", entry.place)
    raise RunTwiceError("fork", "It does not follow from the entry before it.", entry.place)


def filed_under(tx: Connection, entry: Entry, filing: Filing) -> str | None:
    """Its hand's id, or its alias in a ledger where another hand has that id."""
    if entry.hand_id and (alias := alias_of(entry.hand_id, entry.number)) in filing.namesakes:
        others = _as_written(tx, entry.hand_id)
        if others and others[0].number != entry.number:
            return alias
    return entry.hand_id


def _store(tx: Connection, entry: Entry, body: bytes, chain: str, hand_id: str | None, earlier: list[Entry]) -> None:
    place = {"station": chain, "sequence": entry.sequence, "id": entry.id, "kind": str(entry.kind), "hand_id": hand_id}
    tx.execute(insert(entries), place | {"digest": entry.digest, "body": body})
    if hand_id and (record := record_of(as_filed(each, hand_id) for each in (*earlier, entry))):
        index_hand(tx, record)


def _as_written(tx: Connection, hand_id: str) -> list[Entry]:
    return in_order(map(unseal, tx.scalars(select(entries.c.body).where(entries.c.hand_id == hand_id))))


def entries_of(tx: Connection, hand_id: str) -> list[Entry]:
    return [as_filed(entry, hand_id) for entry in _as_written(tx, hand_id)]


def hand_record(tx: Connection, hand_id: str) -> HandRecord | None:
    return record_of(entries_of(tx, hand_id))


def room_entries(tx: Connection, *kinds: EntryKind) -> list[Entry]:
    """The entries of these kinds that are about no hand, from every station."""
    query = select(entries.c.body).where(entries.c.hand_id.is_(None), entries.c.kind.in_(list(map(str, kinds))))
    return in_order(map(unseal, tx.scalars(query)))


def entries_in_force(tx: Connection, kind: EntryKind) -> list[Entry]:
    """Staff, house rules or settings. In a room, only the room's own take effect."""
    found = room_entries(tx, kind)
    if not found or not (authorities := stations.authorities(tx)):
        return found
    # A room that was restored from a backup no longer stands by what it wrote after that backup.
    reach = json.loads(stations.local_value(tx, "reach") or "{}")
    return [e for e in found if e.station in authorities and e.sequence <= reach.get(e.station, e.sequence)]


def filing_in_force(tx: Connection) -> Filing:
    return filing_in(room_entries(tx, *FILING_KINDS))


def bodies(tx: Connection) -> Iterator[bytes]:
    """Every entry's stored bytes, in an order in which `receive` takes them."""
    yield from tx.scalars(select(entries.c.body).order_by(entries.c.position).execution_options(yield_per=500))


def hand_of_entry(tx: Connection, entry_id: str) -> str | None:
    hand_id: str | None = tx.scalar(select(entries.c.hand_id).where(entries.c.id == entry_id))
    return hand_id

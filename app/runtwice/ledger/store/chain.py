"""Adding to the chains, and reading them back."""

import json
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar, get_args

from sqlalchemy import Connection, Select, bindparam, insert, select

from runtwice.books.entry import RUNTWICE, Entry, Envelope, digest_of, envelope_of, in_order, seal, unseal
from runtwice.books.payloads import Arrival, CalendarPayload, Erasure, FilingPayload, KnownPayload, Newer, Payload
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import journal, private, stations
from runtwice.ledger.store.calendars import calendar_now
from runtwice.ledger.store.filing import NO_EFFECT, Filing, alias_of, as_filed
from runtwice.ledger.store.heads import branch_name, chains_of, has_entry, head
from runtwice.ledger.store.index import index_hands
from runtwice.ledger.store.schema import entries, newer_entries

_Kind = TypeVar("_Kind", bound=Payload)
BATCH = 500  # entries or hands in one statement
_OF_HANDS = select(entries.c.hand_id, entries.c.body).where(entries.c.hand_id.in_(bindparam("ids", expanding=True)))
_ADD_ENTRY = insert(entries)


class _Filed(NamedTuple):
    entry: Entry
    body: bytes
    chain: str
    hand_id: str | None


def append(
    tx: Connection, payload: KnownPayload, actor: str, hand_id: str | None = None, supersedes: str | None = None
) -> Entry:
    """A new entry on this station's chain. A hand's first entry gives it its number."""
    earlier = _as_written(tx, [hand_id])[hand_id] if hand_id else []
    first = earlier[0] if earlier else None
    before: list[Envelope] = [*earlier]
    if not (hand_id or payload.is_podium_only):
        before = list(map(envelope_of, _room_bodies(tx, [payload.kind])))
    if (hand_id or payload.is_podium_only) and stations.is_room(tx):
        station = stations.ruling_chain(tx, first.station if first else None)
    else:
        station = stations.this_station(tx)
    if not payload.is_released_form:
        station = stations.extension_of(station)
    sequence, previous = head(tx, station)
    body = seal(
        Entry(
            station=station,
            sequence=sequence + 1,
            previous=previous,
            id=uuid.uuid4().hex,
            kind=payload.kind,
            version=payload.version_needed,
            hand_id=first.hand_id if first else hand_id,
            number=first.number if first else hand_id and stations.next_hand_number(tx),
            revision=max((each.revision for each in before), default=0) + 1,
            supersedes=supersedes,
            actor=actor,
            time=datetime.now(UTC),
            payload=payload,
        )
    )
    entry = unseal(body)  # so that nothing goes in that could not come out
    late: list[str] = []
    _store(tx, [_Filed(entry, body, station, hand_id)], {hand_id: earlier} if hand_id else {}, late)
    _record_arrival(tx, late)
    return as_filed(entry, hand_id) if hand_id else entry


def receive(tx: Connection, bodies: Iterable[bytes], check: Callable[[HandRecord], object] = lambda _: None) -> int:
    """Takes in other stations' entries, byte for byte, and says how many were not here yet.

    `check` is given each hand that they change, and may raise.
    """
    filing, added = filing_in_force(tx), 0
    ends: dict[str, tuple[int, str]] = {}  # of the chains added to, so that the next link needs no query
    batch: list[_Filed] = []
    late: list[str] = []

    def store() -> None:
        earlier = _as_written(tx, dict.fromkeys(each.hand_id for each in batch if each.hand_id))
        for record in _store(tx, batch, earlier, late):
            check(record)
        batch.clear()

    for body in bodies:
        envelope, digest = envelope_of(body), digest_of(body)
        chain: str | None = envelope.station
        if ends.get(envelope.station) != (envelope.sequence - 1, envelope.previous):
            if any(each.entry.station == envelope.station for each in batch):
                store()
            chain = chain_for(tx, envelope, digest, filing)
            if chain and stations.writes_on(tx, envelope.station):
                # This ledger is an old copy of that station. To write on as it would fork its chain.
                stations.start_station(tx)
        if chain is None:
            continue
        ends[chain], added = (envelope.sequence, digest), added + 1
        if digest in filing.set_aside:
            store()
            place = {"station": chain, "sequence": envelope.sequence, "id": digest, "kind": NO_EFFECT}
            tx.execute(_ADD_ENTRY, place | {"digest": digest, "body": body})
            continue
        if len(batch) >= BATCH or alias_of(envelope.hand_id, envelope.number) in filing.aliases:
            store()
        batch.append(_Filed(entry := unseal(body), body, chain, filed_under(tx, entry, filing)))
        if isinstance(entry.payload, FilingPayload):
            filing.add(entry.payload)
    store()
    _record_arrival(tx, late)
    return added


def _record_arrival(tx: Connection, late: list[str]) -> None:
    """Their own day is closed, so the ledger must say on which they came."""
    for start in range(0, len(late), BATCH):
        today = calendar_now(tx).day_of(datetime.now(UTC))
        append(tx, Arrival(tuple(late[start : start + BATCH]), today), RUNTWICE)


def chain_for(tx: Connection, entry: Envelope, digest: str, filing: Filing) -> str | None:
    """The chain that this entry goes on with. None if it is already here."""
    before = entry.sequence - 1, entry.previous
    if (last := head(tx, entry.station)) == before:
        return entry.station
    if has_entry(tx, entry.station, entry.sequence, digest):
        return None
    for branch in chains_of(tx, entry.station)[1:]:
        if head(tx, branch) == before:
            return branch
    if digest in filing.branches and has_entry(tx, entry.station, *before):
        return branch_name(entry.station, digest)
    if entry.sequence <= last[0]:
        raise RunTwiceError("fork", "This ledger already holds a different entry in that place.", entry.place)
    if entry.sequence != last[0] + 1:
        raise RunTwiceError("bad-entry", f"Entry {last[0] + 1}, which comes before it, is missing.", entry.place)
    raise RunTwiceError("fork", "It does not follow from the entry before it.", entry.place)


def filed_under(tx: Connection, entry: Envelope, filing: Filing) -> str | None:
    """Its hand's id, or its alias in a ledger where another hand has that id."""
    if entry.hand_id and (alias := alias_of(entry.hand_id, entry.number)) in filing.aliases:
        others = entries_of(tx, entry.hand_id)
        if others and others[0].number != entry.number:
            return alias
    return entry.hand_id


def _store(tx: Connection, batch: list[_Filed], earlier: dict[str, list[Entry]], late: list[str]) -> list[HandRecord]:
    """Returns the hands that changed. It keeps in `late` the entries whose arrival has yet to be recorded."""
    if not batch:
        return []
    calendar, records = calendar_now(tx), {record.id: record for record in _records(earlier)}
    rows, posted, arrivals = [], [], []
    for entry, body, chain, hand_id in batch:
        place = {"station": chain, "sequence": entry.sequence, "id": entry.id, "kind": entry.kind, "hand_id": hand_id}
        rows.append(place | {"digest": entry.digest, "body": body})
        if hand_id:
            earlier[hand_id].append(entry)
            before = records.get(hand_id)
            if after := record_of(as_filed(each, hand_id) for each in earlier[hand_id]):
                records[hand_id] = after
            if row := journal.journal_row(entry, before, after, calendar):
                posted.append((entry.id, row))
                late += [entry.id] if row.late else []
        elif isinstance(entry.payload, CalendarPayload) and stations.speaks_for_the_room(tx)(entry.station):
            calendar = calendar.after(entry)
            arrivals += [(entry, entry.payload.entries)] if isinstance(entry.payload, Arrival) else []
        if isinstance(entry.payload, Newer):
            noted = {"id": entry.id, "kind": entry.payload.kind, "version": min(entry.version, 2**31 - 1)}
            tx.execute(insert(newer_entries), noted | {"station": entry.station, "hand_id": hand_id})
        elif isinstance(entry.payload, Erasure) and hand_id:
            private.obey_erasure(tx, hand_id, entry.payload.dispute)
    tx.execute(_ADD_ENTRY, rows)
    index_hands(tx, list(records.values()))
    journal.post(tx, posted)
    for entry, arrived in arrivals:
        journal.post_on_arrival(tx, entry, arrived)
        late[:] = [each for each in late if each not in arrived]
    return list(records.values())


def _as_written(tx: Connection, hand_ids: Collection[str]) -> dict[str, list[Entry]]:
    found: defaultdict[str, list[Entry]] = defaultdict(list)
    for hand_id, body in tx.execute(_OF_HANDS, {"ids": list(hand_ids)}).all() if hand_ids else ():
        found[hand_id].append(unseal(body))
    return {hand_id: in_order(found[hand_id]) for hand_id in hand_ids}


def _records(written: dict[str, list[Entry]]) -> list[HandRecord]:
    found = (record_of(as_filed(entry, hand_id) for entry in some) for hand_id, some in written.items())
    return list(filter(None, found))


def entries_of(tx: Connection, hand_id: str) -> list[Entry]:
    return [as_filed(entry, hand_id) for entry in _as_written(tx, [hand_id])[hand_id]]


def hand_record(tx: Connection, hand_id: str) -> HandRecord | None:
    return record_of(entries_of(tx, hand_id))


def hand_records(tx: Connection, hand_ids: Collection[str]) -> list[HandRecord]:
    """In the order given, with one query. Give at most `BATCH`."""
    return _records(_as_written(tx, hand_ids))


def hand_of_entry(tx: Connection, entry_id: str) -> str | None:
    hand_id: str | None = tx.scalar(select(entries.c.hand_id).where(entries.c.id == entry_id))
    return hand_id


def _room_entries(kinds: list[str]) -> Select[Any]:
    return select(entries.c.body).where(entries.c.hand_id.is_(None), entries.c.kind.in_(kinds))


def _room_bodies(tx: Connection, kinds: list[str]) -> Iterable[bytes]:
    return tx.scalars(_room_entries(kinds))


def room_entries(tx: Connection, *kinds: type[Payload]) -> list[Entry]:
    """The entries of these kinds that are about no hand, from every station. Later versions are among them."""
    return in_order(map(unseal, _room_bodies(tx, [each.kind for each in kinds])))


def latest_room_entries(tx: Connection, kinds: Iterable[type[Payload]], most: int | None) -> list[Entry]:
    """The last to arrive of those."""
    query = _room_entries([each.kind for each in kinds]).order_by((entries.c.position + 0).desc()).limit(most)
    return list(map(unseal, tx.scalars(query)))


def room_payloads(tx: Connection, kind: type[_Kind]) -> list[_Kind]:
    return [entry.payload for entry in room_entries(tx, kind) if isinstance(entry.payload, kind)]


def in_force(tx: Connection, kind: type[_Kind]) -> list[_Kind]:
    """Staff, house rules or settings. In a room, only the room's own take effect."""
    found = room_entries(tx, kind)
    if found and (authorities := stations.authorities(tx)):
        # A room that was restored from a backup no longer stands by what it wrote after that backup.
        reach = json.loads(stations.local_value(tx, "reach") or "{}")
        found = [e for e in found if stations.base_of(e.station) in authorities]
        found = [e for e in found if e.sequence <= reach.get(e.station, e.sequence)]
    return [entry.payload for entry in found if isinstance(entry.payload, kind)]


def filing_in_force(tx: Connection) -> Filing:
    filing = Filing()
    for entry in room_entries(tx, *get_args(FilingPayload)):
        if isinstance(entry.payload, FilingPayload):
            filing.add(entry.payload)
    return filing


def bodies(tx: Connection) -> Iterator[bytes]:
    """Every entry's stored bytes, in an order in which `receive` takes them."""
    yield from tx.scalars(select(entries.c.body).order_by(entries.c.position).execution_options(yield_per=BATCH))

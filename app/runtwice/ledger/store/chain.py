"""Adding to this station's chains, and reading any chain back."""

import hmac
import json
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_args

import msgspec
from sqlalchemy import Connection, Select, bindparam, select

from runtwice.books.admission import Admission, Ground
from runtwice.books.custody import as_written_after
from runtwice.books.entry import (
    RUNTWICE,
    Entry,
    Envelope,
    Placed,
    base_of,
    code_of,
    digest_of,
    envelope_of,
    in_order,
    seal,
    unseal,
)
from runtwice.books.erasure import withheld_in_the_room
from runtwice.books.journal import journal_entry, moves_house_money
from runtwice.books.listing import ERASED
from runtwice.books.payloads import (
    Arrival,
    CalendarPayload,
    Erasure,
    Excused,
    FilingPayload,
    KnownPayload,
    MoneyPayload,
    Payload,
    StaffChange,
)
from runtwice.books.record import HandRecord, record_of
from runtwice.books.signatures import StaffHistory, is_in_a_persons_name
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.values import Holds, marks_of
from runtwice.ledger.store import journal, private, stations
from runtwice.ledger.store.calendars import calendar_now
from runtwice.ledger.store.heads import Placements, as_filed, head, heads, writer_of
from runtwice.ledger.store.index import index_hands
from runtwice.ledger.store.schema import entries, hands, insert_rows, tags

_Kind = TypeVar("_Kind", bound=Payload)
BATCH = 500  # entries or hands in one statement
_OF_HANDS = select(entries.c.hand_id, entries.c.body).where(entries.c.hand_id.in_(bindparam("ids", expanding=True)))
_STORED = "station", "sequence", "id", "kind", "hand_id", "digest", "body"


class Filed(NamedTuple):
    """An entry that is about to be stored, with where it goes."""

    entry: Entry
    body: bytes
    chain: str
    hand_id: str | None


def append(
    tx: Connection, payload: KnownPayload, actor: str, hand_id: str | None = None, supersedes: str | None = None
) -> Entry:
    """Adds an entry to this station's chain. A hand's first entry gives the hand its number."""
    earlier = as_written(tx, [hand_id])[hand_id] if hand_id else []
    first = earlier[0] if earlier else None
    before: list[Envelope] = [*earlier]
    if not (hand_id or payload.is_podium_only):
        written, counts = map(envelope_of, tx.scalars(_room_entries([payload.kind]))), stations.speaks_for_the_room(tx)
        before = [each for each in written if counts(each.station)]
    if is_ruling := bool(hand_id or payload.is_podium_only) and stations.is_room(tx):
        station = stations.ruling_chain(tx, first.station if first else None)
    else:
        station = stations.this_station(tx)
    sequence, previous = head(tx, station)
    new = Entry(
        station=station,
        sequence=sequence + 1,
        previous=previous,
        id=uuid.uuid4().hex,
        kind=payload.kind,
        version=payload.version,
        hand_id=first.hand_id if first else hand_id,
        number=first.number if first else hand_id and stations.next_hand_number(tx),
        revision=max((each.revision for each in before), default=0) + 1,
        supersedes=supersedes,
        actor=actor,
        time=datetime.now(UTC),
        payload=payload,
    )
    new = _marked(tx, earlier, as_written_after(earlier, new))
    if is_ruling:
        without_id = seal(msgspec.structs.replace(new, id=""))
        new = msgspec.structs.replace(new, id=_ruling_id(stations.ruling_keys(tx)[0], without_id))
    body = seal(new)
    entry = unseal(body)  # so that nothing goes in that could not come out
    objection = admission(tx, has_forks=False).objection(entry, body, earlier)
    if objection and objection.ground in (Ground.UNBALANCED, Ground.UNSOUND):
        raise RunTwiceError("bad-entry", f"This cannot be stored. {objection.words}")
    late: list[str] = []
    store(tx, [Filed(entry, body, station, hand_id)], {hand_id: earlier} if hand_id else {}, late)
    record_arrival(tx, late)
    return as_filed(entry, hand_id) if hand_id else entry


def _ruling_id(key: str, without_id: bytes) -> str:
    """A ruling's id is a keyed digest of the rest of it, so only its room can make one."""
    return hmac.new(key.encode(), without_id, "sha256").hexdigest()[:32]


def is_a_ruling_under(keys: Iterable[str], body: bytes) -> bool:
    """Whether the room with these keys wrote these very bytes, even if it has since been restored and lost them."""
    its_id = envelope_of(body).id.encode()
    without_id = body.replace(b'"id":"%s"' % its_id, b'"id":""', 1)
    return any(hmac.compare_digest(_ruling_id(key, without_id).encode(), its_id) for key in keys)


def _marked(tx: Connection, earlier: list[Entry], entry: Entry) -> Entry:
    """The entry, marked if it lacks a signature or moves the house's money, whichever action wrote it."""
    unsigned = is_in_a_persons_name(entry) and not in_force(tx, StaffChange)
    moves = False
    if any(isinstance(each.payload, MoneyPayload) for each in earlier):
        moves = moves_house_money(journal_entry(entry, record_of(earlier), record_of([*earlier, entry])))
    return msgspec.structs.replace(entry, unsigned=unsigned, moves_house_money=moves)


def admission(tx: Connection, *, has_forks: bool) -> Admission:
    """The checks on an entry. They read the staff once, when the first signed entry is asked about."""

    @cache
    def staff() -> StaffHistory:
        query = _room_entries([kind.kind for kind in StaffHistory.KINDS]).add_columns(entries.c.position)
        placed = [Placed(position, entry) for body, position in tx.execute(query).all() if (entry := read(tx, body))]
        tables = stations.table_names(tx)
        return StaffHistory(placed, lambda station: tables.get(base_of(station)))

    return Admission(staff, has_forks=has_forks)


def read(tx: Connection, body: bytes) -> Entry | None:
    """Unseals an entry. If it cannot be read, this raises, unless it was excused: that gives None."""
    try:
        return unseal(body)
    except RunTwiceError:
        decisions = (unseal(each).payload for each in tx.scalars(_room_entries([Excused.kind])))
        excused = {each.digest for each in decisions if isinstance(each, Excused)}
        if isinstance(body, bytes) and digest_of(body) in excused:
            return None
        raise


def _read_all(tx: Connection, found: Iterable[bytes]) -> list[Entry]:
    return [entry for body in list(found) if (entry := read(tx, body))]


def record_arrival(tx: Connection, late: list[str]) -> None:
    """Posts these entries today, because their own day is closed or cannot be right."""
    for start in range(0, len(late), BATCH):
        today = calendar_now(tx).day_of(datetime.now(UTC))
        append(tx, Arrival(tuple(late[start : start + BATCH]), today), RUNTWICE)


def store(tx: Connection, batch: list[Filed], earlier: dict[str, list[Entry]], late: list[str]) -> None:
    """Stores entries and their derived rows. `earlier` has their hands' entries, and `late` gains the late ones."""
    if not batch:
        return
    calendar, records = calendar_now(tx), {record.id: record for record in _records(earlier)}
    rows, posted, arrivals = list[tuple[Any, ...]](), [], []
    for entry, body, chain, hand_id in batch:
        rows.append((chain, entry.sequence, entry.id, entry.kind, hand_id, entry.digest, body))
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
        if isinstance(entry.payload, Erasure) and hand_id:
            private.obey_erasure(tx, hand_id, entry.payload.dispute)
    insert_rows(tx, entries, _STORED, rows)
    index_hands(tx, list(records.values()))
    journal.post(tx, posted)
    for entry, arrived in arrivals:
        journal.post_on_arrival(tx, entry, arrived)
        late[:] = [each for each in late if each not in arrived]


def as_written(tx: Connection, hand_ids: Collection[str]) -> dict[str, list[Entry]]:
    """Each hand's entries in order, under the id that they were written with, even if the hand has an alias."""
    found: defaultdict[str, list[Entry]] = defaultdict(list)
    for hand_id, body in tx.execute(_OF_HANDS, {"ids": list(hand_ids)}).all() if hand_ids else ():
        found[hand_id] += _read_all(tx, [body])
    return {hand_id: in_order(found[hand_id]) for hand_id in hand_ids}


def _records(written: dict[str, list[Entry]]) -> list[HandRecord]:
    found = (record_of(as_filed(entry, hand_id) for entry in some) for hand_id, some in written.items())
    return list(filter(None, found))


def entries_of(tx: Connection, hand_id: str) -> list[Entry]:
    return [as_filed(entry, hand_id) for entry in as_written(tx, [hand_id])[hand_id]]


def hand_record(tx: Connection, hand_id: str) -> HandRecord | None:
    return record_of(entries_of(tx, hand_id))


def hand_records(tx: Connection, hand_ids: Collection[str]) -> list[HandRecord]:
    """The hands in the order given, with one query. Give at most `BATCH`."""
    return _records(as_written(tx, hand_ids))


def ids_among(tx: Connection, entry_ids: Collection[str]) -> set[str]:
    """Those of these ids that the ledger has."""
    return set(tx.scalars(select(entries.c.id).where(entries.c.id.in_(entry_ids))))


def hand_of_entry(tx: Connection, entry_id: str) -> str | None:
    hand_id: str | None = tx.scalar(select(entries.c.hand_id).where(entries.c.id == entry_id))
    return hand_id


def _room_entries(kinds: list[str]) -> Select[Any]:
    return select(entries.c.body).where(entries.c.hand_id.is_(None), entries.c.kind.in_(kinds))


def room_entries(tx: Connection, *kinds: type[Payload]) -> list[Entry]:
    """The entries of these kinds that are about no hand, from every station."""
    return as_shown(tx, in_order(_read_all(tx, tx.scalars(_room_entries([each.kind for each in kinds])))))


def latest_room_entries(tx: Connection, kinds: Iterable[type[Payload]], most: int | None) -> list[Entry]:
    """As `room_entries`, but the last to arrive first, and at most so many."""
    query = _room_entries([each.kind for each in kinds]).order_by((entries.c.position + 0).desc()).limit(most)
    return as_shown(tx, _read_all(tx, tx.scalars(query)))


def as_shown(tx: Connection, of_the_room: list[Entry]) -> list[Entry]:
    """These entries, which are about no hand, without what an erasure withholds. Only typed notes can hold that."""
    if not any(Holds.TYPED_TEXT in marks_of(kind).values() for kind in {type(each.payload) for each in of_the_room}):
        return of_the_room
    by_hand: dict[str, list[Erasure]] = {}
    for entry in erasures(tx):
        assert isinstance(entry.payload, Erasure)
        by_hand.setdefault(entry.hand_id or "", []).append(entry.payload)
    return [withheld_in_the_room(each, by_hand) for each in of_the_room] if by_hand else of_the_room


def erasures(tx: Connection) -> list[Entry]:
    """Every erasure in the ledger, each under the id that its hand is filed by."""
    erased = select(hands.c.id).join(tags, tags.c.key == hands.c.key).where(tags.c.tag == f"s:{ERASED}")
    found = select(entries.c.hand_id, entries.c.body).where(entries.c.hand_id.in_(erased))
    rows = tx.execute(found.where(entries.c.kind == Erasure.kind).order_by(entries.c.position + 0)).all()
    return [as_filed(entry, hand_id) for hand_id, body in rows for entry in _read_all(tx, [body])]


def room_payloads(tx: Connection, kind: type[_Kind]) -> list[_Kind]:
    return [entry.payload for entry in room_entries(tx, kind) if isinstance(entry.payload, kind)]


def in_force(tx: Connection, kind: type[_Kind]) -> list[_Kind]:
    """The payloads of a kind that take effect here. In a room, only the room's own do."""
    found = room_entries(tx, kind)
    return [e.payload for e in (filter(takes_effect(tx), found) if found else ()) if isinstance(e.payload, kind)]


def takes_effect(tx: Connection) -> Callable[[Entry], bool]:
    if authorities := stations.authorities(tx):
        # A room that was restored from a backup no longer stands by what it wrote after that backup.
        reach = json.loads(stations.local_value(tx, "reach") or "{}")
        return lambda e: base_of(e.station) in authorities and e.sequence <= reach.get(e.station, e.sequence)
    tables = stations.imported_tables(tx)
    return lambda entry: base_of(entry.station) not in tables


def table_stations(tx: Connection) -> set[str]:
    """The stations whose staff, rules and settings have no effect here."""
    if office := set(map(code_of, stations.authorities(tx))):
        found = {writer_of(name) for name in heads(tx)}
        return {station for station in found if code_of(station) not in office}
    return stations.imported_tables(tx)


def filing_in_force(tx: Connection) -> Placements:
    filing = Placements()
    # Not by `room_entries`, which reads the search tables, and they may be the very thing that is being checked.
    for entry in _read_all(tx, tx.scalars(_room_entries([each.kind for each in get_args(FilingPayload)]))):
        if isinstance(entry.payload, FilingPayload):
            filing.add(entry.payload)
    return filing


def hands_with_any(tx: Connection, words: Collection[str]) -> set[str]:
    """The hands whose stored bytes have one of these casefolded words. It reads every entry."""
    query = select(entries.c.hand_id, entries.c.body).where(entries.c.hand_id.is_not(None))
    rows = tx.execute(query.execution_options(yield_per=BATCH)) if words else ()
    texts = ((hand_id, bytes(body).decode(errors="replace").casefold()) for hand_id, body in rows)
    return {hand_id for hand_id, text in texts if any(word in text for word in words)}


def bodies(tx: Connection) -> Iterator[bytes]:
    """Every entry's stored bytes, in an order in which `receive` takes them."""
    yield from tx.scalars(select(entries.c.body).order_by(entries.c.position).execution_options(yield_per=BATCH))

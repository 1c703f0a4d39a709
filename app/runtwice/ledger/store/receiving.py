"""Taking in other stations' entries, byte for byte. One that fails the checks is kept, and set aside."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import Connection, insert, select

from runtwice.books.admission import Ground, Objection
from runtwice.books.entry import RUNTWICE, Entry, Envelope, digest_of, envelope_of, unseal
from runtwice.books.payloads import Excused, FilingPayload, Flag, HandAlias, Resolution, SetAside, StatesHand
from runtwice.books.signatures import StaffHistory
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.chain import BATCH, Filed
from runtwice.ledger.store.heads import (
    NO_EFFECT,
    Placements,
    alias_of,
    branch_name,
    chains_of,
    has_entry,
    head,
    ids_when_set_aside,
    last_position,
)
from runtwice.ledger.store.schema import entries


@dataclass(frozen=True, slots=True)
class Source:
    """What is known of where some entries come from."""

    in_order: bool = True  # each comes after all that it builds on
    may_wait: bool = False  # so one that builds on a missing entry raises `Incomplete`, and is not set aside
    is_own_room: bool = False  # which has judged and filed them. A table takes its word
    excuses_all: bool = False  # they were once accepted, so any that fails today is excused
    excused: Container[str] = frozenset()  # digests that the source excuses further on
    no_effect: Container[str] = frozenset()  # digests that the source has set aside
    refused: Mapping[str, str] = field(default_factory=dict)  # digests that are to be set aside, and why


_IN_ORDER = Source()


class Incomplete(Exception):
    """An entry builds on one that is not here, and may yet come."""


@dataclass(slots=True)
class Received:
    """What became of the entries that were not here yet."""

    added: int = 0
    set_aside: int = 0  # of those
    unmet: dict[str, str] = field(default_factory=dict)  # by digest: those that came out of order, and fail even now


def receive(tx: Connection, bodies: Iterable[bytes], source: Source = _IN_ORDER) -> Received:
    """Takes in the entries that are not here yet. It raises only for one that has no place on a chain."""
    receiver, coming = _Receiver(tx, source), iter(bodies)
    while some := [(envelope_of(body), body) for body in islice(coming, BATCH)]:
        receiver.take(some)
    return receiver.finish()


def excuse(tx: Connection, entry: Envelope, digest: str, why: str) -> None:
    """Records that an entry which an earlier version accepted keeps its effect, though it fails today's checks."""
    chain.append(tx, Excused(digest, printable(entry.station[:60]), entry.sequence, printable(why)), RUNTWICE)


def excused_in_words(entry: Envelope, why: str) -> str:
    return f"A {entry.kind[:60]} entry counts here, but would not be accepted today. {why}"


def flag(tx: Connection, hand_id: str | None, note: str) -> None:
    if hand_id and chain.hand_record(tx, hand_id):
        chain.append(tx, Flag(printable(note)), RUNTWICE, hand_id)


class _Receiver:
    """Checks and stores entries in batches, which an import of a million needs."""

    def __init__(self, tx: Connection, source: Source) -> None:
        self._tx, self._source, self._received = tx, source, Received()
        self._filing, self._start = chain.filing_in_force(tx), last_position(tx)
        self._admission = chain.admission(tx, has_forks=bool(self._filing.branches))
        self._ends: dict[str, tuple[int, str]] = {}  # of the chains added to, so that the next link needs no query
        self._batch: list[Filed] = []
        self._hands: dict[str, list[Entry]] = {}  # with the entries in the batch
        self._ids: set[str] = set()
        self._late: list[str] = []
        self._waiting: list[Filed] = []
        # These are written last, or the entries still to come would seem to answer them.
        self._flags: list[tuple[str | None, str]] = []
        self._to_excuse: list[tuple[Filed, str]] = []

    def take(self, some: list[tuple[Envelope, bytes]]) -> None:
        named = [envelope for envelope, _body in some if _is_storable(envelope.id, envelope.hand_id or "")]
        self._hands = chain.as_written(self._tx, {each.hand_id for each in named if each.hand_id})
        self._ids = chain.ids_among(self._tx, [each.id for each in named])
        for envelope, body in some:
            digest = digest_of(body)
            if (name := self._chain_of(envelope, digest)) is None:
                continue
            self._received.added += 1
            if not self._was_set_aside(digest):
                if not (why := self._admit(body, digest, name)):
                    continue
                if not self._source.is_own_room:
                    self._set_aside(envelope, digest, why)
            self._keep_with_no_effect(envelope, body, name)
        self._store()

    def finish(self) -> Received:
        for filed in self._waiting:
            entry, body, hand_id = filed.entry, filed.body, filed.hand_id or ""
            others = [each for each in chain.as_written(self._tx, [hand_id])[hand_id] if each.id != entry.id]
            objection = self._admission.objection(entry, body, (), others)
            if objection and objection.ground is not Ground.DOUBT and not self._is_excused(filed, objection):
                self._received.unmet[entry.digest] = objection.words
        for filed, why in self._to_excuse:
            excuse(self._tx, filed.entry, filed.entry.digest, why)
            self._flags.append((filed.hand_id, excused_in_words(filed.entry, why)))
        for flagged, note in self._flags:
            flag(self._tx, flagged, note)
        chain.record_arrival(self._tx, self._late)
        return self._received

    def _was_set_aside(self, digest: str) -> bool:
        # A room that was restored may since have accepted what it once set aside.
        return digest in self._source.no_effect or (digest in self._filing.set_aside and not self._source.is_own_room)

    def _chain_of(self, envelope: Envelope, digest: str) -> str | None:
        name: str | None = envelope.station
        if self._ends.get(envelope.station) != (envelope.sequence - 1, envelope.previous):
            if not _is_storable(envelope.station) or not 0 < envelope.sequence < 2**62:
                raise RunTwiceError("bad-entry", "An entry is damaged: it names no place on a chain.")
            if any(each.entry.station == envelope.station for each in self._batch):
                self._store()
            name = chain_for(self._tx, envelope, digest, self._filing)
            if name and stations.writes_on(self._tx, envelope.station):
                # This ledger is an old copy of that station. To write on as it would fork its chain.
                stations.start_station(self._tx)
        if name:
            self._ends[name] = envelope.sequence, digest
        return name

    def _admit(self, body: bytes, digest: str, name: str) -> str:
        """Adds the entry to the batch, or returns why not."""
        if digest in self._source.refused:
            return self._source.refused[digest]
        try:
            entry = unseal(body)
        except RunTwiceError as error:
            return error.problems[0].message
        if entry.id in self._ids or not _is_storable(entry.id, entry.hand_id or "", entry.kind, entry.number or ""):
            return "Its id is another entry's, or cannot be stored."
        hand_id, namesake = self._filed_under(entry)
        earlier = self._entries_of(hand_id) if hand_id else []
        filed = Filed(entry, body, name, hand_id)
        objection = None if self._source.is_own_room else self._admission.objection(entry, body, earlier)
        if objection and not self._tolerates(filed, objection):
            return objection.words
        if namesake and hand_id:
            self._decide(HandAlias(hand_id))
            note = f"It has the same id as hand {namesake}. Both count: void one if they are the same hand."
            self._flags.append((hand_id, note))
        self._batch.append(filed)
        self._ids.add(entry.id)
        earlier.append(entry)
        if isinstance(entry.payload, FilingPayload):
            self._filing.add(entry.payload)
        if isinstance(entry.payload, (*StaffHistory.KINDS, Resolution)):
            self._store()
            self._admission = chain.admission(self._tx, has_forks=bool(self._filing.branches))
        return ""

    def _tolerates(self, filed: Filed, objection: Objection) -> bool:
        if objection.ground is Ground.DOUBT:
            self._flags.append((filed.hand_id, objection.words))
        elif objection.ground is Ground.INCOMPLETE and self._source.may_wait:
            raise Incomplete(objection.words)
        elif objection.ground is Ground.INCOMPLETE and not self._source.in_order:
            self._waiting.append(filed)
        else:
            return self._is_excused(filed, objection)
        return True

    def _is_excused(self, filed: Filed, objection: Objection) -> bool:
        if objection.ground is Ground.UNBALANCED:
            return False
        if filed.entry.digest in self._source.excused:
            return True
        if self._source.excuses_all:
            self._to_excuse.append((filed, objection.words))
        return self._source.excuses_all

    def _entries_of(self, hand_id: str) -> list[Entry]:
        if hand_id not in self._hands:
            self._store()
            self._hands |= chain.as_written(self._tx, [hand_id])
        return self._hands[hand_id]

    def _filed_under(self, entry: Entry) -> tuple[str | None, str | None]:
        """Its hand's id or alias, and if it is the first to need that alias, the number of the other hand."""
        others = self._entries_of(entry.hand_id) if entry.hand_id else []
        if not others or any(each.number == entry.number for each in others):
            return entry.hand_id, None
        if (alias := alias_of(entry.hand_id, entry.number)) in self._filing.aliases:
            return alias, None
        if self._source.is_own_room or not begins_a_hand(entry):
            return entry.hand_id, None
        # One table may store a draft twice, and a ledger that is imported has filed its own hands.
        self._store()
        came_at = self._tx.scalar(select(entries.c.position).where(entries.c.id == others[0].id)) or 0
        owners = {stations.owner_of(self._tx, each.station) for each in (entry, others[0])}
        is_one_table = len(owners) == 1 and None not in owners
        return (entry.hand_id, None) if came_at > self._start or is_one_table else (alias, others[0].number)

    def _set_aside(self, envelope: Envelope, digest: str, why: str) -> None:
        self._decide(SetAside(digest, envelope.station, envelope.sequence, printable(why)[:500]))
        self._received.set_aside += 1
        first = next(iter(self._hands.get(envelope.hand_id or "", ())), None)
        # Nobody may bring another table's hand up for review.
        if first and len({stations.owner_of(self._tx, each.station) for each in (first, envelope)}) == 1:
            self._flags.append((envelope.hand_id, f"A {envelope.kind[:60]} entry was set aside, with no effect. {why}"))

    def _keep_with_no_effect(self, envelope: Envelope, body: bytes, name: str) -> None:
        self._store()
        place = {"station": name, "sequence": envelope.sequence, "digest": digest_of(body), "body": body}
        self._tx.execute(insert(entries), place | filed_with_no_effect(self._tx, digest_of(body)))

    def _decide(self, decision: FilingPayload) -> None:
        self._store()
        chain.append(self._tx, decision, RUNTWICE)
        self._filing.add(decision)

    def _store(self) -> None:
        new = {each.entry.id for each in self._batch}
        changed = dict.fromkeys(each.hand_id for each in self._batch if each.hand_id)
        earlier = {hand_id: [each for each in self._hands[hand_id] if each.id not in new] for hand_id in changed}
        chain.store(self._tx, self._batch, earlier, self._late)
        self._batch = []


def filed_with_no_effect(tx: Connection, digest: str) -> dict[str, str | None]:
    """The columns that an entry is found by once it is set aside."""
    taken = chain.ids_among(tx, ids_when_set_aside(digest))
    free = next(each for each in ids_when_set_aside(digest) if each not in taken)
    return {"id": free, "kind": NO_EFFECT, "hand_id": None}


def begins_a_hand(entry: Entry) -> bool:
    return entry.revision == 1 and isinstance(entry.payload, StatesHand)


def _is_storable(*columns: str) -> bool:
    """Whether these texts fit a column. PostgreSQL cannot store a NUL, nor index a very long text."""
    return all("\0" not in each and len(each.encode()) <= 8_000 for each in columns)


def chain_for(tx: Connection, entry: Envelope, digest: str, filing: Placements) -> str | None:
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


def filed_under(tx: Connection, entry: Envelope, filing: Placements) -> str | None:
    """Its hand's id, or its alias in a ledger where another hand has that id."""
    if entry.hand_id and (alias := alias_of(entry.hand_id, entry.number)) in filing.aliases:
        others = chain.entries_of(tx, entry.hand_id)
        if others and others[0].number != entry.number:
            return alias
    return entry.hand_id

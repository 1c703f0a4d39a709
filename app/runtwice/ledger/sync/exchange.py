"""One exchange between a table and its room.

Both sides compare chains and copy what the other lacks. Neither keeps a bookmark that a crash, a restore or a wrong
clock could put out of step.
"""

import json
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import select

from runtwice.books.entry import digest_of, envelope_of
from runtwice.books.payloads import Erasure
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, private, stations
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import digest_at, has_entry, head, heads, last_position, station_of
from runtwice.ledger.store.schema import StoredRow, entries, patrons
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.intake import WaitReason

if TYPE_CHECKING:
    from runtwice.ledger.sync.client import Greeting, RoomClient

_MOST_COUNTED = 9_999
_SENT_AT_ONCE = 100
_TAKEN_AT_ONCE = 25  # in one transaction, which a dealer's hand may have to wait for


@dataclass(frozen=True, slots=True)
class Exchange:
    """What went each way in one sync, and what did not."""

    sent: int
    received: int
    waiting: tuple[str, ...]  # why the room keeps any of this table's entries waiting
    stranded: tuple[str, ...]  # chains with entries that the room lacks, and that this table may not send


def exchange(ledger: Ledger, room: "RoomClient") -> Exchange:
    greeting = room.hello()
    offered = [*greeting.heads, *(greeting.extensions or ())]
    with ledger.reading() as tx:
        if not set(stations.authorities(tx)) & set(greeting.authorities):
            raise RunTwiceError("another-room", "This table is enrolled in another room.", room.location)
        position, kept_back = last_position(tx), enrolment.not_to_send(tx)
        there = {digest for _chain, _sequence, digest in offered}
        differing = {name: sequence for name, (sequence, digest) in heads(tx).items() if digest not in there}

    sent, stranded, waiting = 0, [], set(greeting.waiting)
    # Extensions first, since a hand that is on both chains begins there.
    for name in sorted(differing, key=lambda name: name == stations.base_of(name)):
        if stations.base_of(station_of(name)) in kept_back:
            continue
        if greeting.extensions is None and name != stations.base_of(name):
            waiting.add(WaitReason.UNREADABLE)
            continue
        try:
            sent += _send(ledger, room, name, differing[name])
        except RunTwiceError as error:
            if error.code != "not-yours":
                raise
            stranded.append(name)
    if _leave_spoilt_station(ledger, room, stranded):
        waiting.add(WaitReason.FORK)
    _follow_the_room(ledger, room, greeting, position)
    received = sum(_fetch(ledger, room, *each) for each in offered)
    return Exchange(sent, received, tuple(waiting), tuple(stranded))


def waiting_to_go(tx: Transaction) -> int:
    """How many entries this station has written since it last reached the room. It is only for show."""
    since = entries.c.position > int(stations.local_value(tx, "sent_through") or 0)
    recent = select(entries.c.station).where(since).limit(_MOST_COUNTED)
    return list(map(stations.base_of, tx.scalars(recent))).count(stations.this_station(tx))


def _last_shared(last: int, is_shared: Callable[[int], bool]) -> int:
    """The sequence up to which two copies of a chain agree. It is nearly always at the end, or one before."""
    step = 1
    while last + 1 - step > 0 and not is_shared(last + 1 - step):
        step *= 2
    unsure = range(max(0, last + 1 - step) + 1, last + 1 - step // 2)
    return unsure.start - 1 + bisect_left(unsure, True, key=lambda sequence: not is_shared(sequence))


def _send(ledger: Ledger, room: "RoomClient", name: str, last: int) -> int:
    station = station_of(name)

    def is_there(sequence: int) -> bool:
        with ledger.reading() as tx:
            digest = digest_at(tx, name, sequence)
        return digest is None or room.has(station, sequence, digest)

    sent, done = 0, _last_shared(last, is_there)
    while done < last and (rows := _next_to_send(ledger, name, done)):
        sent += room.send(station, [row.body for row in rows], list(map(_patron_in, rows)))
        done = rows[-1].sequence
    return sent


def _next_to_send(ledger: Ledger, name: str, after: int) -> list[StoredRow]:
    query = (
        select(entries.c.sequence, entries.c.digest, entries.c.body, patrons.c.salt, patrons.c.details)
        .outerjoin(patrons, patrons.c.dispute == entries.c.id)
        .where(entries.c.station == name, entries.c.sequence > after)
    )
    with ledger.reading() as tx:
        rows = tx.execute(query.order_by(entries.c.sequence).limit(_SENT_AT_ONCE)).all()
    whole = next((place for place, row in enumerate(rows) if not _is_whole(row)), len(rows))
    if rows and not whole:
        message = f"Entry {rows[0].sequence} of station {name} was changed, and cannot be sent. Run: runtwice verify"
        raise RunTwiceError("ledger-damaged", message, ledger.location)
    return list(rows[:whole])


def _is_whole(row: StoredRow) -> bool:
    return isinstance(row.body, bytes) and digest_of(row.body) == row.digest


def _patron_in(row: StoredRow) -> str | None:
    return json.dumps({"salt": row.salt, "details": row.details}) if row.salt else None


def _leave_spoilt_station(ledger: Ledger, room: "RoomClient", stranded: list[str]) -> bool:
    """Starts a new chain if another ledger writes as this station, or numbers its hands alike. Whether it forked."""
    with ledger.reading() as tx:
        station = stations.this_station(tx)
    spoilt = forked = False
    for name in (station, stations.extension_of(station)):
        furthest, has_forked, shares_code = room.standing(name)
        with ledger.reading() as tx:
            spoilt |= has_forked or shares_code or name in stranded or furthest > head(tx, name)[0]
        forked |= has_forked
    if not spoilt:
        return False
    with ledger.writing() as tx:
        if stations.this_station(tx) == station:
            stations.start_station(tx)
    return forked


def _follow_the_room(ledger: Ledger, room: "RoomClient", greeting: "Greeting", position: int) -> None:
    """Takes up the room's authority and PINs. It writes only when something has changed."""
    lengths = {name: sequence for name, sequence, _digest in (*greeting.heads, *(greeting.extensions or ()))}
    earlier = [*greeting.authorities[:-1], *map(stations.extension_of, greeting.authorities[:-1])]
    with ledger.reading() as tx:
        wanted = {
            "authority": " ".join(greeting.authorities),
            "not_to_send": " ".join(sorted({*enrolment.not_to_send(tx), *greeting.authorities})),
            "reach": json.dumps({station: lengths.get(station, 0) for station in earlier}),
            "sent_through": str(position),
        }
        changed = {name: value for name, value in wanted.items() if stations.local_value(tx, name) != value}
        kept = private.pin_hashes(tx)
    same_pins = greeting.pins == (digest_of("".join(sorted(kept.values())).encode()) if kept else None)
    pins = kept if same_pins else room.pins()
    if changed or pins != kept:
        with ledger.writing() as tx:
            for name, value in changed.items():
                stations.set_local_value(tx, name, value)
            for person in kept.keys() | pins.keys():
                if kept.get(person) != pins.get(person):
                    private.set_pin(tx, person, pins.get(person))


def _fetch(ledger: Ledger, room: "RoomClient", name: str, last: int, digest: str) -> int:
    def is_here(sequence: int) -> bool:
        entry = envelope_of(body := room.fetch(name, sequence - 1, 1)[0])
        with ledger.reading() as tx:
            # A branch has nothing before its first entry.
            return entry.sequence > sequence or has_entry(tx, entry.station, sequence, digest_of(body))

    with ledger.reading() as tx:
        if has_entry(tx, station_of(name), last, digest):
            return 0
    received, done = 0, _last_shared(last, is_here)
    # No further than the greeting said: a later entry may need a decision of the room's that has not come down.
    while bodies := [body for body in _next_fetched(room, name, done, last) if envelope_of(body).sequence <= last]:
        try:
            with ledger.writing() as tx:
                received += chain.receive(tx, bodies)
        except RunTwiceError as error:
            if error.code != "fork":
                raise
            break  # it comes down once a supervisor has resolved the fork
        if any(envelope_of(body).kind == Erasure.kind for body in bodies):
            ledger.scrub()
        done = envelope_of(bodies[-1]).sequence
    return received


def _next_fetched(room: "RoomClient", name: str, after: int, last: int) -> list[bytes]:
    return room.fetch(name, after, _TAKEN_AT_ONCE) if after < last else []

"""One exchange between a table and its room.

Both sides compare chains and copy what the other lacks. Neither keeps a bookmark that a crash, a restore or a wrong
clock could put out of step.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import select

from runtwice.books.entry import RUNTWICE, Entry, base_of, digest_of, envelope_of, extension_of
from runtwice.books.payloads import Erasure, Resolution, SetAside, StaffChange, StaffSeen
from runtwice.books.signatures import roles_lost
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import calendars, chain, clock, private, refiling, stations
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import digest_at, has_entry, head, heads, last_position, station_of, writer_of
from runtwice.ledger.store.receiving import Source, receive
from runtwice.ledger.store.refiling import Place
from runtwice.ledger.store.schema import StoredRow, entries, patrons
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.intake import WaitReason, decided_on

if TYPE_CHECKING:
    from runtwice.ledger.sync.client import Greeting, RoomClient

FULL_SERVER = "server-disk-full"  # as a table's trouble
_MOST_ROUNDS = 3
_MOST_COUNTED = 9_999
_SENT_AT_ONCE = 100
_TAKEN_AT_ONCE = 25  # in one transaction, which a dealer's hand may have to wait for


@dataclass(slots=True)
class Standing:
    """All that keeps a table and its room from being in step."""

    unchecked: int  # entries that are in the room's inbox, and that no program has yet taken in
    waiting: set[str]  # why the room keeps any of this table's entries waiting
    set_aside: list[SetAside]  # that no supervisor has signed for
    podium_is_on: bool
    to_send: bool = False
    to_fetch: bool = False
    room_went_back: bool = False  # it lacks staff, rules or settings that it once gave this table
    stranded: list[str] = field(default_factory=list)  # its chains that the room does not take for this table's


def greeted(ledger: Ledger, room: "RoomClient") -> "Greeting":
    greeting = room.hello()
    with ledger.reading() as tx:
        if not set(stations.authorities(tx)) & set(greeting.authorities):
            raise RunTwiceError("another-room", "This table is enrolled in another room.", room.location)
    return greeting


def standing_of(ledger: Ledger, room: "RoomClient", greeting: "Greeting", refused: Collection[str] = ()) -> Standing:
    """Compares the two sides, and changes neither. `refused` has the chains that the room would not take."""
    there = {digest for _name, _sequence, digest in greeting.offered}
    with ledger.reading() as tx:
        differing = {name: head for name, head in heads(tx).items() if head[1] not in there}
        lacking = {name for name, last, digest in greeting.offered if not has_entry(tx, station_of(name), last, digest)}
        kept_back, misfiled = enrolment.not_to_send(tx), any(_misfiled(tx, greeting))
        decided = {each.station for each in chain.in_force(tx, Resolution) if each.branches} if differing else set()
        found = Standing(greeting.unchecked, set(greeting.waiting), _unsigned(tx, greeting), greeting.podium_is_on)

    for name, last in differing.items():
        station = station_of(name)
        base = base_of(station)
        if base in kept_back and base not in greeting.authorities:
            continue
        if room.has(station, *last):
            if base not in (*kept_back, *greeting.own):  # it came by import, so no ruling on its hands comes down
                found.stranded.append(name)
            elif base not in kept_back and station not in decided and room.standing(station).forked:
                lacking = {each for each in lacking if station_of(each) != station}  # it comes down once it is decided
                found.waiting.add(WaitReason.FORK)
            continue
        if base in greeting.authorities:
            # A room that was restored from a backup has a new station, and has disowned the rest of the old one.
            found.room_went_back |= base == greeting.authorities[-1] or name in lacking
        elif name in refused:
            found.stranded.append(name)
        else:
            found.to_send = True
        lacking.discard(name)
    found.to_fetch = bool(lacking) or misfiled
    return found


def _unsigned(tx: Transaction, greeting: "Greeting") -> list[SetAside]:
    """This table's entries that the room has set aside, and that no supervisor has signed for."""
    if not greeting.set_aside:
        return []
    decided, whys = decided_on(tx), {each.digest: each.why for each in chain.room_payloads(tx, SetAside)}
    unsigned = (each for each in greeting.set_aside if each.digest not in decided)
    return [SetAside(digest, station, sequence, whys.get(digest, "")) for station, sequence, digest in unsigned]


def _misfiled(tx: Transaction, greeting: "Greeting") -> tuple[list[Place], list[Entry]]:
    """The entries that count here and not in the room, and those that count in the room and not here.

    One that the room has set aside counts here until a supervisor signs for that, so that it can still be looked at.
    """
    decided = decided_on(tx) if greeting.set_aside else set()
    dropped = [*greeting.left_out, *(each for each in greeting.set_aside if each.digest in decided)]
    return refiling.counted_here(tx, dropped), [e for e in refiling.not_counted_here(tx) if _counts(greeting, e)]


def _counts(greeting: "Greeting", entry: Entry) -> bool:
    """Whether the room gives an entry effect. While a fork may wait, the entry in its place could be another."""
    if greeting.unchecked or WaitReason.FORK in greeting.waiting:
        return False
    has_come = any(station_of(name) == entry.station and last >= entry.sequence for name, last, _ in greeting.offered)
    return has_come and all(each.digest != entry.digest for each in (*greeting.set_aside, *greeting.left_out))


def _file_as_the_room_does(ledger: Ledger, greeting: "Greeting") -> int:
    """Returns how many entries gained or lost their effect here."""
    with ledger.reading() as tx:
        to_withdraw, to_count = _misfiled(tx, greeting)
    if to_withdraw or to_count:
        with ledger.writing() as tx:
            refiling.withdraw(tx, to_withdraw)
            for entry in to_count:
                refiling.count_again(tx, entry)
    return len(to_withdraw) + len(to_count)


def exchange(ledger: Ledger, room: "RoomClient") -> tuple[int, int, Standing]:
    """Returns how many entries went up and came down, and how the sides then stand. It makes at most three rounds."""
    greeting, all_sent, all_received = greeted(ledger, room), 0, 0
    reported = _report(ledger, room, greeting.report)
    for _round in range(_MOST_ROUNDS):
        try:
            sent, received, stranded = _one_round(ledger, room, greeting)
        except RunTwiceError as error:
            with suppress(RunTwiceError):  # or the room would take a table that is in touch for one that is well
                _report(ledger, room, reported, FULL_SERVER if _is_full_server(error, room) else error.code)
            raise
        all_sent, all_received = all_sent + sent, all_received + received
        if sent or received:
            greeting = greeted(ledger, room)
        standing = standing_of(ledger, room, greeting, stranded)
        if not (standing.to_send or standing.to_fetch):
            if greeting.unheard is not None:
                room.has_heard(greeting.unheard)
            break
    trouble = "room-went-back" if standing.room_went_back else ""
    _report(ledger, room, reported, "stranded" if standing.stranded else trouble)
    return all_sent, all_received, standing


def _is_full_server(error: RunTwiceError, room: "RoomClient") -> bool:
    return error.code == "disk-full" and error.problems[0].where == room.location


def _report(ledger: Ledger, room: "RoomClient", last: tuple[int, str], trouble: str | None = None) -> tuple[int, str]:
    """Tells the room how much is unsent, if that has changed. Done first too, in case the link then breaks."""
    with ledger.reading() as tx:
        now = waiting_to_go(tx), last[1] if trouble is None else trouble
    if now != last:
        room.report(*now)
    return now


def _one_round(ledger: Ledger, room: "RoomClient", greeting: "Greeting") -> tuple[int, int, list[str]]:
    """How many entries went up and came down, and the chains that this table may not send."""
    offered = list(greeting.offered)
    with ledger.reading() as tx:
        position, kept_back = last_position(tx), enrolment.not_to_send(tx)
        there = {digest for _chain, _sequence, digest in offered}
        differing = {name: sequence for name, (sequence, digest) in heads(tx).items() if digest not in there}
    to_send = {name: last for name, last in differing.items() if writer_of(name) not in kept_back}
    sent, stranded = _send(ledger, room, to_send)
    _leave_spoilt_station(ledger, room, greeting, stranded)
    _follow_the_room(ledger, room, greeting, position)
    # The room's own chains first, since they say how to file the rest.
    offered.sort(key=lambda offer: base_of(offer[0]) not in greeting.authorities)
    source = Source(is_own_room=True, no_effect={each.digest for each in greeting.set_aside})
    received = sum(_fetch(ledger, room, source, *each) for each in offered)
    received += _file_as_the_room_does(ledger, greeting)
    if received and (seen := _note_lost_roles(ledger, position)):
        # With whatever was signed while the news was on its way, which must reach the room first.
        _send(ledger, room, {seen.station: seen.sequence})
    return sent, received, stranded


def waiting_to_go(tx: Transaction) -> int:
    """How many entries this station has written since it last reached the room. It is only for show."""
    if not enrolment.room_address(tx):
        return 0
    since = entries.c.position > int(stations.local_value(tx, "sent_through") or 0)
    recent = select(entries.c.station).where(since).limit(_MOST_COUNTED)
    return list(map(base_of, tx.scalars(recent))).count(stations.this_station(tx))


def _last_shared(last: int, is_shared: Callable[[int], bool]) -> int:
    """The sequence up to which two copies of a chain agree. It is nearly always at the end, or one before."""
    step = 1
    while last + 1 - step > 0 and not is_shared(last + 1 - step):
        step *= 2
    unsure = range(max(0, last + 1 - step) + 1, last + 1 - step // 2)
    return unsure.start - 1 + bisect_left(unsure, True, key=lambda sequence: not is_shared(sequence))


def _send(ledger: Ledger, room: "RoomClient", lasts: dict[str, int]) -> tuple[int, list[str]]:
    """Sends several chains in the order written, so that each entry comes after all that it builds on.

    Returns how many went, and the chains that this table may not send.
    """
    sent, stranded = 0, list[str]()
    done = {name: _last_shared(last, partial(_is_there, ledger, room, name)) for name, last in lasts.items()}
    ready: dict[str, list[StoredRow]] = {name: [] for name in lasts}
    while True:
        for name in list(ready):
            ready[name] = ready[name] or _next_to_send(ledger, name, done[name], lasts[name])
        if not (ready := {name: rows for name, rows in ready.items() if rows}):
            return sent, stranded
        name, *others = sorted(ready, key=lambda name: ready[name][0].position)
        rows = [row for row in ready[name] if not others or row.position < ready[others[0]][0].position]
        try:
            sent += room.send(station_of(name), [row.body for row in rows], list(map(_patron_in, rows)))
            done[name], ready[name] = rows[-1].sequence, ready[name][len(rows) :]
        except RunTwiceError as error:
            if error.code != "not-yours":
                raise
            stranded.append(name)
            del ready[name]


def _is_there(ledger: Ledger, room: "RoomClient", name: str, sequence: int) -> bool:
    with ledger.reading() as tx:
        digest = digest_at(tx, name, sequence)
    return digest is None or room.has(station_of(name), sequence, digest)


def _next_to_send(ledger: Ledger, name: str, after: int, through: int) -> list[StoredRow]:
    query = (
        select(*entries.c["position", "sequence", "digest", "body"], patrons.c.salt, patrons.c.details)
        .outerjoin(patrons, patrons.c.dispute == entries.c.id)
        .where(entries.c.station == name, entries.c.sequence.between(after + 1, through))
    )
    with ledger.reading() as tx:
        rows = tx.execute(query.order_by(entries.c.sequence).limit(_SENT_AT_ONCE)).all()
    whole = next((place for place, row in enumerate(rows) if not _is_whole(row)), len(rows))
    if rows and not whole:
        message = f"Entry {rows[0].sequence} of station {name} was changed, and cannot be sent. Run: runtwice verify"
        raise RunTwiceError("ledger-damaged", message, ledger.location)
    return list(rows[:whole])


def _note_lost_roles(ledger: Ledger, since: int) -> Entry | None:
    """Records that this table has learnt who lost a role. From then on, the room refuses what they sign here."""
    with ledger.reading() as tx:
        is_new = entries.c.position > since, entries.c.hand_id.is_(None), entries.c.kind == StaffChange.kind
        new, office = set(tx.scalars(select(entries.c.id).where(*is_new))), stations.authorities(tx)
        changes = [e for e in chain.room_entries(tx, StaffChange) if base_of(e.station) in office] if new else []
    if not any(each.id in new for each in roles_lost(changes)):
        return None
    with ledger.writing() as tx:
        return chain.append(tx, StaffSeen(changes[-1].revision), RUNTWICE)


def _is_whole(row: StoredRow) -> bool:
    return isinstance(row.body, bytes) and digest_of(row.body) == row.digest


def _patron_in(row: StoredRow) -> str | None:
    return json.dumps({"salt": row.salt, "details": row.details}) if row.salt else None


def _leave_spoilt_station(ledger: Ledger, room: "RoomClient", greeting: "Greeting", stranded: list[str]) -> None:
    """Starts a new chain if this one is held up, or if another ledger writes on it or numbers its hands alike.

    It also tells the room which station it is, and of any sign that another computer has a copy of this ledger.
    """
    with ledger.reading() as tx:
        station = stations.this_station(tx)
    furthest, has_forked, shares_code = room.standing(station)
    with ledger.reading() as tx:
        is_shared = has_forked or furthest > head(tx, station)[0]
    has_a_copy = is_shared or station in greeting.stations[:-1]  # a ledger never goes back to an earlier station
    if (has_a_copy and not greeting.is_copied) or station not in greeting.stations:
        room.writes_as(station, has_a_copy=has_a_copy)
    if is_shared or shares_code or station in (*stranded, *greeting.held_up):
        with ledger.writing() as tx:
            if stations.this_station(tx) == station:
                stations.start_station(tx)


def _follow_the_room(ledger: Ledger, room: "RoomClient", greeting: "Greeting", position: int) -> None:
    """Takes up the room's authority, clock, time zone and PINs. It writes only when something has changed."""
    lengths = {name: sequence for name, sequence, _digest in greeting.offered}
    earlier = [*greeting.authorities[:-1], *map(extension_of, greeting.authorities[:-1])]
    with ledger.reading() as tx:
        wanted = {
            "authority": " ".join(greeting.authorities),
            "not_to_send": " ".join(sorted({*enrolment.not_to_send(tx), *greeting.authorities})),
            "reach": json.dumps({station: lengths.get(station, 0) for station in earlier}),
            "sent_through": str(position),
            "table": greeting.name,
            **clock.note_of(tx, greeting.clocks, position),
        }
        changed = {name: value for name, value in wanted.items() if stations.local_value(tx, name) != value}
        kept, same_zone = private.pin_hashes(tx), calendars.own_zone(tx) == greeting.time_zone
    same_pins = greeting.pins == (digest_of("".join(sorted(kept.values())).encode()) if kept else None)
    pins = kept if same_pins else room.pins()
    if changed or pins != kept or not same_zone:
        with ledger.writing() as tx:
            calendars.take_zone(tx, greeting.time_zone)
            for name, value in changed.items():
                stations.set_local_value(tx, name, value)
            for person in kept.keys() | pins.keys():
                if kept.get(person) != pins.get(person):
                    private.set_pin(tx, person, pins.get(person))


def _fetch(ledger: Ledger, room: "RoomClient", source: Source, name: str, last: int, digest: str) -> int:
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
    while done < last:
        bodies = [body for body in room.fetch(name, done, _TAKEN_AT_ONCE) if envelope_of(body).sequence <= last]
        if not bodies:
            break
        try:
            with ledger.writing() as tx:
                first = envelope_of(bodies[0])
                if not has_entry(tx, first.station, first.sequence - 1, first.previous):
                    break  # it is a branch of a branch that has yet to come down, so it waits for the next round
                received += receive(tx, bodies, source).added
        except RunTwiceError as error:
            if error.code != "fork":
                raise
            break  # `standing_of` reports it
        if any(envelope_of(body).kind == Erasure.kind for body in bodies):
            ledger.scrub()
        done = envelope_of(bodies[-1]).sequence
    return received

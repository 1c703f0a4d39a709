"""Where a table stands with its room. It is read from both sides' chains, and not from how a sync went."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from runtwice.books.payloads import Resolution, SetAside
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import has_entry, heads, station_of
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.intake import WaitReason

if TYPE_CHECKING:
    from runtwice.ledger.sync.client import Greeting, RoomClient


@dataclass(slots=True)
class Standing:
    """All that keeps a table and its room from being in step."""

    unchecked: int  # entries that are in the room's inbox, and that no program has yet taken in
    waiting: set[str]  # why the room keeps any of this table's entries waiting
    set_aside: list[SetAside]  # that no supervisor has signed for
    to_send: bool = False
    to_fetch: bool = False
    room_went_back: bool = False  # it lacks staff, rules or settings that it once gave this table
    stranded: list[str] = field(default_factory=list)  # chains that the room lacks, and this table may not send


def greeted(ledger: Ledger, room: "RoomClient") -> "Greeting":
    greeting = room.hello()
    with ledger.reading() as tx:
        if not set(stations.authorities(tx)) & set(greeting.authorities):
            raise RunTwiceError("another-room", "This table is enrolled in another room.", room.location)
    return greeting


def standing_of(ledger: Ledger, room: "RoomClient", greeting: "Greeting", refused: Collection[str] = ()) -> Standing:
    """It changes nothing on either side. `refused` has the chains that the room would not take."""
    there = {digest for _name, _sequence, digest in greeting.offered}
    with ledger.reading() as tx:
        differing = {name: head for name, head in heads(tx).items() if head[1] not in there}
        lacking = {name for name, last, digest in greeting.offered if not has_entry(tx, station_of(name), last, digest)}
        kept_back, decided = enrolment.not_to_send(tx), chain.room_payloads(tx, Resolution)
        found = Standing(greeting.unchecked, set(greeting.waiting), _set_aside(tx, decided))

    for name, head in differing.items():
        station = station_of(name)
        base = stations.base_of(station)
        if base in kept_back and base not in greeting.authorities:
            continue
        if room.has(station, *head):
            if base not in kept_back and room.standing(station).forked:
                lacking = {each for each in lacking if station_of(each) != station}  # it comes down only if it counts
                found.waiting |= set() if any(each.station == station for each in decided) else {WaitReason.FORK}
            continue
        if base in greeting.authorities:
            # A room that was restored from a backup has a new station, and has disowned the rest of the old one.
            found.room_went_back |= base == greeting.authorities[-1] or name in lacking
        elif name in refused or stations.code_of(base) in map(stations.code_of, greeting.authorities):
            found.stranded.append(name)
        else:
            found.to_send = True
        lacking.discard(name)
    found.to_fetch = bool(lacking)
    return found


def _set_aside(tx: Transaction, decided: list[Resolution]) -> list[SetAside]:
    """The room's decisions on all its tables come down, so only those on entries that are here concern this one."""
    seen = {each.about for each in decided}
    return [
        aside
        for entry in chain.room_entries(tx, SetAside)
        if isinstance(aside := entry.payload, SetAside)
        and seen.isdisjoint((aside.digest, entry.digest))
        and has_entry(tx, aside.station, aside.sequence, aside.digest)
    ]

"""Checking what no digest covers, and yet decides a hand's number, who may sign, or whose name is kept."""

import json
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection, select

from runtwice.books.entry import unseal
from runtwice.books.payloads import Erasure, StaffChange
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger.store import chain, private, stations
from runtwice.ledger.store.schema import entries, hands, patrons


def faults(tx: Connection) -> Iterator[Problem]:
    if not numbers_rightly(tx):
        yield Problem("hand-numbers", "Its count of hands is wrong, so it would repeat a number.", "this station")
    if not _knows_its_room(tx):
        yield Problem("enrolment-changed", "What it keeps about its room was changed.", "this station")
    for dispute in erased_yet_kept(tx):
        yield Problem("patron-kept", "The patron's details were erased, and are here again.", f"dispute {dispute}")
    if doubted := private.pins_not_as_set(tx):
        names = {each.person: each.name for each in chain.room_payloads(tx, StaffChange)}
        for person in doubted:
            yield Problem(
                "pin-changed", "The PIN is not the one that was set. Set it again.", names.get(person, person)
            )


def numbers_rightly(tx: Connection) -> bool:
    station, count = stations.local_value(tx, "station"), str(stations.local_value(tx, "hands"))
    if not (isinstance(station, str) and count.isdecimal()):
        return False
    code = stations.code_of(station)
    began_on = select(entries.c.station).where(entries.c.hand_id == hands.c.id).order_by(entries.c.position).limit(1)
    next_ones = select(began_on.scalar_subquery()).where(hands.c.number == f"{code}-{int(count) + 1}")
    # Only its own count: another station may have drawn the same code.
    found = filter(None, tx.scalars(next_ones.select_from(hands)))
    return not any(stations.is_room(tx) or stations.base_of(each) == station for each in found)


def _knows_its_room(tx: Connection) -> bool:
    """A table has both its room's address and that room's authority, or neither. A room is its own authority."""
    try:
        address, reach = (json.loads(stations.local_value(tx, name) or "{}") for name in ("room", "reach"))
    except ValueError:
        return False
    if not (isinstance(address, dict) and isinstance(reach, dict)):
        return False
    if stations.is_room(tx):
        return not address
    return tx.dialect.name == "sqlite" and bool(address) == bool(stations.authorities(tx))


def erased_yet_kept(tx: Connection) -> list[str]:
    """The ids of those disputes."""
    its_erasures = (entries.c.hand_id == patrons.c.hand_id) & (entries.c.kind == Erasure.kind)
    found = set()
    for dispute, body in tx.execute(select(patrons.c.dispute, entries.c.body).join(entries, its_erasures)):
        with suppress(RunTwiceError):  # the check of the chains names it
            if isinstance(erasure := unseal(body).payload, Erasure) and erasure.dispute == dispute:
                found.add(dispute)
    return sorted(found)

"""Floor calls that go ahead of the hands that wait, and the notices by which each end hears of the other at once.

A chain is sent and taken in from its start, which takes seconds after a long silence. So a table first shows the room
the hands that it calls about. That copy only rings the podium: an answer waits for the chain itself.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import timedelta

from sqlalchemy import Connection, exists, func, select

from runtwice.books.admission import Ground
from runtwice.books.entry import envelope_of, unseal
from runtwice.books.record import HandRecord, record_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.index import microseconds
from runtwice.ledger.store.schema import calls_ahead, claims, entries, inbox
from runtwice.ledger.sync import roster

PODIUM = "podium"  # the channel that a podium listens on. A table's is the name of its role
SIGN_IN_AGAIN = "sign in again"
_SHOWN_FOR = timedelta(minutes=1)  # if the chain never follows, as when the table dies while it sends
log = logging.getLogger(__name__)


def entries_of(table: Connection, hand_ids: Collection[str]) -> dict[str, bytes]:
    """The stored bytes of these hands' entries, by id."""
    found = table.execute(select(entries.c.id, entries.c.body).where(entries.c.hand_id.in_(hand_ids)))
    return {row.id: row.body for row in found}


def on_their_way(room: Connection) -> list[tuple[str, bytes]]:
    """The entries that were sent ahead and are not in the ledger yet, each with the role of its table."""
    ahead = calls_ahead.c
    is_taken_in = exists().where(entries.c.id.in_([ahead.id, ahead.digest]))  # the second, if it was set aside
    is_fresh = ahead.heard > microseconds(roster.server_time(room) - _SHOWN_FOR)
    is_in_line = ahead.digest.in_(select(inbox.c.digest).where(inbox.c.held.is_(None)))
    query = select(ahead.role, ahead.body).where(~is_taken_in, is_fresh | is_in_line).order_by(ahead.role, ahead.id)
    return [(role, body) for role, body in room.execute(query)]


def hands_ahead(room: Connection) -> Iterator[tuple[str, HandRecord]]:
    """Each hand that was sent ahead, as it will be once its chain is taken in, with the role of its table."""
    sent = defaultdict[str, list[bytes]](list)
    for role, body in on_their_way(room):
        sent[role].append(body)
    for role, bodies in sent.items():
        try:
            yield from [(role, record) for record in _checked(room, role, bodies)]
        except RunTwiceError:
            continue  # the inbox will say what is wrong with it
        except Exception:
            log.exception("RunTwice failed on a floor call, which waits for the inbox")


def _checked(room: Connection, role: str, bodies: list[bytes]) -> Iterator[HandRecord]:
    admission, by_hand = chain.admission(room, has_forks=False), defaultdict[str, list[bytes]](list)
    for body in sorted(bodies, key=lambda body: envelope_of(body).revision):
        by_hand[envelope_of(body).hand_id or ""].append(body)
    for hand_id, earlier in chain.as_written(room, by_hand).items():
        if earlier and stations.owner_of(room, earlier[0].station) != role:
            continue  # another table's hand has that id
        for body in by_hand[hand_id]:
            objection = admission.objection(entry := unseal(body), body, earlier)
            if objection is None or objection.ground is Ground.DOUBT:
                earlier.append(entry)
        if record := record_of(earlier):
            yield record


def tell_of_rulings(room: Connection, after: int) -> None:
    """Notifies each table about whose hands the room has written since that position, and the podiums, on commit."""
    written_on = select(entries.c.station).where(entries.c.position > after)
    notices = func.pg_notify(claims.c.role, ""), func.pg_notify(PODIUM, "")
    room.execute(select(*notices).where(claims.c.is_desk, claims.c.station.in_(written_on)))


def tell_to_sign_in_again(room: Connection, role: str) -> None:
    """Has a table hang up. A connection that it keeps for a floor call would outlive its password."""
    room.execute(select(func.pg_notify(role, SIGN_IN_AGAIN)))

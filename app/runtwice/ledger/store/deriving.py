"""Deriving again, after an upgrade, what an earlier version could not."""

from collections import Counter

import msgspec
from sqlalchemy import Connection, delete, exists, insert, select

from runtwice.books.entry import is_newer
from runtwice.books.outcome import outcome_of
from runtwice.books.payloads import Newer
from runtwice.books.record import PAID, HandRecord
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain
from runtwice.ledger.store.index import index_hands
from runtwice.ledger.store.schema import hands, newer_entries, outcomes


def derive_missing_outcomes(tx: Connection) -> None:
    """It leaves the listings and tags as they are, so that an upgrade hides no damage from `verify`."""
    lacking = select(hands.c.id, hands.c.key).where(
        hands.c.status.in_(PAID), ~exists().where(outcomes.c.key == hands.c.key)
    )
    last = 0
    while rows := tx.execute(lacking.where(hands.c.key > last).order_by(hands.c.key).limit(chain.BATCH)).all():
        keys, last = {row.id: row.key for row in rows}, rows[-1].key
        if found := list(filter(None, map(outcome_of, _readable(tx, list(keys))))):
            tx.execute(insert(outcomes), [{"key": keys[each.id], "body": msgspec.json.encode(each)} for each in found])


def _readable(tx: Connection, hand_ids: list[str]) -> list[HandRecord]:
    """A damaged hand must not keep the ledger from opening. `verify` names it."""
    try:
        return chain.hand_records(tx, hand_ids)
    except RunTwiceError:
        return [record for each in hand_ids for record in _readable(tx, [each])] if len(hand_ids) > 1 else []


def newer_by_station(tx: Connection) -> Counter[tuple[str, Newer]]:
    """How many entries wait for an upgrade."""
    rows = tx.execute(select(newer_entries.c.station, newer_entries.c.kind, newer_entries.c.version))
    return Counter((station, Newer(kind, version)) for station, kind, version in rows)


def kinds_now_known(tx: Connection) -> list[Newer]:
    """Those that were newer when they arrived, and that this version reads."""
    rows = tx.execute(select(newer_entries.c.kind, newer_entries.c.version).distinct())
    return [Newer(kind, version) for kind, version in rows if not is_newer(kind, version)]


def take_up_kinds_now_known(tx: Connection) -> None:
    for known in kinds_now_known(tx):
        these = newer_entries.c.kind == known.kind, newer_entries.c.version == known.version
        hand_ids = list(filter(None, tx.scalars(select(newer_entries.c.hand_id).where(*these).distinct())))
        for start in range(0, len(hand_ids), chain.BATCH):
            index_hands(tx, _readable(tx, hand_ids[start : start + chain.BATCH]))
        tx.execute(delete(newer_entries).where(*these))

"""Keeping the derived tables in step with the entries: each hand's listing, its tags and its outcome."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from runtwice.books.listing import Listing, listing_of, tags_of
from runtwice.books.outcome import outcome_of
from runtwice.books.record import Concern, HandRecord, Status
from runtwice.core.games import Game
from runtwice.ledger.store.schema import hands, outcomes, tags

# In the order of `Listing`'s fields.
LISTED = [column for column in hands.c if column.name != "key"]
NOT_COUNTED = -1  # in place of a total
_NAMES = [column.name for column in LISTED]
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_KEYS = select(hands.c.id, hands.c.key).where(hands.c.id.in_(bindparam("ids", expanding=True)))
_ADD_HAND, _ADD_OUTCOME = insert(hands).returning(hands.c.id, hands.c.key), insert(outcomes)


class DerivedRows(NamedTuple):
    """All that is derived from one hand's entries."""

    listed: tuple[Any, ...]  # its row of `hands`, less the key
    tags: set[tuple[str, int]]  # each with the hand's time
    outcome: bytes | None


def microseconds(moment: datetime) -> int:
    """SQLite has no type that keeps a time zone."""
    return (moment - _EPOCH) // _MICROSECOND


def moment_at(since_1970: int) -> datetime:
    return _EPOCH + since_1970 * _MICROSECOND


def derived_rows(record: HandRecord) -> DerivedRows:
    listing, outcome = listing_of(record), outcome_of(record)
    row = listing if listing.total is not None else listing._replace(total=NOT_COUNTED)
    id_, number, played_at, table, dealer, game, rules, currency, status, concerns, *figures = row
    time, words = (
        microseconds(played_at),
        (table, dealer, game.value, rules, currency, status.value, " ".join(concerns)),
    )
    tagged = {(tag, time) for tag in tags_of(record, listing)}
    return DerivedRows((id_, number, time, *words, *figures), tagged, msgspec.json.encode(outcome) if outcome else None)


def listing_from(row: Sequence[Any]) -> Listing:
    stored = Listing(*row)
    return stored._replace(
        played_at=moment_at(row[2]),
        total=None if stored.total == NOT_COUNTED else stored.total,
        game=Game(stored.game),
        status=Status(stored.status),
        concerns=tuple(map(Concern, str(stored.concerns).split())),
    )


def index_hands(tx: Connection, records: Sequence[HandRecord]) -> None:
    if not records:
        return
    derived = {record.id: derived_rows(record) for record in records}
    listed = {hand_id: dict(zip(_NAMES, rows.listed, strict=True)) for hand_id, rows in derived.items()}
    keys: dict[str, int] = {hand_id: key for hand_id, key in tx.execute(_KEYS, {"ids": list(derived)})}  # noqa: C416
    if keys:
        changed = [listed.pop(hand_id) | {"old_key": key} for hand_id, key in keys.items()]
        tx.execute(update(hands).where(hands.c.key == bindparam("old_key")), changed)
        for table in (tags, outcomes):
            tx.execute(delete(table).where(table.c.key.in_(keys.values())))
    if listed:
        keys.update((hand_id, key) for hand_id, key in tx.execute(_ADD_HAND, list(listed.values())))
    # Through the driver, since a hand has some twenty tags.
    places = "?, ?, ?" if tx.dialect.name == "sqlite" else "%s, %s, %s"
    tagged = [(*tag, keys[hand_id]) for hand_id, rows in derived.items() for tag in rows.tags]
    tx.exec_driver_sql(f"INSERT INTO tags (tag, played_at, key) VALUES ({places})", tagged)
    if paid := [{"key": keys[hand_id], "body": rows.outcome} for hand_id, rows in derived.items() if rows.outcome]:
        tx.execute(_ADD_OUTCOME, paid)

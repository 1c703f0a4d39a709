"""Keeping the search tables in step with the entries."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from runtwice.books.listing import Listing, listing_of
from runtwice.books.record import Concern, HandRecord, Status
from runtwice.core.games import Game
from runtwice.ledger.store.schema import hands, tags

# In the order of `Listing`'s fields.
LISTED = [column for column in hands.c if column.name != "key"]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def microseconds(moment: datetime) -> int:
    """SQLite has no type that keeps a time zone."""
    return (moment - _EPOCH) // _MICROSECOND


def row_of(listing: Listing) -> tuple[Any, ...]:
    id_, number, played_at, table, dealer, game, rules, currency, status, concerns, *figures = listing
    words = table, dealer, str(game), rules, currency, str(status), " ".join(concerns)
    return (id_, number, microseconds(played_at), *words, *figures)


def listing_from(row: Sequence[Any]) -> Listing:
    stored = Listing(*row)
    return stored._replace(
        played_at=_EPOCH + row[2] * _MICROSECOND,
        game=Game(stored.game),
        status=Status(stored.status),
        concerns=tuple(map(Concern, str(stored.concerns).split())),
    )


def index_hand(tx: Connection, record: HandRecord) -> None:
    listing, words = listing_of(record)
    values = {column.name: value for column, value in zip(LISTED, row_of(listing), strict=True)}
    key = tx.scalar(select(hands.c.key).where(hands.c.id == record.id))
    if key is None:
        key = tx.scalar(insert(hands).returning(hands.c.key), values)
    else:
        tx.execute(update(hands).where(hands.c.key == key), values)
        tx.execute(delete(tags).where(tags.c.key == key))
    tx.execute(insert(tags), [{"tag": word, "played_at": values["played_at"], "key": key} for word in words])

"""Finding hands. Every search walks an index that is already in time order, and stops when its page is full."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Select, exists, func, or_, select, tuple_

from runtwice.books.listing import Listing, Search, card_bits
from runtwice.ledger.index import LISTED, listing_from, microseconds
from runtwice.ledger.tables import hands, tags

_COMMON = 5_000  # a tag on this many hands is not counted further


def page(tx: Connection, search: Search, limit: int, after: Listing | None = None) -> list[Listing]:
    """Newest first. `after` is the last line of the page before."""
    return [listing_from(row) for row in tx.execute(_matching(tx, search, after).limit(limit))]


def every(tx: Connection, search: Search, *, oldest_first: bool = False) -> Iterator[Listing]:
    query = _matching(tx, search, oldest_first=oldest_first)
    yield from map(listing_from, tx.execute(query.execution_options(yield_per=500)))


def count(tx: Connection, search: Search) -> int:
    return tx.scalar(select(func.count()).select_from(_matching(tx, search).order_by(None).subquery())) or 0


def ids_called(tx: Connection, name: str) -> list[str]:
    """The hand with this id, else those with this number."""
    by_id = list(tx.scalars(select(hands.c.id).where(hands.c.id == name)))
    return by_id or list(tx.scalars(select(hands.c.id).where(hands.c.number == _as_number(name))))


def _as_number(name: str) -> str:
    """`k7fq 12` is `K7FQ-12`."""
    return "-".join(name.upper().lstrip("#").replace("-", " ").split())


def _matching(tx: Connection, search: Search, after: Listing | None = None, oldest_first: bool = False) -> Select[Any]:
    query = select(*LISTED)
    wanted = sorted(search.tags, key=lambda tag: _how_common(tx, tag)) if len(search.tags) > 1 else list(search.tags)
    walked = hands
    if search.number:
        query = query.where(or_(hands.c.id == search.number, hands.c.number == _as_number(search.number)))
    elif wanted:
        walked = tags
        query = query.join_from(tags, hands, tags.c.key == hands.c.key).where(tags.c.tag == wanted.pop(0))
    for tag in wanted:
        other = tags.alias()
        query = query.where(
            exists().where(other.c.tag == tag, other.c.played_at == walked.c.played_at, other.c.key == walked.c.key)
        )

    time, key = walked.c.played_at, walked.c.key
    if search.since:
        query = query.where(time >= microseconds(search.since))
    if search.until:
        query = query.where(time < microseconds(search.until))
    if search.least is not None:
        query = query.where(hands.c.total >= search.least)
    if search.most is not None:
        query = query.where(hands.c.total <= search.most)
    if bits := card_bits(search.cards):
        query = query.where(hands.c.cards.bitwise_and(bits) == bits)
    if after:
        last_key = tx.scalar(select(hands.c.key).where(hands.c.id == after.id))
        query = query.where(tuple_(time, key) < (microseconds(after.played_at), last_key))
    return query.order_by(time, key) if oldest_first else query.order_by(time.desc(), key.desc())


def _how_common(tx: Connection, tag: str) -> int:
    some = select(tags.c.key).where(tags.c.tag == tag).limit(_COMMON).subquery()
    return tx.scalar(select(func.count()).select_from(some)) or 0

"""Finding hands. A search walks an index that is already in time order if it can, and stops when its page is full."""

from collections.abc import Iterator
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Table, func, or_, select, tuple_

from runtwice.books.listing import ATTENTION, TIME_TO_DEAL, Listing, Search, card_bits
from runtwice.books.outcome import Outcome
from runtwice.books.record import PAID, Concern, HandRecord, Status
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.chain import BATCH, hand_records
from runtwice.ledger.store.index import LISTED, listing_from, microseconds
from runtwice.ledger.store.schema import hands, outcomes, tags

_OUTCOMES = msgspec.json.Decoder(Outcome)
_RECORDS_AT_ONCE = 100
_SAMPLE = 10_000  # hands
# Of the sample. Following a tag to its hand costs some forty times as much as passing over a hand in an index.
_RARE_TAG = 150
_RARE_FIGURES = 10


class _Lead(Enum):
    TIME = auto()
    FIGURES = auto()  # totals and cards: the few hands that fit are found first, and then put in order


def page(tx: Connection, search: Search, limit: int, after: Listing | None = None) -> list[Listing]:
    """Newest first. `after` is the last line of the page before."""
    return [listing_from(row) for row in tx.execute(_matching(tx, search, after).limit(limit))]


def every(tx: Connection, search: Search) -> Iterator[Listing]:
    yield from map(listing_from, tx.execute(_matching(tx, search).execution_options(yield_per=BATCH)))


def every_record(tx: Connection, search: Search) -> Iterator[HandRecord]:
    """Oldest first."""
    query = _matching(tx, search, oldest_first=True).with_only_columns(hands.c.id)
    for hand_ids in tx.scalars(query.execution_options(yield_per=_RECORDS_AT_ONCE)).partitions():
        yield from hand_records(tx, hand_ids)


def every_outcome(tx: Connection, search: Search) -> Iterator[Outcome | Status]:
    """Newest first. A hand that is not paid comes as its status."""
    its_outcome = select(outcomes.c.body).where(outcomes.c.key == hands.c.key).scalar_subquery()
    query = _matching(tx, search).with_only_columns(hands.c.number, hands.c.status, its_outcome)
    for number, status, body in tx.execute(query.execution_options(yield_per=BATCH)):
        try:
            yield _OUTCOMES.decode(body or b"") if status in PAID else Status(status)
        except msgspec.DecodeError:
            raise RunTwiceError(
                "ledger-damaged", "Its figures are missing. Run: runtwice verify", f"hand {number}"
            ) from None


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
    lead = _lead(tx, search)
    walked = tags if isinstance(lead, str) else hands
    if search.number:
        query = query.where(or_(hands.c.id == search.number, hands.c.number == _as_number(search.number)))
    elif isinstance(lead, str):
        query = query.join_from(tags, hands, tags.c.key == hands.c.key).where(tags.c.tag == lead)
    elif lead is _Lead.FIGURES:
        same = hands.alias()
        query = query.where(hands.c.key.in_(select(same.c.key).where(*_figures(search, same.c.total, same.c.cards))))
    # Adding nothing keeps the database from the index of totals, which is not in time order.
    figures = list(_figures(search, hands.c.total + 0, hands.c.cards))
    # Figures are the cheaper test, so with any, only the hands that pass it have their other tags looked up.
    looked_up = hands if figures else walked
    query = query.where(*figures, *(_has_tag(looked_up, tag) for tag in sorted(search.tags - {lead})))

    if {ATTENTION, Concern.UNFINISHED} & {*search.statuses}:
        query = query.where(~_still_being_dealt())

    key = walked.c.key
    time = walked.c.played_at + 0 if lead is _Lead.FIGURES else walked.c.played_at
    query = query.where(*_period(search, time))
    if after:
        last_key = tx.scalar(select(hands.c.key).where(hands.c.id == after.id))
        query = query.where(tuple_(time, key) < (microseconds(after.played_at), last_key))
    return query.order_by(time, key) if oldest_first else query.order_by(time.desc(), key.desc())


def _still_being_dealt() -> ColumnElement[bool]:
    """It is asked here, and not kept in the index, because no entry is written when the time runs out."""
    now = datetime.now(UTC)
    lately = hands.c.played_at.between(microseconds(now - TIME_TO_DEAL), microseconds(now + TIME_TO_DEAL))
    return lately & (hands.c.concerns == Concern.UNFINISHED.value)


def _has_tag(row: Table, tag: str) -> ColumnElement[bool]:
    """PostgreSQL would make EXISTS a join, guess that next to nothing passes it, and so read every hand."""
    other = tags.alias()
    same = other.c.tag == tag, other.c.played_at == row.c.played_at, other.c.key == row.c.key
    return select(other.c.key).where(*same).scalar_subquery().is_not(None)


def _period(search: Search, time: ColumnElement[int]) -> Iterator[ColumnElement[bool]]:
    if search.since:
        yield time >= microseconds(search.since)
    if search.until:
        yield time < microseconds(search.until)


def _figures(search: Search, total: ColumnElement[int], cards: ColumnElement[int]) -> Iterator[ColumnElement[bool]]:
    if search.least is not None:
        yield total >= search.least
    if search.most is not None:
        yield total.between(0, search.most)  # an uncounted hand has no total
    if bits := card_bits(search.cards):
        yield cards.bitwise_and(bits) == bits


def _lead(tx: Connection, search: Search) -> str | _Lead:
    """The tag, or the index, that leads to the fewest hands. It is judged by the newest hands of the period."""
    figures = list(_figures(search, hands.c.total + 0, hands.c.cards))
    if search.number or (not figures and len(search.tags) < 2):
        return _Lead.TIME if search.number else next(iter(search.tags), _Lead.TIME)
    newest = select(hands.c.played_at).where(*_period(search, hands.c.played_at)).order_by(hands.c.played_at.desc())
    start = tx.scalar(newest.offset(_SAMPLE).limit(1))

    def how_many(time: ColumnElement[int], *wanted: ColumnElement[bool]) -> int:
        sampled = [] if start is None else [time >= start]
        return tx.scalar(select(func.count()).where(*wanted, *_period(search, time), *sampled)) or 0

    tagged, rarest = min(((how_many(tags.c.played_at, tags.c.tag == tag), tag) for tag in search.tags), default=(0, ""))
    fitting = how_many(hands.c.played_at, *figures) if figures else _SAMPLE
    if rarest and (not figures or tagged <= max(_RARE_TAG, fitting)):
        return rarest
    return _Lead.FIGURES if start is not None and fitting < _RARE_FIGURES else _Lead.TIME

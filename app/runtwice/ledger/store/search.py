"""Finding hands. A search walks an index that is already in time order if it can, and stops when its page is full."""

from collections.abc import Iterator
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Table, any_, func, or_, select, tuple_

from runtwice.books.listing import (
    ATTENTION,
    NAME_TAG,
    TIME_TO_DEAL,
    Listing,
    Search,
    amount_tag,
    card_bits,
    within_a_tenth,
)
from runtwice.books.outcome import Outcome
from runtwice.books.record import PAID, Concern, HandRecord, Status
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.chain import BATCH, hand_records
from runtwice.ledger.store.index import LISTED, listing_from, microseconds
from runtwice.ledger.store.schema import hands, is_sqlite, known_names, outcomes, tags

_OUTCOMES = msgspec.json.Decoder(Outcome)
_RECORDS_AT_ONCE = 100
_SAMPLE = 10_000  # hands
# Of the sample. Following a tag to its hand costs some forty times as much as passing over a hand in an index.
_RARE_TAG = 150
_RARE_FIGURES = 10
_A_PAGE = 50


class _Lead(Enum):
    TIME = auto()
    FIGURES = auto()  # totals and cards: the few hands that fit are found first, and then put in order


class _Likeness(NamedTuple):
    """A part of a name, or about an amount. Many tags answer to it, so no index has its hands in time order."""

    of_a_hand: ColumnElement[bool]
    of_a_tag: ColumnElement[bool]


def page(tx: Connection, search: Search, limit: int, after: Listing | None = None) -> list[Listing]:
    """One page of the hands found, newest first. `after` is the last line of the page before."""
    return [listing_from(row) for row in tx.execute(_matching(tx, search, after).limit(limit))]


def every(tx: Connection, search: Search) -> Iterator[Listing]:
    yield from map(listing_from, tx.execute(_matching(tx, search).execution_options(yield_per=BATCH)))


def every_record(tx: Connection, search: Search) -> Iterator[HandRecord]:
    """Every hand found, read whole, oldest first."""
    query = _matching(tx, search, oldest_first=True).with_only_columns(hands.c.id)
    for hand_ids in tx.scalars(query.execution_options(yield_per=_RECORDS_AT_ONCE)).partitions():
        yield from hand_records(tx, hand_ids)


def every_outcome(tx: Connection, search: Search) -> Iterator[Outcome | Status]:
    """The outcome of every hand found, newest first. For one that is not paid, only its status."""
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
    """The id of the hand with this id, or else of those with this number."""
    by_id = list(tx.scalars(select(hands.c.id).where(hands.c.id == name)))
    return by_id or list(tx.scalars(select(hands.c.id).where(hands.c.number == _as_number(name))))


def _as_number(name: str) -> str:
    """`k7fq 12` is `K7FQ-12`."""
    return "-".join(name.upper().lstrip("#").replace("-", " ").split())


def _matching(tx: Connection, search: Search, after: Listing | None = None, oldest_first: bool = False) -> Select[Any]:
    query = select(*LISTED)
    likenesses = list(_likenesses(search))
    lead = _lead(tx, search, likenesses)
    walked, led_by = (tags, lead) if isinstance(lead, str) else (hands, None)
    if search.number:
        query = query.where(or_(hands.c.id == search.number, hands.c.number == _as_number(search.number)))
    elif isinstance(lead, str):
        query = query.join_from(tags, hands, tags.c.key == hands.c.key).where(tags.c.tag == lead)
    elif lead is _Lead.FIGURES:
        same = hands.alias()
        query = query.where(hands.c.key.in_(select(same.c.key).where(*_figures(search, same.c.total, same.c.cards))))
    elif isinstance(lead, _Likeness):
        query = query.where(_at_the_times_of(tx, lead, search))
    # Adding nothing keeps the database from the index of totals, which is not in time order.
    figures = list(_figures(search, hands.c.total + 0, hands.c.cards))
    # Figures are the cheaper test, so with any, only the hands that pass it have their other tags looked up.
    looked_up = hands if figures else walked
    query = query.where(*figures, *(_has_tag(looked_up, tag) for tag in sorted(search.tags) if tag != led_by))
    query = query.where(*(each.of_a_hand for each in likenesses))

    if {ATTENTION, Concern.UNFINISHED} & {*search.statuses}:
        query = query.where(~_still_being_dealt())

    key = walked.c.key
    time = walked.c.played_at + 0 if lead is _Lead.FIGURES else walked.c.played_at
    query = query.where(*_period(search, time))
    if after:
        last_key = tx.scalar(select(hands.c.key).where(hands.c.id == after.id))
        query = query.where(tuple_(time, key) < (microseconds(after.played_at), last_key))
    return query.order_by(time, key) if oldest_first else query.order_by(time.desc(), key.desc())


def _likenesses(search: Search) -> Iterator[_Likeness]:
    for part in search.name_parts:
        having_it = select(NAME_TAG + known_names.c.name).where(known_names.c.name.contains(part, autoescape=True))
        yield _Likeness(hands.c.names.contains(part, autoescape=True), tags.c.tag.in_(having_it))
    if search.about is not None:
        least, most = map(amount_tag, within_a_tenth(search.about))
        other = tags.alias()
        its_own = select(other.c.key).where(other.c.key == hands.c.key, other.c.tag.between(least, most))
        yield _Likeness(its_own.limit(1).scalar_subquery().is_not(None), tags.c.tag.between(least, most))


def _at_the_times_of(tx: Connection, likeness: _Likeness, search: Search) -> ColumnElement[bool]:
    """Matches the hands played when one that fits was. The database sorts those times, and reads only a page."""
    times = select(tags.c.played_at).where(likeness.of_a_tag, *_period(search, tags.c.played_at))
    if is_sqlite(tx):
        return hands.c.played_at.in_(times)
    return hands.c.played_at == any_(func.array(times.scalar_subquery()))  # PostgreSQL would make IN a join


def _still_being_dealt() -> ColumnElement[bool]:
    """Matches a hand agreed in the last few minutes. No tag can say so: nothing is written when the time runs out."""
    now = datetime.now(UTC)
    lately = hands.c.played_at.between(microseconds(now - TIME_TO_DEAL), microseconds(now + TIME_TO_DEAL))
    return lately & (hands.c.concerns == Concern.UNFINISHED.value)


def _has_tag(row: Table, tag: str) -> ColumnElement[bool]:
    """Matches a row with this tag. PostgreSQL would make EXISTS a join, and then read every hand."""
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


def _lead(tx: Connection, search: Search, likenesses: list[_Likeness]) -> str | _Likeness | _Lead:
    """The tag, or the index, that leads to the fewest hands. It is judged by the newest hands of the period."""
    figures = list(_figures(search, hands.c.total + 0, hands.c.cards))
    if search.number or (not figures and not likenesses and len(search.tags) < 2):
        return _Lead.TIME if search.number else next(iter(search.tags), _Lead.TIME)
    newest = select(hands.c.played_at).where(*_period(search, hands.c.played_at)).order_by(hands.c.played_at.desc())
    start = tx.scalar(newest.offset(_SAMPLE).limit(1))

    def how_many(time: ColumnElement[int], *wanted: ColumnElement[bool], most: int | None = None) -> int:
        sampled = [] if start is None else [time >= start]
        found = select(time).where(*wanted, *_period(search, time), *sampled).limit(most)
        return tx.scalar(select(func.count()).select_from(found.subquery())) or 0

    tagged, rarest = min(((how_many(tags.c.played_at, tags.c.tag == tag), tag) for tag in search.tags), default=(0, ""))
    fitting = how_many(hands.c.played_at, *figures) if figures else _SAMPLE
    if likenesses and start is not None:
        alike = [each.of_a_hand for each in likenesses]
        together = how_many(hands.c.played_at, *figures, *alike, most=_A_PAGE)
        # The rarer the hands that fit everything, the further a walk goes, and the more it pays to sort instead.
        most = min(_A_PAGE**2 // max(together, 2), fitting + 1, tagged + 1 if rarest else _SAMPLE)
        alone = len(alike) == 1 and not figures
        counts = [together if alone else how_many(hands.c.played_at, each, most=most) for each in alike]
        if min(counts) < most:
            return likenesses[counts.index(min(counts))]
    if rarest and (not figures or tagged <= max(_RARE_TAG, fitting)):
        return rarest
    return _Lead.FIGURES if start is not None and fitting < _RARE_FIGURES else _Lead.TIME

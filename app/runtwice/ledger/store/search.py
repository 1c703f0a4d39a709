"""Finding hands. A search walks an index that is already in time order if it can, and stops when its page is full."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from functools import cache, cached_property, reduce
from math import ceil
from operator import add
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    Table,
    any_,
    case,
    false,
    func,
    or_,
    select,
    tuple_,
)

from runtwice.books.listing import (
    AMOUNT_TAG,
    ATTENTION,
    NAME_TAG,
    TIME_TO_DEAL,
    WORD_TAGS,
    Listing,
    Search,
    amount_tag,
    facts_of,
    parts_of_names,
    run_together,
)
from runtwice.books.outcome import Outcome
from runtwice.books.recollection import (
    NO_CARDS,
    Doubt,
    Recollection,
    Spellings,
    card_bits,
    within_a_quarter,
    within_a_tenth,
)
from runtwice.books.record import PAID, Concern, HandRecord, Status
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.chain import BATCH, hand_records
from runtwice.ledger.store.index import LISTED, NOT_COUNTED, listing_from, microseconds, moment_at
from runtwice.ledger.store.schema import StoredRow, hands, is_sqlite, known_names, outcomes, tags

_OUTCOMES = msgspec.json.Decoder(Outcome)
_RECORDS_AT_ONCE = 100
_SAMPLE = 10_000  # hands
# Of the sample. Following a tag to its hand costs some forty times as much as passing over a hand in an index.
_RARE_TAG = 150
_RARE_FIGURES = 10
_A_PAGE = 50
NEAR_AMONG = 5_000  # the latest hands of the period, among which near matches are looked for
_MOST_NEAR = 60
# Hands are ranked so many at a time, from the newest. Around a moment, they must reach back past it.
_RANKED_TOGETHER, _RANKED_AROUND_A_MOMENT = 60, 300
_ENOUGH_TO_DOUBT_ONE = 3  # things remembered


class _Lead(Enum):
    TIME = auto()
    FIGURES = auto()  # totals and cards: the few hands that fit are found first, and then put in order


class _Likeness(NamedTuple):
    """A part of a name, or about an amount. Many tags answer to it, so no index has its hands in time order."""

    of_a_hand: ColumnElement[bool]
    of_a_tag: ColumnElement[bool]


class Match(NamedTuple):
    """A hand that a ranked search found."""

    hand: Listing
    doubts: tuple[Doubt, ...]  # none for a full match
    amount: Cents | None = None  # its nearest to the one that is remembered


def page(tx: Connection, search: Search, limit: int, after: Listing | None = None) -> list[Listing]:
    """One page of the hands found, newest first. `after` is the last line of the page before."""
    return [listing_from(row) for row in tx.execute(_matching(tx, search, after).limit(limit))]


def ranked(tx: Connection, search: Search, most: int | None = None) -> Iterator[Match]:
    """At least the `most` best hands: those that fit all that is remembered, and then the near matches."""
    remembered, names, found = search.remembered, _Names(tx), set[str]()
    together = _RANKED_AROUND_A_MOMENT if remembered.when and remembered.when.is_a_moment else _RANKED_TOGETHER
    query = _matching(tx, search, names=names).limit(None if most is None else ceil(most / together) * together)
    rows = tx.execute(query.execution_options(yield_per=BATCH) if most is None or most > BATCH else query)
    if remembered == Recollection():
        yield from (Match(listing_from(row), ()) for row in rows)
        return
    for some in rows.partitions(together):
        found.update(row.id for row in some)
        yield from _in_order(tx, remembered, some)
    if most is None or len(found) < most:
        yield from _near_matches(tx, search, names, found)


def latest_part(tx: Connection, search: Search) -> Search | None:
    """The same search among the latest hands alone, which is quick whatever it asks. None if those are all it has."""
    start = None if search.number else _time_of_latest(tx, search, NEAR_AMONG)
    return None if start is None else replace(search, since=moment_at(start))


def _near_matches(tx: Connection, search: Search, names: "_Names", found: Collection[str]) -> list[Match]:
    """The hands that come near everything remembered. If there is nothing else, one of several things may be wrong."""
    remembered, when = search.remembered, search.remembered.when
    until = min(filter(None, [search.until, when and when.until + when.margin]), default=None)
    period = replace(search, until=until, remembered=Recollection())
    start = _time_of_latest(tx, period, NEAR_AMONG) or 0
    recent = _matching(tx, replace(period, since=max(filter(None, [search.since, moment_at(start)]))))
    near = list(_nearly(remembered, names, start))
    query = recent.where(*near).limit(len(found) + 2 * _MOST_NEAR)
    rows = [row for row in tx.execute(query) if row.id not in found]
    if not (rows or found) and len(near) >= _ENOUGH_TO_DOUBT_ONE:
        all_but_one = reduce(add, (case((each, 0), else_=1) for each in near)) <= 1
        rows = list(tx.execute(recent.where(all_but_one).limit(_MOST_NEAR)))
    return _in_order(tx, remembered, rows)[:_MOST_NEAR]


def _nearly(remembered: Recollection, names: "_Names", start: int) -> Iterator[ColumnElement[bool]]:
    """For each thing remembered, a condition that a hand fits it or comes near. The cheapest to test come first."""
    if when := remembered.when:
        since, until = microseconds(when.since - when.margin), microseconds(when.until + when.margin)
        if repeats := when.repeats and when.repeats // timedelta(microseconds=1):
            yield (hands.c.played_at + (repeats - since % repeats)) % repeats <= until - since
        else:
            yield hands.c.played_at.between(since, until)
    for trait in remembered.traits:
        yield hands.c.traits.bitwise_and(trait.bit | trait.near) != 0
    if cards := card_bits(remembered.cards):
        yield (hands.c.cards.bitwise_and(cards) == cards) | (hands.c.traits.bitwise_and(NO_CARDS) != 0)
    for part in remembered.names:
        spelt_nearly = tags.c.tag.in_(names.tags_like(part)), tags.c.played_at >= start
        yield hands.c.names.contains(part, autoescape=True) | hands.c.key.in_(select(tags.c.key).where(*spelt_nearly))
    if remembered.about is not None:
        yield (hands.c.total == NOT_COUNTED) | _about(*within_a_quarter(remembered.about)).of_a_hand


def _in_order(tx: Connection, remembered: Recollection, rows: Sequence[StoredRow]) -> list[Match]:
    """The nearest first. Those that are as near as each other stay newest first."""
    listings, tagged = list(map(listing_from, rows)), defaultdict[str, list[str]](list)
    if marks := [*(WORD_TAGS if remembered.names else ()), *([] if remembered.about is None else [AMOUNT_TAG])]:
        theirs = select(hands.c.id, tags.c.tag).join_from(hands, tags, tags.c.key == hands.c.key)
        theirs = theirs.where(func.substr(tags.c.tag, 1, 2).in_(marks))
        for hand_id, tag in tx.execute(theirs.where(hands.c.id.in_([each.id for each in listings]))).all():
            tagged[hand_id].append(tag)
    distances = {}
    for hand in listings:
        distance, doubts = remembered.nearness(facts := facts_of(hand, tagged[hand.id]))
        distances[Match(hand, doubts, facts.amount_nearest(remembered.about))] = distance
    return sorted(distances, key=distances.__getitem__)


class _Names:
    """The ledger's names, for one search. Each question reads them all, so it is asked only once."""

    def __init__(self, tx: Connection) -> None:
        self._tx = tx
        self.tags_like = cache(self._tags_like)

    def likeness(self, part: str) -> _Likeness:
        """The names that have this part in them, or if none has, those that are spelt nearly like it."""
        if self._tx.scalar(_names_with(part).limit(1)):
            return _part_of_a_name(part)
        near, other = self.tags_like(part), tags.alias()
        its_own = select(other.c.key).where(other.c.key == hands.c.key, other.c.tag.in_(near)).limit(1)
        # The first test is only the cheaper way to pass over most hands.
        may_be = or_(false(), *(hands.c.names.contains(word) for word in {run_together(tag[2:]) for tag in near}))
        return _Likeness(may_be & its_own.scalar_subquery().is_not(None), tags.c.tag.in_(near))

    def _tags_like(self, part: str) -> list[str]:
        return [mark + word for word in self._spellings.like(part) for mark in WORD_TAGS]

    @cached_property
    def _spellings(self) -> Spellings:
        joined = select(func.aggregate_strings(known_names.c.name, " ")).where(known_names.c.mark.in_(WORD_TAGS))
        return Spellings((self._tx.scalar(joined) or "").split())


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


def _matching(
    tx: Connection,
    search: Search,
    after: Listing | None = None,
    oldest_first: bool = False,
    names: _Names | None = None,
) -> Select[Any]:
    query = select(*LISTED).where(*([hands.c.id.in_(search.ids)] if search.ids else []))
    likenesses = list(_likenesses(search, names or _Names(tx)))
    lead = _lead(tx, search, likenesses)
    walked, led_by = (tags, lead) if isinstance(lead, str) else (hands, None)
    if search.number:
        query = query.where(or_(hands.c.id == search.number, hands.c.number == _as_number(search.number)))
    elif isinstance(lead, str):
        query = query.join_from(tags, hands, tags.c.key == hands.c.key).where(tags.c.tag == lead)
    elif lead is _Lead.FIGURES:
        same = hands.alias()
        query = query.where(hands.c.key.in_(select(same.c.key).where(*_figures(search, same, same.c.total))))
    elif isinstance(lead, _Likeness):
        query = query.where(_at_the_times_of(tx, lead, search))
    # Adding nothing keeps the database from the index of totals, which is not in time order.
    figures = list(_figures(search, hands, hands.c.total + 0))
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


def _likenesses(search: Search, names: _Names) -> Iterator[_Likeness]:
    yield from map(_part_of_a_name, parts_of_names(search.like))
    yield from map(names.likeness, search.remembered.names)
    for about in (search.about, search.remembered.about):
        if about is not None:
            yield _about(*within_a_tenth(about))


def _part_of_a_name(part: str) -> _Likeness:
    return _Likeness(hands.c.names.contains(part, autoescape=True), tags.c.tag.in_(_names_with(part)))


def _names_with(part: str) -> Select[str]:
    having_it = known_names.c.mark == NAME_TAG, known_names.c.name.contains(part, autoescape=True)
    return select(NAME_TAG + known_names.c.name).where(*having_it)


def _about(least: Cents, most: Cents) -> _Likeness:
    other, bounds = tags.alias(), (amount_tag(least), amount_tag(most))
    its_own = select(other.c.key).where(other.c.key == hands.c.key, other.c.tag.between(*bounds))
    return _Likeness(its_own.limit(1).scalar_subquery().is_not(None), tags.c.tag.between(*bounds))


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
    if when := search.remembered.when:
        yield (time >= microseconds(when.since)) & (time < microseconds(when.until))


def _figures(search: Search, row: FromClause, total: ColumnElement[int]) -> Iterator[ColumnElement[bool]]:
    if search.least is not None:
        yield total >= search.least
    if search.most is not None:
        yield total.between(0, search.most)  # an uncounted hand has no total
    if bits := card_bits([*search.cards, *search.remembered.cards]):
        yield row.c.cards.bitwise_and(bits) == bits
    if bits := sum({each.bit for each in search.remembered.traits}):
        yield row.c.traits.bitwise_and(bits) == bits


def _time_of_latest(tx: Connection, search: Search, hands_back: int) -> int | None:
    """When the hand was played that is so far back from the period's end. None if the period has fewer."""
    newest = select(hands.c.played_at).where(*_period(search, hands.c.played_at)).order_by(hands.c.played_at.desc())
    found: int | None = tx.scalar(newest.offset(hands_back).limit(1))
    return found


def _lead(tx: Connection, search: Search, likenesses: list[_Likeness]) -> str | _Likeness | _Lead:
    """The tag, or the index, that leads to the fewest hands. It is judged by the newest hands of the period."""
    figures = list(_figures(search, hands, hands.c.total + 0))
    if search.number or (not figures and not likenesses and len(search.tags) < 2):
        return _Lead.TIME if search.number else next(iter(search.tags), _Lead.TIME)
    start = _time_of_latest(tx, search, _SAMPLE)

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

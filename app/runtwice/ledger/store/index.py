"""Keeping the derived tables in step with the entries: each hand's listing, its tags and its outcome."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, except_, func, select, update

from runtwice.books.listing import NAME_TAG, WORD_TAGS, Listing, Player, listing_of, tags_of
from runtwice.books.outcome import outcome_of
from runtwice.books.record import Concern, HandRecord, Status
from runtwice.core.problems import Problem
from runtwice.ledger.store.schema import hands, insert_rows, known_names, outcomes, tags

# In the order of `Listing`'s fields.
LISTED = [column for column in hands.c if column.name != "key"]
NOT_COUNTED = -1  # in place of a total
_OF_NAMES = NAME_TAG, *WORD_TAGS
_NAMES = [column.name for column in LISTED]
_PLAYERS = msgspec.json.Decoder(tuple[Player, ...])
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_KEYS = select(hands.c.id, hands.c.key).where(hands.c.id.in_(bindparam("ids", expanding=True)))


class DerivedRows(NamedTuple):
    """All that is derived from one hand's entries."""

    listed: tuple[Any, ...]  # its row of `hands`, less the key
    tags: set[tuple[str, int]]  # each with the hand's time
    outcome: bytes | None


def microseconds(moment: datetime) -> int:
    """A time as it is stored, in microseconds since 1970. SQLite has no type that keeps a time zone."""
    return (moment - _EPOCH) // _MICROSECOND


def moment_at(since_1970: int) -> datetime:
    return _EPOCH + since_1970 * _MICROSECOND


def derived_rows(record: HandRecord) -> DerivedRows:
    listing, outcome = listing_of(record), outcome_of(record)
    row = listing if listing.total is not None else listing._replace(total=NOT_COUNTED)
    id_, number, played_at, table, dealer, game, rules, currency, status, concerns, *figures, players, names = row
    time = microseconds(played_at)
    words = table, dealer, game, rules, currency, str(status), " ".join(concerns)
    tagged = {(tag, time) for tag in tags_of(record, listing)}
    listed = id_, number, time, *words, *figures, msgspec.json.encode(players).decode(), names
    return DerivedRows(listed, tagged, msgspec.json.encode(outcome) if outcome else None)


def listing_from(row: Sequence[Any]) -> Listing:
    stored = Listing(*row)
    return stored._replace(
        played_at=moment_at(row[2]),
        total=None if stored.total == NOT_COUNTED else stored.total,
        status=Status(stored.status),
        concerns=tuple(map(Concern, str(stored.concerns).split())),
        players=_PLAYERS.decode(str(stored.players)),
    )


def index_hands(tx: Connection, records: Sequence[HandRecord]) -> None:
    """Writes each hand's derived rows, in place of any that it had. A hand keeps its key."""
    if not records:
        return
    derived = {record.id: derived_rows(record) for record in records}
    keys = _keys_of(tx, derived)
    if keys:
        changed = [dict(zip(_NAMES, derived[each].listed, strict=True), old_key=key) for each, key in keys.items()]
        tx.execute(update(hands).where(hands.c.key == bindparam("old_key")), changed)
        for table in (tags, outcomes):
            tx.execute(delete(table).where(table.c.key.in_(keys.values())))
    if new := [rows.listed for hand_id, rows in derived.items() if hand_id not in keys]:
        insert_rows(tx, hands, _NAMES, new)
        keys = _keys_of(tx, derived)
    keyed = [(keys[hand_id], rows) for hand_id, rows in derived.items()]
    tagged = [(tag, time, key) for key, rows in keyed for tag, time in rows.tags]
    insert_rows(tx, tags, ("tag", "played_at", "key"), tagged)
    names = {(tag[:2], tag[2:]) for tag, _time, _key in tagged if tag.startswith(_OF_NAMES)}
    insert_rows(tx, known_names, ("mark", "name"), sorted(names), "ON CONFLICT DO NOTHING")
    if any(record.erased_seats for record in records):
        has_a_hand = select(tags.c.key).where(tags.c.tag == known_names.c.mark + known_names.c.name).exists()
        tx.execute(delete(known_names).where(~has_a_hand))
    insert_rows(tx, outcomes, ("key", "body"), [(key, rows.outcome) for key, rows in keyed if rows.outcome])


def _keys_of(tx: Connection, hand_ids: Iterable[str]) -> dict[str, int]:
    return dict(map(tuple, tx.execute(_KEYS, {"ids": list(hand_ids)}).all()))


def unknown_names(tx: Connection) -> Iterator[Problem]:
    """The names that a hand has and a search would miss. A name too many finds nothing, so it is no fault."""
    tagged = select(tags.c.tag).where(func.substr(tags.c.tag, 1, 2).in_(_OF_NAMES))
    missing = tx.scalars(except_(tagged, select(known_names.c.mark + known_names.c.name)))
    for name in dict.fromkeys(tag[2:] for tag in missing):
        yield Problem("search-table", "It is missing from the search table.", f"name {name}")

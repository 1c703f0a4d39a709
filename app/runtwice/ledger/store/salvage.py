"""Reading what can still be read of a ledger that may be damaged, and making its derived tables again from that."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress

from sqlalchemy import Connection, Executable, Table, bindparam, delete, func, select, update
from sqlalchemy.exc import DBAPIError

from runtwice.books.entry import Placed
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain
from runtwice.ledger.store.calendars import PastCalendars
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.index import index_hands
from runtwice.ledger.store.journal import JournalRow, replayed
from runtwice.ledger.store.schema import StoredRow, entries, insert_rows, is_sqlite, journal, metadata

_DERIVED = ("hands", "tags", "known_names", "outcomes", "journal")
DERIVED = [table for table in metadata.sorted_tables if table.name in _DERIVED]
ORIGINALS = [table for table in metadata.sorted_tables if table.name not in _DERIVED]  # nothing can make these again
_AT_ONCE = 500
_LONGEST_GAP = 2_000  # rows that cannot be read, after which the rest is given up


@contextmanager
def without_indexes(ledger: Ledger) -> Iterator[Connection]:
    """A view of the ledger in which the original tables are read straight through."""
    with ledger.reading() as tx:
        if is_sqlite(tx):
            for name in (table.name for table in ORIGINALS):  # each hides its table, until the transaction ends
                tx.exec_driver_sql(f"CREATE TEMP VIEW {name} AS SELECT * FROM main.{name} NOT INDEXED")
        else:
            use_indexes(tx, False)
        yield tx


def rows_or_none(tx: Connection, query: Executable) -> list[StoredRow] | None:
    """A query's rows, or None if damage keeps the database from answering."""
    try:
        with nullcontext() if is_sqlite(tx) else tx.begin_nested():
            return list(tx.execute(query))
    except DBAPIError as error:
        if error.connection_invalidated:
            raise
        return None


def readable_rows(tx: Connection, table: Table, *columns: str) -> Iterator[list[StoredRow] | None]:
    """Some rows at a time, by their position, which comes first in each. None stands for a damaged stretch."""
    position = table.c.position
    query = select(position, *table.c[columns])
    after = last_read = 0
    while after - last_read < _LONGEST_GAP:
        rows = rows_or_none(tx, query.where(position > after).order_by(position).limit(_AT_ONCE))
        if rows is None:
            yield None
            singly = (rows_or_none(tx, query.where(position == after + 1 + step)) for step in range(_AT_ONCE))
            rows, after = [found[0] for found in singly if found], after + _AT_ONCE
        elif rows and rows[-1].position > after:
            after = rows[-1].position
        else:
            return
        last_read = rows[-1].position if rows else last_read
        yield rows


def use_indexes(tx: Connection, use: bool) -> None:
    """Has PostgreSQL read by its indexes alone, or without them, until the transaction ends."""
    plans = {"indexscan": use, "indexonlyscan": use, "bitmapscan": False, "seqscan": not use, "sort": not use}
    tx.exec_driver_sql("; ".join(f"SET LOCAL enable_{plan} = {on}" for plan, on in plans.items()))


def derive_again(tx: Connection) -> None:
    """Makes every hand's derived rows again. A damaged or lost hand keeps its own, so that `verify` names it."""
    past = PastCalendars(tx)
    for some in every_hand(tx):
        _derive(tx, some, past)


def derive_hands_again(tx: Connection, hand_ids: Collection[str]) -> None:
    _derive(tx, _entries_by_hand(tx, hand_ids), PastCalendars(tx))


def every_hand(tx: Connection) -> Iterator[dict[str, dict[int, bytes]]]:
    """Some hands at a time, in the order in which they came. Each has its entries by position."""
    first = func.min(entries.c.position)
    hand_ids = select(entries.c.hand_id).where(entries.c.hand_id.is_not(None)).group_by(entries.c.hand_id)
    for some in tx.scalars(hand_ids.order_by(first).execution_options(yield_per=chain.BATCH)).partitions():
        yield _entries_by_hand(tx, some)


def _entries_by_hand(tx: Connection, hand_ids: Collection[str]) -> dict[str, dict[int, bytes]]:
    query = select(entries.c.hand_id, entries.c.position, entries.c.body).where(entries.c.hand_id.in_(hand_ids))
    bodies: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
    for hand_id, position, body in sorted(tx.execute(query), key=lambda row: row.position):
        bodies[hand_id][position] = body
    return bodies


def _derive(tx: Connection, some: dict[str, dict[int, bytes]], past: PastCalendars) -> None:
    records, rows, positions = [], dict[int, JournalRow](), list[int]()
    for hand_id, bodies in some.items():
        with suppress(RunTwiceError):  # a damaged hand must not keep the ledger from opening
            arrived = [Placed(position, entry) for position, body in bodies.items() if (entry := chain.read(tx, body))]
            its_rows, record = replayed(hand_id, arrived, past)
            records += [record] if record else []
            rows |= its_rows
            positions += [each.position for each in arrived]
    index_hands(tx, records)
    tx.execute(delete(journal).where(journal.c.position.in_(positions)))
    insert_rows(tx, journal, ("position", *JournalRow._fields), [(position, *row) for position, row in rows.items()])


def days_posted(tx: Connection) -> dict[int, object]:
    """The day on which each entry was posted, by its position, as far as the journal can be read."""
    return {position: day for rows in readable_rows(tx, journal, "day") for position, day in rows or ()}


def keep_days(tx: Connection, days: dict[int, object]) -> int:
    """Puts back the days that were posted under an earlier time zone. Returns how many `days` did not have."""
    past, moved, unknown = PastCalendars(tx), [], 0
    rows = select(journal.c.position, journal.c.day).where(~journal.c.late)
    for position, day in tx.execute(rows.execution_options(yield_per=chain.BATCH)):
        if days.get(position) != day and past.may_differ(position):
            if past.allows(position, days.get(position), day):
                moved.append({"at": position, "day": days[position]})
            else:
                unknown += 1
    if moved:
        tx.execute(update(journal).where(journal.c.position == bindparam("at")), moved)
    return unknown

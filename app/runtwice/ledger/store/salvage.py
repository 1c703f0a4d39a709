"""Reading what can still be read of a ledger that may be damaged."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy import Connection, Executable, Table, select
from sqlalchemy.exc import DBAPIError

from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.schema import StoredRow, is_sqlite, metadata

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
    """None where the database cannot answer."""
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
    """Has PostgreSQL read by them alone, or not at all, until the transaction ends."""
    plans = {"indexscan": use, "indexonlyscan": use, "bitmapscan": False, "seqscan": not use, "sort": not use}
    tx.exec_driver_sql("; ".join(f"SET LOCAL enable_{plan} = {on}" for plan, on in plans.items()))

"""What it means for a ledger to be whole. `verify`, `backup`, `restore`, `rebuild` and `doctor` all ask here.

The entries are checked in verify.py. The database's own pages, indexes and triggers are checked here.
"""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection, Executable, Integer, Table, UniqueConstraint, func, inspect, select, text

from runtwice.books.entry import base_of, code_of, unseal
from runtwice.books.payloads import Erasure, StaffChange
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store import chain, private, stations, verify
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.salvage import ORIGINALS, rows_or_none, use_indexes, without_indexes
from runtwice.ledger.store.schema import entries, hands, is_sqlite, journal, metadata, patrons

_MOST_FAULTS = 1_000
DAMAGED = "file-damaged"
# The errors that blame what is stored, and not a lock, a disk or the network.
UNREADABLE = ("ledger-damaged", "ledger-error", "not-a-ledger", "bad-entry")
_MENDED_BY_A_REBUILD = {"schema", "search-table", "journal", "hand-numbers", "patron-kept"}
_Check: TypeAlias = Callable[[Connection], Iterable[Problem]]
log = logging.getLogger(__name__)
_MOST_DAMAGE = 20


def faults(ledger: Ledger, *, quick: bool = False) -> list[Problem]:
    """Everything that is wrong with a ledger. With `quick`, finding nothing does not show that it is whole."""
    checks: list[_Check] = [
        *([] if quick else [_damage]),
        verify.chain_faults if quick else verify.faults,
        _schema_faults,
        _faults_outside_the_chain,
    ]
    return _faults(ledger.reading, checks)


def database_faults(ledger: Ledger) -> list[Problem]:
    """The faults of the database itself. A room's backup cannot show them, since it is made row by row."""
    return _faults(ledger.reading, [_damage, _schema_faults])


def a_rebuild_mends(ledger: Ledger, found: Sequence[Problem]) -> bool:
    codes = {fault.code for fault in found}
    # Whatever was read through a damaged index may have seemed wrong.
    return bool(found) and (DAMAGED in codes or codes <= _MENDED_BY_A_REBUILD) and not faults_beyond_a_rebuild(ledger)


def faults_beyond_a_rebuild(ledger: Ledger) -> list[Problem]:
    """The faults of the chains and the other original tables. A rebuild would only hide them."""
    return _faults(partial(without_indexes, ledger), [_unreadable_tables, verify.chain_faults, _traces_of_lost_entries])


def _faults(view: Callable[[], AbstractContextManager[Connection]], checks: Iterable[_Check]) -> list[Problem]:
    """Makes each check. One that cannot go on is one more fault, and the others are still made."""
    found: list[Problem] = []
    for check in checks:
        try:
            with view() as tx:
                for fault in islice(check(tx), _MOST_FAULTS):
                    found.append(fault)  # one by one, so that those before a failure are kept
        except RunTwiceError as error:
            if error.code not in UNREADABLE:
                raise
            found.append(as_fault(error))
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, MemoryError) as error:
            log.info("A check of the ledger could not go on", exc_info=error)  # damage can put anything in a column
            found.append(Problem(DAMAGED, f"A part of it makes no sense ({printable(str(error))[:100]})."))
    return list(dict.fromkeys(found))[:_MOST_FAULTS]


def as_fault(error: RunTwiceError) -> Problem:
    why = "" if error.code in ("ledger-damaged", "not-a-ledger") else f" {printable(error.problems[0].message)[:200]}"
    return Problem(DAMAGED, f"A part of it cannot be read.{why}")


def _unreadable_tables(tx: Connection) -> Iterator[Problem]:
    for table in ORIGINALS:
        if rows_or_none(tx, select(*map(func.count, table.c))) is None:
            yield Problem(DAMAGED, "It cannot be read.", f"table {table.name}")


def _traces_of_lost_entries(tx: Connection) -> Iterator[Problem]:
    """A chain whose last entries are gone agrees with itself. Only what was derived from them still tells."""
    traces: list[Executable] = [
        select(hands.c.id).except_(select(entries.c.hand_id)),
        select(journal.c.position).except_(select(entries.c.position)),
        text(
            "SELECT position FROM main.entries INDEXED BY entries_by_hand "
            "WHERE position + 0 > (SELECT coalesce(max(position), 0) FROM entries)"
        ),
    ]
    if any(rows_or_none(tx, trace) for trace in (traces if is_sqlite(tx) else traces[:2])):
        yield Problem("entry-removed", "The search tables, the journal or an index name entries that are gone.")


def _faults_outside_the_chain(tx: Connection) -> Iterator[Problem]:
    if not numbers_rightly(tx):
        yield Problem("hand-numbers", "Its count of hands is wrong, so it would repeat a number.", "this station")
    if not _knows_its_room(tx):
        yield Problem("enrolment-changed", "What it keeps about its room was changed.", "this station")
    for dispute in erased_yet_kept(tx):
        yield Problem("patron-kept", "The patron's details were erased, and are here again.", f"dispute {dispute}")
    if doubted := private.pins_not_as_set(tx):
        names = {each.person: each.name for each in chain.room_payloads(tx, StaffChange)}
        for person in doubted:
            yield Problem(
                "pin-changed", "The PIN is not the one that was set. Set it again.", names.get(person, person)
            )


def numbers_rightly(tx: Connection) -> bool:
    """Whether this station's next hand would get a number that it has not used."""
    station, count = stations.local_value(tx, "station"), str(stations.local_value(tx, "hands"))
    if not (isinstance(station, str) and count.isdecimal()):
        return False
    code = code_of(station)
    began_on = select(entries.c.station).where(entries.c.hand_id == hands.c.id).order_by(entries.c.position).limit(1)
    next_ones = select(began_on.scalar_subquery()).where(hands.c.number == f"{code}-{int(count) + 1}")
    # Only its own count: another station may have drawn the same code.
    found = filter(None, tx.scalars(next_ones.select_from(hands)))
    return not any(stations.is_room(tx) or base_of(each) == station for each in found)


def _knows_its_room(tx: Connection) -> bool:
    """A table has both its room's address and that room's authority, or neither. A room is its own authority."""
    try:
        address, reach = (json.loads(stations.local_value(tx, name) or "{}") for name in ("room", "reach"))
    except ValueError:
        return False
    if not (isinstance(address, dict) and isinstance(reach, dict)):
        return False
    if stations.is_room(tx):
        return not address
    return is_sqlite(tx) and bool(address) == bool(stations.authorities(tx))


def erased_yet_kept(tx: Connection) -> list[str]:
    """The ids of the disputes whose patron was erased, and whose details are here again."""
    its_erasures = (entries.c.hand_id == patrons.c.hand_id) & (entries.c.kind == Erasure.kind)
    found = set()
    for dispute, body in tx.execute(select(patrons.c.dispute, entries.c.body).join(entries, its_erasures)):
        with suppress(RunTwiceError):  # the check of the chains names it
            if isinstance(erasure := unseal(body).payload, Erasure) and erasure.dispute == dispute:
                found.add(dispute)
    return sorted(found)


# The triggers, as the first migration makes them.
_REFUSE = "BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END"
_TAKEN = "position = NEW.position OR id = NEW.id OR (station = NEW.station AND sequence = NEW.sequence)"
_SQLITE_TRIGGERS = {
    name: f"CREATE TRIGGER {name} BEFORE {when} {_REFUSE}"
    for name, when in (
        ("entries_no_update", "UPDATE ON entries"),
        ("entries_no_delete", "DELETE ON entries"),
        ("entries_no_replace", f"INSERT ON entries WHEN EXISTS (SELECT 1 FROM entries WHERE {_TAKEN})"),
    )
}
_POSTGRES_TRIGGER = (
    "CREATE TRIGGER entries_no_change BEFORE DELETE OR UPDATE OR TRUNCATE ON public.entries "
    "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
)
_POSTGRES_REFUSAL = "BEGIN RAISE EXCEPTION 'The ledger is append-only'; END"
_POSTGRES_TRIGGERS = {"entries_no_change": f"{_POSTGRES_TRIGGER} A {_POSTGRES_REFUSAL}"}  # A: it always fires

_TRIGGERS_FOUND = {
    "sqlite": "SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": """
        SELECT tgname, tgrelid::regclass::text, concat_ws(' ', pg_get_triggerdef(t.oid), tgenabled, prosrc)
        FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid WHERE NOT tgisinternal""",
}
# The indexes that cover every row, and compare as ours do.
_INDEXES_FOUND = {
    "sqlite": """
        SELECT "unique", (SELECT group_concat(name, ' ') FROM pragma_index_xinfo(l.name) WHERE key AND coll = 'BINARY')
        FROM pragma_index_list(:name) l WHERE NOT partial""",
    "postgresql": """
        SELECT indisunique, (
            SELECT string_agg(attname, ' ' ORDER BY place) FROM unnest(indkey) WITH ORDINALITY k (number, place)
            JOIN pg_attribute ON attrelid = indrelid AND attnum = number
        ) FROM pg_index WHERE indrelid = to_regclass(:name) AND indisvalid AND indisready AND indpred IS NULL""",
}


class _Index(NamedTuple):
    unique: bool
    columns: str
    name: str


def _schema_faults(tx: Connection) -> Iterator[Problem]:
    """An index or a table that an administrator has added is no fault. A trigger is, since it could change a row."""
    tables = inspect(tx).get_table_names()
    for table in metadata.sorted_tables:
        if table.name not in tables:
            yield Problem("schema", "It is missing.", f"table {table.name}")
            continue
        for index in _missing_indexes(tx, table):
            yield Problem("schema", "It is missing, or is not the one that RunTwice made.", f"index {index.name}")
    due = _SQLITE_TRIGGERS if is_sqlite(tx) else _POSTGRES_TRIGGERS
    found = {name: " ".join(sql.split()) for name, _table, sql in _triggers(tx)}
    for name in sorted(due.keys() | found.keys()):
        if due.get(name) != found.get(name):
            why = "It is not as RunTwice made it." if name in found else "It is missing, so entries can be changed."
            yield Problem("schema", why, f"trigger {printable(name)}")


def _triggers(tx: Connection) -> list[tuple[str, str, str]]:
    rows = tx.exec_driver_sql(_TRIGGERS_FOUND[tx.dialect.name])
    return [(name, table, sql) for name, table, sql in rows if table.lower() in metadata.tables]


def _indexes(tx: Connection, table: Table) -> Iterator[_Index]:
    key = table.primary_key.columns
    if not (is_sqlite(tx) and len(key) == 1 and isinstance(key[0].type, Integer)):  # that one is the row's own number
        yield _Index(True, " ".join(key.keys()), f"{table.name}_pkey")
    for each in table.constraints:
        if isinstance(each, UniqueConstraint):
            yield _Index(True, " ".join(each.columns.keys()), str(each.name))
    for index in table.indexes:
        yield _Index(False, " ".join(index.columns.keys()), str(index.name))


def _missing_indexes(tx: Connection, table: Table) -> list[_Index]:
    found = set(map(tuple, tx.execute(text(_INDEXES_FOUND[tx.dialect.name]), {"name": table.name})))
    return sorted(index for index in _indexes(tx, table) if index[:2] not in found)


def _damage(tx: Connection) -> Iterator[Problem]:
    """Reads every page, and holds every index against its table."""
    if is_sqlite(tx):
        # Not quick_check, which leaves out what the indexes hold.
        for said in tx.exec_driver_sql(f"PRAGMA integrity_check({_MOST_DAMAGE})").scalars():
            for line in said.splitlines():
                if line != "ok" and not line.startswith("***"):
                    yield Problem(DAMAGED, f"SQLite reports: {printable(line)}.")
        return
    for table in metadata.sorted_tables:
        for index in sorted(_indexes(tx, table)):
            # PostgreSQL's own check, amcheck, takes a superuser. So both are read through, and summed.
            columns = index.columns.replace(" ", ", ")
            summed = f"SELECT count(*), sum(hashtext(r::text)) FROM (SELECT {columns} FROM {table.name} {{}}) r"
            use_indexes(tx, False)
            in_table = tx.exec_driver_sql(summed.format("")).one()
            use_indexes(tx, True)
            if tx.exec_driver_sql(summed.format(f"ORDER BY {columns}")).one() != in_table:
                yield Problem(DAMAGED, "It does not hold what its table does.", f"index {index.name}")


def mend_room(tx: Connection) -> None:
    """Makes every index and the trigger again. A SQLite ledger needs none of this: it is copied to a new file."""
    quote = tx.dialect.identifier_preparer.quote
    for name, table_name, _sql in _triggers(tx):
        tx.execute(text(f"DROP TRIGGER {quote(name)} ON {table_name}".replace(":", r"\:")))
    tx.exec_driver_sql(
        f"CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ {_POSTGRES_REFUSAL} $$;"
        f"{_POSTGRES_TRIGGER}; ALTER TABLE entries ENABLE ALWAYS TRIGGER entries_no_change"
    )
    for table in metadata.sorted_tables:
        tx.exec_driver_sql(f"REINDEX TABLE {table.name}")
        for unique, columns, name in _missing_indexes(tx, table):
            alter, listed = f"ALTER TABLE {table.name}", columns.replace(" ", ", ")
            tx.exec_driver_sql(f"{alter} DROP CONSTRAINT IF EXISTS {name}; DROP INDEX IF EXISTS {name}")
            if unique:
                kind = "PRIMARY KEY" if name.endswith("_pkey") else "UNIQUE"
                tx.exec_driver_sql(f"{alter} ADD CONSTRAINT {name} {kind} ({listed})")
            else:
                tx.exec_driver_sql(f"CREATE INDEX {name} ON {table.name} ({listed})")

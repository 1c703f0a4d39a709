"""The database's own soundness: its pages, its indexes, and the triggers that keep the entries append-only."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, Integer, Table, UniqueConstraint, inspect, text

from runtwice.core.problems import Problem
from runtwice.formats.input.fields import printable
from runtwice.ledger.store.schema import metadata

_MOST_DAMAGE = 20

# As the first migration makes them.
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
# Those that cover every row, and compare as ours do.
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


def is_sqlite(tx: Connection) -> bool:
    return tx.dialect.name == "sqlite"


def schema_faults(tx: Connection) -> Iterator[Problem]:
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


def damage(tx: Connection) -> Iterator[Problem]:
    """Reads every page, and holds every index against its table."""
    if is_sqlite(tx):
        # Not quick_check, which leaves out what the indexes hold.
        for said in tx.exec_driver_sql(f"PRAGMA integrity_check({_MOST_DAMAGE})").scalars():
            for line in said.splitlines():
                if line != "ok" and not line.startswith("***"):
                    yield Problem("file-damaged", f"SQLite reports: {printable(line)}.")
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
                yield Problem("file-damaged", "It does not hold what its table does.", f"index {index.name}")


def use_indexes(tx: Connection, use: bool) -> None:
    """Has PostgreSQL read by them alone, or not at all, until the transaction ends."""
    plans = {"indexscan": use, "indexonlyscan": use, "bitmapscan": False, "seqscan": not use, "sort": not use}
    tx.exec_driver_sql("; ".join(f"SET LOCAL enable_{plan} = {on}" for plan, on in plans.items()))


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

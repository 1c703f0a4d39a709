"""What a failing disk, or somebody with a database browser, does to a ledger's file."""

from contextlib import closing

from runtwice.ledger.store.connections import sqlite3

PAGE = 4096


def run_sql(path, *statements):
    """Returns the last one's rows."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def pages_of(path):
    run_sql(path, "PRAGMA wal_checkpoint(TRUNCATE)")
    whole = path.read_bytes()
    return [whole[start : start + PAGE] for start in range(0, len(whole), PAGE)]


def first_page_of(path, name):
    """Of a table or an index, counted from nought."""
    return run_sql(path, f"SELECT rootpage - 1 FROM sqlite_master WHERE name = '{name}'")[0][0]


def put_page(path, number, page=bytes(PAGE)):
    with path.open("r+b") as file:
        file.seek(number * PAGE)
        file.write(page)

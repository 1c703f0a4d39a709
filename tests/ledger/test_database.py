from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import count_hands, find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.schema import metadata
from tests.support.hands import dollars, two_pots


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement)


def test_a_hand_is_there_after_reopening(tmp_path):
    path = tmp_path / "a folder?#%20" / "ledger.db"
    with open_ledger(path) as ledger:
        number = record_hand(ledger, two_pots()).number
    with open_ledger(path) as ledger:
        assert dollars(find_hand(ledger, number).paid.won) == {1: 60, 2: 70, 3: 130}


def test_the_migrations_make_the_schema_that_the_code_expects(ledger):
    with ledger.reading() as tx:
        assert compare_metadata(MigrationContext.configure(tx), metadata) == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET digest = ''",
        "DELETE FROM entries",
        "INSERT OR REPLACE INTO entries SELECT * FROM entries",
    ],
)
def test_the_database_itself_is_append_only(ledger, statement):
    record_hand(ledger, two_pots())
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(ledger.location, statement)


def newer_ledger(path):
    open_ledger(path).close()
    sql(path, "UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda path: path.write_text("x"), "not-a-ledger"),
        (lambda path: path.write_text("A shopping list\n" * 999), "not-a-ledger"),
        (lambda path: sql(path, "CREATE TABLE entries (a)"), "not-a-ledger"),
        (lambda path: sql(path, "PRAGMA journal_mode = WAL", "CREATE TABLE alembic_version (a)"), "not-a-ledger"),
        (newer_ledger, "newer-ledger"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_left_untouched(tmp_path, make, code):
    path = tmp_path / "other.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(RunTwiceError) as raised:
        open_ledger(path)
    assert (raised.value.code, path.read_bytes()) == (code, before)


def test_an_empty_file_becomes_a_ledger_and_a_folder_does_not(tmp_path):
    (tmp_path / "empty.db").touch()
    with open_ledger(tmp_path / "empty.db") as ledger:
        assert count_hands(ledger) == 0
    with pytest.raises(RunTwiceError, match="not a RunTwice ledger"):
        open_ledger(tmp_path)


def test_a_locked_ledger_says_so_and_takes_the_hand_on_a_retry(tmp_path):
    with open_ledger(tmp_path / "ledger.db", patience=0.05) as ledger:
        with closing(sqlite3.connect(ledger.location, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(RunTwiceError) as raised:
                record_hand(ledger, two_pots())
        assert raised.value.code == "ledger-locked"
        assert record_hand(ledger, two_pots()).number.endswith("-1")

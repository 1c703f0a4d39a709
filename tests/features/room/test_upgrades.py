"""Migrations: the backup before one, a kill during one, and ledgers from every released schema."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from runtwice.features.disputes.actions import patron_details
from runtwice.features.hands.lookup import each_record
from runtwice.features.hands.record_json import write_record
from runtwice.features.rules.actions import saved_rules
from runtwice.features.staff.access import sign_in
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.schema import REVISION, metadata
from runtwice.paths import bundled
from tests.support.people import PINS
from tests.support.release import holds_all_of
from tests.support.room import heads_of, ids_in, play, refused

RELEASED = Path(__file__).with_name("released")
NEXT = f"{int(REVISION) + 1:04}"

# A migration of the next release. It stops halfway for as long as its input is open.
MIGRATION = f"""
import sys
from alembic import op

revision, down_revision = "{NEXT}", "{REVISION}"

def upgrade():
    op.execute("ALTER TABLE hands ADD COLUMN later INTEGER")
    op.execute("UPDATE hands SET total = -total")
    op.execute("CREATE TABLE filler AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000)"
               " SELECT i, '{"x" * 500}' AS more_than_the_cache_holds FROM n")
    print("halfway", flush=True)
    sys.stdin.read()
    op.execute("UPDATE hands SET total = -total")
"""
NEXT_RELEASE = f"""
import pathlib, sys
from runtwice.ledger import opening
from runtwice.ledger.store import migration
from runtwice.features.backups.verifying import verify_ledger

migration.REVISION = opening.REVISION = "{NEXT}"
migration.bundled = lambda name: pathlib.Path(sys.argv[1])
with opening.open_ledger(sys.argv[2]) as ledger:
    found = verify_ledger(ledger)
print(found.ok, found.hands)
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "ledger.db")
    request.getfixturevalue("room")
    return request.getfixturevalue("room_url")


@pytest.fixture
def next_release(tmp_path):
    migrations = shutil.copytree(bundled("migrations"), tmp_path / "migrations")
    (migrations / "versions" / f"{NEXT}_later.py").write_text(MIGRATION)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda location: subprocess.Popen([sys.executable, "-c", NEXT_RELEASE, migrations, location], **pipes)


@pytest.mark.skipif(sys.platform == "win32", reason="It kills with a signal.")
def test_a_migration_is_backed_up_first_and_a_kill_during_it_changes_nothing(location, next_release):
    with open_ledger(location) as ledger:
        play(ledger, "one", "two")
        before = heads_of(ledger)

    with next_release(location) as killed:
        assert killed.stdout.readline() == "halfway\n", killed.stderr.read()
        killed.send_signal(signal.SIGKILL)
        killed.wait()
    with open_ledger(location) as ledger:
        assert heads_of(ledger) == before
        play(ledger, "three")

    assert next_release(location).communicate("") == ("halfway\nTrue 3\n", "")
    with refused("newer-ledger"):
        open_ledger(location)
    backups = sorted(ledger.backups.glob(f"before-upgrade-from-{REVISION}-*.db"))
    for backup, ids in zip(backups, (["one", "two"], ["one", "three", "two"]), strict=True):
        with open_ledger(backup) as copy:
            assert heads_of(copy) and ids_in(copy) == ids


def test_a_ledger_that_cannot_be_backed_up_is_not_migrated(tmp_path, next_release):
    with open_ledger(path := tmp_path / "ledger.db") as ledger:
        play(ledger, "hand")
        ledger.backups.write_text("a file where the folder should be")
    assert "cannot be written" in next_release(path).communicate("")[1]
    with open_ledger(path) as ledger:
        assert ids_in(ledger) == ["hand"]


def test_the_migrations_make_the_same_schema_on_postgresql(room):
    with room.reading() as tx:
        assert compare_metadata(MigrationContext.configure(tx), metadata) == []


@pytest.mark.parametrize("revision", [f"{number:04}" for number in range(1, int(REVISION) + 1)])
def test_a_ledger_of_each_released_schema_opens_whole(tmp_path, revision):
    """A new migration needs its own pair of files: see released/make.py. Those that are there never change."""
    expected = json.loads((RELEASED / f"{revision}.json").read_text(encoding="utf-8"))
    with closing(sqlite3.connect(path := tmp_path / "ledger.db")) as connection:
        connection.executescript((RELEASED / f"{revision}.sql").read_text(encoding="utf-8"))

    with open_ledger(path) as ledger:
        assert heads_of(ledger) == expected["heads"]
        for record, then in zip(each_record(ledger), expected["hands"], strict=True):
            assert holds_all_of(dict.fromkeys(then) | write_record(record), then)
        manager = sign_in(ledger, "Manager 1", "1111" if revision <= "0004" else PINS["Manager 1"])
        assert patron_details(ledger, manager, expected["dispute"]).name == "Player A"
        assert saved_rules(ledger, "annex").version == "1"
        assert play(ledger, "new").number == expected["next_number"]
        assert heads_of(ledger)

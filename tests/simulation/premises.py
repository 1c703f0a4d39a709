"""What all the seeds share: the server, ledgers to start from, and control of the clocks and of chance."""

import hashlib
import hmac
import os
import shutil
import tempfile
import uuid
from base64 import b64encode
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, time
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import argon2
import time_machine
from sqlalchemy import Engine, event

from runtwice.books.settings import Settings, Shift
from runtwice.books.staff import Role
from runtwice.features.room.joining import set_up_room
from runtwice.features.staff.actions import add_person, make_first_manager
from runtwice.features.staff.settings import save_settings
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import stations
from tests.support.postgres import OWNER, PASSWORD, Server, fill_the_disk, give_a_small_disk

OPENING = datetime(2026, 6, 1, 12, tzinfo=UTC)
PIN = "7391"  # everybody's

_SHIFTS = Shift("Day", time(6)), Shift("Swing", time(14)), Shift("Grave", time(22))
_STAFF = {"Supervisor 1": Role.SUPERVISOR, "Supervisor 2": Role.SUPERVISOR, "Dealer 1": Role.DEALER}
_IN_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
# The product asks the server for the time, so the server must keep the simulation's.
_SERVERS_CLOCK = """
    CREATE SCHEMA simulation;
    CREATE TABLE simulation.clock AS SELECT timestamptz '{}' AS reads;
    ALTER FUNCTION pg_catalog.clock_timestamp RENAME TO real_clock_timestamp;
    CREATE FUNCTION pg_catalog.clock_timestamp() RETURNS timestamptz LANGUAGE sql SECURITY DEFINER
        AS 'SELECT reads FROM simulation.clock'"""


def _cheap_verifier(_driver, password):
    """What PostgreSQL keeps of a password, by RFC 5802, with one round of hashing in place of 4,096."""
    salt = b"the simulation's"
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 1)
    client_key, server_key = (hmac.digest(salted, name, "sha256") for name in (b"Client Key", b"Server Key"))
    salt, stored, server = (
        b64encode(each).decode() for each in (salt, hashlib.sha256(client_key).digest(), server_key)
    )
    return f"SCRAM-SHA-256$1:{salt}${stored}:{server}"


class _Compiled(dict):
    """One store of compiled SQL for all ledgers. Each engine would otherwise compile every statement again."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


class Premises:
    """A migration takes longer than a seed, so each seed starts from copies of one room and one empty ledger."""

    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        self._empty = folder / "empty.db"
        with self._seeded("premises"), set_up_room(server.url("first")) as room:
            manager = make_first_manager(room, "Manager 1", PIN)
            save_settings(room, manager, Settings(time_zone="UTC", shifts=_SHIFTS))
            for name, role in _STAFF.items():
                add_person(room, manager, name, role, PIN)
            open_ledger(self._empty).close()
        with server.admin("first") as connection:
            connection.execute(_SERVERS_CLOCK.format(OPENING))
            give_a_small_disk(connection)
            connection.execute(f"ALTER ROLE {OWNER} PASSWORD '{_cheap_verifier(None, PASSWORD)}'")

    def new_ledger(self, path):
        shutil.copy(self._empty, path)
        ledger = open_ledger(path)
        with ledger.writing() as tx:
            stations.start_station(tx)
        return ledger

    @contextmanager
    def let_to(self, seed):
        """Gives a folder and a room's address, which are that seed's until the block ends."""
        folder = self.folder / "seed"
        with self.server.admin() as connection:
            connection.execute("DROP DATABASE IF EXISTS room WITH (FORCE)")
            connection.execute(f"CREATE DATABASE room TEMPLATE first OWNER {OWNER}")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        backups_go_there = patch.dict(os.environ, XDG_DATA_HOME=str(folder))
        with self._seeded(seed), self.server.admin("room") as self._room, backups_go_there:
            yield folder, self.server.url("room")

    def set_clocks(self, *, server, computer):
        self._room.execute("UPDATE simulation.clock SET reads = %s WHERE reads <> %s", [server, server])
        self._clock.move_to(computer)

    def fill_the_disk(self, *tables):
        fill_the_disk(self._room, *tables)

    @contextmanager
    def _seeded(self, seed):
        """Ids and station codes decide the order of entries, so they too must follow from the seed."""
        chance = Random(f"ids {seed}")
        cheap_hasher = partial(argon2.PasswordHasher, time_cost=1, memory_cost=8, parallelism=1)
        with (
            patch("uuid.uuid4", lambda: uuid.UUID(int=chance.getrandbits(128))),
            patch("secrets.choice", chance.choice),
            patch("secrets.token_hex", lambda size: chance.randbytes(size).hex()),
            patch("argon2.PasswordHasher", cheap_hasher),
            patch("runtwice.ledger.sync.roster.verifier_of", _cheap_verifier),
            time_machine.travel(OPENING, tick=False) as self._clock,
        ):
            yield


@contextmanager
def open_premises():
    with ExitStack() as stack:
        with patch("tempfile.tempdir", _IN_MEMORY):
            server = stack.enter_context(Server("fsync=off", "autovacuum=off", "max_wal_size=64MB"))
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="runtwice-simulation-"))
        compiled = _Compiled()

        def share_compiled(connection):
            connection.execution_options(compiled_cache=compiled)

        event.listen(Engine, "engine_connect", share_compiled)
        stack.callback(event.remove, Engine, "engine_connect", share_compiled)
        yield Premises(server, Path(folder))

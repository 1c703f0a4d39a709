from contextlib import ExitStack

import pytest

from runtwice.features.room.joining import enrol_table, set_up_room
from runtwice.features.room.sync import sync_table
from runtwice.ledger.opening import open_ledger
from tests.support.people import manager_of
from tests.support.postgres import Server, need_postgres


@pytest.fixture(scope="session")
def server():
    need_postgres()
    with Server("fsync=off", "log_statement=all") as running:
        yield running


@pytest.fixture
def own_server():
    """For a test that stops or kills it."""
    need_postgres()
    with Server() as running:
        yield running


@pytest.fixture
def room_url(server):
    return server.url()


@pytest.fixture
def room(room_url):
    with set_up_room(room_url) as opened:
        yield opened


@pytest.fixture
def opened(tmp_path):
    """Opens a ledger by its name, and closes it after the test."""
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(open_ledger(tmp_path / f"{name}.db"))


@pytest.fixture
def enrolled(room, opened):
    def enrol(name, by=None, file=None):
        table = opened(file or name)
        enrol_table(room, by or manager_of(room), table, name)
        sync_table(table)
        return table

    return enrol


@pytest.fixture
def table(enrolled):
    return enrolled("Table 1")

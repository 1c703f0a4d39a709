"""What a table's database role can and cannot do, and what the server itself refuses."""

import psycopg
import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.room.joining import set_up_room
from runtwice.features.room.podium import look
from runtwice.features.room.sync import _own_room, sync_table
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import stations
from runtwice.ledger.store.heads import head
from runtwice.ledger.store.postgres import connect
from runtwice.ledger.store.schema import metadata
from runtwice.ledger.sync.client import connect_to_room
from tests.support.people import FLOOR
from tests.support.room import award, heads_of, play, refused, write_anything


def test_a_table_can_touch_no_table_of_the_rooms(room, table):
    play(table, "hand")
    open_dispute(table, FLOOR, "hand", Complaint("Short paid"), Patron("Player A"))
    sync_table(table)
    statements = ["CREATE TABLE mine ()", "CREATE TEMP TABLE local ()", "CREATE ROLE other", "SELECT authorities()"]
    for name, schema in metadata.tables.items():
        column = list(schema.c)[:2][-1].name
        statements += [f"SELECT * FROM {name}", f"DELETE FROM {name}", f"TRUNCATE {name}", f"DROP TABLE {name}"]
        statements += [f"INSERT INTO {name} DEFAULT VALUES", f"UPDATE {name} SET {column} = NULL"]
    with connect(_own_room(table), autocommit=True) as connection:
        for statement in statements:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)
    assert heads_of(room)


def test_a_table_adds_to_no_chain_but_its_own_and_reads_no_other_tables(room, table, enrolled, opened):
    other = enrolled("Table 2")
    entry = play(table, "ours").current.entry
    theirs = play(other, "theirs").current.entry.station
    sync_table(table), sync_table(other)
    desk = award(room, "ours", seat=2).current.entry.station
    with room.reading() as tx:
        office = stations.authority(tx)
    before, scratch = heads_of(room), opened("scratch")

    with connect_to_room(_own_room(table)) as link:
        for station in (theirs, office, desk, f"{office[:4]}-{'0' * 12}"):
            with room.reading() as tx:
                sequence, previous = head(tx, station)
            body = write_anything(scratch, entry, station=station, sequence=sequence + 1, previous=previous)
            if is_for_rulings := station not in (theirs, office):  # which a table may give back
                link.send(station, [body], [None])
            for claimed in (entry.station,) if is_for_rulings else (station, entry.station):
                with refused("not-yours"):
                    link.send(claimed, [body], [None])
        with refused("bad-entry"):
            link.send(entry.station, [write_anything(scratch, entry, station=entry.station, sequence=9)], [None])
        with refused("not-yours"):
            link.fetch(theirs, 0, 10)
    assert heads_of(room) == before and [each.kind for each in look(room).conflicts] == ["unproven"] * 2


def test_a_table_of_another_room_on_the_same_server_gets_nothing(server, room, table):
    with set_up_room(url := server.url()), refused("not-enrolled"):
        sync_table(table, url)


def test_a_tables_role_cannot_open_the_room_as_a_ledger(room, table):
    own = _own_room(table).options
    with refused("not-allowed"):
        open_ledger(f"postgresql://{own['user']}:{own['password']}@{own['host']}:{own['port']}/{own['dbname']}")


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET kind = 'void'",
        "DELETE FROM entries",
        "TRUNCATE entries",
        "INSERT INTO entries SELECT * FROM entries ON CONFLICT (id) DO UPDATE SET kind = 'void'",
    ],
)
def test_the_room_is_append_only_even_for_its_owner(room, statement):
    play(room, "hand")
    with connect(room.address) as connection, pytest.raises(psycopg.Error, match="append-only"):
        connection.execute(statement)

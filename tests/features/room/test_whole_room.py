"""What can be checked, rebuilt and scrubbed on PostgreSQL."""

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore
from runtwice.features.backups.verifying import rebuild, verify_ledger
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.disputes.erasing import erase_patron
from runtwice.ledger.store.postgres import session
from tests.support.people import FLOOR
from tests.support.room import heads_of, ids_in, play

DO_NOTHING = "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("ALTER TABLE entries DISABLE TRIGGER entries_no_change", "schema"),
        (DO_NOTHING, "schema"),
        ("DROP INDEX hands_by_time; ALTER TABLE entries DROP CONSTRAINT one_entry_an_id", "schema"),
        ("DROP TABLE outcomes", "schema"),
        ("DELETE FROM tags WHERE key = 1", "search-table"),
    ],
)
def test_a_room_is_reported_backed_up_and_rebuilt(room, room_url, tmp_path, statement, code):
    play(room, "one", "two")
    before = heads_of(room)
    with session(room.address) as connection:
        connection.execute(statement)
    found = verify_ledger(room)
    assert code in [fault.code for fault in found.faults] and found.rebuild_mends
    backup = back_up(room, tmp_path / "room.db")
    assert backup.faults and backup.restores and backup.hands == 2
    assert rebuild(room_url).faults == () and heads_of(room) == before
    with session(room.address) as connection:
        connection.execute(statement)
    restore(backup.path, room_url)
    play(room, "three")
    assert ids_in(room) == ["one", "three", "two"] and heads_of(room)


def test_an_index_that_missed_a_hand_is_found_without_amcheck(server, room, room_url):
    play(room, "one")
    with server.admin(room.address.options["dbname"]) as admin:
        keep_up = "UPDATE pg_index SET indisready = %s WHERE indexrelid = 'hands_by_time'::regclass"
        admin.execute(keep_up, [False])
        room.close()
        play(room, "two")
        admin.execute(keep_up, [True])
    room.close()
    assert [(fault.code, fault.where) for fault in verify_ledger(room).faults] == [
        ("file-damaged", "index hands_by_time")
    ]
    assert rebuild(room_url).faults == ()


def test_an_erased_patron_leaves_the_statistics_and_the_tables_file_or_is_said_not_to(server, room, room_url):
    play(room, "one", "two")
    for hand, name in (("one", "Zebedee Quill"), ("two", "Another Patron")):
        open_dispute(room, FLOOR, hand, Complaint("Short"), Patron(name))
    with server.admin(room.address.options["dbname"]) as admin:

        def still_has_the_name():
            admin.execute("CHECKPOINT")
            (samples,) = admin.execute(
                "SELECT string_agg(s::text, '') FROM pg_stats s WHERE schemaname = 'public'"
            ).fetchone()
            (file,) = admin.execute("SELECT pg_read_binary_file(pg_relation_filepath('patrons'))").fetchone()
            return "Zebedee" in (samples or ""), b"Zebedee" in file

        admin.execute("ANALYZE patrons")
        assert still_has_the_name() == (True, True)
        with room.reading() as reader:
            reader.exec_driver_sql("SELECT count(*) FROM entries")
            erase_patron(room, FLOOR, "one")
            assert not room.scrub()
        assert room.scrub()
        assert still_has_the_name() == (False, False)

"""Closes in a room: entries that arrive late, tables that are silent, and tables that a close must not disturb."""

from runtwice.books.payloads import Arrival
from runtwice.features.close.actions import draw_up_close, shifts_to_close
from runtwice.features.close.journal import exception_report
from runtwice.features.hands.recording import record_hand
from runtwice.features.room.joining import enrol_table
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.settings import save_settings
from runtwice.ledger.store import chain
from tests.support.books import HOURS, chopped, close, postings
from tests.support.commands import answer, answers
from tests.support.people import FLOOR
from tests.support.room import agree


def test_an_entry_that_arrives_after_its_day_was_closed_is_posted_as_late(room, room_url, table, clock, tmp_path):
    save_settings(room, FLOOR, HOURS)
    clock.move_to("2026-06-02T05:00Z")
    record_hand(table, chopped("in-time"))
    assert sync_table(table).in_step
    record_hand(table, chopped("late"))
    clock.move_to("2026-06-02T06:05Z")
    assert close(room).figures[0].hands == 1
    closed_day = postings(room_url, "--day", "2026-06-01")

    clock.move_to("2026-06-03T09:00Z")
    assert sync_table(table).in_step and agree(table, room)
    journal = answers("journal", "--db", room_url)
    assert postings(room_url, "--day", "2026-06-01") == closed_day and len(closed_day) == 6
    assert postings(room_url, "--day", "2026-06-03") == [("2026-06-03", *each[1:]) for each in closed_day]
    assert [each["late"] for each in journal] == [False] * 6 + [True] * 6
    with room.reading() as tx:
        [arrival] = chain.room_payloads(tx, Arrival)
    assert (arrival.entries, str(arrival.day)) == ((journal[-1]["entry"],), "2026-06-03")
    assert [each.what.kind for each in exception_report(room).found] == ["entered-twice"]
    assert answer("shift", "--day", "2026-06-01", "--db", room_url)["totals"][0]["hands"] == 2

    clock.move_to("2026-06-03T14:00Z")
    signed = close(room)
    assert [(line.hand_id, line.late) for line in signed.lines] == [("late", True)]
    assert signed.figures[0].played["pot"] == "-200.00"

    answer("export", "--format", "json", "--out", tmp_path / "room.jsonl", "--db", room_url)
    clock.move_to("2026-07-01T12:00Z")
    answer("import", tmp_path / "room.jsonl", "--db", tmp_path / "audit.db")
    assert answers("journal", "--db", tmp_path / "audit.db") == journal


def test_the_close_names_a_silent_table_and_only_the_room_closes(room, table, opened):
    enrol_table(room, None, opened("never-heard-from"), "Table 2")
    with room.writing() as tx:
        tx.exec_driver_sql("UPDATE room_tables SET last_contact = 1 WHERE name = 'Table 2'")
    sync_table(table)
    assert draw_up_close(room, shifts_to_close(room)[0]).silent_tables == ("Table 2",)
    signing = "--by", "Supervisor 1", "--incoming", "Supervisor 2", "--early"
    assert "Use the room's ledger" in str(answer("close", "shift", *signing, "--db", table.location, status=2))

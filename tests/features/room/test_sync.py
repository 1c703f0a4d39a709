from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.entry import code_of
from runtwice.books.listing import Search
from runtwice.books.payloads import DisputeStage, Enrolment
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import make_daily_backup
from runtwice.features.demo import make_demo
from runtwice.features.disputes.actions import advance_dispute, open_dispute, patron_details
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.hands.lookup import find_hand, list_hands
from runtwice.features.hands.recording import call_floor, record_hand
from runtwice.features.room import podium
from runtwice.features.room.joining import enrol_table, retire_table, set_up_room
from runtwice.features.room.sync import sync_table
from runtwice.features.rules.actions import save_rules, saved_rules
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import change_pin, list_staff, make_first_manager, remove_person
from runtwice.features.staff.settings import room_settings, save_settings
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.sync import client, exchange
from tests.support.commands import answer
from tests.support.hands import two_pots
from tests.support.people import FLOOR, PINS, take_on_staff
from tests.support.room import agree, award, heads_of, ids_in, play, refused

PATRON = Patron("Player A", "555-0100-unmistakable")


def test_every_entry_goes_up_once(room, table):
    play(table, *(f"hand-{n:03}" for n in range(130)))
    assert sync_table(table).sent == 130
    assert sync_table(table).sent == 0
    assert ids_in(room) == ids_in(table)
    assert agree(table, room)
    assert sync_table(table).sent == 0


def test_one_search_finds_the_hands_of_every_table_by_numbers_that_differ(room, enrolled):
    numbers = set()
    for name in ("Table 1", "Table 2", "Table 3"):
        table = enrolled(name)
        numbers.add(play(table, name).number)
        sync_table(table)
    numbers.add(play(room, "podium").number)
    assert len(numbers) == 4
    assert {listing.number for listing in list_hands(room, Search(amount=130_00))} == numbers


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (Search(table="Table 1", dealer="Jose"), ["one"]),
        (Search(table="Table 1", dealer="Dealer 0417"), []),
        (Search(table="Table", statuses=("settled",), least=260_00), ["two", "one"]),
        (Search(table="Table 2", statuses=("settled",), least=261_00), []),
    ],
)
def test_every_filter_of_a_search_holds_in_the_room(room, wanted, found):
    record_hand(room, two_pots(id="one", table="Table 1", dealer="José"))
    record_hand(room, two_pots(id="two", table="Table 2", dealer="Dealer 0417"))
    assert [listing.id for listing in list_hands(room, wanted)] == found


def test_a_ruling_comes_down_to_its_own_table_and_to_no_other(room, table, enrolled):
    other = enrolled("Table 2")
    play(table, "ours")
    play(other, "theirs")
    sync_table(table), sync_table(other)
    award(room, "theirs", seat=2)
    open_dispute(room, FLOOR, "ours", Complaint("Misread"))
    advance_dispute(room, FLOOR, "ours", DisputeStage.RULED, "Upheld")
    award(room, "ours", seat=3)
    award(room, play(room, "podium").id, seat=3)
    sync_table(table)

    here = find_hand(table, "ours")
    assert (here.status, here.disputes[0].stage) == (Status.CORRECTED, DisputeStage.RULED)
    assert here.entries == find_hand(room, "ours").entries
    assert ids_in(table) == ["ours"]
    assert agree(table, room)


def test_staff_rules_and_settings_come_down_and_a_pin_works_offline(room, table):
    people = take_on_staff(room)
    save_rules(room, people.manager, find_rules({"extends": "wsop-2026", "name": "annex"}))
    save_settings(room, people.manager, Settings(room="The Annex"))
    sync_table(table)
    assert sign_in(table, "Supervisor 1", PINS["Supervisor 1"]) == people.supervisor
    assert (saved_rules(table, "annex").version, room_settings(table).room) == ("1", "The Annex")

    change_pin(room, people.manager, "Supervisor 1", "9270")
    remove_person(room, people.manager, "Supervisor 2")
    sync_table(table)
    assert sign_in(table, "Supervisor 1", "9270") == people.supervisor
    with refused("not-staff"):
        sign_in(table, "Supervisor 2", PINS["Supervisor 2"])


def test_a_tables_own_staff_and_rules_go_up_and_take_effect_nowhere(room, opened):
    table = opened("old")
    own = make_first_manager(table, "Manager 9", "9997")
    save_rules(table, own, find_rules({"extends": "wsop-2026", "name": "own"}))
    play(table, "from-before")
    with refused("no-staff"):
        enrol_table(room, None, table, "Table 1")
    manager = make_first_manager(room, "Manager 1", "1117")
    with refused("not-allowed"):
        enrol_table(room, own, table, "Table 1")
    enrol_table(room, manager, table, "Table 1")
    sync_table(table)

    for ledger in (table, room):
        assert [person.name for person in list_staff(ledger)] == ["Manager 1"]
        assert saved_rules(ledger, "own") is None
    with refused("not-allowed"):
        save_settings(table, manager, Settings())
    assert ids_in(room) == ["from-before"]
    assert agree(table, room)


def test_a_sample_ledger_is_not_enrolled(room, opened):
    sample = opened("sample")
    make_demo(sample, 1)
    with refused("sample-ledger"):
        enrol_table(room, None, sample, "Table 1")
    assert podium.look(room).tables == []


@pytest.mark.parametrize("erased_at", ["room", "table"])
def test_a_patrons_details_go_up_and_an_erasure_reaches_both(room, table, erased_at):
    play(table, "hand")
    dispute = open_dispute(table, FLOOR, "hand", Complaint("Short paid"), PATRON).disputes[0].id
    sync_table(table)
    assert patron_details(room, FLOOR, dispute) == PATRON

    erase_patron({"room": room, "table": table}[erased_at], FLOOR, "hand")
    sync_table(table)
    assert patron_details(room, FLOOR, dispute) is patron_details(table, FLOOR, dispute) is None
    file = Path(table.location)
    assert not any(PATRON.contact.encode() in each.read_bytes() for each in file.parent.glob(f"{file.name}*"))
    assert agree(table, room)


def test_an_erasure_at_the_podium_reaches_the_backups_of_the_room_and_of_its_table(room, room_url, table):
    play(table, "hand")
    open_dispute(table, FLOOR, "hand", Complaint("Short paid", seat=2), PATRON)
    sync_table(table)
    rooms, tables = (make_daily_backup(each).path for each in (room, table))
    erase_patron(room, FLOOR, "hand")
    assert answer("sync", "--db", table.location)["in_step"]
    assert not any(PATRON.contact.encode() in each.read_bytes() for each in (rooms, tables))

    answer("restore", rooms, "--db", room_url)
    sync_table(table)
    for each in (room, table):
        record = find_hand(each, "hand")
        assert (record.names, record.disputes[0].complaint.summary) == ({1: "A", 3: "C"}, "(erased)")
    assert heads_of(room) and heads_of(table)


@pytest.mark.parametrize("years", [-40, 60])
def test_a_table_with_a_wrong_clock_loses_nothing(room, table, monkeypatch, years):
    wrong = datetime.now(UTC) + timedelta(days=365 * years)

    class WrongClock(datetime):
        now = classmethod(lambda cls, zone: wrong)

    play(table, "hand")
    sync_table(table)
    award(room, "hand", seat=2)
    sync_table(table)
    with monkeypatch.context() as patch:
        patch.setattr(chain, "datetime", WrongClock)
        patch.setattr(client, "time", type("Time", (), {"time": wrong.timestamp}))
        latest = award(table, "hand", seat=3)
        call_floor(table, replace(two_pots(), id="call", played_at=wrong), "Exposed card")
        sync_table(table)

    seen = podium.look(room)
    assert find_hand(room, "hand").paid == latest.paid
    assert [(call.record.id, call.call.note) for call in seen.calls] == [("call", "Exposed card")]
    assert podium.contact_in_words(seen.tables[0]) == "In touch"
    assert podium.clock_in_words(seen.tables[0]) == f"Clock {365 * abs(years):,} days {'fast' if years > 0 else 'slow'}"


def test_a_dead_tables_ledger_is_rebuilt_from_the_rooms(room, table, enrolled):
    play(table, "one", "two")
    sync_table(table)
    award(room, "one", seat=2)
    rebuilt = enrolled("table 1", file="new tablet")

    assert ids_in(rebuilt) == ["one", "two"]
    assert find_hand(rebuilt, "one").entries == find_hand(room, "one").entries
    assert play(rebuilt, "three").number not in {listing.number for listing in list_hands(room)}
    sync_table(rebuilt)
    assert agree(rebuilt, room)
    with refused("room-refused"):
        sync_table(table)


def test_a_retired_table_is_shut_out_until_it_is_enrolled_again(room, table):
    play(table, "hand")
    retire_table(room, None, "Table 1")
    with refused("room-refused"):
        sync_table(table)
    enrol_table(room, None, table, "Table 1")
    assert sync_table(table).sent == 1


def test_a_station_whose_code_another_table_has_starts_a_new_one(room, table, enrolled):
    other = enrolled("Table 2")
    code = code_of(play(table, "first").number)
    with other.writing() as tx:
        stations.start_station(tx, f"{code}-{'0' * 12}")
    sync_table(other)
    assert code_of(play(other, "second").number) != code


def test_an_entry_that_was_changed_is_not_sent_and_those_before_it_are(room, table):
    play(table, "one", "two")
    with closing(sqlite3.connect(table.location)) as connection, connection:
        connection.execute("DROP TRIGGER entries_no_update")
        connection.execute("UPDATE entries SET body = CAST(replace(body, '130', '930') AS BLOB) WHERE hand_id = 'two'")
    with refused("ledger-damaged"):
        sync_table(table)
    assert ids_in(room) == ["one"]


def test_a_new_room_is_filled_again_from_its_tables(server, room, table):
    play(table, "hand")
    sync_table(table)
    award(room, "hand", seat=2)
    sync_table(table)
    with set_up_room(url := server.url()) as new_room:
        with refused("not-enrolled"):
            sync_table(table, url)
        enrol_table(new_room, None, table, "Table 1")
        assert sync_table(table).in_step
        assert find_hand(new_room, "hand").entries == find_hand(room, "hand").entries
        assert heads_of(new_room)


def test_enrolments_are_on_the_rooms_chain(room, table):
    retire_table(room, None, "Table 1")
    with room.reading() as tx:
        changes = [each.change for each in chain.room_payloads(tx, Enrolment)]
    assert changes == ["enrolled", "retired"]


def test_the_last_shared_entry_is_found_wherever_it_is():
    for last in range(40):
        for shared in range(last + 1):
            assert exchange._last_shared(last, shared.__ge__) == shared


def test_a_table_hangs_up_on_a_server_that_is_stuck_and_tries_again(room, table, monkeypatch):
    play(table, "waiting")
    with room.writing() as tx, monkeypatch.context() as hurried:
        tx.exec_driver_sql("LOCK TABLE room_tables")
        hurried.setattr("runtwice.ledger.store.postgres.LONGEST_SILENCE", 0.2)
        with pytest.raises(RunTwiceError) as raised:
            sync_table(table)
    assert raised.value.code == "room-unreachable"
    assert sync_table(table).sent == 1

"""A room and a table come to the same state for each of the table's hands, or both say that they have not."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint
from runtwice.books.entry import GENESIS, code_of
from runtwice.books.journal import Period
from runtwice.books.payloads import DisputeStage, RestoreReviewed
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.corrections.actions import void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table, open_dispute, release_held
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.hands.lookup import find_hand, list_hands
from runtwice.features.room.joining import enrol_table, invite_table, join_room
from runtwice.features.room.podium import look, resolve
from runtwice.features.room.sync import _own_room, sync_table
from runtwice.features.staff.actions import remove_person
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain, journal, stations
from runtwice.ledger.sync.client import connect_to_room
from tests.support.commands import answer, run
from tests.support.people import FLOOR, take_on_staff
from tests.support.room import award, copy_by_hand, heads_of, ids_in, play, refused, write_anything


def problems(table, room):
    """After a sync with the podium open."""
    sync_table(table)
    look(room)
    return [problem.code for problem in sync_table(table).problems]


def kinds(room):
    return [conflict.kind for conflict in look(room).conflicts]


def state(ledger):
    assert heads_of(ledger)
    return {each.id: (each, find_hand(ledger, each.id).entries) for each in list_hands(ledger)}


def assert_they_agree(table, room):
    assert problems(table, room) == []
    assert state(table) == state(room)


def review(room, by=FLOOR):
    for each in restores_to_review(room):
        review_restore(room, by, each.entry.id)


@pytest.fixture
def backup(room, table, tmp_path):
    """The room before it ruled on two hands, which the table has since paid out."""
    play(table, "held", "owed")
    sync_table(table)
    path = back_up(room, tmp_path / "room.db").path
    hold_at_the_table(room, FLOOR, "held", "The camera will tell.")
    award(room, "owed", 2)
    sync_table(table)
    release_held(table, FLOOR, "held")
    settle_debt(table, FLOOR, find_hand(table, "owed"), 1, DebtState.COLLECTED)
    assert_they_agree(table, room)
    return path


@pytest.mark.parametrize("enrols_again", [False, True])
def test_payments_wait_for_the_lost_rulings_which_come_back_with_the_review(
    room, room_url, table, backup, enrols_again
):
    before = state(room)
    restore(backup, room_url)
    if enrols_again:
        enrol_table(room, None, table, "Table 1")
    assert problems(table, room) == ["returned", "incomplete"] and kinds(room) == ["returned"]
    assert "count again once this is signed: 3." in run("review-restore", "--db", room_url).output
    with refused("not-allowed"):
        resolve(room, FLOOR, look(room).conflicts[0].id, "Early", count=True)

    play(table, "meanwhile")
    sync_table(table)
    assert "meanwhile" in ids_in(room)
    review(room)
    assert before.items() <= state(room).items() and find_hand(room, "held").held == 0
    assert_they_agree(table, room)
    assert kinds(room) == []


def test_the_review_shows_the_money_in_each_ruling_that_comes_back(room, room_url, table, backup):
    restore(backup, room_url)
    problems(table, room)
    lines = restores_to_review(room)[0].returning
    assert [each.split(", ", 3)[3:] for each in lines] == [[], ["260 held"], ["260 in the pots, 190 owed"]]


@pytest.mark.parametrize("released", [None, {3: 15_00}])
def test_a_release_waits_for_its_hold_so_that_both_journals_have_both(room, room_url, table, tmp_path, released):
    """The dispute outlasts the restore here, so the release lacks nothing but the hold."""
    play(table, "hand")
    sync_table(table)
    open_dispute(room, FLOOR, "hand", Complaint("Short-paid."))
    path = back_up(room, tmp_path / "room.db").path
    advance_dispute(room, FLOOR, "hand", DisputeStage.HELD, held=40_00)
    sync_table(table)
    release_held(table, FLOOR, "hand", released)
    restore(path, room_url)
    assert problems(table, room) == ["returned", "incomplete"]
    review(room)
    assert_they_agree(table, room)
    assert postings(room) == postings(table) and len(postings(room)) == 3


def postings(ledger):
    with ledger.reading() as tx:
        return [(each.entry.kind, each.entry.postings) for each in journal.within(tx, Period())]


def test_rulings_come_back_from_a_table_that_was_away_at_the_review_and_with_no_replaced_ledger(table, backup, server):
    before = state(table)
    restore(backup, url := server.url())
    with open_ledger(url) as room:
        review(room)
        sync_table(table, url)
        assert state(room) == before and sync_table(table, url).in_step


def test_rulings_from_between_two_restores_come_back(room, room_url, table, backup):
    restore(backup, room_url)
    review(room)
    assert_they_agree(table, room)
    award(room, "held", 3)
    sync_table(table)
    restore(backup, room_url)
    assert "returned" in problems(table, room)
    review(room)
    assert_they_agree(table, room)


def test_a_table_that_is_invited_again_still_gives_rulings_back(room, room_url, table, backup, server):
    restore(backup, url := server.url())
    with open_ledger(url) as room:
        join_room(table, invite_table(room, None, "Table 1").code)
        review(room)
        assert_they_agree(table, room)


def test_a_review_that_is_signed_at_a_table_brings_nothing_back(room, room_url, table, backup):
    restore(backup, room_url)
    with table.writing() as tx:
        chain.append(tx, RestoreReviewed(restores_to_review(room)[0].entry.id), FLOOR.name)
    assert "returned" in problems(table, room) and len(restores_to_review(room)) == 1


@pytest.mark.parametrize("on_a_new_chain", [False, True])
def test_a_table_cannot_pass_an_entry_off_as_a_lost_ruling(room, room_url, table, backup, on_a_new_chain):
    ruling = find_hand(table, "owed").corrections[0].entry
    with table.reading() as tx:
        genuine = [body for body in chain.bodies(tx) if json.loads(body)["station"] == ruling.station]
    forged = genuine[0].replace(b"camera will tell", b"camera will show")
    station = f"{code_of(ruling.station)}-{'0' * 12}" if on_a_new_chain else ruling.station
    assert forged != genuine[0] and json.loads(forged)["previous"] == GENESIS
    restore(backup, room_url)
    with connect_to_room(_own_room(table)) as link:
        link.send(station, [forged.replace(ruling.station.encode(), station.encode())], [None])
    review(room)

    (conflict,) = look(room).conflicts
    assert conflict.kind == "unproven" and not find_hand(room, "held").disputes
    for _also_once_left_out in range(2):
        with refused("not-allowed"):
            resolve(room, FLOOR, conflict.id, "It looks right", count=True)
        resolve(room, FLOOR, conflict.id, "Not ours", count=False)
    assert_they_agree(table, room)


def test_a_room_whose_disk_went_back_learns_that_from_a_ruling_of_its_own(server, room, room_url, table):
    play(table, "hand")
    sync_table(table)
    look(room)
    room.close()
    name = room_url.rpartition("/")[2]
    with server.admin() as superuser:
        superuser.execute(f"CREATE DATABASE {name}_disk TEMPLATE {name} OWNER room_owner")
        award(room, "hand", 2)
        sync_table(table)
        superuser.execute(f"DROP DATABASE {name} WITH (FORCE)")
        superuser.execute(f"ALTER DATABASE {name}_disk RENAME TO {name}")
    assert problems(table, room) == ["returned"]
    assert "server's disk" in restores_to_review(room)[0].restored.backup
    review(room)
    assert_they_agree(table, room)


def test_a_table_that_joined_after_the_backup_is_named_and_carries_on(room, room_url, table, enrolled, tmp_path):
    backup = back_up(room, tmp_path / "room.db").path
    play(later := enrolled("Table 2"), "hand")
    sync_table(later)
    restore(backup, room_url)
    assert "still in the room: Table 2." in run("review-restore", "--db", room_url).output
    assert_they_agree(later, room)
    assert ids_in(room) == ["hand"]


@pytest.fixture
def staff(room):
    return take_on_staff(room)


@pytest.mark.parametrize("minutes", [5, -5])
def test_a_void_under_a_wrong_clock_counts_at_the_table_after_its_supervisor_has_left(room, staff, enrolled, minutes):
    play(table := enrolled("Table 1"), "hand")
    sync_table(table)
    with time_machine.travel(datetime.now(UTC) + timedelta(minutes=minutes)):
        void_hand(room, staff.supervisor, staff.dealer, find_hand(room, "hand"), "A misdeal.")
    remove_person(room, staff.manager, "Supervisor 1")
    assert_they_agree(table, room)
    assert find_hand(table, "hand").status == "void"


@pytest.fixture
def uninformed(room, staff, enrolled, opened, tmp_path):
    """A copy of a table, which lets a supervisor correct a hand after the table has heard that they left."""
    play(table := enrolled("Table 1"), "hand")
    sync_table(table)
    back_up(room, tmp_path / "room.db")
    copy_by_hand(table, tmp_path / "copy.db")
    remove_person(room, staff.manager, "Supervisor 1")
    sync_table(table)
    with (copy := opened("copy")).writing() as tx:
        stations.start_station(tx)
    award(copy, "hand", 2, staff.supervisor)
    assert problems(copy, room) == ["set-aside"]
    return copy


def test_an_entry_that_is_set_aside_is_an_alarm_until_it_is_signed_for_and_then_counts_nowhere(
    room, staff, uninformed, opened, tmp_path
):
    assert find_hand(uninformed, "hand").status == "corrected" and "flagged" in find_hand(room, "hand").concerns
    assert "other money" in answer("sync", "--db", uninformed.location, status=1)["problems"][0]["message"]
    resolve(room, staff.manager, look(room).conflicts[0].id, "Seen", count=False)
    assert_they_agree(uninformed, room)
    assert find_hand(uninformed, "hand").status == "settled"

    import_ledger(copy := opened("imported"), export(uninformed, Format.JSON, tmp_path / "table.jsonl").path)
    assert state(copy) == state(room)
    award(room, "hand", 2, staff.manager)
    assert_they_agree(uninformed, room)


@pytest.mark.parametrize("was_signed_for", [False, True])
def test_an_entry_that_a_restored_room_accepts_after_all_counts_on_both_sides(
    room, room_url, staff, uninformed, tmp_path, server, was_signed_for
):
    if was_signed_for:
        resolve(room, staff.manager, look(room).conflicts[0].id, "Seen", count=False)
        sync_table(uninformed)
    restore(tmp_path / "room.db", url := server.url())
    with open_ledger(url) as restored:
        sync_table(uninformed, url)
        review(restored, staff.manager)
        look(restored)
        assert sync_table(uninformed, url).in_step and state(uninformed) == state(restored)
        assert find_hand(restored, "hand").status == "corrected" and kinds(restored) == []


def test_a_fork_that_is_left_out_counts_nowhere_and_everywhere_once_it_is_counted(room, table, opened, tmp_path):
    play(table, "shared")
    sync_table(table)
    copy_by_hand(table, tmp_path / "copy.db")
    play(table, "trunk")
    sync_table(table)
    play(copy := opened("copy"), "branch")
    award(copy, "shared", 2)
    sync_table(copy)
    for count, hands in ((False, ["shared", "trunk"]), (True, ["branch", "shared", "trunk"])):
        resolve(room, FLOOR, look(room).conflicts[0].id, "Looked into", count=count)
        for ledger in (copy, table):
            assert_they_agree(ledger, room)
        assert ids_in(copy) == hands
        import_ledger(opened(f"imported {count}"), export(copy, Format.JSON, tmp_path / "copy.jsonl").path)


def test_an_entry_whose_parent_never_comes_holds_up_no_new_hand_and_can_be_given_up(room, table):
    play(table, "hand")
    sync_table(table)
    orphan = {"payload": {"dispute": "gone", "to": {}}, "kind": "release", "version": 1}
    write_anything(table, find_hand(table, "hand").entries[0], revision=2, actor=FLOOR.name, **orphan)
    play(table, "behind it")
    assert problems(table, room) == ["incomplete"]
    play(table, "new")
    sync_table(table)
    assert ids_in(room) == ["hand", "new"] and kinds(room) == ["incomplete"]
    resolve(room, FLOOR, look(room).conflicts[0].id, "There was no such dispute", count=False)
    assert ids_in(room) == ["behind it", "hand", "new"] and kinds(room) == problems(table, room) == []


def test_a_ruling_on_an_imported_hand_reaches_its_table_once_that_is_enrolled(room, opened, tmp_path):
    play(table := opened("Table 1"), "hand")
    import_ledger(room, export(table, Format.JSON, tmp_path / "table.jsonl").path)
    award(room, "hand", 2)
    play(room, "at the podium")
    enrol_table(room, None, table, "Table 1")
    assert problems(table, room) == [] and state(table) == {"hand": state(room)["hand"]}


def test_an_entry_about_an_imported_hand_waits_until_its_table_has_claimed_that(room, table, tmp_path):
    with table.writing() as tx:
        stations.start_station(tx)  # as after a restore
    play(table, "hand")
    import_ledger(room, export(table, Format.JSON, tmp_path / "table.jsonl").path)
    play(table, "later")
    assert problems(table, room) == ["stranded"]
    award(table, "hand", 2)
    assert problems(table, room) == ["incomplete", "stranded"]
    enrol_table(room, None, table, "Table 1")
    assert_they_agree(table, room)


def test_a_table_whose_hands_came_by_import_is_not_in_step_until_it_has_claimed_them(room, table, tmp_path):
    with table.writing() as tx:
        stations.start_station(tx)
    play(table, "hand")
    import_ledger(room, export(table, Format.JSON, tmp_path / "table.jsonl").path)
    award(room, "hand", 2)
    assert problems(table, room) == ["stranded"]
    enrol_table(room, None, table, "Table 1")
    assert_they_agree(table, room)


def test_what_a_copy_wrote_on_a_tables_hand_reaches_that_table_after_an_import(room, table, opened, tmp_path):
    play(table, "hand")
    sync_table(table)
    copy_by_hand(table, tmp_path / "copy.db")
    with (copy := opened("copy")).writing() as tx:
        stations.start_station(tx)  # as when it notices that it is a copy
    award(copy, "hand", 2)
    play(copy, "its own")
    export(copy, Format.JSON, tmp_path / "copy.jsonl")
    import_ledger(room, tmp_path / "copy.jsonl")
    assert_they_agree(table, room)
    assert find_hand(table, "hand").corrections

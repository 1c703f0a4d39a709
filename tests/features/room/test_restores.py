"""A restore is an entry, and lets nobody back in."""

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import ReplacedLedger
from runtwice.books.staff import Role, Signer
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.disputes.actions import open_dispute, patron_details
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.hands.lookup import find_hand
from runtwice.features.room.joining import enrol_table, retire_table
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.features.session import read_room
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import (
    add_person,
    change_pin,
    change_role,
    list_staff,
    make_first_manager,
    remove_person,
)
from runtwice.ledger.opening import open_ledger
from tests.support.commands import answer, answers, run
from tests.support.damage import first_page_of, pages_of, put_page
from tests.support.people import FLOOR, PINS, take_on_staff
from tests.support.room import award, heads_of, ids_in, play, refused

NEW_PIN = "820461"
MANAGER = "--by", "Manager 1"


def back_up_and_go_on(ledger, backup):
    """Returns the staff, and the id of the dispute whose patron is erased."""
    staff = take_on_staff(ledger)
    play(ledger, "early")
    dispute = open_dispute(ledger, staff.manager, "early", Complaint("Short"), Patron("Zebedee Quill")).disputes[0].id
    back_up(ledger, backup)
    remove_person(ledger, staff.manager, "Supervisor 1")
    change_role(ledger, staff.manager, "Supervisor 2", Role.DEALER)
    change_role(ledger, staff.manager, "Dealer 0417", Role.SUPERVISOR)
    change_pin(ledger, staff.manager, "Manager 1", NEW_PIN)
    erase_patron(ledger, staff.manager, "early")
    play(ledger, "late", "later")
    return staff, dispute


def roles(ledger):
    return {person.name: person.role for person in list_staff(ledger)}


@pytest.mark.parametrize("in_a_room", [False, True])
def test_removals_roles_new_pins_and_erasures_outlast_a_restore(request, tmp_path, in_a_room):
    location = (
        request.getfixturevalue("room") and request.getfixturevalue("room_url") if in_a_room else tmp_path / "a.db"
    )
    with open_ledger(location) as ledger:
        staff, dispute = back_up_and_go_on(ledger, backup := tmp_path / "backup.db")
        numbers = {find_hand(ledger, each).number for each in ids_in(ledger)}

    said = answer("restore", backup, "--db", location, *MANAGER, input=f"{NEW_PIN}\n")
    assert (said["hands"], said["replaced"], said["hands_left"], said["entries_left"]) == (1, "read", 2, 7)
    assert (said["staff_kept"], said["erasures_kept"]) == (
        ["Dealer 0417", "Manager 1", "Supervisor 1", "Supervisor 2"],
        1,
    )
    assert in_a_room or b"Zebedee" not in location.read_bytes()
    with open_ledger(location) as ledger, open_ledger(said["kept"]) as kept:
        assert ids_in(kept) == ["early", "late", "later"]
        assert roles(ledger) == {"Manager 1": "manager", "Supervisor 2": "dealer", "Dealer 0417": "supervisor"}
        assert sign_in(ledger, "Manager 1", NEW_PIN) == staff.manager
        assert patron_details(ledger, staff.manager, dispute) is None
        assert find_hand(ledger, "early").disputes[0].erased
        assert play(ledger, "new").number not in numbers
        assert heads_of(ledger)


def test_a_restore_waits_for_a_supervisors_signature(tmp_path, monkeypatch):
    with open_ledger(path := tmp_path / "a.db") as ledger:
        staff = take_on_staff(ledger)
        back_up(ledger, backup := tmp_path / "backup.db")
        play(ledger, "late")
    said = run("restore", backup, "--db", path, *MANAGER, input=f"{PINS['Manager 1']}\n").output
    assert "The backup lacks 1 hand and 1 entry of the replaced ledger." in said
    waiting = answer("review-restore", "--db", path)
    assert not waiting["reviewed"] and "Restored the ledger from" in run("staff", "log", "--db", path).output
    with open_ledger(path) as ledger:
        assert read_room(ledger).waiting == 1
        with refused("not-allowed"):
            review_restore(ledger, staff.dealer, waiting["id"])
        monkeypatch.setenv("RUNTWICE_PIN", PINS["Supervisor 1"])
        assert answer("review-restore", "--by", "Supervisor 1", "--db", path)["reviewed"]
        assert (read_room(ledger).waiting, answers("review-restore", "--db", path)) == (0, [])
        with refused("not-found"):
            review_restore(ledger, staff.supervisor, waiting["id"])


def test_a_restore_that_removes_the_only_manager_keeps_the_one_who_followed(tmp_path):
    with open_ledger(path := tmp_path / "a.db") as ledger:
        first = make_first_manager(ledger, "Manager 1", PINS["Manager 1"])
        back_up(ledger, backup := tmp_path / "backup.db")
        second = Signer("Manager 2", Role.MANAGER, add_person(ledger, first, "Manager 2", Role.MANAGER, NEW_PIN).id)
        remove_person(ledger, second, "Manager 1")
    restore(backup, str(path), lambda _ledger: second)
    with open_ledger(path) as ledger:
        assert roles(ledger) == {"Manager 2": "manager"} and sign_in(ledger, "Manager 2", NEW_PIN) == second


@pytest.mark.parametrize(
    ("harm", "read"),
    [
        (lambda path: put_page(path, first_page_of(path, "entries_by_hand")), ReplacedLedger.READ),
        (lambda path: put_page(path, len(pages_of(path)) - 1), ReplacedLedger.PARTLY_READ),
        (lambda path: put_page(path, 0), ReplacedLedger.UNREADABLE),
        (lambda path: path.write_bytes(b""), ReplacedLedger.UNREADABLE),
        (lambda path: path.unlink(), ReplacedLedger.NONE),
    ],
)
def test_a_damaged_ledger_is_read_as_far_as_it_can_be_and_the_restore_says_how_far(tmp_path, harm, read):
    with open_ledger(path := tmp_path / "a.db") as ledger:
        staff = take_on_staff(ledger)
        back_up(ledger, backup := tmp_path / "backup.db")
        remove_person(ledger, staff.manager, "Supervisor 1")
        play(ledger, "late", "later", "last")
    harm(path)
    said = run("restore", backup, "--db", path, *MANAGER, input=f"{PINS['Manager 1']}\n").output
    assert ("Check each" in said) == (read is not ReplacedLedger.READ)
    with open_ledger(path) as ledger:
        assert restores_to_review(ledger)[0].restored.replaced is read
        assert ("Supervisor 1" in roles(ledger)) == (read in (ReplacedLedger.UNREADABLE, ReplacedLedger.NONE))


def test_a_retired_table_and_a_replaced_machine_stay_shut_out(room, room_url, enrolled, tmp_path):
    stolen, broken, sound = (enrolled(f"Table {number}") for number in (1, 2, 3))
    backup = back_up(room, tmp_path / "room.db").path
    retire_table(room, None, "Table 1")
    spare = enrolled("Table 2", file="spare")
    assert restore(backup, room_url).entered.retirements_kept == ("Table 1",)
    assert [table.retired for table in look(room).tables] == [True, False, False]
    for shut_out in (stolen, broken):
        with refused("room-refused"):
            sync_table(shut_out)
    for table, hand in ((spare, "at the spare"), (sound, "at table 3")):
        play(table, hand)
        assert sync_table(table).in_step and restores_to_review(table) == []
    assert ids_in(room) == ["at table 3", "at the spare"] and len(restores_to_review(room)) == 1


def test_a_restored_table_keeps_the_rooms_removals_and_its_password_and_is_reviewed_at_the_podium(room, tmp_path):
    staff = take_on_staff(room)
    with open_ledger(path := tmp_path / "table.db") as table:
        enrol_table(room, staff.manager, table, "Table 1")
        sync_table(table)
        backup = back_up(table, tmp_path / "backup.db").path
        remove_person(room, staff.manager, "Supervisor 1")
        enrol_table(room, staff.manager, table, "Table 1")
        sync_table(table)
    assert restore(backup, str(path), lambda _ledger: staff.manager).entered.staff_kept == ("Supervisor 1",)
    with open_ledger(path) as table:
        assert "Supervisor 1" not in roles(table) and heads_of(table)
        assert sync_table(table).in_step
        (waiting,) = restores_to_review(room)
        assert waiting.table == "Table 1"
        review_restore(room, staff.other_supervisor, waiting.entry.id)
        sync_table(table)
        assert restores_to_review(table) == []


def test_a_rooms_backup_has_the_hands_that_wait_in_its_inbox(room, table, tmp_path):
    play(table, "sent with the podium off")
    sync_table(table)
    assert back_up(room, tmp_path / "room.db").hands == 1


def test_the_pins_that_a_lost_table_held_stay_expired(room, room_url, enrolled, tmp_path):
    staff = take_on_staff(room)
    enrolled("Table 1", staff.manager)
    backup = back_up(room, tmp_path / "room.db").path
    retire_table(room, staff.manager, "Table 1", lost=True)
    change_pin(room, staff.manager, "Manager 1", NEW_PIN)
    restore(backup, room_url, lambda _ledger: staff.manager)
    with refused("new-pin-needed"):
        sign_in(room, "Supervisor 1", PINS["Supervisor 1"])


def test_a_ruling_that_comes_back_by_import_reaches_its_table(room, room_url, table, tmp_path):
    play(table, "a")
    sync_table(table)
    back_up(room, backup := tmp_path / "backup.db")
    award(room, "a", 1)
    export(room, Format.JSON, later := tmp_path / "later.jsonl")
    restore(backup, room_url)
    with open_ledger(room_url) as restored:
        import_ledger(restored, later)
    assert not sync_table(table).problems
    assert find_hand(table, "a").status == "corrected"


def test_a_table_keeps_the_name_and_games_that_it_was_given_after_the_backup(room, room_url, enrolled, tmp_path):
    path = back_up(room, tmp_path / "room.db").path
    table = enrolled("Table 1")
    answer("room", "set-table", "Table 1", "--room", room_url, "--game", "1/2 NL Hold'em", "--name", "Feature")
    sync_table(table)
    restore(path, room_url)
    assert sync_table(table).in_step and heads_of(room)
    assert look(room).name_of("Table 1") == play(table, "hand").hand.table == "Feature"


@pytest.mark.parametrize("at_the_podium", [False, True])
def test_a_dispute_that_comes_back_after_a_restore_has_its_patron(room, room_url, table, tmp_path, at_the_podium):
    play(table, "hand")
    sync_table(table)
    path = back_up(room, tmp_path / "room.db").path
    opened = open_dispute(room if at_the_podium else table, FLOOR, "hand", Complaint("Short."), Patron("Player A"))
    sync_table(table)
    restore(path, room_url)
    review_restore(room, FLOOR, restores_to_review(room)[0].entry.id)
    sync_table(table)
    assert patron_details(room, FLOOR, opened.disputes[0].id).name == "Player A"
    assert look(room).conflicts == [] and heads_of(room)


def test_an_erasure_reaches_the_details_of_a_dispute_that_has_not_come_back(room, room_url, tmp_path):
    play(room, "earlier", "later")
    open_dispute(room, FLOOR, "earlier", Complaint("Short."), Patron("Player A"))
    path = back_up(room, tmp_path / "room.db").path
    dropped = open_dispute(room, FLOOR, "later", Complaint("Again."), Patron("Player A")).disputes[0].id
    restore(path, room_url)
    assert patron_details(room, FLOOR, dropped).name == "Player A"
    erase_patron(room, FLOOR, "earlier")
    assert patron_details(room, FLOOR, dropped) is None

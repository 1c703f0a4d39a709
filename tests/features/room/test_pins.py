"""Which PINs the tables hold, and what follows when one of them is lost."""

import pytest

from runtwice.books.staff import Role, is_easily_guessed
from runtwice.features.corrections.actions import void_hand
from runtwice.features.room.joining import retire_table
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import (
    add_person,
    change_pin,
    change_role,
    list_staff,
    remove_person,
    set_podium_only,
)
from runtwice.ledger.store import private
from tests.support.commands import answer, answers, run
from tests.support.floor import Floor
from tests.support.people import PINS, take_on_staff
from tests.support.room import play, refused


@pytest.fixture
def staff(room):
    return take_on_staff(room)


@pytest.fixture
def table(enrolled, staff):
    return enrolled("Table 1", staff.manager)


def held_by(table, room):
    assert sync_table(table).in_step
    names = {person.id: person.name for person in list_staff(room)}
    with table.reading() as tx:
        return sorted(names[person] for person in private.pin_hashes(tx))


def test_a_table_holds_only_the_pins_of_those_who_sign_there(room, room_url, table, staff):
    add_person(room, staff.manager, "Auditor 1", Role.AUDITOR, "9047")
    assert held_by(table, room) == ["Dealer 0417", "Manager 1", "Supervisor 1", "Supervisor 2"]
    change_role(room, staff.manager, "Supervisor 2", Role.AUDITOR)
    remove_person(room, staff.manager, "Dealer 0417")
    answer("staff", "signs-at", "Manager 1", "podium", "--by", "Manager 1", "--db", room_url, input="1117\n")
    assert held_by(table, room) == ["Supervisor 1"]
    with pytest.raises(Exception, match="Manager 1 signs in at the podium, and not at a table"):
        sign_in(table, "Manager 1", "1117")
    set_podium_only(room, sign_in(room, "Manager 1", "1117"), "Manager 1", False)
    assert held_by(table, room) == ["Manager 1", "Supervisor 1"]


def test_the_pins_of_a_lost_table_sign_for_nothing_but_new_ones(room, room_url, table, enrolled, staff):
    other = enrolled("Table 2", staff.manager)
    add_person(room, staff.manager, "Auditor 1", Role.AUDITOR, "9047")
    set_podium_only(room, staff.manager, "Supervisor 2", True)  # too late: the table has had that PIN
    set_podium_only(room, staff.manager, "Manager 1", True)
    change_pin(room, staff.manager, "Manager 1", "7351")
    retire = "room", "retire", "table 1", "--lost", "--room", room_url, "--by", "Manager 1"
    assert answer(*retire, input="7351\n") == {
        "name": "Table 1",
        "retired": True,
        "warning": "",
        "new_pins": ["Dealer 0417", "Supervisor 1", "Supervisor 2"],
    }
    with refused("new-pin-needed"):
        sign_in(room, "Supervisor 1", "2227")
    with refused("new-pin-needed"):  # signed in before the loss
        void_hand(room, staff.supervisor, staff.manager, play(room, "hand"), "Entered twice")
    assert held_by(other, room) == []

    change = "staff", "pin", "Supervisor 1", "--by", "Supervisor 1", "--db", room_url
    assert "Choose a different one" in run(*change, input="2227\n2227\n").stderr
    answer(*change, input="2227\n6193\n")
    assert held_by(other, room) == ["Supervisor 1"]
    assert sign_in(other, "Supervisor 1", "6193").role is Role.SUPERVISOR
    assert answer(*retire, input="7351\n")["new_pins"] == ["Dealer 0417", "Supervisor 2"]


def test_an_expired_manager_changes_no_other_pin_and_a_plain_retirement_expires_none(room, table, staff):
    assert retire_table(room, staff.manager, "Table 1").new_pins == ()
    assert len(retire_table(room, staff.manager, "Table 1", lost=True).new_pins) == 4
    with refused("new-pin-needed"):
        change_pin(room, sign_in(room, "Manager 1", "1117", to_change_pin=True), "Supervisor 1", "6193")


def test_the_podium_asks_for_a_new_pin_and_signs_in_with_it(qtbot, room, table, staff):
    retire_table(room, staff.manager, "Table 1", lost=True)
    floor = Floor(room)
    qtbot.addWidget(floor.window)
    floor.try_sign_in("Supervisor 1")
    floor.sees("A table that held your PIN was lost")
    for pin, then in (("1234", "easy to guess"), ("6193", "Supervisor 1 · Supervisor")):
        floor.type("pin", pin)
        floor.type("again", pin)
        floor.press("Save")
        floor.sees(then)
    floor.go("Staff")
    floor.sees("Needs a new PIN")
    floor.window.close()
    floor.wait_for_workers()
    with refused("wrong-pin"):
        sign_in(room, "Supervisor 1", PINS["Supervisor 1"])


def test_a_command_refuses_an_easy_pin(tmp_path):
    db = "--db", tmp_path / "ledger.db"
    refusal = answer("staff", "first-manager", "Manager 1", *db, input="1111\n", status=2)
    assert refusal["errors"][0]["code"] == "weak-pin" and answers("staff", "list", *db) == []


def test_which_pins_are_easy():
    easy = ["1111", "000000", "1234", "4321", "7890", "123456", "1212", "123123", "1122", "2468", "2580"]
    assert list(filter(is_easily_guessed, [*easy, "8305", "1123", "19283746", "", "abab"])) == easy

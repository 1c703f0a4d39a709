"""What a new manager has left to do."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from runtwice.books.staff import Role
from runtwice.features.backups.actions import _SECOND_PLACE
from runtwice.features.session import open_session
from runtwice.features.staff.forms import set_up_rows
from tests.support.floor import until
from tests.support.people import PINS, alone_on_the_staff

STEPS = ["Name the room", "Choose the house rules", "Add the staff", "Choose a second place for backups"]


def is_left(floor, steps):
    floor.go("Needs attention")
    until(lambda: [row.title for row in floor.page.list.rows] == steps, lambda: floor.rows)


@pytest.fixture
def session(ledger):
    alone_on_the_staff(ledger, "Manager 1")
    return open_session(ledger, "Manager 1", PINS["Manager 1"])


def test_each_row_opens_its_place_and_goes_once_it_is_done(floor, tmp_path_factory):
    is_left(floor, STEPS)
    floor.open_row("Name the room")
    until(floor.field("room").hasFocus, "the focus")
    QTest.keyClicks(floor.window.focusWidget(), "Riverside")
    floor.press("Save the settings")
    floor.sees("Saved")
    is_left(floor, STEPS[1:])

    floor.open_row("house rules")
    floor.press("Keep to the built-in rules…")
    floor.submit("Keep them")
    floor.stops_seeing("Keep to the built-in rules")
    is_left(floor, STEPS[2:])

    floor.open_row("Add the staff")
    floor.press("Add a person…")
    for field, text in {"name": "Dealer 1", "pin": "4826", "again": "4826"}.items():
        floor.type(field, text)
    floor.submit("Add")
    is_left(floor, STEPS[3:])

    floor.open_row("second place")
    floor.type("second_place", str(tmp_path_factory.mktemp("stick")))
    floor.submit("Save")
    is_left(floor, [])


def test_rules_of_its_own_are_a_choice_too(floor):
    floor.open_row("house rules")
    floor.press("Start from these…")
    floor.type("name", "riverside")
    floor.press("Save as a new version…")
    floor.submit("Save")
    floor.sees("Change…")
    is_left(floor, [STEPS[0], *STEPS[2:]])


def test_only_the_manager_of_a_real_ledger_is_asked(session):
    assert len(set_up_rows(session)) == 4
    assert not set_up_rows(replace(session, signer=replace(session.signer, role=Role.SUPERVISOR)))
    assert not set_up_rows(replace(session, room=replace(session.room, sample=True)))
    assert not set_up_rows(replace(session, room=replace(session.room, is_in_a_room=True)))


def test_a_second_place_that_cannot_be_read_is_still_to_do(session):
    (session.ledger.safe.folder / _SECOND_PLACE).mkdir(parents=True)
    assert set_up_rows(session)[-1].title == STEPS[-1]

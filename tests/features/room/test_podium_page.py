import pytest
from PySide6.QtCore import QPersistentModelIndex, Qt
from PySide6.QtTest import QTest

from runtwice.features.backups.actions import daily_backups
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor
from runtwice.features.room.joining import enrol_table, join_room, set_up_room
from runtwice.features.room.maintenance import Maintenance, Pace
from runtwice.features.room.podium import look, look_at_calls
from runtwice.features.room.sync import sync_table
from runtwice.ledger.opening import open_ledger
from runtwice.ui.floor.widgets.sign_in import ConnectingWindow
from runtwice.ui.floor.window import FloorWindow
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.kit.widgets.basics import Banner
from tests.support.floor import Floor, until
from tests.support.hands import two_pots
from tests.support.people import floor_of
from tests.support.postgres import PASSWORD
from tests.support.room import award, copy_by_hand, ids_in, play


@pytest.fixture
def podium(qtbot, room):
    floor = Floor(room)
    qtbot.addWidget(floor.window)
    floor.sign_in().go("Podium")
    yield floor
    floor.window.close()
    floor.wait_for_workers()


def tap_tile(podium, words):
    grid = podium.page.tables

    def found():
        tiles = (grid.model().index(place, 0) for place in range(len(grid.rows)))
        return [tile for tile in tiles if words in tile.data()]

    (item,) = until(found, f"a tile with {words}")
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.visualRect(item).center())


def test_a_floor_call_appears_by_itself_and_opens_its_hand(podium, table, enrolled):
    enrolled("<b>Table 2</b>")
    podium.sees("2 of 2 tables in touch")
    called = call_floor(table, two_pots(), "Exposed card")
    sync_table(table)
    podium.sees("Exposed card")
    tap_tile(podium, "<b>Table 2</b> · In touch")
    podium.sees("Last contact: 2")
    podium.submit("Close")
    tap_tile(podium, "Table 1 · Floor call")
    podium.submit("Open the hand")
    podium.sees(f"Hand {called.number}")


def test_a_tap_on_a_call_survives_another_tables_hand_arriving_under_the_finger(podium, table, enrolled):
    other = enrolled("Table 2")
    call_floor(table, two_pots(), "Exposed card")
    sync_table(table)
    podium.sees("Exposed card")
    calls = podium.page.waiting
    # Qt keeps the pressed row as such an index, and a release is a click only while that is valid.
    pressed, first_read = QPersistentModelIndex(calls.model().index(0, 0)), calls.rows[0].key.record
    play(other, "meanwhile")
    sync_table(other)
    until(lambda: calls.rows[0].key.record is not first_read)
    assert pressed.isValid()


def test_a_call_from_a_table_that_joined_since_the_last_look_has_its_name(room, enrolled):
    last = look(room)
    call_floor(table := enrolled("Table 2"), two_pots())
    sync_table(table)
    assert [each.table for each in look_at_calls(room, last).calls] == ["Table 2"]


def test_a_call_rings_until_it_is_answered_also_while_the_view_is_locked(podium, room, table, monkeypatch):
    rings = []
    monkeypatch.setattr("runtwice.ui.floor.widgets.bell.ring", lambda: rings.append(1))
    monkeypatch.setattr("runtwice.ui.floor.widgets.bell._AGAIN_AFTER", 0)
    podium.press("Lock")
    call_floor(table, two_pots(id="hand", check_down=True))
    sync_table(table)
    podium.sees("1 floor call waiting · Table 1 · 0:")
    until(lambda: len(rings) > 1)

    podium.sign_in().open_row("Table 1 · waiting 0:")
    podium.submit("On my way")
    podium.open_row("Supervisor 1 is on the way")
    until(lambda: podium.window.workspace.session.podium.calls[0].call.answer)
    rung = len(rings)
    podium.submit("Approve or rule…")
    podium.press("Send to the table")
    podium.sees("Reason: ")
    podium.type("Reason", "Only table talk")
    podium.submit("Send to the table")
    podium.sees("Answered by Supervisor 1")
    podium.stops_seeing("floor call waiting")
    assert len(rings) == rung and find_hand(room, "hand").hand.floor.reason == "Only table talk"


def test_the_bar_names_the_table_that_called_whatever_its_dealer_typed(podium, table):
    call_floor(table, two_pots(table="Table 9"))
    sync_table(table)
    podium.sees("1 floor call waiting · Table 1 · 0:", "Table 1 · waiting 0:")


def test_a_manager_invites_a_table_with_its_set_up_and_retires_it(podium, room, opened):
    podium.go("Tables")
    podium.press("Invite a table…")
    podium.type("name", "Table 7")
    podium.press("Make the code")
    podium.sees("Stakes: Give the blinds")
    podium.type("blinds", "2/5")
    podium.choose("games", "A rotation of 2")
    podium.choose("game 2", "Omaha")
    podium.type("blinds 2", "5/5")
    podium.submit("Make the code")
    podium.sees("The code for Table 7")
    join_room(table := opened("table"), podium.words)
    podium.submit("Done")
    sync_table(table)
    podium.sees("In touch", "RunTwice 0.", "$2/$5 no-limit hold'em, then $5/$5 no-limit Omaha")

    podium.open_row("Table 7")
    podium.submit("Retire it…")
    podium.sees("shut out of the room")
    podium.submit("Retire it")
    podium.sees("Retired")


def test_a_manager_verifies_and_backs_up(podium, room, table, tmp_path):
    play(table, "hand")
    sync_table(table)
    podium.go("Settings")
    podium.press("Verify")
    podium.sees("✓ The ledger is whole")
    podium.submit("OK")
    podium.press("Back up…")
    podium.name_file(tmp_path / "copy.db")
    podium.sees("✓ Backed up")
    with open_ledger(tmp_path / "copy.db") as copy:
        assert ids_in(copy) == ["hand"]


def test_the_podium_asks_for_its_room_once_and_then_waits_for_its_server(qtbot, own_server):
    set_up_room(url := own_server.url()).close()

    def start():
        user = Floor.__new__(Floor)
        user.window = ConnectingWindow("", FloorWindow)
        qtbot.addWidget(user.window)
        user.window.show()
        return user

    def opens(user):
        qtbot.addWidget(floor := until(lambda: user.window.floor))
        assert floor.isVisible() and not user.window.isVisible()
        floor.close()
        user.wait_for_workers()

    make_app()
    (user := start()).type("room", url.replace(f":{PASSWORD}", ""))
    user.type("password", "wrong")
    user.press("Open it")
    user.sees("refused the name or the password")
    user.type("password", PASSWORD)
    user.press("Open it")
    opens(user)

    own_server.stop()
    (user := start()).sees("Waiting for the room's server")
    assert not user.has(PASSWORD)
    own_server.start()
    opens(user)


def test_a_call_goes_once_the_hand_is_paid(podium, table):
    call_floor(table, two_pots(id="hand"), "Exposed card")
    sync_table(table)
    podium.sees("Exposed card")
    play(table, "hand")
    sync_table(table)
    podium.stops_seeing("Exposed card")


def test_a_fork_is_resolved_at_the_podium(podium, room, table, opened, tmp_path):
    copy_by_hand(table, tmp_path / "clone.db")
    for ledger, hand_id in ((table, "trunk"), (opened("clone"), "branch")):
        play(ledger, hand_id)
        sync_table(ledger)
    tap_tile(podium, "Table 1 · Two computers")
    podium.sees("Last contact", "Invite the right one again")
    podium.submit("Close")
    podium.open_row("Forked")
    podium.sees("Counted:", "Not counted:")
    podium.type("Reason", "Restored from an image")
    podium.submit("Resolve")
    podium.stops_seeing("Forked")
    assert ids_in(room) == ["branch", "trunk"]


def test_a_hand_changed_in_two_places_opens_on_its_page(podium, room, table):
    number = play(table, "hand").number
    sync_table(table)
    award(room, "hand", 2, floor_of(room)), award(table, "hand", 3, floor_of(room))
    sync_table(table)
    podium.open_row("Changed twice")
    podium.sees(f"Hand {number}")


def test_the_podium_goes_on_looking_after_a_fault(podium, table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("runtwice.features.room.maintenance.look", lambda *_: 1 / 0)
        podium.sees("ZeroDivisionError")
    call_floor(table, two_pots(), "Exposed card")
    sync_table(table)
    podium.sees("Exposed card")
    assert not podium.has("ZeroDivisionError")


def test_every_alarm_goes_once_the_server_is_back(qtbot, own_server, opened):
    with set_up_room(own_server.url()) as room:
        enrol_table(room, None, table := opened("table"), "Table 1")
        sync_table(table)
        maintenance = Maintenance(room, Pace(retry=0.1, first_backup=0))
        podium = Floor(room, maintenance=maintenance)
        qtbot.addWidget(podium.window)
        podium.sign_in().go("Podium")
        podium.sees("1 of 1 table in touch")
        own_server.stop()
        maintenance.start()
        podium.sees("cannot be reached")
        podium.stops_seeing("in touch")
        own_server.start()
        until(lambda: daily_backups(room.backups))
        podium.sees("table in touch")
        until(lambda: not podium.visible(Banner), lambda: podium.words)
        maintenance.stop()
        podium.window.close()
        podium.wait_for_workers()

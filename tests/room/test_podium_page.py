import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from runtwice.services.backups import daily_backups
from runtwice.services.maintenance import Maintenance, Pace
from runtwice.services.recording import call_floor
from runtwice.services.room_setup import enrol_table, set_up_room
from runtwice.services.sync import sync_table
from runtwice.ui.kit.widgets.basics import Banner
from tests.support.floor import Floor, until
from tests.support.hands import two_pots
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
    podium.submit("OK")
    tap_tile(podium, "Table 1 · Floor call")
    podium.sees(f"Hand {called.number}")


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
    tap_tile(podium, "Table 1 · Not in step")
    podium.submit("OK")
    podium.open_row("Forked")
    podium.sees("Counted:", "Not counted:")
    podium.type("Reason", "Restored from an image")
    podium.submit("Resolve")
    podium.stops_seeing("Forked")
    assert ids_in(room) == ["branch", "trunk"]


def test_a_hand_changed_in_two_places_opens_on_its_page(podium, room, table):
    number = play(table, "hand").number
    sync_table(table)
    award(room, "hand", seat=2), award(table, "hand", seat=3)
    sync_table(table)
    podium.open_row("Changed twice")
    podium.sees(f"Hand {number}")


def test_the_podium_goes_on_looking_after_a_fault(podium, table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("runtwice.ui.floor.pages.podium.look", lambda *_: 1 / 0)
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
        until(lambda: daily_backups(room))
        podium.sees("table in touch")
        until(lambda: not podium.visible(Banner), lambda: podium.words)
        maintenance.stop()
        podium.window.close()
        podium.wait_for_workers()

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from runtwice.services.recording import call_floor
from runtwice.services.sync import sync_table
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

"""After an erasure, no screen has a marker that was planted in any name or typed text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QTabBar

from runtwice.features.hands.lookup import find_hand
from tests.support import markers


def all_in_view(floor):
    floor.wait_for_workers()
    models = [each.model() for each in floor.visible(QAbstractItemView)]
    cells = (m.index(row, column).data() for m in models for row in range(m.rowCount()) for column in range(9))
    return " ".join([floor.words, *map(str, filter(None, cells))])


def every_screen(floor):
    for place in floor.window.workspace.places:
        for title in (*place.pages, *place.seldom_used):
            floor.go(title)
            yield title, all_in_view(floor)
            for bar in floor.visible(QTabBar):
                for tab in range(bar.count()):
                    bar.setCurrentIndex(tab)
                    yield f"{title} {tab}", all_in_view(floor)
    for hand in markers.HANDS:
        floor.open_hand(record := find_hand(floor.ledger, hand))
        yield f"hand {hand}", all_in_view(floor)
        floor.open_case(record)
        yield f"case {hand}", all_in_view(floor)
        while floor.window.workspace.currentIndex():
            floor.key(Qt.Key.Key_Escape)


def with_markers(floor):
    return {name: found for name, text in every_screen(floor) if (found := markers.MARKER.findall(text))}


def test_no_screen_has_a_marker_once_a_manager_has_erased_the_patron(ledger, open_floor):
    markers.plant_markers(ledger)
    floor = open_floor().sign_in("Supervisor 1")
    assert {"Search", "Debt book", "hand case", "case case", "case void"} <= with_markers(floor).keys()
    for hand in markers.HANDS:
        floor.open_case(find_hand(ledger, hand))
        floor.press("Erase the patron's details…")
        floor.sees("Only the sealed entries keep")
        floor.press("Erase their name on other hands too")
        floor.submit("Erase them")
        floor.sees("Erased")
        while floor.window.workspace.currentIndex():
            floor.key(Qt.Key.Key_Escape)
    assert with_markers(floor) == {}

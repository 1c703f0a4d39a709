"""After an erasure, no screen has a marker that was planted in any name or typed text."""

from PySide6.QtWidgets import QAbstractItemView, QTabBar

from runtwice.features.hands.lookup import find_hand
from tests.support import markers


def all_in_view(floor):
    floor.wait_for_workers()
    models = [each.model() for each in floor.visible(QAbstractItemView)]
    cells = (m.index(row, column).data() for m in models for row in range(m.rowCount()) for column in range(9))
    return " ".join([floor.words, *map(str, filter(None, cells))])


def on_each_tab(floor):
    yield all_in_view(floor)
    for bar in floor.visible(QTabBar):
        for tab in reversed(range(bar.count())):
            bar.setCurrentIndex(tab)
            yield all_in_view(floor)


def back_to_the_menu(floor):
    while floor.button("← Back"):
        floor.press("← Back")


def every_screen(floor):
    for place in floor.window.workspace.places:
        for title in (*place.pages, *place.seldom_used):
            floor.go(title)
            yield title, " ".join(on_each_tab(floor))
    for hand in markers.HANDS:
        floor.open_hand(record := find_hand(floor.ledger, hand))
        yield f"hand {hand}", " ".join(on_each_tab(floor))
        floor.open_case(record)
        for step in floor.page_buttons:
            step.click()
            yield f"case {hand} {step.text()}", all_in_view(floor)
        back_to_the_menu(floor)


def with_markers(floor):
    return {name: found for name, text in every_screen(floor) if (found := markers.MARKER.findall(text))}


def test_no_screen_has_a_marker_once_a_manager_has_erased_the_patron(ledger, open_floor):
    markers.plant_markers(ledger)
    floor = open_floor().sign_in("Supervisor 1")
    assert {"Search", "Debt book", "hand case", "case void ✓  Hear it"} <= with_markers(floor).keys()
    for hand in markers.HANDS:
        floor.open_case(find_hand(ledger, hand))
        floor.press("✓  Hear it")
        floor.press("Erase the patron's details…")
        floor.sees("Only the sealed entries keep")
        floor.press("Erase their name on other hands too")
        floor.submit("Erase them")
        floor.sees("Erased")
        back_to_the_menu(floor)
    assert with_markers(floor) == {}

import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QComboBox, QPushButton

from runtwice.books.settings import Settings
from runtwice.features.close.report import EXCEPTIONS_REPORT
from runtwice.features.reports.report import PAIRS_REPORT, ROOM_REPORT
from runtwice.features.session import open_session
from runtwice.ui.floor.pages.reports import ReportPage
from runtwice.ui.floor.widgets.figures import PeriodPicker
from runtwice.ui.kit.widgets.lists import ItemTable
from tests.support.floor import grid_in, until
from tests.support.people import PINS, alone_on_the_staff
from tests.support.small_room import fill


def signed_in(ledger):
    alone_on_the_staff(ledger)
    return open_session(ledger, "Supervisor 1", PINS["Supervisor 1"])


@pytest.fixture
def whole_ledger(ledger, opened):
    def open_page(kind):
        fill(ledger)
        reader = opened(ReportPage(kind, signed_in(ledger)))
        reader.widget.picker.periods.setCurrentText("The whole ledger")
        return reader.waits()

    return open_page


def test_the_room_report_charts_each_table_and_each_game(whole_ledger):
    reader = whole_ledger(ROOM_REPORT)
    assert "64%\n7 of 11 hands entered" in reader.words
    how_often, split, kept, by_stakes, *_others = reader.charts
    assert how_often[1] == "Table 10: Twice 60%, Three or more 20%, Once 20%, 4 of 5"
    assert split[0] == "Table 2: Split 67%, Same winners 33%, 2 of 3"
    assert kept[1] == "Table 10: Kept chips 25%, The rest 75%, 2 of 8"
    assert by_stakes[0].startswith("$1/$2 no-limit hold'em: Twice 50%")


def test_any_two_days_can_be_picked(whole_ledger):
    reader = whole_ledger(ROOM_REPORT)
    page = reader.widget
    page.picker.periods.setCurrentText("Between two days")
    page.picker.first_day.setDate(QDate(2026, 6, 3))
    page.picker.last_day.setDate(QDate(2026, 6, 3))
    assert "1 of 2 hands entered" in reader.waits().words
    page.picker.last_day.setDate(QDate(2026, 6, 1))
    assert "The period must end after it starts." in reader.waits().words


def test_today_is_the_gaming_day(clock, opened):
    clock.move_to("2026-06-02T05:00Z")
    picker = opened(PeriodPicker(Settings(time_zone="UTC"))).widget
    picker.periods.setCurrentText("Today")
    assert picker.typed == {"since": "2026-06-01"}


@pytest.mark.parametrize(("kind", "words"), [(ROOM_REPORT, "No hand was paid"), (PAIRS_REPORT, "Nobody ran it")])
def test_an_empty_ledger_says_so(ledger, opened, kind, words):
    assert words in opened(ReportPage(kind, signed_in(ledger))).waits().words


def test_a_pair_leads_to_its_hands_and_is_still_chosen_on_the_way_back(whole_ledger, opened, qtbot):
    reader = whole_ledger(PAIRS_REPORT)
    page, covering, chosen = reader.widget, [], []
    page.opened.connect(covering.append)
    pairs = grid_in(page)
    qtbot.mouseClick(
        pairs.viewport(), Qt.MouseButton.LeftButton, pos=pairs.visualRect(pairs.model().index(1, 0)).center()
    )
    theirs = opened(covering[0])
    theirs.widget.hand_chosen.connect(chosen.append)
    assert "Seat 2 and Seat 3" in theirs.words
    theirs.widget.first_focus.setFocus()
    assert theirs.widget.focusWidget() is grid_in(theirs.widget)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(grid_in(theirs.widget), key)
    assert chosen == ["tied", "side-pot"]
    page.hide()
    page.show()
    assert reader.waits().sees(ItemTable) == [pairs] and pairs.currentIndex().row() == 1


def test_pairs_can_be_found_by_name(whole_ledger, qtbot):
    page = whole_ledger(PAIRS_REPORT).widget
    pairs = grid_in(page).model()
    qtbot.keyClicks(page.finder, "Player b")
    qtbot.waitUntil(lambda: not page.loading)
    assert (pairs.rowCount(), pairs.index(0, 4).data()) == (1, "at least $96")
    qtbot.keyClicks(page.finder, "x")
    qtbot.waitUntil(lambda: pairs.rowCount() == 0)


def test_a_name_typed_while_the_pairs_are_being_read_is_not_ignored(whole_ledger, slowed):
    reader = whole_ledger(PAIRS_REPORT)
    page = reader.widget
    with slowed():
        page.refresh()
        page.finder.setText("Player b")
        until(lambda: not page.loading)
    reader.waits()
    until(lambda: not page.loading)
    assert grid_in(page).model().rowCount() == 1


@pytest.mark.parametrize("kind", [PAIRS_REPORT, EXCEPTIONS_REPORT])
def test_two_days_leave_room_for_the_other_controls_in_a_small_window(ledger, opened, kind):
    reader = opened(ReportPage(kind, signed_in(ledger)))
    reader.widget.picker.periods.setCurrentText("Between two days")
    reader.widget.setFixedWidth(778)
    reader.waits()
    assert all(each.width() >= each.sizeHint().width() for each in reader.sees(QPushButton) + reader.sees(QComboBox))


def test_a_grid_keeps_its_row_when_the_same_rows_are_shown_again(opened):
    grid = opened(ItemTable("Dealers", ["Dealer"], lambda name: [name], [])).widget
    grid.show_rows(["A", "B", "C"])
    grid.selectRow(2)
    grid.show_rows(["A", "B", "C"])
    assert grid.currentIndex().row() == 2
    grid.show_rows(["B", "C"])
    assert grid.currentIndex().row() == 0

from datetime import UTC, datetime

import pytest
from PySide6.QtCore import QDate, Qt

from runtwice.books.settings import Settings
from runtwice.features.session import open_session
from runtwice.output.terms import LastDays
from runtwice.ui.floor.pages.reports import PairsAndHands, PairsPage, RoomReportPage
from runtwice.ui.kit.widgets.lists import ItemTable
from tests.support.people import PINS, alone_on_the_staff
from tests.support.small_room import fill


def signed_in(ledger):
    alone_on_the_staff(ledger)
    return open_session(ledger, "Supervisor 1", PINS["Supervisor 1"])


@pytest.fixture
def whole_ledger(ledger, opened):
    def open_page(kind):
        fill(ledger)
        reader = opened(kind(signed_in(ledger)))
        reader.widget.picker.periods.setCurrentText("The whole ledger")
        return reader.waits()

    return open_page


def test_the_room_report_charts_each_table_and_each_game(whole_ledger):
    reader = whole_ledger(RoomReportPage)
    assert "64%\n7 of 11 hands entered" in reader.words
    how_often, split, kept, by_stakes, *_others = reader.charts
    assert how_often[1] == "Table 10: Twice 60%, Three or more 20%, Once 20%, 4 of 5"
    assert split[0] == "Table 2: Split 67%, Same winners 33%, 2 of 3"
    assert kept[1] == "Table 10: Kept chips 25%, The rest 75%, 2 of 8"
    assert by_stakes[0].startswith("$1/$2 no-limit hold'em: Twice 50%")


def test_any_two_days_can_be_picked(whole_ledger):
    reader = whole_ledger(RoomReportPage)
    page = reader.widget
    page.picker.periods.setCurrentText("Between two days")
    page.picker.first_day.setDate(QDate(2026, 6, 3))
    page.picker.last_day.setDate(QDate(2026, 6, 3))
    assert "1 of 2 hands entered" in reader.waits().words
    page.picker.last_day.setDate(QDate(2026, 6, 1))
    assert "The period must end after it starts." in reader.waits().words


def test_today_is_the_gaming_day():
    wanted = LastDays(1).search(Settings(time_zone="UTC"), datetime(2026, 6, 2, 5, tzinfo=UTC))
    assert (wanted.since, wanted.until) == (datetime(2026, 6, 1, 6, tzinfo=UTC), datetime(2026, 6, 2, 6, tzinfo=UTC))


@pytest.mark.parametrize(("kind", "words"), [(RoomReportPage, "No hand was paid"), (PairsPage, "Nobody ran it")])
def test_an_empty_ledger_says_so(ledger, opened, kind, words):
    assert words in opened(kind(signed_in(ledger))).waits().words


def test_a_pair_leads_to_its_hands_and_is_still_chosen_on_the_way_back(whole_ledger, qtbot):
    reader = whole_ledger(PairsPage)
    page, chosen = reader.widget, []
    page.hand_chosen.connect(chosen.append)
    (view,) = reader.sees(PairsAndHands)
    second_pair = view.pairs.visualRect(view.pairs.model().index(1, 0)).center()
    qtbot.mouseClick(view.pairs.viewport(), Qt.MouseButton.LeftButton, pos=second_pair)
    assert "Seat 2 and Seat 3" in reader.words
    qtbot.keyClick(view.hands, Qt.Key.Key_Return)
    qtbot.keyClick(view.hands, Qt.Key.Key_Down)
    qtbot.keyClick(view.hands, Qt.Key.Key_Return)
    assert chosen == ["tied", "side-pot"]

    page.hide()
    page.show()
    assert reader.waits().sees(ItemTable) == [view.hands]
    assert reader.presses("← All pairs").sees(ItemTable) == [view.pairs]


def test_pairs_can_be_found_by_name(whole_ledger, qtbot):
    reader = whole_ledger(PairsPage)
    (view,) = reader.sees(PairsAndHands)
    qtbot.keyClicks(view.finder, "Player b")
    assert (view.pairs.model().rowCount(), view.pairs.model().index(0, 4).data()) == (1, "at least $96")
    qtbot.keyClicks(view.finder, "x")
    qtbot.keyClick(view.pairs, Qt.Key.Key_Return)
    assert (view.pairs.model().rowCount(), reader.sees(ItemTable)) == (0, [view.pairs])

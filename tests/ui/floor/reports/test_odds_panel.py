import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QProgressBar

from runtwice.core.games import Game
from runtwice.core.settlement import settle
from runtwice.output.notes import Bar, Chart, Segment, Series
from runtwice.ui.floor.widgets.figures import BarChart
from runtwice.ui.floor.widgets.hand_view import HandTabs
from runtwice.ui.floor.widgets.odds import odds_panel
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import label
from runtwice.ui.kit.widgets.cards import CardRow
from runtwice.ui.kit.widgets.tasks import LoadingPanel
from tests.support.all_ins import all_in, random_all_in
from tests.support.hands import declared, two_pots

DRAW = all_in("7s 8s", "Kc Ad", board="9s Js Kh")


@pytest.fixture
def showing(opened):
    def show(hand, result=None):
        return opened(odds_panel(hand, result)).waits()

    return show


def test_it_shows_equity_outs_and_the_expected_payout_beside_what_was_paid(showing):
    reader = showing(two_pots(), settle(two_pots()))
    assert "Seat 1 · A\n\n38.76%\n9 outs to win" in reader.words
    assert "Seat 2 · B\n140.89\n70\n-70.89" in reader.words
    assert any(row.accessibleName().startswith("ace of spades, king of spades") for row in reader.sees(CardRow))


def test_one_run_against_two_is_exact_and_against_three_is_labelled_with_its_error(showing):
    reader = showing(DRAW)
    taken, spread = reader.charts
    assert taken[:2] == ["Seat 1, once: All 46.9%, None 53.1%", "Seat 1, twice: All 21.1%, Some 51.5%, None 27.4%"]
    assert spread[:2] == ["Seat 1, once: 99.80", "Seat 1, twice: 69.35"]
    assert "exact, over all 893,970 deals" in reader.words

    reader.presses("Three times").waits()
    assert reader.charts[0][1].startswith("Seat 1, three times: Some ≈")
    assert "within 0.22 of a percentage point" in reader.words


def test_a_hand_paid_without_its_cards_says_why_it_has_no_odds(showing):
    reader = showing(declared(50, 50, winners=[[[1]], [[2]]]))
    assert "The odds need the cards of seat 1." in reader.words
    assert reader.charts == []


def test_after_the_river_there_is_nothing_to_compare(showing):
    reader = showing(all_in("7s 8s", "Kc Ad", board="9s Js Kh 2s 2d"))
    assert ("100.00%" in reader.words, reader.charts) == (True, [])


def test_the_widest_game_and_a_long_name_fit_the_hands_page_in_a_small_window(showing):
    hand = random_all_in(Game.OMAHA_6, seed=4, players=4, board=3)
    hand = replace(hand, seats=(replace(hand.seats[0], name="Player" * 20), *hand.seats[1:]))
    assert showing(hand).widget.minimumSizeHint().width() <= 600


def test_it_counts_nothing_until_shown_and_then_only_the_latest_hand(opened):
    reader = opened(tabs := HandTabs())
    tabs.show_hand(two_pots(), None)
    assert not tabs.findChildren(LoadingPanel)
    tabs.setCurrentIndex(tabs.count() - 1)
    tabs.show_hand(DRAW, None)
    assert "990 boards" in reader.waits().words
    assert "903" not in reader.words


def test_slow_work_shows_progress_off_the_windows_thread_and_can_be_cancelled(opened, qtbot):
    may_finish, stopped = threading.Event(), threading.Event()

    def work(progress):
        try:
            while not may_finish.wait(0.01):
                progress(1, 4)
        finally:
            stopped.set()
        return "Counted."

    reader = opened(LoadingPanel("Counting…", label))
    reader.widget.start(work)
    qtbot.waitUntil(lambda: [bar.value() for bar in reader.sees(QProgressBar)] == [250], timeout=60_000)
    reader.presses("Cancel")
    assert stopped.wait(60)
    assert reader.waits().words == "Cancelled."

    may_finish.set()
    assert reader.presses("Count again").waits().words == "Counted."


def test_a_bar_is_painted_in_proportion(opened):
    bar = Bar("", (Segment(Series.BLUE, 0.25), Segment(Series.AMBER, 0.75)), "")
    image = opened(BarChart(Chart("Title", (bar,)))).widget.grab().toImage()
    line = [image.pixelColor(x, image.height() - 15) for x in range(image.width())]
    shares = [line.count(QColor(colour)) / len(line) for colour in (theme.current().focus, theme.current().alert)]
    assert shares == pytest.approx([0.25, 0.75], abs=0.02)

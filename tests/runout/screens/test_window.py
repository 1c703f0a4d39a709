import re

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtNetwork import QAbstractSocket, QTcpServer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QPushButton

from runtwice.output.text import Tone
from runtwice.runout.net import tickets
from runtwice.runout.screens import pictures
from runtwice.runout.screens import table as table_module
from runtwice.runout.screens.lobby import LobbyMode
from runtwice.runout.screens.window import RunOutWindow
from runtwice.ui.kit import theme
from tests.runout.players import answer, commit_two, fill_in, press, tap, type_into


def deal(window, players=2, target=5):
    for field, letter in zip(window.lobby.players[2:players], "CDEF", strict=False):
        type_into(field, f"Player {letter}")
    type_into(window.lobby.target, str(target))
    tap(window.lobby.go)
    return window.table


def cards_on_show(table):
    held = [each.card for each in table.hand.buttons if each.card]
    return [*held, *table.felt.view.hand, *(card for player in table.felt.view.players for card in player.cards)]


@pytest.fixture
def two_windows(open_window, until):
    host = open_window()
    fill_in(host, LobbyMode.HOST, "Player A")
    assert not host.table.action.isEnabled()
    guest = open_window()
    fill_in(guest, LobbyMode.JOIN, "Player B", host.session.code)
    until(lambda: guest.table)
    tap(host.table.action)
    until(lambda: guest.table.view.choosing)
    return host, guest


@pytest.mark.parametrize("players", [2, 6])
def test_a_whole_game_by_touch_and_a_rematch(open_window, until, players):
    window = open_window()
    table = deal(window, players, target=6)
    game = window.session.room.game
    while window.session.room.game is game:
        for seat in game.to_act:
            assert len(game.hands[seat]) > 2
            assert cards_on_show(table) == []
            assert table.banner.news.headline == f"Pass to Player {'ABCDEF'[seat]}"
            tap(table.look)
            assert [each.card for each in table.hand.buttons if each.isVisible()] == game.hands[seat]
            commit_two(table)
        until(table.action.isEnabled)
        assert set(table.felt.view.winners[0].five) == set(game.shown[game.winners[0]].cards)
        assert [int(each.split()[-1]) for each in table.scores.accessibleName().split(", ")] == game.scores
        assert table.spent.accessibleName().count(" of ") == len(game.spent) + 2 * players
        window.grab()
        tap(table.action)
    assert max(game.scores) == 6 and game.deal_number > 1
    assert [player.score for player in table.view.players] == [0] * players
    assert not window.findChildren(QTcpServer) and not window.findChildren(QAbstractSocket)


def test_a_whole_game_by_keyboard(open_window, until):
    window = open_window()
    window.lobby.target.setValue(1)
    press(window, Qt.Key.Key_Return)
    table = window.table
    press(window, Qt.Key.Key_Space)
    hand = table.view.hand
    for key in "1330":  # 3 is raised and put back
        press(window, key)
    assert table.hand.chosen == [hand[0], hand[9]]
    press(window, "2")
    assert table.hand.chosen == [hand[9], hand[1]]
    press(window, Qt.Key.Key_Return)
    press(window, Qt.Key.Key_Return)
    assert cards_on_show(table) == []
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_Space):
        press(window, key)
    assert table.hand.chosen == list(table.view.hand[:2])
    press(window, Qt.Key.Key_Return)
    until(table.action.isEnabled)
    assert table.banner.news.headline in ("Player A wins the game", "Player B wins the game", "The win is shared")
    press(window, Qt.Key.Key_Return)
    press(window, Qt.Key.Key_Space)
    assert len(table.view.hand) == 10


def test_the_reveal_goes_card_by_card(open_window, monkeypatch):
    window = open_window()
    monkeypatch.setattr(table_module, "REVEAL_MS", 600_000)
    table = deal(window)
    for _seat in range(2):
        tap(table.look)
        commit_two(table)
    seen = []
    for _card in range(3):
        seen.append((len(table.felt.view.board), bool(table.felt.view.winners), table.action.isEnabled()))
        table._reveal.timeout.emit()
    assert seen == [(3, False, False), (4, False, False), (5, True, True)]


def test_the_lobby_says_what_is_wrong(open_window):
    lobby = (window := open_window()).lobby
    type_into(lobby.players[1], "player a")
    tap(lobby.go)
    assert lobby.notice.text() == "There is already a player called player a."
    lobby.players[1].clear()
    tap(lobby.go)
    assert lobby.notice.text() == "Run Out is for two to six players."
    fill_in(window, LobbyMode.HOST, " ")
    assert lobby.notice.text() == "Type a name."
    fill_in(window, LobbyMode.JOIN, "Player A", "123")
    assert "six letters" in lobby.notice.text()
    assert not window.table and not window.findChildren(QTcpServer)


def test_a_name_can_be_typed_by_touch(open_window):
    lobby = (_window := open_window()).lobby
    tap(lobby.players[2])
    tap(next(each for each in lobby.findChildren(QPushButton) if each.text() == "Keyboard"))
    tap(lobby.pad.findChild(QPushButton, "letter-c"))
    assert lobby.names[2] == "c"


def test_names_stay_text(open_window):
    window = open_window()
    type_into(window.lobby.players[0], "<b>A&B</b> {0}")
    table = deal(window)
    assert table.look.text().startswith("I am <b>A&&B</b> {0}:")
    assert {each.textFormat() for each in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_everything_can_be_touched_on_the_smallest_screen(open_window):
    tickets.keep(tickets.Ticket("ABC234", "W" * 20, "", "token"))
    window = open_window()
    window.resize(1024, 600)

    def check(page):
        QTest.qWait(20)
        assert page.minimumSizeHint().boundedTo(window.minimumSize()) == page.minimumSizeHint()
        controls = page.findChildren(QAbstractButton)
        assert min(min(each.width(), each.height()) for each in controls if each.isVisible()) >= theme.TOUCH

    window.lobby.pad.show()
    for mode in reversed(LobbyMode):
        tap(window.lobby.modes.button(mode))
        window.lobby.reopen("No game was found on this network. Check that it is open, or give the host's address.")
        check(window.lobby)
        assert window.lobby.go.geometry().bottom() < window.lobby.go.parentWidget().height()
    tap(deal(window).look)
    check(window.table)


def test_a_choice_survives_news_of_the_others(two_windows, until):
    host, guest = two_windows
    tap(guest.table.hand.buttons[4])
    commit_two(host.table)
    until(lambda: not guest.table.view.players[0].awaited)
    assert guest.table.hand.chosen == [guest.table.view.hand[4]]


def test_a_guest_leaves_the_host_plays_on_and_the_guest_rejoins(two_windows, until):
    host, guest = two_windows
    hand = guest.table.view.hand
    tap(guest.table.leave)
    answer(guest, "Leave")
    commit_two(host.table)
    until(lambda: host.table.banner.news.headline == "Player B has dropped")
    tap(host.table.play_on)
    host.session.clock.setInterval(1)
    answer(host, "Call it")
    until(host.table.action.isEnabled)
    tap(host.table.action)
    tap(guest.lobby.rejoin)
    until(lambda: guest.table)
    assert (guest.table.view.hand, guest.table.view.choosing) == (hand[:8], True)


def test_the_host_closes_the_window(two_windows, until):
    host, guest = two_windows
    host.close()
    until(lambda: not guest.table)
    assert guest.lobby.notice.text() == "The host has left, so the game is over."
    assert guest.lobby.notice.isVisible() and not guest.lobby.rejoin.isVisible()


def test_a_player_who_is_choosing_sees_the_clock_and_can_still_play(two_windows, until):
    host, guest = two_windows
    commit_two(host.table)
    tap(host.table.play_on)
    answer(host, "Call it")
    until(lambda: "seconds left" in guest.table.banner.news.headline)
    assert guest.table.view.choosing and not host.table.play_on.isEnabled()
    assert [player.score for player in host.table.view.players] == [0, 0]
    commit_two(guest.table)
    until(lambda: host.table.view.winners)
    assert all(player.cards for player in host.table.view.players) and not host.table.view.seconds_left


def test_the_deciding_board_stays_until_the_rematch(open_window, until):
    window = open_window()
    table = deal(window, target=1)
    assert "Runout 1 of 5" in table.progress.text()
    for _seat in range(2):
        tap(table.look)
        commit_two(table)
    until(table.action.isEnabled)
    assert not any(timer.isActive() for timer in table.findChildren(QTimer))
    assert table.felt.isVisible() and len(table.felt.view.board) == 5
    assert table.scores.isVisible() and table.action.text().startswith("Rematch")
    tap(table.action)
    assert len(table.felt.view.board) == 3


@pytest.mark.parametrize("target", [1, 5])
def test_a_result_is_announced_once(open_window, until, monkeypatch, target):
    window = open_window()
    table = deal(window, target=target)
    for _seat in range(2):
        tap(table.look)
        commit_two(table)
    until(table.action.isEnabled)
    painted = []
    monkeypatch.setattr(pictures, "draw_text", lambda _painter, _box, text, *_, **__: painted.append(text))
    window.grab()
    written = [each.text() for each in table.findChildren(QLabel) if each.isVisible()]
    assert table.banner.news.tone is Tone.GOOD and "Player A" in painted
    assert [text for text in painted + written if re.search("point|win|tie", text, re.IGNORECASE)] == []


def test_a_window_opens_with_room_for_its_title_bar(qtbot, scope):
    qtbot.addWidget(window := RunOutWindow(scope))
    assert window.height() <= window.screen().availableSize().height() - 40

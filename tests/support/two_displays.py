"""A dealer at a table whose second display is plugged in and pulled out. It needs an X server of its own."""

import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from runtwice.ui.kit.widgets.app import make_app
from tests.support.table import Dealer, wait_until


def xrandr(words):
    subprocess.run(["xrandr", *words.split()], check=True, capture_output=True)


def plug_in(geometry):
    xrandr(f"--setmonitor players {geometry} none")
    wait_until(lambda: len(QApplication.screens()) == 2)


def pull_out():
    xrandr("--delmonitor players")
    wait_until(lambda: len(QApplication.screens()) == 1)


def windows():
    return [each for each in QApplication.topLevelWidgets() if each.isVisible()]


def players_read(dealer, words):
    wait_until(lambda: (shown := dealer.window.second_display.window) and words in shown.accessibleName())


def main(folder):
    make_app()  # first, since the server forgets its monitors whenever it has no client
    xrandr("--setmonitor *table 1280/330x800/210+0+0 screen")
    wait_until(lambda: QApplication.primaryScreen().geometry().width() == 1280)
    dealer = Dealer.at(folder).type("3 7 f y")
    assert windows() == [dealer.window]

    plug_in("1920/510x1080/290+1280+0")
    players_read(dealer, "Seat 3 · ✓")
    players = dealer.window.second_display.window
    assert players.geometry() == QRect(1280, 0, 1920, 1080) and not players.isActiveWindow()
    players_read(dealer.type("y 3 7"), "Best hand on board 2")
    dealer.type("e")
    QTest.mouseClick(dealer.window.players_view.languages["zh"], Qt.MouseButton.LeftButton)
    players_read(dealer.type("e"), "牌型最大")
    QApplication.processEvents()
    players.screen().grabWindow(0).save(str(folder / "players.png"))
    players_read(dealer.type("z"), "Agreed: Run it twice")  # the result goes when the dealer's does

    pull_out()
    wait_until(lambda: windows() == [dealer.window])

    plug_in("1280/330x800/210+0+0")  # a mirror of the table's own display
    QTest.qWait(50)
    assert windows() == [dealer.window]
    pull_out()
    plug_in("1024/270x600/160+1280+0")
    players_read(dealer, "Agreed: Run it twice")
    assert dealer.window.second_display.window.geometry() == QRect(1280, 0, 1024, 600)

    buttons = dealer.type("e").window.players_view.findChildren(QPushButton)
    (switch,) = [each for each in buttons if each.text() == "Second display"]
    QTest.mouseClick(switch, Qt.MouseButton.LeftButton)
    assert windows() == [dealer.window]
    dealer.table.storage.flush()
    assert not dealer.table.storage.load_habits().second_display
    QTest.mouseClick(switch, Qt.MouseButton.LeftButton)
    assert len(windows()) == 2
    dealer.leave()
    assert windows() == []
    print("Done")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

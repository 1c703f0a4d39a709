"""A table window that times its inputs, for benchmarks/table.py. It runs on today's code and on an earlier version's.

Each line that it reads is a hand's keys or taps. It answers with the processor time, on the window's own thread, from
each of them to the end of the repaint, and with the part of it that follows the presenter's work.
"""

import json
import sys
import time

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from runtwice.__main__ import main
from runtwice.ui.table import start

PAUSE = 15  # milliseconds between inputs: no dealer is faster
AFTER_A_TAP_NEARBY = 320  # or it would be dropped as a bounce


def settle(window, milliseconds):
    QTest.qWait(milliseconds)
    while not window.jobs.idle:
        QTest.qWait(1)


def spot_of(window, name):
    (button,) = [each for each in window.findChildren(QAbstractButton, name) if each.isVisible() and each.isEnabled()]
    return button.mapTo(window, button.rect().center())


def time_hand(window, screens, way, inputs):
    """Through the window, as real input arrives."""
    glass, spot, before = window.windowHandle(), QPoint(), ""
    for name in inputs:
        if way == "taps":
            last_spot, spot = spot, spot_of(window, name)
            if (spot - last_spot).manhattanLength() < 64 and not name[:4] == before[:4] == "pad-":
                settle(window, AFTER_A_TAP_NEARBY)
            before = name
        screens.clear()
        began = time.thread_time()
        if way == "taps":
            QTest.mouseClick(glass, Qt.MouseButton.LeftButton, pos=spot)
        else:
            QTest.keyClick(glass, name if len(name) == 1 else getattr(Qt.Key, f"Key_{name}"))
        for _round in range(3):  # a layout may ask for another before the paint
            QApplication.processEvents()
        yield [(time.thread_time() - since) * 1000 for since in (began, screens[0])]
        settle(window, PAUSE)


def serve(window):
    screens, show_screen = [], window.show_screen  # the time at which each was handed over

    def noting(screen):
        screens.append(time.thread_time())
        show_screen(screen)

    window.show_screen = noting
    window.setGeometry(LEFT, 0, 1280, 800)
    settle(window, 2000)
    try:
        for line in sys.stdin:
            print(json.dumps(list(time_hand(window, screens, *json.loads(line)))), flush=True)
    finally:
        window.close()


def timed_window(*given):
    window = make_window(*given)
    QTimer.singleShot(0, lambda: serve(window))
    return window


if __name__ == "__main__":
    LEFT = int(sys.argv.pop(1))
    make_window, start.table_window = start.table_window, timed_window
    main()

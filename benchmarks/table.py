"""The table window beside a bare Qt window: start-up, input to repaint, and memory over many hands.

On Linux: python benchmarks/table.py [HANDS]
With no display, put this in front: xvfb-run -a -s "-screen 0 1280x800x24 -noreset"
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

STARTS = 9
TIMED_HANDS = 50

# Each says "ready" from its event loop, once its window has been painted.
WATCH = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print("ready", flush=True), os._exit(0)))
        return False

def watched(window):
    window.installEventFilter(Watch(window))
    return window
"""
BARE = """
app = QApplication([])
window = watched(QWidget())
window.resize(1280, 800)
window.show()
app.exec()
"""
TABLE = """
from runtwice.__main__ import main
from runtwice.ui.table import start
make = start.table_window
start.table_window = lambda *given: watched(make(*given))
main()
"""


def seconds_to_start(program, *arguments):
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", WATCH + program, *arguments], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"ready"
        return time.perf_counter() - began


def start_up(folder):
    arguments = "--db", str(folder / "start.db"), "--table", str(ROOT / "examples" / "table.toml")
    pairs = [(seconds_to_start(BARE), seconds_to_start(TABLE, *arguments)) for _ in range(STARTS)]
    bare, table = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"Ready for input: {table * 1000:.0f} ms; a bare window {bare * 1000:.0f} ms; {table / bare:.1f} times")


def milliseconds(step):
    from PySide6.QtWidgets import QApplication

    began = time.perf_counter()
    step()
    QApplication.processEvents()  # paints, and hands the picture to the display
    return (time.perf_counter() - began) * 1000


def spread(times):
    return f"median {statistics.median(times):.1f} ms, 99th percentile {statistics.quantiles(times, n=100)[98]:.1f} ms"


def three_way_hand(random, by_cards):
    """The keys and the taps for a hand like the example, with other seats, amounts and cards, and no odd chip."""
    from runtwice.core.cards import DECK
    from tests.support.table_scenes import spelled

    seats = short, second, third = random.sample(range(1, 10), 3)
    small, large = (f"{6 * hundreds}00" for hundreds in sorted(random.sample(range(1, 60), 2)))
    cards = random.sample(DECK, 13)
    keys = f"{short} {spelled(small)} Return {second} {spelled(large)} Return {third} = Return f y y y "
    keys += spelled("".join(map(str, cards))) if by_cards else f"w {short} {second} {third}"
    taps = [f"seat-{short}", *(f"pad-{digit}" for digit in small), "all-in"]
    taps += [f"seat-{second}", *(f"pad-{digit}" for digit in large), "all-in", f"seat-{third}", "same", "all-in"]
    taps += ["flop", *(f"yes-{seat}" for seat in seats)]
    taps += [f"card-{card}" for card in cards] if by_cards else ["winners", *(f"seat-{seat}" for seat in seats)]
    return {"keys": [*keys.split(), "Return"], "taps": [*taps, "record"]}


def tap_on(dealer, name):
    """Through the window, as a finger's arrives."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    widget = dealer.target(name)
    spot = widget.mapTo(dealer.window, widget.rect().center())
    return partial(QTest.mouseClick, dealer.window.windowHandle(), Qt.MouseButton.LeftButton, pos=spot)


def bare_repaints(size):
    from PySide6.QtWidgets import QLabel

    from tests.support.table import wait_until

    label = QLabel()
    label.resize(size)
    label.show()
    wait_until(label.windowHandle().isExposed)
    times = [milliseconds(partial(label.setNum, number)) for number in range(300)]
    label.close()
    return times


def repaints(dealer):
    from PySide6.QtTest import QTest

    from runtwice.services.hands import count_hands

    random = Random(1)
    times = {"keys": [], "taps": []}
    for number in range(TIMED_HANDS):
        for way, taken in times.items():
            for name in three_way_hand(random, by_cards=number % 2 == 0)[way]:
                step = tap_on(dealer, name) if way == "taps" else partial(dealer.type, name, wait=False)
                taken.append(milliseconds(step))
                QTest.qWait(1)  # the event loop turns, and so the saving starts
                dealer.wait()
                time.sleep(0.01)  # no dealer is faster
    assert count_hands(dealer.table.client.ledger) == len(times) * TIMED_HANDS
    bare = bare_repaints(dealer.window.size())
    print(f"A bare label's repaint: {spread(bare)}")
    for way, taken in times.items():
        ratio = statistics.median(taken) / statistics.median(bare)
        print(f"Input to repaint, {len(taken)} {way}: {spread(taken)}; {ratio:.1f} times")


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def memory(dealer, hands):
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from runtwice.services.hands import count_hands
    from tests.support.table_scenes import spelled

    ledger = dealer.table.client.ledger
    before = count_hands(ledger)
    for number in range(1, hands + 1):
        other = number % 8 + 2
        dealer.type(f"1 {spelled(str(number))} a {other} = a f y y w 1 {other}")
        QApplication.processEvents()
        dealer.type("Return")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the event loop would
        if number % max(1, hands // 4) == 0:
            print(f"Memory after {number:,} more hands: {megabytes():.0f} MB")
    assert count_hands(ledger) == before + hands


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_STATE_HOME"] = name
        start_up(folder)

        from runtwice.cli.windows import floor_at_table
        from runtwice.ui.kit.widgets.app import make_app
        from runtwice.ui.table.start import table_window
        from tests.support.table import Dealer, wait_until

        make_app()
        dealer = Dealer(table_window(str(folder / "ledger.db"), ROOT / "examples" / "table.toml", floor_at_table))
        wait_until(lambda: dealer.table.client.opened)
        repaints(dealer.wait())
        memory(dealer, int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
        dealer.leave()


if __name__ == "__main__":
    main()

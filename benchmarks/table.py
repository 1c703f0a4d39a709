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
    """Like the example, with other seats, amounts and cards each time. The amounts leave no odd chip."""
    from runtwice.core.cards import DECK
    from tests.support.table_scenes import spelled

    short, second, third = random.sample(range(1, 10), 3)
    small, large = (spelled(f"{6 * hundreds}00") for hundreds in sorted(random.sample(range(1, 60), 2)))
    cards = spelled("".join(map(str, random.sample(DECK, 13))))
    showdown = cards if by_cards else f"w {short} {second} {third}"
    return f"{short} {small} Return {second} {large} Return {third} = Return f y y y {showdown} Return".split()


def repaints(dealer):
    from PySide6.QtWidgets import QLabel

    from runtwice.services.hands import count_hands
    from tests.support.table import wait_until

    random = Random(1)
    times, working = [], []
    for key in [key for number in range(TIMED_HANDS) for key in three_way_hand(random, by_cards=number % 2 == 0)]:
        began = time.thread_time()
        times.append(milliseconds(lambda key=key: dealer.type(key, wait=False)))
        working.append((time.thread_time() - began) * 1000)
        dealer.wait()
        time.sleep(0.01)  # no dealer types faster
    assert count_hands(dealer.table.paperwork.clerk.ledger) == TIMED_HANDS
    label = QLabel()
    label.resize(dealer.window.size())
    label.show()
    wait_until(label.windowHandle().isExposed)
    bare = [milliseconds(lambda number=number: label.setNum(number)) for number in range(300)]
    label.close()
    ratio = statistics.median(times) / statistics.median(bare)
    print(f"Input to repaint, {len(times)} keys: {spread(times)}; a bare label {spread(bare)}; {ratio:.1f} times")
    print(f"  of which the window's own processor time: {spread(working)}")


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def memory(dealer, hands):
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from runtwice.services.hands import count_hands
    from tests.support.table_scenes import spelled

    ledger = dealer.table.paperwork.clerk.ledger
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

        from runtwice.ui.app import make_app
        from runtwice.ui.table.start import table_window
        from tests.support.table import Dealer, wait_until

        make_app()
        dealer = Dealer(table_window(str(folder / "ledger.db"), ROOT / "examples" / "table.toml"))
        wait_until(lambda: dealer.table.paperwork.clerk.opened)
        repaints(dealer.wait())
        memory(dealer, int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
        dealer.leave()


if __name__ == "__main__":
    main()

"""The table window: its start beside a bare Qt window's, its repaint beside an earlier version's, and its memory.

On Linux: python benchmarks/table.py [HANDS]
With no display, put this in front: xvfb-run -a -s "-screen 0 2560x800x24 -noreset"
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

STARTS = 9
TIMED_HANDS = 20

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


def spread(times):
    middle, slow = statistics.median(times), statistics.quantiles(times, n=100)[98]
    return f"median {middle:.1f} ms, mean {statistics.mean(times):.1f} ms, 99th percentile {slow:.1f} ms"


def three_way_hand(random, by_cards):
    """One counted hand like the example, with no odd chip: its keys and its taps, in each version's own order."""
    from runtwice.core.cards import DECK

    seats = short, second, third = [str(seat) for seat in random.sample(range(1, 10), 3)]
    small, large = (f"{6 * hundreds}00" for hundreds in sorted(random.sample(range(1, 60), 2)))
    cards = random.sample(DECK, 13)
    typed, picked = list("".join(map(str, cards)).lower()), [f"card-{card}" for card in cards]
    at, yeses = [f"seat-{seat}" for seat in seats], ["flop", *(f"yes-{seat}" for seat in seats)]
    small_pad, large_pad = ([f"pad-{digit}" for digit in amount] for amount in (small, large))

    def dealt(by_card, by_winner):
        return by_card if by_cards else by_winner

    keys_then = [short, *small, "Return", second, *large, "Return", third, "=", "Return", *"fyyy"]
    taps_then = [at[0], *small_pad, "all-in", at[1], *large_pad, "all-in", at[2], "same", "all-in", *yeses]
    keys_now = [*seats, "m", *small, "Return", *large, "Return", "=", "Return", *"fyyy"]
    taps_now = [*at, "fact-count", *small_pad, "done", *large_pad, "done", "same", "done", *yeses]
    # The table remembers whether it enters cards, so each hand by keys changes that for the one by taps.
    return {
        ("baseline", "keys"): [*keys_then, *dealt(typed, ["w", *seats]), "Return"],
        ("baseline", "taps"): [*taps_then, *dealt(picked, ["winners", *at]), "record"],
        ("now", "keys"): [*keys_now, *dealt(["c", *typed], ["w", second, third, short, third]), "Return"],
        ("now", "taps"): [*taps_now, *dealt(picked, [f"winner-{s}" for s in (second, third, short, third)]), "record"],
    }


def repaints(folder):
    """Each version has a process of its own. They take turns, hand by hand, so that other load falls on both."""
    from tests.support.release import Release

    (folder / "baseline").mkdir()
    apps = {"baseline": Release(folder / "baseline", "0.1.0").app, "now": ROOT / "app"}
    random, times = Random(1), {}
    with ExitStack() as running:
        tables = {}
        for place, (version, app) in enumerate(apps.items()):
            command = [sys.executable, ROOT / "benchmarks" / "timed_table.py", str(1280 * place)]
            command += ["--db", folder / f"{version}.db", "--table", ROOT / "tests" / "released" / "table.toml"]
            environment = os.environ | {"PYTHONPATH": str(app)}
            child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)
            tables[version] = running.enter_context(child)
        for number in range(TIMED_HANDS):
            for (version, way), inputs in three_way_hand(random, by_cards=number % 2 == 0).items():
                print(json.dumps([way, inputs]), file=tables[version].stdin, flush=True)
                times.setdefault((way, version), []).extend(json.loads(tables[version].stdout.readline()))
    for version in apps:
        assert hands_paid(folder / f"{version}.db") == 2 * TIMED_HANDS
    for (way, version), taken in sorted(times.items()):
        for part, spent in zip(("Input", "Screen"), zip(*taken, strict=True), strict=True):
            print(f"{part} to repaint, {version}, {len(spent)} {way}: {spread(spent)}")


def hands_paid(path):
    from runtwice.features.hands.lookup import each_record
    from runtwice.ledger.opening import open_ledger

    with open_ledger(path) as ledger:
        return sum(record.status == "settled" for record in each_record(ledger))


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def memory(dealer, hands):
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from runtwice.features.hands.lookup import count_hands
    from tests.support.table_scenes import spelled

    ledger = dealer.table.client.ledger
    before = count_hands(ledger)
    for number in range(1, hands + 1):
        other = number % 8 + 2
        dealer.type(f"1 {other} m {spelled(str(number))} Return = Return f a 1 {other}")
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
        repaints(folder)

        from runtwice.cli.windows import floor_at_table
        from runtwice.ui.kit.widgets.app import make_app
        from runtwice.ui.table.start import table_window
        from tests.support.table import Dealer, wait_until

        make_app()
        dealer = Dealer(table_window(str(folder / "ledger.db"), ROOT / "examples" / "table.toml", floor_at_table))
        wait_until(lambda: dealer.table.client.opened)
        memory(dealer.wait(), int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
        dealer.leave()


if __name__ == "__main__":
    main()

"""Exports, import and audit on ten times the hands: the time should grow tenfold, and only a PDF's memory at all.

Run as `python benchmarks/records.py [HANDS]`, on Linux. Each job runs in a process of its own.
"""

import re
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from runtwice.features.demo import make_demo
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.formats.histories.audit import audit_file
from runtwice.ledger.opening import open_ledger

# One board, since pokerkit's reader drops a hand that was run twice.
HISTORY = """\
PokerStars Hand #{number}:  Hold'em No Limit ($1/$2 USD) - 2026/03/08 16:15:00 ET
Table 'Vega' 6-max Seat #1 is the button
Seat 1: Player A ($100 in chips)
Seat 2: Player B ($100 in chips)
Seat 3: Cy ($100 in chips)
Player B: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Player A: raises $98 to $100 and is all-in
Player B: calls $99 and is all-in
Cy: folds
*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [3s]
*** RIVER *** [2c 7d 9h 3s] [4d]
*** SHOW DOWN ***
Player B: shows [Ks Kh] (a pair of Kings)
Player A: shows [As Ah] (a pair of Aces)
Player A collected $202 from pot
*** SUMMARY ***
Total pot $202 | Rake $0
Board [2c 7d 9h 3s 4d]
Seat 1: Player A (button) showed [As Ah] and won ($202) with a pair of Aces
Seat 2: Player B (small blind) showed [Ks Kh] and lost with a pair of Kings
Seat 3: Cy (big blind) folded before Flop



"""
PEER = "pokerkit's reader"


def prepare(folder: Path, hands: int) -> None:
    folder.mkdir()
    with open_ledger(folder / "ledger.db") as ledger:
        make_demo(ledger, hands)
    (folder / "history.txt").write_text("".join(HISTORY.format(number=n) for n in range(hands)), encoding="utf-8")


def measure(job: str, folder: Path, hands: int) -> tuple[float, float]:
    """Seconds of processor time, and the process's peak memory in MB."""
    if job == PEER:
        from pokerkit import HandHistory
    elif job == "export pdf":
        import runtwice.features.hands.sheets  # noqa: F401 - loading it is not what is timed

    with open_ledger(folder / ("new.db" if job == "import" else "ledger.db")) as ledger:
        start = time.process_time()
        if job == "audit":
            assert sum(audit.matches is True for audit in audit_file(folder / "history.txt")) == hands
        elif job == PEER:
            warnings.simplefilter("ignore")
            text = (folder / "history.txt").read_text(encoding="utf-8")
            assert sum(1 for _hand in HandHistory.from_pokerstars(text)) == hands
        elif job == "import":
            assert import_ledger(ledger, folder / "export json").added >= hands
        else:
            export(ledger, Format(job.removeprefix("export ")), folder / job)
        seconds = time.process_time() - start
    return seconds, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main(hands: int) -> None:
    sizes = (hands, 10 * hands)
    with TemporaryDirectory() as scratch:
        for size in sizes:
            prepare(Path(scratch, str(size)), size)
        print(f"| job | {sizes[0]:,} hands | {sizes[1]:,} hands | time | peak memory |\n|---|--:|--:|--:|--:|")
        for job in [*(f"export {kind}" for kind in Format), "import", "audit", PEER]:
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart:
                (few, small), (many, large) = (
                    apart.submit(measure, job, Path(scratch, str(size)), size).result() for size in sizes
                )
            print(f"| {job} | {few:.2f} s | {many:.1f} s | ×{many / few:.1f} | {small:.0f} → {large:.0f} MB |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)

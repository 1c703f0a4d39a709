"""The reports, exports and import of a large ledger, beside reading and `json.loads`-ing the same entries.

Run as `python benchmarks/reading.py [HANDS]`, on Linux. Each command runs in a process of its own, on a tenth of the
hands and on all of them, so that its peak memory can be compared. The bare read is timed before and after each.
Times are processor time, so that other work on the machine counts against neither.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from big_ledger import build

from runtwice.ledger.store.connections import sqlite3

# The whole command, start-up included, and then its peak memory.
COMMAND = """
import atexit, sys
from runtwice.__main__ import main
peak = lambda: next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
atexit.register(lambda: print(peak(), file=sys.stderr))
main()
"""
JOBS = {
    "room-report --json --db ledger.db": 1,
    "pairs --db ledger.db": 2,
    "pairs --json --db ledger.db": 2,
    "export --format csv --out out.csv --db ledger.db": 5,
    "export --format json --out out.jsonl --db ledger.db": 8,
    "import out.jsonl --db new.db": 20,
}


def bare_read(folder: Path) -> float:
    start = time.process_time()
    with closing(sqlite3.connect(folder / "ledger.db")) as connection:
        for (body,) in connection.execute("SELECT body FROM entries"):
            json.loads(body)
    return time.process_time() - start


def children_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(job: str, folder: Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    start, command = children_time(), [sys.executable, "-c", COMMAND, *job.split()]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return children_time() - start, int(done.stderr.split()[-1]) / 1024


def main(hands: int) -> bool:
    missed = False
    with TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        build(few / "ledger.db", hands // 10)
        build(many / "ledger.db", hands)
        print("| command | time | bare read | ratio | target | peak memory |\n|---|--:|--:|--:|--:|--:|")
        for job, target in JOBS.items():
            _seconds, small = measure(job, few)
            before, (seconds, large), after = bare_read(many), measure(job, many), bare_read(many)
            bare, name = min(before, after), job.partition(" --out")[0].partition(" --db")[0]
            missed |= seconds > target * bare
            cells = f"{seconds:.1f} s | {bare:.1f} s | {seconds / bare:.2f} | {target} | {small:.0f} → {large:.0f} MB"
            print(f"| `{name}` | {cells} |", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))

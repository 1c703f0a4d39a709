"""The size and start-up time of the Linux bundle, beside the same commands run from this Python.

It measures the folder that it is given, or else the one that `python3 installer/start.py build deb` left.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 7
CHECKOUT = Path(__file__).resolve().parents[1]
HAND = str(CHECKOUT / "examples/two-pots.toml")
SCREEN = ["xvfb-run", "-a", "-s", "-noreset -screen 0 1280x800x24"]
FIND_WINDOW = ["xdotool", "search", "--onlyvisible", "--name", "RunTwice"]


def until_done(command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def until_seen(command):
    started = time.perf_counter()
    with subprocess.Popen(command) as program:
        while subprocess.run(FIND_WINDOW, capture_output=True).returncode:
            assert program.poll() is None, "It ended without a window."
            time.sleep(0.01)
        taken = time.perf_counter() - started
        program.terminate()
    return taken


def main(folder):
    size = sum(file.lstat().st_size for file in folder.rglob("*"))
    print(f"{folder}: {size / 1e6:.0f} MB\n{'':14}bundle   source  ratio")
    programs = [folder / "runtwice"], [sys.executable, "-m", "runtwice"]
    for name, timed, arguments in (
        ("settle", until_done, ["settle", HAND]),
        ("record", until_done, ["record", HAND]),
        ("table window", until_seen, []),
    ):
        rounds = [[timed([*program, *arguments]) for program in programs] for _ in range(ROUNDS)]
        bundle, source = map(min, zip(*rounds, strict=True))
        print(f"{name:13}{bundle:5.2f} s  {source:5.2f} s  {bundle / source:5.2f}")


if __name__ == "__main__":
    if "BENCHMARK_HOME" in os.environ:
        main(Path(sys.argv[1] if sys.argv[1:] else CHECKOUT / "build/linux/runtwice"))
    else:  # again, on a screen and a ledger of its own
        with tempfile.TemporaryDirectory() as home:
            own = dict.fromkeys(("BENCHMARK_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), home)
            own |= {"RUNTWICE_DB": f"{home}/ledger.db", "QT_QPA_PLATFORM": "xcb"}
            sys.exit(subprocess.call([*SCREEN, sys.executable, *sys.argv], env=os.environ | own))

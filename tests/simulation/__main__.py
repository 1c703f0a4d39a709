"""Runs many seeds, and goes on past those that fail: python -m tests.simulation --seeds 1000"""

import argparse
import gc
import sys
import traceback
from collections import Counter

from tests.simulation.premises import open_premises
from tests.simulation.simulation import STEPS_A_SEED, VERIFY_EVERY, Simulation

_ENDINGS = "done", "refused", "killed", "checked"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description="Simulates a room.")
    parser.add_argument("seed", nargs="*", type=int, help="run these, and print each one's steps")
    parser.add_argument("--seeds", type=_range, default="20", help="or run the first N, or FIRST-LAST")
    parser.add_argument("--steps", type=int, default=STEPS_A_SEED)
    parser.add_argument("--verify-every", type=int, default=VERIFY_EVERY, metavar="STEPS")
    asked = parser.parse_args()
    seeds, counts, failed = asked.seed or asked.seeds, Counter(), []
    with open_premises() as premises:
        gc.freeze()  # or each collection would walk every library that is loaded
        for seed in seeds:
            simulation, failure = Simulation(seed, asked.steps, asked.verify_every), None
            try:
                simulation.run(premises)
            except Exception as error:
                failed.append(seed)
                failure = error
            counts += simulation.counts
            _print_seed(simulation, failure, in_full=bool(asked.seed))
    _print_counts(counts)
    print(f"Seeds: {len(seeds):,}. Failed: {' '.join(map(str, failed)) or 'none'}.")
    return bool(failed)


def _range(text):
    first, _dash, last = text.rpartition("-")
    return range(int(first or 1), int(last) + 1)


def _print_seed(simulation, failure, *, in_full):
    if in_full:
        print(*(f"{number:3} {line}" for number, line in enumerate(simulation.log, 1)), sep="\n")
    if failure and in_full:
        traceback.print_exception(failure, file=sys.stdout)
    verdict = " ".join("".join(traceback.format_exception_only(failure)).split())[:300] if failure else "passed"
    last = f" at step {len(simulation.log)} ({simulation.log[-1]})" if failure and simulation.log else ""
    print(f"Seed {simulation.seed}{last}: {verdict}", flush=True)


def _print_counts(counts):
    print(f"{'':28}", *(f"{ending:>8}" for ending in _ENDINGS))
    for name in sorted({name for name, _ending in counts}):
        print(f"{name:28}", *(f"{counts[name, ending]:8,}" for ending in _ENDINGS))
    totals = (sum(count for (_name, each), count in counts.items() if each == ending) for ending in _ENDINGS)
    print(f"{'in all':28}", *(f"{total:8,}" for total in totals))


if __name__ == "__main__":
    sys.exit(main())

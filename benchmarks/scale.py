"""Recording, start-up, search and verify on large ledgers, beside an empty one.

Run: python benchmarks/scale.py [--keep FOLDER] [--hands 100000 1000000] [--full-verify] [--room]

The million-hand ledger takes 6.5 GB and some minutes to build. With --keep, ledgers are built in that folder once.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import median

sys.path.append(str(Path(__file__).parents[1]))  # for the tests' server

from big_ledger import FIRST_HAND, TABLES, build

from runtwice.books.listing import Search
from runtwice.core.cards import DECK
from runtwice.ledger.backup.copies import copy_table
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import schema
from runtwice.ledger.store.postgres import session
from runtwice.services.hands import find_hand, list_hands
from runtwice.services.recording import new_hand_id, record_hand
from runtwice.services.room_setup import set_up_room
from runtwice.services.sample_hands import sample_hand
from tests.support.postgres import Server

# In a process of its own, for its peak memory.
CHECK = """
import json, sys, time
from runtwice.ledger.store import verify
from runtwice.ledger.opening import open_ledger
with open_ledger(sys.argv[1]) as ledger, ledger.reading() as tx:
    start = time.perf_counter()
    faults = list(getattr(verify, sys.argv[2])(tx))
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([time.perf_counter() - start, peak / 1024, len(faults)]))
"""


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def in_turn(rounds, work, subjects):
    """The median for each. They take turns, so that a busy spell slows all alike."""
    return [
        median(times)
        for times in zip(*([seconds(work, each) for each in subjects] for _ in range(rounds)), strict=True)
    ]


def start_up(path):
    """A whole process that opens the ledger and lists its newest hands."""
    subprocess.run(
        [sys.executable, "-m", "runtwice", "list", "--limit", "1", "--db", path], check=True, capture_output=True
    )


def searches(ledger):
    """Each filter alone, and the combinations that are hardest: common terms that together match little or nothing."""
    old = find_hand(ledger, "T002-3")
    seen = (*old.hand.board, *(card for seat in old.hand.seats for card in seat.cards))
    day = {"since": FIRST_HAND + timedelta(days=9), "until": FIRST_HAND + timedelta(days=10)}
    return {
        "everything": Search(),
        "a number": Search(number=old.number),
        "a day": Search(**day),
        "a table": Search(table="Table 7"),
        "a table on a day": Search(table="Table 7", **day),
        "a dealer": Search(dealer="Dealer 0417"),
        "a player": Search(player="Player C12"),
        "an amount": Search(amount=old.paid.pots[0].amount),
        "needs attention": Search(statuses=("attention",)),
        "two cards": Search(cards=DECK[-2:]),
        "one hand's cards": Search(cards=seen),
        "cards that never came": Search(cards=DECK[::3]),
        "a total that no pot reached": Search(least=900_000_00),
        "a narrow range of totals": Search(least=1_001_01, most=1_001_99),
        "a dealer at the wrong table": Search(table="Table 7", dealer="Dealer 0555"),
        "a table, and one hand's cards": Search(table="Table 2", cards=seen),
        "settled, and one hand's cards": Search(statuses=("settled",), rules="wsop-2026", cards=seen),
        "a table, and a total never reached": Search(table="Table 7", least=900_000_00),
        "a common word, and a day's table": Search(player="Player", table="Table 7", statuses=("settled",), **day),
    }


def report_costs(paths, ledgers):
    chance = Random(1)
    pool = [sample_hand(chance, TABLES) for _ in range(200)]

    def record(ledger):
        record_hand(ledger, replace(chance.choice(pool), id=new_hand_id()))

    for name, times in (("record a hand", in_turn(300, record, ledgers)), ("start up", in_turn(9, start_up, paths))):
        row(f"{name}, ms", (f"{each * 1000:.1f} ({each / times[0]:.2f}x)" for each in times))


def report_searches(ledgers, wanted):
    for name in wanted[0]:
        pairs = list(zip(ledgers, wanted, strict=True))
        times = in_turn(5, lambda pair, name=name: list_hands(pair[0], pair[1][name]), pairs)
        row(f"{name}, ms", ["", *(f"{each * 1000:.1f}" for each in times)])


def copy_search_tables(ledger, room):
    with ledger.reading() as source, room.writing() as target:
        for table in (schema.hands, schema.tags):
            copy_table(source, target, table)
    with session(room.address) as connection:
        connection.execute("VACUUM ANALYZE hands, tags")  # as the server would soon do by itself


def report_check(name, function, paths):
    cells = []
    for path in paths:
        done = subprocess.run([sys.executable, "-c", CHECK, path, function], check=True, capture_output=True)
        taken, megabytes, faults = json.loads(done.stdout)
        assert not faults
        cells.append(f"{taken:.1f} s, {megabytes:.0f} MB")
    row(name, cells)


def row(name, cells):
    print(f"{name:42}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--hands", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--full-verify", action="store_true", help="also work out every search row and balance again")
    parser.add_argument("--room", action="store_true", help="also search the same hands on PostgreSQL")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.keep) as scratch, ExitStack() as stack:
        paths = [Path(scratch, "empty.db"), *((options.keep or Path(scratch)) / f"{n}.db" for n in options.hands)]
        for hands, path in zip(options.hands, paths[1:], strict=True):
            if not path.exists():
                build(path, hands)
        ledgers = [stack.enter_context(open_ledger(path)) for path in paths]
        row("hands", ["empty", *(f"{hands:,}" for hands in options.hands)])
        report_costs(paths, ledgers)
        print("first page of a search for:")
        wanted = [searches(ledger) for ledger in ledgers[1:]]
        report_searches(ledgers[1:], wanted)
        report_check("check the chains", "chain_faults", paths)
        if options.full_verify:
            report_check("verify everything", "faults", paths)
        if options.room:
            server = stack.enter_context(Server())
            rooms = [stack.enter_context(set_up_room(server.url())) for _ in options.hands]
            for ledger, room in zip(ledgers[1:], rooms, strict=True):
                copy_search_tables(ledger, room)
            print("the same searches on PostgreSQL:")
            report_searches(rooms, wanted)


if __name__ == "__main__":
    main()

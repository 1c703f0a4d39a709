"""How long a floor call takes to reach the podium of a room of 100 tables. Run: python benchmarks/room.py

Each table has its own SQLite ledger and the maintenance that a table's window runs, at its usual pace. The tables share
a few processes, and all of it shares this computer with a real PostgreSQL at its default settings. The podium looks
as often as its page does. A call is timed from just before the table stores it to the look that finds it.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median, quantiles

sys.path.append(str(Path(__file__).parents[1]))  # for the tests' server

from runtwice.ledger.opening import open_ledger
from runtwice.services.maintenance import Maintenance, Pace, SyncState
from runtwice.services.podium import LOOK_EVERY, look
from runtwice.services.recording import call_floor, new_hand_id, record_hand
from runtwice.services.room_setup import enrol_table, set_up_room
from runtwice.services.sample_hands import sample_hand
from runtwice.services.sync import sync_table
from runtwice.services.verification import verify_ledger
from tests.support.postgres import Server

PROCESSES = 4
# Far busier than a card room, where a table has a few all-ins an hour.
SECONDS_A_HAND = 30
CALLS = 100


def deal(paths, all_tables, seconds, start, counts):
    chance = Random(str(paths[0].name))
    ledgers = [open_ledger(path) for path in paths]
    # A room's tables do not make their daily backups, or deal their first hands, all at once on one computer.
    maintenances = [Maintenance(ledger, Pace(first_backup=3600)) for ledger in ledgers]
    for ledger, maintenance in zip(ledgers, maintenances, strict=True):
        record_hand(ledger, sample_hand(chance))
        sync_table(ledger)
        maintenance.start()
    wait_until_in_step(maintenances)

    calls, hands = CALLS * len(paths) // all_tables, len(paths) * seconds // SECONDS_A_HAND
    events = sorted((chance.uniform(0, seconds), number < calls) for number in range(calls + hands))
    counts.put((calls, hands))
    start.wait()
    began = time.time()
    for moment, is_call in events:
        hand, ledger = replace(sample_hand(chance), id=new_hand_id()), chance.choice(ledgers)
        time.sleep(max(0, began + moment - time.time()))
        if is_call:
            call_floor(ledger, hand, note=str(time.time()))
        else:
            record_hand(ledger, hand)
    time.sleep(1)
    wait_until_in_step(maintenances)


def wait_until_in_step(maintenances):
    while any(maintenance.status.step is not SyncState.IN_STEP for maintenance in maintenances):
        time.sleep(0.1)


def measure(server, folder, tables, seconds):
    spawn = multiprocessing.get_context("spawn")
    paths = [folder / f"{tables}-{number}.db" for number in range(tables)]
    shares = [paths[first::PROCESSES] for first in range(min(tables, PROCESSES))]
    start, counts = spawn.Barrier(len(shares) + 1), spawn.Queue()
    with set_up_room(server.url()) as room:
        for number, path in enumerate(paths, 1):
            with open_ledger(path) as table:
                enrol_table(room, None, table, f"Table {number}")
        dealers = [
            spawn.Process(target=deal, args=(share, tables, seconds, start, counts), daemon=True) for share in shares
        ]
        for dealer in dealers:
            dealer.start()
        calls, hands = map(sum, zip(*(counts.get(timeout=600) for _ in dealers), strict=True))
        look(room)
        start.wait(600)
        delays = watch(room, calls, seconds + 300)
        for dealer in dealers:
            dealer.join()
        check_in_step(room, paths, calls + hands + tables)
    return delays, hands


def watch(room, calls, seconds):
    delays, podium, began = {}, None, time.time()
    while len(delays) < calls:
        assert time.time() < began + seconds, "A floor call never arrived."
        podium = look(room, podium)
        for call in podium.calls:
            delays.setdefault(call.hand.id, time.time() - float(call.note))
        time.sleep(LOOK_EVERY - (time.time() - began) % LOOK_EVERY)
    return list(delays.values())


def check_in_step(room, paths, hands):
    found = verify_ledger(room)
    assert (found.ok, found.hands) == (True, hands)
    for path in paths:
        with open_ledger(path) as table:
            assert sync_table(table).sent == 0
            assert verify_ledger(table).heads.items() <= found.heads.items()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    print(
        f"{'tables':>6} {'hands':>6} {'calls':>6} {'median':>8} {'95%':>8} {'slowest':>8} {'median to one table':>20}"
    )
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        alone = None
        for tables in (1, options.tables):
            delays, hands = measure(server, Path(folder), tables, options.seconds)
            alone = alone or median(delays)
            times = " ".join(f"{each:6.2f} s" for each in (median(delays), quantiles(delays, n=20)[-1], max(delays)))
            print(f"{tables:6} {hands:6} {len(delays):6} {times} {median(delays) / alone:19.2f}x", flush=True)


if __name__ == "__main__":
    main()

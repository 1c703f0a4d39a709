"""How long a floor call takes to reach the podium of 100 tables, and its answer. Run: python benchmarks/room.py

Each table has its own SQLite ledger and the maintenance that a table's window runs, at its usual pace. The tables share
a few processes, and all of it shares this computer with a real PostgreSQL at its default settings. The podium looks
as often as its page does. A call is timed from just before the table stores it to the look that finds it. The podium
then says "On my way", and two seconds later "No". Each is timed from just before it is stored until the table,
asking as often as its window does, reads it.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from random import Random
from statistics import median, quantiles

sys.path.append(str(Path(__file__).parents[1]))  # for the tests' server

from runtwice.books.payloads import CallReply
from runtwice.books.staff import Role, Signer
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.demo import sample_hand
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor, new_hand_id, record_hand
from runtwice.features.room.calls import answer_call
from runtwice.features.room.joining import enrol_table, set_up_room
from runtwice.features.room.maintenance import Maintenance, Pace, SyncState
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.ledger.opening import open_ledger
from tests.support.postgres import Server

PROCESSES, LOOK_EVERY = 4, 0.4
# Far busier than a card room, where a table has a few all-ins an hour.
SECONDS_A_HAND = 30
CALLS_A_MINUTE = 100
SUPERVISOR = Signer("Supervisor 1", Role.SUPERVISOR, None)
WINDOW_POLL, TO_DECIDE = 0.2, 2  # seconds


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

    calls = CALLS_A_MINUTE * seconds * len(paths) // (60 * all_tables)
    hands = len(paths) * seconds // SECONDS_A_HAND
    events = sorted((chance.uniform(0, seconds), number < calls) for number in range(calls + hands))
    counts.put((calls, hands))
    start.wait()
    began = time.time()
    waiting, delays, arrivals = {}, {}, dict.fromkeys(ledgers, 0)
    while events or waiting:
        assert time.time() < began + seconds + 300, "An answer never arrived."
        while events and began + events[0][0] <= time.time():
            hand, ledger = replace(sample_hand(chance), id=new_hand_id()), chance.choice(ledgers)
            if events.pop(0)[1]:
                waiting[call_floor(ledger, hand, note=str(time.time())).id] = ledger
            else:
                record_hand(ledger, hand)
        now = {ledger: each.status.arrivals for ledger, each in zip(ledgers, maintenances, strict=True)}
        for hand_id, ledger in list(waiting.items()):
            if now[ledger] != arrivals[ledger] and (call := find_hand(ledger, hand_id).call).answer:
                delays.setdefault(call.answer.id, time.time() - float(call.answer.payload.note))
                if not call.is_open:
                    record_hand(waiting.pop(hand_id), find_hand(ledger, hand_id).hand)
        arrivals = now
        time.sleep(WINDOW_POLL)
    counts.put(list(delays.values()))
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
        calls, hands = map(sum, zip(*(next_count(room, counts) for _ in dealers), strict=True))
        look(room)
        start.wait(600)
        delays = watch(room, calls, seconds + 300)
        answers = [delay for _ in dealers for delay in next_count(room, counts)]
        while any(dealer.is_alive() for dealer in dealers):
            look(room)
            time.sleep(LOOK_EVERY)
        check_in_step(room, paths, calls + hands + tables)
    return {"call": delays, "answer": answers}


def next_count(room, counts):
    """The podium stays open meanwhile, since a table is not in step until the room has taken its entries in."""
    for _look in range(round(600 / LOOK_EVERY)):
        look(room)
        with suppress(Empty):
            return counts.get(timeout=LOOK_EVERY)
    raise TimeoutError("The tables never reported.")


def watch(room, calls, seconds):
    delays, podium, began = {}, None, time.time()
    while len(delays) < calls or podium.calls:
        assert time.time() < began + seconds, "A floor call never arrived."
        podium = look(room, podium)
        for call in podium.calls:
            delays.setdefault(call.record.id, time.time() - float(call.call.note))
        for call in filter(lambda each: each.call.is_open, podium.calls):
            if call.call.answer is None:
                answer_call(room, SUPERVISOR, call, CallReply.ON_MY_WAY, str(time.time()))
            elif time.time() - float(call.call.answer.payload.note) > TO_DECIDE:
                answer_call(room, SUPERVISOR, call, CallReply.NO, str(time.time()))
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
    print(f"{'tables':>6} {'':6} {'timed':>6} {'median':>8} {'95%':>8} {'slowest':>8} {'median to one table':>20}")
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        alone = {}
        for tables in (1, options.tables):
            for what, delays in measure(server, Path(folder), tables, options.seconds).items():
                ratio = median(delays) / alone.setdefault(what, median(delays))
                times = " ".join(
                    f"{each:6.2f} s" for each in (median(delays), quantiles(delays, n=20)[-1], max(delays))
                )
                print(f"{tables:6} {what:6} {len(delays):6} {times} {ratio:19.2f}x", flush=True)


if __name__ == "__main__":
    main()

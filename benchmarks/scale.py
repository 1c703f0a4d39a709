"""Recording, start-up, searches, reports and verify on large ledgers, beside an empty one.

Run: python benchmarks/scale.py [--keep FOLDER] [--hands 100000 1000000] [--no-checks] [--full-verify] [--room]

The million-hand ledger takes 8 GB and half an hour to build. With --keep, ledgers are built in that folder once.
With --grown, only searches are timed, on ledgers whose search tables repeat those of one a twentieth of the size.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from functools import partial
from operator import call
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from runtwice.features.close.report import JOURNAL_REPORT
from runtwice.features.disputes.report import REGISTER_REPORT
from runtwice.features.hands.lookup import count_hands, find_hand
from runtwice.features.hands.search import find
from runtwice.features.hands.search_box import remembering
from runtwice.features.reporting import Asked
from runtwice.ui.floor.widgets.figures import take_rows

sys.path.append(str(Path(__file__).parents[1]))  # for the tests' server

from big_ledger import TABLES, build, grow

from runtwice.books.journal import Period
from runtwice.books.listing import Search
from runtwice.books.settings import WorkedShift
from runtwice.core.cards import DECK
from runtwice.features.close.actions import draw_up_close
from runtwice.features.close.journal import exception_report
from runtwice.features.debts.actions import debt_book
from runtwice.features.demo import sample_hand
from runtwice.features.hands.lookup import list_hands
from runtwice.features.hands.recording import new_hand_id, record_hand
from runtwice.features.room.joining import set_up_room
from runtwice.features.session import open_session
from runtwice.features.staff.actions import make_first_manager, needs_first_manager
from runtwice.ledger.backup.copies import copy_table
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import schema
from runtwice.ledger.store.postgres import session
from tests.support.postgres import Server

MANAGER = "Manager 1", "739164"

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


class Taken(NamedTuple):
    """In seconds. On a busy computer the processor time is the steadier, but it leaves out a server's work."""

    wall: float
    processor: float

    def beside(self, baseline):
        return f"{self.wall * 1000:.1f}/{self.processor * 1000:.1f} ({self.wall / baseline.wall:.2f}x)"


def timed(work, *arguments):
    def processor():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = time.perf_counter(), processor()
    work(*arguments)
    return time.perf_counter() - start[0], processor() - start[1]


def in_turn(rounds, work, subjects):
    """The medians for each. They take turns, so that a busy spell slows all alike."""
    by_round = [[timed(work, each) for each in subjects] for _ in range(rounds)]
    return [Taken(*map(median, zip(*times, strict=True))) for times in zip(*by_round, strict=True)]


def start_up(path):
    """A whole process that opens the ledger and lists its newest hands."""
    subprocess.run(
        [sys.executable, "-m", "runtwice", "list", "--limit", "1", "--db", path], check=True, capture_output=True
    )


def an_old_hand(ledger):
    with ledger.reading() as tx:
        first = tx.exec_driver_sql("SELECT id FROM hands ORDER BY key LIMIT 20").scalars().all()
    return next(each for each in map(partial(find_hand, ledger), first) if each.paid and each.hand.live[0].name)


def searches(ledger):
    """Each filter alone, and the combinations that are hardest: common terms that together match little or nothing."""
    old = an_old_hand(ledger)
    seen = (*old.hand.board, *(card for seat in old.hand.seats for card in seat.cards))
    day = {"since": old.hand.played_at + timedelta(days=9), "until": old.hand.played_at + timedelta(days=10)}
    name = old.hand.live[0].name
    return {
        "everything": Search(),
        "a number": Search(number=old.number),
        "a day": Search(**day),
        "a table": Search(table="Table 7"),
        "a table on a day": Search(table="Table 7", **day),
        "a dealer": Search(dealer="Dealer 0417"),
        "a player": Search(player=name),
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
        "a common word, and a day's table": Search(dealer="Dealer", table="Table 7", statuses=("settled",), **day),
        "a letter in most names": Search(like="a"),
        "the start of a common name": Search(like="mar"),
        "a part of a thousand names": Search(like="quiro"),
        "a part of a hundred names": Search(like="ezfiga"),
        "one whole name": Search(like=name),
        "one Chinese character": Search(like="明"),
        "a part of no name": Search(like="zzq"),
        "parts of four names": Search(like="an ber cho dal"),
        "about a common amount": Search(about=500_00),
        "about a rare amount": Search(about=16_000_00),
        "about an amount never seen": Search(about=900_000_00),
        "a name, an amount and a card": Search(like="mar", about=500_00, cards=DECK[:1]),
        "those, and a table": Search(like="mar", about=500_00, cards=DECK[:1], table="7"),
        "a rare name and a common amount": Search(like="quiro", about=500_00),
        "a name and an amount on a day": Search(like="quiro", about=500_00, **day),
        "a table, and about an amount it never sees": Search(table="2", about=4_000_00),
    }


def recollections(ledger):
    """What might be typed in the search box, with the hardest: common things that no hand has all of."""
    name = an_old_hand(ledger).hand.live[0].name
    return [
        "kings",
        "seat 2",
        "an hour ago",
        "10:30pm",
        "yesterday",
        "about 2500",
        "seat 2 10:30pm",
        "kings about 2500 an hour ago",
        "maria kings seat 2 about 2500 table 7 last night",
        name,
        name[:-2] + "q" + name[-1],
        "marai",
        "dimitri quirosn",
        "marai kings about 2500",
        "zzqzz",
        "zzqzz kings seat 2",
        "maria about 16000",
        "maria john priya",
        "marai jonh pryia",
        "maria john priya omar yuki",
        "quiro kings aces seat 2",
        "aces kings queens jacks tens",
        "seats 1, 2, 3, 4, 5 and 6",
        "maria about 500 seats 1, 2, 3, 4, 5 and 6",
        "straight flush kings about 900000",
        "kings seat 2 table 2 about 4000",
        "holdem about 16000 seat 2",
    ]


def report_costs(paths, ledgers):
    chance = Random(1)
    pool = [sample_hand(chance, TABLES) for _ in range(200)]

    def record(ledger):
        record_hand(ledger, replace(chance.choice(pool), id=new_hand_id()))

    for name, times in (("record a hand", in_turn(300, record, ledgers)), ("start up", in_turn(9, start_up, paths))):
        row(name, (each.beside(times[0]) for each in times))


def signed_in(ledger):
    """A manager's session, and the time of the last hand that was built."""
    if needs_first_manager(ledger):
        make_first_manager(ledger, *MANAGER)
    # No hand that was recorded since has that name.
    return open_session(ledger, *MANAGER), list_hands(ledger, Search(like="maria"), 1)[0].played_at


def report_searches(ledger):
    """The floor shows a first page from the latest hands, and if that is not full, then searches the whole ledger."""
    floor, end = signed_in(ledger)
    typed = {f"“{words}”": remembering(Search(), words, floor.settings, end) for words in recollections(ledger)}
    row(f"searches of {count_hands(ledger):,} hands", ["the first page", "the whole ledger"])
    baseline = None
    for name, wanted in (searches(ledger) | typed).items():
        times = in_turn(5, call, [partial(find, floor, wanted, quickly=quickly) for quickly in (True, False)])
        baseline = baseline or times[0]
        row(name, (each.beside(baseline) for each in times))


def first_pages(ledger):
    """What each page reads before it shows anything. The reports are of the last whole days that were built."""
    floor, end = signed_in(ledger)
    day = floor.settings.day_of(end) - timedelta(days=1)
    shift = WorkedShift(day, "", end - timedelta(days=1), end)

    def page(report, **asked):
        found = report.read(Asked(ledger, floor.settings, **asked))
        return take_rows(report.draw(found, floor.info, limit=report.screenful))

    return {
        "every hand": partial(find, floor, Search()),
        "the journal of a day": partial(page, JOURNAL_REPORT, day=str(day)),
        "the exceptions of a week": partial(exception_report, ledger, Period(day - timedelta(days=6), day)),
        "the debt book": partial(debt_book, ledger),
        "the dispute register, in rows": partial(page, REGISTER_REPORT),
        "the disputes that need something": partial(page, REGISTER_REPORT, filtered=True),
        "the close of a whole day": partial(draw_up_close, ledger, shift),
    }


def report_pages(ledgers, searches_only):
    for ledger in ledgers:
        report_searches(ledger)
    if searches_only:
        return
    print("the first page, beside that of every hand:")
    pages, baselines = list(map(first_pages, ledgers)), None
    for name in pages[0]:
        times = in_turn(5, call, [own[name] for own in pages])
        baselines = baselines or times
        row(name, ["", *map(Taken.beside, times, baselines)])


def copy_to_room(ledger, room):
    tables = schema.entries, schema.hands, schema.tags, schema.known_names, schema.journal
    with ledger.reading() as source, room.writing() as target:
        for table in tables:
            copy_table(source, target, table)
        target.exec_driver_sql(
            "SELECT setval(pg_get_serial_sequence('entries', 'position'), max(position)) FROM entries"
        )
    with session(room.address) as connection:
        connection.execute("VACUUM ANALYZE")  # as the server would soon do by itself


def report_check(name, function, paths):
    cells = []
    for path in paths:
        done = subprocess.run([sys.executable, "-c", CHECK, path, function], check=True, capture_output=True)
        taken, megabytes, faults = json.loads(done.stdout)
        assert not faults
        cells.append(f"{taken:.1f} s, {megabytes:.0f} MB")
    row(name, cells)


def row(name, cells):
    print(f"{name:52}" + "".join(f"{cell:>24}" for cell in cells), flush=True)


def ledger_of(folder, hands, grown=False):
    path = folder / f"{hands}{'-grown' if grown else ''}.db"
    if not path.exists():
        grow(ledger_of(folder, hands // 20), path, hands) if grown else build(path, hands)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--hands", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--full-verify", action="store_true", help="also work out every search row and balance again")
    parser.add_argument("--no-checks", action="store_true", help="do not check the chains")
    parser.add_argument("--grown", action="store_true", help="time only searches, on ledgers that are quicker to make")
    parser.add_argument("--room", action="store_true", help="also read the same hands on PostgreSQL")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.keep) as scratch, ExitStack() as stack:
        folder = options.keep or Path(scratch)
        paths = [Path(scratch, "empty.db"), *(ledger_of(folder, hands, options.grown) for hands in options.hands)]
        ledgers = [stack.enter_context(open_ledger(path)) for path in paths]
        row("ms, by the clock/of the processor", ["empty", *(f"{hands:,}" for hands in options.hands)])
        if not options.grown:
            report_costs(paths, ledgers)
        report_pages(ledgers[1:], options.grown)
        if not (options.no_checks or options.grown):
            report_check("check the chains", "chain_faults", paths)
        if options.full_verify:
            report_check("verify everything", "faults", paths)
        if options.room:
            server = stack.enter_context(Server())
            rooms = [stack.enter_context(set_up_room(server.url())) for _ in options.hands]
            for ledger, room in zip(ledgers[1:], rooms, strict=True):
                copy_to_room(ledger, room)
            print("the same on PostgreSQL:")
            report_pages(rooms, options.grown)


if __name__ == "__main__":
    main()

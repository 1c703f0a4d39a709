"""How long floor calls and their answers take in a room of 100 tables. Run it on Linux: python benchmarks/room.py

The podium is the real window, drawn off screen. Each table has its own ledger and the maintenance that its window runs.
The tables share a few processes, and all of it shares this computer with a PostgreSQL that has TLS and otherwise its
default settings. A call is timed from just before the table stores it until the podium's page shows it. An answer is
timed from just before the podium stores it until the table has read it.
"""

import argparse
import gc
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from random import Random
from statistics import median
from unittest.mock import patch

sys.path.append(str(Path(__file__).parents[1]))  # for the tests' server, and their way to sign in

from runtwice.books.payloads import CallReply
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.demo import sample_hand
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor, new_hand_id, record_hand
from runtwice.features.room.calls import answer_call
from runtwice.features.room.joining import enrol_table, set_up_room
from runtwice.features.room.maintenance import Maintenance, Pace
from runtwice.features.room.server import configure_server, server_needs
from runtwice.features.room.sync import sync_table
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import read_address
from tests.support.people import take_on_staff
from tests.support.postgres import Server

PROCESSES = 4
SECONDS_A_CALL = 15
# A room's tables do not all make their daily backups, or their one signing key, at once and on one computer.
PACE = Pace(first_backup=3600, first_key=3600)


class Table:
    """One table, in its dealers' process. Each method is an order that the benchmark can give."""

    def __init__(self, number, path, orders, reports):
        self.number, self.ledger, self.orders, self.reports = number, open_ledger(path), orders, reports
        self.chance, self.called, self.heard = Random(number), None, None
        sync_table(self.ledger)

    def connect(self):
        self.maintenance = Maintenance(self.ledger, PACE, lambda: self.orders.put((self.number, "read")))
        self.maintenance.start()

    def deal(self):
        record_hand(self.ledger, self._new_hand())

    def call(self):
        self.called = call_floor(self.ledger, self._new_hand(), note=str(time.time())).id

    def read(self):
        record = self.called and find_hand(self.ledger, self.called)
        if record and (answer := record.call.answer) and answer.id != self.heard:
            self.heard = answer.id
            self.reports.put((self.number, time.time() - float(answer.payload.note)))
            if not record.call.is_open:
                self.called = None
                record_hand(self.ledger, record.hand)

    def fall_behind(self, hands):
        self.maintenance.stop()
        for _hand in range(hands):
            self.deal()
        self.reports.put((self.number, None))

    def check(self):
        self.maintenance.stop()
        sync_table(self.ledger)
        self.reports.put((self.number, verify_ledger(self.ledger).heads))

    def _new_hand(self):
        return replace(sample_hand(self.chance), id=new_hand_id())


def run_tables(paths, orders, reports):
    tables = {number: Table(number, path, orders, reports) for number, path in paths.items()}
    gc.freeze()  # as a table's window does
    reports.put((None, None))
    for number, order, *arguments in iter(orders.get, None):
        getattr(tables[number], order)(*arguments)


class Room:
    """The podium's window, a supervisor who answers each call at once, and the processes of the tables."""

    def __init__(self, server, ledger, supervisor, paths):
        from tests.support.floor import Floor

        spawn = multiprocessing.get_context("spawn")
        self.server, self.ledger, self.supervisor, self.chance = server, ledger, supervisor, Random(1)
        self.orders, self.reports = [spawn.Queue() for _ in range(PROCESSES)], spawn.Queue()
        shares = [dict(list(enumerate(paths))[first::PROCESSES]) for first in range(PROCESSES)]
        self.processes = [
            spawn.Process(target=run_tables, args=(share, orders, self.reports), daemon=True)
            for share, orders in zip(shares, self.orders, strict=True)
        ]
        for process in self.processes:
            process.start()
        self.tables, self.hands, self.heard = range(len(paths)), 0, []
        self.calls, self.answers, self.open, self.seen = [], [], {}, set()
        self.told_on_my_way, self.told_no = [], set()
        self.window = Floor(ledger, size=(1280, 800)).sign_in().window
        self.window.poll_timer.setInterval(1000)  # which the tests shorten
        self.window.idle.idle.disconnect()  # a locked window would have no page to draw
        gc.freeze()  # as the command that opens a window does
        self.window._watched.connect(self._answer_new_calls)  # so it comes after the window's own slot
        self.wait_for(lambda: len(self.heard) == PROCESSES)

    def order(self, number, *order):
        self.hands += order[0] in ("deal", "call")
        self.orders[number % PROCESSES].put((number, *order))

    def call(self, number=None):
        number = self.chance.choice(sorted({*self.tables} - {*self.open})) if number is None else number
        self.open[number] = None
        self.order(number, "call")

    def answer(self, number, reply):
        from runtwice.ui.kit.widgets.tasks import Task

        def store():
            answer_call(self.ledger, self.supervisor, waiting, reply, str(time.time()))

        waiting = self.open[number]
        Task(self.window).start(store, lambda _none: None, lambda error: sys.exit(f"An answer failed: {error}"))

    def say_no(self):
        """Ends the oldest call whose table has heard that somebody is on the way."""
        self.wait_for(lambda: self.told_on_my_way)
        self.told_no.add(number := self.told_on_my_way.pop(0))
        self.answer(number, CallReply.NO)

    def _answer_heard(self, number, delay):
        self.answers.append(delay)
        if number in self.told_no:
            self.told_no.remove(number)
            del self.open[number]
        else:
            self.told_on_my_way.append(number)

    def _answer_new_calls(self, podium):
        for waiting in podium.calls:
            if waiting.record.id not in self.seen:
                self.calls.append(time.time() - float(waiting.call.note))
                self.seen.add(waiting.record.id)
                self.open[number := int(waiting.table.split()[-1])] = waiting
                self.answer(number, CallReply.ON_MY_WAY)

    def wait_for(self, is_done, most=120):
        """Runs the window, and collects what the tables report."""
        from PySide6.QtCore import QEventLoop, QTimer

        give_up, loop = time.monotonic() + most, QEventLoop()
        while not is_done():
            assert time.monotonic() < give_up, (
                "A call or an answer never arrived. Is the computer busy with other work?"
            )
            QTimer.singleShot(20, loop.quit)
            loop.exec()
            with suppress(Empty):
                while True:
                    number, said = self.reports.get_nowait()
                    if isinstance(said, float):
                        self._answer_heard(number, said)
                    else:
                        self.heard.append(said)

    def pass_time(self, seconds):
        until = time.monotonic() + seconds
        self.wait_for(lambda: time.monotonic() >= until, seconds + 60)

    def timed(self, calls, answers):
        """The delays since it was last asked, once there are that many."""
        self.wait_for(lambda: len(self.calls) >= calls and len(self.answers) >= answers)
        found, self.calls, self.answers = (self.calls, self.answers), [], []
        return found

    def close_calls(self):
        count = len(self.open)
        for _call in range(count):
            self.say_no()
            self.pass_time(0.1)
        self.timed(0, count)

    def load(self):
        """Milliseconds of processor a second, for the tables, the server and the podium together."""

        def used():
            own = {os.getpid(), self.server.process.pid, *(each.pid for each in self.processes)}
            ticks = 0
            for stat in Path("/proc").glob("[0-9]*/stat"):
                with suppress(OSError):
                    fields = stat.read_text().rpartition(")")[2].split()
                    if int(stat.parent.name) in own or int(fields[1]) == self.server.process.pid:
                        ticks += sum(map(int, fields[11:15]))  # with the children that have ended
            return 1000 * ticks / os.sysconf("SC_CLK_TCK")

        self.pass_time(2 * PACE.retry)  # a table that has sent something syncs once more
        before = used()
        self.pass_time(PACE.sync)  # in which every table syncs about once
        return (used() - before) / PACE.sync

    def check_in_step(self):
        self.heard.clear()
        for number in self.tables:
            self.order(number, "check")
        self.wait_for(lambda: len(self.heard) == len(self.tables))
        found = verify_ledger(self.ledger)
        assert (found.ok, found.hands) == (True, self.hands)
        assert all(heads.items() <= found.heads.items() for heads in self.heard)

    def close(self):
        self.window.close()
        for process in self.processes:
            process.terminate()


def one_at_a_time(room):
    """The baseline. The tables connect meanwhile, one by one, so that their usual syncs do not all fall together."""
    room.order(0, "connect")
    calls, answers = [], []
    for number in room.tables[1:]:
        room.order(number, "connect")
        room.pass_time(PACE.sync / len(room.tables))
        if number % max(1, len(room.tables) // 10) == 0:
            room.call(0)
            call, answer = room.timed(1, 1)
            calls, answers = calls + call, answers + answer
            room.close_calls()
    return calls, answers


def many_open(room, open_at_once, seconds, hand_every):
    """Calls are opened until that many are. Then each that has waited its time gets a "No", and another table calls."""
    for _call in range(open_at_once):
        room.call()
        room.pass_time(0.2)
    turns, hands = round(seconds * open_at_once / SECONDS_A_CALL), seconds * len(room.tables) // hand_every
    began = time.monotonic()
    for at, is_call in sorted((room.chance.uniform(0, seconds), each < turns) for each in range(turns + hands)):
        room.pass_time(began + at - time.monotonic())
        if is_call:
            room.call()
            room.say_no()
        else:
            room.order(room.chance.choice(room.tables), "deal")
    return room.timed(open_at_once + turns, open_at_once + 2 * turns)


def behind_hands(room, hands):
    """A table that has been out of contact calls as its link comes back. Another calls while its hands are taken in."""
    room.heard.clear()
    room.hands += hands
    room.order(0, "fall_behind", hands)
    room.wait_for(lambda: room.heard)
    room.call(0)
    room.order(0, "connect")
    own_call, _none = room.timed(1, 0)
    room.pass_time(0.5)
    room.call(1)
    other_call, other_answer = room.timed(1, 1)
    return own_call, other_call, other_answer, room.timed(0, 1)[1]


def enrolled_tables(ledger, manager, folder, count):
    open_ledger(empty := folder / "empty.db").close()  # copying is quicker than migrating
    for number in range(count):
        with open_ledger(path := shutil.copy(empty, folder / f"{number}.db")) as table:
            enrol_table(ledger, manager, table, f"Table {number}")
        yield path


def measure(room, options):
    def show(what, delays, baseline):
        figures = median(delays), sorted(delays)[len(delays) * 95 // 100], max(delays)
        times = " ".join(f"{each:6.2f} s" for each in figures)
        print(f"{what:44} {len(delays):5} {times} {median(delays) / median(baseline):10.1f}x", flush=True)

    print(f"{f'{options.tables} tables':44} {'timed':>5} {'median':>8} {'95%':>8} {'slowest':>8} {'to one call':>11}")
    call, answer = one_at_a_time(room)
    show("a call, with no other open", call, call)
    show("its answer", answer, answer)
    at_rest = room.load()
    calls, answers = many_open(room, options.calls, options.seconds, options.hand_every)
    show(f"a call, with {options.calls} open", calls, call)
    show("its answers", answers, answer)
    with_calls = room.load()
    room.close_calls()
    own_call, other_call, other_answer, own_answer = behind_hands(room, options.hands)
    show(f"a call behind {options.hands} hands of its own table", own_call, call)
    show("its answer, which waits for those hands", own_answer, answer)
    show("another table's call meanwhile", other_call, call)
    show("its answer", other_answer, answer)
    print(
        f"Processor time a second: {at_rest:.0f} ms with no call, and {with_calls:.0f} ms with {options.calls} open. "
        f"That is {(with_calls - at_rest) / options.calls:.1f} ms for each."
    )
    room.close_calls()
    room.check_in_step()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--calls", type=int, default=25, help="how many are open at once")
    parser.add_argument("--seconds", type=int, default=24, help="for which they are kept open")
    parser.add_argument("--hand-every", type=int, default=30, help="seconds between each table's hands meanwhile")
    parser.add_argument("--hands", type=int, default=500, help="that wait ahead of a call")
    options = parser.parse_args()
    with Server() as server, tempfile.TemporaryDirectory() as folder, patch("runtwice.ui.floor.widgets.bell.ring"):
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_DATA_HOME=folder, XDG_STATE_HOME=folder)
        configure_server(server_needs(read_address(server.url("postgres"))), server.data)
        server.stop()
        server.start()
        with set_up_room(server.url()) as ledger:
            staff = take_on_staff(ledger)
            paths = list(enrolled_tables(ledger, staff.manager, Path(folder), options.tables))
            with closing(Room(server, ledger, staff.supervisor, paths)) as room:
                measure(room, options)


if __name__ == "__main__":
    main()

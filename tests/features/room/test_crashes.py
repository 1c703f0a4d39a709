"""Real processes that are killed, run out of disk, and race one another."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from random import Random

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.features.room.joining import enrol_table, set_up_room
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.heads import count_entries
from tests.support.commands import RUNTWICE, run_apart
from tests.support.hands import example
from tests.support.recorder import Recorders
from tests.support.room import agree, award, heads_of, ids_in, play, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It forks, and kills with signals.")


def hand_file(path, ids):
    line = json.dumps(example(id="<id>"), default=str) + "\n"
    path.write_text("".join(line.replace("<id>", each) for each in ids))
    return path


def acknowledged(output):
    """The number that each id was answered with. A line that was cut short answers nothing."""
    lines = [json.loads(line) for line in output.splitlines(keepends=True) if line.endswith("\n")]
    return {line["id"]: line["number"] for line in lines if "number" in line}


def assert_holds_once(path, ids):
    with open_ledger(path) as ledger, ledger.reading() as tx:
        assert heads_of(ledger)
        assert ids_in(ledger) == sorted(ids)
        assert count_entries(tx) == len(ids)


def test_two_hundred_kills_lose_no_acknowledged_hand_and_double_none(tmp_path):
    chance, path, answers = Random(7), tmp_path / "ledger.db", tmp_path / "answers"
    ids, done = [f"hand-{number:05}" for number in range(100_000)], {}
    with Recorders() as recorders:
        for _ in range(200):
            answers.write_text("")
            # As a caller would, it sends again whatever was not answered.
            pid = recorders.start(
                hand_file(tmp_path / "hands.jsonl", ids[len(done) : len(done) + 2_000]), path, answers
            )
            if chance.random() < 0.9:  # else while it starts, and opens or recovers the ledger
                until(lambda: answers.stat().st_size, pause=0.001)
            time.sleep(chance.uniform(0, 0.015))
            os.kill(pid, signal.SIGKILL)
            assert recorders.wait() == -signal.SIGKILL
            done |= acknowledged(answers.read_text())

    with open_ledger(path) as ledger:
        stored = ids_in(ledger)
    assert len(done) > 150 and set(done) <= set(stored)
    assert [number.partition("-")[2] for number in done.values()] == [str(n + 1) for n in range(len(done))]
    assert_holds_once(path, ids[: len(stored)])


def test_a_ledger_that_cannot_grow_loses_no_acknowledged_hand(tmp_path):
    """The system refuses to let a file pass a size, as it does on a full disk."""
    import resource

    path, ids, done = tmp_path / "ledger.db", [f"hand-{number:03}" for number in range(60)], {}
    hands = hand_file(tmp_path / "hands.jsonl", ids)
    for limit in (50_000, 200_000, 333_333, 500_000):
        limited = run_apart(
            *("record", hands, "--db", path, "--json"),
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
            text=True,
        )
        assert (limited.returncode, limited.stderr) == (2, "")
        assert "The disk is full" in limited.stdout
        done |= acknowledged(limited.stdout)

    with open_ledger(path) as ledger:
        assert 0 < len(done) < len(ids) and set(done) <= set(ids_in(ledger))
    assert done.items() <= acknowledged(run_apart("record", hands, "--db", path, "--json", text=True).stdout).items()
    assert_holds_once(path, ids)


def test_eight_processes_record_into_one_new_file(tmp_path):
    path = tmp_path / "ledger.db"
    ids = [[f"{writer}-{number}" for number in range(25)] + ["everybody's"] for writer in range(8)]
    files = [hand_file(tmp_path / f"{writer}.jsonl", some) for writer, some in enumerate(ids)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([*RUNTWICE, "record", file, "--db", path, "--json"], **pipes) for file in files]
    outputs = [writer.communicate(timeout=300) for writer in writers]

    assert [(writer.returncode, errors) for writer, (_, errors) in zip(writers, outputs, strict=True)] == [(0, "")] * 8
    assert len({number for output, _ in outputs for number in acknowledged(output).values()}) == 201
    assert_holds_once(path, {each for some in ids for each in some})


def test_a_server_killed_in_mid_sync_again_and_again_ends_with_every_hand_once(own_server, opened):
    chance, played, failures, stopping = Random(7), [], [], threading.Event()

    def keep_on(work):
        while not stopping.is_set():
            try:
                work()
            except RunTwiceError as error:
                failures.append(error.code)
                time.sleep(0.02)

    def deal_and_sync(table):
        sync_table(table)
        played.extend(play(table, "").id for _ in range(3))

    with set_up_room(own_server.url()) as room:
        tables = [opened(name) for name in ("Table 1", "Table 2")]
        for number, table in enumerate(tables, 1):
            enrol_table(room, None, table, f"Table {number}")
        chores = [lambda: look(room), *(lambda table=table: deal_and_sync(table) for table in tables)]
        threads = [threading.Thread(target=keep_on, args=[chore]) for chore in chores]
        for thread in threads:
            thread.start()
        try:
            for _ in range(10):
                so_far = len(played)
                until(lambda so_far=so_far: len(played) > so_far + 3)
                time.sleep(chance.uniform(0, 0.1))
                own_server.kill()
                own_server.start()
        finally:
            stopping.set()
            for thread in threads:
                thread.join()

        assert set(failures) == {"room-unreachable"}
        assert all(sync_table(table).in_step for table in tables)
        assert ids_in(room) == sorted(played)
        award(room, ids_in(tables[0])[0], seat=2)
        assert sync_table(tables[0]).received == 1
        assert all(agree(table, room) for table in tables)
        assert look(room).conflicts == []

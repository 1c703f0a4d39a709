"""A ledger survives whatever else its process does with its files. Every program here is a real process."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import event

from runtwice.features.hands.recording import record_hand
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.connections import sqlite3
from tests.support.commands import answer, run, run_apart
from tests.support.hands import EXAMPLES, two_pots
from tests.support.room import ids_in, play, refused

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only POSIX locks are dropped so.")

# The floor window on a ledger, doing what each line of its input says. It uses only what 0.2.0 had too.
WINDOW = """
import sys, threading
from dataclasses import replace
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QListView
from runtwice import load_hand
from runtwice.features.hands.recording import record_hand
from runtwice.ledger.opening import open_ledger
from runtwice.ui.floor.widgets.files import choose_file
from runtwice.ui.floor.window import FloorWindow
from runtwice.ui.kit.widgets.app import make_app

db, hand, app = Path(sys.argv[1]), load_hand(sys.argv[2]), make_app()
window = FloorWindow(ledger := open_ledger(db))
window.show()
for line in sys.stdin:
    match line.split():
        case ["record", name]:
            record_hand(ledger, replace(hand, id=name))
        case ["open-files"]:
            for each in db.parent.glob("ledger.db*"):
                if each.is_file():
                    each.open("rb").close()
        case ["dialog"]:
            choose_file(window, "Check a file", ("",), print)
            (dialog := window.findChildren(QFileDialog)[-1]).setDirectory(str(db.parent))
            view = dialog.findChild(QListView, "listView")
            while view.model().rowCount(view.rootIndex()) < 3:
                QTest.qWait(0)
                threading.Event().wait(0.01)
            dialog.grab()
            dialog.reject()
            QTest.qWait(50)
    print("done", flush=True)
"""


@contextmanager
def window_on(db, app=None):
    environment = os.environ | ({"PYTHONPATH": str(app)} if app else {})
    script = WINDOW.replace("features.hands.recording", "services.recording") if app else WINDOW  # its place in 0.2.0
    command = [sys.executable, "-c", script, db, EXAMPLES / "two-pots.toml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as window:

        def tell(*lines):
            for line in lines:
                print(line, file=window.stdin, flush=True)
                assert window.stdout.readline() == "done\n"

        tell.pid = window.pid
        try:
            yield tell
        finally:
            window.kill()


def hands_lost(folder, runtwice, app=None):
    """Of those that were acknowledged, once the window is killed."""
    db, acknowledged = folder / "ledger.db", set()
    with window_on(db, app) as window:
        for turn, meddling in enumerate(("dialog", "open-files")):
            window(f"record before-{turn}", meddling)
            runtwice("list", "--db", db)
            window(f"record after-{turn}")
            acknowledged |= {f"before-{turn}", f"after-{turn}"}
            acknowledged |= {each["id"] for each in runtwice("record", EXAMPLES / "two-pots.toml", "--db", db)}
            assert runtwice("verify", "--db", db)[0]["ok"]
        window("record last")
    return (acknowledged | {"last"}) - {each["id"] for each in runtwice("list", "--db", db)}


def test_no_hand_is_lost_when_a_window_opens_the_ledgers_files(tmp_path):
    def runtwice(*arguments):
        done = run_apart(*arguments, "--json")
        assert done.returncode == 0, done.stdout + done.stderr
        return list(map(json.loads, done.stdout.splitlines()))

    assert hands_lost(tmp_path, runtwice) == set()
    assert answer("verify", "--db", tmp_path / "ledger.db")["hands"] == 7


def test_the_same_steps_lose_hands_in_0_2_0(tmp_path, releases):
    """So the steps above do meet the fault. That release either loses a hand, or damages the ledger on the way."""
    release = releases("0.2.0")
    with pytest.raises(AssertionError, match=r"Lost: |damaged|\"ok\": false"):
        assert not (lost := hands_lost(tmp_path, release.answers, release.app)), f"Lost: {lost}"


def posix_locks_of(pid):
    return sorted(line.split()[3:] for line in Path("/proc/locks").read_text().splitlines() if f" {pid} " in line)


def test_a_file_dialog_opens_none_of_the_ledgers_files(tmp_path):
    with window_on(tmp_path / "ledger.db") as window:
        window("record one")
        window("dialog")
        in_use = [each for each in posix_locks_of(window.pid) if each[3] in ("128", str(0x4000_0002))]
        assert len(in_use) == 2


def test_a_write_keeps_others_out_after_its_files_were_opened_and_closed(ledger):
    other = (
        f"from runtwice.ledger.opening import open_ledger\nwith open_ledger({ledger.location!r}, 0.2).writing(): pass"
    )
    with ledger.writing():
        for suffix in ("", "-wal", "-shm"):
            Path(f"{ledger.location}{suffix}").open("rb").close()
        assert (
            "has the ledger locked"
            in subprocess.run([sys.executable, "-c", other], capture_output=True, text=True).stderr
        )
    subprocess.run([sys.executable, "-c", other], check=True)


@pytest.mark.parametrize("suffix", ["", "-wal", "-shm"])
@pytest.mark.parametrize(
    "command", [("audit",), ("settle",), ("import",), ("verify-file",), ("certificate", "--load")], ids=" ".join
)
def test_a_ledger_in_use_is_not_read_as_some_other_file(ledger, command, suffix):
    done = run(*command, ledger.location + suffix, *(("--db", ledger.location) if command != ("audit",) else ()))
    assert done.exit_code == 2 and "This is a ledger that is in use" in done.output


def test_the_last_to_close_leaves_one_file_and_no_descriptor(tmp_path):
    def descriptors():
        return [each for each in Path("/proc/self/fd").iterdir() if str(tmp_path) in os.path.realpath(each)]

    with open_ledger(tmp_path / "ledger.db") as first:
        with open_ledger(tmp_path / "ledger.db") as second:
            play(second, "one")
        play(first, "two")
        assert ids_in(first) == ["one", "two"] and descriptors()
    assert [each.name for each in tmp_path.iterdir()] == ["ledger.db"] and not descriptors()


def test_it_runs_on_a_sqlite_with_the_wal_reset_fix_and_refuses_any_other(ledger, tmp_path, monkeypatch):
    with ledger.reading() as tx:
        assert tuple(map(int, tx.exec_driver_sql("SELECT sqlite_version()").scalar().split("."))) >= (3, 51, 3)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 40, 1))
    with refused("old-sqlite"):
        open_ledger(tmp_path / "other.db")
    assert not answer("doctor", "--db", ledger.location, status=1)["checks"]["ledger"]["ok"]


def test_ctrl_c_in_the_middle_of_a_write_leaves_the_ledger_free(ledger):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), ledger.writing() as tx:
        event.listen(tx, "after_cursor_execute", interrupt)
        tx.exec_driver_sql("SELECT 1")
    assert record_hand(ledger, two_pots()).number


def test_a_program_that_leaves_its_ledger_open_ends_quietly(tmp_path):
    script = "import sys; from runtwice.ledger.opening import open_ledger; ledger = open_ledger(sys.argv[1])"
    ended = subprocess.run([sys.executable, "-c", script, tmp_path / "ledger.db"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")

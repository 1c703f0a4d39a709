"""The one runner: jobs in order, every failure reported, and nothing started before the paint."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtWidgets import QWidget

from runtwice.background import Worker, ignore
from runtwice.ui.kit.widgets.tasks import AfterPaint, Loader, TaskQueue
from runtwice.ui.table.storage import DraftStorage
from tests.support.table import wait_until
from tests.support.table_keys import table_setup


def raising(error):
    def work():
        raise error

    return work


@pytest.mark.parametrize("error", [OSError("gone"), TypeError("ours"), SystemExit("odd")])
def test_any_exception_is_logged_and_reported_and_the_next_job_runs(error, caplog):
    worker, heard = Worker("test"), []
    worker.submit(raising(error), heard.append, lambda failure: heard.append((failure.code, failure.__cause__)))
    worker.submit(lambda: "next", heard.append, heard.append)
    wait_until(lambda: len(heard) == 2)
    assert heard == [("fault", error), "next"] and type(error).__name__ in caplog.text


def test_a_thread_that_cannot_start_is_a_failure_too(monkeypatch):
    worker, heard = Worker("test"), []
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", lambda _thread: raising(RuntimeError("no threads"))())
        worker.submit(lambda: "first", heard.append, lambda failure: heard.append(failure.code))
    worker.submit(lambda: "second", heard.append, heard.append)
    worker.wait(60)
    assert heard == ["fault", "second"]


def test_repeated_work_goes_on_after_failing_and_is_logged_once(caplog):
    worker, failures = Worker("test"), []
    worker.repeat(raising(OSError("gone")), failures.append, 0, 0.001)
    wait_until(lambda: len(failures) > 3)
    worker.stop(60)
    assert len(caplog.records) == 1


def test_a_queue_starts_after_the_paint_and_keeps_its_order(qtbot):
    class Window(QWidget):
        def paintEvent(self, event):
            happened.append("paint")

    happened = []
    qtbot.addWidget(window := Window())
    window.show()
    wait_until(lambda: happened)
    happened.clear()
    queue = TaskQueue(window, "test")
    for number in range(3):
        queue.run(lambda number=number: happened.append(number), ignore, happened.append)
    window.update()
    assert not queue.idle and happened == []
    wait_until(lambda: queue.idle)
    assert happened[:4] == ["paint", 0, 1, 2]


def test_closing_lets_the_first_job_run_and_drops_the_rest(qtbot):
    qtbot.addWidget(window := QWidget())
    queue, happened = TaskQueue(window, "test"), []
    for name in ("first", "second"):
        queue.run(lambda name=name: happened.append(name), happened.append, happened.append)
    queue.finish(60)
    qtbot.wait(1)
    assert happened == ["first"]


def test_a_loader_answers_only_its_latest_which_waits_for_no_other(qtbot):
    qtbot.addWidget(window := QWidget())
    loader, heard, free = Loader(window), [], threading.Event()
    slow = loader.new_task().start(lambda: free.wait(60), heard.append, heard.append)
    loader.new_task().start(lambda: "latest", heard.append, heard.append)
    wait_until(lambda: heard)
    with qtbot.waitSignal(slow.ended, timeout=60_000):
        free.set()
    assert heard == ["latest"] and not loader.busy


def test_a_flush_writes_the_latest_without_waiting_for_a_paint(qtbot, tmp_path):
    storage = DraftStorage(tmp_path, AfterPaint())
    for name in ("Table 1", "Table 2"):
        storage.save_setup(table_setup(table=name))
    storage.flush()
    assert storage.load_setup().hand.table == "Table 2"


def test_the_table_is_built_without_sqlalchemy_or_the_floor():
    script = "import sys, runtwice.cli.windows, runtwice.ui.table.start\n"
    script += "assert not {'sqlalchemy', 'numpy', 'runtwice.ui.floor'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], check=True)

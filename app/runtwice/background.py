"""The one runner for work that must not hold up a window. It needs no Qt, and always reports failure."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError

_T = TypeVar("_T")
Failed: TypeAlias = Callable[[RunTwiceError], object]
# Is given a function, and calls it when the work may begin.
Starter: TypeAlias = Callable[[Callable[[], None]], object]
log = logging.getLogger(__name__)
# Given how many steps are done, and of how many (0 if unknown). To cancel the work, it raises.
Progress: TypeAlias = Callable[[int, int], object]


class Cancelled(Exception):
    """Raised by a progress callback to stop its work."""


def at_once(start: Callable[[], None]) -> None:
    start()


class Worker:
    """Does jobs in order, on a thread that lives only while there are any."""

    def __init__(self, name: str, starter: Starter = at_once) -> None:
        self._name, self._starter = name, starter
        self._jobs: deque[tuple[Callable[[], Any], Callable[[Any], object], Failed]] = deque()
        self._lock, self._stopping, self._woken = threading.Lock(), threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        self._last_logged = ""

    def submit(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        """Queues a job. Either `done` or `failed` is then called, on the worker's thread."""
        self._jobs.append((work, done, failed))
        self._starter(self._start)

    def repeat(self, work: Callable[[], object], failed: Failed, first: float, every: float) -> None:
        """Runs `work` after `first` seconds, and `every` seconds after each turn, even a failed one, until `stop`."""

        def loop() -> None:
            pause = first
            while not self._pause(pause):
                self._attempt(work, ignore, failed)
                pause = every

        self.submit(loop, ignore, failed)

    def wake(self) -> None:
        """Has the work that it repeats run again now."""
        self._woken.set()

    @property
    def is_stopping(self) -> bool:
        return self._stopping.is_set()

    def wait(self, seconds: float) -> None:
        self._start()
        if thread := self._thread:
            thread.join(seconds)

    def stop(self, seconds: float) -> None:
        """Drops the waiting jobs, and waits up to `seconds` for the one that is running."""
        self._stopping.set()
        self.wake()
        with self._lock:
            while len(self._jobs) > 1:
                self._jobs.pop()
        self.wait(seconds)

    def _pause(self, seconds: float) -> bool:
        """Waits that long, unless it is woken. Returns whether to stop."""
        if not self.is_stopping and self._woken.wait(seconds):
            self._woken.clear()
        return self.is_stopping

    def _start(self) -> None:
        with self._lock:
            if self._jobs and not self._thread:
                thread = threading.Thread(target=self._run, name=self._name, daemon=True)
                try:
                    thread.start()
                    self._thread = thread
                except RuntimeError as error:  # the system has no thread to give
                    while self._jobs:
                        self._jobs.popleft()[2](self._logged(error))

    def _run(self) -> None:
        while True:
            self._attempt(*self._jobs[0])
            with self._lock:
                self._jobs.popleft()
                if not self._jobs:
                    self._thread = None
                    return

    def _attempt(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        try:
            done(work())
        except Cancelled:
            failed(RunTwiceError("cancelled", _("Cancelled.")))
        except RunTwiceError as error:
            failed(error)
        except BaseException as error:
            failed(self._logged(error))

    def _logged(self, error: BaseException) -> RunTwiceError:
        fault = f"{type(error).__name__}: {str(error)[:120]}"
        if fault != self._last_logged:  # a poll that keeps failing must not fill the log
            self._last_logged = fault
            log.error("Unexpected fault in background work (%s)", self._name, exc_info=error)
        told = RunTwiceError("fault", _("Something unexpected went wrong, and was logged: {fault}").format(fault=fault))
        told.__cause__ = error
        return told


def in_own_process(work: Callable[..., _T], *arguments: object) -> _T:
    """Runs long work in another process, so that it does not slow every tap. All that it is given must pickle."""
    import multiprocessing  # a window starts without it

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(theirs.send, work, arguments), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            outcome: _T | Exception = ours.recv()
        except EOFError:
            outcome = RunTwiceError("fault", _("It was stopped before it had finished."))
    process.join()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _answer(send: Callable[[object], None], work: Callable[..., object], arguments: tuple[object, ...]) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        send(work(*arguments))
    except Exception as error:
        send(error)


def ignore(_outcome: object) -> None:
    """A callback for a result or a failure that the caller has no use for."""


def unwatched(_done: int, _total: int) -> None:
    """A `Progress` for a caller that shows none."""


class StepCounter:
    """Reports progress as things are taken from one or more iterables, towards one total."""

    def __init__(self, total: int, progress: Progress) -> None:
        self._total, self._done, self._progress = total, 0, progress

    def through(self, things: Iterable[_T]) -> Iterator[_T]:
        for thing in things:
            yield thing
            self._done += 1
            self._progress(self._done, self._total)

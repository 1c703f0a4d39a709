"""Runs the table's work with the ledger off the window's thread, one element at a time and in order."""

import logging
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ui.kit.widgets.tasks import Task, in_background

_AFTER_REPAINT = 0.008  # seconds; sooner, the work would take turns with the window while it paints

log = logging.getLogger(__name__)


class Job(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[RunTwiceError], object]


class Queue(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Job] = deque()
        self._running: Task | None = None

    @property
    def idle(self) -> bool:
        return self._running is None

    def add(self, job: Job) -> None:
        self._waiting.append(job)
        if self.idle:
            self._next()

    def finish(self, seconds: float) -> None:
        """As the window closes: what is under way may end, and nothing more starts."""
        self._waiting.clear()
        if self._running:
            self._running.cancel()
            self._running.wait(seconds)

    def _next(self) -> None:
        self._running = None
        if self._waiting:
            job = self._waiting.popleft()
            self._running = in_background(self, lambda: _guarded(job.work), job.done, job.failed)
            self._running.ended.connect(self._next)


def _guarded(work: Callable[[], Any]) -> Any:
    """Even an unexpected fault must end as a failure, or the table would wait for ever."""
    time.sleep(_AFTER_REPAINT)
    try:
        return work()
    except RunTwiceError:
        raise
    except Exception as error:
        log.exception("Unexpected fault in the ledger")
        words = _("Something unexpected went wrong, and was logged: {fault}")
        raise RunTwiceError("fault", words.format(fault=f"{type(error).__name__}: {str(error)[:120]}")) from error

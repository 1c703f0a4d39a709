"""The table's calls to the ledger. Whatever fails is kept, with a way to try it again."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from runtwice.background import Failed, ignore
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Reply
from runtwice.ui.table.steps.prompt import Command

_T = TypeVar("_T")
# Does work off the window's thread, in order, and then calls one of the other two on that thread.
RunJob: TypeAlias = Callable[[Callable[[], Any], Callable[[Any], object], Failed], object]


class Retry(NamedTuple):
    """A retry says what did not work, and does it again."""

    headline: str
    again: Callable[[], object]
    command: Command | None = None  # None for a look-up
    cause: str = ""


class RetryingRunner:
    """This runner keeps the failure that matters most, until the same kind of job works."""

    def __init__(self, run_job: RunJob, changed: Callable[[], object]) -> None:
        self._run_job, self._changed = run_job, changed
        self.trouble: Retry | None = None
        self._running: list[Command | None] = []

    def run(self, work: Callable[[], _T], done: Callable[[_T], object], retry: Retry, failed: Failed = ignore) -> None:
        def succeeded(answer: _T) -> None:
            self._running.remove(retry.command)
            if self.trouble and self.trouble.command in (None, retry.command, Command.AGREE):
                self.trouble = None
            done(answer)
            self._changed()

        def went_wrong(error: RunTwiceError) -> None:
            self._running.remove(retry.command)
            # A hand that is not stored matters more than a look-up that failed.
            if retry.command or not (self.trouble and self.trouble.command):
                self.trouble = retry._replace(cause=" ".join(problem.message for problem in error.problems))
            failed(error)
            self._changed()

        self._running.append(retry.command)
        self._run_job(work, succeeded, went_wrong)

    def for_form(self, work: Callable[[], _T], done: Callable[[_T], object], reply: Reply) -> None:
        """The form shows a failure itself, and is the way to try again."""

        def succeeded(answer: _T) -> None:
            done(answer)
            self._changed()
            reply(None)

        self._run_job(work, succeeded, reply)

    def is_trying(self, command: Command) -> bool:
        """Whether such a job is running, or some job has failed and waits for the dealer."""
        return command in self._running or bool(self.trouble and self.trouble.command)

    def retry(self) -> None:
        if trouble := self.trouble:
            self.forget()
            trouble.again()

    def forget(self) -> None:
        self.trouble = None

"""Telling how far a long job has got, and stopping it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from runtwice.core.problems import RunTwiceError

_T = TypeVar("_T")

Progress: TypeAlias = Callable[[int, int], object]  # given how many steps are done, and of how many


class Steps:
    def __init__(self, total: int, progress: Progress | None, cancelled: Callable[[], bool] | None) -> None:
        self._total, self._done = total, 0
        self._progress, self._cancelled = progress, cancelled

    def through(self, things: Iterable[_T]) -> Iterator[_T]:
        for thing in things:
            if self._cancelled and self._cancelled():
                raise RunTwiceError("cancelled", "It was cancelled, and nothing was written.")
            yield thing
            self._done += 1
            if self._progress:
                self._progress(self._done, self._total)

"""Telling how far a long job has got."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")

# Given how many steps are done, and of how many. To cancel the job it raises, and the job undoes its work.
Progress: TypeAlias = Callable[[int, int], object]


class Steps:
    def __init__(self, total: int, progress: Progress | None) -> None:
        self._total, self._done, self._progress = total, 0, progress

    def through(self, things: Iterable[_T]) -> Iterator[_T]:
        for thing in things:
            yield thing
            self._done += 1
            if self._progress:
                self._progress(self._done, self._total)

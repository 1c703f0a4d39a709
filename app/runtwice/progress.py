"""How long work tells its caller how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")
# Given how many steps are done, and of how many (0 if unknown). To cancel the work, it raises.
Progress: TypeAlias = Callable[[int, int], object]


def unwatched(_done: int, _total: int) -> None:
    """For a caller that just waits."""


class StepCounter:
    """A count of the things worked through, towards one total."""

    def __init__(self, total: int, progress: Progress) -> None:
        self._total, self._done, self._progress = total, 0, progress

    def through(self, things: Iterable[_T]) -> Iterator[_T]:
        for thing in things:
            yield thing
            self._done += 1
            self._progress(self._done, self._total)

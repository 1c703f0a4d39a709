"""What the presenter needs from the window that it lives in."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from runtwice.core.problems import RunTwiceError
from runtwice.ui.table.steps.prompt import Request
from runtwice.ui.table.view.screen import Screen

_T = TypeVar("_T")


class Host(Protocol):
    def show_screen(self, screen: Screen) -> None: ...

    def open_form(self, request: Request) -> None: ...

    def run(
        self, work: Callable[[], _T], done: Callable[[_T], object], failed: Callable[[RunTwiceError], object]
    ) -> None:
        """Does the work off the window's thread, one element at a time and in order. One of the two is always called."""

"""How long work tells its caller how far it has got."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the steps done and the steps in all. To stop the work, it raises.
Progress: TypeAlias = Callable[[int, int], None]


def unwatched(_done: int, _total: int) -> None:
    """For a caller that just waits."""

"""How often anybody may do a thing."""

import time
from collections import deque
from collections.abc import Callable


class RateLimit:
    """A rate limit allows `each` for one address, and `in_all` for all of them, in any `seconds`."""

    def __init__(self, each: int, in_all: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._each, self._in_all, self._seconds, self._clock = each, in_all, seconds, clock
        self._recent: deque[tuple[float, str]] = deque(maxlen=in_all)

    def reached(self, address: str = "") -> bool:
        while self._recent and self._recent[0][0] <= self._clock() - self._seconds:
            self._recent.popleft()
        return len(self._recent) >= self._in_all or sum(who == address for _at, who in self._recent) >= self._each

    def count(self, address: str = "") -> None:
        self._recent.append((self._clock(), address))

    def allows(self, address: str = "") -> bool:
        """Counts it, if so."""
        if self.reached(address):
            return False
        self.count(address)
        return True

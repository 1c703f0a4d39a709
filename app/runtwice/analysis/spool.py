"""Lists that are too long to keep in memory, in a temporary file."""

import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

_T = TypeVar("_T")
MOST_IN_MEMORY = 20_000  # items, of all the lists together


class Spool(Generic[_T]):
    """Numbered lists that grow side by side, and are read back one at a time."""

    def __init__(self, item: type[_T]) -> None:
        self._decoder = msgspec.msgpack.Decoder(list[item])  # type: ignore[valid-type]
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 - closed when the spool is collected
        weakref.finalize(self, self._file.close)
        self._written: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # offsets and lengths
        self._waiting: defaultdict[int, list[_T]] = defaultdict(list)
        self._count = 0

    def add(self, number: int, item: _T) -> None:
        self._waiting[number].append(item)
        self._count += 1
        if self._count % MOST_IN_MEMORY == 0:
            for each, items in self._waiting.items():
                self._written[each].append((self._file.seek(0, 2), self._file.write(msgspec.msgpack.encode(items))))
            self._waiting.clear()

    def read(self, number: int) -> Iterator[_T]:
        for offset, length in self._written.get(number, ()):
            self._file.seek(offset)
            yield from self._decoder.decode(self._file.read(length))
        yield from self._waiting.get(number, ())

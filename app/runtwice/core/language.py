"""Marks the sentences that people read, so that `xgettext` finds them and a catalogue can replace them."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

_catalogue = _ENGLISH = NullTranslations()
_chosen = ContextVar[NullTranslations | None]("chosen", default=None)


def use_catalogue(catalogue: NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


@contextmanager
def in_language(catalogue: NullTranslations) -> Iterator[None]:
    """Uses this catalogue in this thread, in place of the station's own."""
    token = _chosen.set(catalogue)
    try:
        yield
    finally:
        _chosen.reset(token)


def in_english() -> AbstractContextManager[None]:
    """Turns translation off in this thread, for words that go into the ledger, which every station reads."""
    return in_language(_ENGLISH)


def _(message: str) -> str:
    return (_chosen.get() or _catalogue).gettext(message)


def N_(message: str) -> str:
    """Marks a constant, which is given to `_` when it is shown."""
    return message


def ngettext(one: str, many: str, count: int) -> str:
    return (_chosen.get() or _catalogue).ngettext(one, many, count)


def listed(things: Iterable[object]) -> str:
    """Joins things as in `1, 2 and 3`."""
    words = [str(thing) for thing in things]
    if len(words) < 2:
        return "".join(words)
    return _("{others} and {last}").format(others=", ".join(words[:-1]), last=words[-1])


def seats_named(seats: Iterable[int]) -> str:
    """Names seats as in `seat 4` or `seats 1 and 2`."""
    numbers = sorted(seats)
    return ngettext("seat {seats}", "seats {seats}", len(numbers)).format(seats=listed(numbers))


def sentence(words: str) -> str:
    """Makes the first letter a capital. Unlike `str.capitalize`, it leaves the others alone."""
    return words[:1].upper() + words[1:]


def times(runs: int) -> str:
    """A number of runs in words, such as `twice`."""
    return {1: _("once"), 2: _("twice"), 3: _("three times")}.get(runs) or _("{runs} times").format(runs=runs)

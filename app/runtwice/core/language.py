"""Marks the sentences that people read, so that `xgettext` finds them and a catalogue can replace them."""

from collections.abc import Iterable
from gettext import NullTranslations

_catalogue = NullTranslations()


def use_catalogue(catalogue: NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue.ngettext(one, many, count)


def listed(things: Iterable[object]) -> str:
    """`1, 2 and 3`."""
    words = [str(thing) for thing in things]
    if len(words) < 2:
        return "".join(words)
    return _("{others} and {last}").format(others=", ".join(words[:-1]), last=words[-1])


def seats_named(seats: Iterable[int]) -> str:
    """`seat 4`, or `seats 1 and 2`."""
    numbers = sorted(seats)
    return ngettext("seat {seats}", "seats {seats}", len(numbers)).format(seats=listed(numbers))


def sentence(words: str) -> str:
    """Unlike `str.capitalize`, leaves the other letters alone."""
    return words[:1].upper() + words[1:]


def times(runs: int) -> str:
    """`twice`, as in "run it twice"."""
    return {1: _("once"), 2: _("twice"), 3: _("three times")}.get(runs) or _("{runs} times").format(runs=runs)

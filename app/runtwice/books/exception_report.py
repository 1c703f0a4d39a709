"""The exceptions of a period, by dealer and by supervisor. It counts, and judges nobody."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from runtwice.books.close import ExceptionKind
from runtwice.books.exceptions import Exceptional
from runtwice.books.journal import Period, Posted
from runtwice.books.outcome import as_one_name
from runtwice.books.settings import LedgerInfo


class Occurrence(NamedTuple):
    """One exception, and the entry that it came with."""

    what: Exceptional
    posted: Posted


class PersonsExceptions(NamedTuple):
    """The exceptions on one dealer's hands, or those that one supervisor signed."""

    name: str  # empty for the hands that name no dealer
    found: list[Occurrence]
    unsigned: bool = False  # these only bear the supervisor's name

    @property
    def counts(self) -> Counter[ExceptionKind]:
        return Counter(each.what.kind for each in self.found)


@dataclass(frozen=True, slots=True)
class ExceptionReport:
    """People are in the order of their names, and exceptions the latest first."""

    period: Period
    room: LedgerInfo
    found: list[Occurrence]

    @property
    def by_dealer(self) -> list[PersonsExceptions]:
        return _by(lambda each: each.posted.entry.dealer, self.found)

    @property
    def by_supervisor(self) -> list[PersonsExceptions]:
        """What only bears a supervisor's name is counted apart from what they signed."""
        named = [each for each in self.found if each.what.supervisor]
        return [
            person._replace(unsigned=unsigned)
            for unsigned in (False, True)
            for person in _by(
                lambda each: each.what.supervisor, (each for each in named if each.what.unsigned is unsigned)
            )
        ]


def occurrences(exceptional: Iterable[Posted], twice: Iterable[Posted]) -> list[Occurrence]:
    found = [Occurrence(what, posted) for posted in exceptional for what in posted.entry.exceptions]
    found += [Occurrence(Exceptional(ExceptionKind.ENTERED_TWICE), posted) for posted in twice]
    return sorted(found, key=lambda each: -each.posted.position)


def _by(name_of: Callable[[Occurrence], str], found: Iterable[Occurrence]) -> list[PersonsExceptions]:
    theirs: defaultdict[str, list[Occurrence]] = defaultdict(list)
    for each in found:
        theirs[as_one_name(name_of(each))].append(each)
    return [PersonsExceptions(name_of(theirs[name][0]), theirs[name]) for name in sorted(theirs)]

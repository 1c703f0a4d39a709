"""The questions that every entry is asked, whether it is recorded, synced, imported, restored or verified."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from runtwice.books.balance import imbalance
from runtwice.books.bounds import out_of_bounds
from runtwice.books.entry import Entry
from runtwice.books.payloads import MoneyPayload, StatementPayload
from runtwice.books.signatures import StaffHistory, signatures_on
from runtwice.books.station_names import base_of
from runtwice.books.succession import against_its_own_word, lacks_an_entry, out_of_turn

AT_THE_END = 2**62  # the position of an entry that is not stored yet


class Ground(Enum):
    """Why an entry is objected to."""

    UNBALANCED = auto()  # which no version has accepted
    UNSOUND = auto()
    INCOMPLETE = auto()  # it builds on an entry that may be on its way
    DOUBT = auto()  # it counts, and comes up for review


class Objection(NamedTuple):
    """What is wrong with an entry, in words that are stored with it."""

    ground: Ground
    words: str


class Admission:
    """Asks the questions. `staff` is called only for an entry that is signed, since few are."""

    def __init__(self, staff: Callable[[], StaffHistory], *, has_forks: bool) -> None:
        self._staff, self._has_forks = staff, has_forks

    def objection(
        self,
        entry: Entry,
        body: bytes,
        earlier: Sequence[Entry],
        later: Sequence[Entry] = (),
        position: int = AT_THE_END,
    ) -> Objection | None:
        """The gravest. `earlier` and `later` are the other entries of its hand, by their arrival."""
        known = {each.id: each for each in (*earlier, *later)}
        if isinstance(entry.payload, MoneyPayload):
            old = known[entry.supersedes].payload if entry.supersedes in known else None
            if words := imbalance(entry.payload, old if isinstance(old, StatementPayload) else None):
                return Objection(Ground.UNBALANCED, words)
        if words := next(self._unsound(entry, body, earlier, known), ""):
            return Objection(Ground.UNSOUND, words)
        queries = list(self._staff().queries(entry, position)) if any(signatures_on(entry)) else []
        if words := next((each.words for each in queries if each.is_certain), ""):
            return Objection(Ground.UNSOUND, words)
        if entry.hand_id and (words := lacks_an_entry(entry, known)):
            return Objection(Ground.INCOMPLETE, words)
        return Objection(Ground.DOUBT, queries[0].words) if queries else None

    def _unsound(self, entry: Entry, body: bytes, earlier: Sequence[Entry], known: dict[str, Entry]) -> Iterator[str]:
        yield from out_of_bounds(entry, body)
        if entry.hand_id:
            yield from out_of_turn(entry, known)
        # The two sides of a fork bear one station's name, and neither knew of the other.
        if earlier and not self._has_forks:
            own = [each for each in earlier if base_of(each.station) == base_of(entry.station)]
            yield against_its_own_word(entry, own)

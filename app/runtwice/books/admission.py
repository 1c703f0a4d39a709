"""The questions that every entry is asked, whether it is recorded, synced, imported, restored or verified."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from runtwice.books.balance import imbalance
from runtwice.books.bounds import out_of_bounds
from runtwice.books.entry import Entry
from runtwice.books.payloads import Approved, MoneyPayload, Settled, StatementPayload
from runtwice.books.signatures import StaffHistory, signatures_on
from runtwice.books.station_names import base_of
from runtwice.books.succession import breach_of_agreement, lacks_an_entry, out_of_turn

AT_THE_END = 2**62  # the position of an entry that is not stored yet


class Ground(Enum):
    """Why an entry is objected to."""

    UNBALANCED = auto()  # which no version has accepted
    UNREADABLE = auto()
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
        if words := next(chain(out_of_bounds(entry, body), out_of_turn(entry, known) if entry.hand_id else ()), ""):
            return Objection(Ground.UNSOUND, words)
        if objection := self._to_its_own_word(entry, earlier, later):
            return objection
        queries = list(self._staff().queries(entry, position)) if any(signatures_on(entry)) else []
        if words := next((each.words for each in queries if each.is_certain), ""):
            return Objection(Ground.UNSOUND, words)
        if entry.hand_id and (words := lacks_an_entry(entry, known)):
            return Objection(Ground.INCOMPLETE, words)
        return Objection(Ground.DOUBT, queries[0].words) if queries else None

    def _to_its_own_word(self, entry: Entry, earlier: Sequence[Entry], later: Sequence[Entry]) -> Objection | None:
        # The two sides of a fork bear one station's name, and neither knew of the other.
        if not earlier or self._has_forks or not isinstance(paid := entry.payload, Settled):
            return None
        own = [each for each in earlier if base_of(each.station) == base_of(entry.station)]
        if any(isinstance(each.payload, MoneyPayload) for each in own):
            return Objection(Ground.UNSOUND, "Its station had already paid this hand.")
        own += [each for each in (*earlier, *later) if isinstance(each.payload, Approved) and each not in own]
        words = breach_of_agreement(entry, paid, own)
        # The podium's approval may be on its way, on another chain.
        return Objection(Ground.INCOMPLETE if paid.hand.floor else Ground.UNSOUND, words) if words else None

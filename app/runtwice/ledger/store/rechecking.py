"""Asking stored entries the questions that they were asked as they came in."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, select

from runtwice.books.admission import Ground, Objection
from runtwice.books.entry import Envelope, Placed, digest_of, envelope_of, unseal
from runtwice.books.station_names import base_of, code_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.filing import NO_EFFECT, Placements
from runtwice.ledger.store.schema import entries


class Objected(NamedTuple):
    """A stored entry that would not be accepted."""

    entry: Envelope
    digest: str
    objection: Objection


class Recheck:
    """Finds the stored entries that fail, and that nothing excuses."""

    def __init__(self, tx: Connection, filing: Placements) -> None:
        self._tx, self._filing = tx, filing
        self._admission = chain.admission(tx, has_forks=bool(filing.branches))
        self._rooms = set(map(code_of, stations.authorities(tx)))
        self._is_table = bool(self._rooms) and not stations.is_room(tx)

    def of_hand(self, bodies: Mapping[int, bytes]) -> tuple[list[Placed], list[Objected]]:
        """Given its entries by position, returns those that can be read, and those that fail."""
        arrived, failing = [], []
        for position, body in sorted(bodies.items()):
            try:
                arrived.append(Placed(position, unseal(body)))
            except RunTwiceError as error:
                failing.append(_unreadable(body, error))
        its_entries = [each.entry for each in arrived]
        for place, (position, entry) in enumerate(arrived):
            others = its_entries[:place], its_entries[place + 1 :]
            if objection := self._admission.objection(entry, bodies[position], *others, position):
                failing.append(Objected(entry, entry.digest, objection))
        return arrived, list(filter(self._stands, failing))

    def unreadable(self, bodies: Iterable[bytes]) -> list[Objected]:
        """The quick part of `of_hand`."""
        failing = []
        for body in bodies:
            try:
                unseal(body)
            except RunTwiceError as error:
                failing.append(_unreadable(body, error))
        return list(filter(self._stands, failing))

    def of_the_room(self) -> Iterator[Objected]:
        """The entries that are about no hand. One that is damaged is for the check of the chains to name."""
        query = select(entries.c.position, entries.c.body).where(
            entries.c.hand_id.is_(None), entries.c.kind != NO_EFFECT
        )
        for position, body in self._tx.execute(query.execution_options(yield_per=chain.BATCH)):
            with suppress(RunTwiceError):
                yield from self.of_hand({position: body})[1]

    def _stands(self, found: Objected) -> bool:
        match found.objection.ground:
            case Ground.DOUBT:
                return False
            case Ground.UNBALANCED:
                return True
            # A table has the room's chains one by one, and a room that was restored gets its rulings back first.
            case Ground.INCOMPLETE if self._is_table or code_of(base_of(found.entry.station)) in self._rooms:
                return False
        return found.digest not in self._filing.excused


def _unreadable(body: bytes, error: RunTwiceError) -> Objected:
    return Objected(envelope_of(body), digest_of(body), Objection(Ground.UNREADABLE, error.problems[0].message))

"""Checking the whole ledger, in flat memory: digests, chains, derived tables and balances."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from runtwice.books.admission import Ground, Objection
from runtwice.books.entry import GENESIS, Envelope, Placed, base_of, code_of, digest_of, envelope_of, unseal
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.calendars import PastCalendars
from runtwice.ledger.store.heads import (
    NO_EFFECT,
    Placements,
    alias_of,
    branch_name,
    has_entry,
    ids_when_set_aside,
    station_of,
    with_no_effect,
)
from runtwice.ledger.store.index import LISTED, DerivedRows, derived_rows, unknown_names
from runtwice.ledger.store.journal import JournalRow, replayed
from runtwice.ledger.store.private import SaltedPatron
from runtwice.ledger.store.schema import StoredRow, entries, hands, journal, outcomes, patrons, tags

_POSTED = [journal.c[name] for name in JournalRow._fields]
_ROWS = select(*entries.c["station", "sequence", "id", "kind", "hand_id", "digest", "body"]).execution_options(
    yield_per=500
)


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
        self._is_table = stations.is_table(tx)

    def read(self, bodies: Mapping[int, bytes]) -> tuple[list[Placed], list[Objected]]:
        """Given a hand's entries by position, returns those that can be read, and those that cannot."""
        arrived, failing = [], []
        for position, body in sorted(bodies.items()):
            try:
                arrived.append(Placed(position, unseal(body)))
            except RunTwiceError as error:
                objection = Objection(Ground.UNREADABLE, error.problems[0].message)
                failing.append(Objected(envelope_of(body), digest_of(body), objection))
        return arrived, list(filter(self._stands, failing))

    def of_hand(self, bodies: Mapping[int, bytes]) -> tuple[list[Placed], list[Objected]]:
        """As `read`, but those that fail any other check are added to those that cannot be read."""
        arrived, failing = self.read(bodies)
        its_entries = [each.entry for each in arrived]
        for place, (position, entry) in enumerate(arrived):
            others = its_entries[:place], its_entries[place + 1 :]
            if objection := self._admission.objection(entry, bodies[position], *others, position):
                failing.append(Objected(entry, entry.digest, objection))
        return arrived, list(filter(self._stands, failing))

    def of_the_room(self) -> Iterator[Objected]:
        """Checks the entries that are about no hand. A damaged one is left for the check of the chains to name."""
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


def _filing(tx: Connection) -> Placements:
    try:
        filing = chain.filing_in_force(tx)
    except RunTwiceError:
        return Placements()  # the check of the chains names the entry at fault
    if stations.is_table(tx):  # each sync holds these against what its room counts
        filing.set_aside.update(with_no_effect(tx))
    return filing


def faults(tx: Connection) -> Iterator[Problem]:
    yield from chain_faults(tx)
    recheck = Recheck(tx, _filing(tx))
    yield from map(_problem, recheck.of_the_room())
    yield from _hand_faults(tx, recheck)
    yield from _unlisted_hands(tx)
    yield from unknown_names(tx)
    yield from _stray_postings(tx)
    yield from _patron_faults(tx)


def _problem(found: Objected) -> Problem:
    code = "unbalanced" if found.objection.ground is Ground.UNBALANCED else "bad-entry"
    return Problem(code, found.objection.words, printable(found.entry.place))


def _hand_faults(tx: Connection, recheck: Recheck) -> Iterator[Problem]:
    """Derives each hand's rows again from its entries."""
    past = PastCalendars(tx)
    joined = (
        select(hands.c.key, entries.c.body, outcomes.c.body, entries.c.position, *_POSTED, *LISTED)
        .outerjoin_from(hands, entries, entries.c.hand_id == hands.c.id)
        .outerjoin(outcomes, outcomes.c.key == hands.c.key)
        .outerjoin(journal, journal.c.position == entries.c.position)
    )
    rows = tx.execute(joined.order_by(hands.c.key).execution_options(yield_per=500))
    every_tag = select(*tags.c["key", "tag", "played_at"]).order_by(tags.c.key)
    tag_rows = tx.execute(every_tag.execution_options(yield_per=5000))
    tagged = groupby(tag_rows, key=lambda row: row[0])
    tag_key, stored_tags = next(tagged, (None, iter(())))
    for key, group in groupby(rows, key=lambda row: row[0]):
        while tag_key is not None and tag_key < key:
            tag_key, stored_tags = next(tagged, (None, iter(())))
        found = {(row[1], row[2]) for row in stored_tags} if tag_key == key else set()
        hand_rows = list(group)
        stored = DerivedRows(tuple(hand_rows[0][-len(LISTED) :]), found, hand_rows[0][2])
        bodies = {row[3]: row[1] for row in hand_rows if row[1] is not None}
        posted = {row[3]: JournalRow(*row[4 : -len(LISTED)]) for row in hand_rows if row[4] is not None}
        yield from _faults_of_hand(stored, bodies, posted, past, recheck)


def _faults_of_hand(
    stored: DerivedRows, bodies: dict[int, bytes], posted: dict[int, JournalRow], past: PastCalendars, recheck: Recheck
) -> Iterator[Problem]:
    hand_id, where = stored.listed[0], f"hand {stored.listed[1]}"
    try:
        arrived, failing = recheck.of_hand(bodies)
        yield from map(_problem, failing)
        due, record = replayed(hand_id, arrived, past)
    except RunTwiceError:
        yield Problem("entry-changed", "Its entries cannot be read.", where)
        return
    if record is None:
        yield Problem("entry-removed", f"It is in the search table, but its entry is gone (id {hand_id}).", where)
    elif derived_rows(record) != stored:
        yield Problem("search-table", "The search table does not match its entries.", where)
    elif posted != due and not _but_for_the_zone(posted, due, past):
        yield Problem("journal", "The journal does not match its entries.", where)


def _but_for_the_zone(posted: dict[int, JournalRow], due: dict[int, JournalRow], past: PastCalendars) -> bool:
    """Whether the rows differ only in days that were posted under an earlier time zone."""
    return posted.keys() == due.keys() and all(
        row == due[position]
        or (row._replace(day=due[position].day) == due[position] and past.allows(position, row.day, due[position].day))
        for position, row in posted.items()
    )


def _stray_postings(tx: Connection) -> Iterator[Problem]:
    has_entry = exists().where(entries.c.position == journal.c.position, entries.c.hand_id.is_not(None))
    for position in tx.scalars(select(journal.c.position).where(~has_entry)):
        yield Problem("journal", "It is in the journal, but its entry is gone.", f"position {position}")


def _unlisted_hands(tx: Connection) -> Iterator[Problem]:
    listed = exists().where(hands.c.id == entries.c.hand_id)
    for hand_id in tx.scalars(select(entries.c.hand_id).where(entries.c.hand_id.is_not(None), ~listed).distinct()):
        try:
            if chain.hand_record(tx, hand_id):
                yield Problem("search-table", "It is missing from the search table.", f"hand {hand_id}")
        except RunTwiceError:
            yield Problem("entry-changed", "Its entries cannot be read.", f"hand {hand_id}")


def _patron_faults(tx: Connection) -> Iterator[Problem]:
    """Finds patrons' details that are not the ones given. Details that are gone are no fault."""
    for row in tx.execute(select(patrons, entries.c.body).join(entries, entries.c.id == patrons.c.dispute)):
        if SaltedPatron(row.salt, row.details).digest not in str(row.body):
            yield Problem("patron-changed", "The patron's details were changed.", f"dispute {row.dispute}")


def has_digest(tx: Connection, digest: str) -> bool:
    """Whether an entry has this digest, or one that starts so."""
    return bool(tx.scalar(select(exists().where(entries.c.digest.startswith(digest, autoescape=True)))))


def chain_faults(tx: Connection) -> Iterator[Problem]:
    filing = _filing(tx)
    # The order of arrival reads the disk straight through. Only chain by chain can say what is wrong.
    with tx.execute(_ROWS.order_by(entries.c.position)) as rows:
        is_whole = not any(_faults_among(tx, rows, filing))
    if not is_whole:
        yield from _faults_among(tx, tx.execute(_ROWS.order_by(entries.c.station, entries.c.sequence)), filing)


def _faults_among(tx: Connection, rows: Iterable[StoredRow], filing: Placements) -> Iterator[Problem]:
    so_far: dict[str, tuple[int, str | None]] = {}
    for row in rows:
        chain, sequence, _id, _kind, _hand_id, digest, _body = row
        last_sequence, previous = so_far.get(chain, (0, GENESIS))
        if digest in filing.branches and chain == branch_name(station_of(chain), digest):
            last_sequence, previous = sequence - 1, _fork_point(tx, row)
        if sequence != last_sequence + 1:
            gone = f"entry {last_sequence + 1} of station {chain}"
            yield Problem("entry-removed", f"It is missing: the chain goes on at entry {sequence}.", gone)
            previous = None
        if fault := _fault_in(row, previous, filing):
            yield Problem(*fault, f"entry {sequence} of station {chain}")
        so_far[chain] = sequence, digest


def _fork_point(tx: Connection, first: StoredRow) -> str:
    """The digest of the entry that a branch leaves from, or nothing if that entry is gone."""
    try:
        entry = envelope_of(first.body)
    except RunTwiceError:
        return ""
    return entry.previous if has_entry(tx, entry.station, entry.sequence - 1, entry.previous) else ""


def _fault_in(row: StoredRow, previous: str | None, filing: Placements) -> tuple[str, str] | None:
    chain, sequence, id_, kind, hand_id, digest, body = row
    if digest_of(body if isinstance(body, bytes) else str(body).encode()) != digest:
        return "entry-changed", f"It was changed (hand {hand_id}, id {id_})."
    try:
        # A hand's entries are read whole when its derived rows are checked, and one that is set aside never is.
        entry = envelope_of(body) if hand_id or kind == NO_EFFECT or digest in filing.excused else unseal(body)
    except RunTwiceError as error:
        return "entry-changed", f"It cannot be read: {error}"
    if entry.sequence != sequence or entry.station != station_of(chain):
        written = f"entry {entry.sequence} of station {entry.station}"
        return "entry-reordered", f"It was written as {written} (hand {entry.hand_id})."
    if (id_, kind, hand_id) != (entry.id, entry.kind, entry.hand_id):
        set_aside = (
            digest in filing.set_aside and id_ in ids_when_set_aside(digest) and (kind, hand_id) == (NO_EFFECT, None)
        )
        alias = alias_of(entry.hand_id, entry.number)
        aliased = alias in filing.aliases and (id_, kind, hand_id) == (entry.id, entry.kind, alias)
        if not (set_aside or aliased):
            return "entry-changed", "The columns that it is found by were changed."
    if previous is not None and entry.previous != previous:
        return "chain-broken", f"It does not follow entry {sequence - 1}: one of them was replaced."
    return None

"""Checking the whole ledger, in flat memory: digests, chains, derived tables and balances."""

from collections.abc import Iterator
from itertools import groupby

from sqlalchemy import Connection, exists, select

from runtwice.books.admission import Ground
from runtwice.books.record import record_of
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store.calendars import PastCalendars
from runtwice.ledger.store.chain import entries_of, filing_in_force
from runtwice.ledger.store.chain_check import chain_faults
from runtwice.ledger.store.filing import Placements
from runtwice.ledger.store.index import LISTED, DerivedRows, derived_rows, unknown_names
from runtwice.ledger.store.journal import JournalRow, replayed
from runtwice.ledger.store.private import SaltedPatron
from runtwice.ledger.store.rechecking import Objected, Recheck
from runtwice.ledger.store.schema import entries, hands, journal, outcomes, patrons, tags

_POSTED = [journal.c[name] for name in JournalRow._fields]


def faults(tx: Connection) -> Iterator[Problem]:
    yield from chain_faults(tx)
    try:
        recheck = Recheck(tx, filing_in_force(tx))
    except RunTwiceError:
        recheck = Recheck(tx, Placements())  # the entry at fault is reported above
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
    joined = select(hands.c.key, entries.c.body, outcomes.c.body, entries.c.position, *_POSTED, *LISTED).select_from(
        hands
    )
    joined = joined.outerjoin(entries, entries.c.hand_id == hands.c.id).outerjoin(
        outcomes, outcomes.c.key == hands.c.key
    )
    joined = joined.outerjoin(journal, journal.c.position == entries.c.position)
    rows = tx.execute(joined.order_by(hands.c.key).execution_options(yield_per=500))
    tag_rows = tx.execute(
        select(tags.c.key, tags.c.tag, tags.c.played_at).order_by(tags.c.key).execution_options(yield_per=5000)
    )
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
    """Before the ledger had a time zone, each computer posted by its own."""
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
            if record_of(entries_of(tx, hand_id)):
                yield Problem("search-table", "It is missing from the search table.", f"hand {hand_id}")
        except RunTwiceError:
            yield Problem("entry-changed", "Its entries cannot be read.", f"hand {hand_id}")


def _patron_faults(tx: Connection) -> Iterator[Problem]:
    """Details may be gone, but those that are there must be the ones that were given."""
    for row in tx.execute(select(patrons, entries.c.body).join(entries, entries.c.id == patrons.c.dispute)):
        if SaltedPatron(row.salt, row.details).digest not in str(row.body):
            yield Problem("patron-changed", "The patron's details were changed.", f"dispute {row.dispute}")


def has_digest(tx: Connection, digest: str) -> bool:
    """Whether an entry has this digest, or one that starts so."""
    return bool(tx.scalar(select(exists().where(entries.c.digest.startswith(digest, autoescape=True)))))

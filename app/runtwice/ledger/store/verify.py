"""Checking the whole ledger, in flat memory: digests, chains, derived tables and balances."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from sqlalchemy import Connection, exists, select

from runtwice.books.balance import imbalances
from runtwice.books.entry import unseal
from runtwice.books.payloads import Newer
from runtwice.books.record import record_of
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger.store.chain import entries_of
from runtwice.ledger.store.chain_check import chain_faults
from runtwice.ledger.store.filing import as_filed
from runtwice.ledger.store.index import LISTED, DerivedRows, derived_rows
from runtwice.ledger.store.private import SaltedPatron
from runtwice.ledger.store.schema import entries, hands, outcomes, patrons, tags


def faults(tx: Connection, newer: Counter[Newer] | None = None) -> Iterator[Problem]:
    """Entries from a later version are no fault. They are counted into `newer`."""
    yield from chain_faults(tx, newer)
    yield from _hand_faults(tx)
    yield from _unlisted_hands(tx)
    yield from _patron_faults(tx)


def _hand_faults(tx: Connection) -> Iterator[Problem]:
    """Derives each hand's rows again from its entries."""
    joined = select(hands.c.key, entries.c.body, outcomes.c.body, *LISTED).select_from(hands)
    joined = joined.outerjoin(entries, entries.c.hand_id == hands.c.id).outerjoin(
        outcomes, outcomes.c.key == hands.c.key
    )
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
        stored = DerivedRows(tuple(hand_rows[0][3:]), found, hand_rows[0][2])
        yield from _faults_of_hand(stored, [row[1] for row in hand_rows if row[1] is not None])


def _faults_of_hand(stored: DerivedRows, bodies: list[bytes]) -> Iterator[Problem]:
    hand_id, where = stored.listed[0], f"hand {stored.listed[1]}"
    try:
        written = [as_filed(unseal(body), hand_id) for body in bodies]
        record = record_of(written)
    except RunTwiceError:
        yield Problem("entry-changed", "Its entries cannot be read.", where)
        return
    # A later version may have derived the rows, from entries that this one cannot read.
    if not any(isinstance(entry.payload, Newer) for entry in written):
        if record is None:
            yield Problem("entry-removed", f"It is in the search table, but its entry is gone (id {hand_id}).", where)
        elif derived_rows(record) != stored:
            yield Problem("search-table", "The search table does not match its entries.", where)
    yield from imbalances(record) if record else ()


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

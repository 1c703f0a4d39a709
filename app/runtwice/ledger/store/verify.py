"""Checking the whole ledger, in flat memory: digests, chains, search tables and balances."""

from collections.abc import Iterator
from itertools import groupby

from sqlalchemy import Connection, exists, select

from runtwice.books.balance import imbalances
from runtwice.books.entry import unseal
from runtwice.books.listing import listing_of
from runtwice.books.record import record_of
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger.store.chain import NONSENSE, hand_record
from runtwice.ledger.store.chain_check import chain_faults as chain_faults
from runtwice.ledger.store.filing import as_filed
from runtwice.ledger.store.index import LISTED, row_of
from runtwice.ledger.store.private import SaltedPatron
from runtwice.ledger.store.schema import entries, hands, patrons, tags

# What reading an entry can raise once somebody has changed it.
_NONSENSE = (RunTwiceError, *NONSENSE)


def faults(tx: Connection) -> Iterator[Problem]:
    yield from chain_faults(tx)
    yield from _hand_faults(tx)
    yield from _unlisted_hands(tx)
    yield from _patron_faults(tx)


def _hand_faults(tx: Connection) -> Iterator[Problem]:
    """Works out each hand's search row and tags again from its entries."""
    joined = select(hands.c.key, entries.c.body, *LISTED).outerjoin(entries, entries.c.hand_id == hands.c.id)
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
        listed = tuple(hand_rows[0][2:])
        where = f"hand {listed[1]}"
        try:
            record = record_of(as_filed(unseal(row[1]), listed[0]) for row in hand_rows if row[1] is not None)
            if record is None:
                yield Problem(
                    "entry-removed", f"It is in the search table, but its entry is gone (id {listed[0]}).", where
                )
                continue
            listing, words = listing_of(record)
            if row_of(listing) != listed or {(word, listed[2]) for word in words} != found:
                yield Problem("search-table", "The search table does not match its entries.", where)
            yield from (Problem("unbalanced", message, place) for place, message in imbalances(record))
        except _NONSENSE:
            yield Problem("entry-changed", "Its entries cannot be read.", where)


def _unlisted_hands(tx: Connection) -> Iterator[Problem]:
    listed = exists().where(hands.c.id == entries.c.hand_id)
    for hand_id in tx.scalars(select(entries.c.hand_id).where(entries.c.hand_id.is_not(None), ~listed).distinct()):
        try:
            if hand_record(tx, hand_id):
                yield Problem("search-table", "It is missing from the search table.", f"hand {hand_id}")
        except _NONSENSE:
            yield Problem("entry-changed", "Its entries cannot be read.", f"hand {hand_id}")


def _patron_faults(tx: Connection) -> Iterator[Problem]:
    """Details may be gone, but those that are there must be the ones that were given."""
    for row in tx.execute(select(patrons, entries.c.body).join(entries, entries.c.id == patrons.c.dispute)):
        if SaltedPatron(row.salt, row.details).digest not in str(row.body):
            yield Problem("patron-changed", "The patron's details were changed.", f"dispute {row.dispute}")


def has_digest(tx: Connection, digest: str) -> bool:
    """Whether an entry has this digest, or one that starts so."""
    return bool(tx.scalar(select(exists().where(entries.c.digest.startswith(digest, autoescape=True)))))

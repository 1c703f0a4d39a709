"""Looking hands up."""

from collections.abc import Iterator
from contextlib import contextmanager

from runtwice.books.listing import Listing, Search
from runtwice.books.record import HandRecord
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable, quoted
from runtwice.ledger.store import chain, search
from runtwice.ledger.store.database import Ledger, Transaction


def find_hand(ledger: Ledger, name: str) -> HandRecord:
    """The hand with this id or number."""
    with ledger.reading() as tx:
        return hand_called(tx, name)


def hand_called(tx: Transaction, name: str) -> HandRecord:
    ids = search.ids_called(tx, printable(name).strip())
    if len(ids) > 1:
        raise RunTwiceError("bad-value", f"{len(ids)} hands have that number. Give the id: {', '.join(ids)}.")
    if ids and (record := chain.hand_record(tx, ids[0])):
        return record
    raise RunTwiceError("not-found", f"No hand has the id or number {quoted(name)}.")


def list_hands(
    ledger: Ledger, wanted: Search | None = None, limit: int = 50, after: Listing | None = None
) -> list[Listing]:
    """A page of the hands that match, newest first. For the next page, pass its last line as `after`."""
    with ledger.reading() as tx:
        return search.page(tx, wanted or Search(), limit, after)


def count_hands(ledger: Ledger, wanted: Search | None = None) -> int:
    with ledger.reading() as tx:
        return search.count(tx, wanted or Search())


@contextmanager
def each_match(ledger: Ledger, wanted: Search, most: int | None = None) -> Iterator[Iterator[search.Match]]:
    """At least the `most` hands that best fit what is remembered, or all of them, the best first."""
    with ledger.reading() as tx:
        yield search.ranked(tx, wanted, most)


def each_record(ledger: Ledger, wanted: Search | None = None) -> Iterator[HandRecord]:
    """Every hand that matches, whole and oldest first, from one view of the ledger and in flat memory."""
    with ledger.reading() as tx:
        yield from search.every_record(tx, wanted or Search())


def changed_meanwhile(record: HandRecord) -> RunTwiceError:
    who = record.entries[-1].actor or "Somebody"
    return RunTwiceError("changed-meanwhile", f"{who} has just changed hand {record.number}. Look at it again.")

"""Noticing a wrong clock."""

from datetime import UTC, datetime

from runtwice.books.clock import FIRST_BUILT, wrong_clock, wrong_clock_in_words
from runtwice.books.record import HandRecord
from runtwice.ledger.store.clock import clock_fault
from runtwice.ledger.store.database import Ledger, Transaction


def clock_trouble(ledger: Ledger | None) -> str:
    """Nothing, unless something shows that this computer's clock is wrong."""
    if ledger is None:
        wrong = wrong_clock(datetime.now(UTC), None, ())
    else:
        with ledger.reading() as tx:
            wrong = clock_fault(tx)
    return wrong_clock_in_words(wrong) if wrong else ""


def clock_queries(tx: Transaction, played_at: datetime | None, record: HandRecord | None) -> list[str]:
    """For a hand that is about to be recorded. One that is old because its file says so raises none."""
    if wrong := clock_fault(tx):
        return [f"{wrong_clock_in_words(wrong)} The time of this hand may be wrong."]
    # No file may give a time in 1970.
    if (played_at and played_at.year <= 1970) or (record and record.entries[0].time < FIRST_BUILT):
        return ["The clock was wrong as this hand began, and so is its time."]
    return []

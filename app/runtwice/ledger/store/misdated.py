"""Entries that bear a time that cannot be right. Their own day would never come up in a close."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, or_, select

from runtwice.books.clock import FIRST_BUILT
from runtwice.books.entry import Envelope
from runtwice.books.payloads import Settled
from runtwice.books.record import Concern
from runtwice.ledger.store import chain
from runtwice.ledger.store.calendars import calendar_now
from runtwice.ledger.store.clock import clock_fault
from runtwice.ledger.store.receiving import flag
from runtwice.ledger.store.schema import entries, journal

_MOST_AHEAD = timedelta(days=2)


def post_today(tx: Connection) -> None:
    """As if they had come late. It takes a clock here that can be believed."""
    # A close that was made under a clock far ahead has put the open day there too.
    first, last = FIRST_BUILT.toordinal(), calendar_now(tx).day_of(datetime.now(UTC) + _MOST_AHEAD).toordinal()
    misdated = select(journal.c.position).where(or_(journal.c.day < first, journal.c.day > last))
    ids = list(tx.scalars(select(entries.c.id).where(entries.c.position.in_(misdated))))
    if ids and not clock_fault(tx):
        chain.record_arrival(tx, ids)


def flag_hands(tx: Connection, arrived: Iterable[Envelope]) -> None:
    """For a table that has not noticed, as version 0.1.0 does not."""
    now = datetime.now(UTC)
    for entry in arrived:
        if entry.kind != Settled.kind or FIRST_BUILT <= entry.time <= now + _MOST_AHEAD or clock_fault(tx):
            continue
        record = chain.hand_record(tx, chain.hand_of_entry(tx, entry.id) or "")
        if record and Concern.FLAGGED not in record.concerns:
            flag(tx, record.id, f"The table's clock was wrong. It read {entry.time:%Y-%m-%d} on {now:%Y-%m-%d}.")

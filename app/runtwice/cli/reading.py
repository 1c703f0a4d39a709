"""Opening a ledger for a list, a report or an export."""

from collections.abc import Iterator
from contextlib import contextmanager

from runtwice.cli.terminal import say
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger


@contextmanager
def ledger_to_read(location: str, as_json: bool) -> Iterator[Ledger]:
    """A mistyped path makes a new ledger, whose report would pass for a quiet day's."""
    with open_ledger(location) as ledger:
        if not as_json and not ledger.last_position():
            say(f"The ledger {ledger.location} is empty. If it should not be, check the path.", "bold yellow")
        yield ledger

"""Opening a ledger for a list, a report or an export."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from runtwice.core.problems import Problem
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import say, warn


@contextmanager
def ledger_to_read(location: str, as_json: bool) -> Iterator[Ledger]:
    with open_to_read(location) as ledger:
        warn_if_empty(ledger, as_json)
        yield ledger


def warn_if_empty(ledger: Ledger, as_json: bool = False) -> None:
    """A mistyped path reads as an empty ledger, whose report would pass for a quiet day's."""
    if not ledger.last_position():
        words = f"The ledger {ledger.location} is empty. If it should not be, check the path."
        if as_json:
            warn(words)
        else:
            say(words, "bold yellow")


def say_faults(faults: Iterable[Problem]) -> None:
    for fault in faults:
        say(f"{fault} [{fault.code}]", "red")

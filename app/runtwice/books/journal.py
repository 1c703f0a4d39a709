"""The journal: what each entry moved, on the day that it was entered. It only grows, as the ledger does."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

import msgspec

from runtwice.books.entry import Entry
from runtwice.books.exceptions import Exceptional, exceptions_in
from runtwice.books.payloads import Counted, Settled
from runtwice.books.postings import Account, Posting, postings_between
from runtwice.books.record import HandRecord, Status


class JournalEntry(msgspec.Struct, frozen=True, array_like=True):
    """What one entry did to the books. A change to it needs a migration that has the journal derived again."""

    entry: str
    kind: str
    actor: str
    time: datetime
    hand_id: str
    number: str
    table: str
    dealer: str
    currency: str
    hands: int  # 1 as a hand is first paid, and -1 as it is voided
    uncounted: int
    postings: tuple[Posting, ...]
    exceptions: tuple[Exceptional, ...]

    @property
    def is_adjustment(self) -> bool:
        return self.kind not in (Settled.kind, Counted.kind)


class Posted(NamedTuple):
    """An entry in its place in the journal."""

    position: int
    day: date
    at: datetime  # when it was entered, or if it is late, when it arrived
    late: bool  # its own day had been closed
    entry: JournalEntry


def journal_entry(entry: Entry, before: HandRecord | None, after: HandRecord | None) -> JournalEntry | None:
    """`before` and `after` are its hand as the ledger had it then. So no later entry can change this one."""
    if after is None:
        return None
    postings, exceptions = postings_between(before, after), tuple(exceptions_in(entry, before, after))
    hands = after.counts - bool(before and before.counts)
    uncounted = (after.status is Status.UNCOUNTED) - bool(before and before.status is Status.UNCOUNTED)
    if not (postings or exceptions or hands or uncounted):
        return None
    hand = after.current.payload.hand
    about = after.id, after.number, hand.table, hand.dealer, hand.currency
    return JournalEntry(entry.id, entry.kind, entry.actor, entry.time, *about, hands, uncounted, postings, exceptions)


@dataclass(slots=True)
class Totals:
    """What some entries moved in one currency."""

    hands: int = 0
    uncounted: int = 0
    played: Counter[Account] = field(default_factory=Counter)  # as hands were first paid or counted
    adjusted: Counter[Account] = field(default_factory=Counter)  # by all that came after

    def of(self, account: Account) -> int:
        return self.played[account] + self.adjusted[account]


def totals_of(entries: Iterable[JournalEntry]) -> dict[str, Totals]:
    """By currency."""
    totals: defaultdict[str, Totals] = defaultdict(Totals)
    for entry in entries:
        totals[entry.currency].hands += entry.hands
        totals[entry.currency].uncounted += entry.uncounted
        is_adjustment = entry.is_adjustment
        for account, _seat, currency, amount in entry.postings:
            (totals[currency].adjusted if is_adjustment else totals[currency].played)[account] += amount
    return dict(sorted(totals.items()))

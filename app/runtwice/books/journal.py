"""The journal: what each entry moved, on the day that it was entered. It only grows, as the ledger does."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

import msgspec

from runtwice.books import payloads
from runtwice.books.accounts import Account, Posting
from runtwice.books.close import ByAccount, DroppedEntry, EntryLine, ExceptionKind, Figures, StoredPosting
from runtwice.books.entry import RUNTWICE, Entry, Placed
from runtwice.books.postings import Exceptional, exceptions_in, postings_between
from runtwice.books.record import HandRecord, Status
from runtwice.books.signatures import signatures_on
from runtwice.core.money import decimal
from runtwice.formats.stored.values import cents

_PLAYERS_MONEY = (Account.POT, Account.SEAT, Account.HELD, Account.OWED)
_GIVEN_UP = (ExceptionKind.HOUSE_PAYMENT, ExceptionKind.WRITE_OFF)
MOST_LISTED = 2_000
_MOVING_MONEY = (payloads.Correction.kind, payloads.Void.kind, payloads.DebtMarked.kind, payloads.Released.kind)
_ROUTINE = (payloads.Agreed.kind, payloads.Settled.kind, payloads.Counted.kind)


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
    unsigned: bool = False

    @property
    def is_adjustment(self) -> bool:
        """Whether it changes the books after a hand was paid. A first payment or a count does not."""
        if self.kind in (payloads.Settled.kind, payloads.Counted.kind):
            return False
        return bool(self.postings) or self.kind in (payloads.Correction.kind, payloads.Void.kind)


class Posted(NamedTuple):
    """An entry in its place in the journal."""

    position: int
    day: date
    at: datetime  # when it was entered, or if it is late, when it arrived
    late: bool  # its own day had been closed
    entry: JournalEntry
    dropped: bool = False  # a restore took it out, so it is in no figure
    # These two are read from the entry when it is shown, so that the journal holds nothing that may be erased.
    note: str = ""
    second: str = ""  # who also signed


class Period(NamedTuple):
    """A part of the journal. All of its bounds must hold."""

    first: date | None = None  # by the day of posting
    last: date | None = None  # included
    since: datetime | None = None  # by the time of posting
    until: datetime | None = None  # not included

    def covers(self, posted: Posted) -> bool:
        in_its_days = (self.first or date.min) <= posted.day <= (self.last or date.max)
        return in_its_days and (self.since or posted.at) <= posted.at and not (self.until and posted.at >= self.until)


def journal_entry(entry: Entry, before: HandRecord | None, after: HandRecord | None) -> JournalEntry | None:
    """What an entry did to the books, if anything, given its hand just `before` and just `after` it was stored."""
    if after is None:
        return None
    postings, exceptions = postings_between(before, after), tuple(exceptions_in(entry, before, after))
    hands = after.counts - bool(before and before.counts)
    uncounted = (after.status is Status.UNCOUNTED) - bool(before and before.status is Status.UNCOUNTED)
    if not (postings or exceptions or hands or uncounted):
        return None
    hand = after.current.payload.hand
    about = after.id, after.number, hand.table, hand.dealer, hand.currency
    return JournalEntry(
        entry.id, entry.kind, entry.actor, entry.time, *about, hands, uncounted, postings, exceptions, entry.unsigned
    )


def reason_and_second(entry: Entry) -> tuple[str, str]:
    """Why an entry was made, in its signer's words, and who else signed it. Either may be empty."""
    match said := entry.payload:
        case payloads.Correction() | payloads.Void():
            return said.reason, said.second
        case payloads.DebtMarked():
            return said.note, said.second
        case payloads.Settled():
            return said.reason or (said.hand.floor.reason if said.hand.floor else ""), ""
        case payloads.Unpaid() | payloads.Released() | payloads.DisputeAdvanced():
            return said.note, ""
    return "", ""


def moves_house_money(entry: JournalEntry | None) -> bool:
    """Whether it changes, after the hand was paid, what the house has taken, bears, has paid or has written off."""
    if entry is None or not entry.is_adjustment:
        return False
    gives_up = any(each.kind in _GIVEN_UP for each in entry.exceptions)
    return gives_up or any(each.account not in _PLAYERS_MONEY for each in entry.postings)


def line_of(posted: Posted, *, entered_twice: bool = False) -> EntryLine:
    entry, exceptions = posted.entry, Counter[ExceptionKind]()
    for each in entry.exceptions:
        exceptions[each.kind] += each.amount
    if entered_twice:
        exceptions[ExceptionKind.ENTERED_TWICE] = 0
    signers = ((each.supervisor, each.unsigned) for each in entry.exceptions if each.supervisor)
    by, unsigned = next(signers, (entry.actor, entry.unsigned))
    return EntryLine(
        hand_id=entry.hand_id,
        number=entry.number,
        table=entry.table,
        kind=entry.kind,
        by=by,
        time=entry.time,
        currency=entry.currency,
        postings=tuple(StoredPosting(*each[:3], decimal(each.amount)) for each in entry.postings),
        exceptions={kind: decimal(amount) for kind, amount in exceptions.items()},
        adjustment=entry.is_adjustment and not posted.dropped,
        late=posted.late,
        unsigned=unsigned,
        dropped=posted.dropped,
        note=posted.note,
        second=posted.second,
    )


@dataclass(slots=True)
class _Sums:
    hands: int = 0
    uncounted: int = 0
    played: Counter[Account] = field(default_factory=Counter)
    adjusted: Counter[Account] = field(default_factory=Counter)
    exceptions: Counter[ExceptionKind] = field(default_factory=Counter)

    def figures(self, currency: str) -> Figures:
        given_up = (decimal(self.exceptions[kind]) for kind in _GIVEN_UP)
        return Figures(currency, self.hands, self.uncounted, _written(self.played), _written(self.adjusted), *given_up)


def figures_of(entries: Iterable[JournalEntry]) -> tuple[Figures, ...]:
    """The totals of these entries, one for each currency."""
    sums: defaultdict[str, _Sums] = defaultdict(_Sums)
    for entry in entries:
        own, is_adjustment = sums[entry.currency], entry.is_adjustment
        own.hands += entry.hands
        own.uncounted += entry.uncounted
        for each in entry.exceptions:
            own.exceptions[each.kind] += each.amount
        for account, _seat, currency, amount in entry.postings:  # a correction can change the currency
            (sums[currency].adjusted if is_adjustment else sums[currency].played)[account] += amount
    return tuple(sums[currency].figures(currency) for currency in sorted(sums))


def _written(amounts: Counter[Account]) -> ByAccount:
    return {account: decimal(amounts[account]) for account in Account if amounts[account]}


def importance(kind: str) -> int:
    """A rank for a kind of entry. Where there are too many to list, the lowest ranks are listed first."""
    if kind in _MOVING_MONEY:
        return 0
    return 2 if kind in _ROUTINE else 1


def dropped_entry(entry: Entry, posted: JournalEntry | None) -> DroppedEntry:
    """The line for an entry that a restore dropped. `posted` is what it had done to the books, if anything."""
    said = posted or _with_no_postings(entry)
    line = line_of(Posted(0, entry.time.date(), entry.time, False, said))
    supervisor = next((each.supervisor for each in said.exceptions if each.supervisor), "")
    return DroppedEntry(entry.id, line, said.dealer, supervisor or (entry.actor if any(signatures_on(entry)) else ""))


def as_posted(
    restore: Placed, day: date, note: str, dropped: Iterable[DroppedEntry], hands_here: Container[str]
) -> Iterator[Posted]:
    """The restore itself, and then each of the entries that it `dropped`, on the day of the restore."""
    position, entry = restore
    manager = "" if entry.actor == RUNTWICE else entry.actor
    itself = _with_no_postings(entry, Exceptional(ExceptionKind.RESTORE, manager))
    yield Posted(position, day, entry.time, False, itself, note=note)
    for each in dropped:
        line, kinds = each.line, each.line.exceptions or {ExceptionKind.DROPPED: "0.00"}
        said = JournalEntry(
            entry=each.id,
            kind=line.kind,
            actor=line.by,
            time=line.time,
            hand_id=line.hand_id if line.hand_id in hands_here else "",
            number=line.number,
            table=line.table,
            dealer=each.dealer,
            currency=line.currency,
            hands=0,
            uncounted=0,
            postings=tuple(Posting(one.account, one.seat, one.currency, cents(one.amount)) for one in line.postings),
            exceptions=tuple(Exceptional(kind, each.supervisor, cents(kinds[kind]), line.unsigned) for kind in kinds),
            unsigned=line.unsigned,
        )
        yield Posted(position, day, entry.time, False, said, dropped=True)


def count_posted(close: Placed) -> Iterator[Posted]:
    """An exception for each currency whose held chips were counted at this close and differed from the books."""
    position, entry = close
    signed = entry.payload
    assert isinstance(signed, payloads.ShiftClosed)
    for each in signed.close.balances:
        if each.difference:
            differs = Exceptional(ExceptionKind.HELD_COUNT, entry.actor, each.difference, entry.unsigned)
            said = _with_no_postings(entry, differs, currency=each.currency)
            yield Posted(position, signed.close.day, entry.time, False, said, note=signed.note, second=signed.incoming)


def _with_no_postings(entry: Entry, *exceptions: Exceptional, currency: str = "") -> JournalEntry:
    about = entry.hand_id or "", entry.number or "", "", "", currency
    return JournalEntry(entry.id, entry.kind, entry.actor, entry.time, *about, 0, 0, (), exceptions, entry.unsigned)

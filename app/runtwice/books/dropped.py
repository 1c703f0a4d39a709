"""What a restore dropped, as the exceptions and the close list it."""

from collections.abc import Container, Iterable, Iterator
from datetime import date

import msgspec

from runtwice.books.accounts import Posting
from runtwice.books.close import DroppedEntry, ExceptionKind
from runtwice.books.entry import RUNTWICE, Entry, Placed
from runtwice.books.exceptions import Exceptional
from runtwice.books.journal import JournalEntry, Posted, line_of
from runtwice.books.payloads import Agreed, Correction, Counted, DebtMarked, Released, Settled, Void
from runtwice.books.signatures import signatures_on
from runtwice.formats.stored.values import cents

MOST_LISTED = 2_000
_MOVING_MONEY = (Correction.kind, Void.kind, DebtMarked.kind, Released.kind)
_ROUTINE = (Agreed.kind, Settled.kind, Counted.kind)


def importance(kind: str) -> int:
    """Where there are too many to list, the lowest go first."""
    return 0 if kind in _MOVING_MONEY else 2 if kind in _ROUTINE else 1


def dropped_entry(entry: Entry, posted: JournalEntry | None) -> DroppedEntry:
    """`posted` is what it had done to the books, if anything."""
    said = posted or _with_no_postings(entry, entry.number or "")
    line = line_of(Posted(0, entry.time.date(), entry.time, False, said))
    supervisor = next((each.supervisor for each in said.exceptions if each.supervisor), "")
    return DroppedEntry(entry.id, line, said.dealer, supervisor or (entry.actor if any(signatures_on(entry)) else ""))


def as_posted(
    restore: Placed, day: date, note: str, dropped: Iterable[DroppedEntry], hands_here: Container[str]
) -> Iterator[Posted]:
    """The restore itself, and then each of the entries that it `dropped`, on the day of the restore."""
    position, entry = restore
    manager = "" if entry.actor == RUNTWICE else entry.actor
    itself = msgspec.structs.replace(
        _with_no_postings(entry, ""), exceptions=(Exceptional(ExceptionKind.RESTORE, manager),)
    )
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


def _with_no_postings(entry: Entry, number: str) -> JournalEntry:
    about = entry.hand_id or "", number, "", "", ""
    return JournalEntry(entry.id, entry.kind, entry.actor, entry.time, *about, 0, 0, (), (), entry.unsigned)

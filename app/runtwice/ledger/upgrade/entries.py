"""The entries that earlier versions accepted, in their ledgers and in their exports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from runtwice.books.admission import Ground
from runtwice.books.entry import Placed
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain
from runtwice.ledger.store.calendars import PastCalendars
from runtwice.ledger.store.heads import has_entry
from runtwice.ledger.store.index import index_hands
from runtwice.ledger.store.journal import JournalRow, replayed
from runtwice.ledger.store.receiving import excuse, excused_in_words, flag
from runtwice.ledger.store.salvage import readable_rows
from runtwice.ledger.store.schema import entries, journal
from runtwice.ledger.store.verify import Objected, Recheck


def derive_again(tx: Connection) -> None:
    """Every hand's rows. Those of a hand that is damaged or gone are left, so that `verify` still names it."""
    past = PastCalendars(tx)
    for some in _every_hand(tx):
        _derive(tx, some, past)


def take_up_release(tx: Connection, *, asked_less: bool) -> None:
    """After a migration. What the earlier version accepted keeps its effect, and what it kept unread stays so."""
    try:
        recheck = Recheck(tx, chain.filing_in_force(tx))
    except RunTwiceError:
        return derive_again(tx)  # the ledger is damaged, and `verify` says where
    failing: list[tuple[str | None, Objected]] = [(None, each) for each in recheck.of_the_room()]
    for some in _every_hand(tx):
        for hand_id, bodies in _bodies_of(tx, some).items():
            with suppress(RunTwiceError):
                found = recheck.of_hand(bodies)[1] if asked_less else recheck.unreadable(bodies.values())
                failing += [(hand_id, each) for each in found]
    # One that was changed since, or does not balance, is not one that was accepted.
    excused = [
        (hand_id, each)
        for hand_id, each in failing
        if each.objection.ground is not Ground.UNBALANCED
        and (asked_less or each.objection.ground is Ground.UNREADABLE)
        and has_entry(tx, each.entry.station, each.entry.sequence, each.digest)
    ]
    for _hand_id, (entry, digest, objection) in excused:
        excuse(tx, entry, digest, objection.words)
    derive_again(tx)
    for its_hand, (entry, _digest, objection) in excused:
        with suppress(RunTwiceError):
            flag(tx, its_hand, excused_in_words(entry, objection.words))
    return None


def _every_hand(tx: Connection) -> Iterator[Sequence[str]]:
    # In the order in which they came, which the hands' keys then keep.
    first = func.min(entries.c.position)
    hand_ids = select(entries.c.hand_id).where(entries.c.hand_id.is_not(None)).group_by(entries.c.hand_id)
    yield from tx.scalars(hand_ids.order_by(first).execution_options(yield_per=chain.BATCH)).partitions()


def _bodies_of(tx: Connection, hand_ids: Sequence[str]) -> dict[str, dict[int, bytes]]:
    query = select(entries.c.hand_id, entries.c.position, entries.c.body).where(entries.c.hand_id.in_(hand_ids))
    bodies: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
    for hand_id, position, body in sorted(tx.execute(query), key=lambda row: row.position):
        bodies[hand_id][position] = body
    return bodies


def _derive(tx: Connection, hand_ids: Sequence[str], past: PastCalendars) -> None:
    records, rows, positions = [], dict[int, JournalRow](), list[int]()
    for hand_id, bodies in _bodies_of(tx, hand_ids).items():
        with suppress(RunTwiceError):  # a damaged hand must not keep the ledger from opening
            arrived = [Placed(position, entry) for position, body in bodies.items() if (entry := chain.read(tx, body))]
            its_rows, record = replayed(hand_id, arrived, past)
            records += [record] if record else []
            rows |= its_rows
            positions += [each.position for each in arrived]
    index_hands(tx, records)
    tx.execute(delete(journal).where(journal.c.position.in_(positions)))
    if rows:
        tx.execute(insert(journal), [row._asdict() | {"position": position} for position, row in rows.items()])


def days_posted(tx: Connection) -> dict[int, object]:
    """By position, as far as the journal can be read."""
    return {position: day for rows in readable_rows(tx, journal, "day") for position, day in rows or ()}


def keep_days(tx: Connection, days: dict[int, object]) -> int:
    """Puts back the days that only the old journal knew, so that none moves. Returns how many it did not know."""
    past, moved, unknown = PastCalendars(tx), [], 0
    rows = select(journal.c.position, journal.c.day).where(~journal.c.late)
    for position, day in tx.execute(rows.execution_options(yield_per=chain.BATCH)):
        if days.get(position) != day and past.may_differ(position):
            if past.allows(position, days.get(position), day):
                moved.append({"at": position, "day": days[position]})
            else:
                unknown += 1
    if moved:
        tx.execute(update(journal).where(journal.c.position == bindparam("at")), moved)
    return unknown

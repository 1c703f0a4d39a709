"""Deriving again, after an upgrade, what an earlier version could not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection, delete, func, insert, select

from runtwice.books.entry import is_newer, unseal
from runtwice.books.payloads import Newer
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain
from runtwice.ledger.store.calendars import PastCalendars, Placed
from runtwice.ledger.store.filing import as_filed
from runtwice.ledger.store.index import index_hands
from runtwice.ledger.store.journal import JournalRow, replayed
from runtwice.ledger.store.schema import entries, journal, newer_entries


def derive_again(tx: Connection) -> None:
    """Every hand's rows. Those of a hand that is damaged or gone are left, so that `verify` still names it."""
    past = PastCalendars(tx)
    # In the order in which they came, which the hands' keys then keep.
    first = func.min(entries.c.position)
    hand_ids = select(entries.c.hand_id).where(entries.c.hand_id.is_not(None)).group_by(entries.c.hand_id)
    for some in tx.scalars(hand_ids.order_by(first).execution_options(yield_per=chain.BATCH)).partitions():
        _derive(tx, some, past)


def _derive(tx: Connection, hand_ids: Sequence[str], past: PastCalendars) -> None:
    query = select(entries.c.hand_id, entries.c.position, entries.c.body).where(entries.c.hand_id.in_(hand_ids))
    bodies = defaultdict(list)
    for hand_id, position, body in sorted(tx.execute(query), key=lambda row: row.position):
        bodies[hand_id].append((position, body))
    records, rows, positions = [], dict[int, JournalRow](), list[int]()
    for hand_id, its_bodies in bodies.items():
        with suppress(RunTwiceError):  # a damaged hand must not keep the ledger from opening
            arrived = [Placed(position, as_filed(unseal(body), hand_id)) for position, body in its_bodies]
            its_rows, record = replayed(arrived, past)
            records += [record] if record else []
            rows |= its_rows
            positions += [each.position for each in arrived]
    index_hands(tx, records)
    tx.execute(delete(journal).where(journal.c.position.in_(positions)))
    if rows:
        tx.execute(insert(journal), [row._asdict() | {"position": position} for position, row in rows.items()])


def newer_by_station(tx: Connection) -> Counter[tuple[str, Newer]]:
    """How many entries wait for an upgrade."""
    rows = tx.execute(select(newer_entries.c.station, newer_entries.c.kind, newer_entries.c.version))
    return Counter((station, Newer(kind, version)) for station, kind, version in rows)


def kinds_now_known(tx: Connection) -> list[Newer]:
    """Those that were newer when they arrived, and that this version reads."""
    rows = tx.execute(select(newer_entries.c.kind, newer_entries.c.version).distinct())
    return [Newer(kind, version) for kind, version in rows if not is_newer(kind, version)]


def take_up_kinds_now_known(tx: Connection) -> None:
    for known in kinds_now_known(tx):
        these = newer_entries.c.kind == known.kind, newer_entries.c.version == known.version
        hand_ids = list(filter(None, tx.scalars(select(newer_entries.c.hand_id).where(*these).distinct())))
        for start in range(0, len(hand_ids), chain.BATCH):
            _derive(tx, hand_ids[start : start + chain.BATCH], PastCalendars(tx))
        tx.execute(delete(newer_entries).where(*these))

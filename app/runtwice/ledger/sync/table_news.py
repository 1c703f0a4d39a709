"""What the room's ledger shows of one table: the rules that it last used, and what an older version does not fetch."""

from collections import Counter
from contextlib import suppress

from sqlalchemy import Connection, func, select

from runtwice.books.entry import Entry, unseal
from runtwice.books.payloads import Settled, TableRules
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import StoredRow, claims, entries


def _stations(tx: Connection, role: str, *, rulings: bool) -> list[str]:
    return list(tx.scalars(select(claims.c.station).where(claims.c.role == role, claims.c.is_desk == rulings)))


def last_word_on_rules(tx: Connection, role: str) -> Entry | None:
    """Its latest hand, or its latest change of rule set."""
    own, found = _stations(tx, role, rulings=False), list[StoredRow]()
    telling = select(entries.c.position, entries.c.body).where(entries.c.kind.in_([Settled.kind, TableRules.kind]))
    for chain in [*own, *map(stations.extension_of, own)]:
        found += tx.execute(
            telling.where(entries.c.station == chain).order_by(entries.c.sequence.desc()).limit(1)
        ).all()
    with suppress(RunTwiceError):
        return unseal(max(found, key=lambda row: row.position).body) if found else None
    return None


def on_extensions(tx: Connection, role: str) -> Counter[str]:
    """How many entries of each kind version 0.1.0 leaves in the room, of those that are meant for this table."""
    chains = map(stations.extension_of, [*stations.authorities(tx), *_stations(tx, role, rulings=True)])
    counted = select(entries.c.kind, func.count()).where(entries.c.station.in_(list(chains))).group_by(entries.c.kind)
    return Counter({kind: count for kind, count in tx.execute(counted)})  # noqa: C416

"""The rules that a table last used, as the room's ledger shows them."""

from contextlib import suppress

from sqlalchemy import Connection, select

from runtwice.books.entry import Entry, unseal
from runtwice.books.payloads import Settled, TableRules
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import StoredRow, claims, entries


def last_word_on_rules(tx: Connection, role: str) -> Entry | None:
    """Its latest hand, or its latest change of rule set."""
    own = tx.scalars(select(claims.c.station).where(claims.c.role == role, ~claims.c.is_desk)).all()
    found: list[StoredRow] = []
    telling = select(entries.c.position, entries.c.body).where(entries.c.kind.in_([Settled.kind, TableRules.kind]))
    for chain in [*own, *map(stations.extension_of, own)]:
        found += tx.execute(
            telling.where(entries.c.station == chain).order_by(entries.c.sequence.desc()).limit(1)
        ).all()
    with suppress(RunTwiceError):
        return unseal(max(found, key=lambda row: row.position).body) if found else None
    return None

"""From an entry, such as the one that opened a dispute, to the hand that it is about."""

from sqlalchemy import Connection, select

from runtwice.ledger.tables import entries


def hand_of_entry(tx: Connection, entry_id: str) -> str | None:
    hand_id: str | None = tx.scalar(select(entries.c.hand_id).where(entries.c.id == entry_id))
    return hand_id

"""The schema as the code sees it. The migrations make it, and a test holds the two together."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0005"
StoredRow: TypeAlias = Any  # SQLAlchemy 2.0 and 2.1 type a row differently
metadata = MetaData()
_Serial = BigInteger().with_variant(Integer, "sqlite")


# The record itself. Every column but `position` repeats a part of `body`, to find it by.
entries = Table(
    "entries",
    metadata,
    Column("position", _Serial, primary_key=True),  # the order of arrival here
    Column("station", Text, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("hand_id", Text),
    Column("digest", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
    UniqueConstraint("station", "sequence", name="one_entry_a_place"),
    UniqueConstraint("id", name="one_entry_an_id"),
    Index("entries_by_hand", "hand_id", "kind"),
)

# Derived from the entries: one `Listing` a hand, and its tags. Times are microseconds since 1970, UTC.
hands = Table(
    "hands",
    metadata,
    Column("key", _Serial, primary_key=True),
    Column("id", Text, nullable=False),
    Column("number", Text, nullable=False),
    Column("played_at", BigInteger, nullable=False),
    Column("table_name", Text, nullable=False),
    Column("dealer", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("rules", Text, nullable=False),
    Column("currency", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("concerns", Text, nullable=False),
    Column("runs", Integer, nullable=False),
    Column("total", BigInteger, nullable=False),
    Column("deducted", BigInteger, nullable=False),
    Column("held", BigInteger, nullable=False),
    Column("overridden", Boolean, nullable=False),
    Column("disputes", Integer, nullable=False),
    Column("corrections", Integer, nullable=False),
    Column("cards", BigInteger, nullable=False),
    Column("traits", BigInteger, nullable=False, server_default="0"),
    Column("players", Text, nullable=False, server_default="[]"),  # as JSON
    Column("names", Text, nullable=False, server_default=""),
    UniqueConstraint("id", name="one_row_a_hand"),
    Index("hands_by_number", "number"),
    Index("hands_by_time", "played_at", "key", "total", "cards", "traits"),
    Index("hands_by_total", "total", "cards", "traits"),
)
tags = Table(
    "tags",
    metadata,
    Column("tag", Text, primary_key=True),
    Column("played_at", BigInteger, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Index("tags_by_hand", "key", "tag"),
    sqlite_with_rowid=False,
)
# Each tag of a name once, to look for a part of one, or a near spelling, without reading every hand.
known_names = Table(
    "known_names",
    metadata,
    Column("mark", Text, primary_key=True),  # with which the tag begins
    Column("name", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# One `Outcome` for each paid hand, as JSON.
outcomes = Table(
    "outcomes",
    metadata,
    Column("key", _Serial, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
)
# What each entry did to the books: a `JournalEntry`, as JSON, under the entry's position.
journal = Table(
    "journal",
    metadata,
    Column("position", _Serial, primary_key=True, autoincrement=False),
    Column("day", Integer, nullable=False),  # as an ordinal
    Column("posted_at", BigInteger, nullable=False),
    Column("late", Boolean, nullable=False),
    Column("exceptional", Boolean, nullable=False),
    Column("likeness", BigInteger),  # these two only as a hand is first paid, to find one that was entered twice
    Column("played_at", BigInteger),
    Column("body", LargeBinary, nullable=False),
    Index("journal_by_day", "day", "position", "exceptional", "likeness", "played_at"),
)


# Outside the chain, because they are secret, must be erasable, or belong to this copy of the ledger alone.
pins = Table(
    "pins",
    metadata,
    Column("person", Text, primary_key=True),
    Column("hash", Text, nullable=False),
    Column("wrong_tries", Integer, nullable=False),
    Column("last_try", BigInteger, nullable=False),
)
patrons = Table(
    "patrons",
    metadata,
    Column("dispute", Text, primary_key=True),
    Column("hand_id", Text, nullable=False),
    Column("salt", Text, nullable=False),
    Column("details", Text, nullable=False),
)
local = Table(
    "local",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# Empty but in a room's ledger and its backups.
room_tables = Table(
    "room_tables",
    metadata,
    Column("role", Text, primary_key=True),  # the table's own, in PostgreSQL
    Column("name", Text, nullable=False),
    Column("verifier", Text),  # of its password, so that a restore can make the role again. None once retired
    Column("last_contact", BigInteger),  # by the server's clock
    Column("clock_ahead", BigInteger),  # seconds
    Column("version", Text),
    Column("unsent", BigInteger, nullable=False, server_default="0"),
    Column("trouble", Text, nullable=False, server_default=""),
    Column("stations", Text, nullable=False, server_default=""),  # that it has written as, in turn
    Column("copied", Text),  # the verifier at the time when a copy of its ledger was last noticed
    Column("heard", BigInteger, nullable=False, server_default="0"),  # the `last_word_to` it, when last in step
)

invitations = Table(
    "invitations",
    metadata,
    Column("role", Text, primary_key=True),  # that its code signs in with
    Column("name", Text, nullable=False),
    Column("table_role", Text, nullable=False),
    Column("invited_by", Text, nullable=False),
    Column("expires", BigInteger, nullable=False),  # by the server's clock
    Column("options", Text, nullable=False),  # libpq's, for the table to keep
    Column("certificate", Text, nullable=False),  # that `sslrootcert` names
    Column("verifier", Text),  # of the password that the table chose, once it is used
    Column("brought", Text),  # how far its chains had come, until the room has entered that
)
claims = Table(
    "claims",
    metadata,
    Column("station", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("is_desk", Boolean, nullable=False),  # it is the room's ruling chain for that table
)
# What the tables have sent and the room has not yet taken in.
inbox = Table(
    "inbox",
    metadata,
    Column("arrival", _Serial, primary_key=True),
    Column("station", Text, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("previous", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Column("dispute", Text),  # the entry's id, if a patron's details came with it
    Column("patron", Text),
    Column("held", Text),  # why it waits: a `WaitReason`
    Column("sent", BigInteger, nullable=False, server_default="0"),  # by the server's clock
    UniqueConstraint("station", "sequence", "digest", name="one_delivery_an_entry"),
)

# The entries of each hand on which a table has called the floor. They reach the ledger only through the inbox.
calls_ahead = Table(
    "calls_ahead",
    metadata,
    Column("role", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Column("heard", BigInteger, nullable=False),  # by the server's clock
)


def insert_rows(
    tx: Connection, table: Table, columns: Sequence[str], rows: list[tuple[Any, ...]], ending: str = ""
) -> None:
    """Inserts straight through the driver. In an import, SQLAlchemy's work on each value adds up."""
    if rows:
        places = ", ".join(["?" if is_sqlite(tx) else "%s"] * len(columns))
        tx.exec_driver_sql(f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({places}) {ending}", rows)


def is_sqlite(tx: Connection) -> bool:
    return tx.dialect.name == "sqlite"

"""The chain of entries, the search tables, what is kept outside the chain, and a room's tables."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    _create_entries()
    _create_search_tables()
    _create_private_tables()
    _create_room_tables()
    if op.get_bind().dialect.name == "postgresql":
        script = Path(__file__).with_name("0001_postgresql.sql").read_text(encoding="utf-8")
        op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})
    else:
        _make_append_only()


def _create_entries() -> None:
    op.create_table(
        "entries",
        sa.Column("position", SERIAL, primary_key=True),
        *_required(sa.Text(), "station"),
        *_required(sa.BigInteger(), "sequence"),
        *_required(sa.Text(), "id", "kind"),
        sa.Column("hand_id", sa.Text),
        *_required(sa.Text(), "digest"),
        *_required(sa.LargeBinary(), "body"),
        sa.UniqueConstraint("station", "sequence", name="one_entry_a_place"),
        sa.UniqueConstraint("id", name="one_entry_an_id"),
    )
    op.create_index("entries_by_hand", "entries", ["hand_id", "kind"])


def _create_search_tables() -> None:
    op.create_table(
        "hands",
        sa.Column("key", SERIAL, primary_key=True),
        *_required(sa.Text(), "id", "number"),
        *_required(sa.BigInteger(), "played_at"),
        *_required(sa.Text(), "table_name", "dealer", "game", "rules", "currency", "status", "concerns"),
        *_required(sa.Integer(), "runs"),
        *_required(sa.BigInteger(), "total", "deducted", "held"),
        *_required(sa.Boolean(), "overridden"),
        *_required(sa.Integer(), "disputes", "corrections"),
        *_required(sa.BigInteger(), "cards"),
        sa.UniqueConstraint("id", name="one_row_a_hand"),
    )
    op.create_index("hands_by_number", "hands", ["number"])
    op.create_index("hands_by_time", "hands", ["played_at", "key", "total", "cards"])
    op.create_index("hands_by_total", "hands", ["total", "cards"])
    op.create_table(
        "tags",
        sa.Column("tag", sa.Text, primary_key=True),
        sa.Column("played_at", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("tags_by_hand", "tags", ["key"])


def _create_private_tables() -> None:
    op.create_table(
        "pins",
        sa.Column("person", sa.Text, primary_key=True),
        *_required(sa.Text(), "hash"),
        *_required(sa.Integer(), "wrong_tries"),
        *_required(sa.BigInteger(), "last_try"),
    )
    op.create_table(
        "patrons", sa.Column("dispute", sa.Text, primary_key=True), *_required(sa.Text(), "hand_id", "salt", "details")
    )
    op.create_table("local", sa.Column("name", sa.Text, primary_key=True), *_required(sa.Text(), "value"))


def _create_room_tables() -> None:
    op.create_table(
        "room_tables",
        sa.Column("role", sa.Text, primary_key=True),
        *_required(sa.Text(), "name"),
        sa.Column("verifier", sa.Text),
        sa.Column("last_contact", sa.BigInteger),
        sa.Column("clock_ahead", sa.BigInteger),
        sa.Column("version", sa.Text),
    )
    op.create_table(
        "claims",
        sa.Column("station", sa.Text, primary_key=True),
        *_required(sa.Text(), "role"),
        *_required(sa.Boolean(), "is_desk"),
    )
    op.create_table(
        "inbox",
        sa.Column("arrival", SERIAL, primary_key=True),
        *_required(sa.Text(), "station"),
        *_required(sa.BigInteger(), "sequence"),
        *_required(sa.Text(), "previous", "digest"),
        *_required(sa.LargeBinary(), "body"),
        *(sa.Column(name, sa.Text) for name in ("dispute", "patron", "held")),
        sa.UniqueConstraint("station", "sequence", "digest", name="one_delivery_an_entry"),
    )


def _required(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _make_append_only() -> None:
    """A later migration that rebuilds `entries` drops these triggers, and must make them again."""
    refuse = "BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END"
    op.execute(f"CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries {refuse}")
    op.execute(f"CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries {refuse}")
    # INSERT OR REPLACE deletes without firing the delete trigger.
    taken = "position = NEW.position OR id = NEW.id OR (station = NEW.station AND sequence = NEW.sequence)"
    op.execute(
        "CREATE TRIGGER entries_no_replace BEFORE INSERT ON entries "
        f"WHEN EXISTS (SELECT 1 FROM entries WHERE {taken}) {refuse}"
    )
